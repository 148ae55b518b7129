//! Which computer keys are the piano's. They go by their places, whatever is printed on them.

use std::collections::BTreeMap;

use dioxus::prelude::*;
use tessera_app::platform::{call, page, property};
use tessera_piano::Hand;

use crate::games::piano::screens::preferences::PIANO_KEYS;

/// The setting's form: for each hand the codes of its slots, white and black in turn.
const USUAL_KEYS: &str = "KeyQ Digit2 KeyW Digit3 KeyE Digit4 KeyR Digit5 KeyT Digit6 KeyY Digit7 KeyU Digit8 KeyI Digit9 KeyO \
    Digit0 KeyP Minus BracketLeft Equal BracketRight,KeyZ KeyS KeyX KeyD KeyC KeyF KeyV KeyG KeyB KeyH KeyN KeyJ KeyM KeyK \
    Comma KeyL Period Semicolon Slash";
/// The starts of the codes that work the screen, or make other keys the browser's. No note can have them.
const RESERVED: [&str; 8] = ["Escape", "Enter", "NumpadEnter", "Space", "Control", "Alt", "Meta", "Shift"];
const SIGNS: [(&str, &str); 11] = [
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

/// What this keyboard has printed on its keys, where the browser tells.
static PRINTED: GlobalSignal<BTreeMap<String, String>> = Signal::global(BTreeMap::new);

pub async fn read_layout() {
    let keyboard = property(&page::window().navigator(), "keyboard").unwrap_or_default();
    let Some(layout) = call(&keyboard, "getLayoutMap", &[]).await else { return };
    let pair = |pair| {
        let pair = js_sys::Array::from(&pair);
        Some((pair.get(0).as_string()?, pair.get(1).as_string()?.to_uppercase()))
    };
    *PRINTED.write() = js_sys::Array::from(&layout).iter().filter_map(pair).collect();
}

/// A slot that the setting does not reach has its usual key.
fn bindings() -> [Vec<String>; 2] {
    let chosen = PIANO_KEYS.text();
    Hand::BOTH.map(|hand| {
        let row = |keys: &str| -> Vec<String> {
            keys.split(',').nth(hand as usize).unwrap_or_default().split_whitespace().map(String::from).collect()
        };
        let mut chosen = row(&chosen).into_iter();
        row(USUAL_KEYS).into_iter().map(|usual| chosen.next().unwrap_or(usual)).collect()
    })
}

pub fn slot_of(code: &str) -> Option<(Hand, usize)> {
    Hand::BOTH.into_iter().zip(bindings()).find_map(|(hand, row)| Some((hand, row.iter().position(|it| it == code)?)))
}

/// A slot that had this key gets the one that it replaces, so that every note keeps a key.
pub fn bind(hand: Hand, slot: usize, code: &str) {
    if RESERVED.iter().any(|it| code.starts_with(it)) {
        return;
    }
    let (mut rows, other) = (bindings(), slot_of(code));
    let replaced = std::mem::replace(&mut rows[hand as usize][slot], code.into());
    if let Some((hand, slot)) = other {
        rows[hand as usize][slot] = replaced;
    }
    PIANO_KEYS.choose(&rows.map(|row| row.join(" ")).join(","));
}

/// For each hand and slot, what is printed on its key.
pub fn caps() -> [Vec<String>; 2] {
    let printed = PRINTED.read();
    let cap = |code: &String| match (code.strip_prefix("Digit"), printed.get(code)) {
        (Some(digit), _) => digit.into(),
        (_, Some(cap)) if !cap.trim().is_empty() => cap.clone(),
        _ => SIGNS
            .iter()
            .find(|sign| sign.0 == code)
            .map_or(code.trim_start_matches("Key"), |sign| sign.1)
            .chars()
            .take(4)
            .collect(),
    };
    bindings().map(|row| row.iter().map(cap).collect())
}
