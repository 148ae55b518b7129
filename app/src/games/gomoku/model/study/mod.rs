//! The analysis board: a study, the place in it that is shown, its undo history, and the engine's work on it.

#[cfg(test)]
mod tests;
pub mod view;

use tessera_gomoku::analysis::Solution;
use tessera_gomoku::job::Task;
use tessera_gomoku::search::{AttackWith, SearchResult};
use tessera_gomoku::study::{Mark, StatedResult, Study};
use tessera_gomoku::{Game, Point, Refusal, Stone};

use super::job_slot::{JobId, JobSlot};
use crate::kit::model::Model;

const MAX_UNDO_STEPS: usize = 500;

/// What a tap on the board does.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    /// It puts this mark on the point, or takes it off.
    Shape(Mark),
    /// It puts the first unused letter on the point, or takes a label off.
    Letter,
    /// It puts a set-up stone of this colour on the point, or takes it off.
    Stone(Stone),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Refused(Refusal),
    /// Stones can be set up only while the study has no moves.
    HasMoves,
    TooManyMoves,
    Solving,
    Proved {
        length: u32,
        lines: usize,
        is_whole: bool,
    },
    NoWin(AttackWith),
    SolverGaveUp,
    EngineFailed,
}

/// Letters that are typed into one field, with nothing else in between, are undone together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextField {
    Comment,
    Name(Stone),
}

pub enum Event {
    ScreenOpened,
    ScreenClosed,
    /// Another study takes the board. One that is not `is_own_work` needs no draft until it is changed.
    Open {
        study: Box<Study>,
        path: Vec<Point>,
        is_own_work: bool,
    },
    ChooseTool(Tool),
    PointChosen(Point),
    /// This plays a move whatever the tool is.
    Play(Point),
    /// This goes along the current line to the position after so many moves, or to the line's end.
    GoToPly(usize),
    Type(TextField, String),
    SetResult(StatedResult),
    SetTurn(Stone),
    StartHere,
    Promote,
    RemoveMove,
    Undo,
    Redo,
    SwitchEngine(bool),
    Solve(AttackWith),
    LinesFound(JobId, Vec<SearchResult>),
    Solved(JobId, AttackWith, Solution),
    JobFailed(JobId),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    KeepDraft,
    /// The job replaces any that is running.
    Run(JobId, Box<Game>, Task),
    StopEngine,
}

#[derive(Clone, Default, PartialEq)]
struct Place {
    study: Study,
    path: Vec<Point>,
}

#[derive(Default)]
pub struct StudyBoard {
    now: Place,
    /// The moves that Forward replays, after a step back from them. They go on from the path.
    ahead: Vec<Point>,
    past: Vec<Place>,
    future: Vec<Place>,
    typing: Option<TextField>,
    /// While the study is like this one, the player has put nothing into it. Otherwise that holds for an empty one.
    unedited: Study,
    pub tool: Tool,
    pub remark: Option<Remark>,
    pub is_engine_off: bool,
    pub lines: Vec<SearchResult>,
    job: JobSlot,
    is_screen_open: bool,
}

impl Model for StudyBoard {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let (before, position_before, was_wanted) = (self.now.clone(), self.game(), self.wants_lines());
        let was_solving = self.is_solving();
        let mut effects = Vec::from_iter(self.handle(event));
        let has_moved = self.game() != position_before;
        if has_moved {
            self.lines.clear();
        }
        if has_moved || self.wants_lines() != was_wanted || was_solving && !self.is_solving() {
            effects.extend(self.analyse());
        }
        if self.now != before {
            effects.push(Effect::KeepDraft);
        }
        effects
    }
}

impl StudyBoard {
    pub fn study(&self) -> &Study {
        &self.now.study
    }

    pub fn path(&self) -> &[Point] {
        &self.now.path
    }

    pub fn game(&self) -> Game {
        self.study().game_at(self.path()).unwrap_or_default()
    }

    pub fn is_edited(&self) -> bool {
        self.now.study != self.unedited
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn is_solving(&self) -> bool {
        self.remark == Some(Remark::Solving)
    }

    fn wants_lines(&self) -> bool {
        self.is_screen_open && !self.is_engine_off
    }

    /// Gives up the engine's job, and has it search the position if its lines are wanted.
    fn analyse(&mut self) -> Option<Effect> {
        self.remark.take_if(|remark| *remark == Remark::Solving);
        let game = self.game();
        if self.wants_lines() && game.outcome().is_none() {
            return Some(Effect::Run(self.job.start(), Box::new(game), Task::Analyse));
        }
        self.lines.clear();
        self.job.stop().then_some(Effect::StopEngine)
    }

    fn handle(&mut self, event: Event) -> Option<Effect> {
        let path = self.now.path.clone();
        match event {
            Event::ScreenOpened => self.is_screen_open = true,
            Event::ScreenClosed => {
                self.is_screen_open = false;
                self.remark = None;
            }
            Event::Open { study, path, is_own_work } => self.open(*study, path, is_own_work),
            Event::ChooseTool(tool) => self.tool = tool,
            Event::PointChosen(point) => self.use_tool(point),
            Event::Play(point) => self.play(point),
            Event::GoToPly(ply) => {
                let mut line = self.line();
                let ahead = line.split_off(ply.min(line.len()));
                self.go_to(line);
                self.ahead = ahead;
            }
            Event::Type(field, text) => self.type_into(field, text),
            Event::SetResult(result) => self.edit(|study| study.result = result),
            Event::SetTurn(turn) => {
                let start = self.study().start();
                self.set_up(Game::set_up(start.rule(), start.board().clone(), turn));
            }
            Event::StartHere => {
                let position = self.game();
                self.edit(|study| study.start_at(&position, &path));
                self.go_to(Vec::new());
            }
            Event::Promote => self.edit(|study| study.promote(&path)),
            Event::RemoveMove => {
                self.edit(|study| study.remove(&path));
                self.go_to(path[..path.len().saturating_sub(1)].to_vec());
            }
            Event::Undo => {
                let earlier = self.past.pop()?;
                self.future.push(self.now.clone());
                self.show(earlier);
            }
            Event::Redo => {
                let later = self.future.pop()?;
                self.past.push(self.now.clone());
                self.show(later);
            }
            Event::SwitchEngine(is_on) => self.is_engine_off = !is_on,
            Event::Solve(threats) if self.game().outcome().is_none() => {
                self.remark = Some(Remark::Solving);
                return Some(Effect::Run(self.job.start(), Box::new(self.game()), Task::Prove(threats)));
            }
            Event::LinesFound(job, lines) if self.job.holds(job) => self.lines = lines,
            Event::Solved(job, threats, solution) if self.job.holds(job) => self.add_proof(threats, solution),
            Event::JobFailed(job) if self.job.holds(job) => self.remark = Some(Remark::EngineFailed),
            // These are late answers, and requests that do not fit the position.
            Event::Solve(_) | Event::LinesFound(..) | Event::Solved(..) | Event::JobFailed(_) => {}
        }
        None
    }

    fn open(&mut self, study: Study, mut path: Vec<Point>, is_own_work: bool) {
        while study.node(&path).is_none() {
            path.pop();
        }
        self.unedited = if is_own_work { Study::default() } else { study.clone() };
        self.show(Place { study, path });
        self.tool = Tool::Move;
        self.past.clear();
        self.future.clear();
    }

    fn show(&mut self, Place { study, path }: Place) {
        self.now.study = study;
        self.go_to(path);
    }

    fn go_to(&mut self, path: Vec<Point>) {
        self.now.path = path;
        self.ahead.clear();
        self.typing = None;
        self.remark = None;
    }

    /// Makes a change that Undo takes back.
    fn edit(&mut self, change: impl FnOnce(&mut Study)) {
        let before = self.now.clone();
        change(&mut self.now.study);
        self.typing = None;
        if self.now != before {
            self.past.drain(..(self.past.len() + 1).saturating_sub(MAX_UNDO_STEPS));
            self.past.push(before);
            self.future.clear();
        }
    }

    fn type_into(&mut self, field: TextField, text: String) {
        let path = self.now.path.clone();
        let change = |study: &mut Study| match field {
            TextField::Comment => study.set_comment(&path, text),
            TextField::Name(stone) => study.names[stone as usize] = text,
        };
        if self.typing == Some(field) {
            change(&mut self.now.study);
        } else {
            self.edit(change);
        }
        self.typing = Some(field);
    }

    /// Adds lines that go on from the position, and returns whether that worked.
    fn add_lines(&mut self, lines: &[Vec<Point>]) -> bool {
        let mut study = self.study().clone();
        let added = lines.iter().try_for_each(|line| study.add_line(&[self.path(), line].concat()));
        self.remark = added.err().map(Remark::Refused).or(study.is_too_large().then_some(Remark::TooManyMoves));
        if self.remark.is_none() {
            self.edit(|old| *old = study);
        }
        self.remark.is_none()
    }

    fn play(&mut self, point: Point) {
        if self.add_lines(&[vec![point]]) {
            self.go_to([self.path(), &[point]].concat());
        }
    }

    fn add_proof(&mut self, threats: AttackWith, solution: Solution) {
        match solution {
            Solution::Win { length, lines, is_whole } => {
                if self.add_lines(&lines) {
                    self.remark = Some(Remark::Proved { length, lines: lines.len(), is_whole });
                    self.ahead = lines.into_iter().next().unwrap_or_default();
                }
            }
            Solution::NoWin => self.remark = Some(Remark::NoWin(threats)),
            Solution::GaveUp => self.remark = Some(Remark::SolverGaveUp),
        }
    }

    fn set_up(&mut self, position: Game) {
        if self.study().root().moves.is_empty() {
            self.edit(|study| study.start_at(&position, &[]));
            self.remark = None;
        } else {
            self.remark = Some(Remark::HasMoves);
        }
    }

    fn use_tool(&mut self, point: Point) {
        let path = self.now.path.clone();
        let marks = self.study().node(&path).map(|node| node.marks.clone()).unwrap_or_default();
        let mark = match self.tool.clone() {
            Tool::Move => return self.play(point),
            Tool::Stone(stone) => {
                let start = self.study().start();
                let mut board = start.board().clone();
                board.set(point, Some(stone).filter(|_| board.get(point) != Some(stone)));
                return self.set_up(Game::set_up(start.rule(), board, start.turn()));
            }
            Tool::Shape(shape) => Some(shape).filter(|shape| marks.get(&point) != Some(shape)),
            Tool::Letter if matches!(marks.get(&point), Some(Mark::Label(_))) => None,
            Tool::Letter => {
                let mut letters = ('A'..='Z').chain('a'..='z').map(|letter| Mark::Label(letter.into()));
                letters.find(|letter| !marks.values().any(|it| it == letter))
            }
        };
        let mut study = self.study().clone();
        study.set_mark(&path, point, mark);
        if study.is_too_large() {
            self.remark = Some(Remark::TooManyMoves);
        } else {
            self.edit(|old| *old = study);
        }
    }
}
