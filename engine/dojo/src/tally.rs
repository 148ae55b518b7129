//! The score of a match, in which each opening is played once with each colour.

use std::fmt;

use tessera_gomoku::{Outcome, Stone};

/// Returns the points that a colour gets for one game.
pub fn points(outcome: Option<Outcome>, own: Stone) -> f64 {
    outcome.and_then(Outcome::winner).map_or(0.5, |winner| f64::from(winner == own))
}

/// The points of the two games of each opening.
pub struct Tally(pub Vec<[f64; 2]>);

impl Tally {
    pub fn share(&self) -> f64 {
        self.0.as_flattened().iter().sum::<f64>() / (2 * self.0.len()) as f64
    }

    /// Returns Wilson's 95 % interval, which holds near 0 and 1 too. The two games of an opening are not independent,
    /// so the spread of the pairs decides how many games they are worth, which is never more than were played.
    pub fn interval(&self) -> (f64, f64) {
        const Z: f64 = 1.96;
        let share = self.share();
        let pairs = self.0.len() as f64;
        let variance = self.0.iter().map(|[one, other]| ((one + other) / 2.0 - share).powi(2)).sum::<f64>() / pairs;
        let games = (pairs * share * (1.0 - share) / variance).min(2.0 * pairs);
        let middle = share + Z * Z / (2.0 * games);
        let half = Z * (share * (1.0 - share) / games + (Z / (2.0 * games)).powi(2)).sqrt();
        ((middle - half) / (1.0 + Z * Z / games), (middle + half) / (1.0 + Z * Z / games))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [wins, draws, losses] =
            [1.0, 0.5, 0.0].map(|points| self.0.as_flattened().iter().filter(|&&it| it == points).count());
        let share = 100.0 * self.share();
        let (low, high) = self.interval();
        let (low, high) = (100.0 * low, 100.0 * high);
        write!(
            out,
            "{share:.1} % ± {:.1} (95 %: {low:.1} to {high:.1}); {wins} won, {draws} drawn, {losses} lost",
            (high - low) / 2.0
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_wilsons_and_grows_when_openings_decide() {
        assert_eq!(
            Tally(vec![[1.0, 1.0]; 50]).to_string(),
            "100.0 % ± 1.8 (95 %: 96.3 to 100.0); 100 won, 0 drawn, 0 lost"
        );
        let independent = Tally([[1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]].repeat(25));
        assert_eq!(independent.to_string(), "50.0 % ± 6.9 (95 %: 43.1 to 56.9); 100 won, 0 drawn, 100 lost");
        assert!(Tally([[1.0, 1.0], [0.0, 0.0]].repeat(50)).to_string().starts_with("50.0 % ± 9.6"));
    }
}
