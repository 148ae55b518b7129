//! Keeps a new name from passing for another, by the rules of Unicode's security standard, UTS 39.

use tessera_engine::account::Username;
use unicode_normalization::UnicodeNormalization;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, skeleton};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameRefusal {
    #[error("the name contains U+{:04X}, which cannot be seen", *.0 as u32)]
    Invisible(char),
    #[error("the name looks too much like another player's")]
    Confusable,
}

/// Makes the checks that need no list of accounts.
pub fn check_new_name(name: &Username) -> Result<(), NameRefusal> {
    const BLANK_BRAILLE_PATTERN: char = '\u{2800}';
    let is_invisible = |&letter: &char| {
        matches!(letter.identifier_type(), Some(IdentifierType::Default_Ignorable | IdentifierType::Deprecated))
            || letter.is_whitespace() && !matches!(letter, ' ' | '\u{3000}')
            || letter == BLANK_BRAILLE_PATTERN
    };
    match name.as_str().chars().find(is_invisible) {
        Some(letter) => Err(NameRefusal::Invisible(letter)),
        None => Ok(()),
    }
}

/// Two names look alike if they share one of these forms. Case does not tell users apart, so a name is taken both as it
/// is spelled, where `I` passes for `l`, and in lower case.
pub fn lookalike_forms(name: &Username) -> [String; 2] {
    [name.as_str(), &name.folded()].map(|spelling| {
        let plain: String = spelling.nfkc().collect();
        let outline: String = skeleton(&skeleton(&plain).collect::<String>().to_lowercase()).collect();
        outline.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Username {
        Username::new(text).unwrap()
    }

    #[test]
    fn characters_that_cannot_be_seen_are_refused() {
        for letter in
            ['\u{200b}', '\u{200d}', '\u{ad}', '\u{202e}', '\u{fe0f}', '\u{3164}', '\u{a0}', '\u{2800}', '\u{e0041}']
        {
            assert_eq!(check_new_name(&name(&format!("a{letter}da"))), Err(NameRefusal::Invisible(letter)));
        }
        for text in ["ada", "Ada Lovelace", "棋手 Lee", "Zoë_99", "🎹", "Ада", "민수"] {
            assert_eq!(check_new_name(&name(text)), Ok(()), "{text}");
        }
    }

    #[test]
    fn names_that_look_alike_share_a_form() {
        let look_alike =
            |one, other| lookalike_forms(&name(one)).iter().any(|form| lookalike_forms(&name(other)).contains(form));
        for (one, other) in
            [("ada", "\u{430}da"), ("ada", "ａｄａ"), ("Alice", "AIice"), ("bob", "B0B"), ("a b", "a  b")]
        {
            assert!(look_alike(one, other), "{one} and {other}");
        }
        for (one, other) in [("mia", "miaa"), ("ada", "adá"), ("user1", "user2")] {
            assert!(!look_alike(one, other), "{one} and {other}");
        }
    }
}
