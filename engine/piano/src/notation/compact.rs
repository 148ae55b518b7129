//! Compact scores: the seconds for eight characters, and then a character for each step.

use super::error::{Cause, Fault};
use super::scan::{Scan, lines};
use super::{Places, check_length};
use crate::pitch::Pitch;
use crate::score::{Hand, MAX_NOTES, MAX_TICKS, Score};
use crate::time::{Meter, STEP, Tempo, Timeline};

fn tempo(mut line: Scan) -> Result<Tempo, Fault> {
    let offset = line.offset;
    let (is_negative, micros) = (line.eat('-'), line.millionths().ok_or((offset, Cause::NoHeader))?);
    line.skip_spaces();
    line.word(&["s", "秒"]);
    line.skip_spaces();
    if line.comment().is_none() && line.peek().is_some() {
        return Err((line.offset, Cause::NoHeader));
    }
    Tempo::new((micros + 2) / 4).filter(|_| !is_negative).ok_or((offset, Cause::Seconds))
}

pub fn read(text: &str, places: &mut Places) -> Result<Score, Fault> {
    let (mut score, mut has_tempo) = (Score::default(), false);
    for mut line in lines(text) {
        while let Some(letter) = line.rest.chars().next() {
            let offset = line.offset;
            if let Some(remark) = line.comment() {
                score.remarks.push(remark.into());
            } else if !std::mem::replace(&mut has_tempo, true) {
                score.timeline = Timeline::new(Meter::COMMON, 0, tempo(line)?);
                break;
            } else if let Some(digit) = line.digit() {
                if digit > 0 {
                    let pitch = Pitch::nearest(score.key.number(digit as i32 - 1));
                    score.notes.push(score.note(score.length, 0, pitch, Hand::Right));
                    places.push((offset, score.length));
                }
                score.notes.last_mut().into_iter().for_each(|note| note.length += STEP);
                score.length += STEP;
                if score.notes.len() > MAX_NOTES || score.length > MAX_TICKS {
                    return Err((offset, Cause::TooLong));
                }
            } else if line.take_if(|it| matches!(it, ' ' | '|')).is_none() {
                return Err((offset, Cause::NotDigit(letter)));
            }
        }
    }
    check_length(score, text.trim_end().len())
}
