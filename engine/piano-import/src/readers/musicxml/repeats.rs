//! This module pairs each `:|` with the place that it goes back to, and groups endings into rows.

use std::ops::Range;

use super::marks::{Marks, is_before_trio, opens_movement};
use super::signs::BarLine;

#[derive(Clone, Copy)]
pub struct Repeat {
    /// The music goes back to this section.
    pub start: usize,
    pub times: u32,
    /// The file may say whether the repeat is taken again after a da capo or a dal segno.
    pub after_jump: Option<bool>,
    /// The repeat leads from one ending of a row to the next.
    pub is_of_row: bool,
}

/// A row is a run of endings, of which one is played on each pass.
pub struct Row {
    pub sections: Range<usize>,
    pub last_pass: u32,
    pub repeat: Option<Repeat>,
}

pub struct Repeats {
    /// This holds the repeat that ends with each section.
    pub by_end: Vec<Option<Repeat>>,
    /// The rows are in the order of the score.
    pub rows: Vec<Row>,
}

/// This is a `|:` that has not met its `:|` yet.
struct OpenRepeat {
    start: usize,
    holds_another: bool,
}

/// A lone bracket that ends in `:|` leads back each time, so there is one more pass than it names.
fn last_pass(row: &[Marks]) -> u32 {
    let highest = row.iter().map(|it| it.passes.last()).max().unwrap_or(0);
    let is_lone = row.iter().all(|it| it.passes == row[0].passes && it.passes.contains(1));
    let leads_back = row.last().and_then(|it| it.repeat).is_some_and(|repeat| repeat.times != Some(highest));
    (highest + u32::from(is_lone && leads_back)).max(2)
}

fn rows(marks: &[Marks]) -> Vec<Row> {
    let is_same_row = |here: &Marks, next: &Marks| {
        let starts_anew = !here.passes.contains(1) || next.opens_ending.is_some() && next.opens_repeat;
        here.is_in_ending() && next.is_in_ending() && !(next.passes.contains(1) && starts_anew)
    };
    let mut rows = Vec::new();
    let mut start = 0;
    for run in marks.chunk_by(is_same_row) {
        if run[0].is_in_ending() {
            rows.push(Row { sections: start..start + run.len(), last_pass: last_pass(run), repeat: None });
        }
        start += run.len();
    }
    rows
}

/// Tells whether a `:|` with no `|:` goes back no further than the end of this section.
fn ends_part(marks: &[Marks], index: usize) -> bool {
    let here = &marks[index];
    let Some(next) = marks.get(index + 1).filter(|next| !next.is_in_ending()) else { return false };
    here.fine.is_some() && here.bar_line != BarLine::Single
        || !here.jumps.is_empty()
        || is_before_trio(marks, index)
        || next.restarts_count && opens_movement(marks, index + 1)
}

impl Repeats {
    /// Returns the index of the row that a section is in.
    pub fn row_of(&self, section: usize) -> Option<usize> {
        let index = self.rows.partition_point(|row| row.sections.end <= section);
        self.rows.get(index).filter(|row| row.sections.contains(&section)).map(|_| index)
    }

    pub fn new(marks: &[Marks]) -> Self {
        let mut repeats = Self { by_end: vec![None; marks.len()], rows: rows(marks) };
        let mut open: Vec<OpenRepeat> = Vec::new();
        let mut implied_start = 0;
        for (index, here) in marks.iter().enumerate() {
            if here.opens_repeat {
                if let Some(outer) = open.last_mut() {
                    outer.holds_another = true;
                }
                open.push(OpenRepeat { start: index, holds_another: false });
            }
            let mut row = repeats.row_of(index).map(|row| &mut repeats.rows[row]);
            if let Some(end) = here.repeat {
                let bracket_goes_on = marks.get(index + 1).is_some_and(|it| it.opens_ending.is_none());
                let is_inside = |row: &Row, start: usize| {
                    let Range { start: first, end } = row.sections;
                    start > first || start == first && bracket_goes_on && index + 1 < end
                };
                let own_row = row.as_mut().filter(|row| !open.last().is_some_and(|it| is_inside(row, it.start)));
                let known = own_row.as_ref().and_then(|row| row.repeat).map(|repeat| repeat.start);
                let start = known.or_else(|| open.pop().map(|it| it.start)).unwrap_or(implied_start);
                let times = end.times.or(here.printed_times).or(marks[start].printed_times).unwrap_or(2);
                let mut repeat = Repeat { start, times, after_jump: end.after_jump, is_of_row: own_row.is_some() };
                if let Some(row) = own_row {
                    repeat.times = times.max(row.last_pass);
                    repeat.after_jump = row.repeat.get_or_insert(repeat).after_jump;
                }
                repeats.by_end[index] = Some(repeat);
            }
            let follows_repeat = row.map_or(here.repeat.is_some(), |row| row.repeat.is_some());
            if follows_repeat || ends_part(marks, index) {
                implied_start = index + 1;
            }
            // A `|:` that was left open does not reach past a jump that ends its piece. One that holds other repeats
            // does not reach past a final bar line either.
            let is_break = here.bar_line != BarLine::Single || marks.get(index + 1).is_some_and(|it| it.changes_meter);
            if is_break && !here.jumps.is_empty() && !here.is_in_ending() {
                open.clear();
            } else if here.bar_line == BarLine::Final && here.repeat.is_none() {
                let innermost = open.pop().filter(|it| !it.holds_another);
                open = Vec::from_iter(innermost);
            }
        }
        repeats
    }
}
