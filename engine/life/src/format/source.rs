//! Holds the text of a file while it is read, and what its headers have said so far.

use tessera_core::text::excerpt;

use super::{Pattern, ReadError};
use crate::rule::Rule;
use crate::runner::{Board, MAX_GENERATION};
use crate::tree::{BuildError, Store, Tree};
use crate::{ParseError, Rect};

pub struct SourceText<'a> {
    pub text: &'a str,
    forced_rule: Option<Rule>,
    stated_rule: Option<Rule>,
    /// Rules such as LifeHistory use extra states to mark where cells have been. Their odd states are alive.
    has_history: bool,
    generation: u128,
    name: Option<&'a str>,
}

/// Yields the lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    all_lines(text).map(str::trim).filter(|line| !line.is_empty())
}

/// Lines may end in LF, CRLF or CR.
pub fn all_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Makes an error at the start of `part`, which is a slice of `text`.
pub fn error_at(text: &str, part: &str, cause: impl Into<String>) -> ParseError {
    ParseError::at(text, (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize), cause)
}

pub fn unexpected(text: &str, rest: &str) -> ParseError {
    error_at(text, rest, format!("unexpected \"{}\"", excerpt(&rest.chars().take(1).collect::<String>())))
}

impl<'a> SourceText<'a> {
    pub fn new(text: &'a str, forced_rule: Option<Rule>) -> Self {
        Self { text, forced_rule, stated_rule: None, has_history: false, generation: 0, name: None }
    }

    pub fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        lines(self.text)
    }

    /// Tells whether text that looks like plaintext is really RLE without a header.
    pub fn has_rle_marks(&self) -> bool {
        self.lines().take(50).any(|line| !line.starts_with(['#', '!']) && line.contains(['$', '!', '=']))
    }

    pub fn error(&self, part: &str, cause: impl Into<String>) -> ReadError {
        error_at(self.text, part, cause).into()
    }

    pub fn build_error(&self, part: &str, error: BuildError) -> ReadError {
        self.error(part, error.to_string())
    }

    pub fn rule(&self) -> Rule {
        self.forced_rule.or(self.stated_rule).unwrap_or_default()
    }

    /// `part` is where the rule stands in the file.
    pub fn set_rule(&mut self, part: &str, spelling: &str) -> Result<(), ReadError> {
        let cells = spelling.split(':').next().unwrap_or_default().trim();
        self.has_history = cells.ends_with("History") || cells.ends_with("Super");
        match spelling.parse::<Rule>() {
            Ok(rule) => self.stated_rule = Some(rule),
            Err(_) if self.forced_rule.is_some() => {}
            Err(error) => return Err(ReadError::Rule(error_at(self.text, part, error.to_string()))),
        }
        Ok(())
    }

    pub fn set_generation(&mut self, digits: &str) -> Result<(), ReadError> {
        let generation = digits.replace(',', "").parse().ok().filter(|&generation| generation <= MAX_GENERATION);
        self.generation =
            generation.ok_or_else(|| self.error(digits, "the generation is not a number from 0 to 2^120"))?;
        Ok(())
    }

    pub fn set_name(&mut self, name: &'a str) {
        self.name = self.name.or(Some(name.trim()).filter(|name| !name.is_empty()));
    }

    /// Translates a state of the file into a state of the rule, or says why it cannot.
    pub fn state(&self, state: u8) -> Result<u8, String> {
        let states = self.rule().states();
        match state {
            _ if self.has_history => Ok(state % 2),
            _ if u16::from(state) < states => Ok(state),
            _ if self.forced_rule.is_some() => Ok(0),
            _ => Err(format!("a cell is in state {state}, and the rule {} has only {states} states", self.rule())),
        }
    }

    /// Tells whether cells should be centred if the file does not say where they are.
    pub fn should_centre(&self) -> bool {
        self.rule().grid.is_bounded()
    }

    /// Moves the cells to the middle of a bounded grid. This is for formats that state no position and no size.
    pub fn centre(&self, store: &mut Store, tree: Tree) -> Result<Tree, ReadError> {
        let middle = store.bounds(tree).filter(|_| self.should_centre()).map(Rect::centre);
        Ok(store.moved(tree, -middle.unwrap_or_default())?)
    }

    pub fn finish(self, store: &mut Store, tree: Tree) -> Result<Pattern, ReadError> {
        let rule = self.rule();
        let inside = store.cropped(tree, rule.grid.area())?;
        if inside != tree && self.forced_rule.is_none() {
            return Err(self.error(self.text, format!("some cells lie outside the grid of the rule {rule}")));
        }
        let name = self.name.map(|name| name.chars().filter(|it| !it.is_control()).take(100).collect());
        let board = Board { tree: inside, generation: self.generation, rule };
        Ok(Pattern { board, name, has_own_rule: self.stated_rule.is_some() })
    }
}
