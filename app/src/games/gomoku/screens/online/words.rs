//! The server's terms in the player's language.

use tessera_gomoku::online::{Departure, MAX_CHAT_CHARS, Person, PersonKind, Problem, Setup, TimeControl};

use crate::games::gomoku::model::online::connection::Rejection;
use crate::games::gomoku::model::online::lobby::clock_text;
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::words;
use crate::kit::text;

/// Only a problem that this version does not know is left in the server's words.
pub fn rejection(rejection: &Rejection) -> String {
    let Rejection::ByServer(code, message) = rejection else { return msg::online_bad_resume().into() };
    match code {
        Problem::BadNickname => msg::online_bad_nickname().into(),
        Problem::NameRegistered => msg::online_name_registered().into(),
        Problem::Unauthorized => msg::login_needed().into(),
        Problem::LoginRequired => msg::rooms_closed().into(),
        Problem::NoRoom => msg::online_no_room().into(),
        Problem::Crowded => msg::online_crowded().into(),
        Problem::Playing => msg::online_still_playing().into(),
        Problem::NotPlaying => msg::gomoku_over().into(),
        Problem::CannotAbort => msg::online_cannot_abort().into(),
        Problem::CannotClaim => msg::online_cannot_claim().into(),
        Problem::Repeated => msg::online_repeated().into(),
        Problem::TooFast => msg::online_too_fast().into(),
        Problem::BadChat => msg::online_bad_chat(MAX_CHAT_CHARS as u64),
        Problem::BadResume | Problem::GuestConnected => msg::online_bad_resume().into(),
        Problem::RoomFull => msg::online_full().into(),
        Problem::BadClock => msg::room_bad_clock().into(),
        Problem::NotInRoom | Problem::NotSeated => msg::room_not_seated().into(),
        Problem::NoOpponent => msg::room_no_opponent().into(),
        Problem::IllegalMove => msg::room_illegal_move().into(),
        Problem::NoMove => msg::room_no_move().into(),
        Problem::NoOffer => msg::room_no_offer().into(),
        Problem::Invalid => text::with_detail(msg::refused_request(), message),
    }
}

pub fn departure(departure: Departure) -> &'static str {
    match departure {
        Departure::GameEnded => msg::online_seat_lost(),
        Departure::RoomClosed => msg::online_room_closed(),
        Departure::SeatReleased => msg::online_seat_released(),
    }
}

pub fn clock(clock: Option<TimeControl>) -> String {
    clock.map_or(msg::online_no_clock().into(), clock_text)
}

pub fn setup(setup: Setup) -> String {
    let host = setup.colour.map(|stone| msg::online_host_plays(words::colour(stone)));
    let unrated = setup.unrated.then(|| msg::online_unrated().into());
    [words::rule(setup.rule).into(), clock(setup.clock)]
        .into_iter()
        .chain(host)
        .chain(unrated)
        .collect::<Vec<String>>()
        .join(" · ")
}

pub fn name(person: &Person) -> String {
    if let PersonKind::Engine(level) = person.standing { words::level(level) } else { person.name.clone() }
}
