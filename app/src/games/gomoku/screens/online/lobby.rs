//! The lobby: the quick match and the list of rooms.

use dioxus::prelude::*;
use tessera_gomoku::online::{Person, PersonKind, Request, RoomListing};
use tessera_gomoku::{Level, Rule};

use super::connection::{CONNECTION, request};
use super::friends::FriendList;
use super::new_room::NewRoomDialog;
use super::seats::PersonName;
use super::words;
use crate::games::gomoku::model::online::connection::{Event, Place};
use crate::games::gomoku::model::online::lobby::{RoomActivity, worth_listing};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::controls::{Button, LinkButton, Look};
use crate::games::gomoku::screens::preferences::MATCH_RULE;
use crate::games::gomoku::screens::words::{level, rule as rule_name};
use crate::kit::ui::{Dialog, Glyph, Icon, Menu};

#[component]
pub fn Lobby() -> Element {
    let mut is_creating = use_signal(|| false);
    let session = &CONNECTION.read().session;
    let (is_searching, offered_engine, rule) = match session.place {
        Place::Queue { offered_engine, rule } => (true, offered_engine, rule),
        _ => (false, None, Rule::named(MATCH_RULE.get()).unwrap_or_default()),
    };
    rsx! {
        div { class: "gomoku online-scroll",
            div { class: "page",
                div { class: "page-head",
                    h1 { {msg::online()} }
                    div { class: "actions",
                        LinkButton { glyph: Glyph::CHART, label: msg::online_ratings(), to: Route::GomokuRatings }
                    }
                }
                if let Some(departure) = session.departure {
                    p { class: "note warn", role: "alert",
                        Icon { glyph: Glyph::ALERT }
                        span { {words::departure(departure)} }
                    }
                }
                // The buttons keep their places during a search, so that a second tap cannot cancel it.
                section { class: "panel", "data-testid": "online-match",
                    div { class: "online-self",
                        if is_searching {
                            Searching { is_engine_offered: offered_engine.is_some() }
                        } else if let Some(person) = session.you.clone() {
                            OwnName { person }
                        }
                    }
                    WaysToPlay { rule, is_searching, offered_engine, oncreate: move |()| is_creating.set(true) }
                }
                FriendList {}
                h2 { class: "online-heading", {msg::online_open_games()} }
                ul { class: "rows",
                    for room in worth_listing(&session.rooms) {
                        RoomRow { key: "{room.id}", room: room.clone() }
                    }
                }
                if session.unlisted_room_count > 0 {
                    p { class: "muted", {msg::and_more(session.unlisted_room_count as u64)} }
                }
            }
            if is_creating() {
                NewRoomDialog { onclose: move |()| is_creating.set(false) }
            }
        }
    }
}

#[component]
fn OwnName(person: Person) -> Element {
    let is_guest = person.standing == PersonKind::Guest;
    rsx! {
        p {
            PersonName { person }
            if is_guest { span { class: "muted small", " " {msg::online_guest_hint()} } }
        }
    }
}

#[component]
fn WaysToPlay(rule: Rule, is_searching: bool, offered_engine: Option<Level>, oncreate: EventHandler<()>) -> Element {
    let choose_rule = move |rule: Rule| {
        MATCH_RULE.choose(rule.id());
        if is_searching {
            request(Request::Match { rule });
        }
    };
    rsx! {
        Menu {
            label: msg::online_match_rule(),
            labels: Rule::ALL.map(|rule| rule_name(rule).to_owned()).to_vec(),
            chosen: rule as usize,
            onchoose: move |index: usize| choose_rule(Rule::ALL[index]),
        }
        div { class: "online-main",
            if let Some(engine) = offered_engine {
                Button {
                    look: Look::Primary,
                    label: msg::online_play_engine(&level(engine)),
                    onclick: |()| request(Request::Engine),
                }
            } else {
                Button {
                    look: Look::Primary,
                    glyph: Glyph::PLAY,
                    label: msg::online_quick_match(),
                    disabled: is_searching,
                    onclick: move |()| request(Request::Match { rule }),
                }
            }
            Button { glyph: Glyph::PLUS, label: msg::online_create(), onclick: move |()| oncreate(()) }
        }
    }
}

#[component]
fn Searching(is_engine_offered: bool) -> Element {
    let status = if is_engine_offered { msg::online_nobody() } else { msg::online_searching() };
    rsx! {
        p { class: "small", role: "status", b { "{status}" } }
        Button { label: msg::cancel(), onclick: |()| request(Request::Leave) }
        progress { aria_label: msg::online_searching() }
    }
}

#[component]
fn RoomRow(room: ReadSignal<RoomListing>) -> Element {
    let activity = match RoomActivity::of(&room.read()) {
        RoomActivity::Empty => msg::online_empty(),
        RoomActivity::AwaitingOpponent => msg::online_waiting(),
        RoomActivity::BetweenGames => msg::online_between(),
        RoomActivity::Playing => msg::online_playing(),
    };
    let RoomListing { id, setup, players, watchers, .. } = room();
    let player_count = players.len();
    let watch = move |()| request(Request::Watch { room: room().id });
    let sit_down = move |()| request(Request::Enter { room: room().id });
    rsx! {
        li { class: "row online-room", "data-testid": "online-room",
            div { class: "about",
                b {
                    {msg::online_room(&id)}
                    " "
                    span { class: if player_count == 1 { "badge warn" } else { "badge" }, "{activity}" }
                }
                div { class: "meta",
                    for person in players { PersonName { person } }
                    span { {words::setup(setup)} }
                    if watchers > 0 { span { {msg::online_watchers(watchers as u64)} } }
                }
            }
            if player_count > 1 {
                Button { label: msg::online_watch(), onclick: watch }
            } else {
                Button {
                    look: if player_count == 1 { Look::Primary } else { Look::Plain },
                    label: msg::online_sit(),
                    onclick: sit_down,
                }
            }
        }
    }
}

/// Offers to watch a room in which the player has found no seat.
#[component]
pub fn FullRoomDialog(room: String) -> Element {
    let watch = move |()| request(Request::Watch { room: room.clone() });
    rsx! {
        Dialog { title: msg::online_full(), onclose: |()| CONNECTION.send(Event::FullRoomDismissed),
            Button { look: Look::Primary, label: msg::online_watch(), onclick: watch }
        }
    }
}
