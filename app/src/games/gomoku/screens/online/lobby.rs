//! The lobby: the quick match, the list of rooms, and the dialog that opens a new room.

use dioxus::prelude::*;
use tessera_gomoku::Level;
use tessera_gomoku::online::{Person, PersonKind, Request, RoomListing, Setup};

use super::connection::{CONNECTION, request};
use super::friends::FriendList;
use super::seats::PersonName;
use super::words;
use crate::games::gomoku::model::online::connection::{Event, Place};
use crate::games::gomoku::model::online::lobby::{CLOCK_CHOICES, RoomActivity, worth_listing};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::controls::{Button, LinkButton, Look};
use crate::games::gomoku::screens::dialogs::RuleChoice;
use crate::games::gomoku::screens::words::level;
use crate::kit::ui::{Check, Choices, Dialog, Glyph, Icon};

#[component]
pub fn Lobby() -> Element {
    let mut is_creating = use_signal(|| false);
    let session = &CONNECTION.read().session;
    let (is_searching, offered_engine) = match session.place {
        Place::Queue { offered_engine } => (true, offered_engine),
        _ => (false, None),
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
                    WaysToPlay { is_searching, offered_engine, oncreate: move |()| is_creating.set(true) }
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
fn WaysToPlay(is_searching: bool, offered_engine: Option<Level>, oncreate: EventHandler<()>) -> Element {
    rsx! {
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
                    onclick: |()| request(Request::Match),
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

#[component]
fn NewRoomDialog(onclose: EventHandler<()>) -> Element {
    let mut setup = use_signal(Setup::default);
    let submit = move |event: FormEvent| {
        event.prevent_default();
        request(Request::Create(setup()));
        onclose(());
    };
    let Setup { rule, clock, invite } = setup();
    rsx! {
        Dialog { title: msg::online_create(), onclose,
            form { onsubmit: submit,
                RuleChoice { rule, onchoose: move |rule| setup.write().rule = rule }
                div { class: "field",
                    span { {msg::online_clock()} }
                    Choices {
                        label: msg::online_clock(),
                        labels: CLOCK_CHOICES.map(words::clock).to_vec(),
                        chosen: CLOCK_CHOICES.iter().position(|&choice| choice == clock),
                        onchoose: move |index: usize| setup.write().clock = CLOCK_CHOICES[index],
                    }
                }
                Check {
                    label: msg::online_invite_only(),
                    hint: msg::online_invite_hint().to_owned(),
                    checked: invite,
                    onchange: move |is_checked| setup.write().invite = is_checked,
                }
                button { class: "button primary wide", r#type: "submit", {msg::online_open()} }
            }
        }
    }
}
