//! The graph of Black's chances, move by move. Its coordinates run from 0 to 1,000 both ways, from the top left.

use std::fmt::Write;

use tessera_gomoku::review::{Mark, Verdict};

const SIDE: usize = 1_000;
/// A mark's centre keeps this far from the top and the bottom, so that its shape is not cut off.
const MARK_MARGIN: usize = 140;

#[derive(Clone, Debug, PartialEq)]
pub struct ErrorMark {
    pub kind: Mark,
    pub left_percent: usize,
    pub top_percent: usize,
}

#[derive(Clone, PartialEq)]
pub struct ChancesGraph {
    /// These are the corners of Black's area, as an SVG polygon lists them.
    pub area: String,
    /// The analysis works from right to left, and has got this far.
    pub analysed_from_x: usize,
    pub cursor_x: usize,
    pub marks: Vec<ErrorMark>,
}

impl ChancesGraph {
    /// The verdicts go from the last position back.
    pub fn new(verdicts: &[Verdict], move_count: usize, cursor_ply: usize) -> Self {
        let x_of = |ply: usize| SIDE * ply / move_count.max(1);
        let y_of = |verdict: &Verdict| SIDE - (verdict.blacks_share() * SIDE as f32) as usize;
        let analysed_from_x = verdicts.last().map_or(SIDE, |earliest| x_of(earliest.ply));
        let mut area = format!("{SIDE},{SIDE}");
        for verdict in verdicts {
            let _ = write!(area, " {},{}", x_of(verdict.ply), y_of(verdict));
        }
        let _ = write!(area, " {analysed_from_x},{SIDE}");
        // A mark belongs to a move, and is shown at the position after it.
        let mark = |(after, before): (&Verdict, &Verdict)| {
            let top_percent = y_of(after).clamp(MARK_MARGIN, SIDE - MARK_MARGIN) / 10;
            Some(ErrorMark { kind: before.mark?, left_percent: x_of(after.ply) / 10, top_percent })
        };
        let marks = verdicts.iter().zip(verdicts.iter().skip(1)).filter_map(mark).collect();
        Self { area, analysed_from_x, cursor_x: x_of(cursor_ply), marks }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::verdicts_on_flawed;
    use super::*;

    #[test]
    fn the_area_grows_from_the_right_as_verdicts_arrive() {
        let graph = ChancesGraph::new(&verdicts_on_flawed()[..2], 13, 13);
        assert_eq!((graph.area.as_str(), graph.analysed_from_x), ("1000,1000 1000,500 923,500 923,1000", 923));
        assert_eq!(ChancesGraph::new(&[], 0, 0).analysed_from_x, SIDE);
    }

    #[test]
    fn an_error_is_marked_after_its_move_and_clear_of_the_edge() {
        let expected = [
            ErrorMark { kind: Mark::MissedWin, left_percent: 53, top_percent: 50 },
            ErrorMark { kind: Mark::Blunder, left_percent: 46, top_percent: 14 },
        ];
        assert_eq!(ChancesGraph::new(&verdicts_on_flawed(), 13, 0).marks, expected);
    }
}
