//! Chooses and formats the figures of a game, as far as that needs no language.

use tessera_blocks::{Goal, Mode, Summary};

/// Formats a time such as `1:07.25`, with up to three decimals.
pub fn clock(ms: u64, decimals: usize) -> String {
    format!("{}:{:02}.{}", ms / 60_000, ms / 1000 % 60, &format!("{:03}", ms % 1000)[..decimals])
}

pub fn pieces_per_second(summary: Summary) -> String {
    let hundredths = u64::from(summary.pieces) * 100_000 / u64::from(summary.duration_ms.max(1));
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

#[derive(Debug, PartialEq, Eq)]
pub enum Counter {
    Score(u64),
    Lines { cleared: u32, goal: Option<u32> },
    Pieces { placed: u32, goal: u32 },
    TimeMs(u32),
    Level(u32),
}

/// Returns the counters beside the well. A mode with a time limit counts down, and one with a fixed speed has no level.
pub fn counters(mode: Mode, summary: Summary, level: u32) -> [Counter; 3] {
    let progress = match mode.goal() {
        Goal::Lines(goal) => Counter::Lines { cleared: summary.lines, goal: Some(goal) },
        Goal::Pieces(goal) => Counter::Pieces { placed: summary.pieces, goal },
        Goal::Endless | Goal::TimeMs(_) => Counter::Lines { cleared: summary.lines, goal: None },
    };
    let pace = match (mode, mode.goal()) {
        (_, Goal::TimeMs(limit)) => Counter::TimeMs(limit - summary.duration_ms),
        (Mode::Sprint | Mode::Zen, _) => Counter::TimeMs(summary.duration_ms),
        _ => Counter::Level(level),
    };
    [Counter::Score(summary.score), progress, pace]
}

#[cfg(test)]
mod tests {
    use super::super::examples::heading;
    use super::*;

    #[test]
    fn times_and_rates_are_cut_and_not_rounded() {
        assert_eq!([1, 2, 3].map(|decimals| clock(67_259, decimals)), ["1:07.2", "1:07.25", "1:07.259"]);
        assert_eq!(pieces_per_second(heading(Mode::Zen, 1, 6000).summary), "1.66");
        assert_eq!(pieces_per_second(Summary::default()), "0.00");
    }

    #[test]
    fn each_mode_counts_towards_its_goal() {
        let of = |mode| counters(mode, heading(mode, 1, 5000).summary, 4);
        let lines = |goal| Counter::Lines { cleared: 3, goal };
        assert_eq!(of(Mode::Classic), [Counter::Score(5000), lines(None), Counter::Level(4)]);
        assert_eq!(of(Mode::Sprint)[1..], [lines(Some(40)), Counter::TimeMs(5000)]);
        assert_eq!(of(Mode::Ultra)[1..], [lines(None), Counter::TimeMs(115_000)]);
        assert_eq!(of(Mode::Daily)[1..], [Counter::Pieces { placed: 10, goal: 120 }, Counter::Level(4)]);
    }
}
