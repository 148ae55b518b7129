//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector is slow on large files, so it sees only this much of one.
const DETECTION_BYTES: usize = 64 << 10;

/// What is known about the encoding of some bytes. A byte-order mark overrules it.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    /// The format or the protocol prescribes UTF-8.
    Utf8,
    /// The file names its encoding.
    Declared(&'static encoding_rs::Encoding),
    /// Nothing says, so the library guesses as a browser would.
    Undeclared,
}

impl Encoding {
    /// The encoding that a file names in ASCII, such as `ISO-8859-1`.
    pub fn named(label: &[u8]) -> Self {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it claims.
        encoding_rs::Encoding::for_label_no_replacement(label)
            .map_or(Self::Undeclared, |encoding| Self::Declared(encoding.output_encoding()))
    }
}

pub struct Decoded<'a> {
    /// It has a replacement character wherever the bytes were not valid.
    pub text: Cow<'a, str>,
    is_damaged: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not valid UTF-8 or UTF-16")]
pub struct NotText;

impl<'a> Decoded<'a> {
    /// The text, unless some of it had to be replaced.
    pub fn undamaged(self) -> Result<Cow<'a, str>, NotText> {
        if self.is_damaged { Err(NotText) } else { Ok(self.text) }
    }
}

/// Turns bytes into text. Every file, line and request from outside goes through here.
pub fn decode(bytes: &[u8], encoding: Encoding) -> Decoded<'_> {
    let encoding = match encoding {
        Encoding::Utf8 => encoding_rs::UTF_8,
        Encoding::Declared(encoding) => encoding,
        Encoding::Undeclared => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..bytes.len().min(DETECTION_BYTES)], bytes.len() <= DETECTION_BYTES);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    let (text, _, is_damaged) = encoding.decode(bytes);
    Decoded { text, is_damaged }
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
pub fn line_and_column(before: &str) -> (usize, usize) {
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
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            for encoding in [Encoding::Utf8, Encoding::Undeclared] {
                assert_eq!(decode(bytes, encoding).undamaged().unwrap(), text);
            }
        }
    }

    #[test]
    fn older_encodings_are_declared_or_guessed() {
        use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};
        for (text, encoding) in [("Größe", WINDOWS_1252), ("茉莉花", GBK), ("あさのさんぽ", SHIFT_JIS)] {
            assert_eq!(decode(&encoding.encode(text).0, Encoding::Undeclared).text, text);
        }
        assert_eq!(decode(b"\xe8", Encoding::named(b"ISO-8859-2")).text, "č");
        assert_eq!(decode(b"caf\xe9", Encoding::Utf8).undamaged(), Err(NotText));
    }

    #[test]
    fn excerpts_are_short_and_inert() {
        assert_eq!(excerpt("a\u{1b}[2J\n"), "a\\u{1b}[2J\\n");
        assert_eq!(excerpt(&"x".repeat(999)).chars().count(), 121);
    }
}
