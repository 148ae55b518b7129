//! The lines of numbered notation that come before the music.

use tessera_core::text::inert;

use super::error::{Cause, Fault};
use super::items::{Part, hand};
use super::scan::Scan;
use crate::pitch::Key;
use crate::score::{Hands, Score};
use crate::time::{Meter, Tempo};

const TITLES: [&str; 3] = ["title", "标题", "曲名"];
const CREDITS: [&str; 3] = ["by", "composer", "作曲"];
const PACES: &str = "largo lento adagio andante andantino moderato allegretto allegro vivace presto 慢速 稍慢 中速 稍快 快速 慢板 行板 中板 快板";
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
    let is_apart = |scan: &Scan| scan.peek().is_none_or(|next| matches!(next, ' ' | ','));
    let octave = scan.attempt(|scan| scan.digit().filter(|_| is_apart(scan)));
    let key = Key::new(letter, alter, octave.unwrap_or(4) as i32).filter(|_| !scan.peek().is_some_and(is_letter));
    let mode = scan.attempt(|scan| {
        scan.skip_spaces();
        scan.word(&["minor", "小调", "major", "大调", "调"])
    });
    // A minor tune is numbered from its relative major, and guessing which was meant would shift every note.
    key.filter(|_| mode.is_none_or(|mode| mode >= 2))
}

fn key(scan: &mut Scan) -> Option<Result<Key, Fault>> {
    let is_named = scan.label(&["key", "调号"]).is_some();
    let numbered = |scan: &mut Scan| {
        scan.eat('1').then(|| scan.skip_spaces())?;
        scan.eat('=').then(|| scan.skip_spaces())?;
        scan.peek().is_none_or(|it| !it.is_ascii_digit()).then_some(())
    };
    let is_labelled = scan.attempt(numbered).is_some() || is_named;
    let (offset, is_chinese) = (scan.offset, scan.rest.chars().take(4).any(|it| it == '调'));
    if is_labelled {
        Some(key_name(scan).ok_or((offset, Cause::Key)))
    } else {
        scan.attempt(|it| key_name(it).filter(|_| is_chinese)).map(Ok)
    }
}

/// A line from the first place after its start at which `is_there` holds.
fn search<'a>(mut line: Scan<'a>, is_there: impl Fn(Scan<'a>) -> bool) -> Option<Scan<'a>> {
    let places = std::iter::from_fn(|| line.take().map(|_| line)).take(SEARCHED);
    places.take_while(|place| { *place }.comment().is_none()).find(|&place| place.is_at_boundary() && is_there(place))
}

fn is_key(mut scan: Scan) -> bool {
    key(&mut scan).is_some_and(|key| key.is_ok())
}

pub fn has_key<'a>(lines: impl Iterator<Item = Scan<'a>>) -> bool {
    let is_words =
        |mut line: Scan| line.comment().is_some() || line.label(&TITLES).or_else(|| line.label(&CREDITS)).is_some();
    lines
        .filter(|&line| !is_words(line))
        .take(SEARCHED)
        .any(|line| key(&mut { line }).is_some() || search(line, is_key).is_some())
}

/// A line with a slip in it must be an error, and never a title.
fn is_music(mut line: Scan) -> bool {
    let count = |is_counted: fn(&char) -> bool| line.letters().take(SEARCHED).filter(is_counted).count();
    let (digits, letters) = (count(char::is_ascii_digit), count(|it| it.is_alphabetic()));
    let is_readable = |mut line: Scan| line.peek().is_some() && Part::default().read(&mut line, &mut 0).is_ok();
    let after_label = search(line, |place| line.rest[..place.offset - line.offset].ends_with([':', '：']));
    let has_signs = count(|it| matches!(it, '|' | '{')) > 0 || line.peek().is_some_and(|it| it.is_ascii_digit());
    has_signs
        || digits > letters
        || is_readable(line)
        || after_label.is_some_and(is_readable)
        || hand(&mut line).is_some()
}

fn words(text: &str) -> String {
    inert(text.trim()).chars().take(MAX_TITLE_CHARS).collect::<String>().trim().into()
}

/// Text without a label is the title, and after that the credit, unless it names a pace.
fn caption(score: &mut Score, text: &str) {
    let text = words(
        text.trim_matches(|it: char| it.is_whitespace() || "\"“”《》,，".contains(it)).trim_end_matches(['(', '（']),
    );
    let is_pace = PACES.split(' ').any(|pace| pace.eq_ignore_ascii_case(&text));
    match [&mut score.title, &mut score.credit].into_iter().find(|field| field.is_empty() && !is_pace) {
        Some(field) => *field = text,
        None => score.remarks.extend(Some(text).filter(|text| !text.is_empty())),
    }
}

impl Header {
    /// A number could be notes too. It is a tempo if no music follows on its line, and it is one of a metronome's.
    fn bare_tempo(&self, line: &mut Scan, is_alone: bool, next: Option<Scan>) -> Option<Tempo> {
        line.attempt(|scan| {
            let number = scan.millionths().filter(|number| (20..=400).contains(&(number / 1_000_000)))?;
            scan.peek().is_none_or(|it| matches!(it, ' ' | ',' | ';')).then(|| scan.skip_spaces())?;
            let (whole, is_last) = (number / 1_000_000, scan.peek().is_none());
            let cannot_be_notes = whole.to_string().contains(['8', '9']);
            let is_usual = (whole.is_multiple_of(2) || whole.is_multiple_of(5))
                && next.is_some_and(|next| next.letters().any(|it| !it.is_ascii_digit()));
            let is_tempo = if is_alone {
                is_last && is_usual
            } else if is_last {
                next.is_some()
            } else {
                !is_music(*scan)
            };
            Tempo::per_minute(number)
                .filter(|_| (is_tempo || cannot_be_notes && self.key.is_some()) && self.tempo.is_none())
        })
    }

    /// `4=90` is a tempo, but `4= 5=` are two sixteenth notes.
    fn named_tempo(&self, line: &mut Scan) -> Option<Result<Tempo, Fault>> {
        let mut number = *line;
        let is_music = number.label(&["4"]).is_some()
            && (number.millionths().is_none_or(|it| it < 20_000_000) || number.peek().is_some_and(|next| next != ' '));
        if is_music || self.tempo.is_some() { None } else { line.tempo() }
    }

    fn is_setting(&self, scan: Scan) -> bool {
        let is_meter = || self.meter.is_none() && { scan }.meter().is_some_and(|it| it.is_ok());
        self.key.is_none() && is_key(scan) || is_meter() || self.named_tempo(&mut { scan }).is_some_and(|it| it.is_ok())
    }

    /// Words go up to the next setting on their line.
    fn take_words<'a>(&self, line: &mut Scan<'a>) -> &'a str {
        let (start, next) = (*line, search(*line, |place| self.is_setting(place)));
        *line = next.unwrap_or(*line);
        next.map_or_else(|| std::mem::take(&mut line.rest), |next| &start.rest[..next.offset - start.offset])
    }

    /// Takes what is the header's from a line. Returns whether the rest is music.
    pub fn read(&mut self, line: &mut Scan, next: Option<Scan>, score: &mut Score) -> Result<bool, Fault> {
        let start = line.offset;
        loop {
            while line.offset > start && line.take_if(|it| matches!(it, ' ' | ',' | ';' | ')')).is_some() {}
            line.attempt(|scan| (scan.eat('(') && self.is_setting(*scan)).then_some(()));
            let offset = line.offset;
            // A label that starts a line has all of it, so any title can be written.
            let mut labelled = |labels: &[&str]| {
                line.label(labels).map(|_| {
                    words(if offset == start { std::mem::take(&mut line.rest) } else { self.take_words(line) })
                })
            };
            if let Some(title) = labelled(&TITLES) {
                score.title = title;
            } else if let Some(credit) = labelled(&CREDITS) {
                score.credit = credit;
            } else if line.peek().is_none() {
                return Ok(false);
            } else if let Some(remark) = line.comment() {
                score.remarks.push(remark.into());
            } else if line.label(&["hands"]).is_some() {
                score.hands = Some(Hands::ALL[line.word(&Hands::ALL.map(Hands::id)).ok_or((offset, Cause::Hands))?]);
            } else if let Some(key) = self.key.is_none().then(|| key(line)).flatten() {
                score.key = *self.key.insert(key?);
            } else if line.label(&["time", "meter", "拍号"]).is_some() {
                self.meter = Some(line.meter().ok_or((line.offset, Cause::Meter))??);
            } else if let Some(meter) = line.meter() {
                self.meter = Some(meter?);
                line.eat('拍');
            } else if let Some(tempo) = self.named_tempo(line) {
                self.tempo = Some(tempo?);
            } else if let Some(tempo) = self.bare_tempo(line, offset == start, next) {
                self.tempo = Some(tempo);
            } else {
                let mut rest = *line;
                let text = self.take_words(&mut rest);
                let is_prose = rest.peek().is_some()
                    && line.peek().is_some_and(char::is_alphabetic)
                    && hand(&mut { *line }).is_none();
                if self.key.is_some() && !is_prose && is_music(*line) {
                    return Ok(true);
                } else if self.key.is_none() && (text.contains('|') || text.matches(char::is_numeric).count() > 4) {
                    // Above the key, a title may be a number, such as 1812. Music may not stand there.
                    return Err((offset, Cause::NoHeader));
                }
                caption(score, text);
                *line = rest;
            }
        }
    }
}
