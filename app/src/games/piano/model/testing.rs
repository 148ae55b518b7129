//! Songs, results and a stage with a simulated clock, for the tests of the models.

use tessera_core::record::{Body, Visibility};
use tessera_piano::clock::Offsets;
use tessera_piano::record::{self, RESULT, Song};
use tessera_piano::{Chart, Ms, Pitch, Run, Setup, Voice, replay};

use super::playback::{Effect, Event, Playback};
use super::results::{StoredResult, StoredResults};
use super::song::LoadedSong;
use super::strokes::{Action, Source, Stroke};
use crate::kit::model::Model;
use crate::kit::model::listing::Entry;

const FRAME_MS: Ms = 10;

pub fn song(id: &str, text: &str) -> LoadedSong {
    LoadedSong::read(id, Song::new(text), false).unwrap()
}

/// The body of a run in which every note is played `late_ms` late.
pub fn result(song: &LoadedSong, tempo: u8, late_ms: Ms) -> Body {
    let chart = Chart::new(&song.score, Setup { tempo, ..Setup::new(song.default_hands()) });
    let mut inputs = replay::perfect(&chart);
    for input in &mut inputs {
        input.at += late_ms;
    }
    record::encode(&song.id, &song.text, Run::of(chart.into(), &inputs).judge(), &inputs)
}

pub fn stored(bodies: impl IntoIterator<Item = (Body, Visibility)>) -> StoredResults {
    let result = |(created, (body, visibility)): (u64, (Body, Visibility))| StoredResult {
        heading: record::heading(&body).unwrap(),
        entry: Entry::example(RESULT.id, &created.to_string(), body, created, visibility),
        has_diverged: false,
    };
    StoredResults { results: (0..).zip(bodies).map(result).collect(), unfinished: Vec::new() }
}

/// Runs a playback as the browser would, with sounds that are ready at once, and keeps all its effects.
#[derive(Default)]
pub struct Stage {
    pub playback: Playback,
    pub clock: f64,
    pub offsets: Offsets,
    pub effects: Vec<Effect>,
}

impl Stage {
    pub fn send(&mut self, event: Event) {
        for effect in self.playback.update(event) {
            if effect == Effect::PrepareSound {
                self.send(Event::SoundReady { clock: self.clock, offsets: self.offsets });
            } else {
                self.effects.push(effect);
            }
        }
    }

    pub fn wait(&mut self, ms: Ms) {
        for _ in 0..ms / FRAME_MS {
            self.clock += f64::from(FRAME_MS);
            self.send(Event::Frame { clock: self.clock });
        }
    }

    /// Waits until a running performance has reached a time in its score.
    pub fn run_to(&mut self, position: Ms) {
        let origin = self.playback.with_performance(|performance| performance.origin()).flatten().unwrap();
        self.wait(position - (self.clock - origin) as Ms);
    }

    pub fn midi(&mut self, key: u8, is_down: bool) {
        let press = Action::PressPitch { pitch: Pitch::nearest(key.into()), force: 90 };
        let action = if is_down { press } else { Action::Release };
        self.send(Event::Stroke(Stroke { source: Source::MidiKey(key), action, at: self.clock }));
    }

    pub fn take_scheduled(&mut self) -> Vec<(f64, Voice)> {
        let sound = |effect| if let Effect::Schedule { clock, voice } = effect { Some((clock, voice)) } else { None };
        self.effects.drain(..).filter_map(sound).collect()
    }

    /// Tells of each ending so far whether it was interrupted.
    pub fn take_endings(&mut self) -> Vec<bool> {
        let ending = |effect| if let Effect::Ended { is_interrupted } = effect { Some(is_interrupted) } else { None };
        self.effects.drain(..).filter_map(ending).collect()
    }
}
