//! A board that knows, for every empty point, what either colour would make there. A move updates only the points
//! on its four lines.

use std::sync::LazyLock;

use tessera_core::random::mix;

use super::points::Points;
use super::shape::{Shape, Tables, Threat, WALL};
use crate::point::{COMPACT_INDICES, COMPACT_LINES, INDICES, MAX_LINES, SLOTS};
use crate::{Board, DIRECTIONS, Game, Point, Rule, Size, Stone};

/// This index is not that of any point. Updates for points off the board are written there, which saves a branch.
const OFF_BOARD: u16 = 255;
/// A span has the played point at this place.
pub(super) const SPAN_MIDDLE: u32 = 10;
/// There are fewer lines than this in each direction.
const LINES: usize = 64;

/// For each point and direction, this has the indices of the points from five steps back to five steps ahead.
pub(super) static AROUND: LazyLock<Box<[[[u16; 11]; 4]; SLOTS]>> = LazyLock::new(|| {
    let mut around = Box::new([[[OFF_BOARD; 11]; 4]; SLOTS]);
    for point in Size::LARGEST.points() {
        let index =
            |direction, at: usize| point.moved(direction, at as i32 - 5).map_or(OFF_BOARD, |it| it.index() as u16);
        around[point.index()] = DIRECTIONS.map(|direction| std::array::from_fn(|at| index(direction, at)));
    }
    around
});

/// For each direction, returns the line that a point is on, and its place along that line.
#[inline]
fn lines_through(point: Point) -> [(usize, u32); 4] {
    let (column, row) = (point.column() as usize, Size::LARGEST.row(point) as usize);
    [(row, column), (column, row), (column + MAX_LINES as usize - row, column), (column + row, column)]
        .map(|(line, place)| (line % LINES, place as u32))
}

/// The shapes and threats of all points. Each move gets a copy, which is quicker than undoing the move's changes.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ThreatMap {
    /// Each number has Black's four shapes in its low half, and White's in its high half.
    shapes: [u32; SLOTS],
    threats: [[i8; SLOTS]; 2],
}

/// One stone that was put down, and the position that came of it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub point: Point,
    pub key: u64,
    /// These are the four lines through the point, rotated so that the point is at [`SPAN_MIDDLE`].
    pub spans: [u64; 4],
    best: [Threat; 2],
}

pub struct Position {
    rule: Rule,
    tables: &'static Tables,
    board: Board,
    /// The board is so small that all its points have indices below [`COMPACT_INDICES`].
    is_compact: bool,
    turn: Stone,
    lines: [[u64; LINES]; 4],
    /// `threat_maps` and `steps` are indexed by the number of stones. They grow as they are needed.
    threat_maps: Vec<ThreatMap>,
    steps: Vec<Step>,
    stones: usize,
}

impl Position {
    pub fn new(rule: Rule, size: Size) -> Self {
        let mut lines = [[u64::MAX; LINES]; 4];
        for point in size.points() {
            for (lines, (line, place)) in lines.iter_mut().zip(lines_through(point)) {
                lines[line] &= !(u64::from(WALL) << (2 * place));
            }
        }
        let key = mix(rule as u64 + 1) ^ mix((size.lines() as u64) << 32);
        let tables = Tables::of(rule);
        let mut position = Self {
            rule,
            tables,
            board: Board::new(size),
            is_compact: size.lines() <= COMPACT_LINES,
            turn: Stone::Black,
            lines,
            threat_maps: vec![ThreatMap::EMPTY],
            steps: vec![Step { point: size.centre(), key, spans: [0; 4], best: [Threat::None; 2] }],
            stones: 0,
        };
        for point in size.points() {
            let both = |direction| spread(tables.shapes[position.window(point, direction, tables.reach)], direction);
            position.threat_maps[0].shapes[point.index()] = (0..4).map(both).sum();
        }
        position
    }

    pub fn of(game: &Game) -> Self {
        let mut position = Self::arranged(game.rule(), game.size(), game.set_up_stones(), game.colour_at(0));
        for &point in game.moves() {
            position.play(point);
        }
        position
    }

    /// Sets up any arrangement of stones, with either colour to move. No two stones may be on one point.
    pub fn arranged(rule: Rule, size: Size, stones: impl IntoIterator<Item = (Point, Stone)>, turn: Stone) -> Self {
        let mut position = Self::new(rule, size);
        for (point, stone) in stones {
            position.turn = stone;
            position.play(point);
        }
        Self { turn, ..position }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn turn(&self) -> Stone {
        self.turn
    }

    pub fn stone_count(&self) -> usize {
        self.stones
    }

    /// A hash of the rule, the size, the stones and the turn.
    pub fn key(&self) -> u64 {
        self.steps[self.stones].key ^ self.turn as u64
    }

    /// Returns the latest move for an `age` of 0, the one before it for 1, and so on.
    pub fn recent(&self, age: usize) -> Option<Point> {
        (age < self.stones).then(|| self.steps[self.stones - age].point)
    }

    /// The first step stands for the empty board.
    pub(super) fn steps(&self) -> &[Step] {
        &self.steps[..=self.stones]
    }

    /// Makes a move for the player whose turn it is. The point must be empty.
    pub fn play(&mut self, point: Point) {
        debug_assert!(self.board.is_free(point));
        let stone = self.turn;
        let before = self.stones;
        self.board.set(point, Some(stone));
        let spans = self.toggle(point, stone);
        if before + 1 == self.steps.len() {
            self.grow();
        }
        let [.., old, map] = &mut self.threat_maps[..before + 2] else { return };
        if self.is_compact {
            map.copy::<COMPACT_INDICES>(old);
        } else {
            map.copy::<INDICES>(old);
        }
        match self.tables.reach {
            4 => map.update::<4>(self.tables, point, spans),
            _ => map.update::<5>(self.tables, point, spans),
        }
        let best = if self.is_compact { map.best::<COMPACT_INDICES>() } else { map.best::<INDICES>() };
        let key = self.steps[before].key ^ mix(0x100 + 2 * point.index() as u64 + stone as u64);
        self.steps[before + 1] = Step { point, key, spans, best };
        self.turn = !stone;
        self.stones = before + 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.threat_maps.push(ThreatMap::EMPTY);
        self.steps.push(self.steps[0]);
    }

    /// Takes back the latest [`Self::play`].
    pub fn undo(&mut self) {
        let point = self.steps[self.stones].point;
        self.turn = !self.turn;
        self.stones -= 1;
        self.board.set(point, None);
        self.toggle(point, self.turn);
    }

    /// Makes a move, calls `inspect` on the new position, and takes the move back.
    #[inline]
    pub fn after<T>(&mut self, point: Point, inspect: impl FnOnce(&mut Self) -> T) -> T {
        self.play(point);
        let result = inspect(self);
        self.undo();
        result
    }

    #[inline]
    fn toggle(&mut self, point: Point, stone: Stone) -> [u64; 4] {
        let through = lines_through(point);
        std::array::from_fn(|direction| {
            let (line, place) = through[direction];
            self.lines[direction][line] ^= (stone as u64 + 1) << (2 * place);
            self.lines[direction][line].rotate_right(2 * place).rotate_left(2 * SPAN_MIDDLE)
        })
    }

    pub(super) fn window(&self, point: Point, direction: usize, reach: u32) -> usize {
        let (line, place) = lines_through(point)[direction];
        (self.lines[direction][line].rotate_right(2 * place).rotate_left(2 * reach) & ((1 << (4 * reach + 2)) - 1))
            as usize
    }

    fn packed_shapes(&self, stone: Stone, point: Point) -> u16 {
        (self.threat_maps[self.stones].shapes[point.index()] >> (16 * stone as u32)) as u16
    }

    /// Returns the shapes that a stone would make on a point, in the order of [`DIRECTIONS`].
    pub fn shapes(&self, stone: Stone, point: Point) -> [Shape; 4] {
        Shape::unpack(self.packed_shapes(stone, point))
    }

    /// What a stone of this colour would make on a point.
    #[inline]
    pub fn threat(&self, stone: Stone, point: Point) -> Threat {
        threat(self.threat_maps[self.stones].threats[stone as usize][point.index()])
    }

    /// Returns the strongest threat that this colour could make with one stone.
    #[inline]
    pub fn best_threat(&self, stone: Stone) -> Threat {
        self.steps[self.stones].best[stone as usize]
    }

    /// Returns the points where this colour would make the threat `least` or a stronger one. They include the double
    /// threes that Renju forbids to Black.
    #[inline]
    pub fn points(&self, stone: Stone, least: Threat) -> Points {
        Points::at_least(&self.threat_maps[self.stones].threats[stone as usize], least as i8, self.is_compact)
    }

    pub fn empty_points(&self) -> Points {
        self.size().points().filter(|&point| self.board.get(point).is_none()).collect()
    }

    /// The full rules decide, but only for the few points whose shapes could be a foul.
    #[inline]
    pub fn is_forbidden(&self, stone: Stone, point: Point) -> bool {
        self.rule.restricts(stone) && {
            let shapes = self.shapes(stone, point);
            let is_suspect =
                shapes.contains(&Shape::Foul) || shapes.iter().filter(|&&it| it >= Shape::OpenThree).count() > 1;
            is_suspect && self.board.foul(point).is_some()
        }
    }

    /// Returns the empty points where the other colour stops `point` from making an open four for `attacker`.
    pub(super) fn open_four_blocks(&self, attacker: Stone, point: Point) -> Points {
        let reach = self.tables.reach;
        let shapes = self.packed_shapes(attacker, point);
        let mut blocks = Points::only(point);
        for direction in (0..4).filter(|direction| shapes >> (4 * direction) & 15 >= Shape::Four as u16) {
            let window = self.window(point, direction, reach);
            for at in (0..=2 * reach).filter(|at| window >> (2 * at) & 3 == 0) {
                let both = self.tables.shapes[window | (!attacker as usize + 1) << (2 * at)];
                let left =
                    shapes & !(15 << (4 * direction)) | u16::from(both >> (4 * attacker as u8) & 15) << (4 * direction);
                if self.tables.threats[attacker as usize][usize::from(left)] < Threat::OpenFour as i8 {
                    blocks = blocks.with(Point::at_index(AROUND[point.index()][direction][(at + 5 - reach) as usize]));
                }
            }
        }
        blocks
    }
}

#[inline]
fn threat(value: i8) -> Threat {
    Threat::ALL[usize::from(value as u8).min(Threat::Five as usize)]
}

/// Moves both colours' shapes of one line to their places in [`ThreatMap::shapes`].
#[inline]
fn spread(both: u8, direction: usize) -> u32 {
    ((u32::from(both) * 0x1001) & 0xf_000f) << (4 * direction)
}

impl ThreatMap {
    const EMPTY: Self = Self { shapes: [0; SLOTS], threats: [[0; SLOTS]; 2] };

    #[inline]
    fn copy<const COUNT: usize>(&mut self, from: &Self) {
        self.shapes[..COUNT].copy_from_slice(&from.shapes[..COUNT]);
        for (threats, from) in self.threats.iter_mut().zip(&from.threats) {
            threats[..COUNT].copy_from_slice(&from[..COUNT]);
        }
    }

    #[inline]
    fn best<const COUNT: usize>(&self) -> [Threat; 2] {
        [0, 1].map(|colour| threat(self.threats[colour][..COUNT].iter().fold(0, |best, &it| best.max(it as u8)) as i8))
    }

    #[inline]
    fn update<const REACH: u32>(&mut self, tables: &Tables, point: Point, spans: [u64; 4]) {
        let windows = &tables.shapes[..1 << (4 * REACH + 2)];
        let [black, white] = &tables.threats;
        for (direction, (span, around)) in spans.into_iter().zip(&AROUND[point.index()]).enumerate() {
            for at in (0..=2 * REACH).filter(|&at| at != REACH) {
                let window = (span >> (2 * (SPAN_MIDDLE - 2 * REACH + at))) as usize & (windows.len() - 1);
                let index = usize::from(around[(at + 5 - REACH) as usize]) % SLOTS;
                let shapes = self.shapes[index] & !spread(0xff, direction) | spread(windows[window], direction);
                self.shapes[index] = shapes;
                self.threats[0][index] = black[shapes as usize & 0xffff];
                self.threats[1][index] = white[shapes as usize >> 16];
            }
        }
        self.shapes[point.index()] = 0;
        self.threats[0][point.index()] = 0;
        self.threats[1][point.index()] = 0;
    }
}
