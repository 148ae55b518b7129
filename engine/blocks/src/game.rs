//! The rules of a running game. Between inputs, time jumps straight to the next fall, key repeat or lock, so the
//! frame rate has no effect on a game.

use std::rc::Rc;

use super::dealer::Dealer;
use super::finesse;
use super::input::{Handling, HeldKeys, Input, Side};
use super::mode::{Goal, Mode};
use super::piece::{Piece, Rotation, Shape};
use super::replay::MAX_DURATION_MS;
use super::score::{Clear, Score, TSpin};
use super::well::Well;

const LOCK_DELAY_US: u64 = 500_000;
const MAX_LOCK_RESETS: u8 = 15;
/// Pieces enter just above the modern well. In Classic's taller well, this row leaves room to turn under the ceiling.
const ENTRY_ROW: i8 = 20;
const MAX_UNDO_PIECES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The mode's goal was reached.
    Completed,
    ToppedOut,
    /// The player ended the game, or it reached the limits of a replay.
    EndedEarly,
}

/// The last piece that was put down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    pub piece: Piece,
    pub at_ms: u32,
    pub hard_drop_rows: i8,
    /// Bit `y` is set if the piece cleared row `y`.
    pub cleared_rows: u64,
    pub clear: Clear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Summary {
    pub score: u64,
    pub lines: u32,
    pub pieces: u32,
    /// Finesse faults are the key presses beyond the fewest that would have placed each piece.
    pub faults: u32,
    pub duration_ms: u32,
    pub is_completed: bool,
}

/// A position holds everything that an undo takes back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Position {
    well: Well,
    dealer: Dealer,
    held: Option<Shape>,
    score: Score,
    pieces: u32,
    faults: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct FallingPiece {
    piece: Piece,
    /// The time for the next row of fall is counted from here.
    fell_at_us: u64,
    /// This is set while the piece rests on something.
    locks_at_us: Option<u64>,
    lowest_row: i8,
    /// This counts the moves since the piece first rested in its lowest row, and is `None` until it has.
    lock_resets: Option<u8>,
    /// This is set if the last move was a turn, and says whether that turn needed the last kick.
    turned_with_last_kick: Option<bool>,
    presses: u32,
    may_hold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    mode: Mode,
    handling: Handling,
    now_us: u64,
    position: Position,
    /// No piece falls after the end, nor in Zen while the well is full.
    falling: Option<FallingPiece>,
    keys: HeldKeys,
    /// Zen keeps the position before each of the last pieces was dealt, the falling one included.
    undo_history: Vec<Rc<Position>>,
    last_lock: Option<Lock>,
    ending: Option<Ending>,
}

fn microseconds(ms: impl Into<u64>) -> u64 {
    ms.into() * 1000
}

fn empty_well(mode: Mode) -> Well {
    Well::new(if mode.is_modern() { 40 } else { mode.rows() })
}

impl Game {
    pub fn new(mode: Mode, seed: u64, handling: Handling) -> Self {
        Self::with_well(mode, seed, handling, empty_well(mode))
    }

    pub fn with_well(mode: Mode, seed: u64, handling: Handling, well: Well) -> Self {
        let position = Position {
            well,
            dealer: Dealer::new(mode, seed),
            held: None,
            score: Score::default(),
            pieces: 0,
            faults: 0,
        };
        let mut game = Self {
            mode,
            handling,
            now_us: 0,
            position,
            falling: None,
            keys: HeldKeys::default(),
            undo_history: Vec::new(),
            last_lock: None,
            ending: None,
        };
        game.deal();
        game
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn handling(&self) -> Handling {
        self.handling
    }

    pub fn now_ms(&self) -> u32 {
        self.now_us.div_ceil(1000) as u32
    }

    pub fn well(&self) -> &Well {
        &self.position.well
    }

    pub fn piece(&self) -> Option<Piece> {
        self.falling.map(|falling| falling.piece)
    }

    /// Returns where the piece would land, except in Classic, which does not show that.
    pub fn ghost(&self) -> Option<Piece> {
        self.piece().filter(|_| self.mode.is_modern()).map(|piece| self.well().landing(piece))
    }

    /// Returns how much of its lock delay the piece has used, in thousandths.
    pub fn lock_progress(&self) -> u32 {
        let left =
            self.falling.and_then(|it| it.locks_at_us).map_or(LOCK_DELAY_US, |at| at.saturating_sub(self.now_us));
        (1000 - left * 1000 / LOCK_DELAY_US) as u32
    }

    pub fn previews(&self) -> &[Shape] {
        &self.position.dealer.previews[..if self.mode.is_modern() { super::PREVIEWS } else { 1 }]
    }

    /// Returns the held shape, and whether the player may swap it in now.
    pub fn held(&self) -> Option<(Shape, bool)> {
        self.position.held.map(|shape| (shape, self.falling.is_none_or(|falling| falling.may_hold)))
    }

    pub fn level(&self) -> u32 {
        self.mode.level(self.position.score.lines)
    }

    pub fn last_lock(&self) -> Option<Lock> {
        self.last_lock
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub fn summary(&self) -> Summary {
        let Position { score, pieces, faults, .. } = self.position;
        let is_completed = self.ending == Some(Ending::Completed);
        Summary { score: score.points, lines: score.lines, pieces, faults, duration_ms: self.now_ms(), is_completed }
    }

    /// Lets time pass. Whatever is due exactly at `to_ms` happens too, so it comes before an input of that moment.
    pub fn advance(&mut self, to_ms: u32) {
        let (last_ms, ending) = match self.mode.goal() {
            Goal::TimeMs(ms) => (ms, Ending::Completed),
            _ => (MAX_DURATION_MS, Ending::EndedEarly),
        };
        let to = microseconds(to_ms.min(last_ms));
        while let Some(falling) = self.falling {
            // A held key that is blocked waits for something else to change, which bounds the work.
            let shift = self.keys.repeat().filter(|(side, _)| self.well().fits(falling.piece.moved((side.dx(), 0))));
            let down = falling.locks_at_us.unwrap_or(falling.fell_at_us + self.fall_us()).max(self.now_us);
            match shift.map(|(side, due)| (side, due.max(self.now_us))) {
                Some((side, due)) if due <= down.min(to) => {
                    self.now_us = due;
                    self.keys.repeat_at(side, due + microseconds(self.handling.arr));
                    self.shift(side);
                }
                _ if down > to => break,
                _ => {
                    self.now_us = down;
                    if falling.locks_at_us.is_some() {
                        self.lock(0);
                    } else {
                        self.fall(self.keys.is_soft_dropping);
                    }
                }
            }
        }
        if self.ending.is_none() {
            self.now_us = self.now_us.max(to);
            if to_ms >= last_ms {
                self.end(ending);
            }
        }
    }

    /// Applies an input at the present time, along with whatever follows from it without delay.
    pub fn apply(&mut self, input: Input) {
        let is_modern = self.mode.is_modern();
        match input {
            _ if self.ending.is_some() => return,
            Input::Shift(side, is_down) => {
                let has_changed = self.keys.set(side, is_down, self.now_us + microseconds(self.handling.das));
                if has_changed && is_down {
                    self.count_press();
                    self.shift(side);
                }
            }
            Input::SoftDrop(is_down) if is_modern && is_down != self.keys.is_soft_dropping => {
                self.keys.is_soft_dropping = is_down;
                if is_down {
                    self.fall(true);
                }
            }
            Input::HardDrop => self.hard_drop(),
            Input::Turn(rotation) if is_modern || rotation != Rotation::Half => self.turn(rotation),
            Input::Hold if is_modern => self.hold(),
            Input::Nudge(side) => self.shift(side),
            Input::NudgeDown if is_modern => self.fall(true),
            Input::Undo if self.undo_history.len() > 1 => {
                self.undo_history.pop();
                self.position = self.undo_history.pop().map_or(self.position.clone(), Rc::unwrap_or_clone);
                self.last_lock = None;
                self.deal();
            }
            Input::EndGame => self.end(Ending::EndedEarly),
            Input::SetHandling(handling) => self.handling = handling,
            _ => {}
        }
        self.advance(self.now_ms());
    }

    fn end(&mut self, ending: Ending) {
        self.falling = None;
        self.ending = Some(ending);
    }

    fn top_out(&mut self) {
        if self.mode == Mode::Zen {
            self.falling = None;
        } else {
            self.end(Ending::ToppedOut);
        }
    }

    fn fall_us(&self) -> u64 {
        let gravity = self.mode.gravity_us(self.position.score.lines).into();
        if self.keys.is_soft_dropping { microseconds(self.handling.soft).min(gravity) } else { gravity }
    }

    fn count_press(&mut self) {
        if let Some(falling) = &mut self.falling {
            falling.presses += 1;
        }
    }

    fn deal(&mut self) {
        if self.mode == Mode::Zen {
            self.undo_history.drain(..self.undo_history.len().saturating_sub(MAX_UNDO_PIECES));
            self.undo_history.push(Rc::new(self.position.clone()));
        }
        let shape = self.position.dealer.deal();
        self.enter(shape, true);
    }

    fn enter(&mut self, shape: Shape, may_hold: bool) {
        let piece = Piece::new(shape, ENTRY_ROW);
        if !self.well().fits(piece) {
            self.top_out();
            return;
        }
        self.falling = Some(FallingPiece {
            piece,
            fell_at_us: self.now_us,
            locks_at_us: None,
            lowest_row: piece.y,
            lock_resets: None,
            turned_with_last_kick: None,
            presses: 0,
            may_hold,
        });
        let lower = piece.moved((0, -1));
        let drops_at_once = self.mode.is_modern() && self.well().fits(lower);
        self.move_piece(if drops_at_once { lower } else { piece }, None, false);
    }

    /// Moves the piece to a place where it fits, and updates its lock delay. A shift or a turn counts as a reset.
    fn move_piece(&mut self, piece: Piece, turned_with_last_kick: Option<bool>, is_reset: bool) {
        let is_resting = !self.well().fits(piece.moved((0, -1)));
        let now_us = self.now_us;
        let Some(falling) = &mut self.falling else { return };
        falling.piece = piece;
        falling.turned_with_last_kick = turned_with_last_kick;
        if piece.y < falling.lowest_row {
            falling.lowest_row = piece.y;
            falling.lock_resets = None;
            falling.locks_at_us = None;
        }
        falling.lock_resets = match falling.lock_resets {
            Some(count) => Some(count.saturating_add(is_reset.into())),
            None => is_resting.then_some(0),
        };
        if falling.locks_at_us.is_some() {
            falling.fell_at_us = now_us;
        }
        falling.locks_at_us = if !is_resting {
            None
        } else if falling.lock_resets > Some(MAX_LOCK_RESETS) {
            Some(falling.locks_at_us.unwrap_or(now_us))
        } else {
            Some(now_us + LOCK_DELAY_US)
        };
    }

    fn shift(&mut self, side: Side) {
        if let Some(moved) = self.piece().map(|piece| piece.moved((side.dx(), 0))).filter(|&it| self.well().fits(it)) {
            self.move_piece(moved, None, true);
        }
    }

    fn fall(&mut self, earns_point: bool) {
        let Some(falling) = &mut self.falling else { return };
        let lower = falling.piece.moved((0, -1));
        if self.position.well.fits(lower) {
            self.position.score.points += u64::from(earns_point);
            falling.fell_at_us = self.now_us;
            self.move_piece(lower, None, false);
        }
    }

    fn turn(&mut self, rotation: Rotation) {
        self.count_press();
        let Some(piece) = self.piece() else { return };
        let mut places = piece.kick_positions(rotation).into_iter().enumerate();
        if let Some((kick, turned)) = places.find(|&(_, place)| self.well().fits(place)) {
            self.move_piece(turned, Some(kick == 4 && rotation != Rotation::Half), true);
        }
    }

    fn hold(&mut self) {
        if let Some(falling) = self.falling.filter(|falling| falling.may_hold) {
            let shape = self.position.held.replace(falling.piece.shape).unwrap_or_else(|| self.position.dealer.deal());
            self.enter(shape, false);
        }
    }

    fn hard_drop(&mut self) {
        let Some(falling) = &mut self.falling else {
            // Zen's well is full: it is swept, and the game goes on.
            self.position.well = empty_well(self.mode);
            self.deal();
            return;
        };
        let landed = self.position.well.landing(falling.piece);
        let rows = falling.piece.y - landed.y;
        falling.piece = landed;
        if rows != 0 {
            falling.turned_with_last_kick = None;
        }
        if self.mode.is_modern() {
            self.position.score.points += 2 * rows as u64;
        }
        self.lock(rows);
    }

    fn lock(&mut self, hard_drop_rows: i8) {
        let Some(FallingPiece { piece, turned_with_last_kick, presses, .. }) = self.falling else { return };
        let level = self.mode.is_modern().then(|| self.level());
        let at_ms = self.now_ms();
        let position = &mut self.position;
        let spin = turned_with_last_kick.map_or(TSpin::None, |was_last| TSpin::of(&position.well, piece, was_last));
        position.faults += finesse::faults(&position.well, piece, presses, self.mode.is_modern());
        let cleared_rows = position.well.place(piece);
        let is_all_clear = cleared_rows != 0 && position.well.is_empty();
        let clear = position.score.add(cleared_rows.count_ones(), spin, is_all_clear, level);
        position.pieces += 1;
        self.last_lock = Some(Lock { piece, at_ms, hard_drop_rows, cleared_rows, clear });
        let is_above_well = || piece.cells().iter().all(|&(_, y)| y >= self.mode.rows());
        match self.mode.goal() {
            Goal::Lines(lines) if position.score.lines >= lines => self.end(Ending::Completed),
            Goal::Pieces(pieces) if position.pieces >= pieces => self.end(Ending::Completed),
            _ if cleared_rows == 0 && self.mode != Mode::Zen && is_above_well() => self.top_out(),
            _ => self.deal(),
        }
    }
}
