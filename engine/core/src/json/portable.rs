//! Finds what JSON's grammar allows, but common readers such as jq, Python and `serde_json` refuse or cannot print.
//!
//! A body is passed on as the text that it arrived in, so one such flaw would make a whole public list unreadable.
//! Escaped NULs and repeated keys are no flaws: those readers all take them, and agree on what they mean.

use std::ops::Range;

/// jq stops at 128 levels of objects, as `serde_json` does. The rest is left for the answer around a body.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("a \\u escape is half of a surrogate pair, and so is no character")]
    LoneSurrogate,
    #[error("arrays and objects are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("a number is beyond the range of 64-bit floating point")]
    HugeNumber,
}

/// Lists the flaws of well-formed JSON, each with the bytes that it takes up.
pub fn flaws(json: &str) -> impl Iterator<Item = (Flaw, Range<usize>)> {
    Scanner { json, at: 0, depth: 0, is_in_string: false }
}

/// Returns well-formed JSON without its flaws, or `None` if it has none. A lone surrogate becomes the replacement
/// character, and any other flawed value becomes `null`.
pub fn mend(json: &str) -> Option<String> {
    let mut mended = String::new();
    let mut copied = 0;
    for (flaw, place) in flaws(json) {
        mended += &json[copied..place.start];
        mended += if flaw == Flaw::LoneSurrogate { "\\ufffd" } else { "null" };
        copied = place.end;
    }
    (copied > 0).then(|| mended + &json[copied..])
}

struct Scanner<'a> {
    json: &'a str,
    at: usize,
    depth: usize,
    is_in_string: bool,
}

impl Iterator for Scanner<'_> {
    type Item = (Flaw, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.json.len() {
            match self.step() {
                Some((Flaw::TooDeep, start)) => {
                    while self.depth > MAX_DEPTH && self.at < self.json.len() {
                        self.step();
                    }
                    return Some((Flaw::TooDeep, start..self.at));
                }
                Some((flaw, start)) => return Some((flaw, start..self.at)),
                None => {}
            }
        }
        None
    }
}

impl Scanner<'_> {
    /// Moves past the next escape, number or mark. If that is flawed, the result has the flaw and where it starts.
    fn step(&mut self) -> Option<(Flaw, usize)> {
        if self.is_in_string {
            self.skip_while(|byte| byte != b'"' && byte != b'\\');
        }
        let start = self.at;
        let byte = *self.json.as_bytes().get(start)?;
        self.at += 1;
        match byte {
            b'"' => self.is_in_string = !self.is_in_string,
            b'\\' => return self.skip_escape(start).then_some((Flaw::LoneSurrogate, start)),
            b'[' | b'{' => {
                self.depth += 1;
                return (self.depth > MAX_DEPTH).then_some((Flaw::TooDeep, start));
            }
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            b'-' | b'0'..=b'9' => {
                self.skip_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
                let is_huge = self.json[start..self.at].parse().is_ok_and(f64::is_infinite);
                return is_huge.then_some((Flaw::HugeNumber, start));
            }
            _ => {}
        }
        None
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        let rest = &self.json.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !is_skipped(byte)).unwrap_or(rest.len());
    }

    /// Moves past an escape, or past the two escapes of a surrogate pair. Returns whether it was a lone surrogate.
    fn skip_escape(&mut self, start: usize) -> bool {
        const ESCAPE_BYTES: usize = 6;
        let code_unit = |at: usize| {
            let digits = self.json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?;
            u16::from_str_radix(digits, 16).ok()
        };
        let (length, is_lone) = match code_unit(start) {
            None => (2, false),
            Some(0xd800..0xdc00) if matches!(code_unit(start + ESCAPE_BYTES), Some(0xdc00..0xe000)) => {
                (2 * ESCAPE_BYTES, false)
            }
            Some(unit) => (ESCAPE_BYTES, (0xd800..0xe000).contains(&unit)),
        };
        self.at = (start + length).min(self.json.len());
        is_lone
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;
    use serde_json::value::RawValue;

    use super::*;
    use crate::random::Random;

    fn nested(depth: usize, inside: &str) -> String {
        format!("{}{inside}{}", "[".repeat(depth), "]".repeat(depth))
    }

    #[test]
    fn flaws_are_mended_and_the_rest_is_kept() {
        let long_integer = "7".repeat(5_000);
        for (json, mended) in [
            (r#"{"\udc00": "é\uD83C\uD83C\uDFB9\ud83c\n"}"#, r#"{"\ufffd": "é\ufffd\uD83C\uDFB9\ufffd\n"}"#),
            (r#"["\udfb9\ud83c"]"#, r#"["\ufffd\ufffd"]"#),
            ("[1e309, true, -2E+400]", "[null, true, null]"),
            (&long_integer, "null"),
            (&nested(MAX_DEPTH, r#"1,{"]\"":["\ud800"]},2"#), &nested(MAX_DEPTH, "1,null,2")),
            (&nested(3_000, ""), &nested(MAX_DEPTH, "null")),
        ] {
            assert_eq!(mend(json).as_deref(), Some(mended));
        }
    }

    #[test]
    fn what_only_looks_like_a_flaw_is_none() {
        let brackets_in_text = format!(r#""\"{}""#, "[".repeat(300));
        let siblings = format!("[{}0]", "{},".repeat(300));
        let others = r#"{"a":"\\ud800 \u0000 1e999 \ud83c\udfb9","a":[1e308,1e-999,18446744073709551616,false]}"#;
        for json in [&brackets_in_text, &siblings, &nested(MAX_DEPTH, "0"), others] {
            assert_eq!(mend(json), None, "{json}");
        }
    }

    fn random_json(random: &mut Random, levels: u32) -> String {
        const PIECES: [&str; 9] = ["\\ud83c", "\\uDFB9", "\\u0041", "\\\\", "\\\"", "u", "d800", "[", "棋"];
        let text = |random: &mut Random| {
            format!("\"{}\"", String::from_iter((0..random.below(4)).map(|_| PIECES[random.below(9) as usize])))
        };
        match random.below(if levels == 0 { 2 } else { 5 }) {
            0 => text(random),
            1 => ["0", "-1.5e3", "1e400", "null"][random.below(4) as usize].into(),
            2 => format!("[{}, {}]", random_json(random, levels - 1), random_json(random, levels - 1)),
            3 => format!("{{{}:{}}}", text(random), random_json(random, levels - 1)),
            // One such run of brackets is within the limit, and two are beyond that of `serde_json` too.
            _ => nested(70, &random_json(random, levels - 1)),
        }
    }

    #[test]
    fn json_is_mended_exactly_if_a_strict_reader_refuses_it() {
        for seed in 0..3_000 {
            let json = random_json(&mut Random::new(seed), 4);
            assert!(serde_json::from_str::<&RawValue>(&json).is_ok(), "{json}");
            let mended = mend(&json);
            assert_eq!(mended.is_some(), serde_json::from_str::<Value>(&json).is_err(), "{json}");
            assert!(mended.is_none_or(|mended| serde_json::from_str::<Value>(&mended).is_ok()), "{json}");
        }
    }
}
