//! This module turns the pitch that a `<note>` has on the page into the one that sounds.

use std::collections::BTreeMap;

use tessera_piano::{Pitch, StaffPosition};

use super::note::staff_named;
use super::tree::Element;

/// A transposition is the interval from the written note to the one that sounds.
#[derive(Clone, Copy, Default)]
pub struct Transposition {
    staff_steps: i32,
    semitones: i32,
    is_detuned: bool,
    /// Each note may also sound this many octaves away.
    doubling: Option<i32>,
}

pub struct Sound {
    /// These are the nearest keys of the piano, each with its staff position.
    pub keys: Vec<(Pitch, StaffPosition)>,
    /// The note lies between two keys.
    pub is_detuned: bool,
}

/// Returns the printed accidental in semitones. An editor's accidental may be printed without an `<alter>`.
fn accidental(note: Element) -> f64 {
    match note.text_of("accidental") {
        "sharp" | "natural-sharp" => 1.0,
        "flat" | "natural-flat" => -1.0,
        "double-sharp" | "sharp-sharp" => 2.0,
        "flat-flat" => -2.0,
        _ => 0.0,
    }
}

impl Transposition {
    fn read(element: Element) -> Self {
        let number = |name| element.number::<f64>(name).map_or(0, |number| i32::from(number.round() as i8));
        let semitones = number("chromatic");
        let octaves = number("octave-change");
        let staff_steps = if element.has("diatonic") { number("diatonic") } else { (7 * semitones + 6).div_euclid(12) };
        Self {
            staff_steps: staff_steps + 7 * octaves,
            semitones: semitones + 12 * octaves,
            is_detuned: element.number::<f64>("chromatic").is_some_and(|semitones| semitones.fract() != 0.0),
            doubling: element.child("double").map(|it| if it.attribute("above") == Some("yes") { 1 } else { -1 }),
        }
    }

    /// Converts a written key signature to the one that sounds.
    pub fn sharps(self, written: i8) -> i32 {
        match i32::from(written) + 7 * self.semitones - 12 * self.staff_steps {
            sharps @ -7..=7 => sharps,
            sharps => (sharps + 5).rem_euclid(12) - 5,
        }
    }

    pub fn sound(self, note: Element) -> Option<Sound> {
        let pitch = note.child("pitch")?;
        let step =
            ["C", "D", "E", "F", "G", "A", "B"].iter().position(|it| it.eq_ignore_ascii_case(pitch.text_of("step")));
        let written = StaffPosition(7 * i32::from(pitch.number::<i8>("octave")?) + step? as i32);
        let alter: f64 = if pitch.text_of("alter").is_empty() { accidental(note) } else { pitch.number("alter")? };
        let key = |octaves: i32| {
            let number = written.natural() + i32::from(alter.round() as i8) + self.semitones + 12 * octaves;
            let pitch = Pitch::new(number)?;
            let position = StaffPosition(written.0 + self.staff_steps + 7 * octaves);
            Some((pitch, if (position.natural() - number).abs() <= 2 { position } else { pitch.white_key() }))
        };
        let keys = [key(0)?].into_iter().chain(self.doubling.and_then(key)).collect();
        Some(Sound { keys, is_detuned: self.is_detuned || alter.fract() != 0.0 })
    }
}

/// These are the transpositions of one part's staves.
#[derive(Default)]
pub struct Transpositions {
    of_part: Transposition,
    by_staff: BTreeMap<u8, Transposition>,
}

impl Transpositions {
    /// Takes the changes from an `<attributes>`. A `<transpose>` that names no staff is for all of them.
    pub fn read(&mut self, attributes: Element) {
        let elements = || attributes.children_named("transpose");
        if let Some(element) = elements().find(|&element| staff_named(element).is_none()) {
            *self = Self { of_part: Transposition::read(element), by_staff: BTreeMap::new() };
        }
        self.by_staff.extend(elements().filter_map(|it| Some((staff_named(it)?, Transposition::read(it)))));
    }

    pub fn of_staff(&self, staff: u8) -> Transposition {
        self.by_staff.get(&staff).copied().unwrap_or(self.of_part)
    }
}
