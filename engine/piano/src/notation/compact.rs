//! This module reads compact scores. Their first line gives the seconds that eight characters take, and each character
//! after it is one step.

use super::error::{Cause, CauseAt};
use super::scanner::{Scanner, lines};
use super::{Places, check_length};
use crate::pitch::Pitch;
use crate::score::{Hand, MAX_NOTES, MAX_TICKS, Score};
use crate::time::{Meter, STEP, Tempo, Timeline};

fn tempo(mut line: Scanner) -> Result<Tempo, CauseAt> {
    let offset = line.offset;
    let is_negative = line.eat('-');
    let micros = line.millionths().ok_or((offset, Cause::NoHeader))?;
    line.skip_spaces();
    line.word(&["s", "秒"]);
    line.skip_spaces();
    if line.comment().is_none() && line.peek().is_some() {
        return Err((line.offset, Cause::NoHeader));
    }
    Tempo::new((micros + 2) / 4).filter(|_| !is_negative).ok_or((offset, Cause::Seconds))
}

pub fn read(text: &str, places: &mut Places) -> Result<Score, CauseAt> {
    let mut score = Score::default();
    let mut has_tempo = false;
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
                if let Some(note) = score.notes.last_mut() {
                    note.length += STEP;
                }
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
