//! The engine's terms in the player's language.

use tessera_core::record::Body;
use tessera_gomoku::opening::{Choice, OpeningRule};
use tessera_gomoku::record::{self, IN_PROGRESS, PUZZLE, Player, StoredGame};
use tessera_gomoku::{Foul, Game, Level, Outcome, Point, Refusal, Rule, Size, Stone};

use crate::games::gomoku::model::puzzle_list::ListedPuzzle;
use crate::games::gomoku::model::title::with_own_name;
use crate::games::gomoku::msg;

/// A record's title has at most 100 characters, and holds two names.
const MAX_NAME_CHARS_IN_TITLE: usize = 32;

pub fn colour(stone: Stone) -> &'static str {
    match stone {
        Stone::Black => msg::gomoku_black(),
        Stone::White => msg::gomoku_white(),
    }
}

pub fn rule(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => msg::gomoku_freestyle(),
        Rule::Exact => msg::gomoku_exact(),
        Rule::Renju => msg::gomoku_renju(),
    }
}

pub fn rule_hint(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => msg::gomoku_freestyle_hint(),
        Rule::Exact => msg::gomoku_exact_hint(),
        Rule::Renju => msg::gomoku_renju_hint(),
    }
}

pub fn size(size: Size) -> String {
    format!("{0} × {0}", size.lines())
}

pub fn opening_rule(opening: OpeningRule) -> &'static str {
    msg::gomoku_opening_rules().split(';').nth(opening as usize).unwrap_or_default().trim()
}

/// Names a game's rule set, and its opening rule and board unless they are the usual ones.
pub fn rules(game: &Game) -> String {
    let opening = (game.opening_rule() != OpeningRule::Free).then(|| opening_rule(game.opening_rule()).to_owned());
    let board = (!game.size().is_standard()).then(|| size(game.size()));
    [rule(game.rule()).to_owned()].into_iter().chain(opening).chain(board).collect::<Vec<_>>().join(" · ")
}

/// Names a game's rules in the little room that the head of a screen has.
pub fn short_rules(game: &Game) -> &'static str {
    match game.opening_rule() {
        OpeningRule::Free => rule(game.rule()),
        opening => opening_rule(opening),
    }
}

pub fn choice(choice: Choice) -> String {
    match choice {
        Choice::Colour(stone) => msg::gomoku_take_colour(colour(stone)),
        Choice::AddTwo => msg::gomoku_add_two().into(),
        Choice::OfferTen => msg::gomoku_offer_ten().into(),
        Choice::Number(number) => msg::gomoku_fifth_moves(number.into()),
    }
}

pub fn level(level: Level) -> String {
    msg::gomoku_level_number(level.number().into())
}

pub fn level_with_description(chosen: Level) -> String {
    let name = msg::gomoku_level_names().split(';').nth(usize::from(chosen.number()) - 1);
    format!("{} · {}", level(chosen), name.unwrap_or_default().trim())
}

pub fn player(sheet: &StoredGame, stone: Stone) -> String {
    match sheet.player(stone) {
        Player::Person if sheet.own().is_some() => msg::you().into(),
        // Two people who may swap cannot be told apart by their colours.
        Player::Person if sheet.game.opening_rule().lets_colours_change() => {
            msg::gomoku_player_number(if (stone == Stone::Black) == sheet.game.is_swapped() { 2 } else { 1 })
        }
        Player::Engine(chosen) => level(*chosen),
        Player::Named(name) if !name.is_empty() => name.clone(),
        Player::Person | Player::Named(_) => colour(stone).into(),
    }
}

/// Names a player for a reader who does not own the record, and to whom its owner is not "you".
pub fn player_for_others(sheet: &StoredGame, stone: Stone, owner: Option<&str>) -> String {
    if sheet.own() == Some(stone) { owner.unwrap_or(msg::guest()).into() } else { player(sheet, stone) }
}

pub fn title(sheet: &StoredGame) -> String {
    let short_name = |stone| player(sheet, stone).chars().take(MAX_NAME_CHARS_IN_TITLE).collect::<String>();
    msg::gomoku_versus(&short_name(Stone::Black), &short_name(Stone::White))
}

pub fn record_title(kind: &str, body: &Body, stored_title: &str) -> Option<String> {
    if kind == PUZZLE.id {
        return Some(msg::gomoku_missed_title(record::decode_puzzle(body).ok()?.length.into()));
    }
    let sheet = record::decode(body).ok()?;
    if kind == IN_PROGRESS.id {
        return Some(msg::gomoku_in_progress(&title(&sheet)));
    }
    Some(title(&with_own_name(sheet, stored_title)))
}

pub fn puzzle_title(listed: &ListedPuzzle) -> String {
    listed.number.map_or(msg::gomoku_own_puzzle().into(), |number| msg::gomoku_puzzle_number(number as u64))
}

pub fn played(stone: Stone, point: Point) -> String {
    msg::gomoku_played(colour(stone), &point.to_string())
}

pub fn last_move(game: &Game) -> Option<String> {
    Some(played(!game.turn(), *game.moves().last()?))
}

/// `own` is the reader's colour, if they played just one.
pub fn outcome(outcome: Outcome, own: Option<Stone>) -> String {
    let Some(winner) = outcome.winner() else {
        return if outcome == Outcome::Full { msg::gomoku_draw_full() } else { msg::gomoku_draw() }.into();
    };
    let verdict = if own == Some(winner) { msg::gomoku_you_win().into() } else { msg::gomoku_wins(colour(winner)) };
    match outcome {
        Outcome::Resignation(_) => msg::gomoku_by_resignation(&verdict),
        Outcome::Time(_) => msg::gomoku_on_time(&verdict),
        Outcome::Forfeit(_) => msg::gomoku_by_forfeit(&verdict),
        _ => verdict,
    }
}

pub fn foul(foul: Foul) -> &'static str {
    match foul {
        Foul::DoubleThree => msg::gomoku_double_three(),
        Foul::DoubleFour => msg::gomoku_double_four(),
        Foul::Overline => msg::gomoku_overline(),
    }
}

pub fn refusal(refusal: Refusal) -> String {
    match refusal {
        Refusal::OffBoard => msg::gomoku_off_board().into(),
        Refusal::Occupied => msg::gomoku_occupied().into(),
        Refusal::OutOfTurn => msg::gomoku_out_of_turn().into(),
        Refusal::Over => msg::gomoku_over().into(),
        Refusal::OutsideArea => msg::gomoku_outside_area().into(),
        Refusal::ChoiceAwaited => msg::gomoku_choice_awaited().into(),
        Refusal::NoSuchChoice => msg::gomoku_no_such_choice().into(),
        Refusal::OfferedAlready => msg::gomoku_offered_already().into(),
        Refusal::NotOffered => msg::gomoku_not_offered().into(),
        Refusal::Forbidden(kind) => msg::gomoku_forbidden(foul(kind)),
    }
}
