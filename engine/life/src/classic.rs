//! The classic board is a 50 x 50 torus under the rule B3/S23.

use super::{Description, ParseError, Point, rle};

pub const SIZE: u8 = 50;
pub const RULE: &str = "B3/S23:T50,50";
const ROW_MASK: u64 = (1 << SIZE) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    x: u8,
    y: u8,
}

impl Cell {
    pub const CENTRE: Self = Self { x: SIZE / 2, y: SIZE / 2 };

    /// Returns the cell at any coordinates, which wrap around the torus.
    pub fn wrapping(x: i64, y: i64) -> Self {
        let wrap = |value: i64| value.rem_euclid(SIZE.into()) as u8;
        Self { x: wrap(x), y: wrap(y) }
    }

    pub fn x(self) -> u8 {
        self.x
    }

    pub fn y(self) -> u8 {
        self.y
    }

    pub fn offset(self, dx: i64, dy: i64) -> Self {
        Self::wrapping(i64::from(self.x) + dx, i64::from(self.y) + dy)
    }

    /// Yields the unbroken line of cells from this one to `end`, so that a quick drag leaves no gaps.
    pub fn line_to(self, end: Self) -> impl Iterator<Item = Self> {
        let point = |cell: Self| Point::new(cell.x.into(), cell.y.into());
        point(self).line_to(point(end)).map(|Point { x, y }| Self::wrapping(x as i64, y as i64))
    }
}

/// Bit `x` of row `y` says whether that cell is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    rows: [u64; SIZE as usize],
}

impl Default for Board {
    fn default() -> Self {
        Self { rows: [0; SIZE as usize] }
    }
}

impl Board {
    pub fn is_alive(&self, cell: Cell) -> bool {
        self.rows[usize::from(cell.y)] >> cell.x & 1 == 1
    }

    pub fn set(&mut self, cell: Cell, alive: bool) {
        let row = &mut self.rows[usize::from(cell.y)];
        *row = *row & !(1 << cell.x) | u64::from(alive) << cell.x;
    }

    pub fn population(&self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// Yields the live cells row by row.
    pub fn live_cells(&self) -> impl Iterator<Item = Cell> {
        (0..SIZE).flat_map(|y| (0..SIZE).map(move |x| Cell { x, y })).filter(|&cell| self.is_alive(cell))
    }

    /// Returns the next generation.
    #[must_use]
    pub fn step(&self) -> Self {
        let count = self.rows.len();
        let west = |row: u64| (row << 1 | row >> (SIZE - 1)) & ROW_MASK;
        let east = |row: u64| (row >> 1 | row << (SIZE - 1)) & ROW_MASK;
        let rows = std::array::from_fn(|y| {
            let (above, row, below) = (self.rows[(y + count - 1) % count], self.rows[y], self.rows[(y + 1) % count]);
            let (mut ones, mut twos, mut four_or_more) = (0, 0, 0);
            for neighbours in [west(above), above, east(above), west(row), east(row), west(below), below, east(below)] {
                let carry = ones & neighbours;
                four_or_more |= twos & carry;
                twos ^= carry;
                ones ^= neighbours;
            }
            twos & !four_or_more & (ones | row)
        });
        Self { rows }
    }

    /// Writes RLE whose header has the size of the whole board, which keeps every cell in its place.
    pub fn to_rle(&self, description: &Description) -> String {
        let size = Some((SIZE.into(), SIZE.into()));
        let header = rle::Header { size, rule: Some(RULE), ..Default::default() };
        let mut writer = rle::Writer::with_comments(&header, &description.hash_lines(), false);
        for cell in self.live_cells() {
            writer.push(rle::Run { x: cell.x.into(), y: cell.y.into(), length: 1, state: 1 });
        }
        writer.finish()
    }

    /// Reads a pattern that has the classic rule or states none, and centres it if it is smaller than the board.
    /// Returns `None` for a pattern that has another rule or does not fit.
    ///
    /// ```
    /// # use tessera_life::classic::Board;
    /// let glider = Board::from_rle("bo$2bo$3o!").unwrap().unwrap();
    /// assert_eq!(glider.step().population(), 5);
    /// ```
    pub fn from_rle(text: &str) -> Result<Option<Self>, ParseError> {
        let reader = rle::Reader::new(text)?;
        if reader.header.rule.is_some_and(|rule| !rule.eq_ignore_ascii_case(RULE)) {
            return Ok(None);
        }
        let (mut width, mut height) = reader.header.size.unwrap_or_default();
        for run in reader.clone() {
            let run = run?;
            (width, height) = (width.max(run.x + run.length), height.max(run.y + 1));
            if run.state != 1 {
                return Ok(None);
            }
        }
        if width.max(height) > SIZE.into() {
            return Ok(None);
        }
        let (left, top) = reader.header.position.unwrap_or((-(width as i64 / 2), -(height as i64 / 2)));
        let mut board = Self::default();
        for run in reader.flatten() {
            for x in run.x..run.x + run.length {
                board.set(Cell::CENTRE.offset(left + x as i64, top + run.y as i64), true);
            }
        }
        Ok(Some(board))
    }
}

#[cfg(test)]
mod tests {
    use tessera_core::random::Random;

    use super::*;

    fn all_cells() -> impl Iterator<Item = Cell> {
        (0..2500).map(|index| Cell::wrapping(index, index / 50))
    }

    fn soup(random: &mut Random) -> Board {
        let mut board = Board::default();
        let density = random.below(100);
        for cell in all_cells() {
            board.set(cell, random.chance(density));
        }
        board
    }

    #[test]
    fn a_step_follows_the_rule_cell_by_cell() {
        let mut random = Random::new(5);
        for _ in 0..50 {
            let board = soup(&mut random);
            let next = board.step();
            for cell in all_cells() {
                let around = (0..9).filter(|&i| i != 4 && board.is_alive(cell.offset(i % 3 - 1, i / 3 - 1))).count();
                assert_eq!(next.is_alive(cell), around == 3 || around == 2 && board.is_alive(cell));
            }
        }
    }

    #[test]
    fn a_glider_goes_round_the_torus_in_200_generations() {
        let start = Board::from_rle("x = 3, y = 3\nbo$2bo$3o!").unwrap().unwrap();
        let mut boards = std::iter::successors(Some(start.step()), |board| Some(board.step()));
        assert_eq!(boards.position(|board| board == start), Some(199));
    }

    #[test]
    fn rle_keeps_every_cell_in_its_place() {
        let mut random = Random::new(6);
        for board in (0..50).map(|_| soup(&mut random)).chain([Board::default()]) {
            assert_eq!(Board::from_rle(&board.to_rle(&Description::default())), Ok(Some(board)));
        }
    }

    #[test]
    fn other_rules_and_larger_patterns_are_not_classic() {
        for text in ["x = 1, y = 1, rule = B36/S23\no!", "51o!", "x = 60, y = 1\no!", "AB!"] {
            assert_eq!(Board::from_rle(text), Ok(None), "{text}");
        }
    }

    #[test]
    fn lines_join_their_ends_without_gaps() {
        let mut random = Random::new(7);
        for _ in 0..500 {
            let mut cell = || Cell::wrapping(random.below(50) as i64, random.below(50) as i64);
            let (start, end) = (cell(), cell());
            let line: Vec<Cell> = start.line_to(end).collect();
            assert_eq!((line[0], line[line.len() - 1]), (start, end));
            assert!(line.windows(2).all(|pair| pair[0].x.abs_diff(pair[1].x).max(pair[0].y.abs_diff(pair[1].y)) <= 1));
        }
    }
}
