//! Reads pictures, which have one character for each cell. Plaintext and Life 1.05 are two kinds. In Life 1.05,
//! `#P x y` starts a block at another place.

use tessera_core::text::all_lines;

use super::coordinate_list::coordinates;
use super::notes::{Note, is_comment};
use super::parsed::Cells;
use super::source::{SourceText, unexpected};
use super::surroundings::is_words;
use super::{ReadError, Warning};
use crate::Cause;
use crate::tree::TreeBuilder;

const ALIVE: [char; 11] = ['O', '*', 'o', 'X', 'x', '#', '@', '1', '■', '█', '●'];
/// A picture uses only one of these. If it has none, its dead cells are blanks.
const DEAD: [char; 8] = ['.', '-', '_', 'b', '0', '·', '□', '○'];
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

pub fn is_row(line: &str) -> bool {
    let is_cell = |letter: char| ALIVE.contains(&letter) || DEAD.contains(&letter);
    // Digits beside letters are the counts of RLE.
    let has_counts = line.contains(['0', '1']) && line.contains(['b', 'o', 'x']);
    line.chars().all(|letter| is_cell(letter) || SEPARATORS.contains(&letter)) && line.contains(is_cell) && !has_counts
}

/// Tells whether a line that starts as a comment does is a row, or a damaged one, in a picture drawn with `#`.
pub fn is_row_of_hashes(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    is_row(line) && !line.contains(char::is_alphanumeric)
        || rest.starts_with(['#', '.']) && rest.matches(char::is_alphabetic).count() < 2
}

/// Tells whether a text is meant as a picture, so that a mistake in it is not reported as one in RLE.
pub fn is_picture(source: &SourceText) -> bool {
    let rows = || source.lines().filter(|line| !is_comment(line) && !is_words(line));
    let is_rle = |line: &str| line.contains(['$', '=']) || line.contains('!') && line.contains(char::is_numeric);
    let is_like_row =
        |line: &str| is_row(line) || line.starts_with('*') || line.starts_with('.') && line.contains(['O', '*', '#']);
    match rows().next() {
        Some(first) => is_like_row(first) && !rows().take(50).any(is_rle),
        None => source.lines().any(is_row_of_hashes),
    }
}

/// This is how one picture is drawn.
#[derive(Clone, Copy)]
struct Style {
    /// If no other character stands for a live cell, a line that starts with `#` may be a row.
    uses_hashes: bool,
    dead: Option<char>,
    /// A separator follows each cell, as in `. O .`.
    is_spaced: bool,
}

impl Style {
    fn of(source: &SourceText) -> Self {
        let has_other_cells = |line: &str| line.contains(|letter| letter != '#' && ALIVE.contains(&letter));
        let uses_hashes = !source.lines().any(|line| !is_comment(line) && has_other_cells(line));
        let style = Self { uses_hashes, dead: None, is_spaced: false };
        let rows = || source.lines().filter(move |line| style.holds_cells(line));
        let dead = rows().find_map(|row| row.chars().find(|letter| DEAD.contains(letter)));
        let is_spaced = |row: &str| row.chars().skip(1).step_by(2).all(|letter| SEPARATORS.contains(&letter));
        Self { dead, is_spaced: dead.is_some() && rows().all(is_spaced), ..style }
    }

    fn holds_cells(self, line: &str) -> bool {
        !is_comment(line) || self.uses_hashes && is_row_of_hashes(line)
    }

    fn is_alive(self, cell: char) -> bool {
        ALIVE.contains(&cell) && (cell != '#' || self.uses_hashes)
    }
}

/// Refuses a line that could be read in two ways, which would give different cells.
fn check_comments(source: &SourceText, style: Style) -> Result<(), ReadError> {
    let is_hash_comment = |line: &str| line.starts_with('#') && !is_row_of_hashes(line) && !line.starts_with("#P");
    let mut previous = "";
    for line in source.lines() {
        if !style.uses_hashes && is_row_of_hashes(line) && line.contains('.') {
            return Err(source.error(line, Cause::MixedLiveCells));
        }
        for (lone, neighbour) in [(line, previous), (previous, line)] {
            if style.uses_hashes && lone == "#" && is_hash_comment(neighbour) {
                return Err(source.error(lone, Cause::AmbiguousHash));
            }
        }
        previous = line;
    }
    Ok(())
}

/// Where dead cells have a character, blanks before a row are an indent. Uneven ones could be meant as cells instead.
fn check_indents(source: &SourceText, style: Style) -> Result<(), ReadError> {
    let rows = || all_lines(source.body()).filter(|line| !line.trim().is_empty() && style.holds_cells(line.trim()));
    let indent = |row: &str| row.len() - row.trim_start().len();
    let width = |row: &str| row.trim().chars().count();
    let (Some(first), Some(second)) = (rows().next(), rows().nth(1)) else { return Ok(()) };
    // The first row of a copied picture has often lost its indent.
    let uneven = rows().skip(usize::from(indent(first) == 0)).find(|row| indent(row) != indent(second));
    match uneven {
        Some(row) if style.dead.is_some() && rows().any(|row| width(row) != width(first)) => {
            Err(source.error(row, Cause::UnevenIndent))
        }
        _ => Ok(()),
    }
}

pub async fn read(source: &mut SourceText<'_>) -> Result<Cells, ReadError> {
    let style = Style::of(source);
    // A name after some rows belongs to the next picture.
    let mut after_first_row = source.lines().skip_while(|line| !style.holds_cells(line));
    let next_name = after_first_row.find(|line| line.starts_with('!') && matches!(Note::of(line), Note::Name(_)));
    if let Some(next_name) = next_name.filter(|_| after_first_row.any(|line| style.holds_cells(line))) {
        source.end_before(next_name);
        source.warn(Warning::MorePatterns);
    }
    check_comments(source, style)?;
    check_indents(source, style)?;
    source.read_notes(source.lines().filter(|line| !style.holds_cells(line)))?;

    let mut builder = TreeBuilder::default();
    let mut block = None;
    let mut y = 0;
    for line in all_lines(source.body()).map(|line| line.trim_end_matches(|it: char| it.is_whitespace())) {
        source.reach(line).await;
        let trimmed = line.trim_start();
        if let Some(place) = trimmed.strip_prefix("#P").filter(|it| !it.starts_with(char::is_alphabetic)) {
            let corner = if place.is_empty() { Some((0, 0)) } else { coordinates(place) };
            block = Some(corner.ok_or_else(|| source.error(place.trim(), Cause::BadBlockPosition))?);
            y = 0;
        } else if trimmed.starts_with("#I ") {
            return Err(source.error(trimmed, Cause::IncludedPattern));
        } else if style.holds_cells(trimmed) && (y > 0 || !line.is_empty()) {
            let (left, top) = block.unwrap_or_default();
            let row = if style.dead.is_some() { trimmed } else { line };
            for (x, (at, cell)) in (left..).zip(row.char_indices().step_by(1 + usize::from(style.is_spaced))) {
                if cell == style.dead.unwrap_or(' ') {
                    continue;
                } else if !style.is_alive(cell) {
                    return Err(unexpected(source.text, &row[at..]).into());
                }
                builder.add(x, top + y, 1, 1).map_err(|error| source.build_error(&row[at..], error))?;
            }
            y += 1;
        }
    }
    Ok(if block.is_some() { Cells::Placed(builder) } else { Cells::Unplaced(builder) })
}
