//! Holds the text of a file while it is read, and what its headers have said so far.

use std::ops::Range;

use tessera_core::text::{all_lines, excerpt};

use super::notes::{DescriptionBuilder, Note, is_comment};
use super::parsed::{Cells, ParsedPattern};
use super::script::Script;
use super::{Progress, ReadError, Warning, mentions, surroundings};
use crate::rule::{Marks, Rule, RuleFiles};
use crate::runner::MAX_GENERATION;
use crate::tree::BuildError;
use crate::{Cause, ParseError};

const MAX_WARNINGS: usize = 5;
const MAX_CHECKED_WORDS: usize = 100_000;

pub struct SourceText<'a> {
    /// The text runs from the start of the file, which errors count their lines from, to the end of the pattern.
    pub text: &'a str,
    whole_text: &'a str,
    /// The pattern and its own comment lines begin here.
    start: usize,
    /// The pattern will run under this rule: the one that is forced, or else the one that is stated.
    rule: Rule,
    is_rule_forced: bool,
    stated_rule: Option<Rule>,
    /// This is true once the file has named a rule, even one that is not supported.
    has_named_rule: bool,
    rule_files: RuleFiles,
    progress: Progress,
    has_left_out_cells: bool,
    generation: u128,
    description: DescriptionBuilder,
    warnings: Vec<Warning>,
}

/// Yields the lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    all_lines(text).map(str::trim).filter(|line| !line.is_empty())
}

/// Returns where `part`, which is a slice of `text`, starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize)
}

/// Makes an error at the start of `part`, which is a slice of `text`.
pub fn error_at(text: &str, part: &str, cause: Cause) -> ParseError {
    ParseError::at(text, offset_in(text, part), cause)
}

pub fn unexpected(text: &str, rest: &str) -> ParseError {
    error_at(text, rest, Cause::Unexpected { text: excerpt(&rest.chars().take(1).collect::<String>()) })
}

impl<'a> SourceText<'a> {
    pub fn new(
        whole_text: &'a str,
        pattern: Range<usize>,
        forced_rule: Option<Rule>,
        rule_files: RuleFiles,
        progress: Progress,
    ) -> Self {
        Self {
            text: &whole_text[..pattern.end],
            whole_text,
            start: pattern.start,
            is_rule_forced: forced_rule.is_some(),
            rule: forced_rule.unwrap_or_default(),
            stated_rule: None,
            has_named_rule: false,
            rule_files,
            progress,
            has_left_out_cells: false,
            generation: 0,
            description: DescriptionBuilder::default(),
            warnings: Vec::new(),
        }
    }

    /// Returns what comes before the pattern, such as the words of a forum post.
    pub fn preamble(&self) -> &'a str {
        &self.text[..self.start]
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.start..]
    }

    pub fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        lines(self.body())
    }

    /// Ends the pattern where a part of its text starts.
    pub fn end_before(&mut self, part: &str) {
        self.text = &self.text[..offset_in(self.text, part)];
    }

    /// This is for the formats that have no mark at their end.
    pub fn end_before_last_words(&mut self) {
        self.end_before(&self.body()[surroundings::length_without_last_words(self.body())..]);
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn error(&self, part: &str, cause: Cause) -> ReadError {
        error_at(self.text, part, cause).into()
    }

    pub fn build_error(&self, part: &str, error: BuildError) -> ReadError {
        self.error(part, Cause::Build(error))
    }

    /// Notes that reading has come to a part of the text, and pauses if it is time to.
    pub async fn reach(&self, part: &str) {
        if self.progress.is_pause_due(offset_in(self.text, part), self.text.len()) {
            self.progress.pause().await;
        }
    }

    pub fn has_forced_rule(&self) -> bool {
        self.is_rule_forced
    }

    /// Of several rules in a file, the first that is set counts. `part` is where the rule stands in the file.
    pub fn set_rule(&mut self, part: &str, spelling: &str) -> Result<(), ReadError> {
        if std::mem::replace(&mut self.has_named_rule, true) {
            self.warn_unless_used(spelling);
            return Ok(());
        }
        match Rule::parse_with(spelling, &self.rule_files) {
            Ok(rule) if self.is_rule_forced => self.stated_rule = Some(rule),
            Ok(rule) => (self.rule, self.stated_rule) = (rule.clone(), Some(rule)),
            Err(_) if self.is_rule_forced => {}
            Err(error) => return Err(ReadError::Rule(error_at(self.text, part, Cause::Rule(error)))),
        }
        Ok(())
    }

    fn warn_unless_used(&mut self, spelling: &str) {
        let used = self.rule.clone();
        let is_used = spelling.parse().is_ok_and(|named: Rule| named == used || named == used.on_plane());
        if !is_used && !self.is_rule_forced && spelling != used.to_string() {
            self.warn(Warning::RuleNotUsed { named: excerpt(spelling), used: used.to_string() });
        }
    }

    pub fn set_generation(&mut self, digits: &str) -> Result<(), ReadError> {
        let generation = digits.replace(',', "").parse().ok().filter(|&generation| generation <= MAX_GENERATION);
        self.generation = generation.ok_or_else(|| self.error(digits, Cause::BadGeneration))?;
        Ok(())
    }

    /// Reads the pattern's own comment lines, together with the notes in its preamble. It must come before the cells.
    pub fn read_notes(&mut self, own_lines: impl Iterator<Item = &'a str>) -> Result<(), ReadError> {
        let preamble = lines(self.preamble()).map(surroundings::without_fence);
        let (comments, words): (Vec<_>, Vec<_>) = preamble.partition(|line| is_comment(line));
        for line in comments.into_iter().chain(own_lines) {
            // Plaintext has no other mark for a comment that begins as its rule does.
            let may_be_rule = !(self.has_named_rule && line.starts_with("! "));
            match Note::of(line) {
                Note::Rule(spelling) if may_be_rule && is_meant_as_rule(spelling) => {
                    self.set_rule(spelling, spelling)?;
                }
                Note::Rule(_) => self.description.add(Note::Comment(line[1..].trim_start())),
                note => self.description.add(note),
            }
        }
        for line in words {
            match Note::labelled(line) {
                Note::Rule(spelling) if is_meant_as_rule(spelling) => self.set_rule(spelling, spelling)?,
                note @ (Note::Name(_) | Note::Author(_)) => self.description.add(note),
                _ if mentions::is_bare_rule(line) => self.set_rule(line, line)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads comment lines that come too late to set the rule.
    pub fn read_late_notes(&mut self, lines: impl Iterator<Item = &'a str>) {
        for line in lines {
            match Note::of(line) {
                Note::Rule(spelling) if is_meant_as_rule(spelling) => self.warn_unless_used(spelling),
                note => self.description.add(note),
            }
        }
    }

    /// Translates a state of the file into a state of the rule, or says why it cannot.
    pub fn state(&mut self, state: u8) -> Result<u8, Cause> {
        let marks: Option<Marks> = self.stated_rule.as_ref().and_then(Rule::marks);
        let is_possible = marks.is_none_or(|marks| u16::from(state) < marks.states());
        match self.rule.adopt_state(state, marks).filter(|_| is_possible) {
            Some(state) => Ok(state),
            None if self.is_rule_forced => {
                self.has_left_out_cells = true;
                Ok(0)
            }
            None => Err(Cause::StateNotInRule { state, rule: self.rule.to_string(), states: self.rule.states() }),
        }
    }

    /// Tells whether cells should be centred if the file does not say where they are.
    pub fn should_centre(&self) -> bool {
        self.rule.grid.is_bounded()
    }

    /// Warns of whatever the comments, and the text around the pattern, ask for in vain.
    fn check_words(&mut self, comments: &[String]) {
        let around = [self.preamble(), &self.whole_text[self.text.len()..]];
        let texts = || comments.iter().map(String::as_str).chain(around);
        let words = || texts().flat_map(str::split_whitespace).take(MAX_CHECKED_WORDS);
        if around.into_iter().any(surroundings::has_pattern) {
            self.warn(Warning::MorePatterns);
        }
        if !self.has_named_rule
            && let Some(rule) = mentions::other_rule(words())
        {
            self.warn_unless_used(&rule.to_string());
        }
        if let Some(file) = self.rule_files.attached.clone().filter(|_| !self.has_named_rule) {
            self.warn_unless_used(file.name());
        }
        if let Some(command) = Script::read(texts()).cell_command {
            self.warn(Warning::NotFollowed(command.into()));
        }
    }

    pub fn finish(mut self, cells: Cells) -> ParsedPattern {
        if self.has_left_out_cells {
            self.warn(Warning::CellsLeftOut);
        }
        if self.description.is_overfull() {
            self.warn(Warning::LongComments);
        }
        let description = std::mem::take(&mut self.description).finish();
        self.check_words(&description.comments);
        let Self { generation, rule, is_rule_forced, stated_rule: own_rule, warnings, .. } = self;
        ParsedPattern { cells, generation, rule, is_rule_forced, own_rule, description, warnings }
    }
}

/// Tells a rule, even one that is not supported, from a sentence that follows the same label.
fn is_meant_as_rule(text: &str) -> bool {
    !text.contains(' ') || text.contains('/') || text.parse::<Rule>().is_ok()
}
