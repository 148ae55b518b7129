//! Draws the board on a canvas. The colour of the wood comes from the stylesheet, so that it follows the theme.

mod annotations;

use std::f64::consts::TAU;

use tessera_core::random::Random;
use tessera_gomoku::opening::{Area, Stage};
use tessera_gomoku::{Game, Point, Size, Stone};
use web_sys::CanvasRenderingContext2d as Context;

use crate::games::gomoku::model::geometry::{NARROW_MARGIN, WIDE_MARGIN, board_side, star_points};
use crate::games::gomoku::model::scene::{InputMarks, Scene};

const STONE_RADIUS: f64 = 0.465;
/// The seed is fixed, so that the wood looks the same at every frame.
const GRAIN_SEED: u64 = 5;
const GRAIN_STREAKS: usize = 70;

const DARK_BROWN: &str = "#4b3010";
const BROWN: &str = "#6f4c1e";
const RED: &str = "#d92b1c";
const DARK_RED: &str = "#b3140a";
const GREEN: &str = "#0b6b38";
const TRANSLUCENT_GREEN: &str = "#3fcf7d73";
const TRANSLUCENT_BROWN: &str = "#4b301038";
const BLUE: &str = "#1250c4";
const DARK_GRAIN: &str = "#8a4f0d0d";
const LIGHT_GRAIN: &str = "#fff3d414";
const STONE_SHADOW: &str = "#2b160373";

/// A place on the canvas is given in device pixels.
type Pixel = (f64, f64);

/// Lengths are in cells, unless their names end in `_px`.
pub struct Painter<'a> {
    context: &'a Context,
    size: Size,
    cell_px: f64,
    top_left_point: (f64, f64),
    /// The lines of the grid are a whole number of device pixels wide.
    line_width_px: f64,
}

/// These methods draw plain shapes.
impl<'a> Painter<'a> {
    pub fn new(context: &'a Context, size: Size, cell_px: f64, top_left_point: (f64, f64)) -> Self {
        Self { context, size, cell_px, top_left_point, line_width_px: (cell_px / 38.0).round().max(1.0) }
    }

    pub fn for_whole_board(context: &'a Context, size: Size, side_px: f64) -> Self {
        Self::new(context, size, side_px / board_side(size), (WIDE_MARGIN, NARROW_MARGIN))
    }

    /// The result is rounded so that a grid line through it covers whole pixels, which keeps the line sharp.
    fn pixel_at(&self, column: f64, row: f64) -> Pixel {
        let half_line_px = self.line_width_px / 2.0;
        let snap = |cells: f64| (cells * self.cell_px - half_line_px).round() + half_line_px;
        (snap(self.top_left_point.0 + column), snap(self.top_left_point.1 + row))
    }

    fn centre_of(&self, point: Point) -> Pixel {
        self.pixel_at(point.column().into(), self.size.row(point).into())
    }

    fn trace_circle(&self, (x, y): Pixel, radius: f64) {
        self.context.begin_path();
        let _ = self.context.arc(x, y, radius * self.cell_px, 0.0, TAU);
    }

    fn stroke(&self, colour: &str, width_px: f64) {
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(width_px);
        self.context.stroke();
    }

    fn draw_disc(&self, centre: Pixel, radius: f64, colour: &str) {
        self.trace_circle(centre, radius);
        self.context.set_fill_style_str(colour);
        self.context.fill();
    }

    fn draw_ring(&self, point: Point, radius: f64, colour: &str) {
        self.trace_circle(self.centre_of(point), radius);
        self.stroke(colour, self.cell_px * 0.09);
    }

    fn draw_line(&self, from: Pixel, to: Pixel, colour: &str, width_px: f64) {
        self.context.begin_path();
        self.context.move_to(from.0, from.1);
        self.context.line_to(to.0, to.1);
        self.stroke(colour, width_px);
    }

    fn draw_text(&self, text: &str, (x, y): Pixel, size: f64, colour: &str) {
        self.context.set_font(&format!("600 {}px system-ui, sans-serif", (size * self.cell_px) as u32));
        self.context.set_fill_style_str(colour);
        // The baseline lies half the height of a digit below the centre.
        let _ = self.context.fill_text(text, x, y + 0.355 * size * self.cell_px);
    }
}

/// These methods draw the parts of the board.
impl Painter<'_> {
    /// `landed` goes from 0 to 1 while the last stone comes down.
    pub fn paint(&self, size_px: (f64, f64), scene: &Scene, marks: InputMarks, landed: f64) {
        let game = &scene.game;
        let aim = marks.preview.filter(|_| marks.awaits_confirmation);
        self.context.clear_rect(0.0, 0.0, size_px.0, size_px.1);
        self.context.set_text_align("center");
        self.context.set_line_cap("round");
        self.draw_wood_grain(size_px);
        if let Some(Stage::Place(area)) = game.stage() {
            self.shade_all_but(area);
        }
        self.draw_grid();
        self.draw_coordinates(marks.keyboard_cursor.or(marks.preview));
        if let Some(point) = aim {
            self.draw_column_and_row(
                point.column().into(),
                self.size.row(point).into(),
                BLUE,
                self.line_width_px + 2.0,
            );
        }
        for (point, _) in game.forbidden() {
            self.draw_forbidden_mark(point);
        }
        // A continuation has numbers of its own, which must not be mixed up with the game's.
        self.draw_moves(game, scene.shows_move_numbers && scene.continuation.is_empty(), landed);
        for (letter, &point) in ('A'..).zip(game.offered()) {
            self.draw_stone(point, Stone::Black, 0.86, 0.7);
            self.draw_text(&letter.to_string(), self.centre_of(point), 0.48, "#ffffff");
        }
        for (index, &point) in scene.continuation.iter().enumerate() {
            let stone = game.colour_at(game.moves().len() + index);
            self.draw_stone(point, stone, 0.86, 0.85);
            self.draw_number(point, index + 1, stone);
        }
        self.draw_annotations(game, &scene.annotations);
        if let Some(point) = marks.preview {
            self.draw_stone(point, scene.playing_position().turn(), 1.0, if aim.is_some() { 0.7 } else { 0.45 });
        }
        if let Some(point) = scene.advised_move.or(scene.continuation.first().copied()) {
            if scene.continuation.is_empty() {
                self.draw_disc(self.centre_of(point), 0.42, TRANSLUCENT_GREEN);
            }
            self.draw_ring(point, 0.42, GREEN);
        }
        if let Some(point) = marks.keyboard_cursor.or(aim).filter(|&point| self.size.contains(point)) {
            self.draw_ring(point, 0.55, BLUE);
        }
    }

    fn draw_wood_grain(&self, (width, height): (f64, f64)) {
        let mut random = Random::new(GRAIN_SEED);
        let mut fraction = || random.below(1_000) as f64 / 1_000.0;
        for _ in 0..GRAIN_STREAKS {
            let x = fraction() * width;
            let sway = (fraction() - 0.5) * self.cell_px * 0.9;
            let colour = if fraction() < 0.7 { DARK_GRAIN } else { LIGHT_GRAIN };
            let width_px = self.cell_px * (0.02 + 0.16 * fraction().powi(3));
            self.context.begin_path();
            self.context.move_to(x, 0.0);
            self.context.bezier_curve_to(x + sway, height * 0.35, x - sway * 0.6, height * 0.6, x + sway * 0.4, height);
            self.stroke(colour, width_px);
        }
    }

    /// Darkens the points on which the opening rule allows no stone.
    fn shade_all_but(&self, area: Area) {
        self.context.begin_path();
        for point in self.size.points().filter(|&point| !area.contains(point, self.size)) {
            let (column, row) = (f64::from(point.column()), f64::from(self.size.row(point)));
            let (left, top) = self.pixel_at(column - 0.5, row - 0.5);
            let (right, bottom) = self.pixel_at(column + 0.5, row + 0.5);
            self.context.rect(left, top, right - left, bottom - top);
        }
        self.context.set_fill_style_str(TRANSLUCENT_BROWN);
        self.context.fill();
    }

    fn draw_column_and_row(&self, column: f64, row: f64, colour: &str, width_px: f64) {
        let last = f64::from(self.size.lines() - 1);
        self.draw_line(self.pixel_at(column, 0.0), self.pixel_at(column, last), colour, width_px);
        self.draw_line(self.pixel_at(0.0, row), self.pixel_at(last, row), colour, width_px);
    }

    fn draw_grid(&self) {
        let edge_width_px = self.line_width_px + 2.0 * (self.cell_px / 70.0).round();
        for line in 0..self.size.lines() {
            let is_edge = line == 0 || line == self.size.lines() - 1;
            let (colour, width_px) = if is_edge { (DARK_BROWN, edge_width_px) } else { (BROWN, self.line_width_px) };
            self.draw_column_and_row(line.into(), line.into(), colour, width_px);
        }
        for (column, row) in star_points(self.size) {
            self.draw_disc(self.pixel_at(column.into(), row.into()), 0.1, DARK_BROWN);
        }
    }

    fn draw_coordinates(&self, highlighted: Option<Point>) {
        for line in 0..self.size.lines() {
            let colour = |highlighted_line| if highlighted_line == Some(line) { BLUE } else { DARK_BROWN };
            let letter_colour = colour(highlighted.map(Point::column));
            let number_colour = colour(highlighted.map(|point| self.size.row(point)));
            let letter = char::from(b'a' + line as u8).to_string();
            self.draw_text(
                &letter,
                self.pixel_at(line.into(), f64::from(self.size.lines()) - 0.26),
                0.42,
                letter_colour,
            );
            self.draw_text(
                &(self.size.lines() - line).to_string(),
                self.pixel_at(-0.79, line.into()),
                0.4,
                number_colour,
            );
        }
    }

    fn draw_forbidden_mark(&self, point: Point) {
        let (x, y) = self.centre_of(point);
        let arm_px = 0.19 * self.cell_px;
        for slope_px in [arm_px, -arm_px] {
            self.draw_line((x - arm_px, y - slope_px), (x + arm_px, y + slope_px), DARK_RED, 0.1 * self.cell_px);
        }
    }

    fn draw_stone(&self, point: Point, stone: Stone, scale: f64, opacity: f64) {
        let (x, y) = self.centre_of(point);
        let radius_px = STONE_RADIUS * scale * self.cell_px;
        let shades = match stone {
            Stone::Black => [(0.0, "#6b6e78"), (0.5, "#26272d"), (1.0, "#0b0b0e")],
            Stone::White => [(0.0, "#ffffff"), (0.5, "#f4f1e9"), (1.0, "#cbc5b6")],
        };
        self.context.save();
        self.context.set_global_alpha(opacity);
        let (light_x, light_y) = (x - 0.35 * radius_px, y - 0.4 * radius_px);
        if let Ok(gradient) = self.context.create_radial_gradient(light_x, light_y, 0.0, x, y, 1.1 * radius_px) {
            for (offset, shade) in shades {
                let _ = gradient.add_color_stop(offset, shade);
            }
            self.context.set_fill_style_canvas_gradient(&gradient);
        }
        self.context.set_shadow_color(STONE_SHADOW);
        self.context.set_shadow_blur(0.12 * self.cell_px);
        self.context.set_shadow_offset_x(0.03 * self.cell_px);
        self.context.set_shadow_offset_y(0.06 * self.cell_px);
        self.trace_circle((x, y), STONE_RADIUS * scale);
        self.context.fill();
        self.context.restore();
    }

    fn draw_number(&self, point: Point, number: usize, on_stone: Stone) {
        let colour = if on_stone == Stone::Black { "#ffffff" } else { "#17181c" };
        self.draw_text(&number.to_string(), self.centre_of(point), if number < 100 { 0.48 } else { 0.38 }, colour);
    }

    /// Draws the stones, the winning lines, and a mark on the last move.
    fn draw_moves(&self, game: &Game, shows_numbers: bool, landed: f64) {
        for (point, stone) in game.set_up_stones() {
            self.draw_stone(point, stone, 1.0, 1.0);
        }
        for (ply, &point) in game.moves().iter().enumerate() {
            let height = if ply + 1 == game.moves().len() { (1.0 - landed).powi(2) } else { 0.0 };
            self.draw_stone(point, game.colour_at(ply), 1.0 + 0.35 * height, 1.0 - 0.7 * height);
        }
        for ends in game.winning_lines() {
            let [from, to] = ends.map(|end| self.centre_of(end));
            let reached = (from.0 + (to.0 - from.0) * landed, from.1 + (to.1 - from.1) * landed);
            self.draw_line(from, reached, RED, self.cell_px * if shows_numbers { 0.07 } else { 0.15 });
        }
        let Some(&last) = game.moves().last() else { return };
        if shows_numbers {
            for (ply, &point) in game.moves().iter().enumerate() {
                self.draw_number(point, ply + 1, game.colour_at(ply));
            }
            self.draw_ring(last, STONE_RADIUS - 0.03, RED);
        } else {
            self.draw_disc(self.centre_of(last), 0.15, RED);
        }
    }
}
