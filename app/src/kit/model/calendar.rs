//! How much was played on which days, which are counted from 1970-01-01.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calendar(BTreeMap<u64, u64>);

impl FromIterator<u64> for Calendar {
    fn from_iter<I: IntoIterator<Item = u64>>(days: I) -> Self {
        let mut counts = BTreeMap::new();
        for day in days {
            *counts.entry(day).or_default() += 1;
        }
        Self(counts)
    }
}

/// The Monday on or before a day. Day 0 was a Thursday.
pub fn monday_of(day: u64) -> u64 {
    day.saturating_sub((day % 7 + 3) % 7)
}

impl Calendar {
    pub fn on(&self, day: u64) -> u64 {
        self.0.get(&day).copied().unwrap_or(0)
    }

    pub fn days(&self) -> u64 {
        self.0.len() as u64
    }

    /// The days in a row up to today. A run that reaches yesterday is not broken yet.
    pub fn streak(&self, today: u64) -> u64 {
        (0..=today).rev().skip(usize::from(self.on(today) == 0)).take_while(|&day| self.on(day) > 0).count() as u64
    }

    pub fn longest_streak(&self) -> u64 {
        let days: Vec<u64> = self.0.keys().copied().collect();
        days.chunk_by(|one, next| one + 1 == *next).map(|run| run.len() as u64).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_lasts_until_a_whole_day_is_missed() {
        let calendar = Calendar::from_iter([11, 3, 1, 10, 2, 11, 0, u64::MAX]);
        assert_eq!([2, 9, 10, 11, 12, 13].map(|today| calendar.streak(today)), [3, 0, 1, 2, 2, 0]);
        assert_eq!((calendar.longest_streak(), calendar.days(), calendar.on(11)), (4, 7, 2));
        assert_eq!((Calendar::default().streak(0), Calendar::default().longest_streak()), (0, 0));
    }

    #[test]
    fn weeks_start_on_monday() {
        // 2026-12-20 to 22, and the 27th.
        assert_eq!([20_807, 20_808, 20_809, 20_814].map(monday_of), [20_801, 20_808, 20_808, 20_808]);
    }
}
