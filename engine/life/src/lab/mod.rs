//! The Life Lab without its screen: commands go in, and reports and pictures come out.
//!
//! Its host calls [`Lab::tick`] for each frame, [`Lab::work`] for as long as the frame allows, and then
//! [`Lab::scene`] and [`Lab::reports`].

mod drafts;
mod edit;
mod files;
mod graph;
mod history;
mod playback;
mod pointer;
pub mod protocol;
mod scene;
mod view;

use graph::Graph;
use history::History;
use protocol::{Command, Controls, Figures, Problem, Report, SPEEDS, StampView, Tool};
pub use scene::{Frame, Scene};
use view::View;

use super::identify::Identifier;
use super::raster::Colours;
use super::tree::{Full, Futures, Id, Store, Tree};
use super::{Algorithm, Board, Point, Rect, RunError, Universe};

/// Cells with their margins, about the origin.
#[derive(Clone, Copy)]
struct Clipping {
    tree: Tree,
    area: Rect,
}

/// A clipping that follows the pointer until it is placed.
struct Stamp {
    clipping: Clipping,
    at: Point,
    is_reusable: bool,
    view: StampView,
}

/// Everything apart from the universe that has trees in its store.
struct Belongings {
    history: History,
    stamp: Option<Stamp>,
    clipboard: Option<Clipping>,
    identifier: Option<Identifier>,
    /// A tree that has been read, and has no other place yet.
    incoming: Tree,
}

impl Belongings {
    fn roots(&self, store: &Store) -> Vec<Id> {
        let clippings = self.stamp.iter().map(|stamp| stamp.clipping).chain(self.clipboard).map(|it| it.tree.root);
        self.history
            .roots()
            .chain(clippings)
            .chain([self.incoming.root])
            .chain(self.identifier.iter().flat_map(|it| it.roots(store)))
            .collect()
    }
}

pub struct Lab {
    universe: Universe,
    held: Belongings,
    view: View,
    colours: Colours,
    shows_grid: bool,
    follows: bool,
    tool: Tool,
    selection: Option<Rect>,
    pointers: pointer::Pointers,
    playback: playback::Playback,
    graph: Graph,
    canvas: scene::Canvas,
    drafts: drafts::Drafts,
    /// The rule as it is shown, which takes a while to spell.
    rule_text: String,
    told: Option<Controls>,
    reports: Vec<(Report, Vec<u8>)>,
}

impl From<Full> for Problem {
    fn from(_: Full) -> Self {
        Self::Memory
    }
}

impl From<RunError> for Problem {
    fn from(error: RunError) -> Self {
        if error == RunError::TooFar { Self::TooFar } else { Self::Memory }
    }
}

impl Lab {
    pub fn new(max_bytes: usize) -> Self {
        let board = Board::default();
        Self {
            universe: Universe::new(max_bytes),
            held: Belongings {
                history: History::new(board),
                stamp: None,
                clipboard: None,
                identifier: None,
                incoming: Tree::default(),
            },
            view: View::default(),
            colours: Colours::default(),
            shows_grid: true,
            follows: false,
            tool: Tool::default(),
            selection: None,
            pointers: Default::default(),
            playback: Default::default(),
            graph: Graph::default(),
            canvas: Default::default(),
            drafts: Default::default(),
            rule_text: board.rule.to_string(),
            told: None,
            reports: Vec::new(),
        }
    }

    /// A command that fails changes nothing, and is answered with a problem.
    pub fn apply(&mut self, command: Command, bytes: &[u8]) {
        if let Err(problem) = self.obey(command, bytes) {
            self.report(Report::Problem(problem));
        }
        self.held.incoming = Tree::default();
        self.universe.tidy(&|store| self.held.roots(store));
    }

    fn obey(&mut self, command: Command, bytes: &[u8]) -> Result<(), Problem> {
        match command {
            Command::Resize(size, ratio) => self.view.resize(size, ratio),
            Command::Look(colours, shows_grid) => (self.colours, self.shows_grid) = (colours, shows_grid),
            Command::Press(id, place, tool, is_finger) => self.press(id, place, tool, is_finger)?,
            Command::Move(id, place) => self.move_pointer(id, place)?,
            Command::Release(id) => self.release(id, true)?,
            Command::Abandon(id) => self.release(id, false)?,
            Command::Zoom(factor, about) => self.view.zoom_by(factor, about.filter(|_| !self.follows)),
            Command::Pan(by) => self.pan(by),
            Command::Fit => self.fit(),
            Command::Follow(follows) => {
                self.follows = follows;
                self.drafts.touch();
            }
            Command::Cursor(dx, dy, selects) => self.move_cursor(Point::new(dx.into(), dy.into()), selects),
            Command::Apply => self.apply_at_cursor()?,
            Command::Tool(tool) => (self.tool, self.held.stamp) = (tool, None),
            Command::Run(runs) => self.set_running(runs),
            Command::Step => self.step(true)?,
            Command::Back => self.step(false)?,
            Command::Reset => self.go_to(self.held.history.start().generation)?,
            Command::GoTo(text) => self.go_to_typed(text.trim())?,
            Command::Speed(speed) => self.playback.set_speed(speed.clamp(*SPEEDS.start(), *SPEEDS.end())),
            Command::Escape if self.is_busy() => self.stop(),
            Command::Escape if self.held.stamp.is_some() => self.held.stamp = None,
            Command::Escape => self.selection = None,
            Command::Undo | Command::Redo => {
                self.stop();
                self.revisit(command == Command::Undo);
            }
            Command::SelectAll => self.selection = self.whole_area(),
            Command::Copy => self.copy()?,
            Command::Cut => self.copy().and_then(|()| self.clear())?,
            Command::PasteOwn => self.pick_up(self.held.clipboard.ok_or(Problem::NothingToPaste)?, false),
            Command::Clear => self.clear()?,
            Command::Turn(turn) => self.turn(turn)?,
            Command::Fill(density, seed) => self.fill(density, seed)?,
            Command::Rule(text) => self.set_rule(&text)?,
            Command::Algorithm(algorithm) => self.universe.runner.wanted = algorithm,
            Command::Identify => self.identify()?,
            Command::Open(placing) => self.open(bytes, placing)?,
            Command::OpenRecord(note) => self.open_record(bytes, note)?,
            Command::Export(format, of_selection) => self.export(format, of_selection)?,
            Command::Save => self.save()?,
            Command::NoteSaved => self.drafts.note_saved(),
            Command::Note(note) => self.drafts.set_note(note),
            Command::Restore => self.restore(bytes)?,
            Command::Flush => self.keep_draft(),
        }
        Ok(())
    }

    /// How often memory has been freed.
    pub fn collections(&self) -> u64 {
        self.universe.collections()
    }

    fn report(&mut self, report: Report) {
        self.reports.push((report, Vec::new()));
    }

    /// What has happened since the last call, each with its bytes.
    pub fn reports(&mut self) -> Vec<(Report, Vec<u8>)> {
        let history = &self.held.history;
        let controls = Controls {
            is_running: self.playback.is_running(),
            is_busy: self.is_busy(),
            speed: self.playback.speed(),
            tool: self.tool,
            follows: self.follows,
            is_unsaved: self.drafts.is_unsaved(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            can_go_back: self.universe.runner.generation() > history.start().generation,
            rule: self.rule_text.clone(),
            is_bounded: self.universe.runner.last_board().rule.grid.is_bounded(),
            algorithm: self.universe.runner.wanted,
            selection: self.selection.map(|area| (area.size().x.to_string(), area.size().y.to_string())),
            stamp: self.held.stamp.as_ref().map(|stamp| stamp.view.clone()),
        };
        if self.told.as_ref() != Some(&controls) {
            self.told = Some(controls.clone());
            self.report(Report::Controls(controls));
        }
        std::mem::take(&mut self.reports)
    }

    pub fn figures(&mut self) -> Figures {
        let board = if self.shows_tiles() { self.universe.runner.last_board() } else { self.board() };
        let (store, generation) = (&self.universe.store, self.universe.runner.generation());
        let population =
            self.universe.runner.busy_tiles().map_or_else(|| store.population(board.tree), |it| it.population().into());
        self.graph.add(generation, population.as_f64());
        Figures {
            generation: generation.to_string(),
            population: population.to_string(),
            is_hashlife: self.universe.runner.last_used() == Algorithm::HashLife,
            scale: self.view.describe(),
            graph: self.graph.heights(),
            progress: self.playback.progress(generation),
            cursor: self
                .pointers
                .cursor
                .map(|it| (it.x.to_string(), it.y.to_string(), store.state(board.tree, it) != 0)),
            ..Figures::default()
        }
    }

    /// Does some work on the store. While that is full, it frees what it can and tries again.
    fn with_room<T>(&mut self, mut work: impl FnMut(&mut Universe) -> Result<T, Full>) -> Result<T, Full> {
        let mut has_collected = false;
        loop {
            match work(&mut self.universe) {
                Err(Full) if !std::mem::replace(&mut has_collected, true) || self.held.history.shed() => {
                    self.universe.collect(&|store| self.held.roots(store), Futures::Incidental);
                }
                result => return result,
            }
        }
    }

    /// The present board. If even that does not fit in memory, the last one that did.
    fn board(&mut self) -> Board {
        self.with_room(|universe| universe.runner.board(&mut universe.store)).unwrap_or_else(|Full| {
            self.universe.fall_back();
            self.stop();
            self.report(Report::Problem(Problem::Memory));
            self.universe.runner.last_board()
        })
    }

    /// Shows another board, leaving the history to the caller.
    fn show(&mut self, board: Board) {
        if board.rule != self.universe.runner.last_board().rule {
            self.rule_text = board.rule.to_string();
            self.held.identifier = None;
        }
        self.universe.set(board);
        self.playback.forget_goal();
        self.drafts.touch();
    }

    /// The grid if it is bounded both ways, or else the bounds of the cells.
    fn whole_area(&mut self) -> Option<Rect> {
        let board = self.board();
        let (width, height) = board.rule.grid.size();
        if width > 0 && height > 0 { Some(board.rule.grid.area()) } else { self.universe.store.bounds(board.tree) }
    }

    fn fit(&mut self) {
        let (whole, tree) = (self.whole_area(), self.board().tree);
        // A few cells on a vast grid are better seen without it.
        let cells =
            self.universe.store.bounds(tree).filter(|_| whole.is_some_and(|it| it.size().x.max(it.size().y) > 4096));
        match cells.or(whole) {
            Some(area) => self.view.fit(area),
            None => self.view.adopt(View::default()),
        }
    }

    fn pan(&mut self, by: protocol::Pixel) {
        self.follows = false;
        self.view.pan(by);
    }
}
