//! This module cuts a hand's notes into chords and rests that each have one note value. A note that lasts through
//! several of them is written with ties.

use super::score::{Hand, Note, Score};
use super::time::{BEAT, Tick};

const WHOLE: Tick = 4 * BEAT;
const MOST_HALVINGS: u32 = 6;

/// A note value is the written length of a note or a rest, such as a dotted quarter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteValue {
    /// A whole note has 0 halvings, a quarter note has 2 and a sixty-fourth note has 6.
    pub halvings: u32,
    pub is_dotted: bool,
    pub is_triplet: bool,
}

impl NoteValue {
    pub fn length(self) -> Tick {
        let plain = WHOLE >> self.halvings;
        if self.is_dotted {
            plain * 3 / 2
        } else if self.is_triplet {
            plain * 2 / 3
        } else {
            plain
        }
    }

    /// Returns the values that are not triplets, with the longest first.
    fn without_triplets() -> impl Iterator<Item = Self> {
        let value = |halvings, is_dotted| Self { halvings, is_dotted, is_triplet: false };
        (0..=MOST_HALVINGS).flat_map(move |halvings| [value(halvings, true), value(halvings, false)])
    }

    /// Returns the first value with which a length is written, and how many ticks that value stands for. A length that
    /// no values add up to is written as one value that is close to it.
    fn first_of(length: Tick) -> (Self, Tick) {
        let shortest = Self { halvings: MOST_HALVINGS, is_dotted: false, is_triplet: false };
        let fits = |value: &Self| value.length() <= length;
        if length.is_multiple_of(shortest.length()) {
            let leaves_whole = |value: &Self| value.length().is_multiple_of(shortest.length());
            let value = Self::without_triplets().filter(fits).find(leaves_whole).unwrap_or(shortest);
            return (value, value.length());
        }
        let mut triplets = (0..=MOST_HALVINGS).map(|halvings| Self { halvings, is_dotted: false, is_triplet: true });
        let value = triplets.find(|value| value.length() == length).or_else(|| Self::without_triplets().find(fits));
        (value.unwrap_or(shortest), length)
    }
}

/// A segment is one written note, chord or rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: Tick,
    pub length: Tick,
    pub value: NoteValue,
    /// These notes sound through the segment, from the lowest up. A rest has none.
    pub notes: Vec<Note>,
}

impl Segment {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

/// Returns the segments that fill a score for one hand. No segment crosses a bar line or one of the ticks in `cuts`.
pub fn segments(score: &Score, hand: Hand, cuts: &[Tick]) -> Vec<Segment> {
    let mut notes = score.notes.iter().filter(|note| note.hand == hand).peekable();
    let mut segments = Vec::new();
    let mut sounding = Vec::<Note>::new();
    let mut now = 0;
    let timeline = &score.timeline;
    while now < score.length {
        sounding.retain(|note| note.end() > now);
        sounding.extend(std::iter::from_fn(|| notes.next_if(|note| note.start <= now)));
        sounding.sort_by_key(|note| note.pitch);
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= now)).copied();
        let changes = sounding.iter().map(Note::end).chain(notes.peek().map(|next| next.start)).chain(next_cut);
        let mut end = changes.fold(timeline.bar_start(timeline.bar_at(now) + 1).min(score.length), Tick::min);
        // A segment that starts off the pulse is cut at the next pulse, unless it is a note that is short enough to
        // read as it is.
        let pulse = timeline.pulses(now).next().unwrap_or(now);
        if now < pulse && pulse < end && (sounding.is_empty() || end - now > BEAT * 3 / 2) {
            end = pulse;
        }
        // A tuplet's share of a longer note is written apart from its whole pulses.
        let (value, length) = NoteValue::first_of(end - now);
        if length == end - now && (value.length() != length || value.is_triplet && length > BEAT) {
            let mut inside = timeline.pulses(now + 1).take_while(|&pulse| pulse < end);
            end = if pulse == now { inside.last() } else { inside.next() }.unwrap_or(end);
        }
        let (value, length) = NoteValue::first_of(end - now);
        segments.push(Segment { start: now, length, value, notes: sounding.clone() });
        now += length;
    }
    segments
}
