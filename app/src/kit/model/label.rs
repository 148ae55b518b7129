//! What a record is called on screen. A game's record has a random name, which means nothing to the player.

use tessera_core::record::{Key, MAX_NAME_CHARS, Policy};
use tessera_engine::KINDS_WITHOUT_READERS;

/// A name with this many hexadecimal digits in a row was made by a program.
const RANDOM_DIGITS: usize = 12;

#[derive(Debug, PartialEq)]
pub enum Label<'a> {
    Text(&'a str),
    /// These stand for records that have a random name and no title.
    FinishedGame,
    GameInProgress,
}

impl<'a> Label<'a> {
    pub fn of(key: &'a Key, title: Option<&'a str>) -> Self {
        let is_random = || key.name.split(|it: char| !it.is_ascii_hexdigit()).any(|run| run.len() >= RANDOM_DIGITS);
        match (title, KINDS_WITHOUT_READERS.policy(&key.kind)) {
            (Some(title), _) => Self::Text(title),
            (None, Policy::GameInProgress) => Self::GameInProgress,
            (None, Policy::Result) if is_random() => Self::FinishedGame,
            (None, _) => Self::Text(&key.name),
        }
    }
}

/// Puts a label into the player's language.
pub type Wording = fn(Label) -> String;

/// The models' tests have no language.
#[cfg(test)]
pub fn plain_wording(label: Label) -> String {
    if let Label::Text(text) = label { text.into() } else { format!("{label:?}") }
}

/// Turns a label into a part of a file's name that every system accepts.
pub fn file_stem(label: &str) -> String {
    let kept: String = label.chars().filter(|&it| it != ',').take(MAX_NAME_CHARS / 2).collect();
    kept.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_random_name_is_never_shown_and_a_chosen_one_always_is() {
        let kind = |policy| KINDS_WITHOUT_READERS.0.iter().find(|kind| kind.policy == policy).unwrap().id;
        let cases = [
            (Policy::Result, "9f3c0a7e5b21d846", Some("Ultra 4,200"), "Ultra 4,200"),
            (Policy::Result, "9f3c0a7e5b21d846", None, "FinishedGame"),
            (Policy::Result, "9f3c0a7e5b21d846 (conflict 1c2d)", None, "FinishedGame"),
            (Policy::Result, "club final", None, "club final"),
            (Policy::GameInProgress, "7@laptop", None, "GameInProgress"),
            (Policy::Document, "9f3c0a7e5b21d846", None, "9f3c0a7e5b21d846"),
        ];
        for (policy, name, title, expected) in cases {
            assert_eq!(plain_wording(Label::of(&Key::new(kind(policy), name).unwrap(), title)), expected);
        }
    }

    #[test]
    fn a_file_is_named_by_the_words_and_figures_of_a_label() {
        let stems = ["Sprint 1:07.250", "Ultra 12,400", "../马拉松 3"].map(file_stem);
        assert_eq!(stems, ["Sprint-1-07-250", "Ultra-12400", "马拉松-3"]);
    }
}
