//! Holds the coach's model, and performs its effects.

use dioxus::prelude::*;
use tessera_gomoku::Game;
use tessera_gomoku::job::{Report, Task};

use super::engine::EngineJob;
use super::puzzle_records::save_puzzle;
use crate::games::gomoku::model::coach::{Coach, Effect, Event};
use crate::games::gomoku::model::job_slot::JobId;
use crate::kit::session::scope::Scope;
use crate::kit::ui::ScopedModel;

/// The coach outlasts a login, so that a guest who logs in during an analysis gets its puzzles all the same.
pub static COACH: ScopedModel<Coach> = ScopedModel::new(Scope::Player, Coach::default, perform);

fn perform(effect: Effect) {
    Scope::Player.spawn(async move {
        match effect {
            Effect::Analyse { job, game } => analyse(job, *game).await,
            Effect::SavePuzzles { job, puzzles, progress } => {
                for puzzle in &puzzles {
                    save_puzzle(puzzle).await;
                }
                COACH.send(Event::PuzzlesSaved { job, progress });
            }
        }
    });
}

async fn analyse(job: JobId, game: Game) {
    let mut engine = EngineJob::start(game, Task::Review);
    while let Some(Report::Verdict(verdict)) = engine.next_report().await {
        if !COACH.peek().needs(job) {
            return;
        }
        COACH.send(Event::Verdict(job, verdict));
    }
    COACH.send(Event::EngineStopped { job, is_complete: engine.is_complete() });
}
