//! Gomoku by correspondence. A game in progress has no hints and no review.

mod chat;
mod dialogs;
mod new_game;
mod screen;
mod steps;
mod words;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::sync::client::Mailbox;
use tessera_gomoku::record::RESULT;

pub use new_game::NewGameDialog;
pub use screen::GomokuCorrespondence;

use super::thumbnail::thumbnail;
use crate::games::gomoku::model::correspondence::listed::{ListedGame, Standing};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::correspondence_route;
use crate::kit::together::{Correspondence, GameRow, Urgency};

pub const CORRESPONDENCE: Correspondence = Correspondence {
    terms: |terms, is_own| {
        serde_json::from_str(terms.json()).map(|terms| words::proposal(terms, is_own)).unwrap_or_default()
    },
    new_game: |opponent, onclose| rsx! { NewGameDialog { opponent, onclose } },
    route: correspondence_route,
    games,
    setback: words::setback,
};

fn games(mailbox: &Mailbox, now: Millis) -> Vec<GameRow> {
    let row = |listed: ListedGame| {
        let (game, standing) = (&listed.view.game, listed.standing(now));
        let urgency = match standing {
            Standing::Made { is_endangered: true } => Urgency::Endangered,
            Standing::OwnTurn => Urgency::AwaitsPlayer,
            Standing::Made { .. } | Standing::Delivered => Urgency::Waiting,
            Standing::Over => Urgency::Over,
        };
        let unread = listed.unread_lines(listed.note.read_lines) as u64;
        let status = [
            Some(words::heading(&listed, now)),
            words::deadline(&listed, now),
            (game.draw_offer == Some(!listed.view.own)).then(|| msg::correspondence_draw_offered().into()),
            (unread > 0).then(|| msg::correspondence_unread(unread)),
        ];
        GameRow {
            game: RESULT.id,
            to: correspondence_route(&game.id),
            opponent: words::name(game.seat(!listed.view.own)),
            status: status.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            urgency,
            order: game.ending().map_or(listed.view.deadline.unwrap_or(u64::MAX), |ending| !ending.at),
            picture: thumbnail(&game.position()),
        }
    };
    mailbox.items.iter().filter_map(|item| ListedGame::new(mailbox, item, now)).map(row).collect()
}
