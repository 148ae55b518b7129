//! Places the well, its side panels and a rival's well on a canvas.

/// The canvas shows two rows above the modern well, where pieces enter.
pub const VISIBLE_ROWS: i8 = 22;
/// These widths are in cells.
pub const WELL_WIDTH: f64 = tessera_blocks::WIDTH as f64;
pub const PANEL_WIDTH: f64 = 3.0;
const PANEL_GAP: f64 = 0.3;
const RIVAL_GAP: f64 = 0.6;
const WIDTH_WITH_PANELS: f64 = WELL_WIDTH + 2.0 * (PANEL_WIDTH + PANEL_GAP);
/// The panels' left edges are this many cells to the right of the well's.
pub const HOLD_COLUMN: f64 = -(PANEL_WIDTH + PANEL_GAP);
pub const NEXT_COLUMN: f64 = WELL_WIDTH + PANEL_GAP;
const RIVAL_SCALE_BESIDE: f64 = 0.6;
const RIVAL_SCALE_UNDER_HOLD: f64 = 0.3;

/// All lengths are in pixels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub cell: f64,
    pub left: f64,
    pub floor: f64,
    /// A rival's well goes beside the panels if there is room, and otherwise under the held piece.
    is_rival_beside: bool,
}

impl Layout {
    pub fn new(width: f64, height: f64, has_rival: bool) -> Self {
        let rows = f64::from(VISIBLE_ROWS);
        let cell = (width / WIDTH_WITH_PANELS).min(height / rows).floor().max(1.0);
        let rival_width = WELL_WIDTH * RIVAL_SCALE_BESIDE + RIVAL_GAP;
        let is_rival_beside = has_rival && width >= cell * (WIDTH_WITH_PANELS + rival_width);
        let centred_width = if is_rival_beside { WELL_WIDTH + rival_width } else { WELL_WIDTH };
        let left = ((width - cell * centred_width) / 2.0).round();
        Self { cell, left, floor: ((height + cell * rows) / 2.0).round(), is_rival_beside }
    }

    /// Shows only the bottom of the well, with one cell of margin at each side.
    pub fn close_up(width: f64, height: f64) -> Self {
        let cell = (width / (WELL_WIDTH + 2.0)).floor();
        Self { cell, left: ((width - WELL_WIDTH * cell) / 2.0).round(), floor: height, is_rival_beside: false }
    }

    pub fn of_rival(self) -> Self {
        let (scale, column) = if self.is_rival_beside {
            (RIVAL_SCALE_BESIDE, NEXT_COLUMN + PANEL_WIDTH + RIVAL_GAP)
        } else {
            (RIVAL_SCALE_UNDER_HOLD, HOLD_COLUMN)
        };
        Self { cell: (self.cell * scale).floor(), left: (self.left + column * self.cell).round(), ..self }
    }

    /// Returns the top left corner of a cell.
    pub fn corner(self, column: impl Into<f64>, row: impl Into<f64>) -> (f64, f64) {
        (self.left + column.into() * self.cell, self.floor - (row.into() + 1.0) * self.cell)
    }

    pub fn top(self) -> f64 {
        self.floor - f64::from(VISIBLE_ROWS) * self.cell
    }

    /// Returns how many cells a point lies to the right of the middle of the well.
    pub fn cells_from_middle(self, x: f64) -> f64 {
        (x - self.left) / self.cell - WELL_WIDTH / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_well_without_a_rival_is_in_the_middle() {
        let layout = Layout::new(400.0, 440.0, false);
        assert_eq!([layout.corner(0, 21), layout.corner(9, 0)], [(100.0, 0.0), (280.0, 420.0)]);
        assert_eq!([200.0, 160.0].map(|x| layout.cells_from_middle(x)), [0.0, -2.0]);
    }

    #[test]
    fn a_rival_is_beside_the_panels_if_it_fits_and_never_leaves_the_canvas() {
        for (width, height, is_beside) in [(1000.0, 660.0, true), (700.0, 660.0, true), (360.0, 500.0, false)] {
            let own = Layout::new(width, height, true);
            let rival = own.of_rival();
            assert_eq!(rival.left > own.left, is_beside, "{width}");
            assert!(rival.left >= 0.0 && rival.corner(WELL_WIDTH, 0).0 <= width, "{width}");
        }
    }
}
