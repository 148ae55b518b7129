//! Where and why a pattern could not be read.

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
        let before = &text[..text.floor_char_boundary(offset)];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        Self { line: breaks + 1, column: before[line_start..].chars().count() + 1, cause: cause.into() }
    }
}
