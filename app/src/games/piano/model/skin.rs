//! Choosing a skin, editing one, and the sample level on which it is shown.

use std::rc::Rc;

use tessera_core::record::MAX_BODY_BYTES;
use tessera_core::record::gallery::Origin;
use tessera_piano::hero::Action;
use tessera_piano::record::encode_skin;
use tessera_piano::skin::{Colour, ImageError, MAX_FRAMES, Skin, Sprite, Style, Tint};
use tessera_piano::{Hazard, Ms, Score, notation};

use super::document::Content;

/// In the setting, this comes before the name of a skin of the player's own. Any other value is a built-in style.
const OWN_PREFIX: &str = "skin/";
/// The sample has everything that a skin can change.
const SAMPLE: &str = "1=C 4/4 tempo=120
R: 3 (5 6)_ 5 - | 3 (2 3)_ 1 0 | 3 5 1' - | 6 5 3 - | {boss} 5 3 5 6 | 1' - - - {end} |
L: 0 0 0 {monster} 5, | 0 {beam} 3, 0 0 | {volley} 1, - - 0 | 0 0 0 0 | 1, 0 5, 0 | 1, - - - |";
/// At this time in the sample the hero stands on a block, with stones, a platform and a monster ahead.
pub const STILL_MS: Ms = 400;

pub fn own_id(name: &str) -> String {
    format!("{OWN_PREFIX}{name}")
}

pub fn own_name(id: &str) -> Option<&str> {
    id.strip_prefix(OWN_PREFIX)
}

pub fn sample_score() -> Score {
    notation::read(SAMPLE).unwrap_or_default()
}

/// A time in the sample at which a sprite can be seen.
pub fn time_showing(sprite: Sprite) -> Ms {
    match sprite {
        Sprite::Hero(Action::Jump) => 1080,
        Sprite::Hero(Action::Land) => 300,
        Sprite::Hero(Action::Attack) => 1580,
        Sprite::Hero(Action::Slide) => 2700,
        Sprite::Hero(Action::Shield) => 4400,
        Sprite::Hero(Action::Cheer) => 12_300,
        Sprite::Foe(Hazard::Beam) => 2000,
        Sprite::Foe(Hazard::Volley) => 3800,
        Sprite::Boss => 8400,
        _ => STILL_MS,
    }
}

impl Content for Skin {
    /// These are the skins that it was made from.
    type Links = Vec<Origin>;
    const MAX_UNDO_STEPS: usize = 200;

    /// The versions of a skin share their images, so only the number of steps is limited.
    fn history_bytes(&self) -> usize {
        0
    }
}

pub enum SkinEdit {
    SetStyle(Style),
    SetColour(Tint, Colour),
    ResetColour(Tint),
    SetImage(Sprite, Rc<[u8]>),
    RemoveImage(Sprite),
}

impl SkinEdit {
    /// Returns the changed skin, or `None` if a new image would make it too large for a record.
    pub fn applied_to(self, skin: &Skin, origins: &[Origin]) -> Option<Skin> {
        let mut skin = skin.clone();
        match self {
            Self::SetStyle(style) => skin.style = style,
            Self::SetColour(tint, colour) => _ = skin.colours.insert(tint, colour),
            Self::ResetColour(tint) => _ = skin.colours.remove(&tint),
            Self::RemoveImage(sprite) => _ = skin.images.remove(&sprite),
            Self::SetImage(sprite, png) => {
                skin.images.insert(sprite, png);
                if encode_skin(&skin, origins).json().len() > MAX_BODY_BYTES {
                    return None;
                }
            }
        }
        Some(skin)
    }
}

/// A built-in style alone is not work of the player's.
pub fn is_customised(skin: &Skin) -> bool {
    *skin != Skin::new(skin.style)
}

/// Puts the files that were chosen for a sprite in the order of their names, with "2" before "10". Only the hero is
/// animated, so any other sprite takes the first file alone.
pub fn frame_files<F>(sprite: Sprite, mut files: Vec<F>, name: impl Fn(&F) -> String) -> Result<Vec<F>, ImageError> {
    files.sort_by_key(|file| (name(file).len(), name(file)));
    if !matches!(sprite, Sprite::Hero(_)) {
        files.truncate(1);
    }
    if files.len() > MAX_FRAMES as usize { Err(ImageError::TooManyFrames) } else { Ok(files) }
}

#[cfg(test)]
mod tests {
    use tessera_piano::hero::stance;
    use tessera_piano::{Hands, Setup};

    use super::super::plan::flawless_performance;
    use super::*;

    #[test]
    fn an_image_that_would_overfill_the_record_is_refused() {
        let with_image = |bytes| SkinEdit::SetImage(Sprite::Boss, vec![0; bytes].into());
        assert_eq!(with_image(MAX_BODY_BYTES).applied_to(&Skin::default(), &[]), None);
        let skin = with_image(100).applied_to(&Skin::default(), &[]).unwrap();
        assert!(is_customised(&skin));
        assert!(!is_customised(&SkinEdit::RemoveImage(Sprite::Boss).applied_to(&skin, &[]).unwrap()));
    }

    #[test]
    fn frames_are_ordered_by_number_and_only_the_hero_has_several() {
        let frames = |sprite, names: &[&'static str]| frame_files(sprite, names.to_vec(), |name| name.to_string());
        let hero = Sprite::Hero(Action::Run);
        assert_eq!(frames(hero, &["10.png", "2.png"]), Ok(vec!["2.png", "10.png"]));
        assert_eq!(frames(Sprite::Boss, &["b.png", "a.png"]), Ok(vec!["a.png"]));
        assert_eq!(frames(hero, &["a"; MAX_FRAMES as usize + 1]), Err(ImageError::TooManyFrames));
    }

    #[test]
    fn the_preview_jumps_to_a_time_at_which_the_hero_does_what_the_image_shows() {
        let mut performance = flawless_performance(&sample_score(), Setup::new(Hands::Both));
        for action in [Action::Jump, Action::Land, Action::Attack, Action::Slide, Action::Shield, Action::Cheer] {
            let at = time_showing(Sprite::Hero(action));
            performance.seek(at);
            assert_eq!(stance(&performance.level, performance.judge(), at.into()).action, action);
        }
    }
}
