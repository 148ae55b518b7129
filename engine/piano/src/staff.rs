//! This module engraves a hand's staff with accidentals, stems, beams and ties. Heights count staff positions, so
//! neighbouring lines are 2 apart.

use super::pitch::{Key, StaffPosition};
use super::rhythm::{NoteValue, Segment, segments};
use super::score::{Hand, Note, Score};
use super::time::Tick;

const STEM_LENGTH: f64 = 7.0;
/// A treble staff's sharps, and then its flats, stand at these heights above the middle line.
const SIGNATURE: [[i32; 7]; 2] = [[4, 1, 5, 2, -1, 3, 0], [0, 3, -1, 2, -2, 1, -3]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub note: Note,
    /// The height counts upwards from the middle line.
    pub height: i32,
    /// This is the sign before the head, in semitones from the white key. A natural sign is 0.
    pub accidental: Option<i32>,
    /// A head moves to the other side of the stem if its neighbour is only a second away.
    pub is_displaced: bool,
}

/// A symbol is a chord, a note or a rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub start: Tick,
    pub end: Tick,
    pub value: NoteValue,
    /// The heads go from the lowest up. A head whose note ends later is tied to the next symbol, and one whose note
    /// began earlier is not struck again.
    pub heads: Vec<Head>,
    pub is_stem_up: bool,
    /// The stem ends at this height.
    pub tip: f64,
    /// This says whether a beam joins the symbol to the previous one, and whether one joins it to the next.
    pub beamed: [bool; 2],
}

/// The middle line is the B above middle C in the treble clef, and the D below middle C in the bass clef.
fn middle_line(hand: Hand) -> StaffPosition {
    StaffPosition(StaffPosition::MIDDLE_C.0 + if hand == Hand::Right { 6 } else { -6 })
}

/// Returns the signs of a key signature, each as its height and as 1 for a sharp or -1 for a flat.
pub fn signature(key: Key, hand: Hand) -> impl Iterator<Item = (i32, i32)> {
    let sharps = key.sharps();
    let shift = if hand == Hand::Right { 0 } else { -2 };
    let heights = SIGNATURE[usize::from(sharps < 0)].into_iter().take(sharps.unsigned_abs() as usize);
    heights.map(move |height| (height + shift, sharps.signum()))
}

/// Makes the heads of a segment. `altered` collects the accidentals of the current bar.
fn heads(segment: &Segment, key: Key, altered: &mut Vec<(StaffPosition, i32)>) -> Vec<Head> {
    let head = |&note: &Note| {
        let alter = note.pitch.number() - note.staff_position.natural();
        let by_key = key.number(key.degree(note.staff_position)) - note.staff_position.natural();
        let expected = altered.iter().rfind(|it| it.0 == note.staff_position).map_or(by_key, |it| it.1);
        let accidental = (note.start == segment.start && alter != expected).then_some(alter);
        altered.extend(accidental.map(|alter| (note.staff_position, alter)));
        Head { note, height: note.staff_position.0 - middle_line(note.hand).0, accidental, is_displaced: false }
    };
    let mut heads: Vec<Head> = segment.notes.iter().map(head).collect();
    heads.sort_by_key(|head| head.height);
    heads
}

/// Points the stems of symbols that share a beam away from their furthest head, and lines their tips up.
fn set_stems(group: &mut [Symbol]) {
    let heights = || group.iter().flat_map(|symbol| &symbol.heads).map(|head| head.height);
    let Some(is_up) = heights().min().zip(heights().max()).map(|(low, high)| low + high < 0) else { return };
    // Heights are measured along the stems here.
    let sign = if is_up { 1.0 } else { -1.0 };
    let outer =
        |symbol: &Symbol| symbol.heads.iter().map(|head| sign * f64::from(head.height)).fold(f64::MIN, f64::max);
    let first = group[0].start;
    let last = group[group.len() - 1].start;
    let rise = ((outer(&group[group.len() - 1]) - outer(&group[0])) / 2.0).clamp(-2.0, 2.0);
    let slope = |symbol: &Symbol| rise * f64::from(symbol.start - first) / f64::from((last - first).max(1));
    let needed = |symbol: &Symbol| {
        outer(symbol) + STEM_LENGTH + f64::from(symbol.value.halvings.saturating_sub(4)) - slope(symbol)
    };
    let base = group.iter().map(needed).fold(0.0, f64::max);
    let count = group.len();
    for (index, symbol) in group.iter_mut().enumerate() {
        symbol.is_stem_up = is_up;
        symbol.tip = sign * (base + slope(symbol));
        symbol.beamed = [index > 0, index + 1 < count];
        let mut from_root: Vec<&mut Head> = symbol.heads.iter_mut().collect();
        from_root.sort_by_key(|head| head.height * sign as i32);
        let mut in_place = None;
        for head in from_root {
            head.is_displaced = in_place.is_some_and(|height: i32| height.abs_diff(head.height) < 2);
            in_place = (!head.is_displaced).then_some(head.height);
        }
    }
}

pub fn engrave(score: &Score, hand: Hand) -> Vec<Symbol> {
    let timeline = &score.timeline;
    let mut altered = Vec::new();
    let symbol = |segment: Segment| {
        if timeline.within_bar(segment.start) == 0 {
            altered.clear();
        }
        let is_bar_rest = segment.notes.is_empty() && segment.length == timeline.meter_at(segment.start).bar();
        let value =
            if is_bar_rest { NoteValue { halvings: 0, is_dotted: false, is_triplet: false } } else { segment.value };
        let heads = heads(&segment, score.key, &mut altered);
        Symbol {
            start: segment.start,
            end: segment.end(),
            value,
            heads,
            is_stem_up: true,
            tip: 0.0,
            beamed: [false; 2],
        }
    };
    let mut symbols: Vec<Symbol> = segments(score, hand, &[]).into_iter().map(symbol).collect();
    let is_short = |symbol: &Symbol| symbol.value.halvings > 2 && !symbol.heads.is_empty();
    let in_one_pulse = |a: &Symbol, b: &Symbol| timeline.pulses(a.start + 1).next().is_some_and(|next| next > b.start);
    for group in symbols.chunk_by_mut(|a, b| is_short(a) && is_short(b) && in_one_pulse(a, b)) {
        set_stems(group);
    }
    symbols
}
