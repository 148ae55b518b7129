//! The board's colours, by theme and by the player's choice.

use dioxus::prelude::*;
use tessera_life::lab::protocol::Command;
use tessera_life::raster::{Colours, Rgb};

use super::desk::LabClient;
use crate::games::life::screens::preferences::{LAB_COLOUR, LAB_GRID};
use crate::kit::preferences::is_dark;

const DEAD: [Rgb; 2] = [[255, 255, 255], [13, 15, 22]];
const AMBER: [Rgb; 2] = [[190, 115, 8], [240, 180, 76]];
const BLUE: [Rgb; 2] = [[29, 95, 209], [108, 170, 255]];
/// In the order of the preference's options, for the light and the dark theme. The stylesheet has the same.
const ALIVE: [[Rgb; 2]; 6] = [
    [[220, 38, 38], [255, 106, 98]],
    AMBER,
    [[22, 128, 72], [88, 214, 141]],
    BLUE,
    [[118, 66, 214], [179, 155, 250]],
    [[34, 35, 43], [238, 236, 230]],
];

/// Keeps the worker's colours up to date.
pub fn use_look(desk: LabClient) {
    use_effect(move || {
        let theme = usize::from(is_dark());
        let alive = ALIVE[LAB_COLOUR.index()];
        let dying = if alive == BLUE { AMBER } else { BLUE };
        desk.send(Command::Look(
            Colours { dead: DEAD[theme], alive: alive[theme], dying: dying[theme] },
            LAB_GRID.is_on(),
        ));
    });
}
