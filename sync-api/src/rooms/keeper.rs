//! Writes games to the store, behind the hall's back. Only the events of those games wait for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tessera_engine::Millis;
use tokio::sync::{Notify, watch};

use crate::http::App;
use crate::store::LiveGame;
use crate::system;

const RETRY: Duration = Duration::from_secs(1);

/// A place in the order of writes. The default has always been reached.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

#[derive(Clone)]
struct Job {
    order: Ticket,
    game: LiveGame,
    /// When it ended, if it has.
    ended: Option<Millis>,
}

#[derive(Default)]
struct Waiting {
    /// The latest state of each game, by its id.
    jobs: HashMap<String, Job>,
    latest: Ticket,
}

#[derive(Default)]
pub struct GameWriter {
    waiting: Mutex<Waiting>,
    has_work: Notify,
    reached: watch::Sender<Ticket>,
}

impl Waiting {
    fn next_ticket(&mut self) -> Ticket {
        self.latest.0 += 1;
        self.latest
    }
}

impl GameWriter {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn submit(&self, game: LiveGame, is_over: bool) -> Ticket {
        let mut waiting = self.waiting();
        let job = Job { order: waiting.next_ticket(), game, ended: is_over.then(system::now) };
        waiting.jobs.insert(job.game.round.id.clone(), job);
        self.has_work.notify_one();
        waiting.latest
    }

    /// Makes one more attempt at all that waits.
    pub async fn flush(&self) {
        let ticket = self.waiting().next_ticket();
        self.has_work.notify_one();
        self.written(ticket).await;
        if let games @ 1.. = self.waiting().jobs.len() {
            tracing::error!(games, "some online games could not be written");
        }
    }

    pub async fn written(&self, ticket: Ticket) {
        let _ = self.reached.subscribe().wait_for(|reached| *reached >= ticket).await;
    }

    /// While the store fails, play goes on, and what was not written is tried again.
    pub async fn write(app: Arc<App>) {
        let keeper = &app.rooms.keeper;
        loop {
            let _ = tokio::time::timeout(RETRY, keeper.has_work.notified()).await;
            let (mut jobs, ticket) = {
                let mut waiting = keeper.waiting();
                (waiting.jobs.drain().map(|(_, job)| job).collect::<Vec<_>>(), waiting.latest)
            };
            if jobs.is_empty() {
                keeper.reached.send_replace(ticket);
                continue;
            }
            jobs.sort_by_key(|job| job.order);
            let jobs = Arc::new(jobs);
            let batch = jobs.clone();
            let written = app.store.write(move |tables| {
                let mut settled = Vec::new();
                for Job { game, ended, .. } in batch.iter() {
                    match ended {
                        Some(ended) => settled.extend(tables.settle_game(game, *ended)?),
                        None => tables.keep_game(game)?,
                    }
                }
                Ok(settled)
            });
            match written.await {
                Ok(settled) => {
                    for (account, ratings) in settled {
                        app.hub.nudge(account);
                        ratings.inspect(|&(before, after)| app.rooms.rate(account, before, after));
                    }
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot write online games yet");
                    jobs.iter().for_each(|job| {
                        _ = keeper.waiting().jobs.entry(job.game.round.id.clone()).or_insert_with(|| job.clone())
                    });
                }
            }
            keeper.reached.send_replace(ticket);
        }
    }
}
