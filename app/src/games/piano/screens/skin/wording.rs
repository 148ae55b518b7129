//! Puts the parts of a skin, and the faults of an image, into the player's language.

use tessera_piano::skin::{ImageError, Sprite, Style, Tint};

use crate::games::piano::msg;

pub fn style(style: Style) -> &'static str {
    [msg::skin_storybook, msg::skin_ink, msg::skin_neon][style as usize]()
}

pub fn tint(tint: Tint) -> &'static str {
    use msg::*;
    let names = [
        skin_sky,
        skin_horizon,
        piano_far,
        piano_middle,
        piano_near,
        skin_surface,
        skin_block,
        skin_stone,
        piano_monster,
        skin_coat,
        skin_scarf,
        skin_face,
    ];
    names[tint as usize]()
}

pub fn sprite(sprite: Sprite) -> &'static str {
    use msg::*;
    let names = [
        skin_stand,
        skin_run,
        skin_jump,
        skin_land,
        skin_stumble,
        skin_attack,
        skin_slide,
        skin_shield,
        skin_fall,
        skin_cheer,
        skin_single,
        skin_left_cap,
        skin_middle,
        skin_right_cap,
        skin_stone_a,
        skin_stone_b,
        piano_monster,
        piano_beam,
        piano_volley,
        piano_boss,
        piano_far,
        piano_middle,
        piano_near,
    ];
    names[sprite.index()]()
}

pub fn image_error(error: ImageError) -> &'static str {
    match error {
        ImageError::TooManyBytes => msg::skin_too_many_bytes(),
        ImageError::TooManyPixels => msg::skin_too_many_pixels(),
        ImageError::NotAnImage => msg::skin_not_an_image(),
        ImageError::TooManyFrames => msg::skin_too_many_frames(),
    }
}
