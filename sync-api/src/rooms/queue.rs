//! The people who wait for a quick match.

use tessera_engine::gomoku::Level;

use super::{MemberId, Moment};

/// The difference in rating that is accepted at once, and what each second of waiting adds.
const FIRST_WINDOW: u64 = 100;
const WIDER_EACH_SECOND: u64 = 30;
pub const ENGINE_OFFER_MS: u64 = 15_000;

struct Seeker {
    member: MemberId,
    rating: i32,
    since: Moment,
    has_offer: bool,
}

/// Who has waited longest is first.
#[derive(Default)]
pub struct Queue(Vec<Seeker>);

/// A level for every 150 points, from the third at 1500. It stops at the sixth, which thinks for a few milliseconds.
pub fn engine_for(rating: i32) -> Level {
    Level::all().nth(((rating - 1_125) / 150).clamp(0, 5) as usize).unwrap_or(Level::STRONGEST)
}

impl Seeker {
    fn accepts(&self, other: &Self, now: Moment) -> bool {
        u64::from(self.rating.abs_diff(other.rating)) <= FIRST_WINDOW + WIDER_EACH_SECOND * (now - self.since) / 1_000
    }
}

impl Queue {
    pub fn join(&mut self, member: MemberId, rating: i32, now: Moment) {
        self.0.push(Seeker { member, rating, since: now, has_offer: false });
    }

    /// Returns whether they were in it.
    pub fn leave(&mut self, member: MemberId) -> bool {
        self.0.iter().position(|seeker| seeker.member == member).map(|index| self.0.remove(index)).is_some()
    }

    /// Takes out the first who can be paired, with the nearest in rating. The window is that of the longer wait, so a
    /// newcomer can end it.
    pub fn next_pair(&mut self, now: Moment) -> Option<[MemberId; 2]> {
        let pair = self.0.iter().enumerate().find_map(|(index, first)| {
            let others = self.0[index + 1..].iter().filter(|other| first.accepts(other, now));
            Some([first.member, others.min_by_key(|other| other.rating.abs_diff(first.rating))?.member])
        })?;
        self.0.retain(|seeker| !pair.contains(&seeker.member));
        Some(pair)
    }

    /// Those who have now waited long enough to be offered the engine. They stay in the queue.
    pub fn newly_lonely(&mut self, now: Moment) -> Vec<(MemberId, Level)> {
        let lonely = self.0.iter_mut().filter(|seeker| now - seeker.since >= ENGINE_OFFER_MS);
        lonely
            .filter_map(|it| (!std::mem::replace(&mut it.has_offer, true)).then(|| (it.member, engine_for(it.rating))))
            .collect()
    }
}
