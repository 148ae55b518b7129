//! A room: the board, what can be done now, and the chat.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_gomoku::online::{Cause, Offer, Request, RoomView};
use tessera_gomoku::{Game, Point, Refusal};

use super::chat::Chat;
use super::link::{self, ONLINE, Status, send};
use super::seats::Seats;
use super::words::{self, Who};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::games::gomoku::screens::board::{BoardView, PlaceButton};
use crate::games::gomoku::screens::files;
use crate::games::gomoku::screens::options::BoardOptions;
use crate::games::gomoku::screens::paint::Scene;
use crate::games::gomoku::screens::play::{Resign, last_move};
use crate::games::gomoku::screens::preferences::GOMOKU_NUMBERS;
use crate::games::gomoku::screens::words::{colour, outcome, refusal};
use crate::kit::model::address::Address;
use crate::kit::session::state;
use crate::kit::ui::{Dialog, Glyph, Icon, use_awake};

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    Resign,
    Leave,
    Chat,
    Invite,
    Options,
}

fn heading(sight: &RoomView) -> String {
    let Some(round) = &sight.room.round else { return msg::online_awaiting().into() };
    match round.game.outcome() {
        Some(ending) => outcome(ending, sight.colour()),
        None if sight.colour() == Some(round.game.turn()) => msg::gomoku_your_move().into(),
        None => msg::gomoku_to_move(colour(round.game.turn())),
    }
}

fn remark(sight: &RoomView, rated: Option<(i32, i32)>) -> Option<String> {
    let others = || sight.room.seats.iter().flatten().filter(|&seat| sight.own_seat() != Some(seat));
    let Some(round) = sight.running() else {
        let next = match others().next() {
            None => sight.room.round.as_ref().map(|_| msg::online_opponent_left().into()),
            Some(other) if other.ready => Some(msg::online_wants_rematch(&words::name(&other.person))),
            Some(_) => sight.own_seat().filter(|seat| seat.ready).map(|_| msg::online_rematch_asked().into()),
        };
        let rating =
            rated.map(|(before, after)| msg::online_new_rating(&after.to_string(), &format!("{:+}", after - before)));
        return rating.into_iter().chain(next).reduce(|rating, next| format!("{rating} · {next}"));
    };
    match (round.offer, others().find(|seat| seat.away_ms.is_some()), &sight.cause) {
        (Some((from, Offer::Draw)), ..) => Some(msg::online_offers_draw(colour(from))),
        (Some((from, Offer::TakeBack)), ..) => Some(msg::online_asks_back(colour(from))),
        (_, Some(away), _) => Some(msg::online_dropped(&words::name(&away.person))),
        (.., Cause::Declined) => Some(msg::online_declined().into()),
        (.., Cause::TookBack) => Some(msg::online_took_back().into()),
        _ => last_move(&round.game).or(sight.colour().map(|own| msg::online_you_are(colour(own)))),
    }
}

#[component]
pub fn RoomScreen(sight: ReadSignal<RoomView>, heard_at: ReadSignal<f64>) -> Element {
    let (mut ask, aim) = (use_signal(|| None), use_signal(|| None));
    // Both hold until the server next speaks: a move on its way, and why one was not sent.
    let (mut sent, mut refused) = (use_signal(|| None::<Point>), use_signal(|| None));
    use_effect(move || {
        let (is_over, _) = (sight.read().running().is_none(), heard_at());
        ask.write().take_if(|ask| is_over && matches!(ask, Ask::Resign | Ask::Leave));
        sent.set(None);
        refused.set(None);
    });
    use_awake(sight.read().running().is_some());
    let (online, here) = (ONLINE.read(), sight());
    let (own, is_connected) = (here.colour(), online.status == Status::Connected);
    let mut game = here.room.round.as_ref().map_or_else(|| Game::new(here.room.setup.rule), |round| round.game.clone());
    // One's own stone is shown at once.
    sent().filter(|_| own == Some(game.turn())).map(|point| game.play(point));
    let is_open = is_connected && here.running().is_some() && own == Some(game.turn());
    let play = move |point: Point| {
        let Some(game) =
            sight.read().running().filter(|_| own.is_some() && is_connected).map(|round| round.game.clone())
        else {
            return;
        };
        match if is_open { game.check(point) } else { Err(Refusal::OutOfTurn) } {
            Ok(()) => send(Request::Put { row: point.row(), column: sent.write().insert(point).column() }),
            Err(cause) => refused.set(Some(refusal(cause))),
        }
    };
    let is_playing = own.is_some() && here.running().is_some();
    let close = move |()| {
        if ask.take() == Some(Ask::Chat) {
            ONLINE.write().unread = 0;
        }
    };
    let title =
        if here.room.setup.invite { msg::online_private_room().into() } else { msg::online_room(&here.room.id) };
    rsx! {
        div { class: "stage gomoku online",
            div { class: "stage-head",
                h1 { "{title} · " {words::setup(here.room.setup)} if here.room.watchers > 0 { " · " {msg::online_watchers(here.room.watchers as u64)} } }
                Seats { sight, heard_at }
            }
            BoardView { scene: Scene { game, has_numbers: GOMOKU_NUMBERS.is_on(), ..Scene::default() }, is_open, aim, onplay: play }
            div { class: "stage-panel",
                div { class: if here.room.round.is_some() && here.running().is_none() { "gomoku-status over" } else { "gomoku-status" }, role: "status", "data-testid": "gomoku-status",
                    strong { if is_connected { {heading(&here)} } else { {msg::online_reconnecting()} } }
                    span { {refused().or_else(|| remark(&here, online.rated.filter(|_| own.is_some())))} }
                }
                div { class: "transport", Actions { sight, aim: aim(), onplay: play, onask: move |it| ask.set(Some(it)) } }
                div { class: "extras",
                    button { class: "button quiet", onclick: move |_| if is_playing { ask.set(Some(Ask::Leave)) } else { send(Request::Leave) }, Icon { glyph: Glyph::BACK } {msg::online_leave()} }
                    button { class: "button quiet online-chat-button", onclick: move |_| ask.set(Some(Ask::Chat)),
                        Icon { glyph: Glyph::CHAT }
                        span { {msg::online_chat()} if online.unread > 0 { " ({online.unread})" } }
                    }
                    button { class: "button quiet", onclick: move |_| ask.set(Some(Ask::Invite)), Icon { glyph: Glyph::LINK } {msg::online_invite()} }
                    button { class: "button quiet", onclick: move |_| ask.set(Some(Ask::Options)), Icon { glyph: Glyph::SETTINGS } {msg::gomoku_options()} }
                }
                if ask() != Some(Ask::Chat) { Chat {} }
                p { class: "unseen", id: "gomoku-keys", {msg::gomoku_keys()} }
            }
            match (ask(), own) {
                (Some(Ask::Resign), Some(loser)) => rsx! { Resign { loser, onresign: |()| send(Request::Resign), onclose: close } },
                (Some(Ask::Leave), Some(loser)) => rsx! { Resign { loser, onresign: |()| [Request::Resign, Request::Leave].into_iter().for_each(send), onclose: close } },
                (Some(Ask::Chat), _) => rsx! { Dialog { title: msg::online_chat(), onclose: close, Chat {} } },
                (Some(Ask::Invite), _) => rsx! { Invitation { room: here.room.id.clone(), onclose: close } },
                (Some(Ask::Options), _) => rsx! { BoardOptions { onclose: close } },
                _ => rsx! {},
            }
        }
    }
}

#[component]
fn Actions(
    sight: ReadSignal<RoomView>,
    aim: Option<Point>,
    onplay: EventHandler<Point>,
    onask: EventHandler<Ask>,
) -> Element {
    let here = sight();
    let has_two = here.room.seats.iter().all(Option::is_some);
    let offer = |offer| move |_| send(Request::Offer { offer });
    match (here.own_seat(), here.room.round.as_ref().zip(here.colour())) {
        (None, _) => rsx! {
            button { class: "button", disabled: has_two, onclick: move |_| send(Request::Enter { room: sight.read().room.id.clone() }), if has_two { {msg::online_watching()} } else { {msg::online_sit()} } }
        },
        (Some(_), None) => rsx! {
            button { class: "button primary", onclick: move |_| onask(Ask::Invite), Icon { glyph: Glyph::LINK } {msg::online_invite_friend()} }
        },
        (Some(seat), Some((round, own))) if round.game.outcome().is_some() => rsx! {
            button { class: "button primary", disabled: seat.ready || !has_two, onclick: |_| send(Request::Start), Icon { glyph: Glyph::SWAP } {msg::gomoku_rematch()} }
            Link { class: "button", to: review_route(state::username().as_deref(), &round.record_name(own)), Icon { glyph: Glyph::CHART } {msg::gomoku_review()} }
        },
        (_, Some((round, own))) if round.offer.is_some_and(|it| it.0 != own) && aim.is_none() => rsx! {
            button { class: "button primary", onclick: |_| send(Request::Accept), Icon { glyph: Glyph::CHECK } {msg::online_accept()} }
            button { class: "button", onclick: |_| send(Request::Decline), Icon { glyph: Glyph::CLOSE } {msg::online_decline()} }
        },
        (_, Some((round, own))) => rsx! {
            button { class: "button", disabled: round.offer.is_some() || round.game.moves().len() <= own as usize, onclick: offer(Offer::TakeBack), {msg::online_take_back()} }
            if let Some(point) = aim {
                PlaceButton { point, onplay }
            } else {
                button { class: "button", disabled: round.offer.is_some(), onclick: offer(Offer::Draw), {msg::online_offer_draw()} }
            }
            button { class: "button", onclick: move |_| onask(Ask::Resign), {msg::gomoku_resign()} }
        },
    }
}

#[component]
fn Invitation(room: String, onclose: EventHandler<()>) -> Element {
    let address =
        format!("{}{}", page::window().origin(), Address::from(Route::GomokuInvite { room: room.as_str().into() }));
    rsx! {
        Dialog { title: msg::online_invite(), onclose,
            p { class: "gomoku-moves", "data-testid": "invitation", "{address}" }
            button {
                class: "button primary",
                onclick: move |_| {
                    spawn_forever(files::copy(address.clone(), msg::link_copied()));
                    onclose(());
                },
                Icon { glyph: Glyph::COPY }
                {msg::online_copy_link()}
            }
            p { class: "muted small", {msg::online_terminal_hint(&room)} }
            if let Some((code, person)) = link::resume_code().zip(ONLINE.read().you.clone()) {
                details { class: "small",
                    summary { {msg::online_elsewhere()} }
                    p { Who { person } " " {msg::online_resume_hint(&code)} }
                }
            }
        }
    }
}
