//! Holds the model of the game on this device, and performs its effects.

use dioxus::core::Task;
use dioxus::prelude::*;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{random_bytes, random_id, sleep};
use tessera_core::record::Key;
use tessera_gomoku::job::{self, Report};
use tessera_gomoku::record::{self, RESULT, StoredGame};
use tessera_gomoku::{Game, Level};

use super::coach::COACH;
use super::engine::EngineJob;
use super::saved_games::SAVED_GAMES;
use super::{sound, words};
use crate::games::gomoku::model::coach;
use crate::games::gomoku::model::current_game::{Effect as GameEffect, Event as GameEvent};
use crate::games::gomoku::model::job_slot::JobId;
use crate::games::gomoku::model::play::{Effect, Event, Play};
use crate::games::gomoku::model::setup::GameSetup;
use crate::games::gomoku::msg;
use crate::kit::model::Model;
use crate::kit::records::game_saver::GameSaver;
use crate::kit::session::scope::{Scope, Scoped};

const LAST_SETUP_KEY: &str = "gomoku-setup";
const EMPTY_BOARD_KEY: &str = "gomoku-unbegun";
/// An answer that comes at once is hard to follow.
const SHORTEST_ENGINE_TURN_MS: u32 = 350;

/// This is not a `ScopedModel`, because the home screen's card reads it and would pull the code of all its effects into
/// the first chunk.
pub static PLAY: Scoped<Play> = Scoped::new(Play::default);

#[derive(Default)]
struct Resources {
    saver: Option<GameSaver>,
    engine_task: Option<Task>,
    successor_search: Option<Task>,
}

fn with_resources<T>(work: impl FnOnce(&mut Resources) -> T) -> T {
    work(&mut Scope::Records.cell().borrow_mut())
}

pub fn send(event: impl Into<Event>) {
    let effects = PLAY.write().update(event.into());
    for effect in effects {
        perform(effect);
    }
}

/// Returns the setup of the last game that was started on this device.
pub fn last_setup() -> GameSetup {
    GameSetup::from_stored(WebStorage::Device.get(LAST_SETUP_KEY).as_deref())
}

/// Tells the model of the saved games now, and again whenever this tab or another tab or device changes them.
pub fn use_saved_games_followed() {
    use_effect(|| {
        let game_to_continue = SAVED_GAMES.read().as_ref().map(|saved| saved.game_to_continue().cloned());
        let Some(game_to_continue) = game_to_continue else { return };
        send(GameEvent::RecordsRead {
            game_to_continue,
            wants_empty_board: WebStorage::Tab.get(EMPTY_BOARD_KEY).is_some(),
            last_setup: last_setup(),
            new_id: random_id(),
        });
    });
}

fn perform(effect: Effect) {
    match effect {
        Effect::Game(effect) => perform_for_game(effect),
        Effect::Think { job, game, level, delay_ms } => start_engine(think(job, game, level, delay_ms)),
        Effect::FindHint { job, game } => start_engine(find_hint(job, game)),
        Effect::StopEngine => {
            if let Some(task) = with_resources(|it| it.engine_task.take()) {
                task.cancel();
            }
        }
    }
}

fn perform_for_game(effect: GameEffect) {
    match effect {
        GameEffect::BeginSaving(from) => {
            let saver = GameSaver::new(from.as_ref());
            with_resources(|it| it.saver = Some(saver));
        }
        GameEffect::SaveProgress(sheet) => save(&sheet, msg::gomoku_in_progress(&words::title(&sheet)), None),
        GameEffect::SaveResult { sheet, name } => {
            save(&sheet, words::title(&sheet), Some(Key { kind: RESULT.id.into(), name }));
        }
        GameEffect::Analyse(sheet) => COACH.send(coach::Event::GameFinished(sheet)),
        GameEffect::FindSuccessor(sheet) => {
            // An earlier search has older records, and must not answer first.
            let search = spawn(find_successor(sheet));
            if let Some(earlier) = with_resources(|it| it.successor_search.replace(search)) {
                earlier.cancel();
            }
        }
        GameEffect::RememberSetup(setup) => WebStorage::Device.set(LAST_SETUP_KEY, Some(&setup.to_stored())),
        GameEffect::RememberEmptyBoard(is_wanted) => WebStorage::Tab.set(EMPTY_BOARD_KEY, is_wanted.then_some("1")),
        GameEffect::Sound(game_sound) => sound::play(game_sound),
    }
}

fn save(sheet: &StoredGame, title: String, result_key: Option<Key>) {
    if let Some(saver) = with_resources(|it| it.saver.clone()) {
        saver.save(record::encode(sheet), title, result_key);
    }
}

async fn find_successor(sheet: StoredGame) {
    let records = SAVED_GAMES.peek().as_ref().map(|saved| saved.records_of(&sheet.id));
    let Some((saver, records)) = with_resources(|it| it.saver.clone()).zip(records) else { return };
    if let Some(successor) = saver.successor(records, &sheet.line()).await {
        send(GameEvent::SuccessorFound { of: Box::new(sheet), successor });
    }
}

fn start_engine(work: impl Future<Output = ()> + 'static) {
    let task = Scope::Records.spawn(work);
    with_resources(|it| it.engine_task = Some(task));
}

async fn think(job: JobId, game: Game, level: Level, delay_ms: u32) {
    if delay_ms > 0 {
        sleep(delay_ms).await;
    }
    let shortest_turn = sleep(SHORTEST_ENGINE_TURN_MS);
    let mut engine = EngineJob::start(game, job::Task::Move { level, seed: u32::from_le_bytes(random_bytes()) });
    while let Some(step) = engine.next_report().await.and_then(Report::step) {
        send(Event::EngineSuggested(job, step));
    }
    send(Event::EngineDecided(job));
    shortest_turn.await;
    send(Event::EngineStopped(job));
}

async fn find_hint(job: JobId, game: Game) {
    let hint = EngineJob::start(game, job::Task::Hint).last_report().await.and_then(Report::step);
    send(Event::HintFound(job, hint));
}
