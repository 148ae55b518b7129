//! This module rates how hard a score is to play.

use tessera_core::record::gallery::Difficulty;

use super::score::{Hands, Score};
use super::time::Ms;

const WINDOW_MS: Ms = 8000;
/// Each difficulty above the easiest begins at one of these efforts.
const EFFORT_THRESHOLDS: [usize; 3] = [36, 62, 95];

impl Score {
    /// Rates the score for the hands that it is usually played with. The effort is the number of notes in its busiest
    /// eight seconds plus the number of keys that it uses, and is a quarter more for two hands.
    pub fn difficulty(&self) -> Difficulty {
        let hands = self.hand_choices()[0];
        let played = || self.notes.iter().filter(|note| hands.has(note.hand));
        let times: Vec<Ms> = played().map(|note| self.timeline.ms(note.start, 100)).collect();
        let within = |(first, &from): (usize, &Ms)| times[first..].partition_point(|&at| at - from < WINDOW_MS);
        let busiest = times.iter().enumerate().map(within).max().unwrap_or(0);
        let keys = played().fold(0u128, |keys, note| keys | 1 << note.pitch.index()).count_ones() as usize;
        let effort = (busiest + keys) * if hands == Hands::Both { 5 } else { 4 } / 4;
        Difficulty::ALL[EFFORT_THRESHOLDS.partition_point(|&threshold| threshold <= effort)]
    }
}
