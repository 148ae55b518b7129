//! The engine's levels. The weak ones do not search: they play a move that looks good, and overlook threats as people
//! do.

use serde::{Deserialize, Serialize};
use tessera_core::random::Random;

use super::search::weights::NAT;
use super::search::{Clock, Engine, ForcedReply, Limits, Points, Position, SearchResult, Shape, Threat};
use super::{DIRECTIONS, Point, Stone};

/// Until there are this many stones, even the top level takes any move that is about as good as the best.
const OPENING_STONES: usize = 6;
const OPENING_NOISE: i32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Level(u8);

/// A weak player, who looks at the board and does not read ahead.
#[derive(Clone, Copy)]
struct Novice {
    /// This is the chance in percent of missing an unbroken three along a row or a column. A diagonal and a gap each
    /// add half as much again, and a four is missed a quarter as often.
    miss_percent: u64,
    /// The player considers only points within this distance of one of the last two moves.
    reach: i32,
    /// At a temperature of 1, moves are as likely as the evaluation finds them. A higher one favours the unlikely
    /// moves.
    temperature: f32,
}

enum Strategy {
    Novice(Novice),
    Search(Limits),
}

const STRATEGIES: [Strategy; 8] = [
    Strategy::Novice(Novice { miss_percent: 45, reach: 1, temperature: 3.0 }),
    Strategy::Novice(Novice { miss_percent: 18, reach: 2, temperature: 1.5 }),
    Strategy::Novice(Novice { miss_percent: 4, reach: 4, temperature: 0.8 }),
    Strategy::Search(Limits { depth: 1, noise: 200, ..Limits::NONE }),
    Strategy::Search(Limits { depth: 3, noise: 70, ..Limits::NONE }),
    Strategy::Search(Limits { noise: 30, ..Limits::nodes(4_000) }),
    Strategy::Search(Limits { noise: 10, ..Limits::nodes(60_000) }),
    Strategy::Search(Limits::ms(Level::MAX_THINKING_MS)),
];

impl Level {
    pub const STRONGEST: Self = Self(STRATEGIES.len() as u8);
    /// No level takes longer over a move, however slow the device.
    pub const MAX_THINKING_MS: u32 = 2_000;

    /// Lists the levels, starting with the weakest, which is 1.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::STRONGEST.0).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// Returns a legal move, unless there is none. `report` is called with each move that would be played if the search
    /// were interrupted.
    pub fn choose(
        self,
        engine: &mut Engine,
        position: &mut Position,
        seed: u64,
        clock: Clock,
        report: &mut dyn FnMut(&SearchResult),
    ) -> Option<Point> {
        let limits = match STRATEGIES[usize::from(self.0) - 1] {
            Strategy::Novice(novice) => match novice.choose(engine, position, &mut Random::new(seed)) {
                Some(point) => return Some(point),
                None => Limits { depth: 1, ..Limits::NONE },
            },
            Strategy::Search(limits) => limits,
        };
        if self != Self::STRONGEST {
            // What a hint or a review has left in the table would make this level stronger than it should be.
            engine.clear_table();
        }
        let noise = limits.noise.max(if position.stone_count() < OPENING_STONES { OPENING_NOISE } else { 0 });
        let limits = Limits { ms: Self::MAX_THINKING_MS, noise, seed, ..limits };
        Some(engine.think(position, limits, clock, report)?.best)
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.0
    }
}

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::all().find(|level| level.0 == number).ok_or("not a level from 1 to 8")
    }
}

impl Novice {
    /// Whether the player notices the strongest threat that a colour can make next.
    fn notices(self, position: &Position, stone: Stone, random: &mut Random) -> bool {
        let difficulty_to_see = |point: Point| {
            let shapes = position.shapes(stone, point);
            let line = (0..4).max_by_key(|&line| shapes[line]).unwrap_or(0);
            let is_own =
                |steps| point.moved(DIRECTIONS[line], steps).is_some_and(|it| position.board().get(it) == Some(stone));
            // Two closed threes that cross are as hard to see as a gap.
            let has_gap = is_own(-1) && is_own(1) || shapes[line] < Shape::OpenFour;
            2 + u64::from(line >= 2) + u64::from(has_gap)
        };
        let best = position.best_threat(stone);
        let halves = position.points(stone, best).map(difficulty_to_see).min().unwrap_or(0);
        !random.chance(self.miss_percent * halves / if best == Threat::Five { 8 } else { 2 })
    }

    /// Returns the points that the player considers.
    fn considered_points(self, position: &Position, random: &mut Random) -> Points {
        let [own, other] = position.sides();
        let is_near =
            |point: &Point| (0..2).filter_map(|age| position.recent(age)).any(|it| it.distance(*point) <= self.reach);
        let near = |points: Points| points.filter(is_near).collect();
        let building = position.points(own, Threat::ClosedTwo);
        let has_open_four = position.best_threat(own) == Threat::OpenFour;
        match position.forced_reply() {
            _ if position.best_threat(own) == Threat::Five => position.points(own, Threat::Five),
            ForcedReply::Block(_) | ForcedReply::Lost if self.notices(position, other, random) => {
                position.points(other, Threat::Five)
            }
            // A player who misses a threat goes on building a line of their own.
            ForcedReply::Block(_) | ForcedReply::Lost => near(building - position.points(other, Threat::Five)),
            _ if has_open_four && self.notices(position, own, random) => position.points(own, Threat::OpenFour),
            ForcedReply::Defend(points) if self.notices(position, other, random) => points,
            ForcedReply::Defend(points) => near(building - points),
            ForcedReply::None => near(position.candidates() - position.points(own, Threat::OpenFour)),
        }
    }

    fn choose(self, engine: &mut Engine, position: &Position, random: &mut Random) -> Option<Point> {
        let moves = engine.rank_moves(position, self.considered_points(position, random));
        let chance = |surprise: i32| (-surprise as f32 / NAT as f32 / self.temperature).exp();
        let mut left =
            moves.iter().map(|it| chance(it.1)).sum::<f32>() * random.below(1 << 20) as f32 / (1 << 20) as f32;
        for &(point, surprise) in &moves {
            left -= chance(surprise);
            if left < 0.0 {
                return Some(point);
            }
        }
        Some(moves.first()?.0)
    }
}
