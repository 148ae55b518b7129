//! Plays, pauses and seeks a replay. Times called `at` are on the page's clock.

use std::convert::Infallible;

use tessera_blocks::{Game, Playback, Replay};

use crate::kit::model::Model;

pub const SPEEDS: [(&str, f64); 5] = [("¼×", 0.25), ("½×", 0.5), ("1×", 1.0), ("2×", 2.0), ("4×", 4.0)];
const NORMAL_SPEED_INDEX: usize = 2;
/// A longer gap between frames means that the page was hidden, and the replay then goes on from where it was.
const MAX_FRAME_MS: f64 = 250.0;
const SKIP_MS: f64 = 1000.0;

pub struct ReplayViewer {
    playback: Playback,
    position_ms: f64,
    last_frame_at: f64,
    pub is_playing: bool,
    pub speed_index: usize,
}

pub enum Event {
    Frame { at: f64 },
    PlayOrPause { at: f64 },
    Seek { to_ms: u32 },
    SkipBack,
    SkipForward,
    ChooseSpeed { index: usize },
}

impl ReplayViewer {
    pub fn new(replay: Replay, at: f64) -> Self {
        let playback = Playback::new(replay);
        Self { playback, position_ms: 0.0, last_frame_at: at, is_playing: true, speed_index: NORMAL_SPEED_INDEX }
    }

    pub fn game(&self) -> &Game {
        self.playback.game()
    }

    fn end_ms(&self) -> f64 {
        self.playback.replay().duration_ms.into()
    }

    fn seek(&mut self, to_ms: f64) {
        self.position_ms = to_ms.clamp(0.0, self.end_ms());
        self.playback.at(self.position_ms as u32);
    }
}

impl Model for ReplayViewer {
    type Event = Event;
    type Effect = Infallible;

    fn update(&mut self, event: Event) -> Vec<Infallible> {
        match event {
            Event::Frame { at } if self.is_playing => {
                let elapsed_ms = (at - self.last_frame_at).clamp(0.0, MAX_FRAME_MS);
                self.last_frame_at = at;
                self.seek(self.position_ms + elapsed_ms * SPEEDS[self.speed_index].1);
                self.is_playing = self.position_ms < self.end_ms();
            }
            Event::Frame { .. } => {}
            Event::PlayOrPause { at } => {
                if self.position_ms >= self.end_ms() {
                    self.seek(0.0);
                }
                self.is_playing = !self.is_playing;
                self.last_frame_at = at;
            }
            Event::Seek { to_ms } => self.seek(to_ms.into()),
            Event::SkipBack => self.seek(self.position_ms - SKIP_MS),
            Event::SkipForward => self.seek(self.position_ms + SKIP_MS),
            Event::ChooseSpeed { index } => self.speed_index = index,
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use tessera_blocks::{Handling, Mode};

    use super::*;

    /// Returns the time that a replay of five seconds shows after each event, and whether it plays in the end.
    fn watch<const N: usize>(events: [Event; N]) -> ([u32; N], bool) {
        let replay = Replay { duration_ms: 5000, ..Replay::new(Mode::Zen, 1, Handling::default()) };
        let mut viewer = ReplayViewer::new(replay, 0.0);
        let times = events.map(|event| {
            viewer.update(event);
            viewer.game().now_ms()
        });
        (times, viewer.is_playing)
    }

    fn frame(at: f64) -> Event {
        Event::Frame { at }
    }

    #[test]
    fn frames_advance_at_the_chosen_speed() {
        let speed = |index| Event::ChooseSpeed { index };
        let events = [frame(100.0), speed(4), frame(200.0), speed(0), frame(202.0), frame(204.0)];
        assert_eq!(watch(events), ([100, 100, 500, 500, 500, 501], true));
    }

    #[test]
    fn neither_a_pause_nor_a_hidden_page_skips_ahead() {
        let toggle = |at| Event::PlayOrPause { at };
        let events = [toggle(0.0), frame(100.0), toggle(900.0), frame(916.0), frame(60_000.0)];
        assert_eq!(watch(events), ([0, 0, 0, 16, 266], true));
    }

    #[test]
    fn a_replay_stops_at_its_end_and_plays_again_from_the_start() {
        assert_eq!(watch([Event::Seek { to_ms: 4900 }, frame(200.0)]), ([4900, 5000], false));
        let again = [Event::Seek { to_ms: 9999 }, frame(10.0), Event::PlayOrPause { at: 20.0 }];
        assert_eq!(watch(again), ([5000, 5000, 0], true));
    }

    #[test]
    fn skipping_moves_a_second_and_stays_within_the_replay() {
        let events = [Event::SkipBack, Event::SkipForward, Event::Seek { to_ms: 4500 }, Event::SkipForward];
        assert_eq!(watch(events).0, [0, 1000, 4500, 5000]);
    }
}
