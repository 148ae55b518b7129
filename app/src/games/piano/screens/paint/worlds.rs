//! The colours and the background drawings of the three worlds.

use tessera_piano::skin::{Colour, Style, Tint};

use super::hero;
use super::pen::ToColour;

/// A drawing is a list of SVG paths with their colours, from the back to the front.
pub type Drawing = &'static [(&'static str, &'static str)];

pub struct World {
    /// The sky has one colour at the top and one at the horizon.
    pub sky: [&'static str; 2],
    pub sun: &'static str,
    /// The farthest layer comes first.
    pub layers: [Drawing; 3],
    /// These colour a block's top, its face, and its shadow.
    pub ground: [&'static str; 3],
    pub stones: [&'static str; 2],
    /// These colour a monster's body, and its shadow.
    pub monster: [&'static str; 2],
}

impl World {
    /// The main colour of a part.
    pub fn colour(&self, tint: Tint) -> &'static str {
        let ground = |layer: usize, shape: usize| self.layers[layer][shape.min(self.layers[layer].len() - 1)].1;
        match tint {
            Tint::Sky => self.sky[0],
            Tint::Horizon => self.sky[1],
            Tint::Far => ground(0, 1),
            Tint::Middle => ground(1, 0),
            Tint::Near => ground(2, 0),
            Tint::Surface => self.ground[0],
            Tint::Block => self.ground[1],
            Tint::Stone => self.stones[0],
            Tint::Monster => self.monster[0],
            Tint::Coat => hero::COAT[0],
            Tint::Scarf => hero::SCARF,
            Tint::Face => hero::FACE,
        }
    }
}

/// The colour that a part has in the first world while the skin chooses none for it.
pub fn default_colour(style: Style, tint: Tint) -> Colour {
    WORLDS[0].colour(tint).in_style(style)
}

const CLOUDS: &str = "M22 26a7 7 0 0 1 10-6 10 10 0 0 1 19-2 8 8 0 0 1 13 8z\
    M150 15a5 5 0 0 1 7-5 8 8 0 0 1 15-1 6 6 0 0 1 9 6z\
    M262 32a6 6 0 0 1 9-6 11 11 0 0 1 21-1 7 7 0 0 1 12 7zM348 17a4 4 0 0 1 6-4 6 6 0 0 1 12 0 4 4 0 0 1 6 4z";

pub const WORLDS: [World; 3] = [
    World {
        sky: ["#8fcdf4", "#e9f7ec"],
        sun: "#fff6c9",
        layers: [
            &[
                (CLOUDS, "#ffffffd9"),
                (
                    "M0 62 28 47 48 55 86 34 122 56 150 45 190 63 232 40 258 52 286 43 330 62 362 50 400 62V100H0Z",
                    "#aecbe6",
                ),
                ("M86 34 98 41.3 91 40 86 44 81 40 74 40.6ZM232 40 242 44.6 235 44 231 47 228 44 223 45Z", "#f4f9ff"),
            ],
            &[
                (
                    "M117 60l2-15h5l2 15zM121.5 46l-9-7 1.5-2zM121.5 46l7-9 2 1.5zM121.5 46l9 7-1.5 2z\
                     M121.5 46l-7 9-2-1.5z\
                  M300 66v-7l6-5 6 5v7zM313 66v-5l4-3 4 3v5z",
                    "#84b79c",
                ),
                ("M0 72C40 72 70 57 120 58S190 76 235 74 280 63 315 64 370 72 400 72V100H0Z", "#a4d3a2"),
            ],
            &[
                (
                    "M38 90V76h2v14zM30 73a9 9 0 1 1 18 0 9 7 0 1 1-18 0M52 82a6 6 0 1 1 12 0 6 6 0 1 1-12 0\
                     M205 90V74h2v16z\
                  M196 70a10 11 0 1 1 20 0 10 8 0 1 1-20 0M322 80a7 8 0 1 1 14 0 7 7 0 1 1-14 0",
                    "#74b983",
                ),
                ("M0 88C50 88 60 83 110 84S170 91 220 88 290 83 330 85 380 88 400 88V100H0Z", "#83c487"),
            ],
        ],
        ground: ["#4fae54", "#b9824f", "#8d5c36"],
        stones: ["#8d97ab", "#b7a68f"],
        monster: ["#e0568a", "#a82f62"],
    },
    World {
        sky: ["#f0a08c", "#ffe9bd"],
        sun: "#fff8e1",
        layers: [
            &[
                (CLOUDS, "#fff1dfa6"),
                (
                    "M0 70C14 70 14 38 28 38S40 62 52 62 60 28 76 28 88 66 108 68 \
                     126 48 138 48 150 72 180 72 196 34 212 34 222 58 234 58 \
                  240 44 250 44 262 70 292 70 306 36 322 36 334 64 350 64 356 52 366 52 380 70 400 70V100H0Z",
                    "#e3a69f",
                ),
            ],
            &[(
                "M0 80C30 80 34 56 52 56S72 80 110 80 140 62 168 62 196 82 240 82 262 52 282 52 300 80 340 80\
                 H400V100H0Z\
                  M162 63v-6h-5q6-2 7-5v-3h-4q5-2 6-5v-2h-3q4-2 5-6 1 4 5 6h-3v2q1 3 6 5h-4v3q1 3 7 5h-5v6z",
                "#bd8395",
            )],
            &[
                ("M0 87H400V100H0Z", "#7fb5b5"),
                ("M20 91h30v.8H20zM120 94h44v.8h-44zM228 90h24v.8h-24zM310 95h40v.8h-40z", "#e6f5ec"),
                (
                    "M60 88V60h1.3v28zM66 88V54h1.3v34zM71 88V66h1.3v22zM67 60q6-6 12-4-6 1-12 4\
                     M66 68q-7-7-14-4 7 0 14 4M72 72q5-5 11-3-6 0-11 3\
                  M50 89q16-7 34 0zM180 88q22-22 44 0h-9q-13-14-26 0zM330 88l-4-4h26l-4 4zM338 83V70q9 6 8 13z",
                    "#6f7f8e",
                ),
            ],
        ],
        ground: ["#2f9d8a", "#a8524a", "#7a3637"],
        stones: ["#5f7285", "#d0b07c"],
        monster: ["#3f7fdc", "#27519a"],
    },
    World {
        sky: ["#171a45", "#54418f"],
        sun: "#f4f0d8",
        layers: [
            &[
                (
                    "M20 12h.8v.8H20zM58 28h1v1h-1zM92 8h1v1h-1zM130 22h.7v.7h-.7zM168 10h1.1v1.1h-1.1z\
                     M204 26h.8v.8h-.8zM240 6h.8v.8h-.8z\
                  M276 18h1.1v1.1h-1.1zM318 9h.8v.8h-.8zM352 24h1v1h-1zM384 14h.8v.8h-.8zM112 36h.7v.7h-.7z\
                  M300 33h.7v.7h-.7z",
                    "#ffffff",
                ),
                (
                    "M0 66 24 44 40 56 72 28 104 58 128 46 160 68 196 38 214 52 244 30 \
                     284 64 318 42 346 60 372 48 400 66V100H0Z",
                    "#3d3679",
                ),
                ("M72 28 83 38.3 76 36 72 41 67 36 61 37.6ZM244 30 255 39.4 248 38 243 42 239 37 232 38.8Z", "#8a84c4"),
            ],
            &[
                (
                    "M0 78 40 70 80 78 120 72 150 62V46l3-7 3 7v6h5V40l4-9 4 9v12h5v-4l3-6 3 6v14\
                     l40 16 50-8 50 9 40-7 40 6V100H0Z",
                    "#2e2a63",
                ),
                ("M164 43h2v3h-2zM152 49h2v3h-2zM170 56h2v3h-2z", "#ffd37a"),
            ],
            &[(
                "M0 90H20l6-12h-3l6-10h-2l5-10 5 10h-2l6 10h-3l6 12h6l7-18 7 18H170l7-14h-3l8-16 8 16h-3l7 14\
                 H290l6-11h-3l6-9h-2l5-9 5 9h-2l6 9h-3l6 11h8l6-15 6 15H400V100H0Z",
                "#201d4a",
            )],
        ],
        ground: ["#a5e3f5", "#6a6fc0", "#474a92"],
        stones: ["#8fd0e6", "#c9a6f2"],
        monster: ["#7bc95a", "#45853a"],
    },
];
