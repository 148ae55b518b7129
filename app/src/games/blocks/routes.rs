//! The addresses of Blocks.

use crate::kit::model::address::Address;
use crate::kit::model::routes::routes;

routes! {
    pub enum Route {
        Blocks = Board "/blocks",
        BlocksScores = Page "/blocks/scores",
        BlocksReplay { user, name } = Board "/blocks/replay/:user/:name",
        OwnBlocksReplay { name } = Board "/blocks/replay/:name",
    }
}

/// Returns the address of a replay. A guest's replay has no owner.
pub fn replay_route(owner: Option<&str>, name: &str) -> Address {
    match owner {
        Some(owner) => Route::BlocksReplay { user: owner.into(), name: name.into() }.into(),
        None => Route::OwnBlocksReplay { name: name.into() }.into(),
    }
}
