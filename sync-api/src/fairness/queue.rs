//! A queue from which threads take jobs in a fair order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Party;
use super::schedule::Schedule;

struct State<J> {
    schedule: Schedule<J>,
    is_closed: bool,
}

pub struct FairQueue<J> {
    state: Mutex<State<J>>,
    changed: Condvar,
}

/// A party is charged for the time until its turn is dropped. The thread must then come back for another job, because
/// no other thread is woken for the party's next one.
pub struct Turn<'a, J> {
    queue: &'a FairQueue<J>,
    party: Party,
    started: Instant,
}

impl<J> Drop for Turn<'_, J> {
    fn drop(&mut self) {
        self.queue.state().schedule.finish(self.party, self.started.elapsed());
    }
}

impl<J> Default for FairQueue<J> {
    fn default() -> Self {
        Self { state: Mutex::new(State { schedule: Schedule::default(), is_closed: false }), changed: Condvar::new() }
    }
}

impl<J> FairQueue<J> {
    fn state(&self) -> MutexGuard<'_, State<J>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, party: Party, job: J) {
        let can_start = self.state().schedule.add(party, job);
        if can_start {
            self.changed.notify_one();
        }
    }

    /// Waits for the next job. Returns `None` once the queue is closed and has no job left for this thread.
    pub fn pop(&self) -> Option<(Turn<'_, J>, J)> {
        let mut state = self.state();
        loop {
            match self.start(&mut state) {
                None if !state.is_closed => state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
                started => return started,
            }
        }
    }

    pub fn try_pop(&self) -> Option<(Turn<'_, J>, J)> {
        self.start(&mut self.state())
    }

    fn start(&self, state: &mut State<J>) -> Option<(Turn<'_, J>, J)> {
        let (party, job) = state.schedule.start()?;
        Some((Turn { queue: self, party, started: Instant::now() }, job))
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.changed.notify_all();
    }
}
