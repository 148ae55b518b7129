//! Life in the profile.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::record::Visibility;
use tessera_life::record::KIND;

use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::game::panel::GamePanel;
use crate::kit::model::listing::{Catalogue, Entry};
use crate::kit::records::catalogue::{self, use_catalogue};
use crate::kit::text::number;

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
        GamePanel { game: "life", title: msg::life(), shown: catalogue.read().is_some().then_some(figures), to: Route::LifeRecords, link: msg::records() }
    }
}
