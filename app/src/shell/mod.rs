//! The frame around every screen, the screens that are of all games, and the state that they all share.

mod chip;
mod crash;
mod frame;
pub mod games;
pub mod home;
pub mod install;
mod open;
pub mod profile;
pub mod rest;
mod route;
pub mod scope;
pub mod state;
mod visits;

use dioxus::prelude::*;
pub use route::{Route, go};

#[component]
pub fn App() -> Element {
    use_hook(crash::watch);
    use_hook(state::start);
    rsx! {
        if state::LOADED() {
            Router::<frame::Framed> {}
        }
    }
}
