//! Reads and writes studies. SGF and RenLib hold a tree, and any other game file gives a study of one line.

use super::tree_builder::TreeBuilder;
use super::{FileError, Imported, MAX_FILE_BYTES, Warning, playok, psq, renlib, renlib_tree, sgf_syntax, sgf_tree};
use crate::Rule;
use crate::study::Study;

pub use renlib_tree::write as write_library;
pub use sgf_tree::write as write_sgf;

/// A study's file may be as large as its record.
pub const MAX_STUDY_BYTES: usize = 8 * MAX_FILE_BYTES;

/// `text` is what [`super::text_of_file`] gives for the bytes, or the same text if it was pasted.
pub fn read(bytes: &[u8], text: &str, chosen_rule: Option<Rule>) -> Result<(Study, Vec<Warning>), FileError> {
    let is_other_text = psq::is_psq(text) || playok::is_playok(text);
    let TreeBuilder { study, warnings, .. } = match sgf_syntax::start(text).filter(|_| !is_other_text) {
        _ if bytes.len() > MAX_STUDY_BYTES => return Err(FileError::StudyTooLarge),
        _ if renlib::is_library(bytes) => renlib_tree::read(bytes, text, chosen_rule.unwrap_or(Rule::Renju))?,
        Some(start) => sgf_tree::read(text, start, chosen_rule)?,
        None => {
            let Imported { file, warnings } = super::read_decoded(bytes, text, chosen_rule)?;
            return Ok((Study::of(&file.game, file.names), warnings));
        }
    };
    Ok((study, warnings))
}

/// Reads a text that must be SGF.
pub fn read_sgf(text: &str) -> Result<(Study, Vec<Warning>), FileError> {
    let builder = sgf_tree::read(text, sgf_syntax::start(text).ok_or(FileError::Syntax { line: 1 })?, None)?;
    Ok((builder.study, builder.warnings))
}
