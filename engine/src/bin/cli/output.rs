//! Everything that the command prints goes through here, so that no text from a file can steer the terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use tessera_engine::text::safe_line;

/// Keeps the tabs and the line endings, and makes all that lies between them safe.
fn safe_text(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for piece in text.split_inclusive(['\t', '\n']) {
        let content = piece.strip_suffix("\r\n").or(piece.strip_suffix(['\t', '\n'])).unwrap_or(piece);
        safe += &safe_line(content);
        safe += &piece[content.len()..];
    }
    safe
}

/// Prints to standard output. It is not an error if the reader closes the pipe early, as `head` does.
pub fn print(text: &str) -> Result<(), String> {
    match std::io::stdout().write_all(safe_text(text).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}

pub fn warn(cause: impl Display) {
    eprintln!("warning: {}", safe_line(&cause.to_string()));
}

pub fn report_error(cause: &str) {
    eprintln!("error: {}", safe_line(cause));
}

/// A message about wrong usage quotes the arguments, which may be the names of files.
pub fn report_wrong_usage(error: &clap::Error) {
    eprint!("{}", safe_text(&error.to_string()));
}
