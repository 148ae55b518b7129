//! The study that is on the analysis board. It outlives the screen, and is kept as a draft.

use dioxus::core::Task;
use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_core::record::Body;
use tessera_gomoku::job::{self, Report};
use tessera_gomoku::record::{STUDY, decode_study, encode_study};
use tessera_gomoku::study::Study;
use tessera_gomoku::{Game, Point};

use super::super::engine::EngineJob;
use crate::games::gomoku::model::job_slot::JobId;
use crate::games::gomoku::model::study::{Effect, Event, StudyBoard};
use crate::games::gomoku::routes::Route;
use crate::kit::model::open_draft::Work;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::{self, Editor};
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state;
use crate::kit::ui::{ScopedModel, go};

pub static BOARD: ScopedModel<StudyBoard> = ScopedModel::new(Scope::Records, StudyBoard::default, perform);
pub static SAVE_FORM: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static EDITOR: Editor = Editor {
    id: "gomoku-study",
    kind: STUDY.id,
    address: || Route::GomokuAnalysis.into(),
    form: &SAVE_FORM,
    reopens_saved_work: true,
    work: || {
        let board = BOARD.peek();
        let view = board.path().iter().map(|point| format!("{point} ")).collect();
        Some(Work { body: body(), is_edited: board.is_edited(), view })
    },
    show: |draft| {
        let study = Box::new(decode_study(&draft.body).unwrap_or_default());
        let path = draft.view.split(' ').filter_map(Point::named).collect();
        BOARD.send(Event::Open { study, path, is_own_work: draft.summary.is_unsaved || draft.loaded.is_some() });
        EDITOR.adopt(&draft);
    },
    clear: || BOARD.send(Event::Open { study: Box::default(), path: Vec::new(), is_own_work: false }),
    body: || std::future::ready(Some(body())).boxed_local(),
    note_saved: |_| {},
};

#[derive(Default)]
struct RunningJob(Option<Task>);

/// A large study takes long to write, and a step through it does not change it.
#[derive(Default)]
struct LastEncoded(Option<(Study, Body)>);

fn body() -> Body {
    let (board, cell) = (BOARD.peek(), Scope::Records.cell::<LastEncoded>());
    let LastEncoded(last) = &mut *cell.borrow_mut();
    last.take_if(|(study, _)| study != board.study());
    last.get_or_insert_with(|| (board.study().clone(), encode_study(board.study()))).1.clone()
}

fn perform(effect: Effect) {
    let job = match effect {
        Effect::KeepDraft => return EDITOR.keep_soon(),
        Effect::Run(job, game, task) => Some(Scope::Records.spawn(run(job, *game, task))),
        Effect::StopEngine => None,
    };
    if let RunningJob(Some(earlier)) = Scope::Records.cell().replace(RunningJob(job)) {
        earlier.cancel();
    }
}

async fn run(job: JobId, game: Game, task: job::Task) {
    let mut engine = EngineJob::start(game, task);
    let mut solution = None;
    while let Some(report) = engine.next_report().await {
        match report {
            Report::BestLines(lines) => BOARD.send(Event::LinesFound(job, lines)),
            Report::Solution(found) => solution = Some(found),
            _ => {}
        }
    }
    // The next event may start another job, which must not cancel this task while it is running.
    Scope::Records.cell::<RunningJob>().take();
    match (task, solution) {
        (job::Task::Prove(threats), Some(solution)) => BOARD.send(Event::Solved(job, threats, solution)),
        _ if !engine.is_complete() => BOARD.send(Event::JobFailed(job)),
        _ => {}
    }
}

/// A study that is about to take the board.
#[derive(Clone, Default)]
pub struct Opening {
    pub study: Study,
    pub path: Vec<Point>,
    pub form: SaveFormState,
    pub is_own_work: bool,
}

fn replace_study(Opening { study, path, form, is_own_work }: Opening) {
    EDITOR.begin_another();
    *SAVE_FORM.write() = form;
    BOARD.send(Event::Open { study: Box::new(study), path, is_own_work });
}

/// Replaces the study. If the old one was not saved, it stays among the drafts.
pub async fn open(opening: Opening) {
    EDITOR.restored().await;
    let set_aside = EDITOR.has_unsaved_work().then(|| {
        let board = BOARD.peek();
        Opening {
            study: board.study().clone(),
            path: board.path().to_vec(),
            form: SAVE_FORM.peek().clone(),
            is_own_work: true,
        }
    });
    replace_study(opening);
    if let Some(set_aside) = set_aside {
        drafts::announce_set_aside(move || replace_study(set_aside.clone()));
    }
}

/// Takes a game to the analysis board, at the position after `ply` moves.
pub fn analyse_game(game: &Game, names: [String; 2], ply: usize) {
    let path = game.moves().iter().copied().take(ply).collect();
    let opening = Opening { study: Study::of(game, names), path, ..Opening::default() };
    Scope::Records.spawn(async {
        open(opening).await;
        go(Route::GomokuAnalysis);
    });
}

/// Shows the version that another tab or device has saved, unless the board has unsaved changes.
pub async fn follow_record() -> Option<()> {
    let (key, version) = SAVE_FORM.peek().loaded.clone()?;
    let body = state::records().get(&key).await.ok()?.content?.body;
    let form = SAVE_FORM.peek().clone();
    if body.fingerprint() != version && form.version_of(&key) == Some(version) && !EDITOR.has_unsaved_work() {
        let (study, path) = (decode_study(&body).ok()?, BOARD.peek().path().to_vec());
        let form = SaveFormState { loaded: Some((key, body.fingerprint())), ..form };
        replace_study(Opening { study, path, form, is_own_work: true });
    }
    Some(())
}
