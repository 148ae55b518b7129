//! The signs of the staff. Each is drawn with ten units to a space, and has its origin on the line that it marks.

use super::pen::{Pen, Point};

/// A sign has stroked paths, each with its width, and one filled path.
pub struct Glyph(&'static [(&'static str, f64)], &'static str);

/// The origin is on the G line.
pub const TREBLE_CLEF: Glyph = Glyph(
    &[
        (
            "M13 5C6 3 7-8 15-8 25-8 26 10 13 10 2 10-3-3 6-14 11-20 18-25 18-35 18-39 17-42 15-43 11-40 9-34 11-25\
             L18 17C19 26 8 27 7 21",
            1.5,
        ),
        ("M1.8-1C1.5-9 8-16 13-21 16-24 18-29 17.6-35M11-6C16-9 22-6 22 1", 3.0),
    ],
    "M6 20.5a3.4 3.4 0 1 0 6.8 0 3.4 3.4 0 1 0-6.8 0",
);
/// The origin is on the F line.
pub const BASS_CLEF: Glyph = Glyph(
    &[("M2-1C2-7 6-10 11-10", 1.5)],
    "M11-10.7C25-10 26 12 1 24L.5 23C18 13 20-8 11-9.3ZM1.4 0a3.8 3.8 0 1 0 7.6 0 3.8 3.8 0 1 0-7.6 0\
     M24-5a1.9 1.9 0 1 0 3.8 0 1.9 1.9 0 1 0-3.8 0M24 5a1.9 1.9 0 1 0 3.8 0 1.9 1.9 0 1 0-3.8 0",
);
const SHARP: Glyph = Glyph(&[("M-2-11V13M2-13V11", 1.1)], "M-4.5-4.5l9-3v3l-9 3zM-4.5 4.5l9-3v3l-9 3z");
const FLAT: Glyph = Glyph(&[("M-3-17V5", 1.2)], "M-3-2C2-9 10-3-3 6V4.5C4-2 1-5-3-.5Z");
const NATURAL: Glyph = Glyph(&[("M-2.5-13V6M2.5-6V13", 1.1)], "M-2.5-4.5l5-2v3l-5 2zM-2.5 3.5l5-2v3l-5 2z");
const DOUBLE_SHARP: Glyph = Glyph(&[("M-3.5-3.5l7 7M3.5-3.5l-7 7", 2.2)], "");
/// The origin is at the tip of a stem that points up.
pub const FLAG: Glyph = Glyph(&[], "M0 0C2 9 13 11 8 26 9 16 5 12 0 10Z");
/// These are the whole, half and quarter rests, with their origin on the middle line.
const RESTS: [Glyph; 3] = [
    Glyph(&[], "M-6-10h12v5h-12z"),
    Glyph(&[], "M-6-5h12v5h-12z"),
    Glyph(&[], "M-2-15 5-6C0-2 0 1 5 7-1 5-2 9 1 14-6 9-6 1 1 4L-4-3C1-7 1-10-2-15Z"),
];
/// A rest that is shorter than a quarter is made of these hooks.
const HOOK: Glyph = Glyph(&[("M-3-3Q2-1 5-7L0 10", 1.3)], "M-5.5-5a2.6 2.6 0 1 0 5.2 0 2.6 2.6 0 1 0-5.2 0");
/// These are the heads of whole, half and shorter notes. A hole is a path that winds the other way.
const HEADS: [Glyph; 3] = [
    Glyph(&[], "M-8.5 0a8.5 5.2 0 1 1 17 0 8.5 5.2 0 1 1-17 0M-2.4-3.4a4.2 3 55 1 0 4.8 6.8 4.2 3 55 1 0-4.8-6.8"),
    Glyph(
        &[],
        "M-5.9 2.7a6.5 4.6-25 1 1 11.8-5.4 6.5 4.6-25 1 1-11.8 5.4M-4.5 2.7a5.2 2.1-31 1 0 9-5.4 5.2 2.1-31 1 0-9 5.4",
    ),
    Glyph(&[], "M-5.9 2.7a6.5 4.6-25 1 1 11.8-5.4 6.5 4.6-25 1 1-11.8 5.4"),
];

impl Glyph {
    /// `space` is the distance between two lines. A negative one turns the sign upside down.
    pub fn draw(&self, pen: Pen, at: Point, space: f64, colour: &'static str) {
        pen.transformed(at, space.abs() / 10.0, 0.0, |pen| {
            let _ = pen.context.scale(1.0, space.signum());
            let Self(strokes, filled) = *self;
            pen.fill_with(colour).fill_path(filled);
            for &(path, width) in strokes {
                pen.stroke_with(colour, width).stroke_path(path);
            }
        });
    }
}

pub fn head(halvings: u32) -> &'static Glyph {
    &HEADS[halvings.min(2) as usize]
}

/// Paints the sign that moves a note `alter` semitones from its white key.
pub fn accidental(pen: Pen, (x, y): Point, space: f64, colour: &'static str, alter: i32) {
    let (glyph, count) = match alter {
        ..0 => (&FLAT, -alter),
        0 => (&NATURAL, 1),
        1 => (&SHARP, 1),
        2.. => (&DOUBLE_SHARP, 1),
    };
    for index in 0..count {
        glyph.draw(pen, (x - 0.7 * space * f64::from(index), y), space, colour);
    }
}

pub fn rest(pen: Pen, (x, y): Point, space: f64, colour: &'static str, halvings: u32) {
    match RESTS.get(halvings as usize) {
        Some(glyph) => glyph.draw(pen, (x, y), space, colour),
        None => {
            for hook in (0..halvings - 2).map(f64::from) {
                HOOK.draw(pen, (x - 0.3 * hook * space, y + hook * space), space, colour);
            }
        }
    }
}
