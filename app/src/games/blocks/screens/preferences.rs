//! The settings of Blocks that follow the player to other devices.

use tessera_blocks::Handling;

use crate::games::blocks::model::handling;
use crate::kit::preferences::Preference;

pub static BLOCKS_DAS: Preference = Preference::free_text("blocks-das");
pub static BLOCKS_ARR: Preference = Preference::free_text("blocks-arr");
pub static BLOCKS_SOFT: Preference = Preference::free_text("blocks-soft");
pub static BLOCKS_KEYS: Preference = Preference::free_text("blocks-keys");
pub static BLOCKS_PALETTE: Preference = Preference::one_of("blocks-palette", &["usual", "marked"]);
pub static BLOCKS_BUTTONS: Preference = Preference::one_of("blocks-buttons", &["on", "off"]);

pub const ALL: &[&Preference] =
    &[&BLOCKS_DAS, &BLOCKS_ARR, &BLOCKS_SOFT, &BLOCKS_KEYS, &BLOCKS_PALETTE, &BLOCKS_BUTTONS];

pub fn handling() -> Handling {
    handling::from_settings(&BLOCKS_DAS.text(), &BLOCKS_ARR.text(), &BLOCKS_SOFT.text())
}

pub fn has_colour_blind_palette() -> bool {
    BLOCKS_PALETTE.get() == "marked"
}

pub fn switch_colour_blind_palette(is_on: bool) {
    BLOCKS_PALETTE.choose(if is_on { "marked" } else { "usual" });
}
