//! Brings a game that a restored server has together with a copy that a device has kept.

use tessera_core::digest::digest;
use tessera_core::json::to_json;

use super::{CorrespondenceGame, Turn};
use crate::Stone;

impl CorrespondenceGame {
    fn digest_of_start(&self, turns: usize, lines: usize) -> Option<u64> {
        let line_ids: Vec<&str> = self.chat.get(..lines)?.iter().map(|line| line.id.as_str()).collect();
        Some(digest(&[to_json(&(self.started, self.turns.get(..turns)?, line_ids)).as_bytes()]))
    }

    /// Sums up the game's history so far.
    pub fn history_mark(&self) -> String {
        let (turns, lines) = (self.turns.len(), self.chat.len());
        format!("{turns}-{lines}-{}-{:x}", self.overruled.len(), self.digest_of_start(turns, lines).unwrap_or_default())
    }

    /// Tells whether the game has gone on from the history with that mark.
    pub fn continues(&self, mark: &str) -> bool {
        let [turns, lines, overruled, digest] = mark.split('-').collect::<Vec<_>>()[..] else { return false };
        let own =
            turns.parse().ok().zip(lines.parse().ok()).and_then(|(turns, lines)| self.digest_of_start(turns, lines));
        let has_all_overruled = overruled.parse().is_ok_and(|count: usize| count <= self.overruled.len());
        has_all_overruled && own.is_some() && own == u64::from_str_radix(digest, 16).ok()
    }

    /// Takes in a genuine copy of this game, which the player `offerer` has handed back.
    ///
    /// If the two have gone different ways, the one that was played first counts. But a player who has gone along with
    /// the later one cannot use the copy to take moves back. The turns that lose out are listed as overruled.
    pub fn merge(&mut self, copy: &Self, offerer: Stone) {
        let shared = self.turns.iter().zip(&copy.turns).take_while(|(own, other)| own.deed == other.deed).count();
        let (own, offered) = (&self.turns[shared..], &copy.turns[shared..]);
        let is_offered_course_true = match (own.first(), offered.first()) {
            (_, None) => false,
            (None, Some(_)) => true,
            (Some(own_first), Some(offered_first)) => {
                offered_first.at <= own_first.at
                    && !self.overruled.contains(offered_first)
                    && own.iter().all(|turn| turn.by != Some(offerer))
            }
        };
        let overruled: Vec<Turn> = if is_offered_course_true { own } else { offered }.to_vec();
        if is_offered_course_true {
            self.turns.splice(shared.., offered.iter().copied());
            self.draw_offer = None;
        }
        for turn in overruled.into_iter().chain(copy.overruled.iter().copied()) {
            if !self.overruled.contains(&turn) && !self.turns.contains(&turn) {
                self.overruled.push(turn);
            }
        }
        for line in &copy.chat {
            if !self.chat.iter().any(|known| (known.by, &known.id) == (line.by, &line.id)) {
                self.chat.insert(self.chat.partition_point(|known| known.at <= line.at), line.clone());
            }
        }
    }
}
