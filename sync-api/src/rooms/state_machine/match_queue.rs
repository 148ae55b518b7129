//! Pairs the people who wait for a quick match.

use tessera_engine::gomoku::{Level, Rule};

use super::{MemberId, Moment};

/// Two people are paired at once if their ratings differ by at most this much.
const FIRST_RATING_GAP: u64 = 100;
/// Each second of waiting adds this much to the difference that is accepted.
const EXTRA_GAP_PER_SECOND: u64 = 30;
/// Someone who has waited this long is offered a game against the computer.
pub const ENGINE_OFFER_MS: u64 = 15_000;

struct WaitingPlayer {
    member: MemberId,
    rule: Rule,
    rating: i32,
    since: Moment,
    has_engine_offer: bool,
}

/// The person who has waited longest is first.
#[derive(Default)]
pub struct MatchQueue(Vec<WaitingPlayer>);

/// Picks the computer's level: one more for every 150 points, with the third at 1500. The highest is the sixth, which
/// thinks for only a few milliseconds.
pub fn engine_level_for(rating: i32) -> Level {
    Level::all().nth(((rating - 1_125) / 150).clamp(0, 5) as usize).unwrap_or(Level::STRONGEST)
}

impl WaitingPlayer {
    fn accepts(&self, other: &Self, now: Moment) -> bool {
        self.rule == other.rule
            && u64::from(self.rating.abs_diff(other.rating))
                <= FIRST_RATING_GAP + EXTRA_GAP_PER_SECOND * (now - self.since) / 1_000
    }
}

impl MatchQueue {
    pub fn join(&mut self, member: MemberId, rule: Rule, rating: i32, now: Moment) {
        self.0.push(WaitingPlayer { member, rule, rating, since: now, has_engine_offer: false });
    }

    pub fn rule_of(&self, member: MemberId) -> Option<Rule> {
        self.0.iter().find(|player| player.member == member).map(|player| player.rule)
    }

    /// Returns whether the member was in the queue.
    pub fn leave(&mut self, member: MemberId) -> bool {
        let Some(index) = self.0.iter().position(|player| player.member == member) else { return false };
        self.0.remove(index);
        true
    }

    /// Removes the first person who can be paired, together with the partner who is nearest in rating. The longer wait
    /// decides what difference is accepted, so a newcomer can be paired at once.
    pub fn next_pair(&mut self, now: Moment) -> Option<([MemberId; 2], Rule)> {
        let pair = self.0.iter().enumerate().find_map(|(index, first)| {
            let others = self.0[index + 1..].iter().filter(|other| first.accepts(other, now));
            Some([first.member, others.min_by_key(|other| other.rating.abs_diff(first.rating))?.member])
        })?;
        let rule = self.rule_of(pair[0])?;
        self.0.retain(|player| !pair.contains(&player.member));
        Some((pair, rule))
    }

    /// Returns the people who have just waited long enough to be offered the computer. They stay in the queue.
    pub fn take_engine_offers(&mut self, now: Moment) -> Vec<(MemberId, Level)> {
        let mut offers = Vec::new();
        for player in &mut self.0 {
            if !player.has_engine_offer && now - player.since >= ENGINE_OFFER_MS {
                player.has_engine_offer = true;
                offers.push((player.member, engine_level_for(player.rating)));
            }
        }
        offers
    }
}
