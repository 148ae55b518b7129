//! SGF files of Gomoku and Renju. This reads the main line as a game, and [`super::sgf_tree`] reads the variations.

use std::fmt::Write;

use tessera_core::text::excerpt;

use super::rule_names::name_of;
use super::sgf_syntax::{MainLine, main_line};
use super::transcript::{Ending, Transcript, WrittenMove};
use super::{FileError, MoveError, Warning, named_point, on_board, size_named};
use crate::{Game, Outcome, Point, Rule, Size, Stone};

/// This property is Tessera's own. It holds [`Game::opening_text`].
const OPENING: &str = "XO";

impl MainLine {
    fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let values = self.properties.iter().filter(move |property| property.0 == name);
        values.map(|property| property.1.trim()).filter(|value| !value.is_empty())
    }

    fn first(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }
}

pub fn letter_of(stone: Stone) -> &'static str {
    ["B", "W"][stone as usize]
}

pub fn stone_of(letter: &str) -> Option<Stone> {
    Stone::BOTH.into_iter().find(|&stone| letter_of(stone).eq_ignore_ascii_case(letter))
}

pub fn point(value: &str, size: Size) -> Result<Point, MoveError> {
    match *value.trim().to_ascii_lowercase().as_bytes() {
        [] => Err(MoveError::Pass),
        // Only on the largest board is this a point.
        [b't', b't'] if size != Size::LARGEST => Err(MoveError::Pass),
        [column @ b'a'..=b'z', row @ b'a'..=b'z'] => on_board(size.point((column - b'a').into(), (row - b'a').into())),
        _ => named_point(value.trim()),
    }
}

/// Reads a result as an ending away from the board. A win that gives no reason was most likely by resignation.
fn ending_of(text: &str) -> Option<Ending> {
    let text = text.to_uppercase();
    let (verdict, reason) = text.split_once('+').unwrap_or((&text, ""));
    let winner = match verdict.trim() {
        "?" | "VOID" | "*" => return Some(Ending::NotStated),
        "0" | "D" | "DRAW" | "JIGO" | "1/2-1/2" | "和棋" | "平局" => {
            return Some(Ending::Stated(Outcome::Agreement));
        }
        "B" | "BLACK" | "1-0" | "黑胜" | "黑勝" | "黒勝" => Stone::Black,
        "W" | "WHITE" | "0-1" | "白胜" | "白勝" => Stone::White,
        _ => return None,
    };
    Some(Ending::Stated(match reason.chars().next() {
        Some('T') => Outcome::Time(winner),
        Some('F') => Outcome::Forfeit(winner),
        _ => Outcome::Resignation(winner),
    }))
}

/// Returns the size of the board, if the game is Gomoku.
fn board_size(main: &MainLine) -> Result<Size, FileError> {
    let sides = main.first("SZ").map(|size| size.split_once(':').unwrap_or((size, size)));
    let size = sides.map(|(across, down)| size_named(&format!("{across}x{down}")));
    // Programs for Go, which is GM[1], are often used to write down Gomoku, but Go is not played on its board. Renju
    // servers write GM[5].
    let is_standard = size == Some(Ok(Size::STANDARD));
    let is_gomoku = |game: &str| game == "4" || game == "1" && is_standard || game == "5" && size.is_some();
    match main.first("GM") {
        Some(game) if !is_gomoku(game) => Err(FileError::OtherGame(format!("GM[{}]", excerpt(game)))),
        // A file that names no game is of Go.
        None if sides.is_some() && !is_standard => Err(FileError::OtherGame("GM[1]".into())),
        _ => size.unwrap_or(Ok(Size::STANDARD)),
    }
}

/// A value of a list of points is a point, or two corners of a rectangle with a colon between them.
pub fn points_of(value: &str, size: Size) -> Option<Vec<Point>> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let (first, last) = (point(first, size).ok()?, point(last, size).ok()?);
    let between = |line: fn(Point) -> i32| line(first).min(line(last))..=line(first).max(line(last));
    let row = |number| between(Point::column).filter_map(move |column| Point::new(column, number));
    (size.contains(first) && size.contains(last)).then(|| between(Point::number).rev().flat_map(row).collect())
}

fn setup_points(main: &MainLine, name: &str, size: Size) -> Result<Vec<Point>, FileError> {
    let lists: Option<Vec<_>> = main.all(name).map(|value| points_of(value, size)).collect();
    Ok(lists.ok_or(FileError::Setup)?.concat())
}

fn setup(main: &MainLine, size: Size) -> Result<Vec<Point>, FileError> {
    let (black, white) = (setup_points(main, "AB", size)?, setup_points(main, "AW", size)?);
    let count = black.len() + white.len();
    let mut from_first_move = main.properties.iter().skip_while(|it| stone_of(&it.0).is_none()).peekable();
    // If there are moves, the first one says whose turn it was.
    let stated_turn = main.first("PL").and_then(stone_of).filter(|_| from_first_move.peek().is_none());
    if black.len().wrapping_sub(white.len()) > 1
        || main.first("AE").is_some()
        || stated_turn.is_some_and(|stone| stone != Stone::after(count))
        || from_first_move.any(|it| it.0 == "AB" || it.0 == "AW")
    {
        return Err(FileError::Setup);
    }
    Ok((0..count).map(|ply| [&black, &white][ply % 2][ply / 2]).collect())
}

/// Reads what a file says about the whole game, without its stones.
pub fn heading(main: &MainLine) -> Result<Transcript, FileError> {
    // Only Renju's openings have the offered fifth moves that `5A` lists.
    let is_from_renju_server = main.first("GM") == Some("5") || main.first("5A").is_some();
    let mut transcript = Transcript {
        size: board_size(main)?,
        names: ["PB", "PW"].map(|name| main.first(name).unwrap_or_default().into()),
        stated_rule: main.first("RU").map(String::from),
        opening: main.first(OPENING).map(String::from),
        usual_rule: is_from_renju_server.then_some(Rule::Renju),
        ..Transcript::default()
    };
    if let Some(result) = main.first("RE") {
        match ending_of(result) {
            Some(ending) => transcript.ending = ending,
            None => transcript.warnings.push(Warning::Unread(format!("RE[{}]", excerpt(result)))),
        }
    }
    Ok(transcript)
}

pub fn read(text: &str, start: usize) -> Result<Transcript, FileError> {
    let main = main_line(text, start)?;
    let mut transcript = heading(&main)?;
    let size = transcript.size;
    let written_move = |(name, value): &(String, String)| {
        Some(WrittenMove { stone: Some(stone_of(name)?), text: format!("{name}[{value}]"), point: point(value, size) })
    };
    transcript.setup = setup(&main, size)?;
    transcript.moves = main.properties.iter().filter_map(written_move).collect();
    if main.has_variations {
        transcript.warnings.push(Warning::Variations);
    }
    Ok(transcript)
}

/// An opening bracket is escaped only where the reader would take it for the start of a hidden property.
pub fn escaped(name: &str) -> String {
    let name = name.replace('\\', "\\\\").replace(']', "\\]");
    match name.rsplit_once(']') {
        Some((before, after)) => format!("{before}]{}", after.replace('[', "\\[")),
        None => name,
    }
}

pub fn written_point(point: Point, size: Size) -> String {
    [point.column(), size.row(point)].into_iter().map(|line| char::from(b'a' + line as u8)).collect()
}

/// Writes the start of a file, up to the players' names.
pub fn write_heading(game: &Game, names: &[String; 2]) -> String {
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]SZ[{}]RU[{}]", game.size().lines(), name_of(game.rule()));
    for (stone, name) in Stone::BOTH.into_iter().zip(names).filter(|it| !it.1.is_empty()) {
        let _ = write!(text, "P{}[{}]", letter_of(stone), escaped(name));
    }
    text
}

pub fn write(game: &Game, names: &[String; 2]) -> String {
    let mut text = write_heading(game, names);
    text.extend(game.opening_text().map(|opening| format!("{OPENING}[{opening}]")));
    text.extend(game.outcome().map(|outcome| match outcome {
        Outcome::Five(winner) => format!("RE[{}+]", letter_of(winner)),
        Outcome::Resignation(winner) => format!("RE[{}+R]", letter_of(winner)),
        Outcome::Time(winner) => format!("RE[{}+T]", letter_of(winner)),
        Outcome::Forfeit(winner) => format!("RE[{}+F]", letter_of(winner)),
        Outcome::Full | Outcome::Agreement => "RE[0]".into(),
    }));
    for (ply, &point) in game.moves().iter().enumerate() {
        let line_break = if ply % 10 == 0 { "\n" } else { "" };
        let _ = write!(text, "{line_break};{}[{}]", letter_of(Stone::after(ply)), written_point(point, game.size()));
    }
    text + ")\n"
}
