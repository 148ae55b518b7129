//! The server's terms in the player's language.

use dioxus::prelude::*;
use tessera_gomoku::online::{MAX_CHAT_CHARS, Person, PersonKind, Problem, Setup, TimeControl, clock_face};

use crate::games::gomoku::msg;
use crate::games::gomoku::screens::words;

/// What the screen's own controls cannot cause is left in the server's words.
pub fn problem(code: Problem, message: String) -> String {
    match code {
        Problem::BadNickname => msg::online_bad_nickname(),
        Problem::NameRegistered => msg::online_name_registered(),
        Problem::Unauthorized => msg::login_expired(),
        Problem::NoRoom => msg::online_no_room(),
        Problem::Crowded => msg::online_crowded(),
        Problem::Playing => msg::online_still_playing(),
        Problem::NotPlaying => msg::gomoku_over(),
        Problem::Repeated => msg::online_repeated(),
        Problem::TooFast => msg::online_too_fast(),
        Problem::BadChat => return msg::online_bad_chat(MAX_CHAT_CHARS as u64),
        _ => return msg::server_says(&message),
    }
    .into()
}

pub fn time_control(clock: Option<TimeControl>) -> String {
    let minutes = |seconds: u32| {
        if seconds.is_multiple_of(60) { (seconds / 60).to_string() } else { clock_face(1_000 * u64::from(seconds)) }
    };
    clock.map_or(msg::online_no_clock().into(), |it| format!("{} + {}", minutes(it.base_s), it.increment_s))
}

pub fn setup(setup: Setup) -> String {
    format!("{} · {}", words::rule(setup.rule), time_control(setup.clock))
}

pub fn name(person: &Person) -> String {
    if let PersonKind::Engine(level) = person.standing { words::level(level) } else { person.name.clone() }
}

/// A name, and apart from it what no name can fake: a rating, or that it is a guest's.
#[component]
pub fn Who(person: Person) -> Element {
    let standing = match person.standing {
        PersonKind::Guest => msg::guest().into(),
        PersonKind::Rated(rating) => rating.to_string(),
        PersonKind::Engine(_) => msg::gomoku_computer().into(),
    };
    rsx! {
        span { class: "online-who", bdi { {name(&person)} } " " small { "{standing}" } }
    }
}
