//! Reads and writes pattern files. A file's format is recognised by its content, not by its name.

pub mod apgcode;
mod attached_rule;
mod coordinate_list;
pub mod link;
pub mod macrocell;
mod mcell;
mod mentions;
mod notes;
mod parsed;
mod picture;
mod progress;
mod run_length;
pub mod script;
mod source;
mod surroundings;
mod warning;
mod write;

use std::borrow::Cow;
use std::io::Read;

use serde::{Deserialize, Serialize};
use tessera_core::text;

use super::rule::file::{FileError, RuleFile};
use super::rule::{Rule, RuleFiles};
use super::runner::Board;
use super::tree::{Store, StoreFull};
use super::{Description, ParseError};
use notes::{after_prefix, is_comment};
use parsed::Cells;
use source::SourceText;

pub use notes::describe_rle;
pub use parsed::ParsedPattern;
pub use progress::{Progress, resume};
pub use warning::Warning;
pub use write::{Format, WriteError, run_length, thumbnail, with_rule_file, write, write_area};

/// The limit applies to a file's size after unpacking.
pub const MAX_FILE_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Malformed(#[from] ParseError),
    /// The file's rule is not supported, but its cells could be read under another.
    #[error(transparent)]
    Rule(ParseError),
    /// The line of the error counts from the start of the whole text.
    #[error("the rule file is faulty: {0}")]
    RuleFile(FileError),
    #[error("this is a rule file, not a pattern")]
    OnlyRule,
    #[error("the link is damaged or cut short")]
    Link,
    #[error("the file is larger than the limit of 64 MiB, once unpacked")]
    TooLarge,
    #[error("the gzip data is damaged: {0}")]
    Gzip(String),
    #[error("this is a ZIP archive, not a pattern")]
    ZipArchive,
    #[error("this is a picture, not a pattern")]
    Image,
    #[error(transparent)]
    StoreFull(#[from] StoreFull),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub board: Board,
    pub description: Description,
    /// This is the rule that the file states, if it is supported.
    pub own_rule: Option<Rule>,
    pub warnings: Vec<Warning>,
}

async fn unpack<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Cow<'a, [u8]>, ReadError> {
    let bytes = match bytes {
        [0x1f, 0x8b, ..] => {
            let mut unpacked = Vec::new();
            let mut decoder = flate2::bufread::MultiGzDecoder::new(bytes);
            while unpacked.len() <= MAX_FILE_BYTES {
                match decoder.by_ref().take(progress::SLICE_BYTES as u64).read_to_end(&mut unpacked) {
                    Ok(progress::SLICE_BYTES) => progress.pause().await,
                    Ok(_) => break,
                    Err(error) => return Err(ReadError::Gzip(error.to_string())),
                }
            }
            Cow::Owned(unpacked)
        }
        [b'P', b'K', 3, 4, ..] => return Err(ReadError::ZipArchive),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', ..] => {
            return Err(ReadError::Image);
        }
        _ => Cow::Borrowed(bytes),
    };
    if bytes.len() > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// Old DOS editors end a file with Ctrl-Z, and some copy tools pad it with zeros.
fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0', '\n', '\r'])
}

/// Returns the text of a file that holds only a rule.
pub fn rule_text(bytes: &[u8]) -> String {
    trimmed(&text::decode(bytes, text::Encoding::Undeclared).text).into()
}

/// Returns the rule file that stands anywhere in a file. That of a link does not count.
pub fn rule_within(bytes: &[u8]) -> Option<RuleFile> {
    let bytes = progress::finish(unpack(bytes, &Progress::default())).ok()?;
    let text = decoded(&bytes);
    RuleFile::parse(&attached_rule::split(&surroundings::unquoted(trimmed(&text)))?.rule).ok()
}

/// Files that have been joined may have a byte-order mark each.
fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let text = text::decode(bytes, text::Encoding::Undeclared).text;
    if text.contains('\u{feff}') { text.replace('\u{feff}', "").into() } else { text }
}

/// Reads any supported file into a store. After a failure, whatever was added to the store is garbage.
///
/// `rule` takes the place of the file's own. Cells in states that it lacks, or outside its grid, are then dropped,
/// with a warning.
pub fn read(store: &mut Store, bytes: &[u8], rule: Option<Rule>) -> Result<Pattern, ReadError> {
    read_with(store, bytes, rule, RuleFiles::default())
}

/// Does what [`read`] does, and looks for the rule among further files.
pub fn read_with(store: &mut Store, bytes: &[u8], rule: Option<Rule>, files: RuleFiles) -> Result<Pattern, ReadError> {
    progress::finish(parse(bytes, rule, files, Progress::default()))?.build(store)
}

/// Does the long part of reading, which needs no store. It pauses now and then, and goes on with each [`resume`].
pub async fn parse(
    bytes: impl AsRef<[u8]>,
    rule: Option<Rule>,
    mut files: RuleFiles,
    progress: Progress,
) -> Result<ParsedPattern, ReadError> {
    let linked = link::decode(bytes.as_ref()).transpose()?;
    let bytes = match &linked {
        Some(packed) => unpack(packed, &progress).await.map_err(|_| ReadError::Link)?,
        None => unpack(bytes.as_ref(), &progress).await?,
    };
    let text = decoded(&bytes);
    let text = surroundings::unquoted(trimmed(&text));
    let attached = attached_rule::split(&text);
    if let Some(attached) = &attached {
        let in_whole_text = |error: FileError| FileError { line: error.line + attached.lines_before, ..error };
        files.attached =
            Some(RuleFile::parse(&attached.rule).map_err(in_whole_text).map_err(ReadError::RuleFile)?.into());
        if !attached.has_pattern() {
            return Err(ReadError::OnlyRule);
        }
    } else if let Some(quoted) = surroundings::with_quoted_lines(&text).and_then(|all| attached_rule::split(&all)) {
        // A reply may have a pattern of its own for the rule that it quotes.
        files.attached = RuleFile::parse(&quoted.rule).ok().map(Into::into).or(files.attached);
    }
    let text = &*script::as_comments(attached.as_ref().map_or(&*text, |attached| trimmed(&attached.rest)));
    let mut source = SourceText::new(text, surroundings::find_pattern(text), rule, files, progress);
    let cells = read_cells(&mut source).await?;
    Ok(source.finish(cells))
}

async fn read_cells(source: &mut SourceText<'_>) -> Result<Cells, ReadError> {
    enum Kind {
        Macrocell,
        Mcell,
        Coordinates,
        Picture,
        Apgcode,
    }
    let lines = source.lines();
    let first_cells = lines.clone().find(|line| !is_comment(line));
    let head = lines.clone().take_while(|line| is_comment(line)).chain(first_cells);
    let has_banner = |banner: &str| head.clone().any(|line| after_prefix(line, banner).is_some());
    // In RLE, nothing but a comment follows a first `!`.
    let starts_as_plaintext = head.clone().next().is_some_and(|first| first.starts_with('!'))
        && lines.clone().flat_map(str::chars).nth(1).is_some();
    let kind = match first_cells {
        Some(line) if crate::rle::is_header(line) => return run_length::read(source).await,
        _ if has_banner("[M2]") => Kind::Macrocell,
        _ if has_banner("#MCell") => Kind::Mcell,
        _ if has_banner("#Life 1.06") => Kind::Coordinates,
        _ if has_banner("#Life 1.05") => Kind::Picture,
        Some(line) if apgcode::is_apgcode(line) => Kind::Apgcode,
        Some(line) if coordinate_list::is_coordinates(line) => Kind::Coordinates,
        _ if starts_as_plaintext || picture::is_picture(source) => Kind::Picture,
        _ => return run_length::read(source).await,
    };
    source.end_before_last_words();
    match kind {
        Kind::Macrocell => macrocell::read(source).await,
        Kind::Mcell => mcell::read(source).await,
        Kind::Coordinates => coordinate_list::read(source).await,
        Kind::Picture => picture::read(source).await,
        Kind::Apgcode => apgcode::read(source),
    }
}
