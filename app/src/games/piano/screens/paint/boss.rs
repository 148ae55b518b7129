//! A boss fight: the boss, the phrase to play, the blows, and the health of both sides.

use tessera_piano::skin::Sprite;
use tessera_piano::{FULL_HEALTH, Fight, GOOD_MS, hero};

use super::foes;
use super::frame::Frame;
use super::pen::Point;
use super::worlds::Drawing;

const ENTRY_MS: f64 = 1500.0;
const BLOW_MS: f64 = 520.0;
const EXIT_MS: f64 = 1100.0;
/// A ring closes on a key over this time.
const RING_MS: f64 = 600.0;

/// Each world has one boss, 40 units across: a drum major, a gong dragon and a troll king.
pub const BOSSES: [Drawing; 3] = [
    &[
        ("M-14 2-25-12l2-2L-12-2ZM14 2 25-12l-2-2L12-2ZM-9 16h5v6h-8zM9 16H4v6h8z", "#6b4326"),
        ("M-28-15a4 4 0 1 0 8 0 4 4 0 1 0-8 0M20-15a4 4 0 1 0 8 0 4 4 0 1 0-8 0", "#fff3d6"),
        ("M-16-10V13Q0 22 16 13V-10Z", "#d6394a"),
        ("M-16 11Q0 20 16 11v3Q0 23-16 14ZM-17-10a17 6 0 1 0 34 0 17 6 0 1 0-34 0", "#ffcf4d"),
        ("M-14-11a14 4 0 1 0 28 0 14 4 0 1 0-28 0M-12-1l9 3q-1 4-5 4t-4-7M9-1 0 2q1 4 5 4t4-7", "#fffdf8"),
        (
            "M-9.5 3a1.6 1.6 0 1 0 3.2 0 1.6 1.6 0 1 0-3.2 0M2 3a1.6 1.6 0 1 0 3.2 0 1.6 1.6 0 1 0-3.2 0\
             M-9 12Q-1 6 7 12-1 14-9 12M-6-11l1-13H5l1 13Q0-9-6-11",
            "#2a1f3d",
        ),
        ("M0-24Q-4-31 1-33 4-29 0-24M-2-18a2 2 0 1 0 4 0 2 2 0 1 0-4 0", "#ffcf4d"),
    ],
    &[
        ("M2 6Q22 0 20 12 18 18 26 17 30 15 30 10 34 24 22 24 8 24 12 13 6 16-2 14Z", "#1f8f7a"),
        ("M4-12l8-4-1 6 8-1-4 6 7 3-7 3 4 6-8-1v6L3 8Z", "#e8503f"),
        ("M-6-12-2-22l-3-4 2-1 3 3 3-5 2 1-5 16ZM2-11l7-9v-5h2l.5 4 5-2 .5 2L6-9Z", "#ffcf4d"),
        ("M-24-2Q-25-8-19-7L-11-8Q-6-16 4-13 13-9 11 2 9 13-4 14L-19 12Q-23 10-19 8L-8 6-21 3Q-24 2-24-2Z", "#2fb596"),
        ("M-19 3l1.5 4 2-3.5zM-14 4l1.5 3 1.5-2.3zM-9-7l10-1q0 6-5 6t-5-5", "#fffdf8"),
        ("M-7-5a1.7 1.7 0 1 0 3.4 0 1.7 1.7 0 1 0-3.4 0M-21.5-4a1 1 0 1 0 2 0 1 1 0 1 0-2 0", "#2a1f3d"),
        ("M-18-1Q-30 0-30 12-27 3-18 .5ZM-10-8 3-12 2-8ZM-8 13l3 8 2-5 3 4 1-7Z", "#ffcf4d"),
    ],
    &[
        ("M-19 22Q-22 2-10 0H10Q22 2 19 22Z", "#a3324f"),
        ("M-12-8-24-13Q-21-2-12 0ZM12-8 24-13Q21-2 12 0ZM-14-4Q-14-17 0-17T14-4Q16 13 0 13T-14-4", "#7d9a6a"),
        ("M-11 6Q-9 21 0 23 9 21 11 6 0 13-11 6M-11-8l8 2q-1 4-4 4t-4-6M9-8 1-6q1 4 4 4t4-6", "#eceaf5"),
        (
            "M-9-5a1.4 1.4 0 1 0 2.8 0 1.4 1.4 0 1 0-2.8 0M2.5-5a1.4 1.4 0 1 0 2.8 0 1.4 1.4 0 1 0-2.8 0\
             M-9 7Q-1 3 8 7-1 11-9 7",
            "#2a1f3d",
        ),
        ("M-1-6Q-9 3-3 4 4 4-1-6", "#5d7a4e"),
        ("M-8 8-9 1-5 7ZM7 8 8 1 4 7Z", "#fff3d6"),
        ("M-11-13-13-26-6-20 0-29 6-20 13-26 11-13Q0-17-11-13", "#ffcf4d"),
    ],
];

/// Returns the fight that is on screen, with its index.
pub fn visible_fight<'a>(frame: &Frame<'a>) -> Option<(usize, &'a Fight)> {
    let fights = &frame.level.chart.fights;
    let index =
        fights.partition_point(|fight| f64::from(fight.span.start) - ENTRY_MS <= frame.line_time).checked_sub(1)?;
    (frame.line_time < f64::from(fights[index].span.end) + EXIT_MS).then(|| (index, &fights[index]))
}

fn health_bar(frame: &Frame, left: f64, width: f64, health: i32, colour: &'static str, name: &str) {
    let (top, height) = (frame.land_top + 8.0, (0.5 * frame.unit).clamp(14.0, 20.0));
    let filled = (width - 4.0) * f64::from(health) / f64::from(FULL_HEALTH);
    let pen = frame.pen.fill_with("#1d1936b3").rounded_rect((left, top), (width, height), [height; 2]);
    pen.fill_with(colour).rounded_rect((left + 2.0, top + 2.0), (filled, height - 4.0), [height; 2]);
    pen.font(0.7 * height)
        .fill_with("#ffffff")
        .stroke_with("#1d1936", 2.5)
        .outlined_text(name, (left + width / 2.0, top + height / 2.0 + 0.5));
}

/// Paints the keys of the next phrase, with a ring that closes on each as its beat comes.
fn next_phrase(frame: &Frame, fight: &Fight) {
    let chart = &frame.level.chart;
    let phrases = &chart.phrases[fight.phrases.clone()];
    let is_past =
        |cue: usize| frame.judge.marks[cue].grade.is_some() && f64::from(chart.cues[cue].at + GOOD_MS / 2) < frame.now;
    let Some(phrase) = phrases.get(phrases.partition_point(|phrase| is_past(phrase.cues.end - 1))) else { return };
    let cues: Vec<usize> = phrase.cues.clone().collect();
    let beats: Vec<&[usize]> = cues.chunk_by(|&a, &b| chart.cues[a].at == chart.cues[b].at).collect();
    let step = (frame.size.0 / (beats.len() + 1) as f64).min(1.9 * frame.unit).max(24.0);
    let (size, y) = (0.62 * step, frame.land_top + 30.0 + 0.55 * step);
    for (beat, place) in beats.iter().zip(0..) {
        let centre = (frame.size.0 / 2.0 + step * (f64::from(place) - (beats.len() - 1) as f64 / 2.0), y);
        let time_left = (f64::from(chart.cues[beat[0]].at) - frame.now) / RING_MS;
        if (0.0..1.0).contains(&time_left) {
            let radius = size * (0.62 + 0.7 * time_left);
            frame.pen.alpha(1.2 - time_left).stroke_with("#ffffff", 2.5).ring(centre, radius).alpha(1.0);
        }
        frame.key_caps(beat, centre, size);
    }
}

fn blow(frame: &Frame, from: Point, to: Point, share: f64, colour: &'static str) {
    let flown = 2.5 * share;
    if flown < 1.0 {
        let at = |flown: f64| (from.0 + (to.0 - from.0) * flown, from.1 + (to.1 - from.1) * flown);
        frame
            .pen
            .stroke_with(colour, 0.22 * frame.unit)
            .line(&[at((flown - 0.3).max(0.0)), at(flown)])
            .fill_with("#ffffff")
            .circle(at(flown), 0.26 * frame.unit);
    }
    foes::sparks(frame, to, 1.8 * frame.unit, (flown - 1.0) / 1.5, colour);
}

pub fn draw(frame: &Frame, (index, fight): (usize, &Fight)) {
    let Frame { pen, unit, size: (width, _), .. } = *frame;
    let health = frame.judge.bosses[index].health;
    let exchange = hero::exchange(frame.judge, frame.now, BLOW_MS.max(if health == 0 { EXIT_MS } else { 0.0 }));
    let away = ((f64::from(fight.span.start) - frame.line_time) / ENTRY_MS)
        .max((frame.line_time - f64::from(fight.span.end)) / EXIT_MS)
        .max(0.0);
    let size = unit.min(width / 15.0);
    let centre =
        (width - 2.4 * size + 6.0 * size * away * away, frame.ground_y(3.0) - size + 0.2 * size * frame.wave(1400.0));
    let fallen = if health > 0 { 0.0 } else { exchange.map_or(1.0, |(_, since, _)| since / EXIT_MS) };
    let recoil = match exchange {
        Some((_, since, true)) => (1.0 - (since / BLOW_MS - 0.5).abs() * 4.0).max(0.0),
        _ => 0.0,
    };
    let position = (centre.0 + 0.4 * unit * recoil, centre.1 + 5.0 * unit * fallen * fallen);
    pen.transformed(position, 0.075 * size, 0.3 * recoil + 2.0 * fallen, |pen| {
        pen.alpha(1.0 - fallen);
        if let Some(image) = frame.image(Sprite::Boss) {
            pen.fitted_image(image, (0.0, 24.0), 56.0);
        } else {
            for &(path, colour) in BOSSES[frame.layout.world] {
                pen.fill_with(colour).fill_path(path);
            }
        }
    });
    if let Some((_, since, is_won)) = exchange {
        let chest = (frame.hero_feet().0, frame.hero_feet().1 - 1.1 * unit);
        let (from, to, colour) = if is_won { (chest, centre, "#ffd95e") } else { (centre, chest, "#ff4d5e") };
        blow(frame, from, to, since / BLOW_MS, colour);
    }
    let frame = &frame.unstyled();
    let bar = (0.42 * width).min(320.0);
    health_bar(frame, 10.0, bar, frame.judge.health, "#3fbf7a", frame.appearance.words.hero);
    health_bar(frame, width - 10.0 - bar, bar, health, "#e8503f", frame.appearance.words.bosses[frame.layout.world]);
    next_phrase(frame, fight);
}
