//! Turns bytes into text, in whichever encoding they were saved.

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
    /// The encoding is not stated anywhere, so the library guesses as a browser would.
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
    /// The text has a replacement character wherever the bytes were not valid.
    pub text: Cow<'a, str>,
    is_damaged: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not valid UTF-8 or UTF-16")]
pub struct NotText;

impl<'a> Decoded<'a> {
    /// Returns the text, or an error if some of it had to be replaced.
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
}
