//! What the editor accepts from files and from the field for a recording's offset.

use tessera_core::record::MAX_BODY_BYTES;
use tessera_core::text::narrow;
use tessera_piano::Ms;
use tessera_piano::record::{OFFSETS_MS, Song};

/// A text field has only this kind of line break, and offsets into the text must agree with the field's.
pub fn with_plain_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn fits_in_record(text: &str) -> bool {
    Song::new(text).encode().json().len() <= MAX_BODY_BYTES
}

/// Reads seconds as people type them: `1.5`, `1,5`, `-0.2 s` or `1:02.5`.
pub fn parse_offset(typed: &str) -> Option<Ms> {
    let plain = typed.chars().map(narrow).collect::<String>().replace(',', ".").replace('−', "-");
    let plain = plain.trim().trim_end_matches(['s', '秒', ' ']);
    let (sign, unsigned) = plain.strip_prefix('-').map_or((1.0, plain), |rest| (-1.0, rest));
    let (minutes, seconds) = unsigned.split_once(':').unwrap_or(("0", unsigned));
    let minutes = f64::from(minutes.parse::<u16>().ok()?);
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0)?;
    Some((1000.0 * sign * (60.0 * minutes + seconds)).round() as Ms).filter(|ms| OFFSETS_MS.contains(ms))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_is_read_as_people_type_it() {
        for (typed, ms) in [("1.5", 1500), ("０,9 s", 900), ("−0.2秒", -200), ("1:02.5", 62_500), ("15:00", 900_000)]
        {
            assert_eq!(parse_offset(typed), Some(ms), "{typed}");
        }
        for typed in ["soon", "", "--1", "15:01", "NaN", "inf"] {
            assert_eq!(parse_offset(typed), None, "{typed}");
        }
    }

    #[test]
    fn every_kind_of_line_break_becomes_a_line_feed() {
        assert_eq!(with_plain_line_breaks("a\r\nb\rc\n"), "a\nb\nc\n");
    }
}
