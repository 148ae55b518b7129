//! The full-screen face: the board and the players on top, what has happened below, and the typed line last.

use std::collections::VecDeque;
use std::io::{Write, stdout};
use std::time::Instant;

use crossterm::event::{Event as Key, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use tessera_engine::gomoku::online::{Event, Problem, RoomView, clock_face};
use tessera_engine::gomoku::{Game, Stone};
use tessera_engine::text::inert;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Input;
use super::editor::Editor;
use crate::rooms::text;
use crate::system;

const MAX_LOG_LINES: usize = 300;
const BOARD_COLUMNS: usize = 48;
const PROMPT: &str = "> ";

/// The terminal is put back as it was when this is dropped, also by a panic.
pub struct Screen {
    /// With when it came.
    sight: Option<(RoomView, Instant)>,
    log: VecDeque<String>,
    /// How many lines the latest event gave. If they do not fit under the board, they take its place for a while.
    latest: usize,
    editor: Editor,
    has_colour: bool,
    /// What is on the terminal, so that only a change is sent.
    shown: Vec<u8>,
}

/// Splits a line into pieces of at most some columns.
fn wrap(line: &str, columns: usize) -> Vec<String> {
    let (mut pieces, mut piece, mut width) = (Vec::new(), String::new(), 0);
    for letter in line.chars() {
        width += letter.width().unwrap_or(0);
        if width > columns {
            pieces.push(std::mem::take(&mut piece));
            width = letter.width().unwrap_or(0);
        }
        piece.push(letter);
    }
    pieces.push(piece);
    pieces
}

/// Wraps with an indent, so that someone's text cannot pass for a line of its own.
fn hang(line: &str, columns: usize) -> impl Iterator<Item = String> {
    wrap(line, columns - 2)
        .into_iter()
        .enumerate()
        .map(|(index, piece)| if index == 0 { piece } else { format!("  {piece}") })
}

/// Beside the board: the room, and each seat with its clock.
fn panel(sight: &RoomView, age_ms: u64) -> Vec<String> {
    let (room, mut lines) = (&sight.room, Vec::new());
    lines.extend([String::new(), format!("room {}, {}", room.id, room.setup.rule.id())]);
    for (index, seat) in room.seats.iter().enumerate().filter_map(|(index, seat)| Some((index, seat.as_ref()?))) {
        let notes = [
            (sight.seat == Some(index)).then(|| "you".into()),
            sight.clock_ms(seat, age_ms).map(clock_face),
            sight.is_to_move(seat).then(|| "to move".into()),
            seat.away_ms.map(|left| format!("away, {} left", clock_face(left.saturating_sub(age_ms)))),
        ];
        let sign = seat.colour.map_or(' ', |own| if own == Stone::Black { '●' } else { '○' });
        let notes = notes.into_iter().flatten().collect::<Vec<String>>().join(", ");
        lines.extend([String::new(), format!("{sign} {}", text::name(&seat.person)), format!("  {notes}")]);
    }
    lines
}

impl Screen {
    pub fn open() -> std::io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self {
            sight: None,
            log: VecDeque::new(),
            latest: 0,
            editor: Editor::default(),
            has_colour: system::wants_colour(),
            shown: Vec::new(),
        };
        execute!(stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap)?;
        Ok(screen)
    }

    fn add(&mut self, lines: Vec<String>) {
        self.latest = lines.len();
        self.log.extend(lines);
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }

    pub fn hear(&mut self, event: &Event) -> std::io::Result<()> {
        match event {
            Event::Room(sight) => self.sight = Some((sight.clone(), Instant::now())),
            Event::Outside | Event::Searching { .. } | Event::Error { code: Problem::BadResume, .. } => {
                self.sight = None
            }
            Event::Pulse | Event::Unknown => return Ok(()),
            _ => {}
        }
        self.add(text::describe(event));
        self.draw()
    }

    pub fn press(&mut self, key: &Key) -> std::io::Result<Option<Input>> {
        let entered = match key {
            Key::Key(key) if key.kind == KeyEventKind::Release => None,
            Key::Key(key)
                if key.modifiers == KeyModifiers::CONTROL
                    && (key.code == KeyCode::Char('c') || key.code == KeyCode::Char('d') && self.editor.is_empty()) =>
            {
                return Ok(Some(Input::End));
            }
            Key::Key(key) => self.editor.press(key),
            _ => {
                self.shown.clear();
                None
            }
        };
        entered.iter().for_each(|line| self.add(vec![format!("{PROMPT}{}", inert(line))]));
        self.draw()?;
        Ok(entered.map(Input::Line))
    }

    fn top(&self, columns: usize) -> Vec<String> {
        let Some((sight, since)) = &self.sight else { return Vec::new() };
        let empty = Game::default();
        let board = text::board(sight.room.round.as_ref().map_or(&empty, |round| &round.game), self.has_colour);
        let mut panel = panel(sight, since.elapsed().as_millis() as u64).into_iter();
        let beside = |line: String| wrap(&inert(&line), columns.saturating_sub(BOARD_COLUMNS + 2)).remove(0);
        board.into_iter().map(|row| format!("{row}  {}", panel.next().map(beside).unwrap_or_default())).collect()
    }

    pub fn draw(&mut self) -> std::io::Result<()> {
        let (columns, rows) = terminal::size()
            .ok()
            .filter(|size| size.0 > 4 && size.1 > 1)
            .map_or((80, 24), |(columns, rows)| (usize::from(columns), usize::from(rows)));
        let mut lines = self.top(columns);
        // A long answer, such as the help, is not cut short.
        if self.latest > 8 && lines.len() + self.latest >= rows {
            lines.clear();
        }
        lines.truncate(rows - 1);
        let (room, skipped) = (rows - 1 - lines.len(), self.latest.min(self.log.len()).saturating_sub(rows - 2));
        // Of an answer that is longer than the screen, the start is shown.
        let cut = (skipped > 0).then(|| format!("and {skipped} more"));
        let log: Vec<String> =
            self.log.range(..self.log.len() - skipped).chain(&cut).flat_map(|line| hang(line, columns)).collect();
        lines.extend_from_slice(&log[log.len().saturating_sub(room)..]);
        lines.resize(rows - 1, String::new());

        // The typed line scrolls sideways, a piece at a time.
        let before = wrap(&self.editor.before, columns - PROMPT.len() - 1).pop().unwrap_or_default();
        lines.push(wrap(&format!("{PROMPT}{before}{}", self.editor.after), columns).remove(0));
        let mut frame = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            queue!(frame, cursor::MoveTo(0, row as u16), Clear(ClearType::CurrentLine), Print(line))?;
        }
        queue!(frame, cursor::MoveToColumn((PROMPT.len() + before.width()) as u16))?;
        if frame != self.shown {
            let mut out = stdout().lock();
            queue!(out, terminal::BeginSynchronizedUpdate)?;
            out.write_all(&frame)?;
            execute!(out, terminal::EndSynchronizedUpdate)?;
            self.shown = frame;
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(stdout(), terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
