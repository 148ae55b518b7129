//! Runs the session's model: it gives the model the clock and random numbers, and performs its effects.

use dioxus::prelude::*;
use tessera_app::platform::{now, page, random_bytes, random_id};
use tessera_app::storage::Records;
use tessera_blocks::record::{Heading, RESULT};
use tessera_blocks::{Game, Mode};
use tessera_core::record::{Body, Key};
use tessera_core::sync::client::ClientError;

use super::saved_games::{SAVED_GAMES, load_replay, today};
use super::{preferences, words};
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::held_actions::Source;
use crate::games::blocks::model::ranking;
use crate::games::blocks::model::session::{
    Cue, Effect, Event, GameSnapshot, Hud, NewGame, Notice, PlayEvent, Rival, Session,
};
use crate::games::blocks::msg;
use crate::games::blocks::routes::{Route, replay_route};
use crate::kit::change::change;
use crate::kit::model::Model;
use crate::kit::model::address::Address;
use crate::kit::records::game_saver::GameSaver;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state;
use crate::kit::sound::{self, Sound};
use crate::kit::text;
use crate::kit::together::solo;
use crate::kit::ui::{go, set_if_changed, toast};

/// The session changes at every frame, so components subscribe only to this. It is `None` while no game is open.
pub static HUD: Scoped<Option<Hud>> = Scoped::new(|| None);

#[derive(Default)]
struct CurrentSaver(Option<GameSaver>);

fn with_session<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    work(&mut Scope::Records.cell().borrow_mut())
}

fn current_saver() -> Option<GameSaver> {
    Scope::Records.cell::<CurrentSaver>().borrow().0.clone()
}

pub fn send(event: Event) {
    let (effects, hud) = with_session(|session| (session.update(event), session.hud()));
    set_if_changed(HUD.signal(), hud);
    for effect in effects {
        perform(effect);
    }
}

pub fn play(event: PlayEvent) {
    send(Event::Play(event));
}

fn new_game() -> NewGame {
    let seed = u32::from_le_bytes(random_bytes()).into();
    NewGame { id: random_id(), seed, today: today(), handling: preferences::handling(), at: page::clock() }
}

pub fn start(mode: Mode) {
    solo::stop_racing();
    send(Event::Start(mode, new_game()));
}

pub fn race(rival: Rival) {
    solo::stop_racing();
    send(Event::Race(rival, new_game()));
}

pub fn restart() {
    send(Event::Restart(new_game()));
}

pub fn pause() {
    play(PlayEvent::Pause { at: page::clock() });
}

pub fn leave() {
    send(Event::Leave { at: page::clock() });
}

/// `at` is the time of the browser's event, so that an input counts when it was made and not when it was delivered.
pub fn press_or_release(source: Source, action: Action, is_down: bool, at: f64) {
    match action {
        _ if !is_down => play(PlayEvent::Release { source, at }),
        Action::Restart => restart(),
        Action::Pause => play(PlayEvent::PauseOrResume { handling: preferences::handling(), at }),
        _ => play(PlayEvent::Press { source, action, at }),
    }
}

pub fn click(action: Action, at: f64) {
    press_or_release(Source::Click, action, true, at);
    press_or_release(Source::Click, action, false, at);
}

pub fn is_under_way() -> bool {
    with_session(|session| session.is_under_way())
}

/// Lends out the player's game and the rival's, if a game is open.
pub fn with_games(work: impl FnOnce(&Game, Option<&Game>)) {
    with_session(|session| {
        if let Some((game, rival)) = session.games() {
            work(game, rival);
        }
    });
}

/// Looks for a record in which another tab or device has continued or finished the paused game.
pub async fn find_successor() -> Option<Event> {
    let paused = with_session(|session| session.paused_game())?;
    let records = SAVED_GAMES.read().as_ref()?.records_of(&paused.line.game);
    let successor = current_saver()?.successor(records, &paused.line).await?;
    let replay = load_replay(&successor).await?;
    Some(Event::Overtaken { paused, successor, replay, at: page::clock() })
}

fn perform(effect: Effect) {
    let title = words::unfinished_title;
    match (effect, current_saver()) {
        (Effect::OpenSaver(record), _) => {
            Scope::Records.cell().replace(CurrentSaver(Some(GameSaver::new(record.as_ref()))));
        }
        (Effect::LoadReplay(record), _) => {
            Scope::Records.spawn(async move {
                let replay = load_replay(&record).await;
                send(Event::ReplayLoaded { record, replay, new: new_game() });
            });
        }
        (Effect::ShowPlayScreen, _) => show_play_screen(),
        (Effect::Sound(cue), _) => sound::play(sound_of(cue)),
        (Effect::Notify(notice), saver) => toast_of(notice, saver).show(),
        // The remaining effects concern an open game, which always has a saver.
        (_, None) => {}
        (Effect::Save { body, mode }, Some(saver)) => saver.save(body, title(mode), None),
        (Effect::WriteJournal { body, mode }, Some(saver)) => saver.note(body, title(mode)),
        (Effect::Finish { heading, body }, Some(saver)) => finish(&saver, heading, body),
        (Effect::DiscardRecord, Some(saver)) => delete_record(saver, false),
        (Effect::TrashRecord, Some(saver)) => delete_record(saver, true),
    }
}

fn show_play_screen() {
    let path = page::window().location().pathname().unwrap_or_default();
    if Address::new(&path) != Route::Blocks.into() {
        go(Route::Blocks);
    }
}

fn sound_of(cue: Cue) -> Sound {
    match cue {
        Cue::Go => Sound::Go,
        Cue::Turn => Sound::Turn,
        Cue::Land => Sound::Land,
        Cue::Rows { combo } => Sound::Rows(combo),
        Cue::SpecialClear => Sound::Fanfare,
        Cue::Win => Sound::Win,
        Cue::Lose => Sound::Lose,
    }
}

fn toast_of(notice: Notice, saver: Option<GameSaver>) -> toast::Toast {
    let restore = |game| send(Event::Restore { game, at: page::clock() });
    let with_undo = |text, game: GameSnapshot| toast::notice(text).offering(msg::undo(), move || restore(game.clone()));
    match notice {
        Notice::LeftToContinue(game) => with_undo(msg::blocks_left_to_continue(), game),
        Notice::LeftInTrash(game) => with_undo(msg::blocks_left_in_trash(), game),
        Notice::Ended(game) => toast::notice(msg::blocks_ended()).offering(msg::undo(), move || {
            // Under its old id, another device that has seen the result would take the game for finished.
            restore(GameSnapshot { id: random_id(), ..game.clone() });
            if let Some(saver_of_result) = saver.clone() {
                delete_record(saver_of_result, true);
            }
        }),
        Notice::ContinuedElsewhere => toast::notice(msg::game_moved_on()),
        Notice::EndedElsewhere { record_name } => {
            let watch = move || go(replay_route(state::username().as_deref(), &record_name));
            toast::notice(msg::game_ended_elsewhere()).offering(msg::replay(), watch)
        }
        Notice::ReplayMissing => toast::failure(msg::replay_missing()),
        Notice::ReplayInvalid(error) => toast::failure(text::with_detail(msg::record_invalid(), &error.to_string())),
    }
}

fn finish(saver: &GameSaver, heading: Heading, body: Option<Body>) {
    let comparison = ranking::compare(&heading, SAVED_GAMES.peek().as_ref());
    let mut record_name = None;
    if let Some(body) = body {
        let key = Key { kind: RESULT.id.into(), name: random_id() };
        let title = words::result_title(heading.mode, heading.summary);
        record_name = Some(key.name.clone());
        solo::note_result(RESULT.id, &body);
        saver.save(body, title, Some(key));
    }
    send(Event::Compared { game_id: heading.game, record_name, comparison, ended: now() });
}

/// Deletes the record that a saver has written, unless the game has been played on elsewhere since.
fn delete_record(saver: GameSaver, goes_to_trash: bool) {
    let work = async move |records: &Records| {
        let deleted = match saver.settled().await {
            Some(copy) if goes_to_trash => records.delete(&copy.key, copy.fingerprint, now()).await.map(drop),
            Some(copy) => records.drop_game(&copy).await,
            None => Ok(()),
        };
        if matches!(deleted, Err(ClientError::Changed | ClientError::Missing)) { Ok(()) } else { deleted }
    };
    change(work, |(), _| {});
}
