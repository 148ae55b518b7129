//! Shows Life's panel in the profile.

use dioxus::prelude::*;
use tessera_core::Millis;

use crate::games::life::model::statistics::BoardStatistics;
use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::game::panel::GamePanel;
use crate::kit::model::listing::Catalogue;
use crate::kit::records::catalogue::{self, use_catalogue};
use crate::kit::text::number;

/// Returns `None` while the catalogue is being read.
pub fn board_statistics(catalogue: Signal<Option<Catalogue>>) -> Option<BoardStatistics> {
    catalogue.read().as_ref().map(|catalogue| BoardStatistics::of(catalogue.entries()))
}

pub fn moments() -> Vec<Millis> {
    board_statistics(catalogue::signal()).unwrap_or_default().creation_times
}

#[component]
pub fn Statistics() -> Element {
    let figures = board_statistics(use_catalogue()).map(|boards| {
        vec![
            (msg::profile_boards().into(), number(boards.saved_count())),
            (msg::public().into(), number(boards.public_count)),
        ]
    });
    rsx! {
        GamePanel { game: "life", title: msg::life(), shown: figures, to: Route::LifeRecords, link: msg::records() }
    }
}
