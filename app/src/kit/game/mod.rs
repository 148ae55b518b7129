//! How a game presents itself to the shell.
#![cfg(target_arch = "wasm32")]

pub mod card;
pub mod panel;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::record::{Body, Key};

use super::model::address::Address;
use super::model::routes::RoutePattern;
use super::preferences::Preference;
use super::records::drafts::Editor;
use super::records::titles::TitleMaker;
use super::together::Together;

/// All that the shell and the build know about one game. Its catalogues and styles are in the folder of this value.
pub struct Game {
    /// The id of its first kind of record. The ids of its other kinds begin with this and a hyphen.
    pub kind: &'static str,
    pub title: fn() -> &'static str,
    pub routes: &'static [RoutePattern],
    /// Shows the screen at an address, if the address is one of this game's.
    pub screen: fn(&Address) -> Option<Element>,
    /// Shows its card on the home screen.
    pub card: fn() -> Element,
    /// Shows something above all the cards, such as a daily challenge.
    pub banner: Option<fn() -> Element>,
    /// Gives its paragraphs for the help screen. The first says what the game is about.
    pub help: fn() -> Vec<&'static str>,
    pub preferences: &'static [&'static Preference],
    /// The workers of `app/workers` that it starts. `cargo xtask web` reads this list and adds them to the site.
    #[expect(dead_code, reason = "only the build reads it")]
    pub workers: &'static [&'static str],
    /// Shows its panel in the profile.
    pub statistics: fn() -> Element,
    /// Says when it was played. The answer is known while its panel is shown.
    pub moments: fn() -> Vec<Millis>,
    /// The endings of the files that it opens, in lower case. The manifest may claim only these for the app.
    pub endings: &'static [&'static str],
    pub open_file: fn(web_sys::File),
    pub thumbnail: fn(&Body) -> Option<Element>,
    /// Makes the title with which it saves such a record. A stored title that it made is shown in the reader's language.
    pub record_title: Option<TitleMaker>,
    /// Says where a record opens, given its owner (none for a guest's) and its key.
    pub open: fn(Option<&str>, &Key) -> Address,
    /// Takes up what must go on whichever screen is open, once the page knows who is logged in.
    pub resume: fn(),
    /// Pauses play and stores the game, for a page that is about to go.
    pub pause: fn(),
    /// Says what logging out now would do to a game that is under way.
    pub logout_warning: fn() -> Option<&'static str>,
    /// Says how it is played with friends.
    pub together: Option<Together>,
    pub editors: &'static [&'static Editor],
}

/// The part of a [`Game`] that the frame and the home screen need. It is copied out at compile time, so that the
/// rest of the game stays in the lazy chunk.
#[derive(Clone, Copy)]
pub struct HomePart {
    pub routes: &'static [RoutePattern],
    pub card: fn() -> Element,
    pub banner: Option<fn() -> Element>,
    pub preferences: &'static [&'static Preference],
}

impl HomePart {
    const fn of(game: &Game) -> Self {
        Self { routes: game.routes, card: game.card, banner: game.banner, preferences: game.preferences }
    }

    pub const fn of_each<const N: usize>(games: &[Game]) -> [Self; N] {
        let (mut parts, mut index) = ([Self::of(&games[0]); N], 1);
        while index < N {
            parts[index] = Self::of(&games[index]);
            index += 1;
        }
        parts
    }
}
