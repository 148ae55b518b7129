//! Racing the ghost of an earlier performance, and who wins.

use std::cmp::Ordering;
use std::rc::Rc;

use tessera_piano::record::{Heading, Recording};
use tessera_piano::{Hands, Input, Summary};

use super::song::{FULL_TEMPO, LoadedSong};

/// An earlier performance that runs beside the player's.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    /// The player's own ghost has no owner.
    pub owner: Option<String>,
    pub hands: Hands,
    pub summary: Summary,
    pub inputs: Rc<[Input]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Racer {
    Player,
    Ghost,
}

/// What the winner of a race did better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// Only the winner cleared the song.
    Clear,
    Accuracy,
    /// The accuracies are equal, and the winner's hits were nearer to their notes.
    Timing,
}

impl Ghost {
    /// Only a run on this version of the song, at its full tempo, can be raced.
    pub fn can_race(song: &LoadedSong, run: &Heading) -> bool {
        run.setup.tempo == FULL_TEMPO && run.board == song.board(run.setup.hands, FULL_TEMPO)
    }

    pub fn new(song: &LoadedSong, owner: Option<String>, Recording { heading, inputs, .. }: Recording) -> Option<Self> {
        Self::can_race(song, &heading).then(|| Self {
            owner,
            hands: heading.setup.hands,
            summary: heading.summary,
            inputs: inputs.into(),
        })
    }
}

/// Ranks the two runs of a race as a leaderboard would. A tie has no winner.
pub fn winner(player: Summary, ghost: Summary) -> Option<(Racer, Lead)> {
    let comparisons = [
        (Lead::Clear, (player.stars > 0).cmp(&(ghost.stars > 0))),
        (Lead::Accuracy, player.accuracy.cmp(&ghost.accuracy)),
        (Lead::Timing, ghost.spread.cmp(&player.spread)),
    ];
    comparisons.into_iter().find_map(|(lead, comparison)| match comparison {
        Ordering::Greater => Some((Racer::Player, lead)),
        Ordering::Less => Some((Racer::Ghost, lead)),
        Ordering::Equal => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_wins_a_race_and_then_the_accuracy_and_then_the_timing() {
        let run = |stars, accuracy, spread| Summary { stars, accuracy, spread, combo: 0 };
        let cases = [
            (run(1, 7000, 300), run(0, 8800, 50), Lead::Clear),
            (run(2, 9001, 300), run(2, 9000, 50), Lead::Accuracy),
            (run(0, 2000, 300), run(0, 1000, 50), Lead::Accuracy),
            (run(3, 10_000, 80), run(3, 10_000, 81), Lead::Timing),
        ];
        for (better, worse, lead) in cases {
            assert_eq!(winner(better, worse), Some((Racer::Player, lead)));
            assert_eq!(winner(worse, better), Some((Racer::Ghost, lead)));
            assert_eq!(winner(better, better), None);
        }
    }
}
