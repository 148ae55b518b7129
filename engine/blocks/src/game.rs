//! A game in time. Between inputs it jumps from one thing that is due to the next, so frames play no part in it.

use std::rc::Rc;

use super::dealer::Dealer;
use super::finesse;
use super::input::{Handling, Input, Keys, Side};
use super::mode::{Goal, Mode};
use super::piece::{Piece, Shape, Spin};
use super::replay::MAX_DURATION_MS;
use super::score::{Clear, Score, TSpin};
use super::well::Well;

const LOCK_DELAY_US: u64 = 500_000;
const MAX_RESETS: u8 = 15;
/// Just above the modern well. In Classic's, it leaves a piece room to turn under the ceiling.
const ENTRY_ROW: i8 = 20;
const MAX_UNDO: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The mode's goal was reached.
    Completed,
    ToppedOut,
    /// By the player, or at the limits of a replay.
    Retired,
}

/// The last piece that was put down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    pub piece: Piece,
    pub at_ms: u32,
    /// How far it fell in a hard drop.
    pub dropped: i8,
    /// Bit `y` for each row that it cleared.
    pub rows: u64,
    pub clear: Clear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Summary {
    pub score: u64,
    pub lines: u32,
    pub pieces: u32,
    pub faults: u32,
    pub duration_ms: u32,
    pub is_completed: bool,
}

/// All that an undo takes back: how things stood before a piece was dealt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Table {
    well: Well,
    dealer: Dealer,
    held: Option<Shape>,
    score: Score,
    pieces: u32,
    faults: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Falling {
    piece: Piece,
    /// When it last moved down, or began to.
    fell_at: u64,
    /// Set while it rests on something.
    locks_at: Option<u64>,
    lowest: i8,
    /// Moves since it first rested in its lowest row; `None` before that.
    resets: Option<u8>,
    /// If its last move was a turn: whether that took the last kick.
    turned: Option<bool>,
    presses: u32,
    may_hold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    mode: Mode,
    handling: Handling,
    now_us: u64,
    table: Table,
    /// `None` after the end, and in Zen while the well is full.
    falling: Option<Falling>,
    keys: Keys,
    /// In Zen, the table before each of the last pieces, the present one included.
    earlier: Vec<Rc<Table>>,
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
        let table =
            Table { well, dealer: Dealer::new(mode, seed), held: None, score: Score::default(), pieces: 0, faults: 0 };
        let mut game = Self {
            mode,
            handling,
            now_us: 0,
            table,
            falling: None,
            keys: Keys::default(),
            earlier: Vec::new(),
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
        &self.table.well
    }

    pub fn piece(&self) -> Option<Piece> {
        self.falling.map(|falling| falling.piece)
    }

    /// Where the piece would land. Classic does not show that.
    pub fn ghost(&self) -> Option<Piece> {
        self.piece().filter(|_| self.mode.is_modern()).map(|piece| self.well().landing(piece))
    }

    /// How much of its lock delay the piece has used, in thousandths.
    pub fn locking(&self) -> u32 {
        let left = self.falling.and_then(|it| it.locks_at).map_or(LOCK_DELAY_US, |at| at.saturating_sub(self.now_us));
        (1000 - left * 1000 / LOCK_DELAY_US) as u32
    }

    pub fn next(&self) -> &[Shape] {
        &self.table.dealer.next[..if self.mode.is_modern() { super::PREVIEWS } else { 1 }]
    }

    /// The shape, and whether it can be taken now.
    pub fn held(&self) -> Option<(Shape, bool)> {
        self.table.held.map(|shape| (shape, self.falling.is_none_or(|falling| falling.may_hold)))
    }

    pub fn level(&self) -> u32 {
        self.mode.level(self.table.score.lines)
    }

    pub fn last_lock(&self) -> Option<Lock> {
        self.last_lock
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub fn summary(&self) -> Summary {
        let Table { score, pieces, faults, .. } = self.table;
        let is_completed = self.ending == Some(Ending::Completed);
        Summary { score: score.points, lines: score.lines, pieces, faults, duration_ms: self.now_ms(), is_completed }
    }

    /// Lets time pass. What is due at the very moment happens, so it comes before an input of that moment.
    pub fn advance(&mut self, to_ms: u32) {
        let (last_ms, ending) = match self.mode.goal() {
            Goal::TimeMs(ms) => (ms, Ending::Completed),
            _ => (MAX_DURATION_MS, Ending::Retired),
        };
        let to = microseconds(to_ms.min(last_ms));
        while let Some(falling) = self.falling {
            // A held key that is blocked waits for something else to change, which bounds the work.
            let shift = self.keys.repeat().filter(|(side, _)| self.well().fits(falling.piece.moved((side.dx(), 0))));
            let down = falling.locks_at.unwrap_or(falling.fell_at + self.fall_us()).max(self.now_us);
            match shift.map(|(side, due)| (side, due.max(self.now_us))) {
                Some((side, due)) if due <= down.min(to) => {
                    self.now_us = due;
                    self.keys.repeat_at(side, due + microseconds(self.handling.arr));
                    self.shift(side);
                }
                _ if down > to => break,
                _ => {
                    self.now_us = down;
                    if falling.locks_at.is_some() { self.lock(0) } else { self.fall(self.keys.is_soft_dropping) }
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

    /// Does something now, along with all that follows from it at once.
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
            Input::Turn(spin) if is_modern || spin != Spin::Half => self.turn(spin),
            Input::Hold if is_modern => self.hold(),
            Input::Nudge(side) => self.shift(side),
            Input::NudgeDown if is_modern => self.fall(true),
            Input::Undo if self.earlier.len() > 1 => {
                self.earlier.pop();
                self.table = self.earlier.pop().map_or(self.table.clone(), Rc::unwrap_or_clone);
                self.last_lock = None;
                self.deal();
            }
            Input::Retire => self.end(Ending::Retired),
            Input::Tune(handling) => self.handling = handling,
            _ => {}
        }
        self.advance(self.now_ms());
    }

    fn end(&mut self, ending: Ending) {
        (self.falling, self.ending) = (None, Some(ending));
    }

    fn top_out(&mut self) {
        if self.mode == Mode::Zen { self.falling = None } else { self.end(Ending::ToppedOut) }
    }

    fn fall_us(&self) -> u64 {
        let gravity = self.mode.gravity_us(self.table.score.lines).into();
        if self.keys.is_soft_dropping { microseconds(self.handling.soft).min(gravity) } else { gravity }
    }

    fn count_press(&mut self) {
        self.falling.iter_mut().for_each(|falling| falling.presses += 1);
    }

    fn deal(&mut self) {
        if self.mode == Mode::Zen {
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDO));
            self.earlier.push(Rc::new(self.table.clone()));
        }
        let shape = self.table.dealer.deal();
        self.enter(shape, true);
    }

    fn enter(&mut self, shape: Shape, may_hold: bool) {
        let piece = Piece::new(shape, ENTRY_ROW);
        if !self.well().fits(piece) {
            return self.top_out();
        }
        self.falling = Some(Falling {
            piece,
            fell_at: self.now_us,
            locks_at: None,
            lowest: piece.y,
            resets: None,
            turned: None,
            presses: 0,
            may_hold,
        });
        let piece = Some(piece.moved((0, -1)))
            .filter(|&lower| self.mode.is_modern() && self.well().fits(lower))
            .unwrap_or(piece);
        self.put(piece, None, false);
    }

    /// Moves the piece to a place where it fits, and keeps its lock delay in step. A shift or a turn `resets` it.
    fn put(&mut self, piece: Piece, turned: Option<bool>, resets: bool) {
        let (is_resting, now) = (!self.well().fits(piece.moved((0, -1))), self.now_us);
        let Some(falling) = &mut self.falling else { return };
        (falling.piece, falling.turned) = (piece, turned);
        if piece.y < falling.lowest {
            (falling.lowest, falling.resets, falling.locks_at) = (piece.y, None, None);
        }
        falling.resets = falling.resets.map(|count| count.saturating_add(resets.into())).or(is_resting.then_some(0));
        if falling.locks_at.is_some() {
            falling.fell_at = now;
        }
        let is_spent = falling.resets > Some(MAX_RESETS);
        falling.locks_at =
            is_resting.then(|| if is_spent { falling.locks_at.unwrap_or(now) } else { now + LOCK_DELAY_US });
    }

    fn shift(&mut self, side: Side) {
        if let Some(moved) = self.piece().map(|piece| piece.moved((side.dx(), 0))).filter(|&it| self.well().fits(it)) {
            self.put(moved, None, true);
        }
    }

    fn fall(&mut self, scores: bool) {
        if let Some(lower) = self.piece().map(|piece| piece.moved((0, -1))).filter(|&it| self.well().fits(it)) {
            self.table.score.points += u64::from(scores);
            self.falling.iter_mut().for_each(|falling| falling.fell_at = self.now_us);
            self.put(lower, None, false);
        }
    }

    fn turn(&mut self, spin: Spin) {
        self.count_press();
        let places = self.piece().into_iter().flat_map(|piece| piece.turns(spin));
        if let Some((kick, turned)) = places.enumerate().find(|&(_, place)| self.well().fits(place)) {
            self.put(turned, Some(kick == 4 && spin != Spin::Half), true);
        }
    }

    fn hold(&mut self) {
        if let Some(falling) = self.falling.filter(|falling| falling.may_hold) {
            let shape = self.table.held.replace(falling.piece.shape).unwrap_or_else(|| self.table.dealer.deal());
            self.enter(shape, false);
        }
    }

    fn hard_drop(&mut self) {
        let Some(falling) = &mut self.falling else {
            // Zen's well is full: it is swept, and the game goes on.
            self.table.well = empty_well(self.mode);
            return self.deal();
        };
        let landed = self.table.well.landing(falling.piece);
        let rows = falling.piece.y - landed.y;
        (falling.piece, falling.turned) = (landed, falling.turned.filter(|_| rows == 0));
        self.table.score.points += if self.mode.is_modern() { 2 * rows as u64 } else { 0 };
        self.lock(rows);
    }

    fn lock(&mut self, dropped: i8) {
        let Some(Falling { piece, turned, presses, .. }) = self.falling else { return };
        let (level, at_ms, table) = (self.mode.is_modern().then(|| self.level()), self.now_ms(), &mut self.table);
        let spin = turned.map_or(TSpin::None, |took_last_kick| TSpin::of(&table.well, piece, took_last_kick));
        table.faults += finesse::faults(&table.well, piece, presses, self.mode.is_modern());
        let rows = table.well.place(piece);
        let clear = table.score.add(rows.count_ones(), spin, rows != 0 && table.well.is_empty(), level);
        table.pieces += 1;
        self.last_lock = Some(Lock { piece, at_ms, dropped, rows, clear });
        match self.mode.goal() {
            Goal::Lines(lines) if table.score.lines >= lines => self.end(Ending::Completed),
            Goal::Pieces(pieces) if table.pieces >= pieces => self.end(Ending::Completed),
            _ if rows == 0 && self.mode != Mode::Zen && piece.cells().iter().all(|cell| cell.1 >= self.mode.rows()) => {
                self.top_out()
            }
            _ => self.deal(),
        }
    }
}
