//! The measures of one picture, and what all the painters ask of them.

use tessera_piano::hero::Stance;
use tessera_piano::skin::{Colour, Sprite, Tint};
use tessera_piano::{GOOD_MS, Grade, Judge, Level, Ms};

use super::appearance::Appearance;
use super::layout::LevelLayout;
use super::pen::{Pen, Point, ToColour};
use super::worlds::{WORLDS, World};

/// The land is at least this many units high.
pub const LAND_UNITS: f64 = 9.2;

/// Lengths are in CSS pixels, and times in milliseconds of the score.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub pen: Pen<'a>,
    pub size: Point,
    pub appearance: &'a Appearance,
    pub layout: &'a LevelLayout,
    pub level: &'a Level,
    pub judge: &'a Judge,
    pub stance: Stance,
    pub now: f64,
    /// The time that is at the judgement line. It stops at the end, while `now` goes on.
    pub line_time: f64,
    pub line_x: f64,
    pub pixels_per_ms: f64,
    /// The distance between two lines of the staff.
    pub staff_space: f64,
    pub land_top: f64,
    /// Everything on the land is measured in this unit, which is about half the hero's height.
    pub unit: f64,
}

impl Frame<'_> {
    pub fn world(&self) -> &'static World {
        &WORLDS[self.layout.world]
    }

    /// Words and keys are painted unstyled, because they must read the same in every style.
    pub fn unstyled(&self) -> Self {
        Self { pen: self.pen.unstyled(), ..*self }
    }

    /// Adapts one of a part's built-in shades to the colour that the skin has for that part, if it has one.
    pub fn shade(&self, tint: Tint, shade: &str) -> Colour {
        let (skin, unstyled) = (&self.appearance.decoded_skin.skin, self.pen.unstyled().style);
        let chosen = |chosen: &Colour| {
            chosen.shaded_like(shade.in_style(unstyled), self.world().colour(tint).in_style(unstyled))
        };
        skin.colours.get(&tint).map_or_else(|| shade.in_style(skin.style), chosen)
    }

    pub fn colour(&self, tint: Tint) -> Colour {
        self.shade(tint, self.world().colour(tint))
    }

    pub fn image(&self, sprite: Sprite) -> Option<&web_sys::ImageBitmap> {
        self.appearance.decoded_skin.image(sprite)
    }

    pub fn x(&self, at: Ms) -> f64 {
        self.line_x + (f64::from(at) - self.line_time) * self.pixels_per_ms
    }

    /// The times at the left edge and at the right edge.
    pub fn visible_times(&self) -> [Ms; 2] {
        [0.0, self.size.0].map(|x| (self.line_time + (x - self.line_x) / self.pixels_per_ms) as Ms)
    }

    pub fn ground_y(&self, height: f64) -> f64 {
        // A tall screen has steeper land.
        let stretch = ((self.size.1 - self.land_top) / (LAND_UNITS * self.unit)).min(1.5);
        self.size.1 - (1.9 * stretch + height) * stretch * self.unit
    }

    /// The hero runs behind the judgement line, by as much time as a jump may be late.
    pub fn hero_feet(&self) -> Point {
        (self.line_x - f64::from(GOOD_MS) * self.pixels_per_ms, self.ground_y(self.stance.height))
    }

    /// Swings between -1 and 1 for movement that only decorates, and rests at 0 if the player wants less motion.
    pub fn wave(&self, period_ms: f64) -> f64 {
        if self.appearance.reduces_motion { 0.0 } else { (self.now / period_ms * std::f64::consts::TAU).sin() }
    }

    pub fn label(&self, cue: usize) -> String {
        let note = &self.level.chart.cues[cue].note;
        self.appearance.note_label(
            self.level.score.key,
            self.level.key_range(note.hand),
            note.staff_position,
            note.pitch,
        )
    }

    pub fn key_colour(&self, cue: usize) -> &'static str {
        match self.judge.marks[cue].grade {
            Some(Grade::Miss) => self.appearance.palette.missed,
            Some(_) => self.appearance.palette.played,
            None => self.appearance.palette.hands[self.level.chart.cues[cue].note.hand as usize],
        }
    }

    /// Paints the keys of some cues side by side. A missed key is struck through.
    pub fn key_caps(&self, cues: &[usize], (x, y): Point, height: f64) {
        let (pen, labels) = (self.pen.unstyled(), cues.iter().map(|&cue| self.label(cue)).collect::<Vec<_>>());
        let width = |label: &String| height * (0.55 + 0.36 * label.chars().count().max(1) as f64);
        let mut left = x - labels.iter().map(width).sum::<f64>() / 2.0;
        for (&cue, label) in cues.iter().zip(&labels) {
            let (top, width) = (y - height / 2.0, width(label));
            pen.fill_with(self.key_colour(cue)).rounded_rect((left, top), (width, height), [0.26 * height; 2]);
            pen.fill_with(self.appearance.palette.key_text)
                .font(0.66 * height)
                .text(label, (left + width / 2.0, y + 0.04 * height));
            if self.judge.marks[cue].grade == Some(Grade::Miss) {
                pen.stroke_with(self.appearance.palette.key_text, 1.5)
                    .line(&[(left + 3.0, top + height - 3.0), (left + width - 3.0, top + 3.0)]);
            }
            left += width;
        }
    }
}
