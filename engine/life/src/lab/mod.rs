//! This is the Life Lab without its screen. Commands go in, and reports and pictures come out.
//!
//! Its host calls [`Lab::tick`] for each frame, [`Lab::work`] for as long as the frame allows, and then
//! [`Lab::scene`] and [`Lab::reports`].

mod drafts;
mod edit;
mod files;
mod graph;
mod history;
mod labels;
mod pixels;
mod playback;
mod pointer;
pub mod protocol;
mod requests;
mod rules;
mod scene;
mod side_run;
mod view;

use std::rc::Rc;

use graph::PopulationGraph;
use history::History;
pub use labels::SceneLabel;
use protocol::{Command, Controls, Figures, Problem, Report, SPEEDS, StampView, Tool};
use requests::{Request, Requests};
pub use scene::{DeviceRect, Scene};
use side_run::SideRun;
use view::View;

use super::raster::{Colours, Shading};
use super::rule::Marks;
use super::tree::{Futures, Id, OddCellCounter, Store, StoreFull, Tree};
use super::{Algorithm, Board, Description, Point, Rect, RunError, Universe};

/// A clipping is some cells with their empty margins, centred on the origin.
#[derive(Clone, Copy)]
struct Clipping {
    tree: Tree,
    area: Rect,
    /// The rule that the cells come from has these marks.
    marks: Option<Marks>,
}

/// A stamp is a clipping that follows the pointer until it is placed.
struct Stamp {
    clipping: Clipping,
    at: Point,
    is_reusable: bool,
    /// An empty board takes this over when the stamp is placed on it.
    description: Rc<Description>,
    view: StampView,
}

/// These parts of the Lab have trees in the store, which a garbage collection must keep.
struct KeptTrees {
    history: History,
    stamp: Option<Stamp>,
    clipboard: Option<(Clipping, Rc<Description>)>,
    side_run: Option<SideRun>,
    /// This tree has just been read, and nothing else refers to it yet.
    incoming: Tree,
}

impl KeptTrees {
    fn roots(&self, store: &Store) -> Vec<Id> {
        let copied = self.clipboard.as_ref().map(|(clipping, _)| *clipping);
        let clippings = self.stamp.iter().map(|stamp| stamp.clipping).chain(copied).map(|it| it.tree.root);
        self.history
            .roots()
            .chain(clippings)
            .chain([self.incoming.root])
            .chain(self.side_run.iter().flat_map(|it| it.roots(store)))
            .collect()
    }
}

pub struct Lab {
    universe: Universe,
    kept: KeptTrees,
    view: View,
    colours: Colours,
    shading: Shading,
    shows_grid: bool,
    follows: bool,
    tool: Tool,
    drawing_state: u8,
    selection: Option<Rect>,
    pointers: pointer::Pointers,
    playback: playback::Playback,
    graph: PopulationGraph,
    odd_cells: OddCellCounter,
    pixel_cache: pixels::PixelCache,
    labels: labels::Labels,
    requests: Requests,
    drafts: drafts::DraftTracker,
    /// The rule's spelling is cached, because it takes a while to work out.
    rule_text: String,
    reported_controls: Option<Controls>,
    reported_description: Rc<Description>,
    reports: Vec<(Report, Vec<u8>)>,
}

impl From<StoreFull> for Problem {
    fn from(_: StoreFull) -> Self {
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
            kept: KeptTrees {
                history: History::new(board.clone(), Rc::default()),
                stamp: None,
                clipboard: None,
                side_run: None,
                incoming: Tree::default(),
            },
            view: View::default(),
            colours: Colours::default(),
            shading: Shading::default(),
            shows_grid: true,
            follows: false,
            tool: Tool::default(),
            drawing_state: 1,
            selection: None,
            pointers: Default::default(),
            playback: Default::default(),
            graph: PopulationGraph::default(),
            odd_cells: OddCellCounter::default(),
            pixel_cache: Default::default(),
            labels: Default::default(),
            requests: Requests::default(),
            drafts: Default::default(),
            rule_text: board.rule.to_string(),
            reported_controls: None,
            reported_description: Rc::default(),
            reports: Vec::new(),
        }
    }

    /// A command that fails changes nothing, and is answered with a problem.
    pub fn apply(&mut self, command: Command, bytes: &[u8]) {
        let result = self.execute(command, bytes);
        self.finish_command(result);
    }

    fn finish_command(&mut self, result: Result<(), Problem>) {
        if let Err(problem) = result {
            self.report(Report::Problem(problem));
        }
        self.kept.incoming = Tree::default();
        self.universe.collect_if_worthwhile(&|store| self.kept.roots(store));
    }

    fn execute(&mut self, command: Command, bytes: &[u8]) -> Result<(), Problem> {
        match command {
            Command::Resize(size, ratio) => self.view.resize(size, ratio),
            Command::Appearance(colours, shows_grid) => {
                self.colours = colours;
                self.shows_grid = shows_grid;
                self.describe_rule();
            }
            Command::Shading(shading) => self.shading = shading,
            Command::Press(id, place, tool, is_finger) => self.press(id, place, tool, is_finger)?,
            Command::Move(id, place) => self.move_pointer(id, place)?,
            Command::Release(id) => self.release(id, true)?,
            Command::CancelPointer(id) => self.release(id, false)?,
            Command::Zoom(factor, about) => self.view.zoom_by(factor, about.filter(|_| !self.follows)),
            Command::Pan(by) => self.pan(by),
            Command::Fit => self.fit(),
            Command::Follow(follows) => {
                self.follows = follows;
                self.drafts.mark_changed();
            }
            Command::MoveCursor(dx, dy, selects) => self.move_cursor(Point::new(dx.into(), dy.into()), selects),
            Command::ApplyAtCursor => self.apply_at_cursor()?,
            Command::Tool(tool) => {
                self.tool = tool;
                self.kept.stamp = None;
            }
            Command::DrawingState(state) if state == 0 || u16::from(state) >= self.universe.runner.rule().states() => {}
            Command::DrawingState(state) => {
                self.drawing_state = state;
                self.tool = Tool::Draw;
            }
            Command::Run(runs) => self.set_running(runs),
            Command::Step => self.step(true)?,
            Command::StepBack => self.step(false)?,
            Command::Reset => self.go_to(self.kept.history.start().generation)?,
            Command::GoTo(text) => self.go_to_typed(text.trim())?,
            Command::Speed(speed) => self.playback.set_speed(speed.clamp(*SPEEDS.start(), *SPEEDS.end())),
            Command::Escape if !self.requests.is_empty() => self.requests = Requests::default(),
            Command::Escape if self.is_busy() => self.stop(),
            Command::Escape if self.kept.stamp.is_some() => self.kept.stamp = None,
            Command::Escape => self.selection = None,
            Command::Undo | Command::Redo => {
                self.stop();
                self.undo_or_redo(command == Command::Undo);
            }
            Command::SelectAll => self.selection = self.whole_area(),
            Command::Copy => self.copy()?,
            Command::Cut => {
                self.keep_draft_before_clearing();
                self.copy()?;
                self.clear()?;
            }
            Command::PasteLastCopy => {
                let (clipping, description) = self.kept.clipboard.clone().ok_or(Problem::NothingToPaste)?;
                self.start_stamp(clipping, description, false);
            }
            Command::Clear => {
                self.keep_draft_before_clearing();
                self.clear()?;
            }
            Command::Turn(turn) => self.turn(turn)?,
            Command::Fill(density, seed) => self.fill(density, seed)?,
            Command::Rule(text) => self.request(Request::Rule(text)),
            Command::Marks(marks) => self.set_marks(marks)?,
            Command::StripMarks => self.strip_marks()?,
            Command::SupplyRule(name) => self.supply_rule(&name, bytes),
            Command::KeepRule => self.keep_rule(),
            Command::Algorithm(algorithm) => self.universe.runner.wanted = algorithm,
            Command::Identify => self.identify()?,
            Command::Open(open_as) => self.request(Request::Open(bytes.into(), open_as)),
            Command::OpenRecord(form_state) => self.open_record(bytes, form_state)?,
            Command::Export(format, of_selection) => self.export(format, of_selection)?,
            Command::ExportAnimation(of_selection) => self.record_run(of_selection),
            Command::ExportRule => self.export_rule(),
            Command::CopyLink(address) => self.copy_link(&address)?,
            Command::MakeRecordBody => self.make_record_body()?,
            Command::MarkSaved => self.drafts.mark_saved(),
            Command::FormState(form_state) => self.drafts.set_form_state(form_state),
            Command::RestoreDraft => self.restore_draft(bytes)?,
            Command::FlushDraft => self.report_draft(),
        }
        Ok(())
    }

    /// Counts the nodes in the store.
    pub fn used_slots(&self) -> usize {
        self.universe.store.used()
    }

    /// Counts the garbage collections so far.
    pub fn collections(&self) -> u64 {
        self.universe.store.collections()
    }

    fn report(&mut self, report: Report) {
        self.reports.push((report, Vec::new()));
    }

    /// Returns what has happened since the last call. Each report comes with its bytes.
    pub fn reports(&mut self) -> Vec<(Report, Vec<u8>)> {
        let history = &self.kept.history;
        let controls = Controls {
            is_running: self.playback.is_running(),
            is_busy: self.is_busy(),
            speed: self.playback.speed(),
            tool: self.tool,
            drawing_state: self.drawing_state,
            follows: self.follows,
            is_unsaved: self.is_unsaved(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            can_go_back: self.universe.runner.generation() > history.start().generation,
            rule: self.rule_text.clone(),
            algorithm: self.universe.runner.wanted,
            selection: self.selection.map(|area| (area.size().x.to_string(), area.size().y.to_string())),
            stamp: self.kept.stamp.as_ref().map(|stamp| stamp.view.clone()),
        };
        if self.reported_controls.as_ref() != Some(&controls) {
            self.reported_controls = Some(controls.clone());
            self.report(Report::Controls(controls));
        }
        let description = self.kept.history.description.clone();
        if std::mem::replace(&mut self.reported_description, description.clone()) != description {
            self.report(Report::Described(Description::clone(&description)));
        }
        std::mem::take(&mut self.reports)
    }

    pub fn figures(&mut self) -> Figures {
        let board = if self.shows_tiles() { self.universe.runner.last_board() } else { self.board() };
        let store = &self.universe.store;
        let generation = self.universe.runner.generation();
        let population =
            self.universe.runner.busy_population().map_or_else(|| store.population(board.tree), Into::into);
        let alive = board.rule.marks().map(|_| self.odd_cells.count(store, board.tree));
        self.graph.add(generation, alive.unwrap_or(population).as_f64());
        let is_alive = |state: u8| if board.rule.marks().is_some() { state % 2 == 1 } else { state != 0 };
        Figures {
            generation: generation.to_string(),
            population: population.to_string(),
            alive: alive.map(|count| count.to_string()),
            is_hashlife: self.universe.runner.last_used() == Algorithm::HashLife,
            scale: self.view.scale_text(),
            graph: self.graph.heights(),
            progress: self
                .requests
                .percent()
                .or(self.kept.side_run.as_ref().and_then(SideRun::percent))
                .or(self.playback.progress(generation)),
            cursor: self
                .pointers
                .cursor
                .map(|it| (it.x.to_string(), it.y.to_string(), is_alive(store.state(board.tree, it)))),
            ..Figures::default()
        }
    }

    /// Does some work on the store. While that is full, it frees what it can and tries again.
    fn retry_when_full<T>(
        &mut self,
        mut work: impl FnMut(&mut Universe) -> Result<T, StoreFull>,
    ) -> Result<T, StoreFull> {
        let mut has_collected = false;
        loop {
            let result = work(&mut self.universe);
            // The first retry only collects garbage, and each later one also gives up some history.
            if result.is_ok() || has_collected && !self.kept.history.free_memory() {
                return result;
            }
            has_collected = true;
            self.universe.collect(&|store| self.kept.roots(store), Futures::Incidental);
        }
    }

    /// Returns the present board. If even that does not fit in memory, it falls back to the last one that did.
    fn board(&mut self) -> Board {
        self.retry_when_full(|universe| universe.runner.board(&mut universe.store)).unwrap_or_else(|StoreFull| {
            self.universe.fall_back();
            self.stop();
            self.report(Report::Problem(Problem::Memory));
            self.universe.runner.last_board()
        })
    }

    /// Makes another board the present one. The caller updates the history.
    fn set_board(&mut self, board: Board) {
        let has_new_rule = board.rule != *self.universe.runner.rule();
        if board.rule.family != self.universe.runner.rule().family {
            self.drawing_state = 1;
        }
        if has_new_rule {
            self.rule_text = board.rule.to_string();
            self.kept.side_run = None;
            self.view.set_hexagonal(board.rule.is_hexagonal());
        }
        self.universe.set(board);
        if has_new_rule {
            self.describe_rule();
        }
        self.playback.forget_goal();
        self.drafts.mark_changed();
    }

    /// Returns the grid if it is bounded both ways, or else the bounds of the cells.
    fn whole_area(&mut self) -> Option<Rect> {
        let board = self.board();
        let (width, height) = board.rule.grid.size();
        if width > 0 && height > 0 { Some(board.rule.grid.area()) } else { self.universe.store.bounds(board.tree) }
    }

    fn fit(&mut self) {
        let whole = self.whole_area();
        let tree = self.board().tree;
        // A few cells on a vast grid are better seen without it.
        let cells =
            self.universe.store.bounds(tree).filter(|_| whole.is_some_and(|it| it.size().x.max(it.size().y) > 4096));
        match cells.or(whole) {
            Some(area) => self.view.fit(area),
            None => self.view.copy_centre_and_zoom(View::default()),
        }
    }

    fn pan(&mut self, by: protocol::Pixel) {
        self.follows = false;
        self.view.pan(by);
    }
}
