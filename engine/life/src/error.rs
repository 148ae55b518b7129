//! A parse error says where and why a pattern could not be read.

use tessera_core::text::line_and_column;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// Lines are counted from 1.
    pub line: usize,
    /// Columns are counted from 1, in characters.
    pub column: usize,
    pub cause: String,
}

impl ParseError {
    /// Makes an error for a byte offset of `text`, whose lines may end in LF, CRLF or CR.
    pub(super) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let (line, column) = line_and_column(&text[..text.floor_char_boundary(offset)]);
        Self { line, column, cause: cause.into() }
    }
}
