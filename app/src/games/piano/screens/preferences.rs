//! The settings of Piano Runner that follow the player to other devices.

use crate::kit::preferences::Preference;

pub static PIANO_LINE: Preference = Preference::free_text("piano-line");
pub static PIANO_SPEED: Preference = Preference::free_text("piano-speed");
pub static PIANO_FAR: Preference = Preference::free_text("piano-far");
pub static PIANO_MIDDLE: Preference = Preference::free_text("piano-middle");
pub static PIANO_NEAR: Preference = Preference::free_text("piano-near");
pub static PIANO_DELAY: Preference = Preference::free_text("piano-delay");
pub static PIANO_KEYS: Preference = Preference::free_text("piano-keys");
pub static PIANO_SKIN: Preference = Preference::free_text("piano-skin");
pub static PIANO_RECORDING: Preference = Preference::free_text("piano-recording");
pub static PIANO_LABELS: Preference = Preference::one_of("piano-labels", &["auto", "keys", "names", "numbers", "none"]);

pub const ALL: &[&Preference] = &[
    &PIANO_LINE,
    &PIANO_SPEED,
    &PIANO_FAR,
    &PIANO_MIDDLE,
    &PIANO_NEAR,
    &PIANO_DELAY,
    &PIANO_KEYS,
    &PIANO_SKIN,
    &PIANO_RECORDING,
    &PIANO_LABELS,
];
