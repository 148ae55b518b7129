//! SGF files as studies, with their set-up stones, variations, comments and marks.

use std::fmt::Write;

use tessera_core::text::excerpt;

use super::sgf::{escaped, heading, letter_of, point, points_of, stone_of, write_heading, written_point};
use super::sgf_syntax::{MainLine, Token, for_each_token, main_line};
use super::transcript::{Ending, WrittenMove};
use super::tree_builder::{TreeBuilder, clean_comment, label};
use super::{FileError, MoveError, Warning, clean_name};
use crate::study::{Mark, Node, StatedResult, Study};
use crate::{Board, Game, Rule, Size, Stone};

const SHAPES: [(&str, Mark); 4] =
    [("CR", Mark::Circle), ("TR", Mark::Triangle), ("SQ", Mark::Square), ("MA", Mark::Cross)];
const SET_UP: [(&str, Option<Stone>); 3] = [("AB", Some(Stone::Black)), ("AW", Some(Stone::White)), ("AE", None)];

/// This is enough to set every point of the largest board several times over.
const MAX_SET_UP_VALUES: usize = 4_000;

/// Returns the position before the first move, and how many values of set-up properties went into it.
fn start_of(main: &MainLine, rule: Rule, size: Size) -> Result<(Game, usize), FileError> {
    let mut board = Board::new(size);
    let (mut turn, mut values) = (None, 0);
    for (name, value) in &main.properties {
        if let Some(mover) = stone_of(name) {
            turn = Some(mover);
            break;
        } else if name == "PL" {
            turn = stone_of(value.trim());
        } else if let Some((_, stone)) = SET_UP.iter().find(|it| it.0 == name).filter(|_| !value.trim().is_empty()) {
            points_of(value.trim(), size)
                .ok_or_else(|| FileError::SetUpPoint(excerpt(value)))?
                .into_iter()
                .for_each(|it| board.set(it, *stone));
            values += 1;
            if values > MAX_SET_UP_VALUES {
                return Err(FileError::TooManyMoves);
            }
        }
    }
    let turn = turn.unwrap_or(Stone::after(board.stones().count()));
    Ok((Game::set_up(rule, board, turn), values))
}

fn is_set_up(name: &str) -> bool {
    SET_UP.iter().any(|it| it.0 == name)
}

/// A node's move is played first, wherever it stands among the properties.
fn add_node(builder: &mut TreeBuilder, mut properties: Vec<(String, String)>) -> Result<(), FileError> {
    let size = builder.study.start().size();
    properties.sort_by_key(|(name, _)| stone_of(name).is_none());
    for (name, value) in properties {
        let text = format!("{name}[{value}]");
        let mut is_read = true;
        if let Some(stone) = stone_of(&name) {
            builder.play(WrittenMove { text, point: point(&value, size), stone: Some(stone) })?;
            continue;
        } else if is_set_up(&name) {
            builder.play(WrittenMove { text, point: Err(MoveError::LateSetUp), stone: None })?;
            continue;
        } else if name == "C" || name == "N" {
            builder.add_comment(&value)?;
        } else if name == "LB" {
            match value.split_once(':').map(|(place, text)| (point(place, size), text)) {
                Some((Ok(point), text)) => builder.add_mark(point, label(text))?,
                _ => is_read = false,
            }
        } else if let Some((_, mark)) = SHAPES.iter().find(|it| it.0 == name) {
            let points = points_of(value.trim(), size);
            is_read = points.is_some();
            points.into_iter().flatten().try_for_each(|point| builder.add_mark(point, Some(mark.clone())))?;
        }
        if !is_read && !builder.warnings.iter().any(|it| matches!(it, Warning::Unread(_))) {
            builder.warnings.push(Warning::Unread(excerpt(&text)));
        }
    }
    Ok(())
}

pub fn read(text: &str, start: usize, chosen_rule: Option<Rule>) -> Result<TreeBuilder, FileError> {
    let main = main_line(text, start)?;
    let mut heading = heading(&main)?;
    let (position, mut set_up_values) = start_of(&main, heading.settle_rule(chosen_rule)?, heading.size)?;
    let mut study = Study::of(&position, heading.names.map(|name| clean_name(&name)));
    if let Ending::Stated(outcome) = heading.ending {
        study.result = outcome.winner().map_or(StatedResult::Draw, StatedResult::Win);
    }
    let mut builder = TreeBuilder::new(study, heading.warnings);
    let (mut branch_depths, mut properties) = (Vec::new(), Vec::new());
    for_each_token(text, start, |token| {
        if let Token::Property(name, value) = token {
            if !is_set_up(&name) {
                properties.push((name, value));
            } else if !value.trim().is_empty() {
                // The first values are in the starting position already.
                properties.extend((set_up_values == 0).then_some((name, value)));
                set_up_values = set_up_values.saturating_sub(1);
            }
            return Ok(());
        }
        add_node(&mut builder, std::mem::take(&mut properties))?;
        match token {
            Token::Open => branch_depths.push(builder.depth()),
            Token::Close => builder.go_back_to(branch_depths.pop().unwrap_or(0)),
            Token::Node | Token::Property(..) => {}
        }
        Ok(())
    })?;
    Ok(builder)
}

/// A property stands once in a node, with all its values.
fn write_property(text: &mut String, name: &str, values: impl Iterator<Item = String>) {
    for (index, value) in values.enumerate() {
        let _ = write!(text, "{}[{value}]", if index == 0 { name } else { "" });
    }
}

fn write_node(text: &mut String, node: &Node, turn: Stone, size: Size) {
    for (name, shape) in &SHAPES {
        write_property(text, name, node.marks.iter().filter(|it| it.1 == shape).map(|it| written_point(*it.0, size)));
    }
    let labels = node.marks.iter().filter_map(|(&point, mark)| {
        let Mark::Label(label) = mark else { return None };
        Some(format!("{}:{}", written_point(point, size), escaped(label)))
    });
    write_property(text, "LB", labels);
    write_property(text, "C", Some(escaped(&clean_comment(&node.comment))).filter(|it| !it.is_empty()).into_iter());
    let (open, close) = if node.moves.len() > 1 { ("\n(", ")") } else { ("", "") };
    for (point, next) in &node.moves {
        let _ = write!(text, "{open};{}[{}]", letter_of(turn), written_point(*point, size));
        write_node(text, next, !turn, size);
        *text += close;
    }
}

pub fn write(study: &Study) -> String {
    let start = study.start();
    let mut text = write_heading(start, &study.names.each_ref().map(|name| clean_name(name)));
    match study.result {
        StatedResult::None => {}
        StatedResult::Win(winner) => text += &format!("RE[{}+]", letter_of(winner)),
        StatedResult::Draw => text += "RE[0]",
    }
    if start.is_set_up() {
        for (name, colour) in SET_UP {
            let stones = start.set_up_stones().filter(|it| Some(it.1) == colour);
            write_property(&mut text, name, stones.map(|it| written_point(it.0, start.size())));
        }
        text += &format!("PL[{}]", letter_of(start.turn()));
    }
    write_node(&mut text, study.root(), start.turn(), start.size());
    text + ")\n"
}
