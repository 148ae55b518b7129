//! Runs the referee of friends, challenges and games by correspondence, and passes on what follows from its rulings.

use std::sync::Arc;
use std::time::Duration;

use tessera_engine::together::Refusal;
use tessera_referee::{HEARTBEAT_MS, Referee};

use crate::auth::Caller;
use crate::fairness::Party;
use crate::state::ServerState;
use crate::store::StoreError;

/// Runs `work` in a transaction, for a caller or for the server itself. Returns `None` if the caller's login has ended.
pub async fn rule<T: Send + 'static>(
    server: &Arc<ServerState>,
    caller: Option<&Caller>,
    work: impl FnOnce(&mut Referee) -> tessera_referee::Result<T> + Send + 'static,
) -> Result<Option<Result<T, Refusal>>, StoreError> {
    let (server, login) = (server.clone(), caller.map(|caller| (caller.id, caller.session)));
    let day_ms = server.options.day_length.as_millis() as u64;
    // The write has a task of its own, so that the other player hears of it even if this client disconnects.
    let written = tokio::spawn(async move {
        let party = login.map_or(Party::Server, |(id, _)| id.into());
        let ruling = server.store.write_for(party, move |tables| match login {
            Some((id, session)) if tables.session(id, session)?.is_none() => Ok(None),
            _ => tables.referee(day_ms, work).map(Some),
        });
        let Some((result, effects)) = ruling.await? else { return Ok(None) };
        for account in effects.changed.iter().filter_map(|account| account.parse().ok()) {
            server.notifier.nudge(account);
        }
        for alert in effects.alerts {
            // A notification is only a courtesy, so one that finds the queue full is dropped.
            let _ = server.alerts.try_send(alert);
        }
        Ok(Some(result))
    });
    written.await.map_err(|_| StoreError::Stopped)?
}

async fn watch_deadlines(server: &Arc<ServerState>) -> Result<(), StoreError> {
    let has_deadlines = server.store.read(|tables| tables.ask_referee(|reader| reader.has_deadlines())).await?;
    while has_deadlines == Ok(true) && rule(server, None, |referee| referee.watch_deadlines()).await? == Some(Ok(true))
    {
    }
    Ok(())
}

/// Notes that the server has been down, before any request can look at a deadline.
pub async fn start(server: &Arc<ServerState>) {
    let resume = async {
        let has_deadlines = server.store.read(|tables| tables.ask_referee(|reader| reader.has_deadlines())).await?;
        if has_deadlines == Ok(true) {
            server.store.write(|tables| tables.resume_referee(|_| Ok(())).map(drop)).await?;
        }
        Ok::<_, StoreError>(())
    };
    if let Err(error) = resume.await {
        tracing::warn!(%error, "cannot note the start for the clocks of games by correspondence");
    }
    let server = server.clone();
    let interval = Duration::from_millis(HEARTBEAT_MS).min(server.options.day_length / 20);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(interval).await;
            if let Err(error) = watch_deadlines(&server).await {
                tracing::warn!(%error, "cannot look at the deadlines of games by correspondence");
            }
        }
    });
}
