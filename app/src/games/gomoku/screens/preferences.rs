//! The settings of Gomoku that follow the player to other devices.

use crate::kit::preferences::Preference;

pub static MOVE_NUMBERS: Preference = Preference::one_of("gomoku-numbers", &["off", "on"]);
pub static BEST_LINES: Preference = Preference::one_of("gomoku-lines", &["on", "off"]);
pub static CONFIRM_MOVES: Preference = Preference::one_of("gomoku-confirm", &["auto", "on", "off"]);
pub static MATCH_RULE: Preference = Preference::one_of("gomoku-match", &["freestyle", "exact", "renju"]);

pub const ALL: &[&Preference] = &[&MOVE_NUMBERS, &BEST_LINES, &CONFIRM_MOVES, &MATCH_RULE];
