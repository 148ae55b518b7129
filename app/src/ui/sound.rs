//! The app's few sounds, unless the player has muted them.

use tessera_app::platform::audio;

use crate::settings::preferences::SOUND;

#[derive(Clone, Copy)]
pub enum Sound {
    Place,
    Lift,
    Clear,
    Saved,
}

pub fn play(sound: Sound) {
    if SOUND.get() == "off" {
        return;
    }
    match sound {
        Sound::Place => audio::play(&[659.3], 0.03),
        Sound::Lift => audio::play(&[440.0], 0.03),
        Sound::Clear => audio::play(&[523.3, 392.0, 261.6], 0.045),
        Sound::Saved => audio::play(&[523.3, 784.0], 0.08),
    }
}
