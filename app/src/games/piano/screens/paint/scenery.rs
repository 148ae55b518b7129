//! The background: the sky, and layers that loop at their own speeds.

use tessera_piano::skin::{Sprite, Style, Tint};

use super::frame::Frame;
use super::pen::{Pen, Point};

/// A layer is drawn in a box of this size, whose bottom is that of the screen.
const LAYER_SIZE: Point = (400.0, 100.0);

/// Returns the left edge of each visible copy of a layer that repeats every `period` pixels.
fn copies(frame: &Frame, period: f64, speed: f64) -> impl Iterator<Item = f64> {
    let (first, width) = (-(frame.line_time * frame.pixels_per_ms * speed).rem_euclid(period), frame.size.0);
    (0..).map(move |copy| first + period * f64::from(copy)).take_while(move |&left| left < width)
}

/// Periods are whole pixels, so that no seam shows where a layer starts again.
fn layer(frame: &Frame, index: usize, scale: f64) {
    let (pen, bottom, speed) = (frame.pen, frame.size.1, frame.appearance.layer_speeds[index]);
    if let Some(image) = frame.image(Sprite::Layer(index)) {
        let height = bottom - frame.land_top;
        let period = (height * f64::from(image.width()) / f64::from(image.height())).floor().max(48.0);
        for left in copies(frame, period, speed) {
            pen.image(image, (0, 1), (left, frame.land_top), (period + 1.0, height));
        }
        return;
    }
    let period = (LAYER_SIZE.0 * scale).floor().max(1.0);
    // An outline would show at the ends, so a copy is drawn a little wider than what is seen of it.
    let overlap = if pen.style == Style::Storybook { 0.0 } else { 2.0 };
    let scale = (period + 1.0 + 2.0 * overlap) / LAYER_SIZE.0;
    // In the styles with outlines, distance shows as a fainter outline.
    let outline_alpha = if pen.style == Style::Storybook { 1.0 } else { [0.3, 0.4, 0.5][index] };
    for left in copies(frame, period, speed) {
        let copy = |pen: Pen| {
            pen.transformed((left - overlap, bottom + overlap - LAYER_SIZE.1 * scale), scale, 0.0, |pen| {
                for &(path, colour) in frame.world().layers[index] {
                    pen.fill_with(frame.shade(Tint::LAYERS[index], colour)).fill_path_with_outline(path, outline_alpha);
                }
            })
        };
        if overlap > 0.0 { pen.clipped((left.round(), 0.0), (period, bottom), copy) } else { copy(pen) }
    }
}

pub fn draw(frame: &Frame) {
    let (pen, (width, bottom)) = (frame.pen, frame.size);
    let (top, height) = (frame.land_top, bottom - frame.land_top);
    let sky = pen.context.create_linear_gradient(0.0, top, 0.0, top + 0.8 * height);
    for (tint, at) in [(Tint::Sky, 0.0), (Tint::Horizon, 1.0)] {
        let _ = sky.add_color_stop(at, &pen.style.fill(frame.colour(tint)).to_string());
    }
    pen.context.set_fill_style_canvas_gradient(&sky);
    pen.context.fill_rect(0.0, top, width, height);
    let (sun, scale) = ((0.72 * width, top + 0.24 * height), (height / LAYER_SIZE.1).min(width / 100.0));
    pen.fill_with(frame.world().sun).alpha(0.25).circle(sun, 12.0 * scale).alpha(1.0).circle(sun, 8.0 * scale);
    for index in 0..Tint::LAYERS.len() {
        layer(frame, index, scale);
    }
}
