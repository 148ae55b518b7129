//! This module reads a score's tempos, and finds the tempo that is in force in each bar.

use tessera_piano::{Tempo, Tick};

use super::note::{tuplet_ratio, value};
use super::passes::Passes;
use super::tree::{Element, non_negative};
use super::written::ticks;
use crate::readers::draft::Draft;

/// Of several kinds at one place, only the first in this list counts. Tempos are in quarter notes a minute.
#[derive(Clone, Copy)]
pub enum Change {
    /// A `<sound>` states the tempo.
    Stated(f64),
    Printed(f64),
    /// A metric modulation, such as "♩ = ♩.", equates a note in one tempo with a note in the other.
    Modulation([Tick; 2]),
}

impl Change {
    fn rank(self) -> u8 {
        match self {
            Self::Stated(_) => 0,
            Self::Printed(_) => 1,
            Self::Modulation(_) => 2,
        }
    }
}

/// This is a change as one part writes it.
#[derive(Clone, Copy)]
pub struct TempoMark {
    pub at: Tick,
    pub passes: Passes,
    pub change: Change,
}

/// These are the tempos of one bar.
#[derive(Default)]
pub struct Tempos {
    /// This tempo is in force from the bars that are written before.
    inherited: Option<Tempo>,
    /// The changes are in order of time.
    pub changes: Vec<(Tick, Passes, Tempo)>,
}

impl Tempos {
    /// `pulses` holds the beat of the bar before, and that of this bar.
    pub fn new(mut marks: Vec<TempoMark>, before: Option<&Self>, pulses: [Tick; 2], draft: &mut Draft) -> Self {
        let mut tempos = Self { inherited: before.map(|before| before.written_before(Tick::MAX)), changes: Vec::new() };
        let mut current = tempos.written_before(0);
        marks.sort_by_key(|mark| (mark.at, mark.change.rank()));
        for together in marks.chunk_by(|a, b| a.at == b.at) {
            let micros_before = f64::from(current.micros());
            for mark in together.iter().take_while(|mark| mark.change.rank() == together[0].change.rank()) {
                let micros = match mark.change {
                    Change::Stated(per_minute) | Change::Printed(per_minute) => 60e6 / per_minute,
                    // Today the old note is printed first. Older editions print it second, as their meters show.
                    Change::Modulation([new, old]) if [old, new] == pulses => {
                        micros_before * f64::from(old) / f64::from(new)
                    }
                    Change::Modulation([old, new]) => micros_before * f64::from(old) / f64::from(new),
                };
                let tempo = draft.tempo(micros.round() as u64);
                tempos.changes.push((mark.at, mark.passes, tempo));
                if mark.passes.contains(1) {
                    current = tempo;
                }
            }
        }
        tempos
    }

    /// Returns the tempo that the music has just before a place, the first time through.
    pub fn written_before(&self, at: Tick) -> Tempo {
        let change = self.changes.iter().rfind(|change| change.0 < at && change.1.contains(1));
        change.map(|change| change.2).or(self.inherited).unwrap_or(Tempo::USUAL)
    }
}

/// Reads the first number of a text such as "c. 60" or "60-72".
fn first_number(text: &str) -> Option<f64> {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    numbers.find_map(|number| non_negative(number.trim_matches('.'))).filter(|&number| number > 0.0)
}

/// Returns the length of each beat unit among an element's children, with its dots and the units that are tied to it.
fn beat_units(mark: Element) -> Option<Vec<f64>> {
    let mut units = Vec::new();
    let mut children = mark.children().peekable();
    while let Some(child) = children.next() {
        if child.name() == "beat-unit" {
            let dots = std::iter::from_fn(|| children.next_if(|next| next.name() == "beat-unit-dot")).count();
            units.push(value(child.text(), dots)?);
        } else if child.name() == "beat-unit-tied" {
            *units.last_mut()? += value(child.text_of("beat-unit"), child.children_named("beat-unit-dot").count())?;
        }
    }
    Some(units)
}

/// Returns the whole length of the `<metronome-note>` elements on each side of the equals sign.
fn related_lengths(mark: Element) -> Option<Vec<f64>> {
    let mut sides = vec![0.0];
    for child in mark.children() {
        if child.name() == "metronome-relation" {
            sides.push(0.0);
        } else if child.name() == "metronome-note" {
            let length = value(child.text_of("metronome-type"), child.children_named("metronome-dot").count())?;
            *sides.last_mut()? += length * child.child("metronome-tuplet").and_then(tuplet_ratio).unwrap_or(1.0);
        }
    }
    Some(sides)
}

/// Tells whether a `<metronome>` equates a pair of notes with a triplet, which is how swing is printed.
pub fn is_swing(mark: Element) -> bool {
    let after_relation = mark.children().skip_while(|child| child.name() != "metronome-relation");
    after_relation.filter(|child| child.has("metronome-tuplet")).count() > 1
}

pub fn of_metronome(mark: Element) -> Option<Change> {
    let lengths = if mark.has("metronome-note") { related_lengths(mark)? } else { beat_units(mark)? };
    match lengths[..] {
        [unit] => Some(Change::Printed(first_number(mark.text_of("per-minute"))? * unit)),
        [left, right] if !is_swing(mark) => Some(Change::Modulation([left, right].map(|note| ticks(note).max(1)))),
        _ => None,
    }
}

/// Reads a metronome mark that is typed as words, such as "Allegro ♩. = 60". Music fonts draw a `q` as a quarter note,
/// and the private characters are the notes and the dot of the SMuFL fonts.
pub fn of_words(text: &str) -> Option<Change> {
    let (before, after) = text.split_once('=')?;
    let undotted = before.trim_end_matches(['.', '\u{ecb7}', ' ']);
    let dots = before[undotted.len()..].chars().filter(|&letter| letter != ' ').count();
    let name = match undotted.rsplit([' ', '(', '\n']).next()? {
        "♩" | "q" | "\u{1d15f}" | "\u{eca5}" => "quarter",
        "♪" | "\u{1d160}" | "\u{eca7}" => "eighth",
        "\u{1d15e}" | "\u{eca3}" => "half",
        _ => return None,
    };
    Some(Change::Printed(first_number(after)? * value(name, dots)?))
}
