//! Reading a line letter by letter, as whatever keyboard typed it meant it.

use tessera_core::text::narrow;

use super::error::{Cause, Fault};
use crate::time::{Meter, Tempo};

/// The ASCII that a letter stands for.
pub fn plain(letter: char) -> char {
    match letter {
        ' '..='~' => letter,
        '‘' | '’' | '′' | '´' | '\u{307}' => '\'',
        '\u{323}' => ',',
        '\u{332}' => '_',
        '\u{333}' => '=',
        '–' | '—' | '−' | '―' => '-',
        '·' | '•' | '・' => '.',
        '【' | '「' => '[',
        '】' | '」' => ']',
        '♯' => '#',
        '♭' => 'b',
        '♮' => 'n',
        '〜' => '~',
        '×' => '*',
        '丨' | '‖' | '│' => '|',
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}' => ' ',
        _ if letter.is_whitespace() => ' ',
        _ => narrow(letter),
    }
}

/// What is left of a line.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub rest: &'a str,
    /// Of `rest`, in the whole text.
    pub offset: usize,
    /// The letter before it, or a line feed.
    last: char,
}

/// The lines that are not blank, from their first letter.
pub fn lines(text: &str) -> impl Iterator<Item = Scan<'_>> + Clone {
    let line = |offset: &mut usize, rest| {
        let mut scan = Scan { rest, offset: *offset, last: '\n' };
        *offset += rest.len() + 1;
        scan.skip_spaces();
        Some(Scan { last: '\n', ..scan })
    };
    text.split(['\n', '\r']).scan(0, line).filter(|scan| !scan.rest.is_empty())
}

impl<'a> Scan<'a> {
    pub fn letters(&self) -> impl Iterator<Item = char> + use<'a> {
        self.rest.chars().map(plain)
    }

    pub fn peek(&self) -> Option<char> {
        self.letters().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        (self.rest, self.offset) = (&self.rest[letter.len_utf8()..], self.offset + letter.len_utf8());
        self.last = plain(letter);
        Some(self.last)
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.peek().filter(|&letter| is_wanted(letter)).and_then(|_| self.take())
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.take_if(|letter| letter == wanted).is_some()
    }

    /// Whether a word or a number could start here.
    pub fn is_at_boundary(&self) -> bool {
        !self.last.is_ascii_alphanumeric()
    }

    pub fn skip_spaces(&mut self) {
        while self.eat(' ') {}
    }

    /// Moves on only if `read` finds something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The first of some lower-case words that comes next, in any case.
    pub fn word(&mut self, words: &[&str]) -> Option<usize> {
        words.iter().position(|word| {
            let whole = |scan: &mut Self| {
                word.chars().try_for_each(|wanted| scan.take_if(|it| it.to_ascii_lowercase() == wanted).map(drop))?;
                scan.peek().is_none_or(|next| !next.is_ascii_alphabetic()).then_some(())
            };
            self.attempt(whole).is_some()
        })
    }

    /// A word and then `:` or `=`, with any spaces.
    pub fn label(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|scan| {
            let index = scan.word(words)?;
            scan.skip_spaces();
            scan.take_if(|it| matches!(it, ':' | '='))?;
            scan.skip_spaces();
            Some(index)
        })
    }

    pub fn digit(&mut self) -> Option<u32> {
        self.take_if(|it| it.is_ascii_digit())?.to_digit(10)
    }

    pub fn whole_number(&mut self) -> Option<u32> {
        std::iter::from_fn(|| self.digit()).reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    /// A number with a decimal point or comma, in millionths.
    pub fn millionths(&mut self) -> Option<u64> {
        let whole = self.whole_number();
        let fraction = self.attempt(|scan| {
            scan.take_if(|it| matches!(it, '.' | ','))?;
            let mut worth = 1_000_000;
            let place = |digit| {
                worth /= 10;
                u64::from(digit) * worth
            };
            std::iter::from_fn(|| scan.digit()).map(place).reduce(|sum, part| sum + part)
        });
        (whole.is_some() || fraction.is_some())
            .then(|| u64::from(whole.unwrap_or(0)) * 1_000_000 + fraction.unwrap_or(0))
    }

    /// The comment that comes next, which takes the rest of the line.
    pub fn comment(&mut self) -> Option<&'a str> {
        let (last, is_sharp) = (self.last, self.rest.starts_with('♯'));
        let opener = |scan: &mut Self| match scan.take()? {
            '%' => Some(()),
            '/' if matches!(last, ' ' | '\n') => scan.eat('/').then_some(()),
            '#' if last == '\n' && !is_sharp => scan.peek().is_none_or(|next| next == ' ').then_some(()),
            _ => None,
        };
        self.attempt(opener).map(|()| std::mem::take(&mut self.rest).trim())
    }

    /// As `3/4`.
    pub fn meter(&mut self) -> Option<Result<Meter, Fault>> {
        let offset = self.offset;
        let (count, unit) =
            self.attempt(|scan| Some((scan.whole_number().filter(|_| scan.eat('/'))?, scan.whole_number()?)))?;
        Some(Meter::new(count, unit).ok_or((offset, Cause::Meter)))
    }

    /// As `tempo 90`, `♩=90`, `♩.=60` or `90 bpm`.
    pub fn tempo(&mut self) -> Option<Result<Tempo, Fault>> {
        const WORDS: [&str; 4] = ["tempo", "bpm", "速度", "每分钟"];
        let offset = self.offset;
        let named = |scan: &mut Self| {
            let eighths = match scan.label(&["♪", "♩.", "♩", "4", "q", "j"]) {
                Some(index) => [1, 3, 2, 2, 2, 2][index],
                None if scan.label(&WORDS).is_some() => 2,
                None => {
                    scan.word(&WORDS)?;
                    scan.skip_spaces();
                    return scan.millionths().map(Some);
                }
            };
            Some(scan.millionths().map(|number| number * eighths / 2))
        };
        let number = self.attempt(named);
        let with_unit = |scan: &mut Self| {
            let number = if number.is_some() { None } else { Some(scan.millionths()?) };
            scan.skip_spaces();
            scan.word(&["bpm"]).map(|_| number)
        };
        let number = number.or(self.attempt(with_unit))?;
        // Of a range, the slower end.
        self.attempt(|scan| scan.take_if(|it| matches!(it, '-' | '~')).and_then(|_| scan.whole_number()));
        self.eat('拍');
        Some(number.and_then(Tempo::per_minute).ok_or((offset, Cause::Tempo)))
    }

    /// The letter that comes next does not belong there.
    pub fn unexpected(&self) -> Fault {
        (self.offset, Cause::Unexpected(self.rest.chars().next().unwrap_or('\n')))
    }
}
