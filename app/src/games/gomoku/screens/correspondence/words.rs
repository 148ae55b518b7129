//! The wording of games by correspondence.

use tessera_core::Millis;
use tessera_core::sync::client::{Mailbox, Setback};
use tessera_core::together::{Action, ItemKind, Refusal};
use tessera_gomoku::Point;
use tessera_gomoku::correspondence::{Deed, Seat, Step, Terms, View};

use crate::games::gomoku::model::correspondence::listed::{ListedGame, Standing, step_in};
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::words;
use crate::kit::text;

pub fn name(seat: &Seat) -> String {
    if seat.username.is_empty() { msg::correspondence_deleted_player().into() } else { seat.username.clone() }
}

pub fn line(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
}

pub fn pace(days_per_move: Option<u8>) -> String {
    days_per_move.map_or(msg::correspondence_no_clock().into(), |days| msg::correspondence_days(days.into()))
}

pub fn terms(terms: Terms) -> String {
    let stake = if terms.rated { msg::correspondence_rated() } else { msg::correspondence_casual() };
    format!("{} · {} · {stake}", words::rule(terms.rule), pace(terms.days_per_move))
}

pub fn proposal(proposed: Terms, is_own: bool) -> String {
    match proposed.colour.map(|colour| if is_own { colour } else { !colour }) {
        Some(colour) => format!("{} · {}", terms(proposed), msg::correspondence_you_play(words::colour(colour))),
        None => terms(proposed),
    }
}

pub fn heading(listed: &ListedGame, now: Millis) -> String {
    let View { game, own, .. } = &listed.view;
    match listed.standing(now) {
        Standing::OwnTurn => msg::gomoku_your_move().into(),
        Standing::Made { .. } => msg::correspondence_made().into(),
        Standing::Delivered if game.turns.is_empty() => msg::correspondence_their_move().into(),
        Standing::Delivered => msg::correspondence_delivered().into(),
        Standing::Over => {
            game.outcome().map_or(msg::online_aborted().into(), |outcome| words::outcome(outcome, Some(*own)))
        }
    }
}

pub fn deadline(listed: &ListedGame, now: Millis) -> Option<String> {
    let left_ms = listed.view.deadline?.checked_sub(now);
    Some(match (listed.standing(now), left_ms) {
        (Standing::Made { is_endangered: true }, Some(left_ms)) => {
            msg::correspondence_connect_soon(&text::time_left(left_ms))
        }
        (Standing::Made { is_endangered: true }, None) => msg::correspondence_connect_now().into(),
        (_, Some(left_ms)) => text::time_left(left_ms),
        (_, None) => msg::correspondence_time_is_up().into(),
    })
}

/// Lists what a restored server has had to take back, if there is anything.
pub fn overruled(view: &View) -> Option<String> {
    let describe =
        |deed| if let Deed::Move(point) = deed { point.to_string() } else { msg::correspondence_ending().into() };
    let deeds: Vec<String> = view.game.overruled.iter().map(|turn| describe(turn.deed)).collect();
    (!deeds.is_empty()).then(|| msg::correspondence_overruled(&deeds.join(", ")))
}

/// Returns the id of the game that a setback is about.
pub fn game_of(setback: &Setback) -> Option<String> {
    match setback {
        Setback::Refused(act, _) => match act.action()? {
            Action::Play { game, .. } | Action::Rematch { game } => Some(game),
            _ => None,
        },
        Setback::Lost(item) => item.id.strip_prefix(ItemKind::Game.prefix()).map(String::from),
    }
}

pub fn setback(mailbox: &Mailbox, setback: &Setback) -> Option<String> {
    let (act, refusal) = match setback {
        Setback::Refused(act, refusal) => (act, *refusal),
        Setback::Lost(item) => {
            let (_, View { game, own, .. }) = item.read(ItemKind::Game)?;
            return Some(msg::correspondence_lost(&name(game.seat(!own)), &line(&game.moves())));
        }
    };
    let view = ListedGame::find(mailbox, &game_of(setback)?, 0).map(|listed| listed.view);
    let opponent =
        view.as_ref().map_or(msg::correspondence_your_opponent().into(), |view| name(view.game.seat(!view.own)));
    let what = match step_in(act).map(|(_, step)| step) {
        Some(Step::Move { ply, point, .. }) => {
            let played = view.and_then(|view| view.game.moves().get(ply).copied());
            if let Some(played) = played.filter(|_| refusal == Refusal::OtherMove) {
                return Some(msg::correspondence_refused_for_other(&point.to_string(), &opponent, &played.to_string()));
            }
            msg::correspondence_refused_move(&point.to_string(), &opponent)
        }
        Some(Step::Say(line)) => msg::correspondence_refused_line(&opponent, &line),
        Some(Step::Plan(_)) => msg::correspondence_refused_plan(&opponent),
        Some(Step::OfferDraw { .. } | Step::AcceptDraw { .. } | Step::DeclineDraw) => {
            msg::correspondence_refused_draw(&opponent)
        }
        Some(Step::Resign | Step::Abort) => msg::correspondence_refused_end(&opponent),
        None => msg::correspondence_refused_rematch(&opponent),
    };
    Some(format!("{what} {}", text::act_refusal(refusal)))
}
