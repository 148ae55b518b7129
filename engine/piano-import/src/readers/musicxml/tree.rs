//! This module parses XML into a flat tree of bounded size that borrows its text. It fetches nothing outside the text,
//! and expands no entities that the file defines.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::errors::Error;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, Event};

use crate::readers::ImportError;

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 4_000_000;

struct Node<'a> {
    /// The tag holds the element's name and attributes.
    tag: &'a str,
    text: Cow<'a, str>,
    name_bytes: u32,
    /// The size counts this node and all the nodes below it.
    size: u32,
}

/// The nodes are in the order in which their elements open. There is at least one.
pub struct Tree<'a>(Vec<Node<'a>>);

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: &'a Node<'a>,
    below: &'a [Node<'a>],
}

fn resolve(reference: &BytesRef) -> Cow<'static, str> {
    let by_number = reference.resolve_char_ref().ok().flatten().map(|letter| letter.to_string().into());
    by_number.unwrap_or_else(|| resolve_xml_entity(reference).unwrap_or("\u{fffd}").into())
}

impl<'a> Node<'a> {
    fn append(&mut self, text: Cow<'a, str>) {
        if self.text.is_empty() {
            self.text = text;
        } else {
            self.text.to_mut().push_str(&text);
        }
    }
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str) -> Result<Self, ImportError> {
        let line = |at: u64| 1 + text.bytes().take(at as usize).filter(|&byte| byte == b'\n').count() as u32;
        let mut reader = Reader::from_str(text);
        reader.config_mut().allow_dangling_amp = true;
        let mut nodes: Vec<Node> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        while nodes.is_empty() || !open.is_empty() {
            let event = reader.read_event().map_err(|error| match error {
                Error::Syntax(_) if !text.trim_end().ends_with('>') => ImportError::CutShort,
                _ => ImportError::BadXml { line: line(reader.error_position()) },
            })?;
            let at = reader.buffer_position();
            let count = nodes.len();
            // Only an element without children has text that matters.
            let leaf = nodes.last_mut().filter(|_| open.last().is_some_and(|index| index + 1 == count));
            match (event, leaf) {
                (Event::Start(_) | Event::Empty(_), _) if open.len() >= MAX_DEPTH || count >= MAX_ELEMENTS => {
                    return Err(ImportError::TooComplex { line: line(at) });
                }
                (ref event @ (Event::Start(ref start) | Event::Empty(ref start)), _) => {
                    let is_open = matches!(event, Event::Start(_));
                    let end = (at as usize).saturating_sub(if is_open { ">".len() } else { "/>".len() });
                    let tag = text.get(end.saturating_sub(start.len())..end).unwrap_or_default();
                    nodes.push(Node { tag, text: "".into(), name_bytes: start.name().0.len() as u32, size: 1 });
                    if is_open {
                        open.push(count);
                    }
                }
                (Event::End(_), _) => {
                    if let Some(index) = open.pop() {
                        nodes[index].size = (count - index) as u32;
                    }
                }
                (Event::Text(words), Some(leaf)) => leaf.append(words.into_inner()),
                (Event::CData(words), Some(leaf)) => leaf.append(words.into_inner()),
                (Event::GeneralRef(reference), Some(leaf)) => leaf.append(resolve(&reference)),
                (Event::DocType(rules), _) if rules.contains("<!ENTITY") => return Err(ImportError::Entities),
                (Event::Eof, _) => return Err(ImportError::CutShort),
                _ => {}
            }
        }
        Ok(Self(nodes))
    }

    pub fn root(&self) -> Element<'_> {
        Element { node: &self.0[0], below: &self.0[1..] }
    }
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        self.node.tag.get(..self.node.name_bytes as usize).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.node.text.trim()
    }

    /// Returns an attribute's value as it is written, without resolving its entities.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = Attributes::new(self.node.tag, self.node.name_bytes as usize);
        // The check for repeated names takes quadratic time.
        match attributes.with_checks(false).map_while(Result::ok).find(|attribute| attribute.key.0 == name)?.value {
            Cow::Borrowed(value) => Some(value.trim()),
            Cow::Owned(_) => None,
        }
    }

    pub fn id(self) -> &'a str {
        self.attribute("id").unwrap_or_default()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = self.below;
        std::iter::from_fn(move || {
            let (node, after) = rest.split_first()?;
            let below;
            (below, rest) = after.split_at_checked(node.size as usize - 1)?;
            Some(Self { node, below })
        })
    }

    /// Returns the children that have this name.
    pub fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Self> {
        self.children_named(name).next()
    }

    pub fn has(self, name: &'static str) -> bool {
        self.child(name).is_some()
    }

    pub fn text_of(self, name: &'static str) -> &'a str {
        self.child(name).map_or("", Self::text)
    }

    pub fn number<T: FromStr>(self, name: &'static str) -> Option<T> {
        self.text_of(name).parse().ok()
    }

    /// Returns a child's number, if it is finite and not negative.
    pub fn non_negative(self, name: &'static str) -> Option<f64> {
        non_negative(self.text_of(name))
    }
}

pub fn non_negative(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}
