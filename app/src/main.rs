//! The page: the shared kit, the games, and the shell around them.
//!
//! Natively only the models are built, so that their tests need no browser. Nothing calls them there but the tests.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod games;
mod kit;
mod shell;

fn main() {
    #[cfg(target_arch = "wasm32")]
    shell::app::launch();
}
