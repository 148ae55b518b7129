//! This module defines pitches, their positions on the staff, and musical keys.

use std::fmt;

/// These are the semitones of a major scale, and so also of the white keys from C.
const SCALE: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const LETTERS: [char; 7] = ['C', 'D', 'E', 'F', 'G', 'A', 'B'];
/// Each semitone above the tonic is written on this degree. The five outside the scale become #1, b3, #4, #5 and b7.
const SPELLING: [i32; 12] = [0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6];

/// A pitch is a key of the piano, stored as its MIDI number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pitch(u8);

/// A staff position is a line or a space, and so also a white key. Positions are counted from the C of octave 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StaffPosition(pub i32);

fn semitones(degree: i32) -> i32 {
    12 * degree.div_euclid(7) + SCALE[degree.rem_euclid(7) as usize]
}

impl Pitch {
    pub const MIDDLE_C: Self = Self(60);
    pub const COUNT: usize = 128;

    pub fn new(number: i32) -> Option<Self> {
        u8::try_from(number).ok().filter(|&number| usize::from(number) < Self::COUNT).map(Self)
    }

    /// Moves a number that is out of range into it, by octaves.
    pub fn nearest(number: i32) -> Self {
        Self(match number {
            ..0 => number.rem_euclid(12),
            0..128 => number,
            _ => 116 + (number - 116) % 12,
        } as u8)
    }

    pub fn number(self) -> i32 {
        self.0.into()
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn hertz(self) -> f64 {
        440.0 * ((f64::from(self.0) - 69.0) / 12.0).exp2()
    }

    pub fn is_black(self) -> bool {
        !SCALE.contains(&(self.number() % 12))
    }

    /// Returns this key if it is white, and otherwise the white key to its left.
    pub fn white_key(self) -> StaffPosition {
        let within = SCALE.iter().filter(|&&semitone| semitone <= self.number() % 12).count() as i32;
        StaffPosition(7 * (self.number() / 12 - 1) + within - 1)
    }
}

impl StaffPosition {
    pub const MIDDLE_C: Self = Self(28);

    /// Returns the MIDI number of the position's white key.
    pub fn natural(self) -> i32 {
        12 + semitones(self.0)
    }

    pub fn letter(self) -> char {
        LETTERS[self.0.rem_euclid(7) as usize]
    }

    pub fn octave(self) -> i32 {
        self.0.div_euclid(7)
    }

    /// Returns the name, without an octave, that a pitch has when it is written at this position.
    pub fn name(self, pitch: Pitch) -> String {
        format!("{}{}", self.letter(), signs(pitch.number() - self.natural(), ["♯", "♭"]))
    }
}

/// Writes one sharp for each step that `alter` is above 0, or one flat for each step that it is below.
pub fn signs(alter: i32, [sharp, flat]: [&str; 2]) -> String {
    if alter > 0 { sharp } else { flat }.repeat(alter.unsigned_abs() as usize)
}

/// A key is the note that is numbered 1, with the major scale on it. Degrees count from 0 at that note, and continue
/// past the octave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    tonic: StaffPosition,
    alter: i32,
}

impl Key {
    pub const C: Self = Self { tonic: StaffPosition::MIDDLE_C, alter: 0 };

    /// A key that would need more than seven sharps or flats, such as G sharp, gets its enharmonic name.
    pub fn new(letter: char, alter: i32, octave: i32) -> Option<Self> {
        let index = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter))?;
        let key = Self { tonic: StaffPosition(7 * octave + index as i32), alter };
        let tonic = StaffPosition(key.tonic.0 + key.sharps() / 8);
        (alter.abs() <= 1 && (1..=7).contains(&octave)).then(|| Self { tonic, alter: key.number(0) - tonic.natural() })
    }

    /// Returns the number of sharps in the key signature. Flats count as negative.
    pub fn sharps(self) -> i32 {
        (2 * self.tonic.0 + 1).rem_euclid(7) - 1 + 7 * self.alter
    }

    pub fn staff_position(self, degree: i32) -> StaffPosition {
        StaffPosition(self.tonic.0 + degree)
    }

    pub fn degree(self, staff_position: StaffPosition) -> i32 {
        staff_position.0 - self.tonic.0
    }

    /// Returns the MIDI number of a degree.
    pub fn number(self, degree: i32) -> i32 {
        self.tonic.natural() + self.alter + semitones(degree)
    }

    /// Returns the position at which a pitch is usually written in this key.
    pub fn spell(self, pitch: Pitch) -> StaffPosition {
        let above = pitch.number() - self.number(0);
        self.staff_position(7 * above.div_euclid(12) + SPELLING[above.rem_euclid(12) as usize])
    }

    /// Writes a note in numbered notation, such as `#4'`.
    pub fn numeral(self, staff_position: StaffPosition, pitch: Pitch) -> String {
        let degree = self.degree(staff_position);
        let alter = pitch.number() - self.number(degree);
        let octave = degree.div_euclid(7);
        format!("{}{}{}", signs(alter, ["#", "b"]), degree.rem_euclid(7) + 1, signs(octave, ["'", ","]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "1={}{}", self.tonic.letter(), signs(self.alter, ["#", "b"]))?;
        if self.tonic.octave() == 4 { Ok(()) } else { write!(out, "{}", self.tonic.octave()) }
    }
}
