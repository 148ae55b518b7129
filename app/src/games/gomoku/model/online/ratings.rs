//! The figures and the graph of a rated player.

use std::fmt::Write;

use tessera_gomoku::online::{FIRST_RATING, Profile, Rating};

/// A question mark tells that too few recent games stand behind the rating.
pub fn rating_text(player: &Rating) -> String {
    format!("{}{}", player.rating, if player.is_provisional() { "?" } else { "" })
}

/// The share is rounded to the nearest whole. A player without games has none.
pub fn win_percent(player: &Rating) -> Option<u64> {
    (200 * player.wins + player.games()).checked_div(2 * player.games())
}

/// The graph takes one step for each game.
#[derive(Debug, PartialEq)]
pub struct RatingGraph {
    pub lowest: i32,
    pub highest: i32,
    /// The points are listed as for an SVG polyline, and run from 0 to 1,000 both ways.
    pub points: String,
}

impl RatingGraph {
    /// A player without games has no graph. A history that has every game begins at the rating of a new account.
    pub fn of(Profile { player, history }: &Profile) -> Option<Self> {
        if history.is_empty() {
            return None;
        }
        let mut ratings: Vec<i32> = history.iter().map(|&(_, rating)| rating).collect();
        if history.len() as u64 == player.games() {
            ratings.insert(0, FIRST_RATING);
        }
        let (lowest, highest) = (*ratings.iter().min()?, *ratings.iter().max()?);
        let mut points = String::new();
        for (index, rating) in ratings.iter().enumerate() {
            let x = 1_000 * index / (ratings.len() - 1).max(1);
            let y = 1_000 * (highest - rating) / (highest - lowest).max(1);
            let _ = write!(points, "{x},{y} ");
        }
        Some(Self { lowest, highest, points })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(wins: u64, losses: u64, deviation: i32) -> Rating {
        Rating { username: "ada".into(), rating: 1_662, deviation, wins, losses, draws: 0 }
    }

    fn graph(games: u64, ratings: &[i32]) -> Option<RatingGraph> {
        RatingGraph::of(&Profile { player: player(games, 0, 50), history: ratings.iter().map(|&it| (0, it)).collect() })
    }

    #[test]
    fn the_figures_are_rounded_and_an_uncertain_rating_is_marked() {
        assert_eq!([300, 50].map(|deviation| rating_text(&player(1, 0, deviation))), ["1662?", "1662"]);
        let shares = [(0, 0), (1, 2), (2, 1)].map(|(wins, losses)| win_percent(&player(wins, losses, 50)));
        assert_eq!(shares, [None, Some(33), Some(67)]);
    }

    #[test]
    fn only_a_whole_history_begins_at_the_first_rating() {
        let expected = RatingGraph { lowest: 1_500, highest: 1_662, points: "0,1000 1000,0 ".into() };
        assert_eq!(graph(1, &[1_662]), Some(expected));
        assert_eq!(graph(9, &[1_662]), Some(RatingGraph { lowest: 1_662, highest: 1_662, points: "0,0 ".into() }));
        assert_eq!(graph(0, &[]), None);
    }
}
