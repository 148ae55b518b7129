//! The settings of Gomoku that follow the player to other devices.

use crate::kit::preferences::Preference;

pub static GOMOKU_NUMBERS: Preference = Preference::one_of("gomoku-numbers", &["off", "on"]);
pub static GOMOKU_CONFIRM: Preference = Preference::one_of("gomoku-confirm", &["auto", "on", "off"]);

pub const ALL: &[&Preference] = &[&GOMOKU_NUMBERS, &GOMOKU_CONFIRM];
