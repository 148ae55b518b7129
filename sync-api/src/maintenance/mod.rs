//! A running server's background tasks: making backups, emptying the trash, and erasing deleted data from the file.

mod backups;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use backups::Backups;

use crate::state::ServerState;
use crate::store::{Store, StoreError};
use crate::system;

const HOUR: Duration = Duration::from_secs(3_600);
const MINUTE: Duration = Duration::from_secs(60);

/// Removes the half-written copies of the database that a crash has left in a folder.
pub fn remove_unfinished_copies(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(system::UNFINISHED_PREFIX) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Erases deleted data once it has waited for `delay`. Waiting lets many deletions share one rewrite of the file.
pub async fn erase_if_due(store: &Store, delay: Duration) {
    let erase = async {
        let since = store.read(|tables| tables.erasure_due_since()).await?;
        if since.is_some_and(|since| system::now().abs_diff(since) >= delay.as_millis() as u64) {
            store.rewrite().await?;
            tracing::info!("erased deleted data from the database file");
        }
        Ok::<_, StoreError>(())
    };
    if let Err(error) = erase.await {
        tracing::error!(%error, "cannot erase deleted data from the database file; this will be tried again");
    }
}

async fn expire_history(store: &Store) -> Result<(), StoreError> {
    for account in store.read(|tables| tables.accounts_with_expired_history(system::now())).await? {
        store.write(move |tables| tables.expire_history(account)).await?;
    }
    Ok(())
}

async fn erase_regularly(server: Arc<ServerState>) {
    let half_delay = server.options.erase_delay / 2;
    loop {
        tokio::time::sleep(half_delay.min(MINUTE)).await;
        erase_if_due(&server.store, half_delay).await;
    }
}

async fn expire_history_regularly(server: Arc<ServerState>) {
    loop {
        if let Err(error) = expire_history(&server.store).await {
            tracing::warn!(%error, "cannot drop old versions and trash");
        }
        tokio::time::sleep(HOUR).await;
    }
}

pub fn start(server: &Arc<ServerState>, backups: Option<Backups>) {
    tokio::spawn(erase_regularly(server.clone()));
    tokio::spawn(expire_history_regularly(server.clone()));
    if let Some(backups) = backups {
        // Backups have a thread of their own, because a shutdown would wait for one of the runtime's threads.
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(backups.make_if_due().min(HOUR));
            }
        });
    }
}
