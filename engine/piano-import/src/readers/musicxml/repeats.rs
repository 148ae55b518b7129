//! This module works out the order in which bars are played. Every bar is played at least once, whatever its signs say.

use tessera_piano::MAX_NOTES;

use super::marks::{Jump, Marks};
use crate::readers::draft::Draft;
use crate::readers::{ImportError, Warning};

/// This limits both the written bars and the steps through them, whether a step plays its bar or skips it.
pub const MAX_BARS: usize = MAX_NOTES;

/// A `|:` on a right bar line belongs to the next bar. Where a repeat is still open, it stands for `:|:`.
fn place_repeats(bars: &mut [Marks]) {
    let mut is_open = false;
    for next in 1..bars.len() {
        let bar = &mut bars[next - 1];
        is_open |= bar.opens_repeat;
        bar.times = bar.times.or((is_open && bar.opens_next).then_some(2));
        is_open &= bar.times.is_none();
        bars[next].opens_repeat |= bars[next - 1].opens_next;
    }
}

/// Gives every bar under an ending's bracket the passes of its first.
fn spread_endings(bars: &mut [Marks]) {
    let mut open = 0;
    for bar in bars.iter_mut() {
        if bar.passes == 0 && !bar.opens_repeat {
            bar.passes = open;
        }
        open = if bar.closes_ending || bar.times.is_some() { 0 } else { bar.passes };
    }
    // Some programs bracket only the first bar of a first ending, and some write only where it stops.
    let mut bracketed = None;
    for next in 1..bars.len() {
        let here = next - 1;
        let bar = bars[next - 1];
        let later = bars[next].passes;
        bracketed = if bar.passes > 0 { Some(here) } else { bracketed.filter(|_| !bar.opens_repeat) };
        if bar.times.is_none() {
            continue;
        }
        let start = bracketed.take();
        if bar.passes == 0 && later > 0 {
            let earlier = (1 << later.trailing_zeros()) - 2;
            if let Some(start) = start.filter(|&start| bars[start].passes & !earlier == 0) {
                let passes = bars[start].passes;
                for bar in &mut bars[start..next] {
                    bar.passes = passes;
                }
            } else if bar.closes_ending {
                bars[here].passes = earlier;
            }
        }
    }
}

/// Moves a printed jump to the bar that it belongs to. Its words end at the double bar, so they may start one bar
/// earlier.
fn place_jumps(bars: &mut [Marks]) {
    for next in 1..bars.len() {
        let bar = bars[next - 1];
        let last = bars[next];
        let is_last = last.ends_passage() || bars.get(next + 1).is_some_and(|after| after.changes_meter);
        let is_apart = last.changes_meter || last.opens_repeat || last.to_coda || last.passes != bar.passes;
        if bar.jump.is_some()
            && last.jump.is_none()
            && !bar.is_jump_exact
            && !bar.ends_passage()
            && is_last
            && !is_apart
        {
            bars[next] = Marks { jump: bar.jump, al_fine: bar.al_fine, ..last };
            bars[next - 1].jump = None;
        }
    }
}

fn is_before_trio(bars: &[Marks], index: usize) -> bool {
    bars[index].ends_passage() && bars.get(index + 1).is_some_and(|next| next.opens_trio)
}

/// A lone `:|` goes back no further than the start of a trio, or a Fine at a double bar.
fn open_sections(bars: &mut [Marks]) {
    let mut is_open = false;
    for next in 1..bars.len() {
        let bar = bars[next - 1];
        is_open = (is_open || bar.opens_repeat) && bar.times.is_none();
        let ends_section = bar.fine && bar.ends_in_double_bar || is_before_trio(bars, next - 1);
        bars[next].opens_repeat |= ends_section && !is_open && bars[next].passes == 0;
    }
}

/// Returns the number of the last time through for each bar in a row of endings, and 0 for every other bar.
fn last_passes(bars: &[Marks]) -> Vec<u32> {
    let is_same_row = |bar: &Marks, next: &Marks| {
        bar.passes > 0 && next.passes > 0 && !next.opens_repeat && (next.passes & 0b10 == 0 || bar.passes & 0b10 > 0)
    };
    let rows = bars.chunk_by(is_same_row).flat_map(|row| {
        let last = row.iter().filter_map(|bar| bar.passes.checked_ilog2()).max();
        std::iter::repeat_n(last.map_or(0, |last| last.max(2)), row.len())
    });
    rows.collect()
}

fn walk(bars: &[Marks], draft: &mut Draft) -> Result<Vec<usize>, ImportError> {
    let last_passes = last_passes(bars);
    let mut order = Vec::new();
    let mut jumps: Vec<Option<Jump>> = bars.iter().map(|bar| bar.jump).collect();
    let mut at = 0;
    let mut section = 0;
    let mut pass = 1;
    let mut segno = None;
    // A file may hold several movements, so a dance starts where its meter does. `dance` gets that start once the dance
    // has ended.
    let mut meter_start = 0;
    let mut dance = None;
    // This is the bar whose D.C. or D.S. is being followed. Repeats are not taken until the music is past it again.
    let mut jumped_from: Option<usize> = None;
    for _ in 0..=MAX_BARS {
        let Some(bar) = bars.get(at) else { return Ok(order) };
        let here = at;
        let last_pass = last_passes[at];
        at += 1;
        jumped_from = jumped_from.filter(|&from| here <= from);
        let follows_endings = last_pass == 0 && here > 0 && last_passes[here - 1] > 0;
        if here != section && (bar.opens_repeat || follows_endings) {
            section = here;
            pass = 1;
        }
        let turn = if jumped_from.is_some() { last_pass } else { pass };
        if bar.passes > 0 && bar.passes.checked_shr(turn).unwrap_or(0) & 1 == 0 {
            continue;
        }
        order.push(here);
        if let Some(from) = jumped_from {
            // A coda, or the next movement, starts after the jump.
            let ends_dance = bars[from].jump == Some(Jump::Dance) && is_before_trio(bars, here);
            if bar.fine || ends_dance || bar.to_coda && !bars[from].al_fine || here == from {
                at = from + 1;
                section = from + 1;
                pass = 1;
            }
            continue;
        }
        if bar.segno && bar.jump.is_none() {
            segno = Some(here);
        }
        if bar.changes_meter {
            meter_start = here;
        }
        if bar.fine || is_before_trio(bars, here) {
            dance = Some(meter_start);
        }
        if bar.times.is_some_and(|times| pass < times.max(last_pass)) {
            at = section;
            pass += 1;
            continue;
        } else if bar.times.is_some() {
            section = at;
            pass = 1;
        }
        let target = jumps[here].take().map(|jump| match jump {
            Jump::DaCapo => Some(0),
            Jump::DalSegno => segno,
            Jump::Dance => dance.take(),
        });
        match target {
            Some(Some(target)) => (at, jumped_from) = (target, Some(here)),
            Some(None) => draft.warn(Warning::LostJump { bar: here as u32 + 1 }),
            None => {}
        }
    }
    Err(ImportError::TooLong)
}

/// Returns the indices of the bars in the order of playing.
pub fn playing_order(mut bars: Vec<Marks>, draft: &mut Draft) -> Result<Vec<usize>, ImportError> {
    place_repeats(&mut bars);
    spread_endings(&mut bars);
    place_jumps(&mut bars);
    open_sections(&mut bars);
    // An ending that no repeat leads to is turned into plain bars. If that leaves other bars unplayed, all endings are
    // turned into plain bars.
    for is_last_try in [false, true] {
        let order = walk(&bars, draft)?;
        let mut is_played = vec![false; bars.len()];
        for &index in &order {
            is_played[index] = true;
        }
        if !is_played.contains(&false) {
            return Ok(order);
        }
        for (bar, is_played) in bars.iter_mut().zip(is_played) {
            if is_last_try || !is_played {
                bar.passes = 0;
            }
        }
    }
    walk(&bars, draft)
}
