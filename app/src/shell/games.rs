//! The list of games. The rest of the shell knows a game only through it.
#![cfg(target_arch = "wasm32")]

use crate::kit::game::{Game, HomePart};
use crate::kit::model::address::Address;
use crate::kit::model::listing::family;
use crate::kit::model::routes::{AppRoute, Layout};
use crate::kit::records::drafts::Editor;
use crate::kit::together::{Correspondence, Races, Together};

/// The games, in the order of their cards.
pub const GAMES: &[Game] = &[
    crate::games::life::game::GAME,
    crate::games::gomoku::game::GAME,
    crate::games::blocks::game::GAME,
    crate::games::piano::game::GAME,
];

pub const HOME_PARTS: [HomePart; GAMES.len()] = HomePart::of_each(GAMES);

/// Whether the screen at an address fills the window and does not scroll.
pub fn is_board(address: &Address) -> bool {
    let mut patterns = HOME_PARTS.iter().flat_map(|game| game.routes).chain(AppRoute::PATTERNS);
    patterns.any(|pattern| pattern.layout == Layout::Board && pattern.matches(address))
}

pub fn game_of(kind: &str) -> Option<&'static Game> {
    GAMES.iter().find(|game| game.kind == family(kind))
}

pub fn races_of(kind: &str) -> Option<&'static Races> {
    if let Some(Together::Races(races)) = &game_of(kind)?.together { Some(races) } else { None }
}

/// Returns the games that are played by correspondence.
pub fn correspondence() -> impl Iterator<Item = (&'static Game, &'static Correspondence)> {
    GAMES.iter().filter_map(|game| {
        if let Some(Together::Correspondence(it)) = &game.together { Some((game, it)) } else { None }
    })
}

pub fn editor(id: &str) -> Option<&'static Editor> {
    GAMES.iter().flat_map(|game| game.editors).copied().find(|editor| editor.id == id)
}

/// Stores every game that is under way, and what is in every editor.
pub fn keep_work() {
    for game in GAMES {
        (game.pause)();
        for editor in game.editors {
            editor.keep();
        }
    }
}
