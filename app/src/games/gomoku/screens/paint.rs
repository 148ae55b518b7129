//! Draws the board. The stylesheet gives it its wood, so that it follows the theme.

use std::f64::consts::TAU;
use std::fmt::Write;

use dioxus::prelude::*;
use tessera_core::random::Random;
use tessera_gomoku::{Game, Point, SIZE, Stone};
use web_sys::CanvasRenderingContext2d as Context;

/// From the outer lines to the edge, in cells. The left and the bottom have the coordinates.
const WIDE_MARGIN: f64 = 1.15;
const NARROW_MARGIN: f64 = 0.65;
/// The board's side, in cells.
pub const SIDE: f64 = SIZE as f64 - 1.0 + WIDE_MARGIN + NARROW_MARGIN;
const RADIUS: f64 = 0.465;
const LINE: &str = "#4b3010";
const RED: &str = "#d92b1c";
const GREEN: &str = "#0b6b38";
const BLUE: &str = "#1250c4";

/// A game, and what is pointed out on it.
#[derive(Clone, Default, PartialEq)]
pub struct Scene {
    pub game: Game,
    pub has_numbers: bool,
    /// A move that is advised.
    pub advice: Option<Point>,
    /// Moves that could follow, the player to move first.
    pub line: Vec<Point>,
}

/// What the player is doing on it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Touch {
    /// Where the next stone would go.
    pub preview: Option<Point>,
    /// Whether the preview's lines are picked out, as a finger hides the point itself.
    pub is_aimed: bool,
    pub cursor: Option<Point>,
}

/// The point at some fractions of the board's width and height. The margin counts for the outer lines.
pub fn point_at((x, y): (f64, f64)) -> Option<Point> {
    let line = |fraction: f64, margin: f64| ((fraction * SIDE - margin).round() as i32).clamp(0, SIZE - 1);
    Point::new(line(x, WIDE_MARGIN), line(y, NARROW_MARGIN))
        .filter(|_| [x, y].iter().all(|it| (0.0..=1.0).contains(it)))
}

/// Sizes are in cells.
pub struct Painter<'a> {
    context: &'a Context,
    cell: f64,
    origin: (f64, f64),
    /// Of a line, in whole device pixels.
    hair: f64,
}

impl<'a> Painter<'a> {
    /// `origin` is where the top left point is.
    pub fn new(context: &'a Context, cell: f64, origin: (f64, f64)) -> Self {
        Self { context, cell, origin, hair: (cell / 38.0).round().max(1.0) }
    }

    pub fn whole(context: &'a Context, side: f64) -> Self {
        Self::new(context, side / SIDE, (WIDE_MARGIN, NARROW_MARGIN))
    }

    /// On the middle of a line that covers whole pixels.
    fn pixel(&self, column: f64, row: f64) -> (f64, f64) {
        let snap = |cells: f64| (cells * self.cell - self.hair / 2.0).round() + self.hair / 2.0;
        (snap(self.origin.0 + column), snap(self.origin.1 + row))
    }

    fn at(&self, point: Point) -> (f64, f64) {
        self.pixel(point.column().into(), point.row().into())
    }

    fn circle(&self, (x, y): (f64, f64), radius: f64) {
        self.context.begin_path();
        let _ = self.context.arc(x, y, radius * self.cell, 0.0, TAU);
    }

    fn disc(&self, centre: (f64, f64), radius: f64, colour: &str) {
        self.circle(centre, radius);
        self.context.set_fill_style_str(colour);
        self.context.fill();
    }

    fn outline(&self, colour: &str, pixels: f64) {
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(pixels);
        self.context.stroke();
    }

    fn ring(&self, point: Point, radius: f64, colour: &str) {
        self.circle(self.at(point), radius);
        self.outline(colour, self.cell * 0.09);
    }

    fn segment(&self, from: (f64, f64), to: (f64, f64), colour: &str, pixels: f64) {
        self.context.begin_path();
        self.context.move_to(from.0, from.1);
        self.context.line_to(to.0, to.1);
        self.outline(colour, pixels);
    }

    fn text(&self, text: &str, (x, y): (f64, f64), size: f64, colour: &str) {
        self.context.set_font(&format!("600 {}px system-ui, sans-serif", (size * self.cell) as u32));
        self.context.set_fill_style_str(colour);
        let _ = self.context.fill_text(text, x, y + 0.355 * size * self.cell);
    }

    fn grain(&self, (width, height): (f64, f64)) {
        let mut random = Random::new(5);
        let mut fraction = || random.below(1_000) as f64 / 1_000.0;
        for _ in 0..70 {
            let (x, sway) = (fraction() * width, (fraction() - 0.5) * self.cell * 0.9);
            self.context.begin_path();
            self.context.move_to(x, 0.0);
            self.context.bezier_curve_to(x + sway, height * 0.35, x - sway * 0.6, height * 0.6, x + sway * 0.4, height);
            self.outline(
                if fraction() < 0.7 { "#8a4f0d0d" } else { "#fff3d414" },
                self.cell * (0.02 + 0.16 * fraction().powi(3)),
            );
        }
    }

    /// The two lines through a point, from edge to edge.
    fn cross(&self, column: f64, row: f64, colour: &str, pixels: f64) {
        let last = f64::from(SIZE - 1);
        self.segment(self.pixel(column, 0.0), self.pixel(column, last), colour, pixels);
        self.segment(self.pixel(0.0, row), self.pixel(last, row), colour, pixels);
    }

    fn grid(&self, marked: Option<Point>) {
        for line in 0..SIZE {
            let (place, is_edge) = (f64::from(line), line == 0 || line == SIZE - 1);
            self.cross(
                place,
                place,
                if is_edge { LINE } else { "#6f4c1e" },
                self.hair + if is_edge { 2.0 * (self.cell / 70.0).round() } else { 0.0 },
            );
            let colour = |is_marked: bool| if is_marked { BLUE } else { LINE };
            let letter = char::from(b'a' + line as u8).to_string();
            self.text(
                &letter,
                self.pixel(place, f64::from(SIZE) - 0.26),
                0.42,
                colour(marked.is_some_and(|it| it.column() == line)),
            );
            self.text(
                &(SIZE - line).to_string(),
                self.pixel(-0.79, place),
                0.4,
                colour(marked.is_some_and(|it| it.row() == line)),
            );
        }
        for (column, row) in [(3.0, 3.0), (11.0, 3.0), (7.0, 7.0), (3.0, 11.0), (11.0, 11.0)] {
            self.disc(self.pixel(column, row), 0.1, LINE);
        }
    }

    fn stone(&self, point: Point, stone: Stone, scale: f64, opacity: f64) {
        let ((x, y), radius) = (self.at(point), RADIUS * scale * self.cell);
        let shades =
            if stone == Stone::Black { ["#6b6e78", "#26272d", "#0b0b0e"] } else { ["#ffffff", "#f4f1e9", "#cbc5b6"] };
        self.context.save();
        self.context.set_global_alpha(opacity);
        if let Ok(light) =
            self.context.create_radial_gradient(x - 0.35 * radius, y - 0.4 * radius, 0.0, x, y, 1.1 * radius)
        {
            [0.0, 0.5, 1.0].into_iter().zip(shades).for_each(|(stop, shade)| drop(light.add_color_stop(stop, shade)));
            self.context.set_fill_style_canvas_gradient(&light);
        }
        self.context.set_shadow_color("#2b160373");
        self.context.set_shadow_blur(0.12 * self.cell);
        self.context.set_shadow_offset_x(0.03 * self.cell);
        self.context.set_shadow_offset_y(0.06 * self.cell);
        self.circle((x, y), RADIUS * scale);
        self.context.fill();
        self.context.restore();
    }

    fn number(&self, point: Point, number: usize, colour: &str) {
        self.text(&number.to_string(), self.at(point), if number < 100 { 0.48 } else { 0.38 }, colour);
    }

    fn forbidden(&self, point: Point) {
        let ((x, y), arm) = (self.at(point), 0.19 * self.cell);
        [arm, -arm]
            .into_iter()
            .for_each(|it| self.segment((x - arm, y - it), (x + arm, y + it), "#b3140a", 0.1 * self.cell));
    }

    /// `landing` goes from 0 to 1 as the last stone comes down.
    fn stones(&self, Scene { game, has_numbers, line, .. }: &Scene, landing: f64) {
        let ink = |stone| if stone == Stone::Black { "#ffffff" } else { "#17181c" };
        for (ply, &point) in game.moves().iter().enumerate() {
            let height = if ply + 1 == game.moves().len() { (1.0 - landing).powi(2) } else { 0.0 };
            self.stone(point, Stone::after(ply), 1.0 + 0.35 * height, 1.0 - 0.7 * height);
        }
        let has_numbers = *has_numbers && line.is_empty();
        for ends in game.winning_lines() {
            let [from, to] = ends.map(|end| self.at(end));
            let to = (from.0 + (to.0 - from.0) * landing, from.1 + (to.1 - from.1) * landing);
            self.segment(from, to, RED, self.cell * if has_numbers { 0.07 } else { 0.15 });
        }
        game.moves()
            .iter()
            .enumerate()
            .filter(|_| has_numbers)
            .for_each(|(ply, &point)| self.number(point, ply + 1, ink(Stone::after(ply))));
        match game.moves().last() {
            Some(&last) if has_numbers => self.ring(last, RADIUS - 0.03, RED),
            Some(&last) => self.disc(self.at(last), 0.15, RED),
            None => {}
        }
        for (index, &point) in line.iter().enumerate() {
            let stone = Stone::after(game.moves().len() + index);
            self.stone(point, stone, 0.86, 0.85);
            self.number(point, index + 1, ink(stone));
        }
    }

    pub fn paint(&self, size: (f64, f64), scene: &Scene, touch: Touch, landing: f64) {
        self.context.clear_rect(0.0, 0.0, size.0, size.1);
        self.context.set_text_align("center");
        self.context.set_line_cap("round");
        self.grain(size);
        self.grid(touch.cursor.or(touch.preview));
        if let Some(point) = touch.preview.filter(|_| touch.is_aimed) {
            self.cross(point.column().into(), point.row().into(), BLUE, self.hair + 2.0);
        }
        scene.game.forbidden().into_iter().for_each(|(point, _)| self.forbidden(point));
        self.stones(scene, landing);
        if let Some(point) = touch.preview {
            self.stone(point, scene.game.turn(), 1.0, if touch.is_aimed { 0.7 } else { 0.45 });
        }
        if let Some(point) = scene.advice.or(scene.line.first().copied()) {
            self.disc(self.at(point), 0.42, if scene.line.is_empty() { "#3fcf7d73" } else { "#0000" });
            self.ring(point, 0.42, GREEN);
        }
        touch.cursor.or(touch.preview.filter(|_| touch.is_aimed)).inspect(|&point| self.ring(point, 0.55, BLUE));
    }
}

/// The part of the board that has stones.
pub fn thumbnail(game: &Game) -> Element {
    let span = |line: fn(Point) -> i32| {
        let lines = || game.moves().iter().map(|&point| line(point));
        (lines().min().unwrap_or(SIZE / 2), lines().max().unwrap_or(SIZE / 2))
    };
    let (columns, rows) = (span(Point::column), span(Point::row));
    let side = ((columns.1 - columns.0).max(rows.1 - rows.0) + 2).clamp(7, SIZE);
    let [left, top] = [columns, rows].map(|(low, high)| ((low + high + 1 - side) / 2).clamp(0, SIZE - side));
    let (mut grid, mut stones) = (String::new(), [const { String::new() }; 2]);
    (0..SIZE).for_each(|line| _ = write!(grid, "M{line}.5 .5v14M.5 {line}.5h14"));
    for (point, stone) in game.board().stones() {
        let _ = write!(stones[stone as usize], "M{}.5 {}.5h0", point.column(), point.row());
    }
    let [black, white] = stones;
    rsx! {
        svg { class: "gomoku-thumbnail", view_box: "{left} {top} {side} {side}", "aria-hidden": "true",
            path { class: "grid", d: grid }
            path { class: "black", d: black }
            path { class: "white", d: white }
        }
    }
}
