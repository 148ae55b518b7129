//! Splits an SGF file into its tokens, and collects the properties of its main line.

use tessera_core::text::{Encoding, line_and_column};

use super::FileError;

const MAX_NAME_BYTES: usize = 32;

pub enum Token {
    /// A variation begins.
    Open,
    Close,
    /// A node begins.
    Node,
    /// This is a property's name and one of its values.
    Property(String, String),
}

pub struct MainLine {
    /// Each is a property's name and one of its values.
    pub properties: Vec<(String, String)>,
    pub has_variations: bool,
}

/// Returns the encoding that the `CA` property names. It is needed before parsing, because in Shift JIS and Big5 the
/// second byte of a character can look like a backslash or a bracket.
pub fn declared_encoding(bytes: &[u8]) -> Encoding {
    let pieces = || bytes.split(|&byte| byte == b'[');
    for (before, after) in pieces().zip(pieces().skip(1)) {
        let name = before.trim_ascii_end().rsplit(|byte| !byte.is_ascii_alphanumeric()).next().unwrap_or_default();
        let label = after.split(|&byte| byte == b']').next().unwrap_or_default();
        if name.eq_ignore_ascii_case(b"CA")
            && let declared @ Encoding::Declared(_) = Encoding::named(label)
        {
            return declared;
        }
    }
    Encoding::Undeclared
}

/// Finds where the game begins. Mail headers and the like may come before it.
pub fn start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|at| text[at + 1..].trim_start().starts_with(';'))
}

/// Old files write `Black` for `B` and `SiZe` for `SZ`. People type `b`.
fn short_name(name: &str) -> String {
    if name.contains(|letter: char| letter.is_ascii_uppercase()) {
        name.replace(|letter: char| letter.is_ascii_lowercase(), "")
    } else {
        name.to_uppercase()
    }
}

/// Reads the value that `text` starts with. Returns it with its length in the text, without the closing bracket.
fn read_value(text: &str) -> Option<(String, usize)> {
    let mut value = String::new();
    let mut letters = text.char_indices();
    loop {
        match letters.next()? {
            (at, ']') => return Some((value, at)),
            (_, '\\') => value.extend(letters.next().map(|it| it.1).filter(|it| !"\r\n".contains(*it))),
            (_, other) => value.push(other),
        }
    }
}

/// Tells whether a text starts with a property, as `;W[hg` does.
fn starts_with_property(text: &str) -> bool {
    let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || ";()".contains(letter));
    let is_name = |name: &str| (1..=2).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_uppercase());
    text.split_once('[').is_some_and(|(name, _)| is_name(name))
}

/// Tells whether a value, as it is written, has run on into the next property because its own end was escaped.
fn hides_property(written: &str) -> bool {
    written.rsplit_once("\\]").is_some_and(|(_, rest)| starts_with_property(rest))
}

/// The main line takes the first of each set of variations, so it is all that comes before the first `)`.
pub fn main_line(text: &str, start: usize) -> Result<MainLine, FileError> {
    let mut main = MainLine { properties: Vec::new(), has_variations: false };
    let mut is_main = true;
    for_each_token(text, start, |token| {
        match token {
            Token::Property(name, value) if is_main => main.properties.push((name, value)),
            Token::Property(..) => main.has_variations = true,
            Token::Close => is_main = false,
            Token::Open | Token::Node => {}
        }
        Ok(())
    })?;
    Ok(main)
}

pub fn for_each_token(
    text: &str,
    start: usize,
    mut visit: impl FnMut(Token) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let line_of = |at: usize| line_and_column(&text[..at]).0;
    let broken = |at: usize| FileError::Syntax { line: line_of(at) };
    let mut name = String::new();
    let mut has_value = false;
    let mut depth = 0;
    let mut is_main = true;
    let mut at = start;
    while let Some(letter) = text[at..].chars().next() {
        match letter {
            '[' if !name.is_empty() => {
                let (value, length) = read_value(&text[at + 1..]).ok_or_else(|| broken(at))?;
                if is_main && hides_property(&text[at + 1..][..length]) {
                    return Err(FileError::HiddenBracket { line: line_of(at) });
                }
                visit(Token::Property(short_name(&name), value))?;
                has_value = true;
                at += length + 1;
            }
            _ if letter.is_whitespace() => {}
            // Renju servers have names with digits, such as `5A`.
            _ if letter.is_ascii_alphanumeric() => {
                if std::mem::take(&mut has_value) {
                    name.clear();
                }
                name.push(letter);
                if name.len() > MAX_NAME_BYTES {
                    return Err(broken(at));
                }
            }
            '(' | ')' | ';' if has_value || name.is_empty() => {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                is_main &= letter != ')';
                name.clear();
                visit(match letter {
                    '(' => Token::Open,
                    ')' => Token::Close,
                    _ => Token::Node,
                })?;
                if depth == 0 {
                    return match &text[at..] {
                        rest if self::start(rest).is_some() => Err(FileError::SeveralGames),
                        rest if starts_with_property(rest) => Err(broken(at)),
                        _ => Ok(()),
                    };
                }
            }
            _ => return Err(broken(at)),
        }
        at += letter.len_utf8();
    }
    Err(broken(text.trim_end().len()))
}
