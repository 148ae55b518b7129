//! Stores the games and drafts that earlier pages left unstored. This happens once, before any draft is read.

use dioxus::prelude::*;
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use tessera_app::platform::now;
use tessera_app::storage::journal;

use crate::kit::lazy_chunk;
use crate::kit::session::scope::Scope;
use crate::kit::session::state::{self, SPACE};

#[derive(Default)]
struct Storing(Option<Shared<LocalBoxFuture<'static, ()>>>);

/// Waits until they are stored. Whatever cannot be stored stays where it is, for the next page to try.
pub async fn stored() {
    let (records, space) = (state::records(), SPACE.peek().id.clone());
    let work = async move {
        if let Some(chunk) = lazy_chunk::load().await {
            (chunk.migrate_drafts)().await;
        }
        let _ = journal::replay(&records, &space).await;
        let _ = records.expire_history(now()).await;
    };
    let storing =
        Scope::Records.cell::<Storing>().borrow_mut().0.get_or_insert_with(|| work.boxed_local().shared()).clone();
    storing.await;
}
