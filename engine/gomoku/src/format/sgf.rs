//! SGF files with `GM[4]`. If a file has variations, only its main line is read.

use std::fmt::Write;

use tessera_core::text::{Encoding, excerpt};

use super::{FileError, GameFile, MoveError, on_board, play};
use crate::{Game, Outcome, Point, Refusal, Rule, Stone};

/// A property's name and one of its values.
type Property = (String, String);

/// Finds where the game begins. Mail headers and the like may come before it.
pub fn start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|at| text[at + 1..].trim_start().starts_with(';'))
}

/// The main line takes the first of each set of variations, so it is all that comes before the first `)`.
fn main_line(text: &str, start: usize) -> Result<Vec<Property>, FileError> {
    let broken = |at: usize| FileError::Syntax { line: 1 + text[..at].matches('\n').count() };
    let mut properties = Vec::new();
    let mut name = String::new();
    let mut has_value = false;
    let mut depth = 0;
    let mut is_main = true;
    let mut letters = text.char_indices().skip_while(|it| it.0 < start);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '[' if !name.is_empty() => {
                let mut value = String::new();
                loop {
                    match letters.next().ok_or_else(|| broken(at))?.1 {
                        ']' => break,
                        '\\' => value.extend(letters.next().map(|it| it.1).filter(|it| !"\r\n".contains(*it))),
                        other => value.push(other),
                    }
                }
                // Old files write `Black` for `B` and `SiZe` for `SZ`. People type `b`.
                let capitals = name.replace(|it: char| it.is_ascii_lowercase(), "");
                if is_main {
                    properties.push((if capitals.is_empty() { name.to_uppercase() } else { capitals }, value));
                }
                has_value = true;
            }
            _ if letter.is_whitespace() => {}
            _ if letter.is_ascii_alphabetic() => {
                if std::mem::take(&mut has_value) {
                    name.clear();
                }
                name.push(letter);
                if name.len() > 32 {
                    return Err(broken(at));
                }
            }
            '(' | ')' | ';' if has_value || name.is_empty() => {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                is_main &= letter != ')';
                name.clear();
                if depth == 0 {
                    return self::start(&text[at..]).map_or(Ok(properties), |_| Err(FileError::SeveralGames));
                }
            }
            _ => return Err(broken(at)),
        }
    }
    Err(broken(text.trim_end().len()))
}

fn point(value: &str) -> Result<Point, MoveError> {
    match *value.trim().to_ascii_lowercase().as_bytes() {
        [] | [b't', b't'] => Err(MoveError::Pass),
        [column @ b'a'..=b'z', row @ b'a'..=b'z'] => on_board(Point::new((column - b'a').into(), (row - b'a').into())),
        _ => Err(MoveError::Unreadable),
    }
}

fn rule_of(text: &str) -> Option<Rule> {
    let names = [(Rule::Renju, "renju rif 4"), (Rule::Exact, "standard exact 1"), (Rule::Freestyle, "free 0")];
    let text = text.to_lowercase();
    let is_named = |name: &str| text == name || name.len() > 1 && text.contains(name);
    names.into_iter().find(|(_, names)| names.split(' ').any(is_named)).map(|it| it.0)
}

/// Reads a result as an ending away from the board. A win that gives no reason was most likely by resignation.
fn outcome_of(text: &str) -> Option<Outcome> {
    let text = text.to_uppercase();
    let Some((winner, reason)) = text.split_once('+') else {
        return ["0", "DRAW"].contains(&text.as_str()).then_some(Outcome::Agreement);
    };
    let winner = Stone::BOTH[["B", "W"].iter().position(|letter| *letter == winner)?];
    Some(match reason.chars().next() {
        Some('T') => Outcome::Time(winner),
        Some('F') => Outcome::Forfeit(winner),
        _ => Outcome::Resignation(winner),
    })
}

pub fn read(text: &str, start: usize, rule: Rule) -> Result<GameFile, FileError> {
    let properties = main_line(text, start)?;
    let all = |name: &'static str| properties.iter().filter(move |it| it.0 == name).map(|it| it.1.trim());
    let first = |name| all(name).next().filter(|value| !value.is_empty());
    match (first("GM"), first("SZ")) {
        // Programs for Go, which is GM[1], are often used to write down Gomoku.
        (Some(game), size) if game != "4" && (game, size) != ("1", Some("15")) => {
            return Err(FileError::OtherGame(excerpt(game)));
        }
        (_, Some(size)) if size != "15" && size != "15:15" => {
            let (across, down) = size.split_once(':').unwrap_or((size, size));
            return Err(FileError::Size(excerpt(&format!("{across}x{down}"))));
        }
        _ => {}
    }

    let mut game = Game::new(first("RU").and_then(rule_of).unwrap_or(rule));
    let (black, white): (Vec<_>, Vec<_>) = (all("AB").collect(), all("AW").collect());
    let mut after_first_move = properties.iter().skip_while(|it| it.0 != "B" && it.0 != "W");
    if black.len().wrapping_sub(white.len()) > 1
        || first("AE").is_some()
        || after_first_move.any(|it| it.0 == "AB" || it.0 == "AW")
    {
        return Err(FileError::Setup);
    }
    for value in (0..black.len() + white.len()).map(|ply| [&black, &white][ply % 2][ply / 2]) {
        play(&mut game, value, point(value)).map_err(|_| FileError::Setup)?;
    }
    let mut moves = properties.iter().filter(|it| it.0 == "B" || it.0 == "W").peekable();
    let mut outcome = first("RE").and_then(outcome_of);
    while let Some((name, value)) = moves.next() {
        // Other programs let Black play a forbidden move, which loses the game.
        let is_foul = point(value).is_ok_and(|point| matches!(game.check(point), Err(Refusal::Forbidden(_))));
        if is_foul && moves.peek().is_none() && outcome.and_then(Outcome::winner) == Some(Stone::White) {
            outcome = Some(Outcome::Forfeit(Stone::White));
            break;
        }
        let is_turn = (name == "B") == (game.turn() == Stone::Black) || game.outcome().is_some();
        play(
            &mut game,
            &format!("{name}[{value}]"),
            if is_turn { point(value) } else { Err(Refusal::OutOfTurn.into()) },
        )?;
    }
    // The stated result is ignored if the moves have ended the game.
    if let Some(outcome) = outcome {
        let _ = game.concede(outcome);
    }
    Ok(GameFile { game, names: ["PB", "PW"].map(|name| first(name).unwrap_or_default().into()) })
}

pub fn write(game: &Game, names: &[String; 2]) -> String {
    let letter = |stone: Stone| ["B", "W"][stone as usize];
    let mut text =
        format!("(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[{}]", ["Freestyle", "Standard", "Renju"][game.rule() as usize]);
    for (stone, name) in Stone::BOTH.into_iter().zip(names).filter(|it| !it.1.is_empty()) {
        let _ = write!(text, "P{}[{}]", letter(stone), name.replace('\\', "\\\\").replace(']', "\\]"));
    }
    text.extend(game.outcome().map(|outcome| match outcome {
        Outcome::Five(winner) => format!("RE[{}+]", letter(winner)),
        Outcome::Resignation(winner) => format!("RE[{}+R]", letter(winner)),
        Outcome::Time(winner) => format!("RE[{}+T]", letter(winner)),
        Outcome::Forfeit(winner) => format!("RE[{}+F]", letter(winner)),
        Outcome::Full | Outcome::Agreement => "RE[0]".into(),
    }));
    for (ply, point) in game.moves().iter().enumerate() {
        let [column, row] = [point.column(), point.row()].map(|line| char::from(b'a' + line as u8));
        let _ = write!(text, "{};{}[{column}{row}]", if ply % 10 == 0 { "\n" } else { "" }, letter(Stone::after(ply)));
    }
    text + ")\n"
}

/// Returns the encoding that the `CA` property names. It is needed before parsing, because in Shift JIS and Big5 the
/// second byte of a character can look like a backslash or a bracket.
pub fn declared_encoding(bytes: &[u8]) -> Encoding {
    let start = bytes.windows(3).position(|window| window == b"CA[");
    let label = start.and_then(|start| bytes[start + 3..].split(|&byte| byte == b']').next());
    label.map_or(Encoding::Undeclared, Encoding::named)
}
