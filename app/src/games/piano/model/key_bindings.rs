//! Which computer keys play the piano. Keys are known by their places, whatever is printed on them.

use std::collections::BTreeMap;

use tessera_piano::Hand;

use super::strokes::KeySlot;

/// The setting has this form too: for each hand the codes of its slots, white and black in turn.
const DEFAULT_KEYS: &str = "KeyQ Digit2 KeyW Digit3 KeyE Digit4 KeyR Digit5 KeyT Digit6 KeyY Digit7 KeyU Digit8 KeyI \
    Digit9 KeyO Digit0 KeyP Minus BracketLeft Equal BracketRight,\
    KeyZ KeyS KeyX KeyD KeyC KeyF KeyV KeyG KeyB KeyH KeyN KeyJ KeyM KeyK Comma KeyL Period Semicolon Slash";
/// Codes that begin like this work the screen or the browser's shortcuts, so no note can have them.
const RESERVED: [&str; 9] =
    ["Escape", "Enter", "NumpadEnter", "Space", "Control", "Alt", "Meta", "Shift", "Unidentified"];
const SIGNS: [(&str, &str); 15] = [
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
    ("ArrowLeft", "←"),
    ("ArrowRight", "→"),
    ("ArrowUp", "↑"),
    ("ArrowDown", "↓"),
];
const MAX_CAPTION_CHARS: usize = 4;

/// What comes of pressing a key in order to give it to a slot.
#[derive(Debug, PartialEq)]
pub enum Rebinding {
    /// No note can have this key.
    Reserved,
    /// If another slot had the key, it has taken the replaced one, so that every note keeps a key.
    Bound { setting: String, swapped_with: Option<KeySlot> },
}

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

    pub fn rebind(mut self, (hand, slot): KeySlot, code: &str) -> Rebinding {
        if RESERVED.iter().any(|reserved| code.starts_with(reserved)) {
            return Rebinding::Reserved;
        }
        let swapped_with = self.slot_of(code).filter(|&other| other != (hand, slot));
        let replaced = std::mem::replace(&mut self.0[hand as usize][slot], code.into());
        if let Some((hand, slot)) = swapped_with {
            self.0[hand as usize][slot] = replaced;
        }
        Rebinding::Bound { setting: self.0.map(|row| row.join(" ")).join(","), swapped_with }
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
            let sign = SIGNS.iter().find(|(known, _)| known == code).map(|&(_, sign)| sign);
            sign.unwrap_or(code.trim_start_matches("Key"))
                .replace("Numpad", "N")
                .chars()
                .take(MAX_CAPTION_CHARS)
                .collect()
        };
        self.0.each_ref().map(|row| row.iter().map(caption).collect())
    }
}

#[cfg(test)]
mod tests {
    use tessera_core::random::Random;

    use super::*;

    #[test]
    fn a_reserved_key_is_refused_and_a_key_in_use_is_swapped() {
        let rebind = |code| KeyBindings::from_setting("").rebind((Hand::Right, 0), code);
        assert_eq!(rebind("ShiftLeft"), Rebinding::Reserved);
        assert!(matches!(rebind("KeyQ"), Rebinding::Bound { swapped_with: None, .. }));
        let Rebinding::Bound { setting, swapped_with } = rebind("KeyZ") else { panic!("Z can be bound") };
        let swapped = KeyBindings::from_setting(&setting);
        assert_eq!(["KeyZ", "KeyQ"].map(|code| swapped.slot_of(code)), Hand::BOTH.map(|hand| Some((hand, 0))));
        assert_eq!(swapped_with, Some((Hand::Left, 0)));
    }

    #[test]
    fn every_note_keeps_a_key_of_its_own_whatever_is_pressed() {
        let (mut random, mut setting) = (Random::new(1), String::new());
        let codes: Vec<&str> = DEFAULT_KEYS.split([' ', ',']).chain(["Escape", "Space", "KeyA", "Numpad1"]).collect();
        for _ in 0..500 {
            let slot = (*random.pick(&Hand::BOTH).unwrap(), random.below(19) as usize);
            let rebinding = KeyBindings::from_setting(&setting).rebind(slot, random.pick(&codes).unwrap());
            if let Rebinding::Bound { setting: changed, .. } = rebinding {
                setting = changed;
            }
            let bindings = KeyBindings::from_setting(&setting);
            assert_eq!(codes.iter().filter_map(|code| bindings.slot_of(code)).count(), 23 + 19, "{setting}");
        }
    }

    #[test]
    fn arrows_and_the_number_pad_have_captions_that_tell_them_apart() {
        let [right, _] = KeyBindings::from_setting("ArrowLeft ArrowUp Numpad1 Numpad2").captions(&BTreeMap::new());
        assert_eq!(right[..4], ["←", "↑", "N1", "N2"]);
    }

    #[test]
    fn captions_follow_the_keyboards_layout_but_digits_stay_digits() {
        let printed = BTreeMap::from([("KeyW".into(), "Z".into()), ("Digit2".into(), "É".into())]);
        let [right, left] = KeyBindings::from_setting("Backspace").captions(&printed);
        assert_eq!(right[..3], ["Back", "2", "Z"]);
        assert_eq!((right.len(), left.len(), &*left[18]), (23, 19, "/"));
    }
}
