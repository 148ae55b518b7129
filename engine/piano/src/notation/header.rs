//! This module reads the lines of numbered notation that come before the music.

use tessera_core::text::safe_line;

use super::Edition;
use super::captions::{is_in_numbers, is_numbered_music, is_other_music};
use super::error::{Cause, CauseAt};
use super::items::hand;
use super::scanner::{SEARCH_LIMIT, Scanner};
use crate::pitch::Key;
use crate::score::{Hands, Score};
use crate::time::{Meter, Tempo};

const TITLES: [&str; 3] = ["title", "标题", "曲名"];
const CREDITS: [&str; 3] = ["by", "composer", "作曲"];
const METERS: [&str; 3] = ["time", "meter", "拍号"];
const PACE_WORDS: &str = "largo lento adagio andante andantino moderato allegretto allegro vivace presto \
                          慢速 稍慢 中速 稍快 快速 慢板 行板 中板 快板";
const MAX_TITLE_CHARS: usize = 200;

pub struct Header {
    edition: Edition,
    key: Option<Key>,
    pub meter: Option<Meter>,
    pub tempo: Option<Tempo>,
}

fn accidental(scanner: &mut Scanner) -> Option<i32> {
    scanner
        .take_if(|it| matches!(it, '#' | 'b' | '升' | '降'))
        .map(|sign| if matches!(sign, '#' | '升') { 1 } else { -1 })
}

/// Reads a key such as `Bb3`. The sign may also stand before the letter, as it does in Chinese books.
fn key_name(scanner: &mut Scanner) -> Option<Key> {
    let is_letter = |it: char| it.is_ascii_alphabetic();
    let before = scanner
        .attempt(|scanner| accidental(scanner).filter(|_| scanner.peek().is_some_and(|it| is_letter(it) && it != 'b')));
    let letter = scanner.take_if(is_letter)?;
    let alter = before.or_else(|| accidental(scanner)).unwrap_or(0);
    let is_apart = |scanner: &Scanner| scanner.peek().is_none_or(|next| matches!(next, ' ' | ','));
    let octave = scanner.attempt(|scanner| scanner.digit().filter(|_| is_apart(scanner)));
    let key = Key::new(letter, alter, octave.unwrap_or(4) as i32).filter(|_| !scanner.peek().is_some_and(is_letter));
    let mode = scanner.attempt(|scanner| {
        scanner.skip_spaces();
        scanner.word(&["minor", "小调", "major", "大调", "调"])
    });
    // A minor key is refused. A minor tune is numbered from its relative major, and guessing which of the two was meant
    // could shift every note.
    key.filter(|_| mode.is_none_or(|mode| mode >= 2))
}

fn key(scanner: &mut Scanner) -> Option<Result<Key, CauseAt>> {
    let is_named = scanner.label(&["key", "调号"]).is_some();
    let numbered = |scanner: &mut Scanner| {
        for sign in ['1', '='] {
            if !scanner.eat(sign) {
                return false;
            }
            scanner.skip_spaces();
        }
        scanner.peek().is_none_or(|it| !it.is_ascii_digit())
    };
    let is_labelled = scanner.skip_if(numbered) || is_named;
    let offset = scanner.offset;
    let is_chinese = scanner.rest.chars().take(4).any(|it| it == '调');
    if is_labelled {
        Some(key_name(scanner).ok_or((offset, Cause::Key)))
    } else {
        scanner.attempt(|it| key_name(it).filter(|_| is_chinese)).map(Ok)
    }
}

fn is_key(mut scanner: Scanner) -> bool {
    key(&mut scanner).is_some_and(|key| key.is_ok())
}

pub fn has_key<'a>(lines: impl Iterator<Item = Scanner<'a>>) -> bool {
    let is_words =
        |mut line: Scanner| line.comment().is_some() || line.label(&TITLES).or_else(|| line.label(&CREDITS)).is_some();
    lines
        .filter(|&line| !is_words(line))
        .take(SEARCH_LIMIT)
        .any(|line| key(&mut { line }).is_some() || line.search(is_key).is_some())
}

fn clean_words(text: &str) -> String {
    safe_line(text.trim()).chars().take(MAX_TITLE_CHARS).collect::<String>().trim().into()
}

/// Stores text that has no label. The first such text is the title, the second is the credit, and any more are remarks.
/// A word for a pace, such as "Allegro", is always a remark.
fn store_unlabelled_words(score: &mut Score, text: &str) {
    let text = clean_words(
        text.trim_matches(|it: char| it.is_whitespace() || "\"“”《》,，".contains(it)).trim_end_matches(['(', '（']),
    );
    let is_pace = PACE_WORDS.split(' ').any(|pace| pace.eq_ignore_ascii_case(&text));
    match [&mut score.title, &mut score.credit].into_iter().find(|field| field.is_empty() && !is_pace) {
        Some(field) => *field = text,
        None if !text.is_empty() => score.remarks.push(text),
        None => {}
    }
}

impl Header {
    /// A score in letters needs no key, and is in C if it states none.
    pub fn new(edition: Edition, states_key: bool) -> Self {
        Self { edition, key: (!states_key).then_some(Key::C), meter: None, tempo: None }
    }

    /// Reads a bare number, which could also be notes. It is a tempo if no music follows on its line and a metronome
    /// has it.
    fn bare_tempo(&self, line: &mut Scanner, is_alone: bool, next: Option<Scanner>) -> Option<Tempo> {
        line.attempt(|scanner| {
            let number = scanner.millionths().filter(|number| (20..=400).contains(&(number / 1_000_000)))?;
            if scanner.peek().is_some_and(|it| !matches!(it, ' ' | ',' | ';')) {
                return None;
            }
            scanner.skip_spaces();
            let whole = number / 1_000_000;
            let is_last = scanner.peek().is_none();
            let cannot_be_notes = whole.to_string().contains(['8', '9']);
            let is_usual = (whole.is_multiple_of(2) || whole.is_multiple_of(5))
                && next.is_some_and(|next| next.letters().any(|it| !it.is_ascii_digit()));
            let is_tempo = if is_alone {
                is_last && is_usual
            } else if is_last {
                next.is_some()
            } else {
                !is_numbered_music(*scanner)
            };
            Tempo::per_minute(number)
                .filter(|_| (is_tempo || cannot_be_notes && self.key.is_some()) && self.tempo.is_none())
        })
    }

    /// Reads a tempo with a label. `4=90` is one, but `4= 5=` is two sixteenth notes.
    fn named_tempo(&self, line: &mut Scanner) -> Option<Result<Tempo, CauseAt>> {
        let mut number = *line;
        let is_music = number.label(&["4"]).is_some()
            && (number.millionths().is_none_or(|it| it < 20_000_000) || number.peek().is_some_and(|next| next != ' '));
        if is_music || self.tempo.is_some() { None } else { line.tempo() }
    }

    fn is_setting(&self, scanner: Scanner) -> bool {
        let is_meter = || self.meter.is_none() && { scanner }.meter().is_some_and(|it| it.is_ok());
        self.key.is_none() && is_key(scanner)
            || is_meter()
            || self.named_tempo(&mut { scanner }).is_some_and(|it| it.is_ok())
    }

    /// Takes the words up to the next setting on the line.
    fn take_words<'a>(&self, line: &mut Scanner<'a>) -> &'a str {
        let start = *line;
        let next = line.search(|place| self.is_setting(place));
        *line = next.unwrap_or(*line);
        next.map_or_else(|| std::mem::take(&mut line.rest), |next| &start.rest[..next.offset - start.offset])
    }

    /// Tells whether a key, a time signature or a tempo comes next that differs from the one already given.
    fn is_contradicted(&self, line: Scanner) -> bool {
        fn differs<T: PartialEq>(known: Option<T>, found: Option<Result<T, CauseAt>>) -> bool {
            known.zip(found.and_then(Result::ok)).is_some_and(|(known, found)| known != found)
        }
        let mut meter = line;
        meter.label(&METERS);
        let is_another = differs(self.key, key(&mut { line }))
            || differs(self.meter, meter.meter())
            || differs(self.tempo, { line }.tempo());
        // `1=b3` and `4=5` are two notes each.
        is_another && !is_in_numbers(line)
    }

    /// Takes words that have no label, unless they are the start of the music. Returns whether they are.
    fn read_caption(&self, line: &mut Scanner, next: Option<Scanner>, score: &mut Score) -> Result<bool, CauseAt> {
        let mut rest = *line;
        let text = self.take_words(&mut rest);
        let mut words = *line;
        words.rest = text;
        let is_other_music = self.edition == Edition::Current && is_other_music(words, next);
        let is_prose =
            rest.peek().is_some() && line.peek().is_some_and(char::is_alphabetic) && hand(&mut { *line }).is_none();
        let has_many_numbers = text.contains('|') || text.matches(char::is_numeric).count() > 4;
        if self.key.is_some() && (is_other_music || !is_prose && is_numbered_music(*line)) {
            return Ok(true);
        } else if self.key.is_none() && (is_other_music || has_many_numbers) {
            // Above the key, a title may be a short number such as 1812, but music is an error.
            return Err((line.offset, Cause::MusicBeforeKey));
        }
        store_unlabelled_words(score, text);
        *line = rest;
        Ok(false)
    }

    /// Takes the header's settings and words from a line. Returns whether the rest of the line is music.
    pub fn read(&mut self, line: &mut Scanner, next: Option<Scanner>, score: &mut Score) -> Result<bool, CauseAt> {
        let start = line.offset;
        loop {
            while line.offset > start && line.take_if(|it| matches!(it, ' ' | ',' | ';' | ')')).is_some() {}
            line.skip_if(|scanner| scanner.eat('(') && self.is_setting(*scanner));
            let offset = line.offset;
            // A label at the start of a line takes the whole line, so that any title can be written.
            let mut labelled = |labels: &[&str]| {
                line.label(labels).map(|_| {
                    clean_words(if offset == start { std::mem::take(&mut line.rest) } else { self.take_words(line) })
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
            } else if self.edition == Edition::Current && self.is_contradicted(*line) {
                return Err((offset, Cause::SecondSetting));
            } else if let Some(key) = self.key.is_none().then(|| key(line)).flatten() {
                score.key = *self.key.insert(key?);
            } else if line.label(&METERS).is_some() {
                self.meter = Some(line.meter().ok_or((line.offset, Cause::Meter))??);
            } else if let Some(meter) = line.meter() {
                self.meter = Some(meter?);
                line.eat('拍');
            } else if let Some(tempo) = self.named_tempo(line) {
                self.tempo = Some(tempo?);
            } else if let Some(tempo) = self.bare_tempo(line, offset == start, next) {
                self.tempo = Some(tempo);
            } else if self.read_caption(line, next, score)? {
                return Ok(true);
            }
        }
    }
}
