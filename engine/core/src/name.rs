//! The rules that usernames and the names of records share.

use unicode_normalization::UnicodeNormalization;

pub const MAX_USERNAME_CHARS: usize = 32;
pub const MAX_KIND_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("the name is empty")]
    Empty,
    #[error("the name is longer than {max_chars} characters")]
    TooLong { max_chars: usize },
    #[error("the name contains a control character")]
    Control,
    #[error("a name cannot be \".\" or \"..\"")]
    Dots,
    #[error("a kind is 1 to {MAX_KIND_BYTES} lower-case letters, digits, dots or hyphens")]
    Kind,
}

/// Trims and NFC-normalises a record name or username, and checks it.
pub fn normalize_name(typed: &str, max_chars: usize) -> Result<String, NameError> {
    let trimmed = typed.trim();
    // Composition joins at most a handful of characters, so longer input need not be looked at.
    if trimmed.len() > max_chars * 32 {
        return Err(NameError::TooLong { max_chars });
    }
    let name: String = if trimmed.is_ascii() { trimmed.into() } else { trimmed.nfc().collect() };
    if name.is_empty() {
        Err(NameError::Empty)
    } else if name.chars().count() > max_chars {
        Err(NameError::TooLong { max_chars })
    } else if name.chars().any(char::is_control) {
        Err(NameError::Control)
    } else if name == "." || name == ".." {
        // Browsers resolve these away in an address, even when they are percent-encoded.
        Err(NameError::Dots)
    } else {
        Ok(name)
    }
}

/// A trimmed, NFC-normalised username, as its owner spelled it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Username(String);

impl Username {
    pub fn new(typed: &str) -> Result<Self, NameError> {
        normalize_name(typed, MAX_USERNAME_CHARS).map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the form in which usernames are unique. Going through upper case makes `ß` equal to `ss`, and the two
    /// Greek sigmas equal to each other.
    pub fn folded(&self) -> String {
        self.0.to_lowercase().to_uppercase().to_lowercase().nfc().collect()
    }

    /// Whether two spellings name the same user.
    pub fn same(one: &str, other: &str) -> bool {
        matches!((Self::new(one), Self::new(other)), (Ok(a), Ok(b)) if a.folded() == b.folded())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usernames_are_unique_ignoring_case_and_composition() {
        for (one, other) in [("Ada", " aDA "), ("straße", "STRASSE"), ("É", "e\u{301}"), ("ΟΔΟΣ", "οδοσ")] {
            assert!(Username::same(one, other), "{one} and {other}");
        }
        assert!(!Username::same("ada", "adá"));
    }

    #[test]
    fn the_length_of_a_username_counts_characters() {
        assert!(Username::new(&"棋".repeat(32)).is_ok());
        assert_eq!(Username::new(&"a".repeat(33)), Err(NameError::TooLong { max_chars: 32 }));
    }
}
