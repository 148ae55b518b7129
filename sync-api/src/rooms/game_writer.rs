//! Writes games to the store in the background. Only the events of those games wait for the write.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tessera_engine::Millis;
use tokio::sync::{Notify, watch};

use crate::state::ServerState;
use crate::store::{AccountId, FinishedPlayer, LiveGame, Store, StoreError};
use crate::system;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// A ticket is a place in the order of writes. The default ticket waits for no write.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

#[derive(Clone)]
struct Job {
    order: Ticket,
    game: LiveGame,
    /// This is the time at which the game ended, if it has.
    ended: Option<Millis>,
}

#[derive(Default)]
struct Waiting {
    /// Only the latest state of each game waits, under the game's id.
    jobs: HashMap<String, Job>,
    latest: Ticket,
}

#[derive(Default)]
pub struct GameWriter {
    waiting: Mutex<Waiting>,
    has_work: Notify,
    /// Every write up to this ticket has been attempted.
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

    /// Makes one more attempt to write every game that is waiting.
    pub async fn flush(&self) {
        let ticket = self.waiting().next_ticket();
        self.has_work.notify_one();
        self.wait_for_write(ticket).await;
        if let games @ 1.. = self.waiting().jobs.len() {
            tracing::error!(games, "some online games could not be written");
        }
    }

    /// Waits until the write with this ticket has been attempted.
    pub async fn wait_for_write(&self, ticket: Ticket) {
        let _ = self.reached.subscribe().wait_for(|reached| *reached >= ticket).await;
    }

    /// Takes all waiting jobs in the order of their submission, with the ticket that writing them reaches.
    fn take_jobs(&self) -> (Vec<Job>, Ticket) {
        let mut waiting = self.waiting();
        let mut jobs: Vec<Job> = waiting.jobs.drain().map(|(_, job)| job).collect();
        jobs.sort_by_key(|job| job.order);
        (jobs, waiting.latest)
    }

    /// Queues jobs for another attempt, except where a later state of the same game is already waiting.
    fn put_back(&self, jobs: &[Job]) {
        let mut waiting = self.waiting();
        for job in jobs {
            waiting.jobs.entry(job.game.round.id.clone()).or_insert_with(|| job.clone());
        }
    }

    /// Writes games for as long as the server runs, and calls `on_rated` with each account's rating before and after a
    /// rated game. While the store fails, play goes on, and what was not written is tried again.
    pub async fn run(&self, server: &ServerState, on_rated: impl Fn(AccountId, i32, i32)) {
        loop {
            let _ = tokio::time::timeout(RETRY_INTERVAL, self.has_work.notified()).await;
            let (jobs, ticket) = self.take_jobs();
            let jobs = Arc::new(jobs);
            match write_jobs(&server.store, jobs.clone()).await {
                Ok(players) => {
                    for FinishedPlayer { account, rating_change } in players {
                        server.notifier.nudge(account);
                        if let Some((before, after)) = rating_change {
                            on_rated(account, before, after);
                        }
                    }
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot write online games yet");
                    self.put_back(&jobs);
                }
            }
            self.reached.send_replace(ticket);
        }
    }
}

/// Writes all jobs in one transaction, and returns the players of the games that have ended.
async fn write_jobs(store: &Store, jobs: Arc<Vec<Job>>) -> Result<Vec<FinishedPlayer>, StoreError> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let written = store.write(move |tables| {
        let mut players = Vec::new();
        for Job { game, ended, .. } in jobs.iter() {
            match ended {
                Some(ended) => players.extend(tables.finish_game(game, *ended)?),
                None => tables.save_live_game(game)?,
            }
        }
        Ok(players)
    });
    written.await
}
