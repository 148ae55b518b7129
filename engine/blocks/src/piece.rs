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

/// Quarter turns clockwise from how a piece enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    Up,
    Right,
    Down,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spin {
    Clockwise = 1,
    Half = 2,
    Anticlockwise = 3,
}

pub type Offset = (i8, i8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub shape: Shape,
    pub facing: Facing,
    /// The column and row of its pivot.
    pub x: i8,
    pub y: i8,
}

/// By shape and facing, around the pivot.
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
    let (mut cells, mut index) = ([[[(0, 0); 4]; 4]; 7], 0);
    while index < 7 * 16 {
        let (shape, facing, cell) = (index / 16, index / 4 % 4, index % 4);
        // The line turns about the middle of a 4 x 4 box, which is a corner of its pivot.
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

/// What a clockwise turn from each facing tries after the plain turn. Turning back tries the opposite offsets.
const KICKS: [[Offset; 4]; 4] = [
    [(-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(1, 0), (1, -1), (0, 2), (1, 2)],
    [(1, 0), (1, 1), (0, -2), (1, -2)],
    [(-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const LINE_KICKS: [[Offset; 4]; 4] = [
    [(-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(1, 0), (-2, 0), (1, -2), (-2, 1)],
];
/// The system has no half turn. These are the offsets of Techmino's SRS+.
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
    pub fn turned(self, spin: Spin) -> Self {
        Self::ALL[(self as usize + spin as usize) % 4]
    }
}

impl Piece {
    /// As it enters, with its pivot in some row.
    pub fn new(shape: Shape, y: i8) -> Self {
        Self { shape, facing: Facing::Up, x: 4, y }
    }

    /// Columns and rows.
    #[inline]
    pub fn cells(self) -> [Offset; 4] {
        CELLS[self.shape as usize][self.facing as usize].map(|(x, y)| (self.x + x, self.y + y))
    }

    #[must_use]
    pub fn moved(self, (dx, dy): Offset) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The five places that a turn tries, in order.
    pub fn turns(self, spin: Spin) -> [Self; 5] {
        let (facing, table) = (self.facing.turned(spin), if self.shape == Shape::I { LINE_KICKS } else { KICKS });
        let [a, b, c, d] = match spin {
            Spin::Clockwise => table[self.facing as usize],
            Spin::Anticlockwise => table[facing as usize].map(|(x, y)| (-x, -y)),
            Spin::Half => HALF_KICKS[self.facing as usize],
        };
        [(0, 0), a, b, c, d].map(|kick| Self { facing, ..self }.moved(kick))
    }
}
