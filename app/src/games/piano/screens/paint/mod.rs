//! Paints a performance: the staff above, and the hero's run below.

mod appearance;
mod boss;
mod decoded_skin;
mod foes;
mod frame;
mod glyphs;
mod hero;
mod land;
mod layout;
mod pen;
mod scenery;
mod staff;
mod thumbnail;
mod verdict;
mod worlds;

use tessera_piano::hero::{Action, Stance, stance};
use tessera_piano::{Judge, Performance};

use frame::{Frame, LAND_UNITS};

pub use appearance::{Appearance, NoteLabels, Palette};
pub use decoded_skin::{DecodedSkin, use_chosen_skin};
pub use layout::LevelLayout;
pub use pen::{Pen, Point};
pub use thumbnail::{WorldBanner, song_thumbnail};
pub use worlds::default_colour;

/// At the default speed, a wide screen shows this much of the music.
const MOST_VISIBLE_MS: f64 = 4200.0;
/// At the default speed, no screen shows less of the music than this.
const LEAST_VISIBLE_MS: f64 = 2000.0;

/// The hero stands still while the music does.
fn shown_stance(performance: &Performance, judge: &Judge, now: f64) -> Stance {
    let mut stance = stance(&performance.level, judge, now);
    if stance.action == Action::Run && (performance.is_waiting() || !performance.is_running()) {
        stance.action = Action::Stand;
    }
    stance
}

/// `now` is the time in the score that is shown.
pub fn draw(
    (pen, size): (Pen, Point),
    performance: &Performance,
    layout: &LevelLayout,
    appearance: &Appearance,
    now: f64,
) {
    let (width, height) = size;
    if width < 40.0 || height < 40.0 {
        return;
    }
    let (level, judge) = (&*performance.level, performance.judge());
    let staff_share = if level.staves.len() > 1 { 0.47 } else { 0.36 };
    let staff_space = (staff_share * height / layout.staff_height).min(width / 40.0).min(14.0);
    let land_top = (staff_space * layout.staff_height).round();
    // Quick passages scroll faster, so that their notes do not overlap.
    let readable_speed = (width / MOST_VISIBLE_MS).max(0.13).max(2.5 * staff_space / layout.short_note_ms);
    let frame = Frame {
        pen,
        size,
        appearance,
        layout,
        level,
        judge,
        stance: shown_stance(performance, judge, now),
        now,
        line_time: judge.ending.map_or(now, |(ended_at, _)| now.min(ended_at.into())),
        line_x: (width * appearance.judgement_line).max((staff::signature_width(level) + 2.5) * staff_space),
        pixels_per_ms: readable_speed.min(width / LEAST_VISIBLE_MS) * appearance.scroll_speed,
        staff_space,
        land_top,
        unit: ((height - land_top) / LAND_UNITS).min(width / 11.5),
    };
    pen.clipped((0.0, 0.0), (width, land_top), |_| staff::draw(&frame));
    pen.clipped((0.0, land_top), size, |pen| {
        draw_run(&Frame { pen: pen.styled(appearance.decoded_skin.skin.style), ..frame }, performance);
    });
}

fn draw_run(frame: &Frame, performance: &Performance) {
    scenery::draw(frame);
    let fight = boss::visible_fight(frame);
    if fight.is_some() {
        frame.pen.unstyled().fill_with("#2a0f3d40").rect((0.0, frame.land_top), frame.size);
    }
    land::draw(frame);
    foes::draw(frame);
    if let Some(ghost) = performance.ghost.as_ref().map(|ghost| ghost.run.judge()) {
        hero::draw_ghost(&Frame { stance: shown_stance(performance, ghost, frame.now), ..*frame }, ghost);
    }
    hero::draw(frame);
    if let Some(fight) = fight {
        boss::draw(frame, fight);
    }
    if performance.is_running() {
        verdict::draw(&frame.unstyled(), fight.is_some(), performance.count());
    }
}
