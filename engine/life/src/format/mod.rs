//! Reads and writes pattern files. A file's format is recognised by its content, not by its name.

pub mod apgcode;
mod coordinate_list;
pub mod macrocell;
mod plaintext;
mod run_length;
mod source;
mod write;

use std::borrow::Cow;
use std::io::Read;

use tessera_core::text;

use super::rule::Rule;
use super::runner::Board;
use super::tree::{Store, StoreFull};
use super::{ParseError, rle};
use source::SourceText;

pub use write::{Format, WriteError, run_length, thumbnail, write, write_area};

/// The limit applies to a file's size after unpacking.
pub const MAX_FILE_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Malformed(#[from] ParseError),
    /// The file's rule is not supported, but its cells could be read under another.
    #[error(transparent)]
    Rule(ParseError),
    #[error("the file is larger than the limit of 64 MiB, once unpacked")]
    TooLarge,
    #[error("the gzip data is damaged: {0}")]
    Gzip(String),
    #[error("this is {0}, not a pattern")]
    NotAPattern(&'static str),
    #[error(transparent)]
    StoreFull(#[from] StoreFull),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub board: Board,
    pub name: Option<String>,
    pub has_own_rule: bool,
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, ReadError> {
    let mut unpacked = Vec::new();
    let bytes = match bytes {
        [0x1f, 0x8b, ..] => {
            let mut limited = flate2::read::MultiGzDecoder::new(bytes).take(MAX_FILE_BYTES as u64 + 1);
            limited.read_to_end(&mut unpacked).map_err(|error| ReadError::Gzip(error.to_string()))?;
            Cow::Owned(unpacked)
        }
        [b'P', b'K', 3, 4, ..] => return Err(ReadError::NotAPattern("a ZIP archive")),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => return Err(ReadError::NotAPattern("a picture")),
        _ => Cow::Borrowed(bytes),
    };
    if bytes.len() > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// Reads any supported file into a store. After a failure, whatever was added to the store is garbage.
///
/// `rule` takes the place of the file's own. Cells in states that it lacks, or outside its grid, are then dropped.
pub fn read(store: &mut Store, bytes: &[u8], rule: Option<Rule>) -> Result<Pattern, ReadError> {
    let bytes = unpack(bytes)?;
    let text = text::decode(&bytes, text::Encoding::Undeclared).text;
    let pattern = strip_surrounding_page(&text);
    // Errors count lines from the start of what was given.
    let skipped = ParseError::at(&text, pattern.as_ptr() as usize - text.as_ptr() as usize, "").line - 1;
    read_text(store, SourceText::new(pattern, rule)).map_err(|mut error| {
        if let ReadError::Malformed(place) | ReadError::Rule(place) = &mut error {
            place.line += skipped;
        }
        error
    })
}

fn read_text(store: &mut Store, mut source: SourceText) -> Result<Pattern, ReadError> {
    let first = source.lines().next().unwrap_or_default();
    let first_cells = source.lines().find(|line| !line.starts_with(['#', '!']));
    let starts = |prefix: &str| first.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let tree = match first_cells {
        _ if starts("[M2]") => macrocell::read(store, &mut source),
        _ if starts("#MCell") => run_length::read_mcell(store, &mut source),
        _ if starts("#Life 1.06") => coordinate_list::read_coordinates(store, &mut source),
        _ if starts("#Life 1.05") => plaintext::read(store, &mut source),
        Some(line) if apgcode::is_apgcode(line) => apgcode::read(store, &mut source, line),
        Some(line) if coordinate_list::is_coordinates(line) => coordinate_list::read_coordinates(store, &mut source),
        Some(line) if plaintext::is_row(line) && !source.has_rle_marks() => plaintext::read(store, &mut source),
        _ if first.starts_with('!') && first.len() > 1 => plaintext::read(store, &mut source),
        _ => run_length::read(store, &mut source),
    }?;
    source.finish(store, tree)
}

/// Finds the pattern in text copied from a forum or a chat. It is what stands between `[code]` tags or backticks, or
/// else everything from an RLE header on, if words come before that.
fn strip_surrounding_page(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(4096)];
    let between = |open: &str, close: &str| {
        let inner = &text[start.find(open)? + open.len()..];
        let is_comment = start[..start.find(open)?].rsplit(['\n', '\r']).next()?.trim_start().starts_with(['#', '!']);
        Some(&inner[..inner.find(close).filter(|_| !is_comment)?])
    };
    let text = between("[code]", "[/code]")
        .or_else(|| between("```rle", "```"))
        .or_else(|| between("```", "```"))
        .unwrap_or(text);
    let mut lines = source::lines(&text[..text.floor_char_boundary(4096)]).filter(|line| !line.starts_with('#'));
    let header = lines
        .next()
        .filter(|first| !rle::is_header(first) && !first.ends_with(['!', '$']))
        .and_then(|_| lines.find(|it| rle::is_header(it)));
    header.map_or(text, |header| &text[header.as_ptr() as usize - text.as_ptr() as usize..])
}
