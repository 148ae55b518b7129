//! The lines of numbered notation that come before the music.

use super::error::{Cause, Fault};
use super::items::hand;
use super::scan::Scan;
use crate::piano::pitch::Key;
use crate::piano::score::{Hands, Score};
use crate::piano::time::{Meter, Tempo};
use crate::text::inert;

const MAX_TITLE_CHARS: usize = 200;
/// A key is looked for this far into a line, and in this many lines.
const SEARCHED: usize = 400;

#[derive(Default)]
pub struct Header {
    key: Option<Key>,
    pub meter: Option<Meter>,
    pub tempo: Option<Tempo>,
}

fn alter(scan: &mut Scan) -> Option<i32> {
    scan.take_if(|it| matches!(it, '#' | 'b' | '升' | '降')).map(|sign| if matches!(sign, '#' | '升') { 1 } else { -1 })
}

/// The sign may stand before the letter, as it does in Chinese books.
fn key_name(scan: &mut Scan) -> Option<Key> {
    let is_letter = |it: char| it.is_ascii_alphabetic();
    let before = scan.attempt(|scan| alter(scan).filter(|_| scan.peek().is_some_and(|it| is_letter(it) && it != 'b')));
    let letter = scan.take_if(is_letter)?;
    let alter = before.or_else(|| alter(scan)).unwrap_or(0);
    let octave = scan.attempt(|scan| scan.digit().filter(|_| scan.peek().is_none_or(|next| matches!(next, ' ' | ','))));
    scan.eat('调');
    Key::new(letter, alter, octave.unwrap_or(4) as i32).filter(|_| !scan.peek().is_some_and(is_letter))
}

fn key(scan: &mut Scan) -> Option<Result<Key, Fault>> {
    let is_named = scan.label(&["key", "调号", "调"]).is_some();
    let is_numbered =
        scan.attempt(|scan| scan.label(&["1"]).filter(|_| scan.peek().is_none_or(|it| !it.is_ascii_digit())));
    let offset = scan.offset;
    (is_named || is_numbered.is_some()).then(|| key_name(scan).ok_or((offset, Cause::Key)))
}

/// A line from where its key stands, if it has one.
fn from_key(mut line: Scan) -> Option<Scan> {
    for _ in 0..SEARCHED {
        if line.comment().is_some() {
            break;
        } else if key(&mut { line }).is_some() {
            return Some(line);
        }
        line.take()?;
    }
    None
}

pub fn has_key<'a>(lines: impl Iterator<Item = Scan<'a>>) -> bool {
    lines.filter(|line| { *line }.comment().is_none()).take(SEARCHED).any(|line| from_key(line).is_some())
}

/// A line with a slip in it must be an error, and never a title.
fn is_music(mut line: Scan) -> bool {
    let count = |is_counted: fn(&char) -> bool| line.letters().take(SEARCHED).filter(is_counted).count();
    let (digits, letters) = (count(char::is_ascii_digit), count(|it| it.is_alphabetic()));
    let starts_with_note = line.peek().is_some_and(|it| it.is_ascii_digit());
    starts_with_note || count(|it| matches!(it, '|' | '{')) > 0 || digits > letters || hand(&mut line).is_some()
}

fn words(text: &str) -> String {
    inert(text.trim()).chars().take(MAX_TITLE_CHARS).collect::<String>().trim().into()
}

/// Text without a label is the title, and after that the credit.
fn caption(score: &mut Score, text: &str) {
    let text = words(text.trim_matches(|it: char| it.is_whitespace() || "\"“”《》,，".contains(it)));
    match [&mut score.title, &mut score.credit].into_iter().find(|field| field.is_empty()) {
        Some(field) => *field = text,
        None => score.remarks.extend(Some(text).filter(|text| !text.is_empty())),
    }
}

impl Header {
    /// A bare number is a tempo if it is the last on a line of settings, or alone and unlike the music that follows.
    fn bare_tempo(&self, line: &mut Scan, is_alone: bool, next: Option<Scan>) -> Option<Tempo> {
        line.attempt(|scan| {
            let number = scan.millionths().filter(|number| (20..=400).contains(&(number / 1_000_000)))?;
            scan.peek().is_none_or(|it| matches!(it, ' ' | ',' | ';')).then_some(())?;
            scan.skip_spaces();
            let is_set_apart = next.is_some_and(|next| next.letters().any(|it| !it.is_ascii_digit()));
            let is_tempo = !is_alone || scan.peek().is_none() && is_set_apart;
            Tempo::per_minute(number).filter(|_| is_tempo && self.tempo.is_none())
        })
    }

    /// Takes what is the header's from a line. Returns whether the rest is music.
    pub fn read(&mut self, line: &mut Scan, next: Option<Scan>, score: &mut Score) -> Result<bool, Fault> {
        let start = line.offset;
        loop {
            while line.offset > start && line.take_if(|it| matches!(it, ' ' | ',' | ';')).is_some() {}
            let offset = line.offset;
            if line.peek().is_none() {
                return Ok(false);
            } else if let Some(remark) = line.comment() {
                score.remarks.push(remark.into());
            } else if line.label(&["title", "标题", "曲名"]).is_some() {
                score.title = words(std::mem::take(&mut line.rest));
            } else if line.label(&["by", "composer", "作曲"]).is_some() {
                score.credit = words(std::mem::take(&mut line.rest));
            } else if line.label(&["hands"]).is_some() {
                score.hands = Some(Hands::ALL[line.word(&Hands::ALL.map(Hands::id)).ok_or((offset, Cause::Hands))?]);
            } else if let Some(key) = self.key.is_none().then(|| key(line)).flatten() {
                score.key = *self.key.insert(key?);
            } else if line.label(&["time", "meter", "拍号"]).is_some() {
                self.meter = Some(line.meter().ok_or((line.offset, Cause::Meter))??);
            } else if let Some(meter) = line.meter() {
                self.meter = Some(meter?);
                line.eat('拍');
            } else if let Some(tempo) = (self.tempo.is_none()).then(|| self.named_tempo(line)).flatten() {
                self.tempo = Some(tempo?);
            } else if let Some(tempo) = self.bare_tempo(line, offset == start, next) {
                self.tempo = Some(tempo);
            } else if let Some(settings) = from_key(*line).filter(|_| self.key.is_none()) {
                caption(score, &line.rest[..settings.offset - offset]);
                *line = settings;
            } else if is_music(*line) {
                return if self.key.is_some() { Ok(true) } else { self.before_key(line, score) };
            } else {
                caption(score, std::mem::take(&mut line.rest));
            }
        }
    }

    /// `4=90` is a tempo, but `4= 5=` are two sixteenth notes.
    fn named_tempo(&self, line: &mut Scan) -> Option<Result<Tempo, Fault>> {
        let is_music = line.letters().take(2).eq(['4', '=']) && {
            let mut number = *line;
            number.label(&["4"]);
            number.millionths().is_none_or(|number| number < 20_000_000)
                || number.peek().is_some_and(|next| next != ' ')
        };
        if is_music { None } else { line.tempo() }
    }

    /// Above the key, a title may be a number, such as 1812. Music may not stand there.
    fn before_key(&self, line: &mut Scan, score: &mut Score) -> Result<bool, Fault> {
        if line.letters().filter(char::is_ascii_digit).nth(4).is_some() || line.letters().any(|it| it == '|') {
            return Err((line.offset, Cause::NoHeader));
        }
        caption(score, std::mem::take(&mut line.rest));
        Ok(false)
    }
}
