//! The list of games. The frame, the home screen and the library know a game only through it.

use dioxus::prelude::*;
use tessera_app::listing::family;
use tessera_engine::Millis;
use tessera_engine::record::{Body, Key};

use super::Route;
use crate::records::drafts::Editor;

pub struct Game {
    /// The family of its kinds of record.
    pub kind: &'static str,
    pub title: fn() -> &'static str,
    /// Its card on the home screen.
    pub card: fn() -> Element,
    /// Its panel in the profile.
    pub statistics: fn() -> Element,
    /// When it was played. This is known while its panel is shown.
    pub moments: fn() -> Vec<Millis>,
    /// Those of the files that it opens, in lower case. The manifest lists them too.
    pub endings: &'static [&'static str],
    pub open_file: fn(web_sys::File),
    pub thumbnail: fn(&Body) -> Option<Element>,
    /// Where a record opens, given its owner (none for a guest's) and its key.
    pub open: fn(Option<&str>, &Key) -> Route,
    /// Takes up what must go on whichever screen is open, once the page knows who is logged in.
    pub resume: fn(),
    /// Pauses play and stores the game, for a page that is about to go.
    pub pause: fn(),
    /// What logging out now would do to a game that is under way.
    pub logout_warning: fn() -> Option<&'static str>,
    pub editors: &'static [&'static Editor],
}

/// Only games that work are listed.
pub const GAMES: [Game; 4] = [crate::life::GAME, crate::gomoku::GAME, crate::blocks::GAME, crate::piano::GAME];
/// Taken out at compile time, so that the home screen does not need all that `GAMES` leads to.
pub const CARDS: [fn() -> Element; GAMES.len()] = [GAMES[0].card, GAMES[1].card, GAMES[2].card, GAMES[3].card];

pub fn game_of(kind: &str) -> Option<&'static Game> {
    GAMES.iter().find(|game| game.kind == family(kind))
}

pub fn editors() -> impl Iterator<Item = &'static Editor> {
    GAMES.iter().flat_map(|game| game.editors).copied()
}

/// Stores every game that is under way, and what is in every editor.
pub fn keep_work() {
    GAMES.iter().for_each(|game| (game.pause)());
    editors().for_each(Editor::keep);
}
