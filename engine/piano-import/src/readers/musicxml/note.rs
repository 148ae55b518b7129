//! This module reads pitches and lengths from `<note>` and `<metronome>` elements. Lengths are in quarter notes.

use tessera_piano::{Pitch, StaffPosition};

use super::tree::{Element, non_negative};

const VALUES: [&str; 14] = [
    "maxima", "long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th", "512th",
    "1024th",
];

/// A transposition is the interval from the written note to the one that sounds.
#[derive(Clone, Copy, Default)]
pub struct Transposition {
    staff_steps: i32,
    semitones: i32,
}

impl Transposition {
    pub fn read(element: Element) -> Self {
        let number = |name| element.number::<f64>(name).map_or(0, |number| i32::from(number.round() as i8));
        let semitones = number("chromatic");
        let octaves = number("octave-change");
        let staff_steps = if element.has("diatonic") { number("diatonic") } else { (7 * semitones + 6).div_euclid(12) };
        Self { staff_steps: staff_steps + 7 * octaves, semitones: semitones + 12 * octaves }
    }

    /// Converts a written key signature to the one that sounds.
    pub fn sharps(self, written: i8) -> i32 {
        match i32::from(written) + 7 * self.semitones - 12 * self.staff_steps {
            sharps @ -7..=7 => sharps,
            sharps => (sharps + 5).rem_euclid(12) - 5,
        }
    }

    /// Returns the piano key nearest to a `<note>`, its staff position, and whether the note is out of tune with that
    /// key.
    pub fn sound(self, note: Element) -> Option<(Pitch, StaffPosition, bool)> {
        let pitch = note.child("pitch")?;
        let step =
            ["C", "D", "E", "F", "G", "A", "B"].iter().position(|it| it.eq_ignore_ascii_case(pitch.text_of("step")));
        let written = StaffPosition(7 * i32::from(pitch.number::<i8>("octave")?) + step? as i32);
        let alter: f64 = if pitch.text_of("alter").is_empty() { accidental(note) } else { pitch.number("alter")? };
        let number = written.natural() + i32::from(alter.round() as i8) + self.semitones;
        let pitch = Pitch::new(number)?;
        let staff_position = StaffPosition(written.0 + self.staff_steps);
        let staff_position =
            if (staff_position.natural() - number).abs() <= 2 { staff_position } else { pitch.white_key() };
        Some((pitch, staff_position, alter.fract() != 0.0))
    }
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

fn value(name: &str, dots: usize) -> Option<f64> {
    let halvings = VALUES.iter().position(|&known| known == name)?;
    Some(32.0 / f64::from(1 << halvings) * (2.0 - 1.0 / f64::from(1 << dots.min(8))))
}

fn engraved_length(note: Element) -> Option<f64> {
    let ratio = |tuplet: Element| Some(tuplet.non_negative("normal-notes")? / tuplet.non_negative("actual-notes")?);
    let ratio = note.child("time-modification").and_then(ratio).filter(|ratio| ratio.is_finite());
    Some(value(note.text_of("type"), note.children_named("dot").count())? * ratio.unwrap_or(1.0))
}

/// Returns a note's length. If the divisions cannot express a tuplet, its duration is rounded, so its engraved value is
/// used instead.
pub fn length(note: Element, divisions: f64) -> Option<f64> {
    let stated = note.non_negative("duration");
    let engraved = engraved_length(note);
    let is_rounded = |exact: &f64| stated.is_none_or(|stated| (exact * divisions - stated).abs() < 1.0);
    let exact = engraved.filter(|exact| is_rounded(exact) && (stated.is_none() || note.has("time-modification")));
    exact.or(stated.map(|stated| stated / divisions))
}

/// Reads a mark such as "♩. = c. 60" as quarter notes a minute.
pub fn metronome(mark: Element) -> Option<f64> {
    let mut numbers = mark.text_of("per-minute").split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    Some(
        numbers.find_map(non_negative)?
            * value(mark.text_of("beat-unit"), mark.children_named("beat-unit-dot").count())?,
    )
}

/// Tells whether a note starts or stops a tie. Some programs only draw the tie, so `<tied>` counts too.
pub fn has_tie(note: Element, kind: &str) -> bool {
    let drawn = note.children_named("notations").flat_map(|notations| notations.children_named("tied"));
    note.children_named("tie")
        .chain(drawn)
        .any(|tie| tie.attribute("type").is_some_and(|it| it == kind || it == "continue"))
}
