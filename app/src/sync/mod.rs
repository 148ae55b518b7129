//! Decides when the engine's rounds run. What a round does is in `tessera_engine::sync`.

mod driver;
mod live;

pub use driver::Driver;
use tessera_engine::sync::client::{Pace, Trouble};

use crate::platform::lock::take_turn;
use crate::platform::net::Browser;
use crate::storage::{guest_records, records};

/// One round for whoever is logged in.
pub async fn round(pace: &mut Pace) -> Result<(), Trouble> {
    let _turn = take_turn("tessera-sync").await;
    let space = guest_records().active_space().await?;
    if space.login.is_none() {
        return Err(Trouble::NeedsLogin);
    }
    records(&space.id).sync(&Browser, pace).await
}
