//! The scratch board. Every stone that the player places is only a trial, until they send the first as their move or
//! keep them all as conditional moves.

use tessera_gomoku::correspondence::{MAX_PLAN_LINES, MAX_PLAN_MOVES, Plan, Step};
use tessera_gomoku::{Game, Point, Refusal, Stone};

use crate::games::gomoku::model::scene::Scene;
use crate::kit::model::Model;

pub enum Event {
    /// The game has been read again. `is_running` is false once it has ended in any way.
    Loaded {
        position: Box<Game>,
        own: Stone,
        plan: Plan,
        is_running: bool,
    },
    PointChosen(Point),
    Undo,
    Show(Vec<Point>),
    Confirm,
    DropLine(usize),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Take(Step),
    StoneSound,
}

/// What the main button does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Send(Point),
    KeepLine,
}

#[derive(Default)]
pub struct ScratchBoard {
    position: Game,
    /// This is the player's colour while the game goes on.
    own: Option<Stone>,
    plan: Plan,
    pub stones: Vec<Point>,
    pub refusal: Option<Refusal>,
}

impl ScratchBoard {
    /// Starts from what [`Self::studied`] gave on an earlier visit. The first [`Event::Loaded`] keeps what still applies.
    pub fn resuming(studied: Vec<Point>) -> Self {
        Self { stones: studied, ..Self::default() }
    }

    pub fn studied(&self) -> Vec<Point> {
        [self.position.moves(), &self.stones].concat()
    }

    pub fn scene(&self) -> Scene {
        Scene {
            game: self.position.clone(),
            continuation: self.stones.clone(),
            is_scratch_board: true,
            ..Scene::default()
        }
    }

    /// Returns the plan with the stones as a further line, if that changes it. A last stone with no reply is left out.
    fn extended_plan(&self) -> Option<Plan> {
        let line = &self.stones[..self.stones.len().min(MAX_PLAN_MOVES) / 2 * 2];
        let mut plan = self.plan.clone();
        plan.add(line.to_vec());
        (!line.is_empty() && plan != self.plan && plan.lines.len() <= MAX_PLAN_LINES).then_some(plan)
    }

    pub fn choice(&self) -> Option<Choice> {
        match self.own? {
            own if own == self.position.turn() => self.stones.first().copied().map(Choice::Send),
            _ => self.extended_plan().map(|_| Choice::KeepLine),
        }
    }

    fn take_plan(&mut self, plan: Plan) -> Effect {
        self.plan = plan.clone();
        Effect::Take(Step::Plan(plan))
    }
}

impl Model for ScratchBoard {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Loaded { position, own, plan, is_running } => {
                // The stones stay for as long as the game follows them.
                let studied = self.studied();
                let is_followed = is_running && position.moves().starts_with(self.position.moves());
                let stones =
                    studied.strip_prefix(position.moves()).filter(|_| is_followed).unwrap_or_default().to_vec();
                *self = Self { position: *position, own: is_running.then_some(own), plan, stones, refusal: None };
            }
            Event::PointChosen(point) => {
                self.refusal = self.scene().playing_position().check(point).err();
                if self.refusal.is_none() {
                    self.stones.push(point);
                    return vec![Effect::StoneSound];
                }
            }
            Event::Undo => {
                self.stones.pop();
                self.refusal = None;
            }
            Event::Show(stones) => (self.stones, self.refusal) = (stones, None),
            Event::Confirm => match (self.choice(), self.extended_plan()) {
                (Some(Choice::Send(point)), _) => {
                    let moves = self.position.moves();
                    return vec![Effect::Take(Step::Move { ply: moves.len(), point, position: Some(moves.to_vec()) })];
                }
                (Some(Choice::KeepLine), Some(plan)) => {
                    self.stones.clear();
                    return vec![self.take_plan(plan)];
                }
                _ => {}
            },
            Event::DropLine(index) if index < self.plan.lines.len() => {
                let mut plan = self.plan.clone();
                plan.lines.remove(index);
                return vec![self.take_plan(plan)];
            }
            Event::DropLine(_) => {}
        }
        Vec::new()
    }
}
