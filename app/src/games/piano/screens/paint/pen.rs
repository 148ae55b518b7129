//! Chainable drawing calls on a canvas, which apply a skin's style to every colour and outline.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use tessera_piano::skin::{Colour, Style};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ImageBitmap, Path2d};

pub type Point = (f64, f64);

const MAX_COLOURS: usize = 2048;
const OUTLINE_PIXELS: f64 = 1.5;
/// Images that are no higher than this are taken for pixel art, and are not smoothed.
const PIXEL_ART_HEIGHT: u32 = 48;

/// The address and the length of a string constant, which are quicker to compare than its text.
type TextAddress = (usize, usize);

#[wasm_bindgen]
extern "C" {
    /// This is the canvas context, with setters that take strings which JavaScript already has. Decoding the strings
    /// anew at each call would add a fifth to the time of a frame.
    type StyleSetters;
    #[wasm_bindgen(method, setter = fillStyle)]
    fn set_fill(this: &StyleSetters, colour: &JsValue);
    #[wasm_bindgen(method, setter = strokeStyle)]
    fn set_stroke(this: &StyleSetters, colour: &JsValue);
    #[wasm_bindgen(method, setter = font)]
    fn set_font(this: &StyleSetters, font: &JsValue);
}

thread_local! {
    static PATHS: RefCell<BTreeMap<TextAddress, Option<Path2d>>> = const { RefCell::new(BTreeMap::new()) };
    static COLOURS: RefCell<BTreeMap<Colour, JsValue>> = const { RefCell::new(BTreeMap::new()) };
    /// The outline that goes with the last fill colour.
    static OUTLINE: Cell<Option<Colour>> = const { Cell::new(None) };
    static FONTS: RefCell<BTreeMap<u32, JsValue>> = const { RefCell::new(BTreeMap::new()) };
}

fn address_of(text: &'static str) -> TextAddress {
    (text.as_ptr().addr(), text.len())
}

fn with_path(text: &'static str, draw: impl FnOnce(&Path2d)) {
    PATHS.with_borrow_mut(|paths| {
        if let Some(path) = paths.entry(address_of(text)).or_insert_with(|| Path2d::new_with_path_string(text).ok()) {
            draw(path);
        }
    });
}

fn with_colour(colour: Colour, set: impl FnOnce(&JsValue)) {
    COLOURS.with_borrow_mut(|colours| {
        // A colour picker makes new ones without end.
        if colours.len() > MAX_COLOURS {
            colours.clear();
        }
        set(colours.entry(colour).or_insert_with(|| colour.to_string().into()));
    });
}

/// A colour that is given as text belongs to the built-in drawings, and the style tones it. A [`Colour`] is final.
pub trait ToColour: Copy {
    fn in_style(self, style: Style) -> Colour;
}

impl ToColour for &str {
    fn in_style(self, style: Style) -> Colour {
        style.tone(Colour::parse(self).unwrap_or(Colour([0; 4])))
    }
}

impl ToColour for Colour {
    fn in_style(self, _: Style) -> Colour {
        self
    }
}

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub context: &'a CanvasRenderingContext2d,
    pub style: Style,
    /// The number of CSS pixels in one unit of the present coordinates.
    scale: f64,
}

impl<'a> Pen<'a> {
    /// Clears a canvas of some size in device pixels. Returns a pen that draws in CSS pixels, and the size in those.
    pub fn begin(context: &'a CanvasRenderingContext2d, width: f64, height: f64) -> (Self, Point) {
        let ratio = tessera_app::platform::page::window().device_pixel_ratio();
        let _ = context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0);
        context.clear_rect(0.0, 0.0, width / ratio, height / ratio);
        context.set_line_cap("round");
        context.set_line_join("round");
        context.set_text_align("center");
        context.set_text_baseline("middle");
        context.set_global_alpha(1.0);
        (Self { context, style: Style::default(), scale: 1.0 }, (width / ratio, height / ratio))
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Words and keys are drawn unstyled, because they must read the same in every style.
    pub fn unstyled(self) -> Self {
        self.styled(Style::default())
    }

    pub fn fill_with(self, colour: impl ToColour) -> Self {
        let colour = colour.in_style(self.style);
        OUTLINE.set(self.style.edge(colour));
        with_colour(self.style.fill(colour), |colour| self.context.unchecked_ref::<StyleSetters>().set_fill(colour));
        self
    }

    /// Outlines what has just been filled, if the style has outlines.
    fn outline_if_styled(self, stroke: impl FnOnce()) -> Self {
        if let Some(edge) = OUTLINE.get() {
            self.context.save();
            self.unstyled().stroke_with(edge, OUTLINE_PIXELS / self.scale);
            stroke();
            self.context.restore();
        }
        self
    }

    fn fill(self) -> Self {
        self.context.fill();
        self.outline_if_styled(|| self.context.stroke())
    }

    /// Draws one of the equal frames that an image has in a row.
    pub fn image(self, image: &ImageBitmap, (frame, frames): (u32, u32), (x, y): Point, (width, height): Point) {
        let (wide, high) = (f64::from(image.width() / frames), image.height());
        self.context.set_image_smoothing_enabled(high > PIXEL_ART_HEIGHT);
        let _ = self.context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            image,
            wide * f64::from(frame),
            0.0,
            wide,
            high.into(),
            x,
            y,
            width,
            height,
        );
    }

    /// Draws an image in its own proportions, as large as fits a square. The point is the middle of its bottom edge.
    pub fn fitted_image(self, image: &ImageBitmap, (x, y): Point, side: f64) {
        let [width, height] = [image.width(), image.height()]
            .map(|it| side * f64::from(it) / f64::from(image.width().max(image.height())));
        self.image(image, (0, 1), (x - width / 2.0, y - height), (width, height));
    }

    pub fn stroke_with(self, colour: impl ToColour, width: f64) -> Self {
        with_colour(self.style.line(colour.in_style(self.style)), |colour| {
            self.context.unchecked_ref::<StyleSetters>().set_stroke(colour)
        });
        self.context.set_line_width(width);
        self
    }

    pub fn alpha(self, alpha: f64) -> Self {
        self.context.set_global_alpha(alpha.clamp(0.0, 1.0));
        self
    }

    /// Draws with the origin moved, in another unit, and turned by an angle.
    pub fn transformed(self, (x, y): Point, scale: f64, angle: f64, draw: impl FnOnce(Self)) {
        let (sin, cos) = angle.sin_cos();
        self.context.save();
        let _ = self.context.transform(scale * cos, scale * sin, -scale * sin, scale * cos, x, y);
        draw(Self { scale: self.scale * scale, ..self });
        self.context.restore();
    }

    pub fn clipped(self, (x, y): Point, (width, height): Point, draw: impl FnOnce(Self)) {
        self.transformed((0.0, 0.0), 1.0, 0.0, |pen| {
            pen.context.begin_path();
            pen.context.rect(x, y, width, height);
            pen.context.clip();
            draw(pen);
        });
    }

    pub fn rect(self, (x, y): Point, (width, height): Point) -> Self {
        self.context.fill_rect(x, y, width, height);
        self.outline_if_styled(|| self.context.stroke_rect(x, y, width, height))
    }

    /// The first radius is that of the left corners, and the second that of the right ones.
    pub fn rounded_rect(self, (x, y): Point, (width, height): Point, radii: [f64; 2]) -> Self {
        let [left, right] = radii.map(|radius| radius.min(width / 2.0).min(height / 2.0).max(0.0));
        let (far, low) = (x + width, y + height);
        self.context.begin_path();
        self.context.move_to(x + left, y);
        for (corner, to, radius) in [
            ((far, y), (far, low), right),
            ((far, low), (x, low), right),
            ((x, low), (x, y), left),
            ((x, y), (far, y), left),
        ] {
            let _ = self.context.arc_to(corner.0, corner.1, to.0, to.1, radius);
        }
        self.context.close_path();
        self.fill()
    }

    fn trace_oval(self, (x, y): Point, (wide, high): Point, angle: f64) {
        self.context.begin_path();
        let _ = self.context.ellipse(x, y, wide.max(0.0), high.max(0.0), angle, 0.0, TAU);
    }

    pub fn oval(self, centre: Point, radii: Point, angle: f64) -> Self {
        self.trace_oval(centre, radii, angle);
        self.fill()
    }

    pub fn circle(self, centre: Point, radius: f64) -> Self {
        self.oval(centre, (radius, radius), 0.0)
    }

    pub fn ring(self, centre: Point, radius: f64) -> Self {
        self.trace_oval(centre, (radius, radius), 0.0);
        self.context.stroke();
        self
    }

    fn trace(self, points: &[Point]) {
        self.context.begin_path();
        for &(x, y) in points {
            self.context.line_to(x, y);
        }
    }

    pub fn line(self, points: &[Point]) -> Self {
        self.trace(points);
        self.context.stroke();
        self
    }

    pub fn polygon(self, points: &[Point]) -> Self {
        self.trace(points);
        self.context.close_path();
        self.fill()
    }

    pub fn curve(self, from: Point, bend: Point, to: Point) -> Self {
        self.trace(&[from]);
        self.context.quadratic_curve_to(bend.0, bend.1, to.0, to.1);
        self.context.stroke();
        self
    }

    /// Fills an SVG path.
    pub fn fill_path(self, path: &'static str) -> Self {
        self.fill_path_with_outline(path, 1.0)
    }

    /// The outline is drawn only in a style that has outlines.
    pub fn fill_path_with_outline(self, path: &'static str, outline_alpha: f64) -> Self {
        with_path(path, |path| self.context.fill_with_path_2d(path));
        self.outline_if_styled(|| {
            self.alpha(outline_alpha * self.context.global_alpha()).stroke_path(path);
        })
    }

    pub fn stroke_path(self, path: &'static str) -> Self {
        with_path(path, |path| self.context.stroke_with_path(path));
        self
    }

    /// The size is rounded to whole pixels, so that the browser can cache its glyphs.
    pub fn font(self, size: f64) -> Self {
        let font = |size: &u32| format!("700 {size}px system-ui, sans-serif").into();
        FONTS.with_borrow_mut(|fonts| {
            self.context
                .unchecked_ref::<StyleSetters>()
                .set_font(fonts.entry(size.round() as u32).or_insert_with_key(font))
        });
        self
    }

    pub fn text(self, text: &str, (x, y): Point) -> Self {
        let _ = self.context.fill_text(text, x, y);
        self
    }

    /// The outline has the stroke colour, and makes the text readable on any background.
    pub fn outlined_text(self, text: &str, at: Point) -> Self {
        let _ = self.context.stroke_text(text, at.0, at.1);
        self.text(text, at)
    }
}
