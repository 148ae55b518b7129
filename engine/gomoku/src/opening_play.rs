//! How the engine plays an opening. Where the opponent may swap, it makes the position as even as it can. Where it has
//! the choice, it takes the better colour.

use tessera_core::random::Random;

use super::opening::{Area, Choice, NamedOpening, Stage, Step};
use super::search::score::Score;
use super::search::{Clock, Engine, Limits, Points, Position};
use super::{Game, Point, Rule, Stone};

/// An even position is sought in rounds. Each keeps this many of the most even candidates so far, and searches each for
/// this many positions.
const BALANCING_ROUNDS: [(usize, u64); 3] = [(usize::MAX, 2_000), (16, 15_000), (4, 120_000)];
/// Having to offer fifth moves costs Black about this much, so an even opening favours Black by as much before that.
const COST_OF_OFFERS: Score = 130;
/// This many positions are searched to find a fifth move to offer, and again to judge it.
const OFFER_NODES: u64 = 60_000;
/// The one search that decides on a colour or on a move has this many.
const DECISION_NODES: u64 = 300_000;
/// Scores that differ by less than this count as equal, so that games differ.
const NOISE: Score = 20;
/// A stone that is to even out a position lies within this distance of another.
const BALANCING_REACH: i32 = 4;

struct Thinker<'a> {
    engine: &'a mut Engine,
    random: Random,
    clock: Clock<'a>,
    ms: u32,
}

/// Returns the next step in a game's opening, or `None` if the opening is over. No search goes on once the clock shows
/// `ms`.
pub fn opening_step(engine: &mut Engine, game: &Game, seed: u64, clock: Clock, ms: u32) -> Option<Step> {
    let mut thinker = Thinker { engine, random: Random::new(seed), clock, ms };
    Some(match game.stage()? {
        Stage::Place(area) => thinker.place(game, area)?.into(),
        Stage::ChooseColour(other) => thinker.choose_colour(game, other).into(),
        Stage::NameNumber(most) => Choice::Number(thinker.even_number(game, most)?).into(),
        Stage::Offer => thinker.best_move(game, OFFER_NODES)?.0.into(),
        Stage::Keep => thinker.scores_after(game, game.offered(), 2 * OFFER_NODES).into_iter().min()?.1.into(),
    })
}

impl Thinker<'_> {
    fn is_late(&self) -> bool {
        (self.clock)() >= self.ms
    }

    /// Searches among some points, and returns the best with its score for Black.
    fn search(&mut self, position: &mut Position, allowed: Points, nodes: u64) -> Option<(Point, Score)> {
        // The engine does not search an only move under a time limit, but its score is needed here.
        let (clock, ms) = (self.clock, self.ms);
        let is_late = || if clock() >= ms { u32::MAX } else { 0 };
        let found = self.engine.think_among(allowed, position, Limits::nodes(nodes), &is_late, &mut |_| {})?;
        Some((found.best, if position.turn() == Stone::Black { found.score } else { -found.score }))
    }

    fn best_move(&mut self, game: &Game, nodes: u64) -> Option<(Point, Score)> {
        self.search(&mut Position::of(game), game.legal_moves().collect(), nodes)
    }

    /// Returns each point with Black's score after a stone on it.
    fn scores_after(&mut self, game: &Game, points: &[Point], nodes: u64) -> Vec<(Score, Point)> {
        let mut position = Position::of(game);
        let mut scored = Vec::new();
        for &point in points {
            if !scored.is_empty() && self.is_late() {
                break;
            }
            let replies = position.empty_points() - Points::only(point);
            let reply = position.after(point, |position| self.search(position, replies, nodes));
            scored.extend(reply.map(|(_, score)| (score, point)));
        }
        scored
    }

    fn place(&mut self, game: &Game, area: Area) -> Option<Point> {
        let mut later = game.stages_to_come()[1..].iter().take_while(|it| it.0 == game.actor());
        let near_stones = |reach: i32| -> Vec<Point> {
            let is_near = |point: &Point| game.moves().iter().any(|it| it.distance(*point) <= reach);
            game.legal_moves().filter(is_near).collect()
        };
        if game.moves().is_empty() {
            // Black is less strong near the edge, which makes an even opening easier to find.
            let size = game.size();
            let is_near_edge = |point: &Point| point.distance(size.centre()) == size.lines() / 2 - 2;
            let points: Vec<Point> =
                game.legal_moves().filter(|it| area != Area::Anywhere || is_near_edge(it)).collect();
            self.random.pick(&points).copied()
        } else if later.clone().any(|(_, stage)| matches!(stage, Stage::Place(_))) || area == Area::Inside(3) {
            // A later stone will even out whatever this one does.
            self.random.pick(&near_stones(2)).copied()
        } else if later.next().is_some() || matches!(game.stages_to_come().get(1), Some((_, Stage::ChooseColour(_)))) {
            self.most_even(game, &near_stones(BALANCING_REACH))
        } else {
            Some(self.best_move(game, DECISION_NODES)?.0)
        }
    }

    fn most_even(&mut self, game: &Game, points: &[Point]) -> Option<Point> {
        let are_offers_to_come = game.stages_to_come().iter().any(|it| it.1 == Stage::Offer);
        let even = if are_offers_to_come { COST_OF_OFFERS } else { 0 };
        // The network knows only Freestyle, and takes some lost openings of Renju for even ones.
        let is_known_loss = |point: Point| {
            let mut after = game.clone();
            let is_third = game.rule() == Rule::Renju && game.moves().len() == 2 && after.play(point).is_ok();
            is_third && after.named_opening().is_some_and(NamedOpening::is_won_for_white)
        };
        let mut points: Vec<Point> = points.iter().copied().filter(|&point| !is_known_loss(point)).collect();
        for (count, nodes) in BALANCING_ROUNDS {
            points.truncate(count);
            let mut scored = self.scores_after(game, &points, nodes);
            if self.is_late() && count != usize::MAX {
                break;
            }
            scored.sort_by_cached_key(|(score, _)| (score - even).abs() + self.random.below(NOISE as u64) as Score);
            points = scored.into_iter().map(|it| it.1).collect();
        }
        points.first().copied()
    }

    /// Plays on to where Black offers fifth moves, and returns the scores of those that the engine would offer. The
    /// number of offers must be settled.
    fn scores_of_offers(&mut self, game: &Game) -> Option<Vec<Score>> {
        let mut game = game.clone();
        let mut scores: Vec<Score> = Vec::new();
        loop {
            match game.stage()? {
                Stage::ChooseColour(_) => game.choose(Choice::Colour(game.actor())).ok()?,
                Stage::Place(_) => {
                    let (point, _) = self.best_move(&game, 2 * OFFER_NODES)?;
                    game.play(point).ok()?;
                }
                Stage::Offer => {
                    let (point, _) = self.best_move(&game, OFFER_NODES)?;
                    // The search that finds a move tends to overrate it, so White's reply is searched afresh.
                    let (score, _) = self.scores_after(&game, &[point], OFFER_NODES).pop()?;
                    // White keeps the worst of them.
                    scores.push(scores.last().map_or(score, |&earlier| score.min(earlier)));
                    game.play(point).ok()?;
                }
                Stage::NameNumber(_) | Stage::Keep => return Some(scores),
            }
        }
    }

    fn scores_of_offers_after(&mut self, game: &Game, choice: Choice) -> Option<Vec<Score>> {
        let mut game = game.clone();
        game.choose(choice).ok()?;
        self.scores_of_offers(&game)
    }

    fn even_number(&mut self, game: &Game, most: u8) -> Option<u8> {
        let scores = self.scores_of_offers_after(game, Choice::Number(most))?;
        (1..=most).zip(scores).min_by_key(|(_, score)| score.abs()).map(|it| it.0)
    }

    fn choose_colour(&mut self, game: &Game, other: Option<Choice>) -> Choice {
        let of_kept_offer = game.offers_due().and_then(|_| self.scores_of_offers(game)?.pop());
        let mut position = Position::of(game);
        let empty = position.empty_points();
        let score = of_kept_offer.or_else(|| Some(self.search(&mut position, empty, DECISION_NODES)?.1)).unwrap_or(0);
        match other {
            Some(Choice::AddTwo) if score.abs() < NOISE => Choice::AddTwo,
            // Otherwise a swap can follow the fifth move, which leaves Black an even game at best.
            Some(Choice::OfferTen)
                if self.scores_of_offers_after(game, Choice::OfferTen).and_then(|mut it| it.pop()) > Some(0) =>
            {
                Choice::OfferTen
            }
            _ => Choice::Colour(if score > 0 { Stone::Black } else { Stone::White }),
        }
    }
}
