//! A board that knows, for every empty point, what either colour would make there. A move updates only the points
//! on its four lines.

use tessera_core::random::mix;

use super::points::Points;
use super::shape::{Shape, Tables, Threat, WALL};
use crate::{Board, DIRECTIONS, Game, Point, Rule, SIZE, Stone};

/// A place in the arrays that is no point. What lies off the board is written there, which saves a branch.
const NOWHERE: u8 = 255;
/// A span has the played point at this place.
pub(super) const SPAN_MIDDLE: u32 = 10;
const POINTS: usize = (SIZE * SIZE) as usize;

/// For each point and direction, the places from five steps back to five steps ahead.
pub(super) static AROUND: [[[u8; 11]; 4]; 256] = {
    let mut around = [[[NOWHERE; 11]; 4]; 256];
    let mut entry = 0;
    while entry < 256 * 44 {
        let (index, direction, at) = (entry / 44, entry / 11 % 4, entry % 11);
        if let Some(point) = Point::at_index(index as u8).moved(DIRECTIONS[direction], at as i32 - 5) {
            around[index][direction][at] = point.index() as u8;
        }
        entry += 1;
    }
    around
};

/// Which line of each direction a point is on, and its place along that.
#[inline]
fn lines_through(point: Point) -> [(usize, u32); 4] {
    let (column, row) = (point.column() as usize, point.row() as usize);
    [(row, column), (column, row), (column + 14 - row, column), (column + row, column)]
        .map(|(line, place)| (line % 32, place as u32))
}

/// All that a move changes at length. Copying it is quicker than undoing it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Layer {
    /// Black's four shapes in the low half, and White's in the high.
    shapes: [u32; 256],
    threats: [[i8; 256]; 2],
}

/// One stone that was put down, and the position that came of it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub point: Point,
    pub key: u64,
    /// The four lines through the point, turned so that it is at [`SPAN_MIDDLE`].
    pub spans: [u64; 4],
    best: [Threat; 2],
}

pub struct Position {
    rule: Rule,
    tables: &'static Tables,
    board: Board,
    turn: Stone,
    lines: [[u64; 32]; 4],
    /// Both are indexed by the number of stones.
    layers: Vec<Layer>,
    steps: Vec<Step>,
    stones: usize,
}

impl Position {
    pub fn new(rule: Rule) -> Self {
        let mut lines = [[u64::MAX; 32]; 4];
        for point in Point::all() {
            for (lines, (line, place)) in lines.iter_mut().zip(lines_through(point)) {
                lines[line] &= !(u64::from(WALL) << (2 * place));
            }
        }
        let layer = Layer { shapes: [0; 256], threats: [[0; 256]; 2] };
        let step = Step { point: Point::CENTRE, key: mix(rule as u64 + 1), spans: [0; 4], best: [Threat::None; 2] };
        let (tables, layers, steps) = (Tables::of(rule), vec![layer; POINTS + 1], vec![step; POINTS + 1]);
        let mut position =
            Self { rule, tables, board: Board::default(), turn: Stone::Black, lines, layers, steps, stones: 0 };
        for point in Point::all() {
            let both = |direction| spread(tables.shapes[position.window(point, direction, tables.reach)], direction);
            position.layers[0].shapes[point.index()] = (0..4).map(both).sum();
        }
        position
    }

    pub fn of(game: &Game) -> Self {
        let mut position = Self::new(game.rule());
        game.moves().iter().for_each(|&point| position.play(point));
        position
    }

    /// Any stones on points of their own, with either colour to move.
    pub fn arranged(rule: Rule, stones: impl IntoIterator<Item = (Point, Stone)>, turn: Stone) -> Self {
        let mut position = Self::new(rule);
        for (point, stone) in stones {
            position.turn = stone;
            position.play(point);
        }
        Self { turn, ..position }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn turn(&self) -> Stone {
        self.turn
    }

    pub fn stones(&self) -> usize {
        self.stones
    }

    /// A hash of the rule, the stones and the turn.
    pub fn key(&self) -> u64 {
        self.steps[self.stones].key ^ self.turn as u64
    }

    /// The latest move for 0, the one before it for 1.
    pub fn recent(&self, age: usize) -> Option<Point> {
        (age < self.stones).then(|| self.steps[self.stones - age].point)
    }

    /// The first stands for the empty board.
    pub(super) fn steps(&self) -> &[Step] {
        &self.steps[..=self.stones]
    }

    /// The point must be empty.
    pub fn play(&mut self, point: Point) {
        debug_assert!(self.board.get(point).is_none());
        let (stone, before) = (self.turn, self.stones);
        self.board.set(point, Some(stone));
        let spans = self.toggle(point, stone);
        self.layers.copy_within(before..=before, before + 1);
        let layer = &mut self.layers[before + 1];
        match self.tables.reach {
            4 => layer.update::<4>(self.tables, point, spans),
            _ => layer.update::<5>(self.tables, point, spans),
        }
        let best =
            [0, 1].map(|colour| threat(layer.threats[colour].iter().fold(0, |best, &it| best.max(it as u8)) as i8));
        let key = self.steps[before].key ^ mix(0x100 + 2 * point.index() as u64 + stone as u64);
        self.steps[before + 1] = Step { point, key, spans, best };
        (self.turn, self.stones) = (!stone, before + 1);
    }

    /// Takes back the latest [`Self::play`].
    pub fn undo(&mut self) {
        let point = self.steps[self.stones].point;
        (self.turn, self.stones) = (!self.turn, self.stones - 1);
        self.board.set(point, None);
        self.toggle(point, self.turn);
    }

    /// Looks at the position after a move.
    #[inline]
    pub fn after<T>(&mut self, point: Point, look: impl FnOnce(&mut Self) -> T) -> T {
        self.play(point);
        let seen = look(self);
        self.undo();
        seen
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
        (self.layers[self.stones].shapes[point.index()] >> (16 * stone as u32)) as u16
    }

    /// In the order of [`DIRECTIONS`].
    pub fn shapes(&self, stone: Stone, point: Point) -> [Shape; 4] {
        Shape::unpack(self.packed_shapes(stone, point))
    }

    /// What a stone of this colour would make on a point.
    #[inline]
    pub fn threat(&self, stone: Stone, point: Point) -> Threat {
        threat(self.layers[self.stones].threats[stone as usize][point.index()])
    }

    /// The most that this colour could make with one stone.
    #[inline]
    pub fn best(&self, stone: Stone) -> Threat {
        self.steps[self.stones].best[stone as usize]
    }

    /// Where this colour would make at least so much. Black's double threes under Renju are among them.
    #[inline]
    pub fn points(&self, stone: Stone, least: Threat) -> Points {
        Points::at_least(&self.layers[self.stones].threats[stone as usize], least as i8)
    }

    pub fn empty_points(&self) -> Points {
        Point::all().filter(|&point| self.board.get(point).is_none()).collect()
    }

    /// The shapes only spare the rules the points that are plainly allowed.
    #[inline]
    pub fn is_forbidden(&self, stone: Stone, point: Point) -> bool {
        self.rule.restricts(stone) && {
            let shapes = self.shapes(stone, point);
            let is_suspect =
                shapes.contains(&Shape::Foul) || shapes.iter().filter(|&&it| it >= Shape::OpenThree).count() > 1;
            is_suspect && self.board.foul(point).is_some()
        }
    }

    /// The empty points where the other colour stops `point` from making an open four for `attacker`.
    pub(super) fn spoilers(&self, attacker: Stone, point: Point) -> Points {
        let (reach, shapes, mut spoilers) =
            (self.tables.reach, self.packed_shapes(attacker, point), Points::only(point));
        for direction in (0..4).filter(|direction| shapes >> (4 * direction) & 15 >= Shape::Four as u16) {
            let window = self.window(point, direction, reach);
            for at in (0..=2 * reach).filter(|at| window >> (2 * at) & 3 == 0) {
                let both = self.tables.shapes[window | (!attacker as usize + 1) << (2 * at)];
                let left =
                    shapes & !(15 << (4 * direction)) | u16::from(both >> (4 * attacker as u8) & 15) << (4 * direction);
                if self.tables.threats[attacker as usize][usize::from(left)] < Threat::OpenFour as i8 {
                    spoilers =
                        spoilers.with(Point::at_index(AROUND[point.index()][direction][(at + 5 - reach) as usize]));
                }
            }
        }
        spoilers
    }
}

#[inline]
fn threat(value: i8) -> Threat {
    Threat::ALL[usize::from(value as u8).min(Threat::Five as usize)]
}

/// Moves both colours' shapes of one line to their places in [`Layer::shapes`].
#[inline]
fn spread(both: u8, direction: usize) -> u32 {
    ((u32::from(both) * 0x1001) & 0xf_000f) << (4 * direction)
}

impl Layer {
    #[inline]
    fn update<const REACH: u32>(&mut self, tables: &Tables, point: Point, spans: [u64; 4]) {
        let windows = &tables.shapes[..1 << (4 * REACH + 2)];
        let [black, white] = &tables.threats;
        for (direction, (span, around)) in spans.into_iter().zip(&AROUND[point.index()]).enumerate() {
            for at in (0..=2 * REACH).filter(|&at| at != REACH) {
                let window = (span >> (2 * (SPAN_MIDDLE - 2 * REACH + at))) as usize & (windows.len() - 1);
                let index = usize::from(around[(at + 5 - REACH) as usize]);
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
