//! The piano roll's picture: where things lie in it, and drawing them.

use tessera_piano::{BEAT, Note, Pitch, Score, Tick};

use crate::games::piano::screens::look::Paper;
use crate::games::piano::screens::paint::pen::{Pen, Point};

/// The keys at the left, and the bar numbers at the top.
pub const MARGIN: Point = (34.0, 26.0);
const BEAT_WIDTH: f64 = 52.0;

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    /// The tick at the left edge, and the pitch at the top.
    pub left: f64,
    pub top: f64,
    pub row: f64,
}

impl View {
    pub fn x(&self, at: Tick) -> f64 {
        MARGIN.0 + (f64::from(at) - self.left) * BEAT_WIDTH / f64::from(BEAT)
    }

    /// Of a row's upper edge.
    pub fn y(&self, number: i32) -> f64 {
        MARGIN.1 + (self.top - f64::from(number)) * self.row
    }

    pub fn ticks(width: f64) -> f64 {
        width / BEAT_WIDTH * f64::from(BEAT)
    }

    pub fn tick(&self, x: f64) -> Tick {
        (self.left + Self::ticks(x - MARGIN.0)) as Tick
    }

    pub fn pitch(&self, y: f64) -> Pitch {
        Pitch::nearest(((self.top - (y - MARGIN.1) / self.row).ceil() as i32).clamp(0, 127))
    }

    pub fn moved(self, (x, y): Point) -> Self {
        Self { left: (self.left - Self::ticks(x)).max(0.0), top: (self.top + y / self.row).clamp(24.0, 127.0), ..self }
    }
}

pub struct Picture<'a> {
    pub score: &'a Score,
    pub view: View,
    pub cursor: Tick,
    /// A note that is being dragged, and where it is now.
    pub dragged: Option<(Note, Note)>,
    pub paper: &'static Paper,
    pub hazard_names: [&'static str; 3],
    pub boss_name: &'static str,
}

impl Picture<'_> {
    fn rows(&self, pen: Pen, (width, height): Point, is_keys: bool) {
        let view = self.view;
        for number in view.pitch(height).number()..=view.pitch(MARGIN.1).number() {
            let (pitch, y) = (Pitch::nearest(number), view.y(number));
            let (shade, width) = if is_keys { (0.75, MARGIN.0 - 10.0) } else { (0.06, width) };
            pitch.is_black().then(|| pen.ink(self.paper.ink).alpha(shade).rect((0.0, y), (width, view.row)));
            if number % 12 == 0 {
                pen.ink(self.paper.rule).alpha(1.0).rect((0.0, y + view.row - 0.5), (width.max(MARGIN.0), 1.0));
            }
            if is_keys && !pitch.is_black() {
                let stair = pitch.white_key();
                pen.ink(self.paper.faint)
                    .alpha(1.0)
                    .text(&format!("{}{}", stair.letter(), stair.octave()), (MARGIN.0 / 2.0, y + view.row / 2.0));
            }
        }
    }

    fn beats(&self, pen: Pen, (width, height): Point) {
        let (timeline, view) = (&self.score.timeline, self.view);
        for boss in self.score.bosses.iter().filter(|boss| view.x(boss.end) > 0.0 && view.x(boss.start) < width) {
            let left = view.x(boss.start).max(MARGIN.0);
            pen.ink(self.paper.missed).alpha(0.12).rect((left, 0.0), (view.x(boss.end).min(width) - left, height));
            pen.alpha(1.0).text(self.boss_name, (left + 44.0, MARGIN.1 / 2.0));
        }
        for at in timeline.pulses(view.left as Tick).take_while(|&at| view.x(at) < width) {
            let is_bar = timeline.within_bar(at) == 0 || at == 0;
            pen.ink(self.paper.rule)
                .alpha(if is_bar { 1.0 } else { 0.35 })
                .rect((view.x(at), if is_bar { 4.0 } else { MARGIN.1 }), (1.0, height));
            is_bar.then(|| {
                pen.ink(self.paper.faint)
                    .text(&(timeline.bar_at(at) + 1).to_string(), (view.x(at) + 13.0, MARGIN.1 / 2.0))
            });
        }
    }

    fn notes(&self, pen: Pen, (width, height): Point) {
        let (view, notes) = (self.view, &self.score.notes);
        let begun = &notes[..notes.partition_point(|note| view.x(note.start) < width)];
        let still = begun
            .iter()
            .filter(|note| f64::from(note.end()) > view.left && self.dragged.is_none_or(|it| it.0 != **note));
        for note in still.chain(self.dragged.as_ref().map(|dragged| &dragged.1)) {
            let (left, y) = (view.x(note.start).max(-20.0), view.y(note.pitch.number()));
            pen.alpha(1.0).ink(self.paper.hands[note.hand as usize]).slab(
                (left + 1.0, y + 1.0),
                (view.x(note.end()).min(width + 20.0) - left - 2.0, view.row - 2.0),
                [4.0; 2],
            );
            pen.ink(self.paper.on_key)
                .text(&self.score.key.numeral(note.stair, note.pitch), (left + 11.0, y + view.row / 2.0 + 0.5));
        }
        for &(at, hazard) in self.score.hazards.iter().filter(|it| (0.0..width).contains(&view.x(it.0))) {
            let (x, y) = (view.x(at), height - 18.0 * f64::from(hazard as u8 + 1));
            pen.ink(self.paper.missed).rect((x, MARGIN.1), (1.5, height)).slab((x, y), (50.0, 16.0), [0.0, 5.0]);
            pen.ink(self.paper.on_key).text(self.hazard_names[hazard as usize], (x + 25.0, y + 8.5));
        }
    }

    pub fn draw(&self, (pen, size): (Pen, Point)) {
        let (body, x) = ((0.0, MARGIN.1), self.view.x(self.cursor));
        pen.font(10.0).within(MARGIN, size, |pen| self.rows(pen, size, false));
        pen.within(body, (MARGIN.0, size.1), |pen| self.rows(pen, size, true));
        pen.within((MARGIN.0, 0.0), size, |pen| self.beats(pen, size));
        pen.within(MARGIN, size, |pen| self.notes(pen, size));
        pen.ink(self.paper.rule).rect(body, (size.0, 1.0));
        if x >= MARGIN.0 {
            pen.ink(self.paper.played).rect((x - 1.0, MARGIN.1), (2.0, size.1)).polygon(&[
                (x - 7.0, MARGIN.1 - 8.0),
                (x + 7.0, MARGIN.1 - 8.0),
                (x, MARGIN.1 + 1.0),
            ]);
        }
    }
}
