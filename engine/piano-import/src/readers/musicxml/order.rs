//! This module walks through a score's repeats and jumps, to find the order in which its sections are played.

use std::collections::{BTreeMap, BTreeSet};

use tessera_piano::{MAX_NOTES, Tick};

use super::jumps::{Exit, Landmarks};
use super::marks::Marks;
use super::passes::Passes;
use super::repeats::{Repeat, Repeats};
use super::sections::MAX_JUMPS;
use super::signs::Jump;
use crate::readers::ImportError;

/// This limits both the written bars and the steps through them, whether a step plays its section or skips it.
pub const MAX_BARS: usize = MAX_NOTES;

pub struct Step {
    pub section: usize,
    /// This is the pass on which the section is played.
    pub pass: u32,
    /// A Fine that ends the music here may say how long the last note is.
    pub last_note: Option<Tick>,
}

#[derive(Default)]
pub struct Order {
    pub steps: Vec<Step>,
    /// This is the first section with a jump that has nowhere to go.
    pub lost_jump: Option<usize>,
    /// These sections have signs that could not be followed as they are written.
    pub unclear: BTreeSet<usize>,
}

/// A detour is the way back through music that has been heard, after a da capo or a dal segno.
struct Detour {
    /// This is the first section that had not been reached before the jump.
    end: usize,
    exit: Option<Exit>,
    takes_repeats: bool,
    /// The exit waits until these repeats around it are on their last pass.
    repeats_around_exit: Vec<Repeat>,
}

struct Walk<'a> {
    marks: &'a [Marks],
    repeats: Repeats,
    landmarks: Landmarks<'a>,
    order: Order,
    next: usize,
    /// No section from this one on has been played.
    frontier: usize,
    visits: Vec<u32>,
    row_visits: Vec<u32>,
    /// This is the row of endings that the walk is in, with the pass that chooses among them.
    row: Option<(usize, u32)>,
    /// This holds the pass of each repeat that has been taken, by the section at which it starts.
    passes: BTreeMap<usize, u32>,
    detour: Option<Detour>,
    /// Each entry is a section, with the pass on which its jump was taken, or 0 for a jump that is taken only once.
    taken_jumps: BTreeSet<(usize, u32)>,
    /// Each entry is a section, with a pass on which the music has left it for a coda or at a Fine.
    taken_exits: BTreeSet<(usize, u32)>,
    taken_repeats: BTreeSet<usize>,
    taken_departures: BTreeSet<usize>,
}

impl<'a> Walk<'a> {
    fn new(marks: &'a [Marks]) -> Self {
        let repeats = Repeats::new(marks);
        Self {
            marks,
            landmarks: Landmarks::new(marks),
            order: Order::default(),
            next: 0,
            frontier: 0,
            visits: vec![0; marks.len()],
            row_visits: vec![0; repeats.rows.len()],
            repeats,
            row: None,
            passes: BTreeMap::new(),
            detour: None,
            taken_jumps: BTreeSet::new(),
            taken_exits: BTreeSet::new(),
            taken_repeats: BTreeSet::new(),
            taken_departures: BTreeSet::new(),
        }
    }

    fn takes(&self, repeat: &Repeat) -> bool {
        self.detour.as_ref().is_none_or(|detour| repeat.after_jump.unwrap_or(detour.takes_repeats))
    }

    fn pass_of(&self, repeat: &Repeat) -> u32 {
        self.passes.get(&repeat.start).copied().unwrap_or(1)
    }

    /// Returns the pass that chooses among the endings, if the section is in one. Where no repeat is being taken, the
    /// endings count every time that the music has come to them, as it does after a dal segno.
    fn ending_pass(&mut self, section: usize) -> Option<u32> {
        let index = self.repeats.row_of(section);
        self.row = self.row.filter(|row| Some(row.0) == index);
        if let (None, Some(index)) = (self.row, index) {
            self.row_visits[index] += 1;
            let row = &self.repeats.rows[index];
            let of_repeat = row.repeat.filter(|repeat| self.takes(repeat)).map(|repeat| self.pass_of(&repeat));
            self.row = Some((index, of_repeat.unwrap_or(self.row_visits[index].min(row.last_pass))));
        }
        self.row.map(|row| row.1)
    }

    fn go_to(&mut self, section: usize) {
        self.next = section;
        self.row = None;
        self.passes.clear();
    }

    /// Leaves for a coda, or at a Fine for whatever is still unheard.
    fn leave(&mut self, here: usize, coda: Option<usize>) {
        if coda.is_some() {
            self.taken_departures.insert(here);
        } else if let Some(step) = self.order.steps.last_mut() {
            step.last_note = self.marks[here].fine.and_then(|fine| fine.last_note);
        }
        if let Some(detour) = &mut self.detour {
            detour.exit = None;
        }
        self.go_to(coda.unwrap_or(self.frontier));
    }

    /// Follows a Fine or a departure that acts on certain passes, and not after a jump. Returns whether there was one.
    fn leave_on_pass(&mut self, here: usize, pass: u32) -> bool {
        let marks = &self.marks[here];
        if self.taken_exits.contains(&(here, pass)) {
            return false;
        } else if marks.fine.is_some_and(|fine| fine.passes.is_chosen() && fine.passes.contains(pass)) {
            self.taken_exits.insert((here, pass));
            self.leave(here, None);
            return true;
        }
        for departure in &marks.departures {
            // With no jump to come back from, a departure acts the second time through.
            let default = if self.landmarks.has_jump_from(here) { Passes::NONE } else { Passes::range(2, 2) };
            let passes = if departure.passes.is_chosen() { departure.passes } else { default };
            if passes.contains(pass)
                && let Some(arrival) = self.landmarks.arrival(here, &departure.label, self.frontier - 1)
            {
                self.taken_exits.insert((here, pass));
                self.leave(here, Some(arrival.section));
                return true;
            }
        }
        false
    }

    fn leave_detour(&mut self, here: usize) -> bool {
        let Some(detour) = &self.detour else { return false };
        let Some(exit) = detour.exit.filter(|exit| exit.after == here && !exit.has_own_passes) else { return false };
        let is_due = detour.repeats_around_exit.iter().all(|repeat| self.pass_of(repeat) >= repeat.times);
        if is_due {
            self.leave(here, exit.coda);
        }
        is_due
    }

    fn repeat(&mut self, here: usize, ending_pass: Option<u32>) -> bool {
        let Some(repeat) = self.repeats.by_end[here].filter(|repeat| self.takes(repeat)) else { return false };
        let pass = ending_pass.filter(|_| repeat.is_of_row).unwrap_or(self.pass_of(&repeat));
        if pass >= repeat.times {
            return false;
        }
        // The repeats inside this one start afresh.
        self.passes.split_off(&repeat.start);
        self.passes.insert(repeat.start, pass + 1);
        self.taken_repeats.insert(here);
        self.row = self.row.filter(|_| !repeat.is_of_row);
        self.next = repeat.start;
        true
    }

    /// Takes a jump unless it has been taken on this pass before, and returns whether it did.
    fn jump(&mut self, here: usize, jump: &Jump, pass: u32) -> bool {
        if !self.taken_jumps.insert((here, pass)) {
            return false;
        }
        let Some(route) = self.landmarks.route(here, jump, &self.taken_departures) else {
            self.order.lost_jump.get_or_insert(here);
            return false;
        };
        if route.is_guess {
            self.order.unclear.insert(here);
        }
        let mut repeats_around_exit = Vec::new();
        // An exit in an ending is reached only on the pass that it is meant for.
        if let Some(exit) = route.exit.filter(|exit| !self.marks[exit.after].is_in_ending()) {
            let is_around = |it: &&Repeat| it.start <= exit.after && it.after_jump.unwrap_or(jump.takes_repeats);
            repeats_around_exit.extend(self.repeats.by_end[exit.after..=here].iter().flatten().filter(is_around));
        }
        let takes_repeats = jump.takes_repeats;
        self.detour = Some(Detour { end: self.frontier, exit: route.exit, takes_repeats, repeats_around_exit });
        self.go_to(route.target);
        true
    }

    /// A sign with passes of its own acts first. Any other jump waits until its bar's repeat is done.
    fn follow_signs(&mut self, here: usize, pass: u32, ending_pass: Option<u32>) {
        let jumps = &self.marks[here].jumps;
        let on_this_pass = jumps.iter().find(|jump| jump.passes.is_chosen() && jump.passes.contains(pass));
        let has_left = self.leave_on_pass(here, pass)
            || on_this_pass.is_some_and(|jump| self.jump(here, jump, pass))
            || self.leave_detour(here)
            || self.repeat(here, ending_pass);
        if !has_left && let Some(jump) = jumps.iter().find(|jump| !jump.passes.is_chosen()) {
            self.jump(here, jump, 0);
        }
    }

    /// Notes the signs that had no effect on the walk.
    fn note_unused_signs(&mut self) {
        let starts: BTreeSet<usize> = self.repeats.by_end.iter().flatten().map(|repeat| repeat.start).collect();
        for (index, marks) in self.marks.iter().enumerate() {
            let has_jumped = self.taken_jumps.range((index, 0)..(index + 1, 0)).next().is_some();
            let has_repeat = self.repeats.by_end[index].is_some_and(|repeat| repeat.times > 1);
            let has_departure = !marks.departures.is_empty() && !self.taken_departures.contains(&index);
            let has_segno = !marks.segnos.is_empty() && !self.landmarks.has_jump_from(index.saturating_sub(1));
            let has_jump = !marks.jumps.is_empty() && !has_jumped;
            let is_unused =
                has_jump || has_departure || has_segno || has_repeat && !self.taken_repeats.contains(&index);
            let is_left_open = marks.opens_repeat && index > 0 && !starts.contains(&index);
            if is_unused || is_left_open || marks.has_unclear_words {
                self.order.unclear.insert(index);
            }
        }
    }

    /// Returns the order, and how often each section is played.
    fn finish(mut self) -> Result<(Order, Vec<u32>), ImportError> {
        for _ in 0..=MAX_BARS {
            let here = self.next;
            let Some(marks) = self.marks.get(here) else {
                self.note_unused_signs();
                return Ok((self.order, self.visits));
            };
            self.next += 1;
            self.detour.take_if(|detour| here >= detour.end);
            let ending_pass = self.ending_pass(here);
            if ending_pass.is_some_and(|pass| !marks.passes.contains(pass)) {
                continue;
            }
            self.visits[here] += 1;
            self.frontier = self.frontier.max(here + 1);
            let pass = ending_pass.unwrap_or(self.visits[here]);
            self.order.steps.push(Step { section: here, pass, last_note: None });
            self.follow_signs(here, pass, ending_pass);
            if self.taken_jumps.len() + self.taken_exits.len() > MAX_JUMPS {
                return Err(ImportError::TooManyJumps);
            }
        }
        Err(ImportError::TooLong)
    }
}

/// An ending that no repeat leads to is turned into plain bars. If that leaves other endings unplayed, all endings are
/// turned into plain bars.
pub fn playing_order(mut marks: Vec<Marks>) -> Result<Order, ImportError> {
    let mut first_unplayed = None;
    loop {
        let (mut order, visits) = Walk::new(&marks).finish()?;
        let Some(unplayed) = (0..marks.len()).find(|&index| visits[index] == 0 && marks[index].is_in_ending()) else {
            order.unclear.extend(first_unplayed);
            return Ok(order);
        };
        for (marks, visits) in marks.iter_mut().zip(visits) {
            if visits == 0 || first_unplayed.is_some() {
                marks.passes = Passes::NONE;
            }
        }
        first_unplayed.get_or_insert(unplayed);
    }
}
