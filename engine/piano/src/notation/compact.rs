//! This module reads compact scores. Their first line gives the seconds that eight characters take, and each character
//! after it is one step. A step may also be a capital letter, with its sharp or flat.

use super::error::{Cause, CauseAt};
use super::names::{self, WrittenPitch};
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

pub fn starts_with_tempo(text: &str) -> bool {
    lines(text).find(|line| { *line }.comment().is_none()).is_some_and(|line| tempo(line).is_ok())
}

/// Reads one step, which is a note, or `None` for a 0.
fn step(line: &mut Scanner) -> Option<Option<WrittenPitch>> {
    if let Some(digit) = line.digit() {
        let degree = digit as i32 - 1;
        return Some((digit > 0).then_some(WrittenPitch { degree, alter: 0, is_letter: false, is_tied: false }));
    }
    line.peek().filter(char::is_ascii_uppercase).and_then(|_| names::letter(line)).map(Some)
}

pub fn read(text: &str, places: &mut Places) -> Result<Score, CauseAt> {
    let mut score = Score::default();
    let mut is_in_letters = None;
    let mut has_tempo = false;
    for mut line in lines(text) {
        while let Some(letter) = line.rest.chars().next() {
            let offset = line.offset;
            if let Some(remark) = line.comment() {
                score.remarks.push(remark.into());
            } else if !std::mem::replace(&mut has_tempo, true) {
                score.timeline = Timeline::new(Meter::COMMON, 0, tempo(line)?);
                break;
            } else if let Some(step) = step(&mut line) {
                if let Some(WrittenPitch { degree, alter, is_letter, .. }) = step {
                    if *is_in_letters.get_or_insert(is_letter) != is_letter {
                        return Err((offset, Cause::MixedNames));
                    }
                    let pitch = Pitch::nearest(score.key.number(degree) + alter);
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
