//! This module finds where a da capo or a dal segno leads, and where the music leaves again at a Fine or for a coda.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::marks::{Marks, is_before_trio, opens_movement};
use super::passes::Passes;
use super::signs::{Goal, Jump, Label, Target};

/// An exit is the place at which the music stops going through what it has played before.
#[derive(Clone, Copy)]
pub struct Exit {
    /// This is the last section that is played again.
    pub after: usize,
    /// The coda starts with this section. At a Fine there is none, and whatever is still unheard follows.
    pub coda: Option<usize>,
    /// The sign has `time-only`, so it acts by itself on those passes.
    pub has_own_passes: bool,
}

pub struct Route {
    pub target: usize,
    pub exit: Option<Exit>,
    /// A sign that the jump names is missing.
    pub is_guess: bool,
}

/// This is the start of a coda, as a departure finds it.
pub struct Arrival {
    pub section: usize,
    pub has_same_name: bool,
}

/// This lists where a score's signs for jumps are. Each list is in the order of the score.
pub struct Landmarks<'a> {
    marks: &'a [Marks],
    segnos: Vec<(usize, &'a Label)>,
    codas: Vec<(usize, &'a Label)>,
    jumps: Vec<usize>,
    movements: Vec<usize>,
}

/// A movement also ends with a jump to a Fine.
fn movements(marks: &[Marks]) -> Vec<usize> {
    let mut starts = vec![0];
    let mut has_fine = false;
    for next in 1..marks.len() {
        let here = &marks[next - 1];
        has_fine |= here.fine.is_some();
        let is_over = has_fine && !here.jumps.is_empty() && marks[next].codas.is_empty() && !marks[next].is_in_ending();
        if is_over || opens_movement(marks, next) {
            starts.push(next);
            has_fine = false;
        }
    }
    starts
}

impl<'a> Landmarks<'a> {
    pub fn new(marks: &'a [Marks]) -> Self {
        let labelled = |labels: fn(&Marks) -> &[Label]| {
            marks.iter().enumerate().flat_map(|(index, it)| labels(it).iter().map(move |it| (index, it))).collect()
        };
        let jumps = (0..marks.len()).filter(|&index| !marks[index].jumps.is_empty()).collect();
        Self {
            marks,
            segnos: labelled(|it| &it.segnos),
            codas: labelled(|it| &it.codas),
            jumps,
            movements: movements(marks),
        }
    }

    pub fn has_jump_from(&self, section: usize) -> bool {
        self.jumps.last().is_some_and(|&last| last >= section)
    }

    /// A da capo goes to the start of the movement that holds its Fine or its "To Coda".
    fn beginning(&self, from: usize) -> usize {
        let has_exit = |it: &Marks| it.fine.is_some() || !it.departures.is_empty();
        let anchor = self.marks[..=from].iter().rposition(has_exit).unwrap_or(from);
        self.movements.iter().copied().rfind(|&start| start <= anchor).unwrap_or(0)
    }

    /// A file may hold several movements without saying so, so a dance starts where its meter does.
    fn dance(&self, from: usize) -> Option<usize> {
        let marks = self.marks;
        let ends_dance =
            |&it: &usize| marks[it].fine.is_some() || marks[it].jumps.is_empty() && is_before_trio(marks, it);
        let end = (0..=from).rfind(ends_dance)?;
        Some((0..=end).rfind(|&it| marks[it].changes_meter || opens_movement(marks, it)).unwrap_or(0))
    }

    /// Returns the nearest segno with the name, or else the nearest of all. Also tells whether it has another name.
    fn segno(&self, from: usize, wanted: &Label) -> Option<(usize, bool)> {
        // A sign that is printed in the jump's own bar is usually a part of its words.
        let fit = |&&(section, label): &&(usize, &Label)| {
            let is_apart = section < from || label.is_stated;
            (is_apart, label.name == wanted.name && label.is_stated == wanted.is_stated, section)
        };
        let &(section, label) = self.segnos.iter().filter(|segno| segno.0 <= from).max_by_key(fit)?;
        Some((section, wanted.is_stated && label.is_stated && label.name != wanted.name))
    }

    /// Finds the coda for a departure at the end of a section, when all sections up to `heard` have been played.
    pub fn arrival(&self, departure: usize, wanted: &Label, heard: usize) -> Option<Arrival> {
        let later = || self.codas.iter().filter(|coda| coda.0 > departure);
        let is_named = |coda: &&(usize, &Label)| coda.1.name == wanted.name && coda.1.is_stated == wanted.is_stated;
        // Without a stated name, a coda after the next jump or in a later movement belongs to other music.
        let next_jump = self.jumps.iter().find(|&&jump| jump > heard);
        let next_movement = self.movements.iter().find(|&&start| start > heard + 1).map(|start| start - 1);
        let last = next_jump.copied().into_iter().chain(next_movement).min().unwrap_or(usize::MAX);
        let near = || later().filter(|coda| coda.0 > heard && coda.0 <= last);
        let stated = later().filter(|_| wanted.is_stated).find(is_named);
        if let Some(&(section, _)) = stated.or_else(|| near().find(is_named)) {
            return Some(Arrival { section, has_same_name: true });
        }
        let unheard = Some(heard + 1).filter(|&next| next < self.marks.len());
        let section = near().next().map(|coda| coda.0).or(unheard).or_else(|| later().next().map(|coda| coda.0))?;
        Some(Arrival { section, has_same_name: false })
    }

    /// Lists the places at which the music may leave for a coda. A bare coda sign counts if no words say "To Coda".
    fn departures(&self, replayed: &RangeInclusive<usize>, goal: Option<Goal>) -> Vec<(usize, &'a Label, Passes)> {
        let marks = self.marks;
        let of_section = |index: usize| marks[index].departures.iter().map(move |it| (index, &it.label, it.passes));
        let worded: Vec<_> = replayed.clone().flat_map(of_section).collect();
        if !worded.is_empty() {
            return worded;
        }
        let is_departure = |&&(section, label): &&(usize, &Label)| {
            let is_inside = section > *replayed.start() && section <= *replayed.end();
            let may_depart = marks[section].has_coda_sign && (!label.is_stated || goal == Some(Goal::Coda));
            is_inside && may_depart && marks[section - 1].jumps.is_empty()
        };
        self.codas.iter().filter(is_departure).map(|&(section, label)| (section - 1, label, Passes::ALL)).collect()
    }

    /// Of several departures, a jump takes the one whose coda comes soonest after it. Also tells whether the coda is
    /// a guess.
    fn coda_exit(
        &self,
        replayed: &RangeInclusive<usize>,
        goal: Option<Goal>,
        used: &BTreeSet<usize>,
    ) -> Option<(Exit, bool)> {
        let from = *replayed.end();
        let ranked = self.departures(replayed, goal).into_iter().filter_map(|(after, label, passes)| {
            // The search starts past the section after a bare sign, so that it does not find that sign itself.
            let sign = if self.marks[after].departures.is_empty() { after + 1 } else { after };
            let Arrival { section, has_same_name } = self.arrival(sign, label, from)?;
            let rank = (section <= from, used.contains(&after), !label.is_stated, !has_same_name, section, after);
            let exit = Exit { after, coda: Some(section), has_own_passes: passes.is_chosen() };
            Some((rank, exit, label.is_stated && !has_same_name && section != from + 1))
        });
        ranked.min_by_key(|it| it.0).map(|(_, exit, is_guess)| (exit, is_guess))
    }

    fn fine_exit(&self, replayed: &RangeInclusive<usize>, jump: &Jump) -> Option<Exit> {
        let marks = self.marks;
        let is_end = |&it: &usize| match (jump.goal, &jump.target) {
            (Some(Goal::Segno), _) => marks.get(it + 1).is_some_and(|next| !next.segnos.is_empty()),
            (_, Target::Dance) => marks[it].fine.is_some() || is_before_trio(marks, it),
            _ => marks[it].fine.is_some(),
        };
        let is_stated = |it: usize| marks[it].fine.is_some_and(|fine| fine.is_stated);
        let after = replayed.clone().filter(is_end).min_by_key(|&it| (!is_stated(it), it))?;
        Some(Exit { after, coda: None, has_own_passes: marks[after].fine.is_some_and(|fine| fine.passes.is_chosen()) })
    }

    /// Finds the route of a jump at the end of a section. `used` holds the departures that earlier jumps have taken.
    pub fn route(&self, from: usize, jump: &Jump, used: &BTreeSet<usize>) -> Option<Route> {
        let (target, is_other_segno) = match &jump.target {
            Target::Beginning => (self.beginning(from), false),
            Target::Segno(label) => self.segno(from, label)?,
            Target::Dance => (self.dance(from)?, false),
        };
        let replayed = target..=from;
        let fine = self.fine_exit(&replayed, jump);
        let (coda, is_other_coda) = self.coda_exit(&replayed, jump.goal, used).unzip();
        let fresh_coda = coda.filter(|coda| !used.contains(&coda.after));
        let exit = match (jump.goal, fine, fresh_coda) {
            (Some(Goal::Coda), ..) => coda.or(fine),
            // A Fine before the departure is kept for a later jump, if there is one.
            (None, Some(fine), Some(coda)) if coda.after <= fine.after || self.has_jump_from(from + 1) => Some(coda),
            _ => fine.or(fresh_coda),
        };
        // "Al Fine" may just mean the end of the music that follows the jump.
        let needs_exit = jump.goal.is_some_and(|goal| goal != Goal::Fine || from + 1 == self.marks.len());
        let is_coda_guessed = exit.is_some_and(|exit| exit.coda.is_some()) && is_other_coda == Some(true);
        Some(Route { target, exit, is_guess: is_other_segno || is_coda_guessed || needs_exit && exit.is_none() })
    }
}
