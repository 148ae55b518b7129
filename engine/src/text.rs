//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;

/// Bytes that are neither UTF-8 nor UTF-16.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {offset} is not UTF-8 or UTF-16 text")]
pub struct NotText {
    pub offset: usize,
}

/// Decodes UTF-8 with or without a byte-order mark, or UTF-16 as Windows tools write it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text.trim_start_matches('\u{feff}'))),
            Err(error) => Err(NotText { offset: error.valid_up_to() }),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, NotText> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    if !rest.is_empty() {
        return Err(NotText { offset: bytes.len() - 1 });
    }
    char::decode_utf16(pairs.iter().copied().map(unit))
        .enumerate()
        .map(|(index, letter)| letter.map_err(|_| NotText { offset: index * 2 }))
        .collect()
}

/// Someone else's text, cut short and with control characters escaped, for an error message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == MAX_CHARS {
            shown.push('…');
            break;
        } else if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Gives ASCII for the full-width letters, digits and punctuation of East Asian keyboards.
pub fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xfee0) as u8),
        '、' => ',',
        '。' => '.',
        _ => letter,
    }
}

/// Someone else's text for one line. What could move a terminal's cursor, break the line or turn the rest of it round
/// becomes a space or a replacement character.
pub fn inert(text: &str) -> String {
    let harmless = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(harmless).collect()
}

/// The line and the column of whatever follows `before`, counted from 1 and in characters. Lines end in LF, CRLF or CR.
pub(crate) fn line_and_column(before: &str) -> (usize, usize) {
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    (breaks + 1, before[line_start..].chars().count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "{} 滑翔机 🎹";
        let marked = format!("\u{feff}{text}");
        for source in [text, &marked] {
            let little: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = source.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [source.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_with_their_place() {
        assert_eq!(decode(b"caf\xe9"), Err(NotText { offset: 3 }));
    }

    #[test]
    fn excerpts_are_short_and_inert() {
        assert_eq!(excerpt("a\u{1b}[2J\n"), "a\\u{1b}[2J\\n");
        assert_eq!(excerpt(&"x".repeat(999)).chars().count(), 121);
    }
}
