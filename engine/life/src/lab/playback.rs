//! Moving in time: running at a speed, going to a generation, and identifying.

use super::Lab;
use super::protocol::{Problem, Report, SLOW_RATES};
use crate::identify::Identifier;
use crate::{Board, MAX_GENERATION, RunError, parse_generation};

/// About a millisecond of work.
const FUEL: i64 = 6_000;

#[derive(Clone, Copy)]
struct Goal {
    from: u128,
    to: u128,
}

pub struct Playback {
    is_running: bool,
    speed: i8,
    goal: Option<Goal>,
    /// When the next generation is due at a slow speed.
    due_ms: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_running: false, speed: -2, goal: None, due_ms: f64::MIN }
    }
}

impl Playback {
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn speed(&self) -> i8 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: i8) {
        (self.speed, self.due_ms) = (speed, f64::MIN);
        self.goal.take_if(|_| self.is_running);
    }

    pub fn forget_goal(&mut self) {
        self.goal = None;
    }

    pub fn progress(&self, generation: u128) -> Option<u8> {
        let goal = self.goal.filter(|goal| !self.is_running && generation > goal.from)?;
        Some((100.0 * (generation - goal.from) as f64 / (goal.to - goal.from) as f64) as u8)
    }
}

impl Lab {
    /// Whether there is work that will end by itself, and is worth doing even while nothing is shown.
    pub fn is_busy(&self) -> bool {
        self.held.identifier.is_some() || self.playback.goal.is_some() && !self.playback.is_running
    }

    pub fn is_running(&self) -> bool {
        self.playback.is_running
    }

    pub(super) fn stop(&mut self) {
        (self.playback.is_running, self.playback.goal, self.held.identifier) = (false, None, None);
    }

    fn begin_travel(&mut self) -> Board {
        self.stop();
        let board = self.board();
        self.held.history.before_travel(board, self.selection);
        board
    }

    pub(super) fn set_running(&mut self, runs: bool) {
        if runs {
            self.begin_travel();
            (self.playback.is_running, self.playback.due_ms) = (true, f64::MIN);
        } else if self.playback.is_running {
            self.stop();
        }
    }

    /// Presses that come faster than the steps are done all count.
    pub(super) fn step(&mut self, is_forward: bool) -> Result<(), Problem> {
        let pending = self.playback.goal.filter(|_| !self.playback.is_running).map(|goal| goal.to);
        let from = pending.unwrap_or(self.universe.runner.generation());
        self.go_to(if is_forward {
            from + 1
        } else {
            from.saturating_sub(1).max(self.held.history.earliest().min(from))
        })
    }

    /// A sign counts from the present generation.
    pub(super) fn go_to_typed(&mut self, text: &str) -> Result<(), Problem> {
        let number = parse_generation(text.strip_prefix(['+', '-']).unwrap_or(text)).ok_or(Problem::BadGeneration)?;
        self.go_to(match text.as_bytes()[0] {
            b'+' => self.universe.runner.generation() + number,
            b'-' => self.universe.runner.generation().saturating_sub(number),
            _ => number,
        })
    }

    pub(super) fn go_to(&mut self, to: u128) -> Result<(), Problem> {
        let earliest = self.held.history.earliest();
        if to < earliest && to != self.held.history.start().generation {
            return Err(Problem::BeforeStart(earliest.to_string()));
        } else if to > MAX_GENERATION {
            return Err(Problem::TooFar);
        } else if to == self.universe.runner.generation() {
            self.stop();
            return Ok(());
        }
        let mut board = self.begin_travel();
        if to < board.generation {
            board = self.held.history.rewind(to);
            self.show(board);
        }
        self.playback.goal = (board.generation < to).then_some(Goal { from: board.generation, to });
        Ok(())
    }

    pub(super) fn identify(&mut self) -> Result<(), Problem> {
        self.stop();
        let mut board = self.board();
        if let Some(area) = self.selection.filter(|&area| area != board.rule.grid.area()) {
            board.tree = self.with_room(|universe| universe.store.cropped(board.tree, area))?;
            board.rule = board.rule.on_plane();
        }
        self.held.identifier = Some(Identifier::new(&mut self.universe, board));
        Ok(())
    }

    /// Starts the next step of a run, if the last is done and the time has come.
    pub fn tick(&mut self, now_ms: f64) {
        let playback = &mut self.playback;
        // A frame that is a little early is nearer to the time than the next will be.
        if !playback.is_running || playback.goal.is_some() || now_ms + 4.0 < playback.due_ms {
            return;
        }
        if let Some(&rate) = SLOW_RATES.get((playback.speed + SLOW_RATES.len() as i8) as usize) {
            let interval = 1000.0 / f64::from(rate);
            playback.due_ms = if now_ms - playback.due_ms > interval { now_ms } else { playback.due_ms } + interval;
        }
        let from = self.universe.runner.generation();
        playback.goal = Some(Goal { from, to: from + (1 << playback.speed.max(0)) });
    }

    /// Does a little of what there is to do, and tells whether there is more.
    pub fn work(&mut self) -> bool {
        let (held, universe) = (&mut self.held, &mut self.universe);
        let result = match (&mut held.identifier, self.playback.goal) {
            (Some(identifier), _) => identifier.work(&mut universe.store, FUEL).map(|identity| {
                self.reports.extend(identity.map(|it| (Report::Identified(it), Vec::new())));
                matches!(self.reports.last(), Some((Report::Identified(_), _)))
            }),
            (None, Some(goal)) => universe.run(goal.to, FUEL, &|store| held.roots(store)),
            (None, None) => return false,
        };
        match result {
            Ok(false) => {}
            Ok(true) => (self.held.identifier, self.playback.goal) = (None, None),
            Err(RunError::Full(_))
                if self.held.identifier.as_mut().is_some_and(Identifier::may_retry)
                    && self.universe.make_room(&|store| self.held.roots(store)).is_ok() => {}
            Err(RunError::Full(_)) if self.held.history.shed() => {}
            Err(error) => {
                self.stop();
                self.report(Report::Problem(error.into()));
            }
        }
        self.universe.tidy(&|store| self.held.roots(store));
        self.held.identifier.is_some() || self.playback.goal.is_some()
    }
}
