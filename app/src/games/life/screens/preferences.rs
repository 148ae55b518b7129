//! These settings of Life follow the player to other devices.

use crate::kit::preferences::Preference;

pub static LAB_COLOUR: Preference =
    Preference::one_of("life-colour", &["red", "amber", "green", "blue", "violet", "ink"]);
pub static LAB_GRID: Preference = Preference::one_of("life-grid", &["on", "off"]);

pub const ALL: &[&Preference] = &[&LAB_COLOUR, &LAB_GRID];
