//! Finds a rule file that stands in the same text as a pattern, after it or before it.

use std::borrow::Cow;

use tessera_core::text::all_lines;

use super::source::{lines, offset_in};
use super::surroundings::{FENCES, has_banner, is_words, starts_pattern};
use crate::rle;
use crate::rule::file::{self, HEADING};

/// In a macrocell file, each line of the rule is a comment that starts with this. Golly would refuse any other.
pub const COMMENT_MARK: &str = "#|";
/// A post may have several rules, of which this many are looked at.
const MAX_RULES: usize = 8;
/// The search for a rule gives up after its heading has been mentioned this often in other lines.
const MAX_MENTIONS: usize = 100;

pub struct AttachedRule {
    pub rule: String,
    pub lines_before: usize,
    /// This is the whole text with the rule's lines left blank, so that every other line keeps its number.
    pub rest: String,
}

impl AttachedRule {
    fn pattern_lines(&self) -> impl Iterator<Item = &str> {
        let pieces = lines(&self.rest).flat_map(|line| [line, line.rsplit([']', '`', '>']).next().unwrap_or(line)]);
        pieces.map(str::trim).filter(|piece| starts_pattern(piece))
    }

    pub fn has_pattern(&self) -> bool {
        self.pattern_lines().next().is_some()
    }

    fn header_names(&self, rule: &str) -> bool {
        let mut words = self.pattern_lines().take(1).flat_map(|header| header.split(['=', ':', ',', ' ']));
        file::name_in(rule).is_ok_and(|name| words.any(|word| word.eq_ignore_ascii_case(name)))
    }
}

/// Returns where a rule starts, with any fence that opens its block of code, and the fence that closes that.
fn opening(text: &str, heading: usize) -> Option<(usize, Option<&'static str>)> {
    let before = text[..heading].trim_end();
    let has_fence = |(open, close): &(&str, &str)| {
        before.ends_with(open) && (open != close || before.matches(open).count() % 2 == 1)
    };
    // A paste may have lost the line break after a pattern's end.
    let follows_pattern = || before.ends_with('!') && before.rsplit(['\n', '\r']).take(1).all(|it| !it.contains('#'));
    match FENCES.into_iter().find(has_fence) {
        Some((open, close)) => Some((before.len() - open.len(), Some(close))),
        None if before.is_empty() || text[before.len()..heading].contains(['\n', '\r']) || follows_pattern() => {
            Some((heading, None))
        }
        None => None,
    }
}

fn starts_transitions(line: &str) -> bool {
    line.starts_with("@TABLE") || line.starts_with("@TREE")
}

/// Returns the rest of a line from its first fence on. Comments and the rows of icons may be decorated with tildes.
fn from_fence(line: &str) -> Option<&str> {
    let bare = line.split(['#', '"']).next().unwrap_or_default();
    let find =
        |(open, close)| if open == close { [bare.find(open), None] } else { [line.find(open), line.find(close)] };
    FENCES.into_iter().flat_map(find).flatten().min().map(|at| &line[at..])
}

/// Tells a sentence that follows a table from a last transition, even from a faulty one.
fn is_sentence(line: &str, rule: &str) -> bool {
    let first = line.split([' ', '\t', ',', ':', '=']).next().unwrap_or_default();
    line.starts_with(char::is_alphabetic)
        && is_words(line)
        && line.matches(',').count() < 3
        && !["var", "n_states", "neighborhood", "symmetries"].contains(&first)
        && !lines(rule).filter_map(|line| line.strip_prefix("var")).any(|it| it.trim_start().starts_with(first))
}

/// Returns the length of the rule that a text starts with. It ends at a fence, or above the next pattern or rule.
fn rule_length(text: &str) -> usize {
    const MAX_SENTENCES: usize = 50;
    let up_to = |part: Option<&str>, whole: &str| part.map_or(whole.len(), |part| offset_in(whole, part));
    // The description comes before the transitions. It is free text, and may have patterns and fences of its own.
    let start = lines(text).find(|line| starts_transitions(line)).map_or(0, |line| offset_in(text, line));
    let is_formula = |line: &str| rle::is_header(line) && !line.contains(',');
    let is_next =
        |line: &&str| has_banner(line) && !is_formula(line) || !line.starts_with('#') && line.contains(HEADING);
    let next = lines(&text[start..]).skip(1).find(is_next);
    let text = &text[..up_to(next.map(|line| from_fence(line).unwrap_or(line)), text)];
    let is_heading = |line: &&str| line.strip_prefix('@').is_some_and(|it| it.starts_with(char::is_uppercase));
    let last_section = &text[up_to(lines(text).filter(is_heading).last(), text)..];
    let mut end = up_to(lines(last_section).find_map(from_fence), text);

    let backwards = |end: usize| text[..end].rsplit(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    if next.is_some_and(has_banner) {
        let is_own_comment = |line: &&str| ["#C", "#N", "#O", "#c"].iter().any(|mark| line.starts_with(mark));
        let own_comments = backwards(end).take_while(|line| line.starts_with('#')).filter(is_own_comment);
        end = up_to(own_comments.last(), &text[..end]);
    }
    if starts_transitions(last_section) {
        let sentences = backwards(end).take(MAX_SENTENCES).take_while(|line| is_sentence(line, text));
        end = up_to(sentences.last(), &text[..end]);
    }
    end
}

fn split_first(text: &str) -> Option<AttachedRule> {
    let headings = text.match_indices('@').map(|(at, _)| at).filter(|&at| text[at..].starts_with(HEADING));
    let (heading, (start, close)) = headings.take(MAX_MENTIONS).find_map(|at| Some((at, opening(text, at)?)))?;
    let mut end = heading + rule_length(&text[heading..]);
    let rule = text[heading..end].trim_end().into();
    end += close.filter(|close| text[end..].starts_with(close)).map_or(0, str::len);
    let blank = "\n".repeat(all_lines(&text[start..end]).count() - 1);
    let lines_before = all_lines(&text[..heading]).count() - 1;
    Some(AttachedRule { rule, lines_before, rest: [&text[..start], &blank, &text[end..]].concat() })
}

fn uncommented(text: &str) -> Cow<'_, str> {
    let mark = format!("\n{COMMENT_MARK}");
    match text.find(&format!("{mark}{HEADING}")) {
        Some(at) => [&text[..at], &text[at..].replace(&mark, "\n")].concat().into(),
        None => text.into(),
    }
}

/// Of several rules, this returns the one that the pattern's header names, or else the first.
pub fn split(text: &str) -> Option<AttachedRule> {
    if !text.contains('@') {
        return None;
    }
    let mut found = split_first(&uncommented(text))?;
    let mut others = Vec::new();
    while let Some(other) = (others.len() + 1 < MAX_RULES).then(|| split_first(&found.rest)).flatten() {
        found.rest = other.rest;
        others.push((other.rule, other.lines_before));
    }
    if !found.header_names(&found.rule)
        && let Some(named) = others.into_iter().find(|(rule, _)| found.header_names(rule))
    {
        (found.rule, found.lines_before) = named;
    }
    Some(found)
}
