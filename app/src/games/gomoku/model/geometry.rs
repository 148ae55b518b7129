//! The measures of the board. Lengths are in cells, and a cell is the distance between two lines.

use tessera_gomoku::{Game, Point, Size};

/// The margins at the left and at the bottom are wider, because the coordinates stand there.
pub const WIDE_MARGIN: f64 = 1.15;
pub const NARROW_MARGIN: f64 = 0.65;
const SMALLEST_THUMBNAIL_SIDE: i32 = 7;

pub fn board_side(size: Size) -> f64 {
    f64::from(size.lines() - 1) + WIDE_MARGIN + NARROW_MARGIN
}

/// Lists the columns and rows of the dots that mark a board's centre and corners.
pub fn star_points(size: Size) -> Vec<(i32, i32)> {
    let lines = size.lines();
    let near = if lines < 13 { 2 } else { 3 };
    let far = lines - 1 - near;
    let centre = (lines % 2 == 1).then_some((lines / 2, lines / 2));
    [(near, near), (far, near), (near, far), (far, far)].into_iter().chain(centre).collect()
}

/// Finds the point nearest to a place, given as fractions of the board's width and height. A place in the margin counts
/// for the outer line.
pub fn point_at((x, y): (f64, f64), size: Size) -> Option<Point> {
    if !(0.0..=1.0).contains(&x) || !(0.0..=1.0).contains(&y) {
        return None;
    }
    let line =
        |fraction: f64, margin: f64| ((fraction * board_side(size) - margin).round() as i32).clamp(0, size.lines() - 1);
    size.point(line(x, WIDE_MARGIN), line(y, NARROW_MARGIN))
}

/// A thumbnail shows this square of the board, which holds all the stones.
#[derive(Debug, PartialEq)]
pub struct ThumbnailArea {
    pub left: i32,
    pub top: i32,
    pub side: i32,
}

impl ThumbnailArea {
    pub fn of(game: &Game) -> Self {
        let size = game.size();
        let span = |line_of: &dyn Fn(Point) -> i32| {
            let lines = || game.moves().iter().map(|&point| line_of(point));
            (lines().min().unwrap_or(size.lines() / 2), lines().max().unwrap_or(size.lines() / 2))
        };
        let (left, right) = span(&Point::column);
        let (top, bottom) = span(&|point| size.row(point));
        let side = ((right - left).max(bottom - top) + 2).clamp(SMALLEST_THUMBNAIL_SIDE, size.lines());
        let start = |low: i32, high: i32| ((low + high + 1 - side) / 2).clamp(0, size.lines() - side);
        Self { left: start(left, right), top: start(top, bottom), side }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{game, point};
    use super::*;

    #[test]
    fn the_margin_counts_for_the_outer_lines_and_the_outside_for_nothing() {
        assert_eq!(point_at((1.0, 0.0), Size::LARGEST), Some(point("t20")));
        let side = board_side(Size::STANDARD);
        let point_at = |place| point_at(place, Size::STANDARD);
        assert_eq!(point_at((0.0, 0.0)), Some(point("a15")));
        assert_eq!(point_at((1.0, 1.0)), Some(point("o1")));
        assert_eq!(point_at((8.6 / side, 7.2 / side)), Some(point("h8")));
        assert_eq!([(-0.01, 0.5), (0.5, 1.01), (f64::NAN, 0.5)].map(point_at), [None; 3]);
    }

    #[test]
    fn a_thumbnail_holds_every_stone_and_stays_on_the_board() {
        assert_eq!(ThumbnailArea::of(&game("")), ThumbnailArea { left: 4, top: 4, side: 7 });
        assert_eq!(ThumbnailArea::of(&game("o1")), ThumbnailArea { left: 8, top: 8, side: 7 });
        assert_eq!(ThumbnailArea::of(&game("a1o15")), ThumbnailArea { left: 0, top: 0, side: 15 });
        assert_eq!(ThumbnailArea::of(&game("20x20 t1")), ThumbnailArea { left: 13, top: 13, side: 7 });
    }
}
