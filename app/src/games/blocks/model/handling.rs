//! Reads the times for held keys from text.

use tessera_blocks::Handling;

/// Reads a time as a player may type it, with spaces or with its unit.
pub fn parse_ms(text: &str) -> Option<u16> {
    text.trim().trim_end_matches("ms").trim().parse().ok().filter(|ms| Handling::RANGE.contains(ms))
}

/// A setting that is empty or invalid gives its default.
pub fn from_settings(das: &str, arr: &str, soft: &str) -> Handling {
    let default = Handling::default();
    Handling {
        das: parse_ms(das).unwrap_or(default.das),
        arr: parse_ms(arr).unwrap_or(default.arr),
        soft: parse_ms(soft).unwrap_or(default.soft),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_a_whole_number_up_to_a_second() {
        assert_eq!(["0", " 90 ms ", "1000"].map(parse_ms), [Some(0), Some(90), Some(1000)]);
        assert_eq!(["", "fast", "1001", "-1", "1.5"].map(parse_ms), [None; 5]);
        assert_eq!(from_settings("", "0", "5000"), Handling { arr: 0, ..Handling::default() });
    }
}
