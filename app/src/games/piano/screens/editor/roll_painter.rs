//! Paints the piano roll.

use std::rc::Rc;

use tessera_piano::{Note, Pitch, Tick};

use crate::games::piano::model::editor::ParsedText;
use crate::games::piano::model::editor::roll::{DraggedNote, KEYS_WIDTH, RULER_HEIGHT, Viewport};
use crate::games::piano::screens::paint::{Palette, Pen, Point};

pub struct RollPainter {
    pub parsed: Rc<ParsedText>,
    pub viewport: Viewport,
    pub playhead: Tick,
    pub dragged: Option<DraggedNote>,
    pub palette: &'static Palette,
    pub hazard_names: [&'static str; 3],
    pub boss_name: &'static str,
}

impl RollPainter {
    pub fn draw(&self, (pen, size): (Pen, Point)) {
        let grid_corner = (KEYS_WIDTH, RULER_HEIGHT);
        pen.font(10.0).clipped(grid_corner, size, |pen| self.rows(pen, size, false));
        pen.clipped((0.0, RULER_HEIGHT), (KEYS_WIDTH, size.1), |pen| self.rows(pen, size, true));
        pen.clipped((KEYS_WIDTH, 0.0), size, |pen| self.bosses_and_beats(pen, size));
        pen.clipped(grid_corner, size, |pen| self.notes_and_hazards(pen, size));
        pen.fill_with(self.palette.lines).rect((0.0, RULER_HEIGHT), (size.0, 1.0));
        let x = self.viewport.x(self.playhead);
        if x >= KEYS_WIDTH {
            pen.fill_with(self.palette.played).rect((x - 1.0, RULER_HEIGHT), (2.0, size.1));
            pen.polygon(&[(x - 7.0, RULER_HEIGHT - 8.0), (x + 7.0, RULER_HEIGHT - 8.0), (x, RULER_HEIGHT + 1.0)]);
        }
    }

    /// Paints the rows of the grid, or with `as_keys` the piano keys beside it.
    fn rows(&self, pen: Pen, (width, height): Point, as_keys: bool) {
        let (viewport, row_height) = (self.viewport, self.viewport.row_height);
        let (black_alpha, width) = if as_keys { (0.75, KEYS_WIDTH - 10.0) } else { (0.06, width) };
        for number in viewport.pitch_at(height).number()..=viewport.pitch_at(RULER_HEIGHT).number() {
            let (pitch, y) = (Pitch::nearest(number), viewport.y(number));
            if pitch.is_black() {
                pen.fill_with(self.palette.ink).alpha(black_alpha).rect((0.0, y), (width, row_height));
            }
            if number % 12 == 0 {
                let octave_line = (0.0, y + row_height - 0.5);
                pen.fill_with(self.palette.lines).alpha(1.0).rect(octave_line, (width.max(KEYS_WIDTH), 1.0));
            }
            if as_keys && !pitch.is_black() {
                let name = format!("{}{}", pitch.white_key().letter(), pitch.white_key().octave());
                pen.fill_with(self.palette.faint_ink).alpha(1.0).text(&name, (KEYS_WIDTH / 2.0, y + row_height / 2.0));
            }
        }
    }

    fn bosses_and_beats(&self, pen: Pen, (width, height): Point) {
        let (score, viewport) = (&self.parsed.score, self.viewport);
        for boss in score.bosses.iter().filter(|boss| viewport.x(boss.end) > 0.0 && viewport.x(boss.start) < width) {
            let (left, right) = (viewport.x(boss.start).max(KEYS_WIDTH), viewport.x(boss.end).min(width));
            pen.fill_with(self.palette.missed).alpha(0.12).rect((left, 0.0), (right - left, height));
            pen.alpha(1.0).text(self.boss_name, (left + 44.0, RULER_HEIGHT / 2.0));
        }
        for at in score.timeline.pulses(viewport.left_tick as Tick).take_while(|&at| viewport.x(at) < width) {
            let x = viewport.x(at);
            pen.fill_with(self.palette.lines);
            if score.timeline.within_bar(at) == 0 || at == 0 {
                let bar_number = (score.timeline.bar_at(at) + 1).to_string();
                pen.alpha(1.0).rect((x, 4.0), (1.0, height));
                pen.fill_with(self.palette.faint_ink).text(&bar_number, (x + 13.0, RULER_HEIGHT / 2.0));
            } else {
                pen.alpha(0.35).rect((x, RULER_HEIGHT), (1.0, height));
            }
        }
    }

    fn notes_and_hazards(&self, pen: Pen, (width, height): Point) {
        let (score, viewport, row_height) = (&self.parsed.score, self.viewport, self.viewport.row_height);
        let begun = &score.notes[..score.notes.partition_point(|note| viewport.x(note.start) < width)];
        let is_dragged = |note: &Note| self.dragged.is_some_and(|dragged| dragged.original == *note);
        let resting =
            begun.iter().copied().filter(|note| f64::from(note.end()) > viewport.left_tick && !is_dragged(note));
        for note in resting.chain(self.dragged.map(|dragged| dragged.current)) {
            let (left, right) = (viewport.x(note.start).max(-20.0), viewport.x(note.end()).min(width + 20.0));
            let (y, numeral) = (viewport.y(note.pitch.number()), score.key.numeral(note.staff_position, note.pitch));
            pen.alpha(1.0).fill_with(self.palette.hands[note.hand as usize]);
            pen.rounded_rect((left + 1.0, y + 1.0), (right - left - 2.0, row_height - 2.0), [4.0; 2]);
            pen.fill_with(self.palette.key_text).text(&numeral, (left + 11.0, y + row_height / 2.0 + 0.5));
        }
        for &(at, hazard) in score.hazards.iter().filter(|(at, _)| (0.0..width).contains(&viewport.x(*at))) {
            let (x, y) = (viewport.x(at), height - 18.0 * f64::from(hazard as u8 + 1));
            pen.fill_with(self.palette.missed).rect((x, RULER_HEIGHT), (1.5, height));
            pen.rounded_rect((x, y), (50.0, 16.0), [0.0, 5.0]);
            pen.fill_with(self.palette.key_text).text(self.hazard_names[hazard as usize], (x + 25.0, y + 8.5));
        }
    }
}
