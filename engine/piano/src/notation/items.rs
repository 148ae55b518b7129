//! This module reads the music of numbered notation into a list of items for each hand. Repeats and ties are not yet
//! applied.

use super::error::{Cause, CauseAt};
use super::names::{NameReader, Naming, WrittenPitch, octave_marks};
use super::scanner::Scanner;
use crate::score::{Hand, Hazard, MAX_NOTES, MAX_TICKS};
use crate::time::{BEAT, Meter, Tempo, Tick};

/// This limits the items of both hands together. Ties, rests and bar lines count too.
const MAX_WRITTEN: usize = 3 * MAX_NOTES;
const MAX_DEPTH: usize = 4;

pub enum Item {
    /// This is a note or a chord, or a rest if it has no pitches.
    Sound(Vec<WrittenPitch>, Tick),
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

/// A group is a bracket that is still open.
struct Group {
    offset: usize,
    first_item: usize,
    /// A tuplet has a count, such as the 3 of a triplet.
    tuplet: Option<u32>,
}

#[derive(Default)]
pub struct HandItems {
    /// Each item comes with its byte offset in the text.
    pub items: Vec<(usize, Item)>,
    groups: Vec<Group>,
    names: NameReader,
}

/// Reads the label, such as `R:` or `L:`, that gives a line to a hand.
pub fn hand(line: &mut Scanner) -> Option<Hand> {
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

fn chord(line: &mut Scanner, names: &mut NameReader, offset: usize) -> Result<Vec<WrittenPitch>, CauseAt> {
    let mut pitches = Vec::new();
    loop {
        line.skip_spaces();
        if !pitches.is_empty() && line.eat(']') {
            return Ok(pitches);
        } else if line.peek().is_none_or(|next| next == '|') || pitches.len() > 128 {
            return Err((offset, Cause::Unclosed('[')));
        }
        let pitch = names.read(line)?;
        pitches.push(WrittenPitch { is_tied: line.eat('~'), ..pitch });
    }
}

/// Reads what stands between `{` and `}`. The mark of a second ending needs no item.
fn mark(line: &mut Scanner, offset: usize) -> Result<Option<Item>, CauseAt> {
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

impl HandItems {
    /// Multiplies the lengths of the items from `first` on.
    fn scale(&mut self, first: usize, (times, parts): (u32, u32), offset: usize) -> Result<(), CauseAt> {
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
    fn suffixes(&mut self, line: &mut Scanner, first: usize) -> Result<(), CauseAt> {
        let mut dots = 0;
        let mut shift = 0;
        for _ in 0..16 {
            shift += 7 * octave_marks(line);
            line.skip_if(|scanner| scanner.eat(' ') && scanner.peek() == Some('.'));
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
                    let parts = line.attempt(|scanner| if scanner.eat('/') { scanner.whole_number() } else { None });
                    (times, parts.unwrap_or(1))
                }
                None => break,
            };
            self.scale(first, factor, offset)?;
        }
        for (_, item) in &mut self.items[first..] {
            if let Item::Sound(pitches, _) = item {
                for pitch in pitches {
                    pitch.degree += shift;
                }
            }
        }
        Ok(())
    }

    fn close_group(&mut self, line: &mut Scanner) -> Result<(), CauseAt> {
        let Group { offset, first_item: first, tuplet } = self.groups.pop().ok_or_else(|| line.unexpected())?;
        line.take();
        // Three notes take the time of two, and five to seven take the time of four. Two or four take the time of
        // three.
        let time = |count: u32| if count.is_power_of_two() { 3 } else { 1 << count.ilog2() };
        if let Some(count) = tuplet {
            self.scale(first, (time(count), count), offset)?;
        }
        self.suffixes(line, first)
    }

    fn item(&mut self, line: &mut Scanner) -> Result<Option<Item>, CauseAt> {
        let offset = line.offset;
        let before = *line;
        Ok(Some(match line.take() {
            Some('0') => Item::Sound(Vec::new(), BEAT),
            Some('[') => Item::Sound(chord(line, &mut self.names, offset)?, BEAT),
            Some('-') => Item::Dash(BEAT),
            Some('~') => Item::Tie,
            Some('{') => return mark(line, offset),
            Some('(') if self.groups.len() < MAX_DEPTH => {
                let tuplet =
                    line.attempt(|scanner| scanner.whole_number().filter(|&count| count >= 2 && scanner.eat(':')));
                self.groups.push(Group { offset, first_item: self.items.len(), tuplet });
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
                Item::Sound(vec![self.names.read(line)?], BEAT)
            }
        }))
    }

    /// Reads a line up to its end or its comment, and adds the number of its items to `written`.
    pub fn read(&mut self, line: &mut Scanner, written: &mut usize) -> Result<(), CauseAt> {
        self.names.naming = None;
        loop {
            line.skip_spaces();
            let offset = line.offset;
            let first = self.items.len();
            if line.peek().is_none() || { *line }.comment().is_some() {
                return Ok(());
            } else if line.peek() == Some(')') {
                self.close_group(line)?;
            } else if let Some(item) = self.item(line)? {
                *written += if let Item::Sound(pitches, _) = &item { pitches.len().max(1) } else { 1 };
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

    /// Returns how the latest line names its notes, if it has any.
    pub fn naming(&self) -> Option<Naming> {
        self.names.naming
    }

    pub fn finish(self) -> Result<Vec<(usize, Item)>, CauseAt> {
        self.groups.first().map_or(Ok(self.items), |open| Err((open.offset, Cause::Unclosed('('))))
    }
}
