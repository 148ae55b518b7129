//! Reading and showing text that comes from outside the program.

mod display;
mod encoding;

pub use display::{excerpt, plain_line, safe_line};
pub use encoding::{Decoded, Encoding, NotText, decode};

/// Gives ASCII for the full-width letters, digits and punctuation of East Asian keyboards.
pub fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xfee0) as u8),
        '、' => ',',
        '。' => '.',
        _ => letter,
    }
}

/// Lines may end in LF, CRLF or CR.
pub fn all_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The line and the column of whatever follows `before`, counted from 1 and in characters. Lines end in LF, CRLF or CR.
pub fn line_and_column(before: &str) -> (usize, usize) {
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    (breaks + 1, before[line_start..].chars().count() + 1)
}
