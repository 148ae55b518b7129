//! Turns one finger's path over a well into moves. Distances are in cells, and `y` grows downwards.

use tessera_blocks::{Input, Rotation, Side};

/// A finger that strays less than this, for less than this long, has tapped.
const TAP_CELLS: f64 = 0.5;
const TAP_MS: f64 = 300.0;
/// A flick covers at least this many cells, at this speed, just before the finger lifts.
const FLICK_CELLS: f64 = 1.5;
const FLICK_CELLS_PER_MS: f64 = 0.02;
const FLICK_WINDOW_MS: f64 = 120.0;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// `x` is measured from the middle of the well.
    pub x: f64,
    pub y: f64,
    pub at_ms: f64,
}

pub struct Swipe {
    start: Touch,
    /// The finger was here when it last moved the piece.
    anchor: (f64, f64),
    /// These are the touches within the flick window, and the last one before it.
    recent: Vec<Touch>,
    has_strayed: bool,
}

impl Swipe {
    pub fn new(start: Touch) -> Self {
        Self { start, anchor: (start.x, start.y), recent: vec![start], has_strayed: false }
    }

    /// The piece follows the finger sideways and down, but only along the axis on which the finger has moved most.
    pub fn drag(&mut self, to: Touch) -> Vec<Input> {
        let stale = self.recent.iter().filter(|touch| touch.at_ms < to.at_ms - FLICK_WINDOW_MS).count();
        self.recent.drain(..stale.saturating_sub(1));
        self.recent.push(to);
        self.has_strayed |= (to.x - self.start.x).hypot(to.y - self.start.y) > TAP_CELLS;
        let (dx, dy) = (to.x - self.anchor.0, to.y - self.anchor.1);
        if dx.abs() >= dy.abs().max(1.0) {
            self.anchor = (self.anchor.0 + dx.trunc(), to.y);
            vec![Input::Nudge(if dx < 0.0 { Side::Left } else { Side::Right }); dx.abs() as usize]
        } else if dy.abs() >= 1.0 {
            self.anchor = (to.x, self.anchor.1 + dy.trunc());
            vec![Input::NudgeDown; dy as usize]
        } else {
            Vec::new()
        }
    }

    /// A flick down drops, a flick up holds, and a tap turns towards its side of the well.
    pub fn lift(mut self, end: Touch) -> Vec<Input> {
        let mut inputs = self.drag(end);
        let from = self.recent[0];
        let (dx, dy) = (end.x - from.x, end.y - from.y);
        let ms = end.at_ms - from.at_ms;
        if dy.abs() >= FLICK_CELLS.max(dx.abs()) && dy.abs() >= FLICK_CELLS_PER_MS * ms {
            inputs.push(if dy > 0.0 { Input::HardDrop } else { Input::Hold });
        } else if !self.has_strayed && end.at_ms - self.start.at_ms < TAP_MS {
            inputs.push(Input::Turn(if end.x < 0.0 { Rotation::Anticlockwise } else { Rotation::Clockwise }));
        }
        inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(path: &[(f64, f64, f64)]) -> Vec<Input> {
        let touches: Vec<_> = path.iter().map(|&(x, y, at_ms)| Touch { x, y, at_ms }).collect();
        let mut swipe = Swipe::new(touches[0]);
        let dragged: Vec<_> = touches[1..].iter().flat_map(|&touch| swipe.drag(touch)).collect();
        [dragged, swipe.lift(touches[touches.len() - 1])].concat()
    }

    #[test]
    fn each_gesture_is_told_from_the_others() {
        let (down, right) = (Input::NudgeDown, Input::Nudge(Side::Right));
        assert_eq!(moves(&[(2.0, 5.0, 0.0), (2.1, 5.1, 80.0)]), [Input::Turn(Rotation::Clockwise)]);
        assert_eq!(moves(&[(-2.0, 5.0, 0.0), (-2.0, 5.0, 80.0)]), [Input::Turn(Rotation::Anticlockwise)]);
        assert_eq!(moves(&[(2.0, 5.0, 0.0), (2.0, 5.0, 800.0)]), []);
        assert_eq!(moves(&[(0.0, 5.0, 0.0), (1.2, 5.4, 50.0), (2.1, 5.9, 100.0)]), [right, right]);
        assert_eq!(moves(&[(0.0, 5.0, 0.0), (0.0, 6.1, 300.0), (0.0, 7.1, 600.0)]), [down, down]);
        assert_eq!(moves(&[(0.0, 5.0, 0.0), (0.6, 7.0, 30.0), (1.3, 8.5, 60.0)]), [down, down, down, Input::HardDrop]);
        assert_eq!(moves(&[(0.0, 9.0, 0.0), (0.0, 6.0, 60.0)]), [Input::Hold]);
    }
}
