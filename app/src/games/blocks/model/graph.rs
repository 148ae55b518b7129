//! The graph on the result card shows how a game progressed, beside the player's previous best.

use tessera_blocks::{Mode, Playback, Replay};

const STEPS: u64 = 80;
/// Both axes of the SVG go from 0 to this.
const SIZE: u64 = 1000;

struct Sample {
    ms: u64,
    progress: u64,
}

/// Each line is the `points` attribute of an SVG polyline. Both have the same scale.
pub struct GraphLines {
    pub own: String,
    pub best: Option<String>,
}

/// Progress is counted in lines for a Sprint, and otherwise in points.
fn samples(replay: &Replay) -> Vec<Sample> {
    let mut playback = Playback::new(replay.clone());
    let sample = |step: u64| {
        let summary = playback.at((u64::from(replay.duration_ms) * step / STEPS) as u32).summary();
        let progress = if replay.mode == Mode::Sprint { summary.lines.into() } else { summary.score };
        Sample { ms: summary.duration_ms.into(), progress }
    };
    (0..=STEPS).map(sample).collect()
}

impl GraphLines {
    pub fn new(own: &Replay, best: Option<&Replay>) -> Self {
        let own = samples(own);
        let best = best.map(samples);
        let all = || own.iter().chain(best.iter().flatten());
        let longest = all().map(|sample| sample.ms).fold(1, u64::max);
        let highest = all().map(|sample| sample.progress).fold(1, u64::max);
        let point = |it: &Sample| format!("{},{}", it.ms * SIZE / longest, SIZE - it.progress * SIZE / highest);
        let line = |samples: &[Sample]| samples.iter().map(point).collect::<Vec<_>>().join(" ");
        Self { own: line(&own), best: best.as_deref().map(line) }
    }
}

#[cfg(test)]
mod tests {
    use tessera_blocks::{Handling, bot};

    use super::*;

    #[test]
    fn both_games_share_the_scale_of_the_longer_and_the_higher() {
        let best = bot::play(Mode::Sprint, 1).unwrap();
        let idle = Replay { duration_ms: best.duration_ms / 4 + 1, ..Replay::new(Mode::Sprint, 1, best.handling) };
        let lines = GraphLines::new(&idle, Some(&best));
        assert!(lines.own.starts_with("0,1000 ") && lines.own.ends_with(" 250,1000"), "{}", lines.own);
        assert!(lines.best.unwrap().ends_with(" 1000,0"));
    }

    #[test]
    fn a_game_without_time_or_points_stays_in_the_corner() {
        let lines = GraphLines::new(&Replay::new(Mode::Zen, 1, Handling::default()), None);
        assert!(lines.own.split(' ').all(|point| point == "0,1000") && lines.best.is_none());
    }
}
