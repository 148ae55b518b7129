//! Short words for the canvas's calls.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, Path2d};

pub type Point = (f64, f64);

/// A text that is in the program, by its address.
type Constant = (usize, usize);

#[wasm_bindgen]
extern "C" {
    /// The same context, given strings that JavaScript already has. Decoding them anew was a sixth of a frame's work.
    type Styles;
    #[wasm_bindgen(method, setter = fillStyle)]
    fn set_fill(this: &Styles, colour: &JsValue);
    #[wasm_bindgen(method, setter = strokeStyle)]
    fn set_stroke(this: &Styles, colour: &JsValue);
    #[wasm_bindgen(method, setter = font)]
    fn set_font(this: &Styles, font: &JsValue);
}

thread_local! {
    static PATHS: RefCell<BTreeMap<Constant, Option<Path2d>>> = const { RefCell::new(BTreeMap::new()) };
    static COLOURS: RefCell<BTreeMap<Constant, JsValue>> = const { RefCell::new(BTreeMap::new()) };
    static FONTS: RefCell<BTreeMap<u32, JsValue>> = const { RefCell::new(BTreeMap::new()) };
}

fn constant(text: &'static str) -> Constant {
    (text.as_ptr().addr(), text.len())
}

fn with_path(text: &'static str, draw: impl FnOnce(&Path2d)) {
    PATHS.with_borrow_mut(|paths| {
        paths.entry(constant(text)).or_insert_with(|| Path2d::new_with_path_string(text).ok()).as_ref().map(draw)
    });
}

fn with_colour(colour: &'static str, set: impl FnOnce(&JsValue)) {
    COLOURS.with_borrow_mut(|colours| set(colours.entry(constant(colour)).or_insert_with(|| colour.into())));
}

#[derive(Clone, Copy)]
pub struct Pen<'a>(pub &'a CanvasRenderingContext2d);

impl<'a> Pen<'a> {
    /// Clears a canvas of some size in device pixels. Gives the pen for CSS pixels, and the size in those.
    pub fn begin(context: &'a CanvasRenderingContext2d, width: f64, height: f64) -> (Self, Point) {
        let ratio = tessera_app::platform::page::window().device_pixel_ratio();
        let _ = context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0);
        context.clear_rect(0.0, 0.0, width / ratio, height / ratio);
        context.set_line_cap("round");
        context.set_line_join("round");
        context.set_text_align("center");
        context.set_text_baseline("middle");
        context.set_global_alpha(1.0);
        (Self(context), (width / ratio, height / ratio))
    }

    pub fn ink(self, colour: &'static str) -> Self {
        with_colour(colour, |colour| self.0.unchecked_ref::<Styles>().set_fill(colour));
        self
    }

    pub fn nib(self, colour: &'static str, width: f64) -> Self {
        with_colour(colour, |colour| self.0.unchecked_ref::<Styles>().set_stroke(colour));
        self.0.set_line_width(width);
        self
    }

    pub fn alpha(self, alpha: f64) -> Self {
        self.0.set_global_alpha(alpha.clamp(0.0, 1.0));
        self
    }

    /// Draws with the origin moved, in another unit, and turned by an angle.
    pub fn at(self, (x, y): Point, scale: f64, angle: f64, draw: impl FnOnce(Self)) {
        let (sin, cos) = angle.sin_cos();
        self.0.save();
        let _ = self.0.transform(scale * cos, scale * sin, -scale * sin, scale * cos, x, y);
        draw(self);
        self.0.restore();
    }

    pub fn within(self, (x, y): Point, (width, height): Point, draw: impl FnOnce(Self)) {
        self.at((0.0, 0.0), 1.0, 0.0, |pen| {
            pen.0.begin_path();
            pen.0.rect(x, y, width, height);
            pen.0.clip();
            draw(pen);
        });
    }

    pub fn rect(self, (x, y): Point, (width, height): Point) -> Self {
        self.0.fill_rect(x, y, width, height);
        self
    }

    /// A rectangle with the radii of its left corners and of its right ones.
    pub fn slab(self, (x, y): Point, (width, height): Point, radii: [f64; 2]) -> Self {
        let ([left, right], (far, low)) =
            (radii.map(|it| it.min(width / 2.0).min(height / 2.0).max(0.0)), (x + width, y + height));
        self.0.begin_path();
        self.0.move_to(x + left, y);
        for (corner, to, radius) in [
            ((far, y), (far, low), right),
            ((far, low), (x, low), right),
            ((x, low), (x, y), left),
            ((x, y), (far, y), left),
        ] {
            let _ = self.0.arc_to(corner.0, corner.1, to.0, to.1, radius);
        }
        self.0.fill();
        self
    }

    fn trace_oval(self, (x, y): Point, (wide, high): Point, angle: f64) {
        self.0.begin_path();
        let _ = self.0.ellipse(x, y, wide.max(0.0), high.max(0.0), angle, 0.0, TAU);
    }

    pub fn oval(self, centre: Point, radii: Point, angle: f64) -> Self {
        self.trace_oval(centre, radii, angle);
        self.0.fill();
        self
    }

    pub fn disc(self, centre: Point, radius: f64) -> Self {
        self.oval(centre, (radius, radius), 0.0)
    }

    pub fn ring(self, centre: Point, radius: f64) -> Self {
        self.trace_oval(centre, (radius, radius), 0.0);
        self.0.stroke();
        self
    }

    fn trace(self, points: &[Point]) {
        self.0.begin_path();
        points.iter().for_each(|&(x, y)| self.0.line_to(x, y));
    }

    pub fn line(self, points: &[Point]) -> Self {
        self.trace(points);
        self.0.stroke();
        self
    }

    pub fn polygon(self, points: &[Point]) -> Self {
        self.trace(points);
        self.0.fill();
        self
    }

    pub fn curve(self, from: Point, bend: Point, to: Point) -> Self {
        self.trace(&[from]);
        self.0.quadratic_curve_to(bend.0, bend.1, to.0, to.1);
        self.0.stroke();
        self
    }

    /// Fills an SVG path.
    pub fn shape(self, path: &'static str) -> Self {
        with_path(path, |path| self.0.fill_with_path_2d(path));
        self
    }

    pub fn outline(self, path: &'static str) -> Self {
        with_path(path, |path| self.0.stroke_with_path(path));
        self
    }

    /// Whole sizes only, so that the browser can keep its glyphs.
    pub fn font(self, size: f64) -> Self {
        let font = |size: &u32| format!("700 {size}px system-ui, sans-serif").into();
        FONTS.with_borrow_mut(|fonts| {
            self.0.unchecked_ref::<Styles>().set_font(fonts.entry(size.round() as u32).or_insert_with_key(font))
        });
        self
    }

    pub fn text(self, text: &str, (x, y): Point) -> Self {
        let _ = self.0.fill_text(text, x, y);
        self
    }

    /// Text with the nib's edge, which reads on any ground.
    pub fn edged_text(self, text: &str, at: Point) -> Self {
        let _ = self.0.stroke_text(text, at.0, at.1);
        self.text(text, at)
    }
}
