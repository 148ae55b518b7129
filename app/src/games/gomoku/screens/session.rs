//! The game on the table. It outlives its screen, and every change to it is saved.

use dioxus::prelude::*;
use tessera_app::platform::random_id;
use tessera_app::platform::web_storage::WebStorage;
use tessera_core::json::to_json;
use tessera_core::record::{Key, Visibility};
use tessera_gomoku::record::{self as gomoku, Player, RESULT, Sheet};
use tessera_gomoku::{Game, Level, Outcome, Point, Refusal, Rule};

use super::shelf::{Played, SHELF};
use super::{coach, words};
use crate::games::gomoku::msg;
use crate::kit::records::game_saver::GameSaver;
use crate::kit::session::scope::Scoped;
use crate::kit::sound::{self, Sound};

const SETUP_MEMO: &str = "gomoku-setup";
/// Set while the table has a new game, so that a reload does not bring back an older one.
const UNBEGUN_MEMO: &str = "gomoku-unbegun";
pub const FIRST_LEVEL: u8 = 2;

#[derive(Clone, PartialEq)]
pub struct Session {
    pub sheet: Sheet,
    /// The name of its result, once it has one.
    pub result: Option<String>,
    pub origin: Origin,
    saver: GameSaver,
}

/// Where the latest change came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Here,
    SavedGames,
    /// Another tab or device, which is probably still at it.
    Elsewhere,
}

/// `None` until the shelf has said whether there is a game to go on with.
pub static SESSION: Scoped<Option<Session>> = Scoped::new(|| None);

/// The id of the game that was set out only because the shelf had none to go on with.
static STAND_IN: Scoped<Option<String>> = Scoped::new(|| None);

fn current() -> Option<Sheet> {
    SESSION.peek().as_ref().map(|session| session.sheet.clone())
}

fn show(session: Session) {
    if is_begun(&session.sheet) {
        WebStorage::Tab.set(UNBEGUN_MEMO, None);
    }
    *SESSION.write() = Some(session);
}

/// Saves the result of a game that is over, and returns its name. That follows from the body, so that saving twice, or
/// on two devices, makes one record.
fn keep_result(sheet: &Sheet, saver: &GameSaver) -> Option<String> {
    let body = sheet.game.outcome().map(|_| gomoku::encode(sheet))?;
    let key = Key { kind: RESULT.id.into(), name: format!("{:016x}", body.fingerprint().0) };
    saver.save(body, words::title(sheet), Some((key.clone(), Visibility::Private)));
    coach::study(sheet, true);
    Some(key.name)
}

/// Puts a stored game on the table.
pub fn open(played: &Played, origin: Origin) {
    let (sheet, saver) = (played.heading.clone(), GameSaver::new(Some(played)));
    let result = if played.is_result() { Some(played.entry.key.name.clone()) } else { keep_result(&sheet, &saver) };
    show(Session { sheet, result, origin, saver });
}

/// A game in which no person has moved yet is not worth a record.
fn is_begun(sheet: &Sheet) -> bool {
    sheet.helped || sheet.undo_to().is_some()
}

/// How the last game on this device was set up.
pub fn last_setup() -> (Rule, [Player; 2]) {
    let first =
        || (Rule::default(), [Player::Person, Level::try_from(FIRST_LEVEL).map_or(Player::Person, Player::Engine)]);
    WebStorage::Device.get(SETUP_MEMO).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_else(first)
}

/// The game that was on the table stays among the unfinished ones.
fn start(game: Game, players: [Player; 2]) {
    let helped = !game.moves().is_empty();
    let sheet = Sheet { id: random_id(), game, players, steps: 0, helped };
    if helped {
        return keep(sheet);
    }
    WebStorage::Device.set(SETUP_MEMO, Some(&to_json(&(sheet.game.rule(), &sheet.players))));
    show(Session { sheet, result: None, origin: Origin::Here, saver: GameSaver::new::<Sheet>(None) });
}

/// The player has asked for a new game.
pub fn start_anew(game: Game, players: [Player; 2]) {
    WebStorage::Tab.set(UNBEGUN_MEMO, Some("1"));
    start(game, players);
}

pub fn rematch() {
    if let Some(Sheet { game, players: [black, white], .. }) = current() {
        start_anew(Game::new(game.rule()), [white, black]);
    }
}

/// Saves a changed game, and puts it on the table.
fn keep(mut sheet: Sheet) {
    sheet.steps = sheet.steps.saturating_add(1);
    let saver = SESSION.peek().as_ref().filter(|it| it.sheet.id == sheet.id).map(|it| it.saver.clone());
    let saver = saver.unwrap_or_else(|| GameSaver::new::<Sheet>(None));
    let result = keep_result(&sheet, &saver);
    if result.is_none() && is_begun(&sheet) {
        saver.save(gomoku::encode(&sheet), msg::gomoku_in_progress(&words::title(&sheet)), None);
    }
    show(Session { sheet, result, origin: Origin::Here, saver });
}

pub fn sound_of(sheet: &Sheet) -> Sound {
    match sheet.game.outcome().map(Outcome::winner) {
        None => Sound::Stone,
        Some(None) => Sound::Clear,
        Some(Some(winner)) if *sheet.player(winner) == Player::Person => Sound::Win,
        Some(Some(_)) => Sound::Lose,
    }
}

fn change(work: impl FnOnce(&mut Sheet) -> Result<(), Refusal>) -> Result<(), Refusal> {
    let mut sheet = current().ok_or(Refusal::Over)?;
    work(&mut sheet)?;
    sound::play(sound_of(&sheet));
    keep(sheet);
    Ok(())
}

pub fn play(by: &Player, point: Point) -> Result<(), Refusal> {
    change(|sheet| {
        let is_other = sheet.game.outcome().is_none() && sheet.player(sheet.game.turn()) != by;
        if is_other { Err(Refusal::OutOfTurn) } else { sheet.game.play(point) }
    })
}

pub fn resign() {
    let _ = change(|sheet| sheet.game.concede(Outcome::Resignation(!sheet.resigner())));
}

/// A result stays as it is, so going back from one begins another game.
pub fn undo() {
    let Some((mut sheet, moves)) = current().and_then(|sheet| sheet.undo_to().map(|moves| (sheet, moves))) else {
        return;
    };
    if sheet.game.outcome().is_some() {
        sheet.id = random_id();
    }
    sound::play(Sound::Lift);
    keep(Sheet { game: sheet.game.after(moves), helped: true, ..sheet });
}

pub fn note_hint() {
    if let Some(sheet) = current().filter(|sheet| !sheet.helped && !sheet.game.moves().is_empty()) {
        keep(Sheet { helped: true, ..sheet });
    }
}

/// Brings the table into line with the records, which another tab or device may have changed.
pub async fn follow() -> Option<()> {
    let latest =
        SHELF.read().as_ref()?.latest_unfinished().filter(|_| WebStorage::Tab.get(UNBEGUN_MEMO).is_none()).cloned();
    let session = SESSION.peek().clone();
    // Sync may bring a game only after the screen has opened.
    let is_stand_in = |own: &Sheet| !is_begun(own) && STAND_IN.peek().as_ref() == Some(&own.id);
    match (session, latest) {
        (None, Some(latest)) => open(&latest, Origin::SavedGames),
        (None, None) => {
            let (rule, players) = last_setup();
            start(Game::new(rule), players);
            *STAND_IN.write() = current().map(|sheet| sheet.id);
        }
        (Some(own), Some(latest)) if is_stand_in(&own.sheet) => open(&latest, Origin::Elsewhere),
        (Some(Session { sheet, saver, result: None, .. }), _) => {
            let records = SHELF.peek().as_ref()?.records_of(&sheet.id);
            let successor = saver.successor(records, &sheet.line()).await.filter(|_| current() == Some(sheet))?;
            open(&successor, Origin::Elsewhere);
        }
        (Some(_), _) => {}
    }
    Some(())
}
