//! A hand's notes cut into what can be written down: chords and rests of plain values, tied where they go on.

use super::score::{Hand, Note, Score};
use super::time::{BEAT, Tick};

const WHOLE: Tick = 4 * BEAT;
const SHORTEST: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// 0 is a whole note, 2 a quarter and 6 a sixty-fourth.
    pub halvings: u32,
    pub is_dotted: bool,
    pub is_triplet: bool,
}

impl Value {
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

    /// Those that are not triplets, the longest first.
    fn binary() -> impl Iterator<Item = Self> {
        let value = |halvings, is_dotted| Self { halvings, is_dotted, is_triplet: false };
        (0..=SHORTEST).flat_map(move |halvings| [value(halvings, true), value(halvings, false)])
    }

    /// The first value of a length, and how much of the length it stands for. An odd length gets the nearest.
    fn first_of(length: Tick) -> (Self, Tick) {
        let shortest = Self { halvings: SHORTEST, is_dotted: false, is_triplet: false };
        let fits = |value: &Self| value.length() <= length;
        if length.is_multiple_of(shortest.length()) {
            let leaves_whole = |value: &Self| value.length().is_multiple_of(shortest.length());
            let value = Self::binary().filter(fits).find(leaves_whole).unwrap_or(shortest);
            return (value, value.length());
        }
        let mut triplets = (0..=SHORTEST).map(|halvings| Self { halvings, is_dotted: false, is_triplet: true });
        let value = triplets.find(|value| value.length() == length).or_else(|| Self::binary().find(fits));
        (value.unwrap_or(shortest), length)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub start: Tick,
    pub length: Tick,
    pub value: Value,
    /// What sounds through it, from the lowest. A rest has none.
    pub notes: Vec<Note>,
}

impl Figure {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

/// The figures that fill a score for one hand. None crosses a bar line, or one of the ticks in `cuts`.
pub fn figures(score: &Score, hand: Hand, cuts: &[Tick]) -> Vec<Figure> {
    let mut notes = score.notes.iter().filter(|note| note.hand == hand).peekable();
    let (mut figures, mut sounding, mut now, timeline) = (Vec::new(), Vec::<Note>::new(), 0, &score.timeline);
    while now < score.length {
        sounding.retain(|note| note.end() > now);
        sounding.extend(std::iter::from_fn(|| notes.next_if(|note| note.start <= now)));
        sounding.sort_by_key(|note| note.pitch);
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= now)).copied();
        let changes = sounding.iter().map(Note::end).chain(notes.peek().map(|next| next.start)).chain(next_cut);
        let mut end = changes.fold(timeline.bar_start(timeline.bar_at(now) + 1).min(score.length), Tick::min);
        // What starts off the pulse shows where the next one falls, unless it is short enough to read as it is.
        let pulse = timeline.pulses(now).next().unwrap_or(now);
        if now < pulse && pulse < end && (sounding.is_empty() || end - now > BEAT * 3 / 2) {
            end = pulse;
        }
        // A tuplet's share of a longer note is written apart from its whole pulses.
        let (value, length) = Value::first_of(end - now);
        if length == end - now && (value.length() != length || value.is_triplet && length > BEAT) {
            let mut inside = timeline.pulses(now + 1).take_while(|&pulse| pulse < end);
            end = if pulse == now { inside.last() } else { inside.next() }.unwrap_or(end);
        }
        let (value, length) = Value::first_of(end - now);
        figures.push(Figure { start: now, length, value, notes: sounding.clone() });
        now += length;
    }
    figures
}
