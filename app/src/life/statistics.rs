//! Life in the profile.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::listing::{Catalogue, Entry};
use tessera_engine::Millis;
use tessera_engine::record::Visibility;
use tessera_engine::record::life::KIND;

use crate::records::catalogue::{self, use_catalogue};
use crate::shell::Route;
use crate::shell::profile::GamePanel;
use crate::text::{msg, number};

pub fn boards(catalogue: Signal<Option<Catalogue>>) -> Vec<Rc<Entry>> {
    catalogue.read().iter().flat_map(Catalogue::entries).filter(|it| it.key.kind == KIND.id).cloned().collect()
}

pub fn moments() -> Vec<Millis> {
    boards(catalogue::signal()).iter().map(|board| board.created).collect()
}

#[component]
pub fn Statistics() -> Element {
    let catalogue = use_catalogue();
    let boards = boards(catalogue);
    let public = boards.iter().filter(|board| board.visibility == Visibility::Public).count();
    let figures = vec![(msg::profile_boards().into(), number(boards.len())), (msg::public().into(), number(public))];
    rsx! {
        GamePanel { game: "life", title: msg::life(), shown: catalogue.read().is_some().then_some(figures), to: Route::LifeRecords {}, link: msg::records() }
    }
}
