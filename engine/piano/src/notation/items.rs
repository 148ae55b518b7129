//! The music of numbered notation, as it is written: what stands in each hand's lines, before repeats and ties.

use super::error::{Cause, Fault};
use super::scan::Scan;
use crate::score::{Hand, Hazard, MAX_NOTES, MAX_TICKS};
use crate::time::{BEAT, Meter, Tempo, Tick};

/// Of both hands. Ties, rests and bar lines count too.
const MAX_WRITTEN: usize = 3 * MAX_NOTES;
const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Tone {
    pub degree: i32,
    pub alter: i32,
    pub is_tied: bool,
}

pub enum Item {
    /// A note or a chord. Without tones, a rest.
    Sound(Vec<Tone>, Tick),
    Dash(Tick),
    Tie,
    BarLine,
    RepeatStart,
    RepeatEnd,
    FirstEnding,
    Boss(bool),
    Hazard(Hazard),
    Meter(Meter),
    Tempo(Tempo),
}

/// An open bracket: its offset, its first item, and its number if it is a tuplet.
struct Group(usize, usize, Option<u32>);

#[derive(Default)]
pub struct Part {
    /// Each with its offset.
    pub items: Vec<(usize, Item)>,
    groups: Vec<Group>,
}

/// The `R:` or `L:` that starts a line.
pub fn hand(line: &mut Scan) -> Option<Hand> {
    let words = [
        "r",
        "l",
        "rh",
        "lh",
        "right",
        "left",
        "右手",
        "左手",
        "右",
        "左",
        "right hand",
        "left hand",
        "melody",
        "bass",
    ];
    line.label(&words).map(|index| Hand::BOTH[index % 2])
}

fn octaves(line: &mut Scan) -> i32 {
    let marks = std::iter::from_fn(|| line.take_if(|it| matches!(it, '\'' | ',' | '"' | '“' | '”')));
    marks.take(16).map(|mark| if mark == ',' { -1 } else { 1 + i32::from(mark != '\'') }).sum()
}

fn tone(line: &mut Scan) -> Result<Tone, Fault> {
    let start = *line;
    let signs = std::iter::from_fn(|| line.take_if(|it| matches!(it, '#' | 'b' | 'n'))).take(2);
    let alter = signs.map(|sign| i32::from(sign == '#') - i32::from(sign == 'b')).sum();
    // The dot of an i makes it a high 1.
    let digit = line.take_if(|it| matches!(it, '1'..='7' | 'i')).map(|it| it.to_digit(10).unwrap_or(8));
    let digit =
        digit.ok_or_else(|| if line.peek().is_some_and(|it| it != ' ') { *line } else { start }.unexpected())?;
    Ok(Tone { degree: digit as i32 - 1 + 7 * octaves(line), alter, is_tied: false })
}

fn chord(line: &mut Scan, offset: usize) -> Result<Vec<Tone>, Fault> {
    let mut tones = Vec::new();
    loop {
        line.skip_spaces();
        if !tones.is_empty() && line.eat(']') {
            return Ok(tones);
        } else if line.peek().is_none_or(|next| next == '|') || tones.len() > 128 {
            return Err((offset, Cause::Unclosed('[')));
        }
        let tone = tone(line)?;
        tones.push(Tone { is_tied: line.eat('~'), ..tone });
    }
}

fn mark(line: &mut Scan, offset: usize) -> Result<Option<Item>, Fault> {
    line.skip_spaces();
    let start = *line;
    let item = if let Some(index) = line.word(&["boss", "end", "/boss"]) {
        Some(Some(Item::Boss(index == 0)))
    } else if let Some(index) = line.word(&["monster", "beam", "volley", "attack", "slide", "shield"]) {
        Some(Some(Item::Hazard(Hazard::ALL[index % 3])))
    } else if let Some(meter) = line.meter() {
        Some(Some(Item::Meter(meter?)))
    } else if let Some(tempo) = line.tempo() {
        Some(Some(Item::Tempo(tempo?)))
    } else {
        line.word(&["1.", "2."]).map(|index| (index == 0).then_some(Item::FirstEnding))
    };
    line.skip_spaces();
    item.filter(|_| line.eat('}')).ok_or_else(|| match start.letters().position(|it| it == '}') {
        Some(length) => (offset, Cause::Mark(start.rest.chars().take(length.min(40)).collect())),
        None => (offset, Cause::Unclosed('{')),
    })
}

impl Part {
    /// Multiplies the lengths of the items from `first` on.
    fn scale(&mut self, first: usize, (times, parts): (u32, u32), offset: usize) -> Result<(), Fault> {
        for (_, item) in &mut self.items[first..] {
            if let Item::Sound(_, length) | Item::Dash(length) = item {
                let product = u64::from(*length) * u64::from(times);
                if product == 0 || !product.is_multiple_of(parts.into()) {
                    return Err((offset, Cause::Length));
                }
                let scaled = Tick::try_from(product / u64::from(parts)).ok().filter(|&it| it <= MAX_TICKS);
                *length = scaled.ok_or((offset, Cause::TooLong))?;
            }
        }
        Ok(())
    }

    /// Applies the signs that follow a note, a chord or a group to the items from `first` on.
    fn suffixes(&mut self, line: &mut Scan, first: usize) -> Result<(), Fault> {
        let (mut dots, mut shift) = (0, 0);
        for _ in 0..16 {
            shift += 7 * octaves(line);
            line.attempt(|scan| (scan.eat(' ') && scan.peek() == Some('.')).then_some(()));
            let offset = line.offset;
            let factor = match line.take_if(|it| matches!(it, '_' | '=' | '.' | '*')) {
                Some('_') => (1, 2),
                Some('=') => (1, 4),
                Some('.') => {
                    dots += 1;
                    ((2 << dots) - 1, (2 << dots) - 2)
                }
                Some(_) => {
                    let times = line.whole_number().ok_or((offset, Cause::Unexpected('*')))?;
                    (times, line.attempt(|scan| scan.eat('/').then(|| scan.whole_number())?).unwrap_or(1))
                }
                None => break,
            };
            self.scale(first, factor, offset)?;
        }
        for (_, item) in &mut self.items[first..] {
            if let Item::Sound(tones, _) = item {
                tones.iter_mut().for_each(|tone| tone.degree += shift);
            }
        }
        Ok(())
    }

    fn close_group(&mut self, line: &mut Scan) -> Result<(), Fault> {
        let Group(offset, first, tuplet) = self.groups.pop().ok_or_else(|| line.unexpected())?;
        line.take();
        // Three go in the time of two, and five to seven in that of four. Two and four go in the time of three.
        let time = |count: u32| if count.is_power_of_two() { 3 } else { 1 << count.ilog2() };
        tuplet.map_or(Ok(()), |count| self.scale(first, (time(count), count), offset))?;
        self.suffixes(line, first)
    }

    fn item(&mut self, line: &mut Scan) -> Result<Option<Item>, Fault> {
        let (offset, before) = (line.offset, *line);
        Ok(Some(match line.take() {
            Some('0') => Item::Sound(Vec::new(), BEAT),
            Some('[') => Item::Sound(chord(line, offset)?, BEAT),
            Some('-') => Item::Dash(BEAT),
            Some('~') => Item::Tie,
            Some('{') => return mark(line, offset),
            Some('(') if self.groups.len() < MAX_DEPTH => {
                let tuplet = line.attempt(|scan| scan.whole_number().filter(|&count| count >= 2 && scan.eat(':')));
                self.groups.push(Group(offset, self.items.len(), tuplet));
                return Ok(None);
            }
            Some(':') if line.peek() == Some('|') => {
                while line.take_if(|it| matches!(it, '|' | ']' | ':')).is_some() {}
                Item::RepeatEnd
            }
            Some('|') => {
                while line.take_if(|it| matches!(it, '|' | ']')).is_some() {}
                if line.eat(':') { Item::RepeatStart } else { Item::BarLine }
            }
            _ => {
                *line = before;
                Item::Sound(vec![tone(line)?], BEAT)
            }
        }))
    }

    /// Reads a line up to its end or its comment, and counts what is written.
    pub fn read(&mut self, line: &mut Scan, written: &mut usize) -> Result<(), Fault> {
        loop {
            line.skip_spaces();
            let (offset, first) = (line.offset, self.items.len());
            if line.peek().is_none() || { *line }.comment().is_some() {
                return Ok(());
            } else if line.peek() == Some(')') {
                self.close_group(line)?;
            } else if let Some(item) = self.item(line)? {
                *written += if let Item::Sound(tones, _) = &item { tones.len().max(1) } else { 1 };
                let has_length = matches!(item, Item::Sound(..) | Item::Dash(_));
                self.items.push((offset, item));
                if *written > MAX_WRITTEN {
                    return Err((offset, Cause::TooLong));
                } else if has_length {
                    self.suffixes(line, first)?;
                }
            }
        }
    }

    pub fn finish(self) -> Result<Vec<(usize, Item)>, Fault> {
        self.groups.first().map_or(Ok(self.items), |open| Err((open.0, Cause::Unclosed('('))))
    }
}
