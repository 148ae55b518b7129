//! The words over the land: the last grade, the combo and the count-in.

use tessera_piano::{Event, Grade, Ms};

use super::foes;
use super::frame::Frame;

const SHOWN_MS: f64 = 650.0;
const GRADE_COLOURS: [&str; 4] = ["#ffe066", "#8ff0b4", "#9fd8ff", "#ff9a94"];
const OUTLINE: &str = "#1d1936";
const SHORTEST_SHOWN_COMBO: u32 = 5;

struct Verdict {
    at: Ms,
    word: &'static str,
    grade: Grade,
    /// How late the key was, if that is worth a mention.
    error: Option<Ms>,
}

fn verdict_of(frame: &Frame, at: Ms, event: Event) -> Option<Verdict> {
    let (words, marks) = (&frame.appearance.words, &frame.judge.marks);
    let mistake = |word, error| Some(Verdict { at, word, grade: Grade::Miss, error });
    match event {
        Event::Graded(cue) => {
            let grade = marks[cue].grade?;
            let error = marks[cue].error.filter(|_| grade != Grade::Perfect);
            Some(Verdict { at, word: words.grades[grade as usize], grade, error })
        }
        Event::NearMiss(cue) => mistake(words.grades[Grade::Miss as usize], marks[cue].error),
        Event::Dropped(_) => mistake(words.dropped, None),
        Event::Stray => mistake(words.stray, None),
        Event::Exchange(..) => None,
    }
}

fn draw_verdict(frame: &Frame, Verdict { at, word, grade, error }: Verdict, size: f64, is_in_fight: bool) {
    let Frame { pen, unit, appearance, .. } = *frame;
    let age = ((frame.now - f64::from(at)) / SHOWN_MS).max(0.0);
    let free_top = frame.land_top + if is_in_fight { 30.0 + 1.6 * unit } else { 0.0 };
    // Where the phrase of a fight takes the sky, the word goes under the hero.
    let y = if is_in_fight && frame.ground_y(3.0) - 2.6 * unit < free_top + 2.0 * size {
        frame.size.1 - 1.6 * size
    } else {
        (frame.hero_feet().1 - 2.6 * unit - size).min(frame.ground_y(1.0) - 4.2 * unit).max(free_top + size)
    };
    let rise = if appearance.reduces_motion { 0.0 } else { 0.3 * size * age.sqrt() };
    let (x, y) = (frame.line_x.max(2.6 * size), y - rise);
    let colour = GRADE_COLOURS[grade as usize];
    pen.alpha(3.0 * (1.0 - age)).font(size).fill_with(colour).outlined_text(word, (x, y));
    if let Some(error) = error {
        let side = if error > 0 { appearance.words.late } else { appearance.words.early };
        pen.font(0.66 * size).fill_with("#ffffff").outlined_text(side, (x, y + 0.95 * size));
    }
    if grade != Grade::Miss {
        foes::sparks(frame, (frame.line_x, frame.hero_feet().1), unit, 2.0 * age, colour);
    }
}

/// `clicks_left` is the number that the count-in shows.
pub fn draw(frame: &Frame, is_in_fight: bool, clicks_left: Option<usize>) {
    let pen = frame.pen.stroke_with(OUTLINE, 4.0);
    let size = (0.75 * frame.unit).clamp(15.0, 30.0);
    let mut recent = frame.judge.events.iter().rev().take_while(|(at, _)| frame.now - f64::from(*at) < SHOWN_MS);
    if let Some(verdict) = recent.find_map(|&(at, event)| verdict_of(frame, at, event)) {
        draw_verdict(frame, verdict, size, is_in_fight);
    }
    let combo = frame.judge.tally.combo;
    if combo >= SHORTEST_SHOWN_COMBO && !is_in_fight {
        let (x, top) = (frame.size.0 - 2.2 * size, frame.land_top);
        pen.alpha(1.0).fill_with("#ffffff").font(1.3 * size).outlined_text(&combo.to_string(), (x, top + 1.2 * size));
        pen.font(0.6 * size).outlined_text(frame.appearance.words.combo, (x, top + 2.2 * size));
    }
    if let Some(count) = clicks_left {
        let centre = (frame.size.0 / 2.0, (frame.land_top + frame.ground_y(3.0)) / 2.0);
        pen.alpha(1.0).fill_with("#ffffff").stroke_with(OUTLINE, 7.0).font(2.6 * size);
        pen.outlined_text(&count.to_string(), centre);
    }
}
