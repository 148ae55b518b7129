//! The settings of Gomoku that follow the player to other devices.

use crate::kit::preferences::Preference;

pub static MOVE_NUMBERS: Preference = Preference::one_of("gomoku-numbers", &["off", "on"]);
pub static CONFIRM_MOVES: Preference = Preference::one_of("gomoku-confirm", &["auto", "on", "off"]);

pub const ALL: &[&Preference] = &[&MOVE_NUMBERS, &CONFIRM_MOVES];
