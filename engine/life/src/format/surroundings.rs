//! Finds the pattern in text that was copied from a forum, a mail or a chat.

use std::borrow::Cow;
use std::ops::Range;

use super::coordinate_list::is_coordinates;
use super::mentions::is_bare_rule;
use super::notes::{after_prefix, is_comment};
use super::source::{lines, offset_in};
use super::{apgcode, picture};
use crate::rle;

/// A pattern is looked for only this far into a text.
const MAX_LEAD_BYTES: usize = 256 << 10;
/// Each pair opens and closes a block of code.
pub const FENCES: [(&str, &str); 5] =
    [("[code]", "[/code]"), ("[CODE]", "[/CODE]"), ("<pre>", "</pre>"), ("```", "```"), ("~~~", "~~~")];

fn is_quoted(line: &str) -> bool {
    line.starts_with('>')
}

/// Tells whether a line starts with a word such as "Hi" or "Look", which has a letter that no cell has.
fn starts_with_capitalised_word(line: &str) -> bool {
    let word = line.split([' ', ',', '!', '?']).next().unwrap_or_default();
    let rest = word.strip_prefix(|letter: char| letter.is_ascii_uppercase()).unwrap_or_default();
    rest.bytes().all(|byte| byte.is_ascii_lowercase()) && rest.contains(|letter: char| !"boxyz".contains(letter))
}

/// Tells whether a line is written for people, and cannot be a damaged row of cells.
pub fn is_words(line: &str) -> bool {
    let is_no_cell = |letter: char| letter.is_ascii_lowercase() && !"box".contains(letter);
    let has_word = line.chars().zip(line.chars().skip(1)).any(|(first, next)| is_no_cell(first) && is_no_cell(next))
        || line.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii())
        || line.ends_with(':')
        || is_quoted(line)
        || starts_with_capitalised_word(line)
        || is_bare_rule(line);
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let starts_as_cells = line.starts_with(['.', '*', '#', '!'])
        || first.contains('$')
        || first.len() > 1 && picture::is_row(first) && first.parse::<u64>().is_err()
        || [first, second].iter().all(|word| word.trim_end_matches(',').parse::<i64>().is_ok());
    has_word && !starts_as_cells && !has_banner(line)
}

/// Tells whether a line shows for certain that a pattern begins, and in which format.
pub fn has_banner(line: &str) -> bool {
    rle::is_header(line)
        || apgcode::is_apgcode(line)
        || ["[M2]", "#MCell", "#Life 1.0"].iter().any(|banner| after_prefix(line, banner).is_some())
}

pub fn starts_pattern(line: &str) -> bool {
    has_banner(line) || rle::is_cells(line)
}

/// Returns the header of RLE, if other words come before it on its line.
fn header_after_words(line: &str) -> Option<&str> {
    let has_size = |header: &&str| {
        let mut letters = header.chars().filter(|letter| !letter.is_whitespace() && !letter.is_ascii_digit());
        "x=,y=".chars().all(|expected| letters.next() == Some(expected))
    };
    let header = line.match_indices('x').map(|(at, _)| &line[at..]).find(has_size);
    header.filter(|_| !is_comment(line) && !is_quoted(line) && !starts_pattern(line))
}

/// Blanks out the marks with which a mail quotes its lines, unless it has a pattern of its own. No column moves.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    let lead = || lines(lead_of(text));
    let has_cells = |line: &str| starts_pattern(line) || picture::is_row(line) && line.contains(['O', 'o', '*', '#']);
    if !lead().any(is_quoted) || lead().any(has_cells) {
        return text.into();
    }
    without_quote_marks(text).into()
}

/// Returns the lines that a mail quotes among all the others, if it has any.
pub fn with_quoted_lines(text: &str) -> Option<String> {
    (text.contains('>') && lines(text).any(is_quoted)).then(|| without_quote_marks(text))
}

fn without_quote_marks(text: &str) -> String {
    let mut unquoted = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let words = line.trim_start_matches(['>', ' ']);
        unquoted.extend(std::iter::repeat_n(' ', line.len() - words.len()).chain(words.chars()));
    }
    unquoted
}

fn end_of(text: &str, line: &str) -> usize {
    offset_in(text, line) + line.len()
}

/// Returns what lies in the block of code that a line opens.
fn fenced(text: &str, line: &str) -> Option<Range<usize>> {
    let (at, (open, close)) = FENCES.into_iter().find_map(|fence| Some((line.find(fence.0)?, fence)))?;
    let after_fence = &line[at + open.len()..];
    let names_language = open == close && after_fence.bytes().all(|byte| byte.is_ascii_lowercase());
    let start = offset_in(text, after_fence) + if names_language { after_fence.len() } else { 0 };
    Some(start..text[start..].find(close).map_or(text.len(), |length| start + length))
}

/// Takes the start of a block of code off a line, if the block's first line is on it.
pub fn without_fence(line: &str) -> &str {
    let inside = FENCES.iter().find_map(|(open, _)| line.split_once(open)).filter(|_| !is_comment(line));
    inside.map_or(line, |(_, inside)| inside.trim_start())
}

/// Returns the part of a text that holds the pattern, with the comment lines just above it. If no pattern is found that
/// is all of the text, whose reader then says what is wrong with it.
pub fn find_pattern(text: &str) -> Range<usize> {
    let before_pattern = lines(lead_of(text)).take_while(|line| !starts_pattern(line));
    match before_pattern.filter(|line| !is_comment(line)).find_map(|line| fenced(text, line)) {
        Some(block) => block.start + start_of_pattern(&text[block.clone()])..block.end,
        None => {
            let start = start_of_pattern(text);
            // A chat puts code that is inside a sentence between single backticks.
            let length = if text[..start].ends_with('`') && rle::is_header(&text[start..]) {
                text[start..].find('`')
            } else {
                None
            };
            start..length.map_or(text.len(), |length| start + length)
        }
    }
}

fn lead_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LEAD_BYTES)]
}

fn start_of_pattern(text: &str) -> usize {
    let lead = lines(lead_of(text));
    // Whatever stands before a banner is not a part of the pattern.
    if let Some(banner) = lead.clone().find(|line| starts_pattern(line)).filter(|line| has_banner(line)) {
        let before = lines(&text[..offset_in(text, banner)]);
        return before.filter(|line| !line.starts_with('#')).last().map_or(0, |line| end_of(text, line));
    }
    // A header in a sentence counts only if cells follow it at once.
    let before_cells = lead.clone().take_while(|line| !starts_pattern(line));
    for (line, next) in before_cells.zip(lead.clone().skip(1).chain([""])) {
        let has_cells = |header: &&str| header.contains(['$', '!']) || !next.is_empty() && !is_words(next);
        if let Some(header) = header_after_words(line).filter(has_cells) {
            return offset_in(text, header);
        }
    }
    let mut start = 0;
    for line in lead {
        if is_words(line) {
            start = end_of(text, line);
        } else if !is_comment(line) || line.len() > 1 && picture::is_row_of_hashes(line) {
            let is_known = picture::is_row(line) || is_coordinates(line) || line.contains(['$', '!']);
            return if is_known || line.bytes().all(|byte| byte.is_ascii_alphanumeric()) { start } else { 0 };
        }
    }
    0
}

/// Returns the length of a pattern's text without the words that follow its last cells.
pub fn length_without_last_words(text: &str) -> usize {
    let mut last_lines = text.rsplit(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    last_lines.find(|line| !is_words(line)).map_or(text.len(), |line| end_of(text, line))
}

/// Tells whether the text around a pattern has another.
pub fn has_pattern(around: &str) -> bool {
    let is_picture = |line: &&str| picture::is_row(line) && line.contains('.') && line.contains(['O', 'o', '*', '#']);
    let mut pieces = lines(around).flat_map(|line| line.split([']', '[', '`', '>', '<'])).map(str::trim);
    pieces.any(|piece| rle::is_header(piece) || piece.contains('$') && rle::is_cells(piece) || piece == "M2")
        || lines(around).filter(is_picture).count() > 1
}
