//! What the left hand meets: monsters, beams and volleys. Each is drawn in tenths of a unit, from the ground.

use tessera_piano::skin::{Colour, Sprite, Tint};
use tessera_piano::{Hazard, Ms, Placed, hero};

use super::pen::{Ink, Pen, Point};
use super::{Frame, land};

const BURST_MS: f64 = 380.0;
const SHOT_GAP_MS: Ms = 260;
const BODY: &str = "M-6-1Q-8-12 0-12T6-1Q3 1 2-1 0 1-2-1-3 1-6-1Z";
const HORNS: &str = "M-5-9-6.5-15-2-11ZM5-9 6.5-15 2-11Z";
const FLAME: &str = "M0-3.2Q5-4 11-2L6-.7 12 1 6 1.5 9 3Q4 4 0 3.2A3.2 3.2 0 0 1 0-3.2Z";

/// Sparks that fly from a point, for a share of their time.
pub fn burst(frame: &Frame, centre: Point, size: f64, share: f64, colour: impl Ink) {
    if !(0.0..1.0).contains(&share) || frame.look.is_calm {
        return;
    }
    frame.pen.alpha(1.0 - share).ink(colour);
    for (sin, cos) in (0..7).map(|index| (0.9 * f64::from(index) + 0.3).sin_cos()) {
        let (reach, side) = (size * share.sqrt(), 0.2 * size * (1.0 - 0.6 * share));
        frame.pen.rect((centre.0 + reach * cos - side / 2.0, centre.1 + reach * sin - side / 2.0), (side, side));
    }
    frame.pen.alpha(1.0);
}

/// Draws the skin's image of an obstacle in a square with its foot at a height, or else what `usual` draws.
fn foe(frame: &Frame, hazard: Hazard, (foot, side): (f64, f64), usual: impl FnOnce(Pen)) -> impl FnOnce(Pen) {
    let image = frame.image(Sprite::Foe(hazard));
    move |pen| image.map_or_else(|| usual(pen), |image| pen.figure(image, (0.0, foot), side))
}

fn monster(pen: Pen, [body, shadow]: [Colour; 2]) {
    pen.ink("#fff3d6").shape(HORNS).ink(body).shape(BODY).ink(shadow).oval((-1.0, -3.6), (3.0, 1.4), 0.0);
    pen.ink("#ffffff")
        .disc((-3.2, -7.4), 1.8)
        .disc((1.0, -7.4), 1.8)
        .shape("M-3-4.7l.8 1.7.8-1.7zM-.4-4.7l.8 1.7.8-1.7z");
    pen.ink("#1d1936")
        .disc((-3.8, -7.2), 0.9)
        .disc((0.4, -7.2), 0.9)
        .nib(shadow, 0.8)
        .outline("M-5.4-10-2-8.6M3.2-10-.2-8.6");
}

fn beam(pen: Pen) {
    pen.nib("#5b4a3d", 0.6).outline("M-4-17V-120M4-17V-120");
    pen.ink("#cfd4df").shape("M-6.5-13l1.5 3.5 1.5-3.5zM-1.5-13 0-9.5 1.5-13zM3.5-13 5-9.5 6.5-13z");
    pen.ink("#8d5c36")
        .slab((-8.0, -18.5), (16.0, 6.0), [3.0; 2])
        .ink("#ffd95e")
        .shape("M-5-18.5h2l-2 6h-2zM.5-18.5h2l-2 6h-2zM5.5-18.4l1.3.7-1.8 5.2h-2z");
}

/// Where something stands that the hero meets at a time.
fn footing(frame: &Frame, at: Ms, ahead: f64) -> Point {
    let x = frame.x(at) + ahead * frame.unit;
    (x, frame.ground(hero::ground(frame.level, at)) + land::sunk(frame, x))
}

fn volley(frame: &Frame, placed: &Placed<Hazard>, shielded_until: Option<Ms>) {
    let [from, to] = frame.seen();
    let first = placed.at + (from - placed.at).max(0) / SHOT_GAP_MS * SHOT_GAP_MS;
    let last = (placed.end - SHOT_GAP_MS).clamp(placed.at, to.max(placed.at));
    for (at, row) in (first..=last).step_by(SHOT_GAP_MS as usize).map(|at| (at, (at - placed.at) / SHOT_GAP_MS % 3)) {
        let (x, ground) = footing(frame, at, 1.5);
        let (y, shield) = (ground - [1.1, 1.55, 0.7][row as usize] * frame.unit, frame.hero().0 + 1.5 * frame.unit);
        if x < shield && shielded_until.is_some_and(|until| at <= until) {
            burst(frame, (shield, y), 0.7 * frame.unit, (shield - x) / frame.speed / 220.0, "#ffb347");
        } else {
            let flame = |pen: Pen| _ = pen.ink("#ff7133").shape(FLAME).ink("#ffe27a").disc((0.0, 0.0), 2.1);
            frame.pen.at((x, y), 0.075 * frame.unit, 0.0, foe(frame, Hazard::Volley, (5.0, 10.0), flame));
        }
    }
}

pub fn draw(frame: &Frame) {
    let [from, to] = frame.seen();
    for placed in Placed::during(&frame.level.hazards, from - 600, to) {
        let (met, unit) = (hero::meeting(placed, frame.judge), frame.unit);
        let (beaten, at) = (met.filter(|met| met.1).map(|met| met.0), footing(frame, placed.at, 0.7));
        match (placed.what, beaten) {
            (Hazard::Monster, Some(when)) => {
                burst(
                    frame,
                    (at.0, at.1 - 0.6 * unit),
                    1.3 * unit,
                    (frame.now - f64::from(when)) / BURST_MS,
                    frame.colour(Tint::Monster),
                );
            }
            (Hazard::Monster, None) => {
                let hop = 0.15 * unit * frame.wave(600.0).abs();
                frame.pen.at(
                    (at.0, at.1 - hop),
                    0.085 * unit,
                    0.0,
                    foe(frame, Hazard::Monster, (0.0, 16.0), |pen| {
                        monster(pen, frame.world().fiend.map(|it| frame.shade(Tint::Monster, it)))
                    }),
                );
            }
            (Hazard::Beam, _) => frame.pen.at(
                (at.0, at.1 - 2.0 * land::sunk(frame, at.0)),
                0.1 * unit,
                0.0,
                foe(frame, Hazard::Beam, (-9.5, 16.0), beam),
            ),
            (Hazard::Volley, _) => {
                let dropped = placed.cue.and_then(|cue| frame.judge.marks[cue].dropped_at);
                volley(frame, placed, beaten.map(|_| dropped.unwrap_or(Ms::MAX)));
            }
        }
        if let Some(cue) = placed.cue.filter(|_| met.is_none()) {
            let (ahead, above) = [(0.0, 1.85), (0.0, 2.45), (0.8, 1.95)][placed.what as usize];
            frame.key_cap(&[cue], (at.0 + ahead * unit, at.1 - above * unit), (0.75 * unit).max(15.0));
        }
    }
}
