//! Reads the lines of a pattern file that are not cells. Each is a note, and together they make a description.

use tessera_core::text::plain_line;

use super::coordinate_list::coordinates;
use super::source::lines;
use super::surroundings::starts_pattern;
use crate::{Description, rle};

const MAX_DESCRIPTION_BYTES: usize = 256 << 10;
/// Golly reads at most 10,000 bytes as one line, so a longer comment is broken into several.
const MAX_LINE_CHARS: usize = 2000;

#[derive(Clone, Copy)]
pub enum Note<'a> {
    Name(&'a str),
    Author(&'a str),
    Comment(&'a str),
    Rule(&'a str),
    /// The line means something to one format's reader, as a banner or a position does.
    Directive,
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

pub fn after_prefix<'a>(line: &'a str, prefix: &str) -> Option<&'a str> {
    line.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// Yields each `#` with the rest of its line. It is much quicker than going through the lines of a large file.
pub fn hash_comments(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let from_hash = &text[text.find('#')?..];
        let (comment, rest) = from_hash.split_at(from_hash.find(['\n', '\r']).unwrap_or(from_hash.len()));
        text = rest;
        Some(comment.trim_end())
    })
}

impl<'a> Note<'a> {
    /// Reads a trimmed line. One that has no comment mark is a comment as it stands.
    pub fn of(line: &'a str) -> Self {
        match (line.strip_prefix('#'), line.strip_prefix('!')) {
            (Some(rest), _) => Self::after_hash(rest),
            (_, Some(rest)) => Self::labelled(rest.strip_prefix(' ').unwrap_or(rest)),
            _ => Self::Comment(line),
        }
    }

    /// Reads a text that may start with a label, as in `Name: Glider`.
    pub fn labelled(text: &'a str) -> Self {
        let Some((label, value)) = text.split_once([':', '=']).filter(|(_, value)| !value.trim().is_empty()) else {
            return Self::Comment(text);
        };
        match label.trim_end().to_ascii_lowercase().as_str() {
            "name" => Self::Name(value.trim()),
            "author" => Self::Author(value.trim()),
            "rule" => Self::Rule(value.trim()),
            _ => Self::Comment(text),
        }
    }

    fn after_hash(rest: &'a str) -> Self {
        let (mark, text) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        let value = text.trim();
        match mark {
            "N" | "n" => Self::Name(value),
            "O" | "o" => Self::Author(value),
            "" | "C" | "c" => Self::Comment(text),
            "D" | "d" => match Self::labelled(text) {
                Self::Rule(_) => Self::Comment(text),
                note => note,
            },
            "CXRLE" | "G" => Self::Directive,
            // In XLife's files, both letters give a position.
            "P" | "R" if value.is_empty() || coordinates(value).is_some() => Self::Directive,
            "R" | "r" if !value.is_empty() => Self::Rule(value),
            _ if mark.eq_ignore_ascii_case("life") && value.starts_with("1.") => Self::Directive,
            _ if mark.eq_ignore_ascii_case("rule") && !value.is_empty() && !value.starts_with(['=', ':']) => {
                Self::Rule(value)
            }
            _ => match (Self::labelled(rest), rest.strip_prefix(['R', 'r'])) {
                (Self::Comment(_), Some(rule)) if value.is_empty() && rule.contains('/') => Self::Rule(rule),
                (note, _) => note,
            },
        }
    }
}

#[derive(Default)]
pub struct DescriptionBuilder {
    description: Description,
    bytes: usize,
}

impl DescriptionBuilder {
    /// A second name or author becomes a comment.
    pub fn add(&mut self, note: Note) {
        let (Note::Name(text) | Note::Author(text) | Note::Comment(text)) = note else { return };
        let room = MAX_DESCRIPTION_BYTES.saturating_sub(self.bytes);
        self.bytes += text.len() + 1;
        let line = plain_line(&text[..text.floor_char_boundary(room)]);
        let mut line = line.trim_end();
        let Description { name, author, comments } = &mut self.description;
        let is_short = line.chars().count() <= MAX_LINE_CHARS;
        match note {
            _ if room == 0 => {}
            Note::Name(_) if name.is_empty() && is_short => *name = line.trim_start().into(),
            Note::Author(_) if author.is_empty() && is_short => *author = line.trim_start().into(),
            Note::Comment(_) if line.is_empty() && !comments.is_empty() => comments.push(String::new()),
            _ => {
                while !line.is_empty() {
                    let end = line.char_indices().nth(MAX_LINE_CHARS).map_or(line.len(), |(at, _)| at);
                    comments.push(line[..end].trim_end().into());
                    line = &line[end..];
                }
            }
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.bytes > MAX_DESCRIPTION_BYTES
    }

    pub fn finish(mut self) -> Description {
        while self.description.comments.pop_if(|comment| comment.is_empty()).is_some() {}
        self.description
    }
}

/// Returns the notes among and after the cells of RLE that has been read to its end. The flag is set if another pattern
/// follows, whose notes are not this one's.
pub fn late_rle_notes<'a>(reader: &rle::Reader<'a>) -> (impl Iterator<Item = &'a str> + use<'a>, bool) {
    let after_end = reader.after_end().unwrap_or_default();
    let has_more_patterns = lines(after_end).any(starts_pattern);
    let has_words = |line: &&str| line.starts_with('#') || line.contains(char::is_alphanumeric);
    let trailing = lines(if has_more_patterns { "" } else { after_end }).filter(has_words);
    (hash_comments(reader.cells()).chain(trailing), has_more_patterns)
}

/// Reads only the description of some RLE.
pub fn describe_rle(text: &str) -> Description {
    let mut builder = DescriptionBuilder::default();
    if let Ok(mut reader) = rle::Reader::new(text) {
        while reader.next().is_some() {}
        for line in hash_comments(reader.before_cells()).chain(late_rle_notes(&reader).0) {
            builder.add(Note::of(line));
        }
    }
    builder.finish()
}
