//! Pitches, the lines and spaces that they are written on, and keys.

use std::fmt;

/// The semitones of a major scale, which are also those of the white keys from C.
const SCALE: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const LETTERS: [char; 7] = ['C', 'D', 'E', 'F', 'G', 'A', 'B'];
/// The degree on which each semitone above a tonic is written: #1, b3, #4, #5 and b7.
const SPELLING: [i32; 12] = [0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6];

/// A key of the piano, by its MIDI number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pitch(u8);

/// A line or a space of the staff, and so a white key. They are counted from the C of octave 0.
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

    /// This key if it is white, and otherwise the one to its left.
    pub fn white_key(self) -> StaffPosition {
        let within = SCALE.iter().filter(|&&semitone| semitone <= self.number() % 12).count() as i32;
        StaffPosition(7 * (self.number() / 12 - 1) + within - 1)
    }
}

impl StaffPosition {
    pub const MIDDLE_C: Self = Self(28);

    /// The MIDI number of its white key.
    pub fn natural(self) -> i32 {
        12 + semitones(self.0)
    }

    pub fn letter(self) -> char {
        LETTERS[self.0.rem_euclid(7) as usize]
    }

    pub fn octave(self) -> i32 {
        self.0.div_euclid(7)
    }

    /// A pitch's name when it is written here, without its octave.
    pub fn name(self, pitch: Pitch) -> String {
        format!("{}{}", self.letter(), signs(pitch.number() - self.natural(), ["♯", "♭"]))
    }
}

/// As many sharps or flats as a pitch is raised or lowered.
pub fn signs(alter: i32, [sharp, flat]: [&str; 2]) -> String {
    if alter > 0 { sharp } else { flat }.repeat(alter.unsigned_abs() as usize)
}

/// The note that is numbered 1, and the major scale on it. Degrees count from 0 there, and go on past the octave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    stair: StaffPosition,
    alter: i32,
}

impl Key {
    pub const C: Self = Self { stair: StaffPosition::MIDDLE_C, alter: 0 };

    /// A key that would need more than seven sharps or flats, as G sharp would, gets its other name.
    pub fn new(letter: char, alter: i32, octave: i32) -> Option<Self> {
        let index = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter))?;
        let key = Self { stair: StaffPosition(7 * octave + index as i32), alter };
        let stair = StaffPosition(key.stair.0 + key.sharps() / 8);
        (alter.abs() <= 1 && (1..=7).contains(&octave)).then(|| Self { stair, alter: key.number(0) - stair.natural() })
    }

    /// In the signature. Flats count as negative.
    pub fn sharps(self) -> i32 {
        (2 * self.stair.0 + 1).rem_euclid(7) - 1 + 7 * self.alter
    }

    pub fn stair(self, degree: i32) -> StaffPosition {
        StaffPosition(self.stair.0 + degree)
    }

    pub fn degree(self, stair: StaffPosition) -> i32 {
        stair.0 - self.stair.0
    }

    /// The MIDI number of a degree.
    pub fn number(self, degree: i32) -> i32 {
        self.stair.natural() + self.alter + semitones(degree)
    }

    /// Where a pitch is usually written in this key.
    pub fn spell(self, pitch: Pitch) -> StaffPosition {
        let above = pitch.number() - self.number(0);
        self.stair(7 * above.div_euclid(12) + SPELLING[above.rem_euclid(12) as usize])
    }

    /// A note in numbered notation, such as `#4'`.
    pub fn numeral(self, stair: StaffPosition, pitch: Pitch) -> String {
        let degree = self.degree(stair);
        let (alter, octave) = (pitch.number() - self.number(degree), degree.div_euclid(7));
        format!("{}{}{}", signs(alter, ["#", "b"]), degree.rem_euclid(7) + 1, signs(octave, ["'", ","]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "1={}{}", self.stair.letter(), signs(self.alter, ["#", "b"]))?;
        if self.stair.octave() == 4 { Ok(()) } else { write!(out, "{}", self.stair.octave()) }
    }
}
