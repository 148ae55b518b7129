//! The text protocol turns typed lines into requests, and events into lines. The TCP port and `tessera play` share it.

mod board;
mod parse;
mod render;

pub use board::board;
pub use parse::{HELP, command, hello};
pub use render::{describe, name, transcript};

pub const GREETING: &str = "Tessera Gomoku. Type your nickname.\n";
