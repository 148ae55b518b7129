//! The hero: a small conductor with a baton, posed joint by joint. A unit is a tenth of its height.

use std::f64::consts::{PI, TAU};

use tessera_piano::Judge;
use tessera_piano::hero::{Action, Stance};
use tessera_piano::skin::{Colour, Sprite, Tint};

use super::frame::Frame;
use super::pen::{Pen, Point, ToColour};
use crate::games::piano::screens::wording;

pub const COAT: [&str; 2] = ["#7b53e6", "#5433b0"];
const TROUSERS: [&str; 2] = ["#2d2750", "#1d1936"];
pub const FACE: &str = "#ffd9b3";
pub const SCARF: &str = "#ff8a3d";
const GLOW: &str = "#fff2a8";
/// A ghost that leads by this much is well ahead.
const LEAD_POINTS: f64 = 600.0;
const STRIDE_MS: f64 = 380.0;
const BODY: &str = "M-1.3-3.3H1.3Q1.8-1.5 1.4 .4H-.6L-2.5 1.6Q-1.9-1-1.3-3.3Z";
const HAIR: &str = "M-2.1 .9Q-3.3-.4-2.2-1.5L-2.9-2.2-1.4-2.1-1.5-3-.1-2.4Q2.3-2.7 2.3-.6 1-.6 .4-1.3 0-.2-.8-.1L-1 1Z";

/// Angles are measured from straight down, and are positive towards the front. Each limb has two angles: one for its
/// upper part and one for its lower part.
#[derive(Clone, Copy)]
struct Pose {
    hip_height: f64,
    lean: f64,
    /// The limb on the far side comes first.
    legs: [[f64; 2]; 2],
    arms: [[f64; 2]; 2],
}

const STANDING: Pose =
    Pose { hip_height: 3.3, lean: 0.0, legs: [[-0.2, -0.2], [0.25, 0.1]], arms: [[-0.3, 0.1], [0.3, 1.3]] };

fn running(phase: f64) -> Pose {
    let leg = |phase: f64| [0.2 + 0.85 * phase.sin(), 0.85 * phase.sin() - 0.5 - 0.7 * phase.cos()];
    let arm = |phase: f64| [0.9 * phase.sin(), 0.9 * phase.sin() + 1.4];
    Pose {
        hip_height: 3.1 + 0.35 * phase.sin().abs(),
        lean: 0.2,
        legs: [leg(phase + PI), leg(phase)],
        arms: [arm(phase), arm(phase + PI)],
    }
}

fn pose(Stance { action, progress, .. }: Stance, now: f64) -> Pose {
    let (run, swell) = (running(now / STRIDE_MS * TAU), (progress * PI).sin());
    match action {
        Action::Stand => Pose { hip_height: 3.25 + 0.06 * (now / 300.0).sin(), ..STANDING },
        Action::Run => run,
        Action::Jump => Pose {
            hip_height: 3.3,
            lean: 0.25 - 0.3 * progress,
            legs: [[-0.6, -1.5], [1.4 - 0.8 * progress, 0.1]],
            arms: [[1.9, 2.4], [-1.2, -0.5]],
        },
        Action::Land => Pose {
            hip_height: 3.0 - 0.8 * swell,
            lean: 0.35,
            legs: [[0.5, -0.9], [1.1, -0.4]],
            arms: [[-0.9, -0.3], [0.7, 1.5]],
        },
        Action::Stumble => Pose {
            hip_height: 3.0 - swell,
            lean: 0.3 + 0.8 * swell,
            legs: [[-1.2, -1.9], [1.0, -0.3]],
            arms: [[9.0 * progress, 9.0 * progress + 0.5], [2.4 - 7.0 * progress, 2.8 - 7.0 * progress]],
        },
        Action::Attack => Pose { lean: 0.35 * swell, arms: [[-1.0, -0.4], [3.0 - 2.3 * progress.sqrt(); 2]], ..run },
        Action::Slide => {
            Pose { hip_height: 0.9, lean: -1.15, legs: [[1.9, 0.9], [1.55, 1.5]], arms: [[-1.2, -1.4], [0.6, 1.2]] }
        }
        Action::Shield => Pose { lean: 0.1, arms: [[1.2, 1.7], [1.4, 1.9]], ..run },
        Action::Fall => Pose {
            hip_height: 3.3 - 2.5 * (2.0 * progress).min(1.0),
            lean: -0.3,
            legs: [[1.8, 1.0], [1.5, 1.4]],
            arms: [[-0.7, -0.6], [-0.4, -0.3]],
        },
        Action::Cheer => Pose { hip_height: 3.3 + 2.0 * swell, arms: [[-2.5, -2.8], [2.5, 2.8]], ..STANDING },
    }
}

fn along((x, y): Point, angle: f64, length: f64) -> Point {
    (x + length * angle.sin(), y + length * angle.cos())
}

/// Paints a limb, and returns the position of its hand or foot.
fn limb(pen: Pen, from: Point, [upper, lower]: [f64; 2], length: f64, colour: impl ToColour) -> Point {
    let joint = along(from, upper, length);
    pen.stroke_with(colour, 1.05).line(&[from, joint, along(joint, lower, length)]);
    along(joint, lower, length)
}

fn face(pen: Pen, action: Action, complexion: Colour) {
    pen.fill_with(complexion)
        .circle((0.0, 0.0), 2.1)
        .fill_with("#ff9d8a")
        .circle((0.5, 0.9), 0.4)
        .fill_with("#3a2a24")
        .fill_path(HAIR);
    if matches!(action, Action::Stumble | Action::Fall) {
        pen.stroke_with("#3a2a24", 0.25).stroke_path("M.7-.3l.8.8M1.5-.3l-.8.8").circle((1.3, 1.3), 0.3);
    } else {
        pen.oval((1.15, 0.1), (0.27, 0.42), 0.0).stroke_with("#3a2a24", 0.2).stroke_path("M1 1.2q.4.3.8-.1");
    }
}

/// Paints the hero, from the skin's images if it has any. An action without an image borrows that for running, or else
/// that for standing.
fn figure(frame: &Frame, pen: Pen) {
    let candidates = [frame.stance.action, Action::Run, Action::Stand];
    match candidates.into_iter().find_map(|action| Some((action, frame.image(Sprite::Hero(action))?))) {
        Some((shown, image)) => figure_from_image(frame, pen, shown, image),
        None => built_in_figure(frame, pen),
    }
}

/// The image has the frames of the action `shown` in a row.
fn figure_from_image(frame: &Frame, pen: Pen, shown: Action, image: &web_sys::ImageBitmap) {
    let Stance { action, progress, .. } = frame.stance;
    let count = (image.width() / image.height()).max(1);
    let share = match shown {
        Action::Run if action == Action::Stand => 0.0,
        Action::Run => (frame.now / STRIDE_MS).rem_euclid(1.0),
        Action::Stand => (frame.now / 1000.0).rem_euclid(1.0),
        _ => progress,
    };
    // A borrowed image is turned, so that a slide or a fall still shows.
    let lean = if shown == action {
        0.0
    } else {
        pose(frame.stance, frame.now).lean - if action == Action::Fall { 1.2 * progress } else { 0.0 }
    };
    let index = ((share * f64::from(count)) as u32).min(count - 1);
    pen.transformed((0.0, 0.0), 1.0, lean, |pen| pen.image(image, (index, count), (-6.0, -12.0), (12.0, 12.0)));
}

fn built_in_figure(frame: &Frame, pen: Pen) {
    let Frame { stance, now, .. } = *frame;
    let coat = COAT.map(|shade| frame.shade(Tint::Coat, shade));
    let [complexion, scarf] = [Tint::Face, Tint::Scarf].map(|tint| frame.colour(tint));
    let Pose { hip_height, lean, legs, arms } = pose(stance, now);
    let hip = (0.0, -hip_height);
    let flutter = 0.5 * (now / 70.0).sin();
    let [shoulder, neck, head] = [2.7, 3.3, 5.0].map(|length| along(hip, PI - lean, length));
    let trail = if matches!(stance.action, Action::Stand | Action::Fall | Action::Cheer) {
        (-1.6, 2.2)
    } else {
        (-4.0, flutter)
    };
    pen.stroke_with(scarf, 0.8).curve(neck, (neck.0 - 2.0, neck.1 - flutter), (neck.0 + trail.0, neck.1 + trail.1));
    pen.fill_with(complexion).circle(limb(pen, shoulder, arms[0], 1.25, coat[1]), 0.55);
    for (leg, colour) in legs.into_iter().zip([TROUSERS[1], TROUSERS[0]]) {
        let foot = limb(pen, hip, leg, 1.5, colour);
        pen.fill_with("#f6f1e7").oval((foot.0 + 0.3, foot.1), (0.85, 0.5), -0.5 * leg[1]);
    }
    pen.transformed(hip, 1.0, lean, |pen| {
        pen.fill_with(coat[0]).fill_path(BODY).fill_with(scarf).oval((0.0, -3.2), (1.6, 0.6), 0.0);
    });
    pen.transformed(head, 1.0, 0.5 * lean, |pen| face(pen, stance.action, complexion));
    let hand = limb(pen, shoulder, arms[1], 1.25, coat[0]);
    let tip = along(hand, arms[1][1] + 0.4, 3.0);
    pen.stroke_with("#fffdf8", 0.35)
        .line(&[hand, tip])
        .fill_with(complexion)
        .circle(hand, 0.55)
        .fill_with(GLOW)
        .circle(tip, 0.4);
}

/// Paints the swing of an attack, the shield, or the dust of a landing or a slide.
fn action_effect(pen: Pen, Stance { action, progress, .. }: Stance) {
    match action {
        Action::Attack => {
            pen.alpha(1.0 - progress * progress).fill_with(GLOW).fill_path("M2-12Q12-9 7 0 9-8 2-12Z");
        }
        Action::Shield => {
            pen.alpha(0.25).fill_with("#9be8ff").circle((0.5, -5.0), 6.2);
            pen.alpha(0.95).stroke_with("#d8f7ff", 0.7).stroke_path("M3.6-10.4A6.2 6.2 0 0 1 3.6 .4");
        }
        Action::Land | Action::Slide => {
            pen.alpha(0.7 * (1.0 - progress)).fill_with("#ffffff");
            for distance in [1.0, 1.7, 2.4] {
                pen.circle((-distance * (1.5 + 2.0 * progress), -0.5 * distance * progress), 1.2 - 0.3 * distance);
            }
        }
        _ => {}
    }
}

pub fn draw(frame: &Frame) {
    frame.pen.transformed(frame.hero_feet(), 0.21 * frame.unit, 0.0, |pen| {
        figure(frame, pen);
        action_effect(pen, frame.stance);
    });
}

/// A ghost runs the same land at the same time, so it is drawn ahead or behind by its lead in points.
pub fn draw_ghost(frame: &Frame, ghost: &Judge) {
    let lead = (ghost.tally.points as f64 - frame.judge.tally.points as f64) / LEAD_POINTS;
    let ((x, y), unit) = (frame.hero_feet(), frame.unit);
    let x = (x + unit * (2.2 * lead.tanh() - 0.5)).max(0.8 * unit);
    frame.pen.transformed((x, y), 0.21 * unit, 0.0, |pen| figure(frame, pen.alpha(0.42)));
    let pen = frame.pen.unstyled().font((0.42 * unit).max(11.0)).fill_with("#ffffff").stroke_with("#1d1936", 3.0);
    if let Some(accuracy) = ghost.accuracy() {
        pen.outlined_text(&wording::percent(accuracy), (x, y - 2.55 * unit));
    }
}
