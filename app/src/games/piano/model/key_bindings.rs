//! Which computer keys play the piano. Keys are known by their places, whatever is printed on them.

use std::collections::BTreeMap;

use tessera_piano::Hand;

use super::strokes::KeySlot;

/// The setting has this form too: for each hand the codes of its slots, white and black in turn.
const DEFAULT_KEYS: &str = "KeyQ Digit2 KeyW Digit3 KeyE Digit4 KeyR Digit5 KeyT Digit6 KeyY Digit7 KeyU Digit8 KeyI \
    Digit9 KeyO Digit0 KeyP Minus BracketLeft Equal BracketRight,\
    KeyZ KeyS KeyX KeyD KeyC KeyF KeyV KeyG KeyB KeyH KeyN KeyJ KeyM KeyK Comma KeyL Period Semicolon Slash";
/// Codes that begin like this work the screen or the browser's shortcuts, so no note can have them.
const RESERVED: [&str; 8] = ["Escape", "Enter", "NumpadEnter", "Space", "Control", "Alt", "Meta", "Shift"];
const PUNCTUATION: [(&str, &str); 11] = [
    ("Minus", "-"),
    ("Equal", "="),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Comma", ","),
    ("Period", "."),
    ("Semicolon", ";"),
    ("Slash", "/"),
    ("Quote", "'"),
    ("Backslash", "\\"),
    ("Backquote", "`"),
];
const MAX_CAPTION_CHARS: usize = 4;

/// The key code of each slot, for each hand.
pub struct KeyBindings([Vec<String>; 2]);

impl KeyBindings {
    /// A slot that the setting does not reach has its default key.
    pub fn from_setting(setting: &str) -> Self {
        fn codes(setting: &str, hand: Hand) -> impl Iterator<Item = &str> {
            setting.split(',').nth(hand as usize).unwrap_or_default().split_whitespace()
        }
        Self(Hand::BOTH.map(|hand| {
            let mut chosen = codes(setting, hand);
            codes(DEFAULT_KEYS, hand).map(|default| chosen.next().unwrap_or(default).into()).collect()
        }))
    }

    pub fn slot_of(&self, code: &str) -> Option<KeySlot> {
        let find = |hand: Hand| Some((hand, self.0[hand as usize].iter().position(|bound| bound == code)?));
        Hand::BOTH.into_iter().find_map(find)
    }

    /// Returns the new setting, unless the key is reserved. If another slot had this key, the two slots swap their
    /// keys, so that every note keeps one.
    pub fn rebound(mut self, (hand, slot): KeySlot, code: &str) -> Option<String> {
        if RESERVED.iter().any(|reserved| code.starts_with(reserved)) {
            return None;
        }
        let other = self.slot_of(code);
        let replaced = std::mem::replace(&mut self.0[hand as usize][slot], code.into());
        if let Some((hand, slot)) = other {
            self.0[hand as usize][slot] = replaced;
        }
        Some(self.0.map(|row| row.join(" ")).join(","))
    }

    /// The caption of each slot, for each hand. `printed` has what the browser says is printed on the keys.
    pub fn captions(&self, printed: &BTreeMap<String, String>) -> [Vec<String>; 2] {
        let caption = |code: &String| {
            if let Some(digit) = code.strip_prefix("Digit") {
                return digit.into();
            }
            if let Some(caption) = printed.get(code).filter(|caption| !caption.trim().is_empty()) {
                return caption.clone();
            }
            let sign = PUNCTUATION.iter().find(|(known, _)| known == code).map(|&(_, sign)| sign);
            sign.unwrap_or(code.trim_start_matches("Key")).chars().take(MAX_CAPTION_CHARS).collect()
        };
        self.0.each_ref().map(|row| row.iter().map(caption).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_in_use_swaps_the_two_and_a_reserved_key_is_refused() {
        let rebound = |code| KeyBindings::from_setting("").rebound((Hand::Right, 0), code);
        let swapped = KeyBindings::from_setting(&rebound("KeyZ").unwrap());
        assert_eq!(["KeyZ", "KeyQ"].map(|code| swapped.slot_of(code)), Hand::BOTH.map(|hand| Some((hand, 0))));
        assert_eq!(rebound("ShiftLeft"), None);
    }

    #[test]
    fn captions_follow_the_keyboards_layout_but_digits_stay_digits() {
        let printed = BTreeMap::from([("KeyW".into(), "Z".into()), ("Digit2".into(), "É".into())]);
        let [right, left] = KeyBindings::from_setting("Backspace").captions(&printed);
        assert_eq!(right[..3], ["Back", "2", "Z"]);
        assert_eq!((right.len(), left.len(), &*left[18]), (23, 19, "/"));
    }
}
