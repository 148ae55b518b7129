//! Solving one puzzle. The solver judges each move, so any way to win is accepted.

use tessera_gomoku::puzzle::{Answer, Puzzle};
use tessera_gomoku::{Game, Point, Refusal};

use super::job_slot::{JobId, JobSlot};
use super::scene::Scene;
use super::sound::GameSound;
use crate::kit::model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    PlayersTurn,
    DefendersTurn,
    DefenderEscaped,
    Solved,
    EngineFailed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Help {
    NextMove,
    WholeSolution,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    Refused(Refusal),
    /// The move has kept the win, but has not brought it any nearer.
    NoNearer,
}

pub enum Event {
    PointChosen(Point),
    HintWanted,
    SolutionToggled,
    Restart,
    /// This and `SolutionFound` carry `None` if the engine has failed.
    DefenceFound(JobId, Option<Answer>),
    SolutionFound(JobId, Option<Vec<Point>>),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// A new job for the engine replaces the one that is running.
    FindDefence {
        job: JobId,
        game: Game,
        moves_left: u32,
    },
    FindSolution {
        job: JobId,
        game: Game,
        moves_left: u32,
    },
    StopEngine,
    SaveAsSolved,
    Sound(GameSound),
}

pub struct PuzzleAttempt {
    pub game: Game,
    /// The win takes this many more moves of the player's.
    pub moves_left: u32,
    pub phase: Phase,
    pub help: Option<Help>,
    pub remark: Option<Remark>,
    puzzle: Puzzle,
    /// The engine has found this way to win from the present position. It is empty until help is wanted.
    solution: Vec<Point>,
    engine_job: JobSlot,
}

impl Model for PuzzleAttempt {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::PointChosen(point) if self.phase == Phase::PlayersTurn => self.play(point),
            Event::HintWanted if self.phase == Phase::PlayersTurn => self.offer_help(Help::NextMove),
            Event::SolutionToggled if self.help == Some(Help::WholeSolution) => {
                self.help = None;
                self.stop_engine()
            }
            Event::SolutionToggled => {
                if self.phase != Phase::PlayersTurn {
                    self.restart();
                }
                self.offer_help(Help::WholeSolution)
            }
            Event::Restart => self.restart(),
            Event::DefenceFound(job, answer) if self.engine_job.holds(job) => self.defend(answer),
            Event::SolutionFound(job, solution) if self.engine_job.holds(job) => {
                self.engine_job.stop();
                match solution {
                    Some(solution) => self.solution = solution,
                    None => self.phase = Phase::EngineFailed,
                }
                Vec::new()
            }
            // These are late answers, and input while it is not the player's turn.
            Event::PointChosen(_) | Event::HintWanted | Event::DefenceFound(..) | Event::SolutionFound(..) => {
                Vec::new()
            }
        }
    }
}

impl PuzzleAttempt {
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            game: puzzle.game.clone(),
            moves_left: puzzle.length,
            phase: Phase::PlayersTurn,
            help: None,
            remark: None,
            puzzle,
            solution: Vec::new(),
            engine_job: JobSlot::default(),
        }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = Scene { game: self.game.clone(), ..Scene::default() };
        match self.help {
            Some(Help::NextMove) => scene.advised_move = self.solution.first().copied(),
            Some(Help::WholeSolution) => scene.continuation = self.solution.clone(),
            None => {}
        }
        scene
    }

    fn stop_engine(&mut self) -> Vec<Effect> {
        if self.engine_job.stop() { vec![Effect::StopEngine] } else { Vec::new() }
    }

    fn restart(&mut self) -> Vec<Effect> {
        let effects = self.stop_engine();
        *self = Self { engine_job: std::mem::take(&mut self.engine_job), ..Self::new(self.puzzle.clone()) };
        effects
    }

    fn offer_help(&mut self, help: Help) -> Vec<Effect> {
        self.help = Some(help);
        if self.engine_job.is_running() || !self.solution.is_empty() {
            return Vec::new();
        }
        let job = self.engine_job.start();
        vec![Effect::FindSolution { job, game: self.game.clone(), moves_left: self.moves_left }]
    }

    fn play(&mut self, point: Point) -> Vec<Effect> {
        self.remark = self.game.play(point).err().map(Remark::Refused);
        if self.remark.is_some() {
            return Vec::new();
        }
        self.help = None;
        self.solution.clear();
        if self.game.outcome().is_some_and(|outcome| outcome.winner().is_some()) {
            self.phase = Phase::Solved;
            let mut effects = self.stop_engine();
            effects.extend([Effect::Sound(GameSound::Win), Effect::SaveAsSolved]);
            return effects;
        }
        self.phase = Phase::DefendersTurn;
        let job = self.engine_job.start();
        let find_defence = Effect::FindDefence { job, game: self.game.clone(), moves_left: self.moves_left };
        vec![Effect::Sound(GameSound::Stone), find_defence]
    }

    fn defend(&mut self, answer: Option<Answer>) -> Vec<Effect> {
        self.engine_job.stop();
        let (point, phase, sound) = match answer {
            Some(Answer::Resists(point, moves_left)) => {
                self.remark = (moves_left >= self.moves_left && self.moves_left > 1).then_some(Remark::NoNearer);
                self.moves_left = moves_left;
                (point, Phase::PlayersTurn, GameSound::Stone)
            }
            Some(Answer::Escapes(point)) => (point, Phase::DefenderEscaped, GameSound::Loss),
            None => {
                self.phase = Phase::EngineFailed;
                return Vec::new();
            }
        };
        self.phase = if self.game.play(point).is_ok() { phase } else { Phase::EngineFailed };
        vec![Effect::Sound(sound)]
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::puzzle;
    use tessera_gomoku::search::Engine;

    use super::super::testing::{game, point};
    use super::*;

    const START: &str = "c3d4d3e5e3n14";

    fn attempt() -> PuzzleAttempt {
        PuzzleAttempt::new(Puzzle { game: game(START), length: 2 })
    }

    /// Sends an event, and has the real solver answer whatever that asks of it.
    fn send_and_answer(attempt: &mut PuzzleAttempt, event: Event) -> Vec<Effect> {
        let effects = attempt.update(event);
        for effect in &effects {
            attempt.update(match effect {
                Effect::FindDefence { job, game, moves_left } => {
                    Event::DefenceFound(*job, puzzle::answer(&mut Engine::new(1 << 20), game, *moves_left))
                }
                Effect::FindSolution { job, game, moves_left } => {
                    Event::SolutionFound(*job, puzzle::solution(game, *moves_left))
                }
                _ => continue,
            });
        }
        effects
    }

    fn job_of(mut effects: Vec<Effect>) -> JobId {
        match effects.pop() {
            Some(Effect::FindDefence { job, .. } | Effect::FindSolution { job, .. }) => job,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn following_the_hints_solves_a_built_in_puzzle_in_its_stated_length() {
        let puzzle = Puzzle::built_in().find(|puzzle| puzzle.length == 5).unwrap();
        let mut attempt = PuzzleAttempt::new(puzzle);
        for moves_left in (1..=5).rev() {
            assert_eq!((attempt.phase, attempt.moves_left), (Phase::PlayersTurn, moves_left));
            send_and_answer(&mut attempt, Event::HintWanted);
            let hint = attempt.scene().advised_move.unwrap();
            let effects = send_and_answer(&mut attempt, Event::PointChosen(hint));
            assert_eq!(effects.contains(&Effect::SaveAsSolved), moves_left == 1);
        }
        assert_eq!(attempt.phase, Phase::Solved);
        assert_eq!(attempt.update(Event::PointChosen(point("a1"))), []);
    }

    #[test]
    fn after_a_wrong_move_the_solution_is_shown_from_the_start() {
        let mut attempt = attempt();
        send_and_answer(&mut attempt, Event::PointChosen(point("o15")));
        assert_eq!(attempt.phase, Phase::DefenderEscaped);
        send_and_answer(&mut attempt, Event::SolutionToggled);
        assert_eq!((attempt.scene().game, attempt.scene().continuation.len()), (game(START), 3));
        attempt.update(Event::SolutionToggled);
        assert_eq!(attempt.scene().continuation, []);
    }

    #[test]
    fn a_hint_and_the_solution_share_one_search() {
        let mut attempt = attempt();
        let job = job_of(attempt.update(Event::HintWanted));
        assert_eq!(attempt.update(Event::SolutionToggled), []);
        attempt.update(Event::SolutionFound(job, Some(vec![point("f3")])));
        assert_eq!(attempt.update(Event::HintWanted), []);
        assert_eq!(attempt.scene().advised_move, Some(point("f3")));
    }

    #[test]
    fn a_second_tap_does_not_move_for_the_defender_and_an_answer_after_a_restart_is_dropped() {
        let mut attempt = attempt();
        let job = job_of(attempt.update(Event::PointChosen(point("f3"))));
        assert_eq!(attempt.update(Event::PointChosen(point("g3"))), []);
        assert_eq!(attempt.update(Event::Restart), [Effect::StopEngine]);
        attempt.update(Event::PointChosen(point("b3")));
        attempt.update(Event::DefenceFound(job, Some(Answer::Resists(point("g3"), 1))));
        assert_eq!((attempt.phase, attempt.game.moves().len()), (Phase::DefendersTurn, 7));
    }

    #[test]
    fn a_refusal_a_detour_and_a_failure_are_each_told() {
        let mut attempt = attempt();
        attempt.update(Event::PointChosen(point("c3")));
        assert_eq!(attempt.remark, Some(Remark::Refused(Refusal::Occupied)));
        let job = job_of(attempt.update(Event::PointChosen(point("h8"))));
        attempt.update(Event::DefenceFound(job, Some(Answer::Resists(point("h9"), 3))));
        assert_eq!((attempt.remark, attempt.moves_left), (Some(Remark::NoNearer), 3));
        let job = job_of(attempt.update(Event::PointChosen(point("f3"))));
        attempt.update(Event::DefenceFound(job, None));
        assert_eq!(attempt.phase, Phase::EngineFailed);
    }
}
