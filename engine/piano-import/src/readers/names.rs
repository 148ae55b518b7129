//! This module cleans and interprets the titles and track names in a file.

use tessera_core::text::safe_line;
use tessera_piano::Hand;

const MAX_NAME_CHARS: usize = 200;

/// Turns text from a file into one short line that is safe to show.
pub fn clean_name(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().take(MAX_NAME_CHARS).collect();
    safe_line(words.join(" ").chars().take(MAX_NAME_CHARS).collect::<String>().trim_end())
}

/// Returns the hand that a track's name mentions, as in "Piano right", "L.H." or "左手".
pub fn hand_named(name: &str) -> Option<Hand> {
    let name = name.to_lowercase().replace('.', "");
    let words: Vec<&str> = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // The side alone is not enough, because "Guitar left" only names a place in the stereo image.
    let is_of_hands = words.len() == 1 || has(&["hand", "piano"]);
    let says = |side, short, chinese| is_of_hands && has(&[side]) || has(&[short]) || name.contains(chinese);
    match (says("right", "rh", "右手"), says("left", "lh", "左手")) {
        (true, false) => Some(Hand::Right),
        (false, true) => Some(Hand::Left),
        _ => None,
    }
}
