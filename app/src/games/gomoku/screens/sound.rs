//! Plays the sounds that the models ask for.

use crate::games::gomoku::model::sound::GameSound;
use crate::kit::sound::{self, Sound};

pub fn play(game_sound: GameSound) {
    sound::play(match game_sound {
        GameSound::Start => Sound::Go,
        GameSound::Stone => Sound::Stone,
        GameSound::Undo => Sound::Lift,
        GameSound::Win => Sound::Win,
        GameSound::Draw => Sound::Clear,
        GameSound::Loss => Sound::Lose,
    });
}
