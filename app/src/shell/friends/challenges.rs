//! The list of challenges: those that are open, or those that have had their answer.

use std::cmp::Ordering;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Action, Answer, ChallengeState, ItemKind, Proposal};

use crate::kit::model::mailbox::{ListedChallenge, challenges, unsent_challenges};
use crate::kit::text::msg;
use crate::kit::together::mailbox::{act, own_account};
use crate::kit::together::solo;
use crate::kit::ui::is_single_click;
use crate::shell::games::{correspondence, game_of, races_of};

fn game_title(kind: &str) -> &'static str {
    game_of(kind).map_or("", |game| (game.title)())
}

/// Names the game and its terms, or the course and the figure to beat.
pub fn describe(ListedChallenge { challenge, is_own, .. }: &ListedChallenge) -> String {
    let details = match &challenge.proposal {
        Proposal::Match(terms) => {
            correspondence().find(|(game, _)| game.kind == challenge.game).map(|(_, game)| (game.terms)(terms, *is_own))
        }
        Proposal::Solo(run) => {
            races_of(&challenge.game).map(|it| format!("{} · {}", (it.course)(&run.contest), (it.figure)(&run.contest)))
        }
    };
    details
        .map_or(msg::challenge_needs_update().into(), |details| format!("{} · {details}", game_title(&challenge.game)))
}

fn status(listed: &ListedChallenge) -> Option<String> {
    let (challenge, name) = (&listed.challenge, listed.other_name());
    Some(match (&challenge.state, &challenge.proposal) {
        _ if listed.has_unsent_answer => msg::answer_not_delivered().into(),
        (ChallengeState::Open, _) if listed.is_own => msg::challenge_unanswered().into(),
        (ChallengeState::Declined, _) => msg::challenge_declined().into(),
        (ChallengeState::Withdrawn, _) => msg::challenge_withdrawn().into(),
        (ChallengeState::Answered(Answer { best, tries }), Proposal::Solo(run)) => {
            let order = best.order.cmp(&run.contest.order);
            let verdict = match if listed.is_own { order.reverse() } else { order } {
                Ordering::Less => msg::race_you_won().into(),
                Ordering::Equal => msg::race_tied().into(),
                Ordering::Greater => msg::race_won_by(name),
            };
            format!("{verdict} {}", msg::race_answer(&(races_of(&challenge.game)?.figure)(best), (*tries).into()))
        }
        _ => return None,
    })
}

#[component]
fn ChallengeRow(listed: ReadSignal<ListedChallenge>) -> Element {
    // Rows move when they are answered, so the second half of a double tap must not answer the next.
    let respond = move |event: MouseEvent, action: fn(String) -> Action| {
        let id = listed.read().challenge.id.clone();
        if is_single_click(&event) {
            act(&action(id.clone()), Some(ItemKind::Challenge.item_id(&id)));
        }
    };
    let shown = listed.read();
    let races = races_of(&shown.challenge.game).filter(|_| !shown.is_own && shown.challenge.run().is_some());
    let is_match = matches!(shown.challenge.proposal, Proposal::Match(_));
    rsx! {
        li { class: "row wrapping {shown.challenge.game}", "data-testid": "challenge-row",
            div { class: "about",
                b { if shown.is_own { {msg::challenge_to(shown.other_name())} } else { {msg::challenge_from(shown.other_name())} } }
                span { class: "meta", {describe(&shown)} }
                if let Some(status) = status(&shown) { b { class: "meta", "{status}" } }
            }
            div { class: "actions",
                if let Some(races) = races {
                    button { class: "button", class: if shown.awaits_player() { "primary" }, onclick: move |_| solo::race(listed().challenge, races),
                        {msg::race_start()}
                    }
                } else if is_match && shown.awaits_player() {
                    button { class: "button primary", onclick: move |event| respond(event, |challenge| Action::Accept { challenge }),
                        {msg::accept()}
                    }
                }
                if shown.challenge.is_open() && !shown.has_unsent_answer {
                    button { class: "button", onclick: move |event| respond(event, |challenge| Action::Decline { challenge }),
                        if shown.is_own { {msg::withdraw_request()} } else { {msg::decline()} }
                    }
                }
            }
        }
    }
}

#[component]
pub fn ChallengeList(mailbox: Rc<Mailbox>, shows_open: bool) -> Element {
    let mut listed = challenges(&mailbox, &own_account());
    listed.retain(|it| it.challenge.is_open() == shows_open);
    let unsent = if shows_open { unsent_challenges(&mailbox) } else { Vec::new() };
    rsx! {
        if listed.len() + unsent.len() > 0 {
            h2 { if shows_open { {msg::challenges()} } else { {msg::challenges_answered()} } }
            ul { class: "rows",
                for listed in listed { ChallengeRow { key: "{listed.challenge.id}", listed: listed.clone() } }
                for (game, name) in unsent {
                    li { class: "row", "data-testid": "challenge-row",
                        div { class: "about",
                            b { {msg::challenge_to(&name)} }
                            span { class: "meta", {game_title(&game)} }
                            b { class: "meta", {msg::not_delivered()} }
                        }
                    }
                }
            }
        }
    }
}
