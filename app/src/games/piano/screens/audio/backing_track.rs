//! A recording that a song is played along to.

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use tessera_app::storage::recordings;
use tessera_piano::Ms;
use tessera_piano::record::{Backing, MAX_RECORDING_SECONDS};
use web_sys::AudioBuffer;

use super::{decoding, instrument};
use crate::games::piano::screens::preferences::RECORDING_VOLUME;

/// A recording is held in memory whole, and this many samples take 106 MB in stereo. A longer recording gets a lower
/// sample rate, down to the lowest.
const MAX_SAMPLES: f64 = 13_230_000.0;
const SAMPLE_RATES: [u32; 3] = [44_100, 32_000, 22_050];

#[derive(Clone)]
pub struct BackingTrack {
    backing: Backing,
    sound: Shared<LocalBoxFuture<'static, Option<AudioBuffer>>>,
}

async fn decode_stored(id: String) -> Option<AudioBuffer> {
    let recording = recordings::find(&id).await?;
    let fits = |&rate: &u32| f64::from(rate) * recording.seconds <= MAX_SAMPLES;
    let rate = SAMPLE_RATES.into_iter().find(fits).unwrap_or(SAMPLE_RATES[2]);
    decoding::decode_whole(&recording.file, rate, MAX_RECORDING_SECONDS).await.ok()
}

impl BackingTrack {
    /// Starts decoding, unless the previous track has the same sound.
    pub fn new(backing: Backing, previous: Option<Self>) -> Self {
        let sound = match previous {
            Some(previous) if previous.backing.id == backing.id && previous.sound.peek() != Some(&None) => {
                previous.sound
            }
            _ => decode_stored(backing.id.clone()).boxed_local().shared(),
        };
        wasm_bindgen_futures::spawn_local(sound.clone().map(drop));
        Self { backing, sound }
    }

    pub async fn wait_until_decoded(self) {
        self.sound.await;
    }

    /// Plays from a position in the score, whose time 0 is at `origin` on the audio clock. Returns whether it is heard.
    pub fn start(&self, origin: f64, position: Ms) -> bool {
        let Some(Some(sound)) = self.sound.peek() else { return false };
        let (position, volume) = (f64::from(position), RECORDING_VOLUME.fraction() as f32);
        let from_ms = position + f64::from(self.backing.offset_ms);
        volume > 0.0 && instrument::play_recording(sound, origin + position, from_ms, volume)
    }
}
