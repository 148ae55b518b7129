//! Decides whose job runs next. Parties that have jobs waiting get equal time, however many jobs each has sent.
//!
//! This is start-time fair queueing. Each party has a clock that its jobs move forward by the time that they take, and
//! the party whose clock is furthest behind goes next. A party runs one job at a time, in the order of their arrival.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use super::Party;

/// The clocks of about this many parties are remembered after their last job.
const MAX_IDLE_PARTIES: usize = 1_024;

struct Backlog<J> {
    jobs: VecDeque<J>,
    clock: Duration,
    /// Whether the party has a job that is waiting or running.
    is_active: bool,
}

pub(super) struct Schedule<J> {
    backlogs: HashMap<Party, Backlog<J>>,
    /// These parties could start a job now. They are ordered by their clocks, and then by when they became ready.
    ready: BTreeMap<(Duration, u64), Party>,
    last_ticket: u64,
    active_parties: u32,
    /// A party that has been idle starts from this time, so that it cannot save up a claim by staying away.
    shared_clock: Duration,
}

impl<J> Default for Schedule<J> {
    fn default() -> Self {
        Self {
            backlogs: HashMap::new(),
            ready: BTreeMap::new(),
            last_ticket: 0,
            active_parties: 0,
            shared_clock: Duration::ZERO,
        }
    }
}

impl<J> Schedule<J> {
    /// Adds a job, and returns whether it could start at once.
    pub fn add(&mut self, party: Party, job: J) -> bool {
        if self.backlogs.len() > MAX_IDLE_PARTIES + 2 * self.active_parties as usize {
            self.backlogs.retain(|_, backlog| backlog.is_active);
        }
        let unknown = Backlog { jobs: VecDeque::new(), clock: Duration::ZERO, is_active: false };
        let backlog = self.backlogs.entry(party).or_insert(unknown);
        backlog.jobs.push_back(job);
        if backlog.is_active {
            return false;
        }
        backlog.is_active = true;
        backlog.clock = backlog.clock.max(self.shared_clock);
        let clock = backlog.clock;
        self.active_parties += 1;
        self.mark_ready(party, clock);
        true
    }

    /// Takes the next job. Its party starts no other until [`Self::finish`] is called.
    pub fn start(&mut self) -> Option<(Party, J)> {
        let ((clock, _), party) = self.ready.pop_first()?;
        self.shared_clock = self.shared_clock.max(clock);
        Some((party, self.backlogs.get_mut(&party)?.jobs.pop_front()?))
    }

    pub fn finish(&mut self, party: Party, took: Duration) {
        let Some(backlog) = self.backlogs.get_mut(&party) else { return };
        self.shared_clock += took / self.active_parties;
        backlog.clock += took;
        if backlog.jobs.is_empty() {
            backlog.is_active = false;
            backlog.jobs.shrink_to(4);
            self.active_parties -= 1;
        } else {
            let clock = backlog.clock;
            self.mark_ready(party, clock);
        }
    }

    fn mark_ready(&mut self, party: Party, clock: Duration) {
        self.last_ticket += 1;
        self.ready.insert((clock, self.last_ticket), party);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn party(number: u128) -> Party {
        Party::Account(number.to_le_bytes())
    }

    /// Runs the next job, which is the number of milliseconds that it takes.
    fn run_next(schedule: &mut Schedule<u64>) -> u64 {
        let (party, job) = schedule.start().unwrap();
        schedule.finish(party, Duration::from_millis(job));
        job
    }

    #[test]
    fn parties_get_equal_time_however_many_jobs_they_send() {
        let mut schedule = Schedule::default();
        for (number, job) in [(1, 30), (2, 10)] {
            for _ in 0..50 {
                schedule.add(party(number), job);
            }
        }
        assert_eq!([(); 8].map(|()| run_next(&mut schedule)), [30, 10, 10, 10, 30, 10, 10, 10]);
    }

    #[test]
    fn a_party_runs_one_job_at_a_time_and_in_order() {
        let mut schedule = Schedule::default();
        assert_eq!([1, 2].map(|job| schedule.add(party(1), job)), [true, false]);
        assert_eq!([schedule.start(), schedule.start()], [Some((party(1), 1)), None]);
        schedule.finish(party(1), Duration::ZERO);
        assert_eq!(schedule.start(), Some((party(1), 2)));
    }

    #[test]
    fn a_modest_party_goes_before_those_that_send_one_long_job_after_another() {
        let mut schedule = Schedule::default();
        for number in 1..=3 {
            schedule.add(party(number), 500);
        }
        for number in 1..=3 {
            run_next(&mut schedule);
            schedule.add(party(number), 500);
        }
        let (running, _) = schedule.start().unwrap();
        schedule.finish(running, Duration::from_millis(500));
        schedule.add(running, 500);
        schedule.add(party(4), 1);
        let order = [(); 4].map(|()| run_next(&mut schedule));
        assert_eq!(order, [500, 500, 1, 500], "nobody gets a second turn before the newcomer");
    }

    #[test]
    fn time_that_nobody_else_wanted_is_not_held_against_a_party() {
        let mut schedule = Schedule::default();
        schedule.add(party(1), 60_000);
        run_next(&mut schedule);
        for (number, job) in [(2, 10), (2, 10), (1, 11)] {
            schedule.add(party(number), job);
        }
        assert_eq!([(); 3].map(|()| run_next(&mut schedule)), [10, 11, 10]);
    }

    #[test]
    fn idle_parties_are_forgotten() {
        let mut schedule = Schedule::default();
        for number in 0..5 * MAX_IDLE_PARTIES {
            schedule.add(party(number as u128), 1);
            run_next(&mut schedule);
        }
        assert!(schedule.backlogs.len() <= MAX_IDLE_PARTIES + 1);
    }
}
