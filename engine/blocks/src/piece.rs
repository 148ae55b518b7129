//! The seven shapes, and how they turn (the Super Rotation System). `y` grows upwards.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    I,
    O,
    T,
    S,
    Z,
    J,
    L,
}

/// A facing's number counts the clockwise quarter turns since the piece entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    Up,
    Right,
    Down,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    Clockwise = 1,
    Half = 2,
    Anticlockwise = 3,
}

pub type Offset = (i8, i8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub shape: Shape,
    pub facing: Facing,
    /// `x` and `y` are the column and the row of the piece's pivot.
    pub x: i8,
    pub y: i8,
}

/// The cells of each shape in each facing are given as offsets from the pivot.
const CELLS: [[[Offset; 4]; 4]; 7] = {
    let entering = [
        [(-1, 0), (0, 0), (1, 0), (2, 0)],
        [(0, 0), (1, 0), (0, 1), (1, 1)],
        [(-1, 0), (0, 0), (1, 0), (0, 1)],
        [(-1, 0), (0, 0), (0, 1), (1, 1)],
        [(-1, 1), (0, 1), (0, 0), (1, 0)],
        [(-1, 0), (0, 0), (1, 0), (-1, 1)],
        [(-1, 0), (0, 0), (1, 0), (1, 1)],
    ];
    let mut cells = [[[(0, 0); 4]; 4]; 7];
    let mut index = 0;
    while index < 7 * 16 {
        let (shape, facing, cell) = (index / 16, index / 4 % 4, index % 4);
        // The I turns about the middle of a 4 x 4 box, which is a corner of its pivot.
        cells[shape][facing][cell] = if facing == 0 || shape == Shape::O as usize {
            entering[shape][cell]
        } else {
            let (x, y) = cells[shape][facing - 1][cell];
            (y + (shape == Shape::I as usize) as i8, -x)
        };
        index += 1;
    }
    cells
};

/// A blocked clockwise turn tries these offsets, by the facing it starts from. Turning back tries their opposites.
const KICKS: [[Offset; 4]; 4] = [
    [(-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(1, 0), (1, -1), (0, 2), (1, 2)],
    [(1, 0), (1, 1), (0, -2), (1, -2)],
    [(-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const I_KICKS: [[Offset; 4]; 4] = [
    [(-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(1, 0), (-2, 0), (1, -2), (-2, 1)],
];
/// The Super Rotation System has no half turn. These are the offsets of Techmino's SRS+.
const HALF_KICKS: [[Offset; 4]; 4] = [
    [(-1, 0), (1, 0), (0, -1), (0, 1)],
    [(0, -1), (-1, 0), (1, 0), (0, 1)],
    [(1, 0), (-1, 0), (0, -1), (0, 1)],
    [(0, -1), (-1, 0), (1, 0), (0, 1)],
];

impl Shape {
    pub const ALL: [Self; 7] = [Self::I, Self::O, Self::T, Self::S, Self::Z, Self::J, Self::L];
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        Self::ALL[(self as usize + rotation as usize) % 4]
    }
}

impl Piece {
    /// Makes a piece as it enters the well, with its pivot in row `y`.
    pub fn new(shape: Shape, y: i8) -> Self {
        Self { shape, facing: Facing::Up, x: 4, y }
    }

    /// Returns the column and the row of each cell.
    #[inline]
    pub fn cells(self) -> [Offset; 4] {
        CELLS[self.shape as usize][self.facing as usize].map(|(x, y)| (self.x + x, self.y + y))
    }

    #[must_use]
    pub fn moved(self, (dx, dy): Offset) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Returns the five places that a turn tries, in order.
    pub fn kick_positions(self, rotation: Rotation) -> [Self; 5] {
        let facing = self.facing.turned(rotation);
        let table = if self.shape == Shape::I { I_KICKS } else { KICKS };
        let [a, b, c, d] = match rotation {
            Rotation::Clockwise => table[self.facing as usize],
            Rotation::Anticlockwise => table[facing as usize].map(|(x, y)| (-x, -y)),
            Rotation::Half => HALF_KICKS[self.facing as usize],
        };
        [(0, 0), a, b, c, d].map(|kick| Self { facing, ..self }.moved(kick))
    }
}
