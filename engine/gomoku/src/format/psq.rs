//! Piskvork's `.psq`: a header, a line `x,y,ms` for each move counted from one at the top left, and then names.

use tessera_core::text::{excerpt, narrow};

use super::{FileError, GameFile, MoveError, on_board, play};
use crate::{Game, Point, Rule};

const HEADER: &str = "piskvorky";

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r', '\u{1a}']).map(str::trim).filter(|line| !line.is_empty())
}

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

fn fields(line: &str) -> Vec<Option<i32>> {
    line.chars().map(narrow).collect::<String>().split(',').map(|field| field.trim().parse().ok()).collect()
}

fn read_point(line: &str) -> Option<Result<Point, MoveError>> {
    let [Some(x), Some(y), ..] = fields(line)[..] else { return None };
    Some(on_board(Point::new(x.saturating_sub(1), y.saturating_sub(1))))
}

/// Whether a line looks like a move, even a damaged one. Names and end codes have no comma or semicolon after a number,
/// except in a line such as `1,Freestyle`.
fn is_meant_as_move(line: &str) -> bool {
    let line = line.replace(';', ",");
    match fields(&line)[..] {
        [Some(_), None] => line.matches(char::is_alphabetic).count() < 3,
        [Some(_), _, ..] | [_, Some(_), Some(_)] => true,
        _ => false,
    }
}

pub fn read(text: &str, rule: Rule) -> Result<GameFile, FileError> {
    let lines: Vec<&str> = lines(text).collect();
    let (header, lines) = lines.split_first().ok_or(FileError::Empty)?;
    let size = header[HEADER.len()..].split(',').next().unwrap_or_default().replace(char::is_whitespace, "");
    if !size.eq_ignore_ascii_case("15x15") {
        return Err(FileError::Size(excerpt(&size)));
    }
    // Piskvork stops at the first line that is not a move. Doing so here would silently drop the rest of a damaged
    // game.
    let (moves, rest) =
        lines.split_at(lines.iter().rposition(|line| is_meant_as_move(line)).map_or(0, |last| last + 1));
    let mut file = GameFile { game: Game::new(rule), ..GameFile::default() };
    for line in moves {
        play(&mut file.game, line, read_point(line).unwrap_or(Err(MoveError::Unreadable)))?;
    }
    if let [first, second, code, ..] = rest
        && code.parse::<i32>().is_ok()
    {
        let has_second_begun = fields(header).last() == Some(&Some(1));
        file.names = if has_second_begun { [second, first] } else { [first, second] }.map(|name| (*name).into());
    }
    Ok(file)
}

pub fn write(game: &Game, names: &[String; 2]) -> String {
    let moves = game.moves().iter().map(|point| format!("{},{},0", point.column() + 1, point.row() + 1));
    // Without its commas, no name can be taken for a move.
    let names = names
        .iter()
        .filter(|_| !names.contains(&String::new()))
        .map(|name| name.replace([',', ';', '，', '；', '、'], " "));
    let lines = ["Piskvorky 15x15, 0:0, 0".into()].into_iter().chain(moves).chain(names).chain(["-1".into()]);
    lines.map(|line: String| line + "\r\n").collect()
}
