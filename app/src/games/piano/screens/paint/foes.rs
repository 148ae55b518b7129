//! What the left hand meets: monsters, beams and volleys. Each is drawn in tenths of a unit, from the ground.

use tessera_piano::skin::{Colour, Sprite, Tint};
use tessera_piano::{Hazard, Ms, Placed, hero};

use super::frame::Frame;
use super::land;
use super::pen::{Pen, Point, ToColour};

const SPARKS_MS: f64 = 380.0;
const SHOT_GAP_MS: Ms = 260;
const BODY: &str = "M-6-1Q-8-12 0-12T6-1Q3 1 2-1 0 1-2-1-3 1-6-1Z";
const HORNS: &str = "M-5-9-6.5-15-2-11ZM5-9 6.5-15 2-11Z";
const FLAME: &str = "M0-3.2Q5-4 11-2L6-.7 12 1 6 1.5 9 3Q4 4 0 3.2A3.2 3.2 0 0 1 0-3.2Z";

/// Paints sparks that fly from a point. `share` is how much of their time has passed.
pub fn sparks(frame: &Frame, centre: Point, size: f64, share: f64, colour: impl ToColour) {
    if !(0.0..1.0).contains(&share) || frame.appearance.reduces_motion {
        return;
    }
    frame.pen.alpha(1.0 - share).fill_with(colour);
    for (sin, cos) in (0..7).map(|index| (0.9 * f64::from(index) + 0.3).sin_cos()) {
        let (reach, side) = (size * share.sqrt(), 0.2 * size * (1.0 - 0.6 * share));
        frame.pen.rect((centre.0 + reach * cos - side / 2.0, centre.1 + reach * sin - side / 2.0), (side, side));
    }
    frame.pen.alpha(1.0);
}

/// Draws the skin's image of an obstacle, in a square whose bottom is at `foot`. Without an image it calls `built_in`.
fn image_or_drawing(frame: &Frame, pen: Pen, hazard: Hazard, (foot, side): (f64, f64), built_in: impl FnOnce(Pen)) {
    match frame.image(Sprite::Foe(hazard)) {
        Some(image) => pen.fitted_image(image, (0.0, foot), side),
        None => built_in(pen),
    }
}

fn flame(pen: Pen) {
    pen.fill_with("#ff7133").fill_path(FLAME).fill_with("#ffe27a").circle((0.0, 0.0), 2.1);
}

fn monster(pen: Pen, [body, shadow]: [Colour; 2]) {
    pen.fill_with("#fff3d6").fill_path(HORNS).fill_with(body).fill_path(BODY).fill_with(shadow).oval(
        (-1.0, -3.6),
        (3.0, 1.4),
        0.0,
    );
    pen.fill_with("#ffffff")
        .circle((-3.2, -7.4), 1.8)
        .circle((1.0, -7.4), 1.8)
        .fill_path("M-3-4.7l.8 1.7.8-1.7zM-.4-4.7l.8 1.7.8-1.7z");
    pen.fill_with("#1d1936")
        .circle((-3.8, -7.2), 0.9)
        .circle((0.4, -7.2), 0.9)
        .stroke_with(shadow, 0.8)
        .stroke_path("M-5.4-10-2-8.6M3.2-10-.2-8.6");
}

fn beam(pen: Pen) {
    pen.stroke_with("#5b4a3d", 0.6).stroke_path("M-4-17V-120M4-17V-120");
    pen.fill_with("#cfd4df").fill_path("M-6.5-13l1.5 3.5 1.5-3.5zM-1.5-13 0-9.5 1.5-13zM3.5-13 5-9.5 6.5-13z");
    pen.fill_with("#8d5c36")
        .rounded_rect((-8.0, -18.5), (16.0, 6.0), [3.0; 2])
        .fill_with("#ffd95e")
        .fill_path("M-5-18.5h2l-2 6h-2zM.5-18.5h2l-2 6h-2zM5.5-18.4l1.3.7-1.8 5.2h-2z");
}

/// Returns the point on the ground that is `ahead` units past where the hero will be at a time.
fn foot_position(frame: &Frame, at: Ms, ahead: f64) -> Point {
    let x = frame.x(at) + ahead * frame.unit;
    (x, frame.ground_y(hero::ground(frame.level, at)) + land::depth_below_place(frame, x))
}

fn volley(frame: &Frame, placed: &Placed<Hazard>, shielded_until: Option<Ms>) {
    let [from, to] = frame.visible_times();
    let first = placed.at + (from - placed.at).max(0) / SHOT_GAP_MS * SHOT_GAP_MS;
    let last = (placed.end - SHOT_GAP_MS).clamp(placed.at, to.max(placed.at));
    for (at, row) in (first..=last).step_by(SHOT_GAP_MS as usize).map(|at| (at, (at - placed.at) / SHOT_GAP_MS % 3)) {
        let (x, ground) = foot_position(frame, at, 1.5);
        let (y, shield) =
            (ground - [1.1, 1.55, 0.7][row as usize] * frame.unit, frame.hero_feet().0 + 1.5 * frame.unit);
        if x < shield && shielded_until.is_some_and(|until| at <= until) {
            sparks(frame, (shield, y), 0.7 * frame.unit, (shield - x) / frame.pixels_per_ms / 220.0, "#ffb347");
        } else {
            let draw = |pen: Pen| image_or_drawing(frame, pen, Hazard::Volley, (5.0, 10.0), flame);
            frame.pen.transformed((x, y), 0.075 * frame.unit, 0.0, draw);
        }
    }
}

pub fn draw(frame: &Frame) {
    let [from, to] = frame.visible_times();
    let unit = frame.unit;
    for placed in Placed::during(&frame.level.hazards, from - 600, to) {
        let meeting = hero::meeting(placed, frame.judge);
        let beaten_at = meeting.and_then(|(at, is_beaten)| is_beaten.then_some(at));
        let (x, y) = foot_position(frame, placed.at, 0.7);
        match (placed.what, beaten_at) {
            (Hazard::Monster, Some(beaten_at)) => {
                let share = (frame.now - f64::from(beaten_at)) / SPARKS_MS;
                sparks(frame, (x, y - 0.6 * unit), 1.3 * unit, share, frame.colour(Tint::Monster));
            }
            (Hazard::Monster, None) => {
                let hop = 0.15 * unit * frame.wave(600.0).abs();
                let built_in = |pen: Pen| monster(pen, frame.world().monster.map(|it| frame.shade(Tint::Monster, it)));
                let draw = |pen: Pen| image_or_drawing(frame, pen, Hazard::Monster, (0.0, 16.0), built_in);
                frame.pen.transformed((x, y - hop), 0.085 * unit, 0.0, draw);
            }
            (Hazard::Beam, _) => {
                // A beam comes down from above as the land rises from below.
                let draw = |pen: Pen| image_or_drawing(frame, pen, Hazard::Beam, (-9.5, 16.0), beam);
                frame.pen.transformed((x, y - 2.0 * land::depth_below_place(frame, x)), 0.1 * unit, 0.0, draw);
            }
            (Hazard::Volley, _) => {
                let dropped_at = placed.cue.and_then(|cue| frame.judge.marks[cue].dropped_at);
                volley(frame, placed, beaten_at.map(|_| dropped_at.unwrap_or(Ms::MAX)));
            }
        }
        if let Some(cue) = placed.cue.filter(|_| meeting.is_none()) {
            let (ahead, above) = [(0.0, 1.85), (0.0, 2.45), (0.8, 1.95)][placed.what as usize];
            frame.key_caps(&[cue], (x + ahead * unit, y - above * unit), (0.75 * unit).max(15.0));
        }
    }
}
