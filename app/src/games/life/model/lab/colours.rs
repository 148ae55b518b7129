//! Chooses the board's colours by the theme and the player's preference.

use tessera_life::raster::{Colours, Rgb};

/// Each colour has a shade for the light theme and one for the dark.
type Shades = [Rgb; 2];

const DEAD: Shades = [[255, 255, 255], [13, 15, 22]];
const RED: Shades = [[220, 38, 38], [255, 106, 98]];
const AMBER: Shades = [[190, 115, 8], [240, 180, 76]];
const GREEN: Shades = [[22, 128, 72], [88, 214, 141]];
const BLUE: Shades = [[29, 95, 209], [108, 170, 255]];
const VIOLET: Shades = [[118, 66, 214], [179, 155, 250]];
const INK: Shades = [[34, 35, 43], [238, 236, 230]];
/// The order is that of the preference's options. The stylesheet has the same colours.
const ALIVE: [Shades; 6] = [RED, AMBER, GREEN, BLUE, VIOLET, INK];

pub fn board_colours(preference_index: usize, is_dark: bool) -> Colours {
    let theme = usize::from(is_dark);
    let alive = ALIVE[preference_index];
    let dying = if alive == BLUE { AMBER } else { BLUE };
    Colours { dead: DEAD[theme], alive: alive[theme], dying: dying[theme] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dying_cells_never_look_alive() {
        for index in 0..ALIVE.len() {
            for is_dark in [false, true] {
                let colours = board_colours(index, is_dark);
                assert_ne!(colours.alive, colours.dying);
            }
        }
    }
}
