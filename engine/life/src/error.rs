//! Where and why a pattern could not be read.

use tessera_core::text::line_and_column;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    pub cause: String,
}

impl ParseError {
    /// An error at a byte offset of `text`, whose lines end in LF, CRLF or CR.
    pub(super) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let (line, column) = line_and_column(&text[..text.floor_char_boundary(offset)]);
        Self { line, column, cause: cause.into() }
    }
}
