//! Piskvork's `.psq`: a header, a line `x,y,ms` for each move counted from one at the top left, two names and an end
//! code. Gomocup adds a footer with the winner and the league, such as `1,Renju`.

use tessera_core::text::{excerpt, narrow};

use super::rule_names::{Meaning, meaning_of, name_of};
use super::transcript::{Ending, Transcript, WrittenMove};
use super::{FileError, MoveError, Warning, on_board, size_named};
use crate::{Game, Outcome, Size};

const HEADER: &str = "piskvorky";
/// This stands in for a name if only the other player has one.
const NO_NAME: &str = "?";
/// The footer has this in place of the winner's number if the game is not over.
const NO_RESULT: i32 = -1;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r', '\u{1a}', '\0']).map(str::trim).filter(|line| !line.is_empty())
}

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

fn is_header(line: &str) -> bool {
    is_psq(line) && line.contains(',')
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;.:".contains(narrow(letter))
}

fn fields(line: &str) -> Vec<Option<i32>> {
    line.chars().map(narrow).collect::<String>().split(',').map(|field| field.trim().parse().ok()).collect()
}

fn is_end_code(line: &str) -> bool {
    matches!(fields(line.trim_end_matches(','))[..], [Some(code)] if code < 0 || !line.ends_with(','))
}

fn read_move(line: &str, size: Size) -> WrittenMove {
    let point = match fields(line)[..] {
        [Some(x), Some(y), ..] => on_board(size.point(x.saturating_sub(1), y.saturating_sub(1))),
        _ => Err(MoveError::Unreadable),
    };
    WrittenMove { text: line.into(), point, stone: None }
}

/// Whether a line looks like a move, even a damaged one.
fn is_meant_as_move(line: &str) -> bool {
    let words: Vec<&str> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    matches!(fields(&line.replace(';', ","))[..], [Some(0..), _, ..] | [_, Some(_), Some(_)])
        || words.len() > 1 && words.iter().all(|word| word.parse::<i32>().is_ok())
}

/// Returns the winner's number and the league's name. Without an end code before it, a line such as `10,x` is more
/// likely a damaged move.
fn read_footer(line: &str, follows_end_code: bool) -> Option<(i32, &str)> {
    let Some((winner, league)) = line.split_once([',', '，', ';']) else {
        let names_rule = line.contains(char::is_alphabetic) && matches!(meaning_of(line), Meaning::Rule(_));
        return (follows_end_code && names_rule).then_some((NO_RESULT, line));
    };
    let is_name = league.matches(char::is_alphabetic).count() >= if follows_end_code { 1 } else { 3 };
    Some((winner.trim().parse().ok()?, league.trim_matches(is_separator))).filter(|_| is_name)
}

pub fn read(text: &str) -> Result<Transcript, FileError> {
    let mut lines: Vec<&str> = lines(text).collect();
    let header = if lines.is_empty() { return Err(FileError::Empty) } else { lines.remove(0) };
    let size = header[HEADER.len()..].split(',').next().unwrap_or_default().replace(char::is_whitespace, "");
    let size = size_named(&size)?;
    if lines.iter().any(|line| is_header(line)) {
        return Err(FileError::SeveralGames);
    }
    let mut transcript = Transcript { size, ..Transcript::default() };
    let code_at = lines.iter().rposition(|line| is_end_code(line));
    let footer_at = code_at.map_or(lines.len().saturating_sub(1), |at| at + 1);
    if let Some((winner, league)) = lines.get(footer_at).and_then(|line| read_footer(line, code_at.is_some())) {
        transcript.stated_rule = Some(league.into());
        // The number counts from whoever moved first after a prepared opening, so it does not tell the colour.
        transcript.ending = match winner {
            0 => Ending::Stated(Outcome::Agreement),
            1 | 2 => Ending::Decided,
            _ => Ending::NotStated,
        };
        lines.remove(footer_at);
    }
    // Piskvork stops at the first line that is not a move. Doing so here would silently drop the rest of a damaged
    // game.
    let (moves, rest) = lines.split_at(lines.iter().rposition(|line| is_meant_as_move(line)).map_or(0, |at| at + 1));
    transcript.moves = moves.iter().map(|line| read_move(line, size)).collect();
    let (names, after_code) = match code_at.and_then(|at| at.checked_sub(moves.len())) {
        Some(at) => (&rest[..at], &rest[at + 1..]),
        None => (rest, &[][..]),
    };
    let mut unread = after_code.first();
    if let [first, second] = *names {
        let has_second_begun = fields(header).last() == Some(&Some(1));
        let names = if has_second_begun { [second, first] } else { [first, second] };
        transcript.names = names.map(|name| if name == NO_NAME { String::new() } else { name.into() });
    } else {
        unread = names.first().or(unread);
    }
    transcript.warnings.extend(unread.map(|line| Warning::Unread(excerpt(line))));
    Ok(transcript)
}

fn name_line(name: &str) -> String {
    match name {
        "" => NO_NAME.into(),
        _ if is_meant_as_move(name) || is_header(name) => name.replace(is_separator, "_"),
        _ => name.into(),
    }
}

pub fn write(game: &Game, names: &[String; 2]) -> String {
    let mut lines = vec![format!("Piskvorky {}, 0:0, 0", game.size())];
    lines.extend(game.moves().iter().map(|&point| format!("{},{},0", point.column() + 1, game.size().row(point) + 1)));
    if names.iter().any(|name| !name.is_empty()) {
        lines.extend(names.iter().map(|name| name_line(name)));
    }
    // A winner can be stated only if the last move was theirs. Otherwise the footer says that there is no result.
    let winner = match game.outcome().map(Outcome::winner) {
        Some(None) => 0,
        Some(Some(winner)) if winner != game.turn() => winner as i32 + 1,
        _ => NO_RESULT,
    };
    lines.extend(["-1".into(), format!("{winner},{}", name_of(game.rule()))]);
    lines.join("\r\n") + "\r\n"
}
