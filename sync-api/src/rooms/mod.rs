//! Online Gomoku. The state machine makes every decision, and has no clock and no I/O. [`RoomService`] runs it, and
//! connects it to the store and to the transports, which only carry messages.

mod computer_player;
mod connection;
mod game_writer;
mod service;
mod state_machine;
pub mod tcp;
pub mod text;

pub use connection::{Transport, read_json, serve_connection};
pub use service::RoomService;
