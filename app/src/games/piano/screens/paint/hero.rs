//! The hero: a small conductor with a baton, posed joint by joint. A unit is a tenth of its height.

use std::f64::consts::{PI, TAU};

use tessera_piano::Judge;
use tessera_piano::hero::{Action, Stance};
use tessera_piano::skin::{Colour, Sprite, Tint};

use super::Frame;
use super::pen::{Ink, Pen, Point};
use crate::games::piano::screens::words;

pub const COAT: [&str; 2] = ["#7b53e6", "#5433b0"];
const TROUSERS: [&str; 2] = ["#2d2750", "#1d1936"];
pub const SKIN: &str = "#ffd9b3";
pub const SCARF: &str = "#ff8a3d";
const GLOW: &str = "#fff2a8";
/// A ghost that leads by this much is well ahead.
const LEAD_POINTS: f64 = 600.0;
const STRIDE_MS: f64 = 380.0;
const BODY: &str = "M-1.3-3.3H1.3Q1.8-1.5 1.4 .4H-.6L-2.5 1.6Q-1.9-1-1.3-3.3Z";
const HAIR: &str = "M-2.1 .9Q-3.3-.4-2.2-1.5L-2.9-2.2-1.4-2.1-1.5-3-.1-2.4Q2.3-2.7 2.3-.6 1-.6 .4-1.3 0-.2-.8-.1L-1 1Z";

/// Angles are from straight down, and positive towards the front. A limb has its upper part's and its lower part's.
#[derive(Clone, Copy)]
struct Pose {
    hip: f64,
    lean: f64,
    /// The far one, and the near one.
    legs: [[f64; 2]; 2],
    arms: [[f64; 2]; 2],
}

const STANDING: Pose = Pose { hip: 3.3, lean: 0.0, legs: [[-0.2, -0.2], [0.25, 0.1]], arms: [[-0.3, 0.1], [0.3, 1.3]] };

fn running(phase: f64) -> Pose {
    let leg = |phase: f64| [0.2 + 0.85 * phase.sin(), 0.85 * phase.sin() - 0.5 - 0.7 * phase.cos()];
    let arm = |phase: f64| [0.9 * phase.sin(), 0.9 * phase.sin() + 1.4];
    Pose {
        hip: 3.1 + 0.35 * phase.sin().abs(),
        lean: 0.2,
        legs: [leg(phase + PI), leg(phase)],
        arms: [arm(phase), arm(phase + PI)],
    }
}

fn pose(Stance { action, progress, .. }: Stance, now: f64) -> Pose {
    let (run, swell) = (running(now / STRIDE_MS * TAU), (progress * PI).sin());
    match action {
        Action::ImportSession => Pose { hip: 3.25 + 0.06 * (now / 300.0).sin(), ..STANDING },
        Action::Run => run,
        Action::Jump => Pose {
            hip: 3.3,
            lean: 0.25 - 0.3 * progress,
            legs: [[-0.6, -1.5], [1.4 - 0.8 * progress, 0.1]],
            arms: [[1.9, 2.4], [-1.2, -0.5]],
        },
        Action::Land => Pose {
            hip: 3.0 - 0.8 * swell,
            lean: 0.35,
            legs: [[0.5, -0.9], [1.1, -0.4]],
            arms: [[-0.9, -0.3], [0.7, 1.5]],
        },
        Action::Stumble => Pose {
            hip: 3.0 - swell,
            lean: 0.3 + 0.8 * swell,
            legs: [[-1.2, -1.9], [1.0, -0.3]],
            arms: [[9.0 * progress, 9.0 * progress + 0.5], [2.4 - 7.0 * progress, 2.8 - 7.0 * progress]],
        },
        Action::Attack => Pose { lean: 0.35 * swell, arms: [[-1.0, -0.4], [3.0 - 2.3 * progress.sqrt(); 2]], ..run },
        Action::Slide => {
            Pose { hip: 0.9, lean: -1.15, legs: [[1.9, 0.9], [1.55, 1.5]], arms: [[-1.2, -1.4], [0.6, 1.2]] }
        }
        Action::Shield => Pose { lean: 0.1, arms: [[1.2, 1.7], [1.4, 1.9]], ..run },
        Action::Fall => Pose {
            hip: 3.3 - 2.5 * (2.0 * progress).min(1.0),
            lean: -0.3,
            legs: [[1.8, 1.0], [1.5, 1.4]],
            arms: [[-0.7, -0.6], [-0.4, -0.3]],
        },
        Action::Cheer => Pose { hip: 3.3 + 2.0 * swell, arms: [[-2.5, -2.8], [2.5, 2.8]], ..STANDING },
    }
}

fn along((x, y): Point, angle: f64, length: f64) -> Point {
    (x + length * angle.sin(), y + length * angle.cos())
}

/// Returns its end.
fn limb(pen: Pen, from: Point, [upper, lower]: [f64; 2], length: f64, colour: impl Ink) -> Point {
    let joint = along(from, upper, length);
    pen.nib(colour, 1.05).line(&[from, joint, along(joint, lower, length)]);
    along(joint, lower, length)
}

fn face(pen: Pen, action: Action, skin: Colour) {
    pen.ink(skin).disc((0.0, 0.0), 2.1).ink("#ff9d8a").disc((0.5, 0.9), 0.4).ink("#3a2a24").shape(HAIR);
    if matches!(action, Action::Stumble | Action::Fall) {
        pen.nib("#3a2a24", 0.25).outline("M.7-.3l.8.8M1.5-.3l-.8.8").disc((1.3, 1.3), 0.3);
    } else {
        pen.oval((1.15, 0.1), (0.27, 0.42), 0.0).nib("#3a2a24", 0.2).outline("M1 1.2q.4.3.8-.1");
    }
}

/// The skin's frames for an action. Without any, those for running or standing serve.
fn frames(frame: &Frame, pen: Pen) -> Option<()> {
    let Stance { action, progress, .. } = frame.stance;
    let (shown, image) = [action, Action::Run, Action::ImportSession]
        .into_iter()
        .find_map(|it| Some((it, frame.image(Sprite::Hero(it))?)))?;
    let count = (image.width() / image.height()).max(1);
    let share = match shown {
        Action::Run if action == Action::ImportSession => 0.0,
        Action::Run => (frame.now / STRIDE_MS).rem_euclid(1.0),
        Action::ImportSession => (frame.now / 1000.0).rem_euclid(1.0),
        _ => progress,
    };
    // A borrowed image is turned, so that a slide or a fall still shows.
    let lean = if shown == action {
        0.0
    } else {
        pose(frame.stance, frame.now).lean - if action == Action::Fall { 1.2 * progress } else { 0.0 }
    };
    let index = ((share * f64::from(count)) as u32).min(count - 1);
    pen.at((0.0, 0.0), 1.0, lean, |pen| pen.image(image, (index, count), (-6.0, -12.0), (12.0, 12.0)));
    Some(())
}

fn figure(frame: &Frame, pen: Pen) {
    if frames(frame, pen).is_some() {
        return;
    }
    let (stance, now, coat) = (frame.stance, frame.now, COAT.map(|shade| frame.shade(Tint::Coat, shade)));
    let [skin, scarf] = [Tint::Face, Tint::Scarf].map(|tint| frame.colour(tint));
    let Pose { hip, lean, legs, arms } = pose(stance, now);
    let (hip, flutter) = ((0.0, -hip), 0.5 * (now / 70.0).sin());
    let [shoulder, neck, head] = [2.7, 3.3, 5.0].map(|length| along(hip, PI - lean, length));
    let trail = if matches!(stance.action, Action::ImportSession | Action::Fall | Action::Cheer) {
        (-1.6, 2.2)
    } else {
        (-4.0, flutter)
    };
    pen.nib(scarf, 0.8).curve(neck, (neck.0 - 2.0, neck.1 - flutter), (neck.0 + trail.0, neck.1 + trail.1));
    pen.ink(skin).disc(limb(pen, shoulder, arms[0], 1.25, coat[1]), 0.55);
    for (leg, colour) in legs.into_iter().zip([TROUSERS[1], TROUSERS[0]]) {
        let foot = limb(pen, hip, leg, 1.5, colour);
        pen.ink("#f6f1e7").oval((foot.0 + 0.3, foot.1), (0.85, 0.5), -0.5 * leg[1]);
    }
    pen.at(hip, 1.0, lean, |pen| _ = pen.ink(coat[0]).shape(BODY).ink(scarf).oval((0.0, -3.2), (1.6, 0.6), 0.0));
    pen.at(head, 1.0, 0.5 * lean, |pen| face(pen, stance.action, skin));
    let hand = limb(pen, shoulder, arms[1], 1.25, coat[0]);
    let tip = along(hand, arms[1][1] + 0.4, 3.0);
    pen.nib("#fffdf8", 0.35).line(&[hand, tip]).ink(skin).disc(hand, 0.55).ink(GLOW).disc(tip, 0.4);
}

fn effects(pen: Pen, Stance { action, progress, .. }: Stance) {
    match action {
        Action::Attack => _ = pen.alpha(1.0 - progress * progress).ink(GLOW).shape("M2-12Q12-9 7 0 9-8 2-12Z"),
        Action::Shield => {
            _ = pen
                .alpha(0.25)
                .ink("#9be8ff")
                .disc((0.5, -5.0), 6.2)
                .alpha(0.95)
                .nib("#d8f7ff", 0.7)
                .outline("M3.6-10.4A6.2 6.2 0 0 1 3.6 .4")
        }
        Action::Land | Action::Slide => {
            pen.alpha(0.7 * (1.0 - progress)).ink("#ffffff");
            [1.0, 1.7, 2.4]
                .into_iter()
                .for_each(|far| _ = pen.disc((-far * (1.5 + 2.0 * progress), -0.5 * far * progress), 1.2 - 0.3 * far));
        }
        _ => {}
    }
}

pub fn draw(frame: &Frame) {
    frame.pen.at(frame.hero(), 0.21 * frame.unit, 0.0, |pen| {
        figure(frame, pen);
        effects(pen, frame.stance);
    });
}

/// A ghost runs the same land at the same time, so it is drawn ahead or behind by its lead in points.
pub fn draw_ghost(frame: &Frame, ghost: &Judge) {
    let lead = (ghost.tally.points as f64 - frame.judge.tally.points as f64) / LEAD_POINTS;
    let ((x, y), unit) = (frame.hero(), frame.unit);
    let x = (x + unit * (2.2 * lead.tanh() - 0.5)).max(0.8 * unit);
    frame.pen.at((x, y), 0.21 * unit, 0.0, |pen| figure(frame, pen.alpha(0.42)));
    let pen = frame.pen.plain().font((0.42 * unit).max(11.0)).ink("#ffffff").nib("#1d1936", 3.0);
    pen.edged_text(&words::percent(ghost.tally.accuracy()), (x, y - 2.55 * unit));
}
