//! The frame around every screen, the home screen, and the state that they all share.

mod chip;
mod frame;
pub mod games;
mod home;
pub mod install;
mod route;
pub mod state;

use dioxus::prelude::*;
pub use route::{Route, go};

#[component]
pub fn App() -> Element {
    use_hook(state::start);
    rsx! {
        if state::LOADED() {
            Router::<Route> {}
        }
    }
}
