//! The game on the table. It outlives its screen, and every change to it is saved.

use dioxus::prelude::*;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::random_id;
use tessera_engine::gomoku::{Game, Level, Outcome, Point, Refusal, Rule};
use tessera_engine::record::gomoku::{self, Player, Sheet};
use tessera_engine::sync::to_json;

use super::shelf::Shelf;
use super::{coach, words};
use crate::shell::state::SPACE;
use crate::text::msg;
use crate::ui::sound::{self, Sound};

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
    /// The records that it belongs with. A login changes them.
    space: String,
}

/// Where the latest change came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Here,
    Shelf,
    /// Another tab or device, which is probably still at it.
    Elsewhere,
}

/// `None` until the shelf has said whether there is a game to go on with.
pub static SESSION: GlobalSignal<Option<Session>> = Signal::global(|| None);

/// The id of the game that was set out only because the shelf had none to go on with.
static STAND_IN: GlobalSignal<Option<String>> = Signal::global(|| None);

impl Session {
    pub fn is_current(&self) -> bool {
        self.space == SPACE.peek().id
    }
}

fn current() -> Option<Sheet> {
    SESSION.peek().as_ref().filter(|session| session.is_current()).map(|session| session.sheet.clone())
}

fn show(sheet: Sheet, result: Option<String>, origin: Origin) {
    if is_begun(&sheet) {
        Memo::Tab.set(UNBEGUN_MEMO, None);
    }
    *SESSION.write() = Some(Session { sheet, result, origin, space: SPACE.peek().id.clone() });
}

/// Puts a game on the table, and saves its result if it is over. The name follows from the body, so that doing so
/// twice, or on two devices, makes one record.
pub fn open(sheet: Sheet, origin: Origin) {
    let result = sheet.game.outcome().map(|_| {
        let body = gomoku::encode(&sheet);
        let name = format!("{:016x}", body.fingerprint().0);
        Shelf::keep_result(name.clone(), sheet.id.clone(), body, words::title(&sheet), None);
        coach::study(&sheet, true);
        name
    });
    show(sheet, result, origin);
}

/// A game in which no person has moved yet is not worth a record.
fn is_begun(sheet: &Sheet) -> bool {
    sheet.helped || sheet.undo_to().is_some()
}

/// How the last game on this device was set up.
pub fn last_setup() -> (Rule, [Player; 2]) {
    let first =
        || (Rule::default(), [Player::Person, Level::try_from(FIRST_LEVEL).map_or(Player::Person, Player::Engine)]);
    Memo::Device.get(SETUP_MEMO).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_else(first)
}

/// The game that was on the table stays among the unfinished ones.
fn start(game: Game, players: [Player; 2]) {
    let helped = !game.moves().is_empty();
    let sheet = Sheet { id: random_id(), game, players, steps: 0, helped };
    if helped {
        return keep(sheet);
    }
    Memo::Device.set(SETUP_MEMO, Some(&to_json(&(sheet.game.rule(), &sheet.players))));
    open(sheet, Origin::Here);
}

/// The player has asked for a new game.
pub fn start_anew(game: Game, players: [Player; 2]) {
    Memo::Tab.set(UNBEGUN_MEMO, Some("1"));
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
    if is_begun(&sheet) {
        // Also when it is over: the copy that this leaves in web storage outlasts a reload that comes too soon.
        Shelf::keep_progress(&sheet.id, gomoku::encode(&sheet), msg::gomoku_in_progress(&words::title(&sheet)), true);
    }
    open(sheet, Origin::Here);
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
pub fn follow(shelf: &Shelf) {
    if shelf.space != SPACE.peek().id {
        return;
    }
    let latest = shelf.latest_unfinished().filter(|_| Memo::Tab.get(UNBEGUN_MEMO).is_none());
    let Some(own) = current() else {
        let (rule, players) = last_setup();
        if let Some(it) = latest {
            return open(it.heading.clone(), Origin::Shelf);
        }
        start(Game::new(rule), players);
        *STAND_IN.write() = current().map(|sheet| sheet.id);
        return;
    };
    // Sync may bring a game only after the screen has opened.
    if let Some(it) = latest.filter(|_| !is_begun(&own) && STAND_IN.peek().as_ref() == Some(&own.id)) {
        return open(it.heading.clone(), Origin::Elsewhere);
    }
    if own.game.outcome().is_some() {
        return;
    }
    let result = shelf.results.iter().find(|it| it.heading.id == own.id);
    let further = shelf.unfinished.iter().find(|it| it.heading.id == own.id && it.heading.steps > own.steps);
    let is_changed_here = SESSION.peek().as_ref().is_some_and(|it| it.origin == Origin::Here);
    match (result, further) {
        // It went another way here, so it goes on as a game of its own.
        (Some(it), _) if is_changed_here && !it.heading.game.moves().starts_with(own.game.moves()) => {
            keep(Sheet { id: random_id(), ..own })
        }
        (Some(it), _) => show(it.heading.clone(), Some(it.entry.key.name.clone()), Origin::Elsewhere),
        (None, Some(it)) => open(it.heading.clone(), Origin::Elsewhere),
        _ => {}
    }
}

pub fn forget() {
    Shelf::forget_unsaved();
    Memo::Tab.set(UNBEGUN_MEMO, None);
    coach::forget();
    *SESSION.write() = None;
}
