//! What is said over the land: the last grade, the combo and the count-in.

use tessera_piano::{Event, Grade};

use super::{Frame, foes};

const SHOWN_MS: f64 = 650.0;
const COLOURS: [&str; 4] = ["#ffe066", "#8ff0b4", "#9fd8ff", "#ff9a94"];
const EDGE: &str = "#1d1936";
const FEWEST_IN_COMBO: u32 = 5;

/// An event's word, its colour, and the error that is worth a mention.
fn wording(frame: &Frame, event: Event) -> Option<(&'static str, &'static str, Option<i32>)> {
    let (words, marks, bad) = (&frame.look.words, &frame.judge.marks, COLOURS[Grade::Miss as usize]);
    Some(match event {
        Event::Graded(cue) => {
            let grade = marks[cue].grade?;
            (
                words.grades[grade as usize],
                COLOURS[grade as usize],
                marks[cue].error.filter(|_| grade != Grade::Perfect),
            )
        }
        Event::NearMiss(cue) => (words.grades[Grade::Miss as usize], bad, marks[cue].error),
        Event::Dropped(_) => (words.dropped, bad, None),
        Event::Stray => (words.stray, bad, None),
        Event::Exchange(..) => return None,
    })
}

/// `top` is where the free part of the land begins.
pub fn draw(frame: &Frame, top: f64, count: Option<usize>) {
    let (pen, size) = (frame.pen.nib(EDGE, 4.0), (0.75 * frame.unit).clamp(15.0, 30.0));
    let mut recent = frame.judge.events.iter().rev().take_while(|event| frame.now - f64::from(event.0) < SHOWN_MS);
    if let Some((at, (word, colour, error))) = recent.find_map(|&(at, event)| Some((at, wording(frame, event)?))) {
        let age = ((frame.now - f64::from(at)) / SHOWN_MS).max(0.0);
        let above = (frame.hero().1 - 2.6 * frame.unit - size).min(frame.ground(1.0) - 4.2 * frame.unit);
        // Where the phrase of a fight takes the sky, the word goes under the hero.
        let y = if top > frame.land_top && frame.ground(3.0) - 2.6 * frame.unit < top + 2.0 * size {
            frame.size.1 - 1.6 * size
        } else {
            above.max(top + size)
        };
        let (x, y) = (frame.line.max(2.6 * size), y - if frame.look.is_calm { 0.0 } else { 0.3 * size * age.sqrt() });
        pen.alpha(3.0 * (1.0 - age)).font(size).ink(colour).edged_text(word, (x, y));
        if let Some(error) = error {
            pen.font(0.66 * size)
                .ink("#ffffff")
                .edged_text(frame.look.words.sides[usize::from(error > 0)], (x, y + 0.95 * size));
        }
        if colour != COLOURS[Grade::Miss as usize] {
            foes::burst(frame, (frame.line, frame.hero().1), frame.unit, 2.0 * age, colour);
        }
    }
    let combo = frame.judge.tally.combo;
    if combo >= FEWEST_IN_COMBO && top == frame.land_top {
        let x = frame.size.0 - 2.2 * size;
        pen.alpha(1.0).ink("#ffffff").font(1.3 * size).edged_text(&combo.to_string(), (x, top + 1.2 * size));
        pen.font(0.6 * size).edged_text(frame.look.words.combo, (x, top + 2.2 * size));
    }
    if let Some(count) = count {
        let centre = (frame.size.0 / 2.0, (frame.land_top + frame.ground(3.0)) / 2.0);
        pen.alpha(1.0).ink("#ffffff").nib(EDGE, 7.0).font(2.6 * size).edged_text(&count.to_string(), centre);
    }
}
