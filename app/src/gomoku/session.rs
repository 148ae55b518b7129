//! The game on the table. It outlives its screen, and every change to it is saved.

use dioxus::prelude::*;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::random_id;
use tessera_engine::gomoku::{Game, Level, Outcome, Point, Refusal, Rule};
use tessera_engine::record::gomoku::{self, Player, Sheet};
use tessera_engine::sync::to_json;

use super::shelf::Shelf;
use super::{coach, words};
use crate::text::msg;
use crate::ui::sound::{self, Sound};

const SETUP_MEMO: &str = "gomoku-setup";
pub const FIRST_LEVEL: u8 = 2;

#[derive(Clone, PartialEq)]
pub struct Session {
    pub sheet: Sheet,
    /// The name of its result, once it has one.
    pub result: Option<String>,
}

/// `None` until the shelf has said whether there is a game to go on with.
pub static SESSION: GlobalSignal<Option<Session>> = Signal::global(|| None);

fn current() -> Option<Sheet> {
    SESSION.peek().as_ref().map(|session| session.sheet.clone())
}

pub fn open(sheet: Sheet) {
    *SESSION.write() = Some(Session { sheet, result: None });
}

/// How the last game on this device was set up.
pub fn last_setup() -> (Rule, [Player; 2]) {
    let first = || (Rule::default(), [Player::Person, Level::try_from(FIRST_LEVEL).map_or(Player::Person, Player::Engine)]);
    Memo::Device.get(SETUP_MEMO).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_else(first)
}

/// The game that was on the table stays among the unfinished ones.
pub fn start(game: Game, players: [Player; 2]) {
    let helped = !game.moves().is_empty();
    let sheet = Sheet { id: random_id(), game, players, steps: 0, helped };
    if helped {
        return keep(sheet);
    }
    Memo::Device.set(SETUP_MEMO, Some(&to_json(&(sheet.game.rule(), &sheet.players))));
    open(sheet);
}

pub fn rematch() {
    if let Some(Sheet { game, players: [black, white], .. }) = current() {
        start(Game::new(game.rule()), [white, black]);
    }
}

/// Puts a changed game on the table, and saves it. One in which no person has moved yet is not worth a record.
fn keep(mut sheet: Sheet) {
    sheet.steps = sheet.steps.saturating_add(1);
    let (body, title) = (gomoku::encode(&sheet), words::title(&sheet));
    let result = sheet.game.outcome().map(|_| random_id());
    if sheet.steps > 1 || sheet.helped || sheet.undo_to().is_some() {
        // Also when it is over: the copy that this leaves in web storage outlasts a reload that comes too soon.
        Shelf::keep_progress(&sheet.id, body.clone(), msg::gomoku_in_progress(&title), true);
    }
    if let Some(name) = result.clone() {
        Shelf::keep_result(name, sheet.id.clone(), body, title, None);
        coach::study(&sheet, true);
    }
    *SESSION.write() = Some(Session { sheet, result });
}

fn sound_of(sheet: &Sheet) -> Sound {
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
    let Some((mut sheet, moves)) = current().and_then(|sheet| sheet.undo_to().map(|moves| (sheet, moves))) else { return };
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
    let Some(own) = current() else {
        let (rule, players) = last_setup();
        return match shelf.latest_unfinished().map(|it| it.heading.clone()) {
            // The page was closed between the last move and the saving of the result.
            Some(sheet) if sheet.game.outcome().is_some() => keep(sheet),
            Some(sheet) => open(sheet),
            None => start(Game::new(rule), players),
        };
    };
    if own.game.outcome().is_some() {
        return;
    }
    let result = shelf.results.iter().find(|it| it.heading.id == own.id);
    let further = shelf.unfinished.iter().find(|it| it.heading.id == own.id && it.heading.steps > own.steps);
    match (result, further) {
        (Some(it), _) if it.heading.game.moves().starts_with(own.game.moves()) => {
            *SESSION.write() = Some(Session { sheet: it.heading.clone(), result: Some(it.entry.key.name.clone()) });
        }
        // It went another way here, so it goes on as a game of its own.
        (Some(_), _) => keep(Sheet { id: random_id(), ..own }),
        (None, Some(it)) if it.heading.game.outcome().is_none() => open(it.heading.clone()),
        _ => {}
    }
}

pub fn forget() {
    Shelf::forget_unsaved();
    coach::forget();
    *SESSION.write() = None;
}
