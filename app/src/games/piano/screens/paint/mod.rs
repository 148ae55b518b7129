//! Draws a performance: the staff above, and the hero's run below.

mod boss;
mod foes;
mod glyphs;
mod hero;
mod land;
pub mod pen;
mod scenery;
mod staff;
mod thumbnail;
mod verdict;

use tessera_piano::hero::{Action, Stance, stance};
use tessera_piano::skin::{Colour, Sprite, Tint};
use tessera_piano::{GOOD_MS, Grade, Judge, Level, Ms, Performance};

use super::look::Look;
use pen::{Ink, Pen, Point};
use scenery::{WORLDS, World};

pub use scenery::usual_colour;
pub use thumbnail::{Banner, song_thumbnail};

/// At the usual speed a wide screen shows this much of the music, and no screen less than the second.
const SEEN_MS: [f64; 2] = [4200.0, 2000.0];

/// The land is at least this many units high.
const LAND_UNITS: f64 = 9.2;

/// What is worked out once for drawing a level.
pub struct Scene {
    world: usize,
    places: Vec<staff::Place>,
    /// Of all staves, in spaces.
    staff_height: f64,
    /// The time between the notes of its quicker passages.
    quick_ms: f64,
}

impl Scene {
    /// For a small picture.
    pub fn without_staff(self) -> Self {
        Self { staff_height: 0.0, ..self }
    }

    pub fn new(level: &Level, world: usize) -> Self {
        let symbols = level.staves.iter().flat_map(|staff| &staff.1).take(2000).filter(|it| !it.heads.is_empty());
        let mut gaps: Vec<Ms> = symbols.map(|symbol| level.ms(symbol.end) - level.ms(symbol.start)).collect();
        gaps.sort_unstable();
        let (places, staff_height) = staff::places(level);
        Self {
            world,
            places,
            staff_height,
            quick_ms: gaps.get(gaps.len() / 10).map_or(500.0, |&gap| gap.max(1).into()),
        }
    }
}

/// One picture's measures, in CSS pixels.
#[derive(Clone, Copy)]
struct Frame<'a> {
    pen: Pen<'a>,
    size: Point,
    look: &'a Look,
    scene: &'a Scene,
    level: &'a Level,
    judge: &'a Judge,
    stance: Stance,
    now: f64,
    /// The time that is at the judgement line. It stops at the end, while `now` goes on.
    scroll: f64,
    line: f64,
    /// Pixels to a millisecond.
    speed: f64,
    /// Between two lines of the staff.
    space: f64,
    land_top: f64,
    /// The measure of the land: about half the hero's height.
    unit: f64,
}

impl Frame<'_> {
    fn world(&self) -> &'static World {
        &WORLDS[self.scene.world]
    }

    /// For words and keys.
    fn plain(&self) -> Self {
        Self { pen: self.pen.plain(), ..*self }
    }

    /// A shade of a part whose colour the skin may have chosen.
    fn shade(&self, tint: Tint, shade: &str) -> Colour {
        let (skin, plain) = (&self.look.dress.skin, self.pen.plain().style);
        let chosen = |chosen: &Colour| chosen.shaded_like(shade.colour(plain), self.world().colour(tint).colour(plain));
        skin.colours.get(&tint).map_or_else(|| shade.colour(skin.style), chosen)
    }

    fn colour(&self, tint: Tint) -> Colour {
        self.shade(tint, self.world().colour(tint))
    }

    fn image(&self, sprite: Sprite) -> Option<&web_sys::ImageBitmap> {
        self.look.dress.image(sprite)
    }

    fn x(&self, at: Ms) -> f64 {
        self.line + (f64::from(at) - self.scroll) * self.speed
    }

    /// The times at the two edges.
    fn seen(&self) -> [Ms; 2] {
        [0.0, self.size.0].map(|x| (self.scroll + (x - self.line) / self.speed) as Ms)
    }

    fn ground(&self, height: f64) -> f64 {
        // A tall screen has steeper land.
        let stretch = ((self.size.1 - self.land_top) / (LAND_UNITS * self.unit)).min(1.5);
        self.size.1 - (1.9 * stretch + height) * stretch * self.unit
    }

    /// The hero's feet. They are behind the line by the time that a jump may be late.
    fn hero(&self) -> Point {
        (self.line - f64::from(GOOD_MS) * self.speed, self.ground(self.stance.height))
    }

    /// From -1 to 1, for what only decorates.
    fn wave(&self, period_ms: f64) -> f64 {
        if self.look.is_calm { 0.0 } else { (self.now / period_ms * std::f64::consts::TAU).sin() }
    }

    fn label(&self, cue: usize) -> String {
        let note = &self.level.chart.cues[cue].note;
        self.look.label(self.level.score.key, self.level.manual(note.hand), note.stair, note.pitch)
    }

    fn key_colour(&self, cue: usize) -> &'static str {
        match self.judge.marks[cue].grade {
            Some(Grade::Miss) => self.look.paper.missed,
            Some(_) => self.look.paper.played,
            None => self.look.paper.hands[self.level.chart.cues[cue].note.hand as usize],
        }
    }

    /// The keys of some cues, side by side. A missed one is struck through.
    fn key_cap(&self, cues: &[usize], (x, y): Point, height: f64) {
        let (pen, labels) = (self.pen.plain(), cues.iter().map(|&cue| self.label(cue)).collect::<Vec<_>>());
        let width = |label: &String| height * (0.55 + 0.36 * label.chars().count().max(1) as f64);
        let mut left = x - labels.iter().map(width).sum::<f64>() / 2.0;
        for (&cue, label) in cues.iter().zip(&labels) {
            let (top, width) = (y - height / 2.0, width(label));
            pen.ink(self.key_colour(cue)).slab((left, top), (width, height), [0.26 * height; 2]);
            pen.ink(self.look.paper.on_key).font(0.66 * height).text(label, (left + width / 2.0, y + 0.04 * height));
            if self.judge.marks[cue].grade == Some(Grade::Miss) {
                pen.nib(self.look.paper.on_key, 1.5)
                    .line(&[(left + 3.0, top + height - 3.0), (left + width - 3.0, top + 3.0)]);
            }
            left += width;
        }
    }
}

/// `now` is the score's time that is shown.
pub fn draw((pen, size): (Pen, Point), performance: &Performance, scene: &Scene, look: &Look, now: f64) {
    if size.0 < 40.0 || size.1 < 40.0 {
        return;
    }
    let (level, judge) = (&*performance.level, performance.judge());
    let share = if level.staves.len() > 1 { 0.47 } else { 0.36 };
    let space = (share * size.1 / scene.staff_height).min(size.0 / 40.0).min(14.0);
    let land_top = (space * scene.staff_height).round();
    let speed = (size.0 / SEEN_MS[0]).max(0.13).max(2.5 * space / scene.quick_ms).min(size.0 / SEEN_MS[1]) * look.speed;
    let line = (size.0 * look.line).max((staff::heading_width(level) + 2.5) * space);
    let scroll = judge.ending.map_or(now, |ending| now.min(f64::from(ending.0)));
    let stance_of = |judge| match stance(level, judge, now) {
        running @ Stance { action: Action::Run, .. } if performance.is_waiting() || !performance.is_running() => {
            Stance { action: Action::ImportSession, ..running }
        }
        other => other,
    };
    let stance = stance_of(judge);
    let unit = ((size.1 - land_top) / LAND_UNITS).min(size.0 / 11.5);
    let frame = Frame { pen, size, look, scene, level, judge, stance, now, scroll, line, speed, space, land_top, unit };
    pen.within((0.0, 0.0), (size.0, land_top), |_| staff::draw(&frame));
    pen.within((0.0, land_top), size, |pen| {
        let frame = Frame { pen: pen.styled(look.dress.skin.style), ..frame };
        scenery::draw(&frame);
        let fight = boss::current(&frame);
        fight.map(|_| pen.ink("#2a0f3d40").rect((0.0, land_top), size));
        land::draw(&frame);
        foes::draw(&frame);
        if let Some(ghost) = performance.ghost.as_ref().map(|ghost| ghost.run.judge()) {
            hero::draw_ghost(&Frame { stance: stance_of(ghost), ..frame }, ghost);
        }
        hero::draw(&frame);
        fight.into_iter().for_each(|fight| boss::draw(&frame, fight));
        if performance.is_running() {
            verdict::draw(&frame.plain(), land_top + fight.map_or(0.0, |_| 30.0 + 1.6 * unit), performance.count());
        }
    });
}
