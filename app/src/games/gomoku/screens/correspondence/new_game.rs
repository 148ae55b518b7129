//! The dialog that proposes a game by correspondence, to a player or through a link.

use dioxus::prelude::*;
use tessera_core::account::Username;
use tessera_core::record::Body;
use tessera_core::together::{Action, InvitationOffer};
use tessera_gomoku::Stone;
use tessera_gomoku::correspondence::Terms;
use tessera_gomoku::record::RESULT;

use super::words::pace;
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::dialogs::RuleChoice;
use crate::games::gomoku::screens::words;
use crate::kit::text;
use crate::kit::together::invitation::InvitationLink;
use crate::kit::together::mailbox::act_then;
use crate::kit::ui::{Check, Choices, Dialog, Field, Menu, Problem, toast};

const PACES: [Option<u8>; 8] = [Some(1), Some(2), Some(3), Some(5), Some(7), Some(10), Some(14), None];
const COLOURS: [Option<Stone>; 3] = [None, Some(Stone::Black), Some(Stone::White)];

/// Without an `opponent`, the dialog asks for one and offers a link.
#[component]
pub fn NewGameDialog(opponent: String, onclose: EventHandler<()>) -> Element {
    let typed = use_signal(|| opponent.clone());
    let mut problem = use_signal(|| None);
    let mut terms = use_signal(|| Terms { days_per_move: Some(3), ..Terms::default() });
    let submit = move |event: FormEvent| {
        event.prevent_default();
        match Username::new(&typed.peek()) {
            Ok(username) => {
                let (username, said) = (username.as_str().to_owned(), msg::challenge_on_its_way(username.as_str()));
                let action = Action::Challenge { username, game: RESULT.id.into(), terms: Body::encode(&terms()) };
                act_then(&action, None, || toast::notice(said).show());
                onclose(());
            }
            Err(error) => problem.set(Some(text::name_error(&error))),
        }
    };
    let Terms { rule, colour, days_per_move, rated } = terms();
    let offer = InvitationOffer {
        game: Some(RESULT.id.into()),
        terms: Some(Body::encode(&terms())),
        ..InvitationOffer::default()
    };
    let title =
        if opponent.is_empty() { msg::correspondence_new().into() } else { msg::correspondence_new_against(&opponent) };
    rsx! {
        Dialog { title, onclose,
            form { class: "gomoku", onsubmit: submit,
                RuleChoice { rule, onchoose: move |rule| terms.write().rule = rule }
                Menu {
                    label: msg::correspondence_pace(),
                    labels: PACES.map(pace).to_vec(),
                    chosen: PACES.iter().position(|&it| it == days_per_move),
                    onchoose: move |index: usize| terms.write().days_per_move = PACES[index],
                }
                div { class: "field",
                    span { {msg::gomoku_your_colour()} }
                    Choices {
                        label: msg::gomoku_your_colour(),
                        labels: COLOURS.map(|it| it.map_or(msg::correspondence_drawn_colour(), words::colour).to_owned()).to_vec(),
                        chosen: COLOURS.iter().position(|&it| it == colour),
                        onchoose: move |index: usize| terms.write().colour = COLOURS[index],
                    }
                }
                Check { label: msg::correspondence_rated(), checked: rated, onchange: move |is_on| terms.write().rated = is_on }
                if opponent.is_empty() { Field { label: msg::correspondence_opponent(), value: typed, autocomplete: "off" } }
                Problem { text: problem() }
                button { class: "button primary wide", r#type: "submit", {msg::correspondence_send_challenge()} }
                if opponent.is_empty() { InvitationLink { offer } }
            }
        }
    }
}
