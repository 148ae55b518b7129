//! The engine's levels. The weak ones do not search: they play what catches the eye, and overlook what people do.

use serde::{Deserialize, Serialize};
use tessera_core::random::Random;

use super::search::weights::NAT;
use super::search::{Clock, Duty, Engine, Limits, Points, Position, Shape, Thought, Threat};
use super::{DIRECTIONS, Point, Stone};

/// For so many stones even the top level takes any move that is about as good as the best.
const OPENING_STONES: usize = 6;
const OPENING_WHIM: i32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Level(u8);

/// A player who looks, and does not read ahead.
#[derive(Clone, Copy)]
struct Glance {
    /// The chance in a hundred of missing an unbroken three along a row or a column. A slant or a gap each adds half
    /// as much again, and a four is missed a quarter as often.
    oversight: u64,
    /// Only points this near to one of the last two moves are thought of.
    reach: i32,
    /// At 1 moves are as likely as the evaluation finds them, and above that the unlikely ones gain.
    heat: f32,
}

enum Mind {
    Glance(Glance),
    Search(Limits),
}

const MINDS: [Mind; 8] = [
    Mind::Glance(Glance { oversight: 45, reach: 1, heat: 3.0 }),
    Mind::Glance(Glance { oversight: 18, reach: 2, heat: 1.5 }),
    Mind::Glance(Glance { oversight: 4, reach: 4, heat: 0.8 }),
    Mind::Search(Limits { depth: 1, whim: 200, ..Limits::NONE }),
    Mind::Search(Limits { depth: 3, whim: 70, ..Limits::NONE }),
    Mind::Search(Limits { whim: 30, ..Limits::nodes(4_000) }),
    Mind::Search(Limits { whim: 10, ..Limits::nodes(60_000) }),
    Mind::Search(Limits::ms(Level::MAX_THINKING_MS)),
];

impl Level {
    pub const STRONGEST: Self = Self(MINDS.len() as u8);
    /// No level takes longer over a move, however slow the device.
    pub const MAX_THINKING_MS: u32 = 2_000;

    /// From the weakest, which is 1.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::STRONGEST.0).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// A legal move, unless there is none. `report` hears of the move that it would make if it were interrupted.
    pub fn choose(
        self,
        engine: &mut Engine,
        position: &mut Position,
        seed: u64,
        clock: Clock,
        report: &mut dyn FnMut(&Thought),
    ) -> Option<Point> {
        let limits = match MINDS[usize::from(self.0) - 1] {
            Mind::Glance(glance) => match glance.choose(engine, position, &mut Random::new(seed)) {
                Some(point) => return Some(point),
                None => Limits { depth: 1, ..Limits::NONE },
            },
            Mind::Search(limits) => limits,
        };
        if self != Self::STRONGEST {
            // What a hint or a review has left there would make it stronger than it is.
            engine.forget();
        }
        let whim = limits.whim.max(if position.stones() < OPENING_STONES { OPENING_WHIM } else { 0 });
        let limits = Limits { ms: Self::MAX_THINKING_MS, whim, seed, ..limits };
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

impl Glance {
    /// Whether the player sees the most that a colour can make next.
    fn notices(self, position: &Position, stone: Stone, random: &mut Random) -> bool {
        let hiddenness = |point: Point| {
            let shapes = position.shapes(stone, point);
            let line = (0..4).max_by_key(|&line| shapes[line]).unwrap_or(0);
            let is_own =
                |steps| point.moved(DIRECTIONS[line], steps).is_some_and(|it| position.board().get(it) == Some(stone));
            // Two closed threes that cross are as hard to see as a gap.
            let has_gap = is_own(-1) && is_own(1) || shapes[line] < Shape::OpenFour;
            2 + u64::from(line >= 2) + u64::from(has_gap)
        };
        let best = position.best(stone);
        let halves = position.points(stone, best).map(hiddenness).min().unwrap_or(0);
        !random.chance(self.oversight * halves / if best == Threat::Five { 8 } else { 2 })
    }

    /// The points that come to mind.
    fn focus(self, position: &Position, random: &mut Random) -> Points {
        let [own, other] = position.sides();
        let is_near =
            |point: &Point| (0..2).filter_map(|age| position.recent(age)).any(|it| it.distance(*point) <= self.reach);
        let near = |points: Points| points.filter(is_near).collect();
        let (building, has_open_four) =
            (position.points(own, Threat::ClosedTwo), position.best(own) == Threat::OpenFour);
        match position.duty() {
            _ if position.best(own) == Threat::Five => position.points(own, Threat::Five),
            Duty::Block(_) | Duty::Lost if self.notices(position, other, random) => {
                position.points(other, Threat::Five)
            }
            // Who misses a threat is busy with a line of their own.
            Duty::Block(_) | Duty::Lost => near(building - position.points(other, Threat::Five)),
            _ if has_open_four && self.notices(position, own, random) => position.points(own, Threat::OpenFour),
            Duty::Defend(points) if self.notices(position, other, random) => points,
            Duty::Defend(points) => near(building - points),
            Duty::None => near(position.candidates() - position.points(own, Threat::OpenFour)),
        }
    }

    fn choose(self, engine: &mut Engine, position: &Position, random: &mut Random) -> Option<Point> {
        let moves = engine.instinct(position, self.focus(position, random));
        let chance = |surprise: i32| (-surprise as f32 / NAT as f32 / self.heat).exp();
        let mut left =
            moves.iter().map(|it| chance(it.1)).sum::<f32>() * random.below(1 << 20) as f32 / (1 << 20) as f32;
        let is_drawn = |it: &&(Point, i32)| {
            left -= chance(it.1);
            left < 0.0
        };
        Some(moves.iter().find(is_drawn).or(moves.first())?.0)
    }
}
