//! Reads Golly's `.rule` files. A file has sections that start with `@`: its name, a table or a tree of transitions,
//! and the colours and names of its states.

mod error;
mod settings;
mod symmetry;
mod table;
mod table_text;
mod tree;

use std::fmt;
use std::sync::Arc;

use tessera_core::record::MAX_NAME_CHARS;
use tessera_core::text::{all_lines, plain_line};

use super::Rgb;
use table::TransitionTable;
use tree::TransitionTree;

pub use error::{FileCause, FileError};

pub const MAX_BYTES: usize = 4 << 20;
pub const HEADING: &str = "@RULE";
const MAX_STATE_NAME_CHARS: usize = 40;

/// These files are built in, each under the name that it states.
/// A name that Golly has too must stand for the same states and transitions.
pub const BUILT_IN: [(&str, &str); 5] = [
    ("WireWorld", include_str!("built_in/WireWorld.rule")),
    ("Langtons-Loops", include_str!("built_in/Langtons-Loops.rule")),
    ("Ant", include_str!("built_in/Ant.rule")),
    ("Banks-I", include_str!("built_in/Banks-I.rule")),
    ("Sandpile", include_str!("built_in/Sandpile.rule")),
];

/// A line has its number, and its text without the comment and the blanks around it.
type Line<'a> = (usize, &'a str);

enum Transitions {
    Table(TransitionTable),
    Tree(TransitionTree),
}

pub struct RuleFile {
    name: String,
    text: String,
    transitions: Transitions,
    colours: Vec<Rgb>,
    state_names: Vec<String>,
}

/// Tells whether a rule file can have this name, which must also serve as that of a file and of a record.
pub fn is_name(name: &str) -> bool {
    let is_allowed = |letter: char| !letter.is_control() && !letter.is_whitespace() && !"/\\:,".contains(letter);
    name.chars().all(is_allowed) && name.chars().count() <= MAX_NAME_CHARS && name.contains(char::is_alphanumeric)
}

pub(super) fn built_in(name: &str) -> Option<Arc<RuleFile>> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    RuleFile::parse(text).ok().map(Arc::new)
}

pub(super) fn is_built_in(file: &RuleFile) -> bool {
    BUILT_IN.iter().any(|(_, text)| *text == file.text)
}

/// Yields the lines that have more than a comment.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let without_comments = all_lines(text).map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(without_comments).filter(|(_, line)| !line.is_empty())
}

/// Returns the name that a file states, without reading the rest of it.
pub fn name_in(text: &str) -> Result<&str, FileError> {
    if text.len() > MAX_BYTES {
        return Err(FileError { line: 1, cause: FileCause::TooLarge });
    }
    let (line, first) = lines(text).next().unwrap_or((1, ""));
    let name = first.strip_prefix(HEADING).and_then(|rest| rest.split_whitespace().next());
    name.filter(|name| is_name(name)).ok_or(FileError { line, cause: FileCause::BadName })
}

/// Returns the heading and the lines of the first section that has one of some headings.
fn section<'a>(text: &'a str, headings: &[&str]) -> Option<(Line<'a>, impl Iterator<Item = Line<'a>> + use<'a>)> {
    let mut lines = lines(text);
    let heading = lines.find(|(_, line)| line.split_whitespace().next().is_some_and(|it| headings.contains(&it)))?;
    Some((heading, lines.take_while(|(_, line)| !line.starts_with('@'))))
}

/// A state without a colour gets one of a gradient from red to yellow, as in Golly.
fn read_colours(text: &str, states: u16) -> Vec<Rgb> {
    let gradient = |from: Rgb, to: Rgb| {
        let last = i32::from(states).max(3) - 2;
        let between =
            move |step, at: usize| i32::from(from[at]) + (i32::from(to[at]) - i32::from(from[at])) * step / last;
        (0..i32::from(states) - 1).map(move |step| [0, 1, 2].map(|at| between(step, at) as u8))
    };
    let mut colours: Vec<Rgb> = [[48; 3]].into_iter().chain(gradient([255, 0, 0], [255, 255, 0])).collect();
    for (_, line) in section(text, &["@COLORS"]).into_iter().flat_map(|(_, lines)| lines) {
        let words = line.split([' ', '\t', ',', '=']).filter(|word| !word.is_empty());
        match *words.map_while(|word| word.parse().ok()).collect::<Vec<u8>>() {
            [a, b, c, d, e, f, ..] => drop(colours.splice(1.., gradient([a, b, c], [d, e, f]))),
            [state, red, green, blue, ..] if u16::from(state) < states => {
                colours[usize::from(state)] = [red, green, blue]
            }
            _ => {}
        }
    }
    colours
}

fn read_state_names(text: &str, states: u16) -> Vec<String> {
    let mut names = vec![String::new(); states.into()];
    for (_, line) in section(text, &["@NAMES"]).into_iter().flat_map(|(_, lines)| lines) {
        let Some((state, name)) = line.split_once(char::is_whitespace) else { continue };
        if let Some(place) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *place = plain_line(name.trim()).chars().take(MAX_STATE_NAME_CHARS).collect();
        }
    }
    names
}

impl RuleFile {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let name = name_in(text)?;
        let ((line, heading), body) =
            section(text, &["@TABLE", "@TREE"]).ok_or(FileError { line: 1, cause: FileCause::NoTransitions })?;
        let transitions = if heading.starts_with("@TABLE") {
            Transitions::Table(table_text::read(line, body)?)
        } else {
            Transitions::Tree(TransitionTree::read(line, body)?)
        };
        let states = match &transitions {
            Transitions::Table(table) => table.states(),
            Transitions::Tree(tree) => tree.states(),
        };
        let file = Self {
            name: name.into(),
            text: all_lines(text).collect::<Vec<_>>().join("\n"),
            transitions,
            colours: read_colours(text, states),
            state_names: read_state_names(text, states),
        };
        if file.next(&[0; 9]) == 0 { Ok(file) } else { Err(FileError { line, cause: FileCause::FillsSpace }) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn states(&self) -> u16 {
        self.colours.len() as u16
    }

    pub fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    /// A state that the file does not name has an empty name.
    pub fn state_names(&self) -> &[String] {
        &self.state_names
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(&self.transitions, Transitions::Table(table) if table.is_hexagonal())
    }

    /// `block` has the states of a cell and of its neighbours, in reading order. All must be states of this rule.
    pub fn next(&self, block: &[u8; 9]) -> u8 {
        match &self.transitions {
            Transitions::Table(table) => table.next(block),
            Transitions::Tree(tree) => tree.next(block),
        }
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl Eq for RuleFile {}

impl fmt::Debug for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("RuleFile").field(&self.name).finish()
    }
}
