//! The state that every screen shares, and the scope that owns whatever belongs to the account in use.
#![cfg(target_arch = "wasm32")]

pub mod events;
pub mod scope;
pub mod state;
