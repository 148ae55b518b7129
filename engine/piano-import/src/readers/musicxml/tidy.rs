//! Programs and people write repeats and jumps loosely. This module completes a score's marks to what is meant.

use super::marks::Marks;
use super::passes::Passes;

/// A `|:` on a right bar line belongs to the next section. Where a repeat is still open, it stands for `:|:`.
fn place_repeats(marks: &mut [Marks]) {
    let mut is_open = false;
    for next in 1..marks.len() {
        let here = &mut marks[next - 1];
        is_open |= here.opens_repeat;
        if is_open && here.opens_next {
            here.repeat.get_or_insert_default();
        }
        is_open &= here.repeat.is_none();
        marks[next].opens_repeat |= marks[next - 1].opens_next;
    }
}

/// Counts the sections under the bracket that starts with the first of them. A bracket ends at a repeat sign, unless
/// it clearly holds whole repeats of its own.
fn bracket_length(marks: &[Marks]) -> usize {
    let up_to_next = 1 + marks[1..].iter().take_while(|it| it.opens_ending.is_none()).count();
    let marks = &marks[..up_to_next];
    if let Some(stop) = marks.iter().position(|it| it.closes_ending) {
        let opened = marks[..=stop].iter().filter(|it| it.opens_repeat).count();
        let closed = marks[..stop].iter().filter(|it| it.repeat.is_some()).count();
        if opened == closed {
            return stop + 1;
        }
    }
    let goes_on = |[here, next]: &&[Marks; 2]| !here.closes_ending && here.repeat.is_none() && !next.opens_repeat;
    1 + marks.array_windows().take_while(goes_on).count()
}

/// Gives every section under an ending's bracket its passes. An ending with no number comes next in its row.
fn spread_endings(marks: &mut [Marks]) {
    let mut highest = 1;
    for start in 0..marks.len() {
        let Some(numbered) = marks[start].opens_ending else { continue };
        let is_later = marks[..start].last().is_some_and(|before| before.is_in_ending() || before.repeat.is_some());
        let number = if is_later { highest + 1 } else { 1 };
        let passes = if numbered.is_empty() { Passes::range(number, number) } else { numbered };
        highest = if passes.contains(1) { passes.last() } else { highest.max(passes.last()) };
        let length = bracket_length(&marks[start..]);
        for section in &mut marks[start..start + length] {
            section.passes = passes;
        }
    }
}

/// Some programs bracket only the first bar of a first ending, and some write only where it stops.
fn complete_first_endings(marks: &mut [Marks]) {
    let mut bracketed = None;
    for next in 1..marks.len() {
        let here = next - 1;
        let is_in_ending = marks[here].is_in_ending();
        bracketed = if is_in_ending { Some(here) } else { bracketed.filter(|_| !marks[here].opens_repeat) };
        if marks[here].repeat.is_none() {
            continue;
        }
        let start = bracketed.take();
        if !is_in_ending && marks[next].is_in_ending() {
            let earlier = Passes::range(1, marks[next].passes.first() - 1);
            if let Some(start) = start.filter(|&start| marks[start].passes.without(earlier).is_empty()) {
                let passes = marks[start].passes;
                for section in &mut marks[start..next] {
                    section.passes = passes;
                }
            } else if marks[here].closes_ending {
                marks[here].passes = earlier;
            }
        }
    }
}

/// Moves a printed jump to the section that it belongs to. Its words end at the double bar, so they may start one bar
/// earlier. If that section has a jump already, the words are another part's copy of it.
fn place_jumps(marks: &mut [Marks]) {
    for next in 1..marks.len() {
        let here = &marks[next - 1];
        let last = &marks[next];
        let is_printed = here.jumps.first().is_some_and(|jump| !jump.is_stated);
        let is_last = last.ends_passage() || marks.get(next + 1).is_some_and(|after| after.changes_meter);
        let has_coda = !last.codas.is_empty() || !last.departures.is_empty();
        let is_apart = last.changes_meter || last.opens_repeat || has_coda || last.passes != here.passes;
        let is_copy = last.jumps.iter().any(|jump| jump.is_stated);
        if is_printed && !here.ends_passage() && (is_last || is_copy) && !is_apart {
            let jumps = std::mem::take(&mut marks[next - 1].jumps);
            marks[next].jumps.extend(jumps);
            marks[next].settle();
        }
    }
}

pub fn tidy(marks: &mut [Marks]) {
    place_repeats(marks);
    spread_endings(marks);
    complete_first_endings(marks);
    place_jumps(marks);
}
