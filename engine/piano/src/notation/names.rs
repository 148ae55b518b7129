//! This module reads the name of one note, which is a number such as `#4'` or a letter such as `F#5`.

use super::error::{Cause, CauseAt};
use super::scanner::Scanner;

/// A note's letters are in the order of the degrees of C major.
const LETTERS: &str = "CDEFGAB";
/// A letter with no octave lies from middle C upwards.
const USUAL_OCTAVE: i32 = 4;

#[derive(Clone, Copy)]
pub struct WrittenPitch {
    /// A number is a degree of the score's key. A letter is a degree of C major, whatever the key.
    pub degree: i32,
    pub alter: i32,
    pub is_letter: bool,
    pub is_tied: bool,
}

/// All notes of a line are named in one way, so that a slip of the finger is never read as a note.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Numbers,
    Letters,
}

/// This reads the notes of one hand, and remembers how its lines name them.
#[derive(Default)]
pub struct NameReader {
    /// The line's naming is not known before its first note.
    pub naming: Option<Naming>,
    had_small_letters: bool,
}

pub fn octave_marks(line: &mut Scanner) -> i32 {
    let marks = std::iter::from_fn(|| line.take_if(|it| matches!(it, '\'' | ',' | '"' | '“' | '”')));
    marks.take(16).map(|mark| if mark == ',' { -1 } else { 1 + i32::from(mark != '\'') }).sum()
}

fn accidentals(line: &mut Scanner) -> i32 {
    let signs = std::iter::from_fn(|| line.take_if(|it| matches!(it, '#' | 'b' | 'n'))).take(2);
    signs.map(|sign| i32::from(sign == '#') - i32::from(sign == 'b')).sum()
}

fn number(line: &mut Scanner) -> Result<WrittenPitch, CauseAt> {
    let start = *line;
    let alter = accidentals(line);
    // An `i` stands for a high 1, because it looks like a 1 with a dot above.
    let digit = line.take_if(|it| matches!(it, '1'..='7' | 'i')).map(|it| it.to_digit(10).unwrap_or(8));
    let Some(digit) = digit else {
        let blamed = if line.peek().is_some_and(|it| it != ' ') { *line } else { start };
        return Err(blamed.unexpected());
    };
    Ok(WrittenPitch { degree: digit as i32 - 1 + 7 * octave_marks(line), alter, is_letter: false, is_tied: false })
}

/// Reads a letter with its sharp or flat. The sign may also stand before a capital, as it does in Chinese books.
/// A small letter must stand apart, so that a word such as "face" is not read as notes.
pub fn letter(line: &mut Scanner) -> Option<WrittenPitch> {
    line.attempt(|line| {
        let is_apart = line.is_at_boundary();
        let is_before_capital = |line: &Scanner| line.peek().is_some_and(|it| it.is_ascii_uppercase());
        let before = line.attempt(|line| Some(accidentals(line)).filter(|_| is_before_capital(line)));
        // The flat sign is not the note B, though the scanner gives both as `b`.
        let letter = if line.rest.starts_with('♭') { None } else { line.take() }?;
        let degree = LETTERS.find(letter.to_ascii_uppercase())? as i32;
        let alter = before.filter(|&alter| alter != 0).unwrap_or_else(|| accidentals(line));
        let is_in_word = !is_apart || line.peek().is_some_and(char::is_alphabetic);
        let pitch = WrittenPitch { degree, alter, is_letter: true, is_tied: false };
        (letter.is_ascii_uppercase() || !is_in_word).then_some(pitch)
    })
}

fn letter_with_octave(line: &mut Scanner) -> Option<WrittenPitch> {
    let pitch = letter(line)?;
    let octaves = line.digit().map_or(0, |octave| octave as i32 - USUAL_OCTAVE) + octave_marks(line);
    Some(WrittenPitch { degree: pitch.degree + 7 * octaves, ..pitch })
}

// These are functions because Rust 1.95 miscompiles two closures that change their copies of one value.
fn is_number(mut place: Scanner) -> bool {
    number(&mut place).is_ok()
}

fn is_letter(mut place: Scanner) -> bool {
    letter(&mut place).is_some()
}

fn is_small_letter(place: Scanner) -> bool {
    place.peek().is_some_and(char::is_lowercase) && is_letter(place) && !is_number(place)
}

impl NameReader {
    /// `b4` is a flat 4 among numbers, but the note B among small letters.
    fn naming_of(&self, line: Scanner) -> Naming {
        let is_among_letters = || self.had_small_letters || line.search(is_small_letter).is_some();
        if is_letter(line) && (!is_number(line) || is_among_letters()) { Naming::Letters } else { Naming::Numbers }
    }

    pub fn read(&mut self, line: &mut Scanner) -> Result<WrittenPitch, CauseAt> {
        let mut start = *line;
        let naming = self.naming.unwrap_or_else(|| self.naming_of(start));
        let is_first = self.naming.replace(naming).is_none();
        if is_first {
            self.had_small_letters = naming == Naming::Letters && start.peek().is_some_and(char::is_lowercase);
        }
        let mixed = (start.offset, Cause::MixedNames);
        match naming {
            Naming::Numbers => {
                let is_capital = start.peek().is_some_and(char::is_uppercase) && letter(&mut start).is_some();
                let is_note = is_capital && start.peek().is_none_or(|next| !next.is_alphabetic());
                number(line).map_err(|error| if is_note { mixed } else { error })
            }
            Naming::Letters => letter_with_octave(line).ok_or_else(|| {
                if start.peek().is_some_and(|it| matches!(it, '1'..='7')) { mixed } else { start.unexpected() }
            }),
        }
    }
}
