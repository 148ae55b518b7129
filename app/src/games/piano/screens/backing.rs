//! A recording that a song is played along to.

use dioxus::prelude::*;
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use tessera_app::storage::recordings;
use tessera_piano::Performance;
use tessera_piano::record::{Backing, MAX_RECORDING_SECONDS};
use web_sys::AudioBuffer;

use super::{instrument, look};
use crate::games::piano::msg;
use crate::games::piano::screens::sound_files;
use crate::kit::records::recordings::CHANGES;
use crate::kit::ui::{Glyph, Icon};

/// A recording is held whole, so one with more samples than this, 106 MB in stereo, gets a lower rate if there is one.
const MAX_SAMPLES: f64 = 13_230_000.0;
const RATES: [u32; 3] = [44_100, 32_000, 22_050];

type Decoding = Shared<LocalBoxFuture<'static, Option<AudioBuffer>>>;

#[derive(Clone)]
pub struct Track {
    backing: Backing,
    sound: Decoding,
}

async fn decoded(id: String) -> Option<AudioBuffer> {
    let recording = recordings::find(&id).await?;
    let rate = RATES.into_iter().find(|&rate| f64::from(rate) * recording.seconds <= MAX_SAMPLES).unwrap_or(RATES[2]);
    sound_files::whole(&recording.file, rate, MAX_RECORDING_SECONDS).await.ok()
}

impl Track {
    /// Starts decoding, unless the track `before` has the same sound.
    pub fn new(backing: Backing, before: Option<Self>) -> Self {
        let same = before.filter(|it| it.backing.id == backing.id && it.sound.peek() != Some(&None));
        let sound = same.map_or_else(|| decoded(backing.id.clone()).boxed_local().shared(), |same| same.sound);
        wasm_bindgen_futures::spawn_local(sound.clone().map(drop));
        Self { backing, sound }
    }

    pub fn decoded(&self) -> Decoding {
        self.sound.clone()
    }

    /// Plays it in step with a performance that has just started. Returns whether it is heard.
    pub fn start(&self, performance: &Performance) -> bool {
        let (now, loudness) = (f64::from(performance.now()), look::RECORDING.share() as f32);
        let Some((Some(sound), origin)) = self.sound.peek().zip(performance.origin()) else { return false };
        let from = now + f64::from(self.backing.offset_ms);
        performance.keeps_time() && loudness > 0.0 && instrument::play_recording(sound, origin + now, from, loudness)
    }
}

/// Says whether a song's recording is on this device.
#[component]
pub fn Whereabouts(backing: ReadSignal<Backing>) -> Element {
    let found = use_resource(move || (CHANGES(), async move { recordings::find(&backing().id).await }).1);
    rsx! {
        if let Some(found) = found() {
            p { class: "muted small piano-whereabouts", "data-testid": "piano-recording",
                Icon { glyph: Glyph::DEVICE }
                span { {found.map_or(msg::piano_recording_elsewhere().into(), |it| msg::piano_recording_here(&it.name))} }
            }
        }
    }
}
