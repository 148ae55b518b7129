//! The addresses of Life.

use crate::kit::model::address::Address;
use crate::kit::model::routes::routes;

routes! {
    pub enum Route {
        FreeMode = Board "/life",
        LifeLab = Board "/life/lab",
        LifeRecords = Page "/life/records",
        UserRecords { user } = Page "/life/records/:user",
        Replay { user, name } = Board "/life/replay/:user/:name",
        /// A guest's record, which has no author to name.
        OwnReplay { name } = Board "/life/replay/:name",
    }
}

/// Where a saved board is shown. A guest's has no owner.
pub fn replay_route(owner: Option<&str>, name: &str) -> Address {
    match owner {
        Some(owner) => Route::Replay { user: owner.into(), name: name.into() }.into(),
        None => Route::OwnReplay { name: name.into() }.into(),
    }
}
