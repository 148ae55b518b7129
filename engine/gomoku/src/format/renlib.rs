//! RenLib's libraries. If a library has variations, only its first line of play is read.
//!
//! After a header come the nodes of a tree in preorder. A node is a point, its flags, and then any texts.

use super::transcript::{Transcript, WrittenMove};
use super::{FileError, MoveError, Warning, on_board};
use crate::{Rule, Size};

const SIGNATURE: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
const NO_POINT: u8 = 0;
const CENTRE: u8 = 0x78;

const HAS_SIBLING: u8 = 0x80;
const HAS_NO_CHILD: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// This flag is in the second of the two bytes that [`HAS_MORE_FLAGS`] announces.
const HAS_LABEL: u8 = 0x01;

pub fn is_library(bytes: &[u8]) -> bool {
    // Old libraries have no header, and start with the centre point and its flags.
    bytes.starts_with(SIGNATURE) || matches!(bytes, [CENTRE, 0x00 | 0x08 | 0x10 | 0x80, ..])
}

struct Node {
    point: u8,
    flags: u8,
    has_text: bool,
}

fn next_pair(bytes: &mut &[u8]) -> Option<[u8; 2]> {
    let (pair, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*pair)
}

fn next_node(bytes: &mut &[u8]) -> Option<Node> {
    let [point, flags] = next_pair(bytes)?;
    let has_label = flags & HAS_MORE_FLAGS != 0 && next_pair(bytes)?[1] & HAS_LABEL != 0;
    let texts = usize::from(flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0) + usize::from(has_label);
    // A text ends in a zero byte, and is padded to an even length.
    for _ in 0..texts {
        while !next_pair(bytes)?.contains(&0) {}
    }
    Some(Node { point, flags, has_text: texts > 0 })
}

fn written_move(code: u8) -> WrittenMove {
    let place = code.checked_sub(1).map(i32::from).ok_or(MoveError::Pass);
    let point = place.and_then(|place| on_board(Size::STANDARD.point(place % 16, place / 16)));
    WrittenMove { text: point.map_or(format!("{code:#04x}"), |point| point.to_string()), point, stone: None }
}

pub fn read(bytes: &[u8]) -> Result<Transcript, FileError> {
    let header_bytes = if bytes.starts_with(SIGNATURE) { HEADER_BYTES } else { 0 };
    let mut rest = bytes.get(header_bytes..).ok_or(FileError::CutShort)?;
    let mut transcript = Transcript { usual_rule: Some(Rule::Renju), ..Transcript::default() };
    let (mut has_variations, mut has_texts) = (false, false);
    let mut is_over = rest.is_empty();
    while !is_over {
        let node = next_node(&mut rest).ok_or(FileError::CutShort)?;
        let is_root = node.point == NO_POINT && transcript.moves.is_empty();
        if !is_root && node.flags & IS_NO_MOVE == 0 {
            transcript.moves.push(written_move(node.point));
        }
        has_variations |= node.flags & HAS_SIBLING != 0;
        has_texts |= node.has_text;
        is_over = node.flags & HAS_NO_CHILD != 0;
    }
    transcript.warnings.extend(has_variations.then_some(Warning::Variations));
    transcript.warnings.extend(has_texts.then_some(Warning::Comments));
    Ok(transcript)
}
