//! RenLib's libraries as studies, with their variations, comments and labels.

use tessera_core::text::{Encoding, decode};

use super::FileError;
use super::renlib::{
    HAS_COMMENT, HAS_LABEL, HAS_MORE_FLAGS, HAS_NO_CHILD, HAS_SIBLING, HEADER, NO_POINT, after_header, next_node,
    written_move,
};
use super::tree_builder::{TreeBuilder, label};
use crate::study::{Mark, Node, Study};
use crate::{Game, Point, Rule, Size};

/// In a comment, this follows the headline. No encoding uses it within a character.
const END_OF_HEADLINE: u8 = 8;
/// This follows each text in [`decoded_texts`].
const SEPARATOR: u8 = 1;

/// Lists a library's comments and labels. The file does not name their encoding, so it is guessed from all together.
pub fn decoded_texts(bytes: &[u8]) -> String {
    let mut rest = after_header(bytes).unwrap_or_default();
    let mut texts = Vec::new();
    while let Some(node) = next_node(&mut rest) {
        for text in [node.comment, node.label].into_iter().filter(|text| !text.is_empty()) {
            texts.extend(
                text.iter().map(|&byte| if [END_OF_HEADLINE, SEPARATOR].contains(&byte) { b'\n' } else { byte }),
            );
            texts.push(SEPARATOR);
        }
    }
    decode(&texts, Encoding::Undeclared).text.into()
}

/// `texts` comes from [`decoded_texts`].
pub fn read(bytes: &[u8], texts: &str, rule: Rule) -> Result<TreeBuilder, FileError> {
    let mut rest = after_header(bytes)?;
    let mut texts = texts.split(char::from(SEPARATOR));
    let mut builder = TreeBuilder::new(Study::of(&Game::new(rule), Default::default()), Vec::new());
    // These are the depths at which a sibling is yet to come.
    let mut branch_depths = Vec::new();
    let mut is_over = rest.is_empty();
    while !is_over {
        let node = next_node(&mut rest).ok_or(FileError::CutShort)?;
        let [comment, label_text] =
            [node.comment, node.label].map(|it| if it.is_empty() { None } else { texts.next() });
        if node.flags & HAS_SIBLING != 0 {
            branch_depths.push(builder.depth());
        }
        let written = written_move(node.point);
        if let (Ok(point), Some(text)) = (written.point, label_text) {
            builder.add_mark(point, label(text))?;
        }
        if node.is_move(builder.depth()) {
            builder.play(written)?;
        }
        builder.add_comment(comment.unwrap_or_default().trim_matches(['\r', '\n']))?;
        if node.flags & HAS_NO_CHILD != 0 {
            match branch_depths.pop() {
                Some(depth) => builder.go_back_to(depth),
                None => is_over = true,
            }
        }
    }
    Ok(builder)
}

fn write_text(bytes: &mut Vec<u8>, text: &str) {
    if !text.is_empty() {
        bytes.extend(text.bytes().filter(|&byte| byte != 0).chain([0]));
        bytes.resize(bytes.len().next_multiple_of(2), 0);
    }
}

fn write_node(bytes: &mut Vec<u8>, point: Option<Point>, node: &Node, label: &str, has_sibling: bool) {
    let flags = [
        (HAS_SIBLING, has_sibling),
        (HAS_NO_CHILD, node.moves.is_empty()),
        (HAS_COMMENT, !node.comment.is_empty()),
        (HAS_MORE_FLAGS, !label.is_empty()),
    ];
    bytes.push(point.map_or(NO_POINT, |it| (16 * Size::STANDARD.row(it) + it.column() + 1) as u8));
    bytes.push(flags.iter().filter(|it| it.1).map(|it| it.0).sum());
    if !label.is_empty() {
        bytes.extend([0, HAS_LABEL]);
    }
    let comment = node.comment.replacen('\n', &char::from(END_OF_HEADLINE).to_string(), 1);
    write_text(bytes, &comment.replace('\n', "\r\n"));
    write_text(bytes, label);
    write_moves(bytes, node);
}

fn write_moves(bytes: &mut Vec<u8>, node: &Node) {
    for (index, (point, next)) in node.moves.iter().enumerate() {
        let label = if let Some(Mark::Label(label)) = node.marks.get(point) { label } else { "" };
        write_node(bytes, Some(*point), next, label, index + 1 < node.moves.len());
    }
}

/// Returns `None` for a study that the format cannot hold: one on another board, or with set-up stones.
pub fn write(study: &Study) -> Option<Vec<u8>> {
    if !study.start().size().is_standard() || study.start().is_set_up() {
        return None;
    }
    let mut bytes = HEADER.to_vec();
    if study.root().comment.is_empty() {
        write_moves(&mut bytes, study.root());
    } else {
        write_node(&mut bytes, None, study.root(), "", false);
    }
    Some(bytes)
}
