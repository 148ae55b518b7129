//! How records are named.

use serde::{Deserialize, Serialize};

use crate::name::{MAX_KIND_BYTES, NameError, normalize_name};

pub const MAX_NAME_CHARS: usize = 100;

/// Identifies a record within one account.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub kind: String,
    pub name: String,
}

impl Key {
    /// Checks a kind, and normalises a name as it was typed.
    ///
    /// ```
    /// # use tessera_core::record::Key;
    /// assert_eq!(Key::new("life", "  cafe\u{301} ").unwrap().name, "café");
    /// ```
    pub fn new(kind: &str, typed_name: &str) -> Result<Self, NameError> {
        let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
        if kind.is_empty() || kind.len() > MAX_KIND_BYTES || !kind.bytes().all(is_allowed) {
            return Err(NameError::Kind);
        }
        Ok(Self { kind: kind.into(), name: normalize_name(typed_name, MAX_NAME_CHARS)? })
    }

    /// Returns the key of the same kind with another name, which must be normalised already.
    pub fn sibling(&self, name: &str) -> Self {
        Self { kind: self.kind.clone(), name: name.into() }
    }

    /// Lists the keys that a conflict copy of this record may take, best first. The same `origin` gives the same keys,
    /// so that keeping one version twice makes only one copy.
    pub fn copy_keys(&self, origin: u64) -> impl Iterator<Item = Key> + use<> {
        const SUFFIX_CHARS: usize = " (conflict 123abc)".len();
        let stem: String = self.name.chars().take(MAX_NAME_CHARS - SUFFIX_CHARS).collect();
        let kind = self.kind.clone();
        (0..).map(move |attempt: u64| {
            let tag = origin.wrapping_add(attempt) & 0xff_ffff;
            Key { kind: kind.clone(), name: format!("{} (conflict {tag:06x})", stem.trim_end()) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn any_script_and_punctuation_is_a_name() {
        for name in ["滑翔机 / <b>#1?</b> 100%", "🎹", "...", "a\\b", &"界".repeat(100)] {
            assert_eq!(Key::new("life", name).unwrap().name, name);
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        let long = "x".repeat(101);
        let cases = [
            (" \u{3000}", NameError::Empty),
            (&long, NameError::TooLong { max_chars: 100 }),
            ("a\nb", NameError::Control),
            (".", NameError::Dots),
            (" .. ", NameError::Dots),
        ];
        for (name, error) in cases {
            assert_eq!(Key::new("life", name), Err(error));
        }
        assert_eq!(Key::new("Life!", "a"), Err(NameError::Kind));
    }

    #[test]
    fn normal_names_and_their_copies_stay_as_they_are() {
        let letters = ['a', ' ', '.', 'e', '\u{301}', '\u{323}', 'ᄀ', 'ᅡ', 'ᆨ', '\u{2000}', '🎹', 'Å'];
        let mut random = Random::new(1);
        for _ in 0..3000 {
            let typed: String = (0..random.below(120)).filter_map(|_| random.pick(&letters)).collect();
            let Ok(key) = Key::new("life", &typed) else { continue };
            let copy = key.copy_keys(random.next_u64()).next().unwrap();
            assert_eq!(Key::new("life", &key.name), Ok(key));
            assert_eq!(Key::new("life", &copy.name), Ok(copy));
        }
    }
}
