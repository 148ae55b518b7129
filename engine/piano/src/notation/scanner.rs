//! The scanner reads a line letter by letter. It treats full-width and typographic characters as their ASCII
//! equivalents.

use tessera_core::text::narrow;

use super::error::{Cause, CauseAt};
use crate::time::{Meter, Tempo};

/// A search looks this many letters into a line, and the search for a key looks through this many lines.
pub const SEARCH_LIMIT: usize = 400;

/// Returns the ASCII character that a letter stands for, or the letter itself if there is none.
pub fn to_ascii(letter: char) -> char {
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

/// A scanner holds what is left of a line.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
    /// This is the byte offset of `rest` in the whole text.
    pub offset: usize,
    /// This is the letter before `rest`, or a line feed at the start of a line.
    last: char,
}

/// Returns a scanner at the first letter of each line that is not blank.
pub fn lines(text: &str) -> impl Iterator<Item = Scanner<'_>> + Clone {
    let line = |offset: &mut usize, rest| {
        let mut scanner = Scanner { rest, offset: *offset, last: '\n' };
        *offset += rest.len() + 1;
        scanner.skip_spaces();
        Some(Scanner { last: '\n', ..scanner })
    };
    text.split(['\n', '\r']).scan(0, line).filter(|scanner| !scanner.rest.is_empty())
}

impl<'a> Scanner<'a> {
    pub fn letters(&self) -> impl Iterator<Item = char> + use<'a> {
        self.rest.chars().map(to_ascii)
    }

    pub fn peek(&self) -> Option<char> {
        self.letters().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        self.offset += letter.len_utf8();
        self.last = to_ascii(letter);
        Some(self.last)
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.peek().filter(|&letter| is_wanted(letter)).and_then(|_| self.take())
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.take_if(|letter| letter == wanted).is_some()
    }

    /// Tells whether a word or a number could start here.
    pub fn is_at_boundary(&self) -> bool {
        !self.last.is_ascii_alphanumeric()
    }

    /// Returns the rest of the line from the first later word boundary at which `is_there` holds.
    pub fn search(mut self, is_there: impl Fn(Self) -> bool) -> Option<Self> {
        let places = std::iter::from_fn(|| self.take().map(|_| self)).take(SEARCH_LIMIT);
        let mut before_comment = places.take_while(|place| { *place }.comment().is_none());
        before_comment.find(|&place| place.is_at_boundary() && is_there(place))
    }

    pub fn skip_spaces(&mut self) {
        while self.eat(' ') {}
    }

    /// Moves on only if `read` finds something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Moves on only if `is_there` holds, and returns whether it did.
    pub fn skip_if(&mut self, is_there: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut ahead = *self;
        let is_found = is_there(&mut ahead);
        if is_found {
            *self = ahead;
        }
        is_found
    }

    /// Takes the first of these lower-case words that comes next in any case, and returns its index.
    pub fn word(&mut self, words: &[&str]) -> Option<usize> {
        words.iter().position(|word| {
            self.skip_if(|scanner| {
                word.chars().all(|wanted| scanner.take_if(|it| it.to_ascii_lowercase() == wanted).is_some())
                    && scanner.peek().is_none_or(|next| !next.is_ascii_alphabetic())
            })
        })
    }

    /// Takes one of these words followed by `:` or `=`, with any spaces, and returns the word's index.
    pub fn label(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|scanner| {
            let index = scanner.word(words)?;
            scanner.skip_spaces();
            scanner.take_if(|it| matches!(it, ':' | '='))?;
            scanner.skip_spaces();
            Some(index)
        })
    }

    pub fn digit(&mut self) -> Option<u32> {
        self.take_if(|it| it.is_ascii_digit())?.to_digit(10)
    }

    pub fn whole_number(&mut self) -> Option<u32> {
        std::iter::from_fn(|| self.digit()).reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    /// Takes a number that may have a decimal point or comma, and returns it in millionths.
    pub fn millionths(&mut self) -> Option<u64> {
        let whole = self.whole_number();
        let fraction = self.attempt(|scanner| {
            scanner.take_if(|it| matches!(it, '.' | ','))?;
            let mut place_value = 1_000_000;
            let place = |digit| {
                place_value /= 10;
                u64::from(digit) * place_value
            };
            std::iter::from_fn(|| scanner.digit()).map(place).reduce(|sum, part| sum + part)
        });
        (whole.is_some() || fraction.is_some())
            .then(|| u64::from(whole.unwrap_or(0)) * 1_000_000 + fraction.unwrap_or(0))
    }

    /// Takes a comment if one comes next. A comment runs to the end of the line.
    pub fn comment(&mut self) -> Option<&'a str> {
        let last = self.last;
        let is_sharp = self.rest.starts_with('♯');
        let opens_comment = |scanner: &mut Self| match scanner.take() {
            Some('%') => true,
            Some('/') if matches!(last, ' ' | '\n') => scanner.eat('/'),
            Some('#') if last == '\n' && !is_sharp => scanner.peek().is_none_or(|next| next == ' '),
            _ => false,
        };
        if self.skip_if(opens_comment) { Some(std::mem::take(&mut self.rest).trim()) } else { None }
    }

    /// Takes a time signature such as `3/4`.
    pub fn meter(&mut self) -> Option<Result<Meter, CauseAt>> {
        let offset = self.offset;
        let (count, unit) = self
            .attempt(|scanner| Some((scanner.whole_number().filter(|_| scanner.eat('/'))?, scanner.whole_number()?)))?;
        Some(Meter::new(count, unit).ok_or((offset, Cause::Meter)))
    }

    /// Takes a tempo such as `tempo 90`, `♩=90`, `♩.=60` or `90 bpm`.
    pub fn tempo(&mut self) -> Option<Result<Tempo, CauseAt>> {
        const WORDS: [&str; 4] = ["tempo", "bpm", "速度", "每分钟"];
        let offset = self.offset;
        let named = |scanner: &mut Self| {
            let eighths = match scanner.label(&["♪", "♩.", "♩", "4", "q", "j"]) {
                Some(index) => [1, 3, 2, 2, 2, 2][index],
                None if scanner.label(&WORDS).is_some() => 2,
                None => {
                    scanner.word(&WORDS)?;
                    scanner.skip_spaces();
                    return scanner.millionths().map(Some);
                }
            };
            Some(scanner.millionths().map(|number| number * eighths / 2))
        };
        let number = self.attempt(named);
        let with_unit = |scanner: &mut Self| {
            let number = if number.is_some() { None } else { Some(scanner.millionths()?) };
            scanner.skip_spaces();
            scanner.word(&["bpm"]).map(|_| number)
        };
        let number = number.or(self.attempt(with_unit))?;
        // A range such as `90-100` gives its first number, so the second is skipped.
        self.attempt(|scanner| scanner.take_if(|it| matches!(it, '-' | '~')).and_then(|_| scanner.whole_number()));
        self.eat('拍');
        Some(number.and_then(Tempo::per_minute).ok_or((offset, Cause::Tempo)))
    }

    /// Makes the error for a next letter that does not belong there.
    pub fn unexpected(&self) -> CauseAt {
        (self.offset, Cause::Unexpected(self.rest.chars().next().unwrap_or('\n')))
    }
}
