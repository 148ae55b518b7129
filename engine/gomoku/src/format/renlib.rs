//! RenLib's libraries. This reads the first line of play as a game, and [`super::renlib_tree`] reads the rest.
//!
//! After a header come the nodes of a tree in preorder. A node is a point, its flags, and then any texts.

use super::transcript::{Transcript, WrittenMove};
use super::{FileError, MoveError, Warning, on_board};
use crate::{Rule, Size};

pub const HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
const SIGNATURE: &[u8] = HEADER.split_at(8).0;
pub const NO_POINT: u8 = 0;
const CENTRE: u8 = 0x78;

pub const HAS_SIBLING: u8 = 0x80;
pub const HAS_NO_CHILD: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
pub const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
pub const HAS_MORE_FLAGS: u8 = 0x01;
/// This flag is in the second of the two bytes that [`HAS_MORE_FLAGS`] announces.
pub const HAS_LABEL: u8 = 0x01;

pub fn is_library(bytes: &[u8]) -> bool {
    // Old libraries have no header, and start with the centre point and its flags.
    bytes.starts_with(SIGNATURE) || matches!(bytes, [CENTRE, 0x00 | 0x08 | 0x10 | 0x80, ..])
}

pub struct Node<'a> {
    pub point: u8,
    pub flags: u8,
    pub comment: &'a [u8],
    /// This stands on the node's point in the position before its move.
    pub label: &'a [u8],
}

impl Node<'_> {
    /// `depth` is the number of moves before the node.
    pub fn is_move(&self, depth: usize) -> bool {
        self.flags & IS_NO_MOVE == 0 && (self.point != NO_POINT || depth > 0)
    }
}

fn next_pair(bytes: &mut &[u8]) -> Option<[u8; 2]> {
    let (pair, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*pair)
}

/// A text ends in a zero byte, and is padded to an even length.
fn next_text<'a>(bytes: &mut &'a [u8], is_there: bool) -> Option<&'a [u8]> {
    if !is_there {
        return Some(&[]);
    }
    let length = bytes.iter().position(|&byte| byte == 0)?;
    let (text, rest) = bytes.split_at_checked((length + 1).next_multiple_of(2))?;
    *bytes = rest;
    Some(&text[..length])
}

pub fn next_node<'a>(bytes: &mut &'a [u8]) -> Option<Node<'a>> {
    let [point, flags] = next_pair(bytes)?;
    let has_label = flags & HAS_MORE_FLAGS != 0 && next_pair(bytes)?[1] & HAS_LABEL != 0;
    let comment = next_text(bytes, flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0)?;
    Some(Node { point, flags, comment, label: next_text(bytes, has_label)? })
}

pub fn after_header(bytes: &[u8]) -> Result<&[u8], FileError> {
    bytes.get(if bytes.starts_with(SIGNATURE) { HEADER.len() } else { 0 }..).ok_or(FileError::CutShort)
}

pub fn written_move(code: u8) -> WrittenMove {
    let place = code.checked_sub(1).map(i32::from).ok_or(MoveError::Pass);
    let point = place.and_then(|place| on_board(Size::STANDARD.point(place % 16, place / 16)));
    WrittenMove { text: point.map_or(format!("{code:#04x}"), |point| point.to_string()), point, stone: None }
}

pub fn read(bytes: &[u8]) -> Result<Transcript, FileError> {
    let mut rest = after_header(bytes)?;
    let mut transcript = Transcript { usual_rule: Some(Rule::Renju), ..Transcript::default() };
    let (mut has_variations, mut has_texts) = (false, false);
    let mut is_over = rest.is_empty();
    while !is_over {
        let node = next_node(&mut rest).ok_or(FileError::CutShort)?;
        if node.is_move(transcript.moves.len()) {
            transcript.moves.push(written_move(node.point));
        }
        has_variations |= node.flags & HAS_SIBLING != 0;
        has_texts |= !node.comment.is_empty() || !node.label.is_empty();
        is_over = node.flags & HAS_NO_CHILD != 0;
    }
    transcript.warnings.extend(has_variations.then_some(Warning::Variations));
    transcript.warnings.extend(has_texts.then_some(Warning::Comments));
    Ok(transcript)
}
