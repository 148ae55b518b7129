//! Measures a device's delay from taps along to a beat that is only heard, or only seen.

use tessera_piano::Ms;
use tessera_piano::clock::calibrate;

use crate::kit::model::Model;

pub const TAP_COUNT: usize = 16;
const BEAT_MS: f64 = 750.0;
/// The first taps are ignored, because the player is still finding the beat.
const WARM_UP_TAPS: usize = 4;

/// The output whose delay is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Sound,
    Picture,
}

/// Every time is in milliseconds on the audio clock.
pub enum Event {
    SoundReady(f64),
    Frame(f64),
    Tap(f64),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    ScheduleClick { clock: f64, is_strong: bool },
    Measured(Ms),
}

pub struct Calibration {
    output: Output,
    first_beat_at: Option<f64>,
    next_click: i32,
    /// The time of each tap since the first beat.
    pub taps: Vec<f64>,
    /// Whether the last full round of taps was too uneven to give an offset.
    pub was_uneven: bool,
}

impl Calibration {
    pub fn new(output: Output) -> Self {
        Self { output, first_beat_at: None, next_click: 0, taps: Vec::new(), was_uneven: false }
    }

    /// How far the visible beat has come since its last note, from 0 to 1. A beat that is heard shows no notes.
    pub fn visible_beat(&self, clock: f64) -> Option<f64> {
        let first_beat_at = self.first_beat_at.filter(|_| self.output == Output::Picture)?;
        Some(((clock - first_beat_at) / BEAT_MS).rem_euclid(1.0))
    }
}

impl Model for Calibration {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match (event, self.first_beat_at) {
            (Event::SoundReady(clock), _) => self.first_beat_at = Some(clock + BEAT_MS),
            (Event::Frame(clock), Some(first_beat_at)) if self.output == Output::Sound => {
                // The beats that a hidden page has missed are skipped.
                let coming_beat = ((clock - first_beat_at) / BEAT_MS).ceil() as i32;
                if coming_beat >= self.next_click {
                    self.next_click = coming_beat + 1;
                    let clock = first_beat_at + f64::from(coming_beat) * BEAT_MS;
                    return vec![Effect::ScheduleClick { clock, is_strong: coming_beat % 4 == 0 }];
                }
            }
            (Event::Tap(clock), Some(first_beat_at)) => {
                self.taps.push(clock - first_beat_at);
                if self.taps.len() == TAP_COUNT {
                    let offset = calibrate(&std::mem::take(&mut self.taps)[WARM_UP_TAPS..], BEAT_MS);
                    self.was_uneven = offset.is_none();
                    return Vec::from_iter(offset.map(Effect::Measured));
                }
            }
            (Event::Frame(_) | Event::Tap(_), _) => {}
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(output: Output) -> Calibration {
        let mut calibration = Calibration::new(output);
        calibration.update(Event::Tap(0.0));
        calibration.update(Event::SoundReady(0.0));
        calibration
    }

    fn tap_a_round(calibration: &mut Calibration, late_ms: impl Fn(u32) -> u32) -> Vec<Effect> {
        (0..16).flat_map(|tap| calibration.update(Event::Tap((750 * tap + late_ms(tap)).into()))).collect()
    }

    #[test]
    fn uneven_taps_start_another_round_and_the_warm_up_does_not_count() {
        let mut calibration = started(Output::Sound);
        assert_eq!(tap_a_round(&mut calibration, |tap| tap % 4 * 120), []);
        assert!(calibration.was_uneven && calibration.taps.is_empty());
        let late_ms = |tap| if tap < 4 { 400 } else { 170 + tap % 3 * 10 };
        assert_eq!(tap_a_round(&mut calibration, late_ms), [Effect::Measured(180)]);
        assert!(!calibration.was_uneven);
    }

    #[test]
    fn each_beat_clicks_once_and_missed_beats_are_skipped() {
        let mut calibration = started(Output::Sound);
        let effects = [10.0, 20.0, 760.0, 770.0, 3100.0].map(|clock| calibration.update(Event::Frame(clock)));
        let clicks = [(750.0, true), (1500.0, false), (3750.0, true)];
        let clicks = clicks.map(|(clock, is_strong)| Effect::ScheduleClick { clock, is_strong });
        assert_eq!(effects.into_iter().flatten().collect::<Vec<_>>(), clicks);
        assert_eq!(calibration.visible_beat(0.0), None);
    }

    #[test]
    fn a_beat_that_is_seen_makes_no_sound() {
        let mut calibration = started(Output::Picture);
        assert_eq!(calibration.update(Event::Frame(10.0)), []);
        assert_eq!(calibration.visible_beat(1125.0), Some(0.5));
    }
}
