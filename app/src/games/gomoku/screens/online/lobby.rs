//! The rooms there are, making one, and the quick match.

use dioxus::prelude::*;
use tessera_gomoku::online::{Listing, PersonKind, Request, Setup, TimeControl};
use tessera_gomoku::{Level, Rule};

use super::link::{ONLINE, send};
use super::words::{self, Who};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::options::RuleChoice;
use crate::kit::ui::{Check, Choices, Dialog, Glyph, Icon};

/// In minutes and seconds.
const CLOCKS: [Option<(u32, u32)>; 4] = [None, Some((3, 2)), Some((5, 5)), Some((15, 10))];

/// `search` is set while the player waits for a match, and has the level that is offered instead.
#[component]
pub fn Lobby(search: Option<Option<Level>>) -> Element {
    let (online, mut is_creating) = (ONLINE.read(), use_signal(|| false));
    let is_guest = online.you.as_ref().is_some_and(|you| you.standing == PersonKind::Guest);
    rsx! {
        div { class: "gomoku online-scroll",
            div { class: "page",
                div { class: "page-head",
                    h1 { {msg::online()} }
                    div { class: "actions",
                        Link { class: "button", to: Route::GomokuRatings, Icon { glyph: Glyph::CHART } {msg::online_ratings()} }
                    }
                }
                section { class: "panel", "data-testid": "online-match",
                    if let Some(engine) = search {
                        p { role: "status", b { if engine.is_some() { {msg::online_nobody()} } else { {msg::online_searching()} } } }
                        progress { aria_label: msg::online_searching() }
                        div { class: "actions",
                            if let Some(level) = engine {
                                button { class: "button primary", onclick: |_| send(Request::Engine), {msg::online_play_engine(&crate::games::gomoku::screens::words::level(level))} }
                            }
                            button { class: "button", onclick: |_| send(Request::Leave), {msg::cancel()} }
                        }
                    } else {
                        p {
                            if let Some(person) = online.you.clone() { Who { person } }
                            if is_guest { span { class: "muted small", " " {msg::online_guest_hint()} } }
                        }
                        div { class: "actions online-main",
                            button { class: "button primary", onclick: |_| send(Request::Match), Icon { glyph: Glyph::PLAY } {msg::online_quick_match()} }
                            button { class: "button", onclick: move |_| is_creating.set(true), Icon { glyph: Glyph::PLUS } {msg::online_create()} }
                        }
                    }
                }
                ul { class: "rows",
                    for room in online.rooms.0.iter() {
                        RoomRow { key: "{room.id}", room: room.clone() }
                    }
                }
                if online.rooms.1 > 0 { p { class: "muted", {msg::and_more(online.rooms.1 as u64)} } }
            }
            if is_creating() {
                Create { onclose: move |()| is_creating.set(false) }
            }
        }
    }
}

/// Offers to watch a room that was asked for and is full.
#[component]
pub fn FullRoom() -> Element {
    rsx! {
        if let Some(room) = ONLINE.read().full_room.clone() {
            Dialog { title: msg::online_full(), onclose: |()| ONLINE.write().full_room = None,
                button { class: "button primary", onclick: move |_| send(Request::Watch { room: room.clone() }), {msg::online_watch()} }
            }
        }
    }
}

#[component]
fn RoomRow(room: ReadSignal<Listing>) -> Element {
    let Listing { id, setup, players, watchers, playing } = room();
    let state = if playing {
        msg::online_playing
    } else {
        [msg::online_empty, msg::online_waiting, msg::online_between][players.len().min(2)]
    };
    let (is_full, wanted) = (players.len() > 1, move || room.read().id.clone());
    rsx! {
        li { class: "row online-room", "data-testid": "online-room",
            div { class: "about",
                b { {msg::online_room(&id)} " " span { class: if players.len() == 1 { "badge warn" } else { "badge" }, {state()} } }
                div { class: "meta",
                    for person in players.clone() { Who { person } }
                    span { {words::setup(setup)} }
                    if watchers > 0 { span { {msg::online_watchers(watchers as u64)} } }
                }
            }
            if is_full {
                button { class: "button", onclick: move |_| send(Request::Watch { room: wanted() }), {msg::online_watch()} }
            } else {
                button { class: if players.is_empty() { "button" } else { "button primary" }, onclick: move |_| send(Request::Enter { room: wanted() }), {msg::online_sit()} }
            }
        }
    }
}

#[component]
fn Create(onclose: EventHandler<()>) -> Element {
    let (rule, mut chosen, mut invite) = (use_signal(Rule::default), use_signal(|| 0), use_signal(|| false));
    let clocks =
        CLOCKS.map(|clock| clock.map(|(minutes, increment_s)| TimeControl { base_s: 60 * minutes, increment_s }));
    let submit = move |event: FormEvent| {
        event.prevent_default();
        send(Request::Create(Setup { rule: rule(), clock: clocks[chosen()], invite: invite() }));
        onclose(());
    };
    rsx! {
        Dialog { title: msg::online_create(), onclose,
            form { onsubmit: submit,
                RuleChoice { rule }
                div { class: "field",
                    span { {msg::online_clock()} }
                    Choices { label: msg::online_clock(), labels: clocks.map(words::time_control).to_vec(), chosen: chosen(), onchoose: move |index| chosen.set(index) }
                }
                Check { label: msg::online_invite_only(), hint: msg::online_invite_hint().to_owned(), checked: invite(), onchange: move |it| invite.set(it) }
                button { class: "button primary wide", r#type: "submit", {msg::online_open()} }
            }
        }
    }
}
