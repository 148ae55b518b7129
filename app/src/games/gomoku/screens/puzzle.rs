//! Solving one puzzle. The solver judges each move, so any way to win is accepted.

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_gomoku::job::{Report, Task};
use tessera_gomoku::puzzle::Answer;
use tessera_gomoku::{Game, Point};

use super::board::{BoardView, PlaceButton};
use super::engine::Run;
use super::paint::Scene;
use super::puzzles::{Exercise, note_solved, use_exercises};
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::model::address::Segment;
use crate::kit::sound::{self, Sound};
use crate::kit::ui::{DeadEnd, Glyph, Icon, Loading, use_title};

const REPLY_MS: u32 = 300;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Solving,
    Answering,
    Escaped,
    Solved,
    Failed,
}

/// How much of the solution is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Help {
    Move,
    Line,
}

#[derive(Clone, PartialEq)]
struct Attempt {
    game: Game,
    /// The moves that the win still takes.
    left: u32,
    phase: Phase,
    help: Option<Help>,
    remark: Option<String>,
}

#[component]
pub fn GomokuPuzzle(id: Segment) -> Element {
    use_title(msg::gomoku_puzzles());
    let Some(exercises) = use_exercises()().flatten() else { return rsx! { Loading {} } };
    let Some(index) = exercises.iter().position(|it| it.id == id.0) else {
        return rsx! { DeadEnd { game: "gomoku", title: msg::not_found(), hint: msg::gomoku_no_puzzle(), to: Route::GomokuPuzzles, link: msg::gomoku_puzzles() } };
    };
    let next = exercises[index + 1..]
        .iter()
        .chain(&exercises[..index])
        .find(|it| !it.is_solved)
        .map_or(Route::GomokuPuzzles, Exercise::route);
    rsx! {
        for exercise in [&exercises[index]] {
            Solving { key: "{exercise.id}", exercise: exercise.clone(), next: next.clone() }
        }
    }
}

impl Attempt {
    fn of(exercise: &Exercise) -> Self {
        Self {
            game: exercise.puzzle.game.clone(),
            left: exercise.puzzle.length,
            phase: Phase::Solving,
            help: None,
            remark: None,
        }
    }

    fn play(&mut self, point: Point) {
        if self.phase != Phase::Solving {
            return;
        }
        self.remark = self.game.play(point).err().map(words::refusal);
        if self.remark.is_none() {
            let is_won = self.game.outcome().is_some_and(|outcome| outcome.winner().is_some());
            (self.phase, self.help) = (if is_won { Phase::Solved } else { Phase::Answering }, None);
            sound::play(if is_won { Sound::Win } else { Sound::Stone });
        }
    }

    fn hear(&mut self, report: Option<Report>) {
        let (point, phase, sound) = match report {
            Some(Report::Answer(Answer::Resists(point, left))) => {
                self.remark = (left >= self.left && self.left > 1).then(|| msg::gomoku_slower().into());
                self.left = left;
                (point, Phase::Solving, Sound::Stone)
            }
            Some(Report::Answer(Answer::Escapes(point))) => (point, Phase::Escaped, Sound::Lose),
            _ => return self.phase = Phase::Failed,
        };
        self.phase = self.game.play(point).map_or(Phase::Failed, |()| phase);
        sound::play(sound);
    }

    fn status(&self) -> (String, Option<String>) {
        let mover = self.game.turn();
        match self.phase {
            Phase::Solving => (
                msg::gomoku_to_win_in(words::colour(mover), self.left.into()),
                self.remark.clone().or(Some(msg::gomoku_keep_threatening().into())),
            ),
            Phase::Answering => (msg::gomoku_thinking().into(), None),
            Phase::Escaped => (msg::gomoku_escaped(words::colour(!mover)), Some(msg::gomoku_escaped_hint().into())),
            Phase::Solved => (msg::gomoku_solved().into(), None),
            Phase::Failed => (msg::gomoku_engine_failed().into(), None),
        }
    }
}

#[component]
fn Solving(exercise: ReadSignal<Exercise>, next: Route) -> Element {
    let (mut attempt, aim) = (use_signal(|| Attempt::of(&exercise.read())), use_signal(|| None));
    // What the engine has shown, and for which position.
    let mut solution = use_signal(|| (Game::default(), Vec::new()));
    let question = use_memo(move || attempt.with(|it| (it.game.clone(), it.left, it.phase, it.help.is_some())));
    use_resource(move || async move {
        match question() {
            (game, left, Phase::Answering, _) => {
                let (pause, report) = (sleep(REPLY_MS), Run::start(game, Task::Answer(left)).last().await);
                pause.await;
                attempt.write().hear(report);
            }
            (game, left, Phase::Solving, true) => match Run::start(game.clone(), Task::Solve(left)).last().await {
                Some(Report::Line(line)) => solution.set((game, line)),
                _ => attempt.write().phase = Phase::Failed,
            },
            (_, _, Phase::Solved, _) if !exercise.peek().is_solved => note_solved(&exercise.peek().id),
            _ => {}
        }
    });

    let Attempt { game, phase, help, .. } = attempt();
    let ((heading, remark), play) = (attempt.read().status(), move |point| attempt.write().play(point));
    let line =
        |wanted: Help| solution.with(|it| if help == Some(wanted) && it.0 == game { it.1.clone() } else { Vec::new() });
    let scene = Scene {
        advice: line(Help::Move).first().copied(),
        line: line(Help::Line),
        game: game.clone(),
        has_numbers: false,
    };
    let remark = scene.advice.map(|point| msg::gomoku_try(&point.to_string())).or(remark);
    let show_solution = move |_| {
        let from = if phase == Phase::Solving { attempt() } else { Attempt::of(&exercise.read()) };
        attempt.set(Attempt { help: Some(Help::Line).filter(|_| help != Some(Help::Line)), ..from });
    };
    rsx! {
        div { class: "stage gomoku",
            div { class: "stage-head",
                div { class: "titles", h1 { {exercise.read().title()} } p { b { {msg::gomoku_win_in(exercise.read().puzzle.length.into())} " · " {words::rule(game.rule())} } } }
                if exercise.read().is_solved { span { class: "badge", Icon { glyph: Glyph::CHECK } {msg::gomoku_solved()} } }
            }
            BoardView { scene, is_open: phase == Phase::Solving, aim, onplay: play }
            div { class: "stage-panel",
                div { class: if phase == Phase::Solved { "gomoku-status over" } else { "gomoku-status" }, role: "status", "data-testid": "gomoku-status",
                    strong { "{heading}" }
                    span { {remark} }
                }
                div { class: "transport",
                    button {
                        class: if matches!(phase, Phase::Escaped | Phase::Failed) { "button primary" } else { "button" },
                        onclick: move |_| attempt.set(Attempt::of(&exercise.read())),
                        Icon { glyph: Glyph::RESET }
                        {msg::try_again()}
                    }
                    if let Some(point) = aim() {
                        PlaceButton { point, onplay: play }
                    } else if phase == Phase::Solved {
                        Link { class: "button primary", to: next.clone(), {msg::gomoku_next_puzzle()} Icon { glyph: Glyph::FORWARD } }
                    } else {
                        button { class: "button", disabled: phase != Phase::Solving, onclick: move |_| attempt.write().help = Some(Help::Move), Icon { glyph: Glyph::BULB } {msg::gomoku_hint()} }
                    }
                }
                div { class: "extras",
                    button { class: "button quiet", aria_pressed: "{help == Some(Help::Line)}", onclick: show_solution, Icon { glyph: Glyph::SEARCH } {msg::gomoku_solution()} }
                    Link { class: "button quiet", to: next, Icon { glyph: Glyph::STEP } {msg::gomoku_skip()} }
                    Link { class: "button quiet", to: Route::GomokuPuzzles, Icon { glyph: Glyph::TARGET } {msg::gomoku_puzzles()} }
                }
                p { class: "keys", id: "gomoku-keys", {msg::gomoku_keys()} }
            }
        }
    }
}
