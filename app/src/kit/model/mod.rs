//! Shared logic that needs no browser, and the [`Model`] trait that the logic of every screen implements.

pub mod address;
pub mod calendar;
pub mod conflict_name;
pub mod feed;
pub mod focus_order;
pub mod game_saving;
pub mod gamepad;
pub mod import;
pub mod label;
pub mod listing;
pub mod mailbox;
pub mod open_draft;
pub mod pending_choices;
pub mod phase;
pub mod renames;
pub mod routes;
pub mod save_form;
pub mod saved_games;
pub mod titles;

/// The logic of a screen, as a plain value that takes events and returns effects.
///
/// A model never touches the browser, the clock or the network. Whatever it needs from them arrives in an event, and
/// whatever it wants done leaves as an effect, so a test can play any order of events natively.
pub trait Model: 'static {
    type Event: 'static;
    type Effect: 'static;

    /// Changes the state, and returns what must now be done, in order.
    fn update(&mut self, event: Self::Event) -> Vec<Self::Effect>;
}
