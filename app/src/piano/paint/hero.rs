//! The hero: a small conductor with a baton, posed joint by joint. A unit is a tenth of its height.

use std::f64::consts::{PI, TAU};

use tessera_engine::piano::hero::{Action, Stance};

use super::Frame;
use super::pen::{Pen, Point};

const COAT: [&str; 2] = ["#7b53e6", "#5433b0"];
const TROUSERS: [&str; 2] = ["#2d2750", "#1d1936"];
const SKIN: &str = "#ffd9b3";
const SCARF: &str = "#ff8a3d";
const GLOW: &str = "#fff2a8";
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
        Action::Stand => Pose { hip: 3.25 + 0.06 * (now / 300.0).sin(), ..STANDING },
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
fn limb(pen: Pen, from: Point, [upper, lower]: [f64; 2], length: f64, colour: &'static str) -> Point {
    let joint = along(from, upper, length);
    pen.nib(colour, 1.05).line(&[from, joint, along(joint, lower, length)]);
    along(joint, lower, length)
}

fn face(pen: Pen, action: Action) {
    pen.ink(SKIN).disc((0.0, 0.0), 2.1).ink("#ff9d8a").disc((0.5, 0.9), 0.4).ink("#3a2a24").shape(HAIR);
    if matches!(action, Action::Stumble | Action::Fall) {
        pen.nib("#3a2a24", 0.25).outline("M.7-.3l.8.8M1.5-.3l-.8.8").disc((1.3, 1.3), 0.3);
    } else {
        pen.oval((1.15, 0.1), (0.27, 0.42), 0.0).nib("#3a2a24", 0.2).outline("M1 1.2q.4.3.8-.1");
    }
}

fn figure(pen: Pen, stance: Stance, now: f64) {
    let Pose { hip, lean, legs, arms } = pose(stance, now);
    let (hip, flutter) = ((0.0, -hip), 0.5 * (now / 70.0).sin());
    let [shoulder, neck, head] = [2.7, 3.3, 5.0].map(|length| along(hip, PI - lean, length));
    let trail = if matches!(stance.action, Action::Stand | Action::Fall | Action::Cheer) {
        (-1.6, 2.2)
    } else {
        (-4.0, flutter)
    };
    pen.nib(SCARF, 0.8).curve(neck, (neck.0 - 2.0, neck.1 - flutter), (neck.0 + trail.0, neck.1 + trail.1));
    pen.ink(SKIN).disc(limb(pen, shoulder, arms[0], 1.25, COAT[1]), 0.55);
    for (leg, colour) in legs.into_iter().zip([TROUSERS[1], TROUSERS[0]]) {
        let foot = limb(pen, hip, leg, 1.5, colour);
        pen.ink("#f6f1e7").oval((foot.0 + 0.3, foot.1), (0.85, 0.5), -0.5 * leg[1]);
    }
    pen.at(hip, 1.0, lean, |pen| _ = pen.ink(COAT[0]).shape(BODY).ink(SCARF).oval((0.0, -3.2), (1.6, 0.6), 0.0));
    pen.at(head, 1.0, 0.5 * lean, |pen| face(pen, stance.action));
    let hand = limb(pen, shoulder, arms[1], 1.25, COAT[0]);
    let tip = along(hand, arms[1][1] + 0.4, 3.0);
    pen.nib("#fffdf8", 0.35).line(&[hand, tip]).ink(SKIN).disc(hand, 0.55).ink(GLOW).disc(tip, 0.4);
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
        figure(pen, frame.stance, frame.now);
        effects(pen, frame.stance);
    });
}
