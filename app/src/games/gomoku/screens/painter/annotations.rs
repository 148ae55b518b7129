//! Draws what an analysis board adds to a position.

use tessera_gomoku::study::Mark;
use tessera_gomoku::{Game, Point, Stone};

use super::{BLUE, GREEN, Painter};
use crate::games::gomoku::model::scene::Annotations;

const PALE: &str = "#fff8e8";
const PALE_GREEN: &str = "#cdeed9";
const LIGHT_BLUE: &str = "#8fbaff";

impl Painter<'_> {
    pub(super) fn draw_annotations(&self, game: &Game, annotations: &Annotations) {
        for &point in &annotations.next_moves {
            self.draw_stone(point, game.turn(), 0.4, 0.8);
        }
        for (index, &(point, percent)) in annotations.chances.iter().enumerate() {
            let (ground, ink) = if index == 0 { (GREEN, PALE) } else { (PALE_GREEN, GREEN) };
            self.draw_disc(self.centre_of(point), 0.46, ground);
            self.draw_text(&percent.to_string(), self.centre_of(point), if percent < 100 { 0.52 } else { 0.42 }, ink);
        }
        for (&point, mark) in &annotations.marks {
            self.draw_mark(point, mark, game.board().get(point));
        }
    }

    fn draw_mark(&self, point: Point, mark: &Mark, on_stone: Option<Stone>) {
        let colour = if on_stone == Some(Stone::Black) { LIGHT_BLUE } else { BLUE };
        let (x, y) = self.centre_of(point);
        let draw_through = |corners: &[(f64, f64)]| {
            let pixel = |(across, down): (f64, f64)| (x + across * self.cell_px, y + down * self.cell_px);
            for ends in corners.windows(2) {
                self.draw_line(pixel(ends[0]), pixel(ends[1]), colour, 0.09 * self.cell_px);
            }
        };
        match mark {
            Mark::Circle => self.draw_ring(point, 0.3, colour),
            Mark::Triangle => draw_through(&[(0.0, -0.34), (0.3, 0.2), (-0.3, 0.2), (0.0, -0.34)]),
            Mark::Square => draw_through(&[(-0.25, -0.25), (0.25, -0.25), (0.25, 0.25), (-0.25, 0.25), (-0.25, -0.25)]),
            Mark::Cross => draw_through(&[(-0.25, -0.25), (0.25, 0.25), (0.0, 0.0), (0.25, -0.25), (-0.25, 0.25)]),
            Mark::Label(text) => {
                self.draw_disc((x, y), 0.36, PALE);
                self.draw_text(text, (x, y), 0.56 / (text.chars().count() as f64).sqrt(), BLUE);
            }
        }
    }
}
