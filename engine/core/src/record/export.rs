//! The export file: a player's records as one JSON document.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Body, BodyError, Content, Key, Kinds, MAX_BODY_BYTES, MAX_NAME_CHARS, NameError, Visibility, normalize_name,
};
use crate::Millis;
use crate::text::{self, Encoding, NotText, excerpt};

/// This is enough for a full account, with the names and times around its bodies.
pub const MAX_FILE_BYTES: usize = 600 << 20;
const FORMAT: &str = "tessera-export";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("the file is damaged at line {line}, column {column}")]
    Syntax { line: usize, column: usize },
    #[error("the file ends too early, at line {line}")]
    Truncated { line: usize },
    #[error("the file is not a Tessera export")]
    OtherFormat,
    #[error("export version {0} is newer than this version understands")]
    Newer(u32),
}

/// Why one record of an export cannot be read. A `name` is the start of the record's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowError {
    #[error("{0}")]
    Fields(String),
    #[error("\"{name}\": {error}")]
    Name { name: String, error: NameError },
    #[error("\"{name}\": {error}")]
    Body { name: String, error: BodyError },
}

/// What an export file holds.
#[derive(Debug, Default, PartialEq)]
pub struct Imported {
    pub records: Vec<(Key, Content)>,
    /// Each record that could not be read is listed with its place in the file, counted from 1, and the reason.
    pub skipped: Vec<(usize, RowError)>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    kind: String,
    name: String,
    #[serde(default)]
    visibility: Visibility,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    conflict_of: Option<String>,
    #[serde(default)]
    created: Millis,
    #[serde(default)]
    updated: Millis,
    body: Body,
}

/// Writes an export piece by piece, so that a large one need not be in memory at once.
#[derive(Default)]
pub struct Writer {
    written: usize,
}

impl Writer {
    pub fn start(now: Millis) -> String {
        format!(r#"{{"format":"{FORMAT}","v":{VERSION},"exported":{now},"records":["#)
    }

    pub fn records(&mut self, records: impl IntoIterator<Item = (Key, Content)>) -> String {
        let mut piece = String::new();
        for (Key { kind, name }, Content { body, visibility, title, conflict_of, created, updated, .. }) in records {
            let row = Row { kind, name, visibility, title, conflict_of, created, updated, body };
            piece.push_str(if self.written == 0 { "\n" } else { ",\n" });
            piece.push_str(&crate::json::to_json(&row));
            self.written += 1;
        }
        piece
    }

    pub const END: &str = "\n]}\n";

    /// Ends an export with the account's friends, challenges and games in progress. An import ignores these, because
    /// they belong to the other players too.
    pub fn end_with_mailbox(mailbox: &impl Serialize) -> String {
        format!("\n],\"mailbox\":{}}}\n", crate::json::to_json(mailbox))
    }
}

/// Reads an export from the bytes of its file.
pub fn read(bytes: &[u8], kinds: Kinds) -> Result<Imported, ImportError> {
    parse(&text_of_file(bytes)?, kinds)
}

pub fn text_of_file(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge);
    }
    Ok(text::decode(bytes, Encoding::Utf8).undamaged()?)
}

/// Reads an export from its text. Records of unknown kinds and of newer versions come through untouched.
pub fn parse(text: &str, kinds: Kinds) -> Result<Imported, ImportError> {
    #[derive(Deserialize)]
    struct File<'a> {
        format: String,
        v: u32,
        #[serde(borrow)]
        records: Option<&'a RawValue>,
    }
    // Old DOS editors end a file with Ctrl-Z, and some copy tools pad it with zeros.
    let text = text.trim_end_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    if !text.contains(FORMAT) {
        return Err(ImportError::OtherFormat);
    }
    let file: File = serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => ImportError::Truncated { line: error.line() },
        _ => ImportError::Syntax { line: error.line(), column: error.column() },
    })?;
    if file.format != FORMAT {
        return Err(ImportError::OtherFormat);
    } else if file.v > VERSION {
        return Err(ImportError::Newer(file.v));
    }
    let rows: Vec<&RawValue> =
        file.records.and_then(|rows| serde_json::from_str(rows.get()).ok()).ok_or(ImportError::OtherFormat)?;
    let mut imported = Imported::default();
    for (index, row) in rows.into_iter().enumerate() {
        match read_row(row, kinds) {
            Ok(record) => imported.records.push(record),
            Err(reason) => imported.skipped.push((index + 1, reason)),
        }
    }
    Ok(imported)
}

fn read_row(row: &RawValue, kinds: Kinds) -> Result<(Key, Content), RowError> {
    let Row { kind, name, visibility, title, conflict_of, created, updated, body } =
        serde_json::from_str(row.get()).map_err(|error| RowError::Fields(excerpt(&error.to_string())))?;
    let bad_name = |error| RowError::Name { name: excerpt(&name), error };
    let key = Key::new(&kind, &name).map_err(bad_name)?;
    match kinds.validate(&kind, &body, MAX_BODY_BYTES) {
        Ok(()) | Err(BodyError::UnknownKind(_) | BodyError::Newer(_)) => {}
        Err(error) => return Err(RowError::Body { name: excerpt(&name), error }),
    }
    let optional_name =
        |text: Option<String>| text.map(|text| normalize_name(&text, MAX_NAME_CHARS)).transpose().map_err(bad_name);
    let content = Content::new(body, optional_name(title)?, created);
    Ok((key, Content { visibility, conflict_of: optional_name(conflict_of)?, updated, ..content }))
}
