//! Turns bytes into text, in whichever encoding they were saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector is slow on large files, so it sees only this much, from just before the first byte outside ASCII.
const DETECTION_BYTES: usize = 64 << 10;
const CONTEXT_BYTES: usize = 16;
/// Windows programs use these names, which the library does not know.
static CODE_PAGES: [(&str, &encoding_rs::Encoding); 4] = [
    ("cp932", &encoding_rs::SHIFT_JIS_INIT),
    ("cp936", &encoding_rs::GBK_INIT),
    ("cp949", &encoding_rs::EUC_KR_INIT),
    ("cp950", &encoding_rs::BIG5_INIT),
];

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
        let code_page = CODE_PAGES.iter().find(|(name, _)| label.trim_ascii().eq_ignore_ascii_case(name.as_bytes()));
        // A declaration that can be read as ASCII is not in UTF-16, whatever it claims.
        encoding_rs::Encoding::for_label_no_replacement(label)
            .or(code_page.map(|(_, encoding)| *encoding))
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
            let rest = &bytes[encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(CONTEXT_BYTES)..];
            detector.feed(&rest[..rest.len().min(DETECTION_BYTES)], rest.len() <= DETECTION_BYTES);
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
        assert_eq!(decode(b"\x95\x5c", Encoding::named(b"CP932")).text, "表");
        assert_eq!(decode(b"caf\xe9", Encoding::Utf8).undamaged(), Err(NotText));
    }

    #[test]
    fn the_guess_is_as_good_after_a_long_start_in_ascii() {
        let text = "a ".repeat(DETECTION_BYTES) + "あさのさんぽ";
        assert!(decode(&encoding_rs::SHIFT_JIS.encode(&text).0, Encoding::Undeclared).text == text);
    }
}
