//! Shows a room: the board, what the player can do now, and the chat.

use dioxus::prelude::*;
use tessera_gomoku::Point;
use tessera_gomoku::online::{Offer, Request, Room};

use super::chat::ChatPanel;
use super::connection::{CONNECTION, request};
use super::invitation::InviteDialog;
use super::seats::Seats;
use super::words::{name, setup};
use crate::games::gomoku::model::online::connection;
use crate::games::gomoku::model::online::room::{Actions, Event, Heading, RatingChange, Remark, RoomDialog, RoomState};
use crate::games::gomoku::model::scene::Scene;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::review_route;
use crate::games::gomoku::screens::board::BoardView;
use crate::games::gomoku::screens::controls::{Button, LinkButton, Look, PlaceButton, StatusBox};
use crate::games::gomoku::screens::dialogs::{OptionsDialog, ResignDialog};
use crate::games::gomoku::screens::preferences::MOVE_NUMBERS;
use crate::games::gomoku::screens::words::{self, colour};
use crate::kit::session::state;
use crate::kit::ui::{Dialog, Glyph, Icon, use_awake};

fn send(event: Event) {
    CONNECTION.send(connection::Event::Room(event));
}

fn play_at(point: Point) {
    send(Event::PointChosen(point));
}

fn show_dialog(dialog: RoomDialog) {
    send(Event::ShowDialog(Some(dialog)));
}

fn title_text(room: &Room) -> String {
    let name = if room.setup.invite { msg::online_private_room().into() } else { msg::online_room(&room.id) };
    let mut parts = vec![name, setup(room.setup)];
    if room.watchers > 0 {
        parts.push(msg::online_watchers(room.watchers as u64));
    }
    parts.join(" · ")
}

fn heading_text(room: &RoomState) -> String {
    match room.heading() {
        Heading::AwaitingOpponent => msg::online_awaiting().into(),
        Heading::OwnTurn => msg::gomoku_your_move().into(),
        Heading::TurnOf(stone) => msg::gomoku_to_move(colour(stone)),
        Heading::Over(outcome) => words::outcome(outcome, room.view.colour()),
    }
}

fn remark_text(remark: Remark) -> String {
    match remark {
        Remark::Refused(refusal) => words::refusal(refusal),
        Remark::Offered { by, offer: Offer::Draw } => msg::online_offers_draw(colour(by)),
        Remark::Offered { by, offer: Offer::TakeBack } => msg::online_asks_back(colour(by)),
        Remark::ConnectionDropped(person) => msg::online_dropped(&name(&person)),
        Remark::OfferDeclined => msg::online_declined().into(),
        Remark::MoveTakenBack => msg::online_took_back().into(),
        Remark::LastMove { by, point } => words::played(by, point),
        Remark::OwnColour(stone) => msg::online_you_are(colour(stone)),
        Remark::RatingChanged(RatingChange { before, after }) => {
            msg::online_new_rating(&after.to_string(), &format!("{:+}", after - before))
        }
        Remark::OpponentLeft => msg::online_opponent_left().into(),
        Remark::RematchWantedBy(person) => msg::online_wants_rematch(&name(&person)),
        Remark::AwaitingRematch => msg::online_rematch_asked().into(),
    }
}

#[component]
pub fn RoomScreen(room: ReadSignal<RoomState>) -> Element {
    let aim = use_signal(|| None);
    let (connection, state) = (CONNECTION.read(), room.read());
    use_awake(state.view.running().is_some());
    let is_connected = connection.is_connected();
    let scene = Scene { game: state.game(), shows_move_numbers: MOVE_NUMBERS.is_on(), ..Scene::default() };
    let heading = if is_connected { heading_text(&state) } else { msg::online_reconnecting().into() };
    let remarks: Vec<String> = state.remarks(connection.session.rating_change).into_iter().map(remark_text).collect();
    let is_over = matches!(state.heading(), Heading::Over(_));
    rsx! {
        div { class: "stage gomoku online",
            div { class: "stage-head", h1 { {title_text(&state.view.room)} } Seats { room } }
            BoardView { scene, awaits_move: is_connected && state.is_own_turn(), aim, onplay: play_at }
            div { class: "stage-panel",
                StatusBox { is_over, heading, span { {remarks.join(" · ")} } }
                div { class: "transport", {action_buttons(&state, aim())} }
                ExtraButtons { unread_count: connection.session.chat.unread_count }
                if state.dialog != Some(RoomDialog::Chat) { ChatPanel {} }
                p { class: "unseen", id: "gomoku-keys", {msg::gomoku_keys()} }
            }
            {dialog(&state)}
        }
    }
}

fn dialog(room: &RoomState) -> Option<Element> {
    let onclose = |()| send(Event::ShowDialog(None));
    Some(match room.dialog? {
        RoomDialog::Resign | RoomDialog::ResignAndLeave => {
            let loser = room.view.colour()?;
            rsx! { ResignDialog { loser, onresign: |()| send(Event::ResignationConfirmed), onclose } }
        }
        RoomDialog::Chat => rsx! { Dialog { title: msg::online_chat(), onclose, ChatPanel {} } },
        RoomDialog::Invite => rsx! { InviteDialog { room: room.view.room.id.clone(), onclose } },
        RoomDialog::Options => rsx! { OptionsDialog { onclose } },
    })
}

fn action_buttons(room: &RoomState, aim: Option<Point>) -> Element {
    let offer = |offer| move |()| request(Request::Offer { offer });
    let room_id = room.view.room.id.clone();
    match room.actions(aim.is_some()) {
        Actions::Watching { has_free_seat } => rsx! {
            Button {
                label: if has_free_seat { msg::online_sit() } else { msg::online_watching() },
                disabled: !has_free_seat,
                onclick: move |()| request(Request::Enter { room: room_id.clone() }),
            }
        },
        Actions::AwaitingOpponent => rsx! {
            Button {
                look: Look::Primary,
                glyph: Glyph::LINK,
                label: msg::online_invite_friend(),
                onclick: |()| show_dialog(RoomDialog::Invite),
            }
        },
        Actions::Playing { can_take_back, can_offer_draw } => rsx! {
            Button { label: msg::online_take_back(), disabled: !can_take_back, onclick: offer(Offer::TakeBack) }
            if let Some(point) = aim {
                PlaceButton { point, onplay: play_at }
            } else {
                Button { label: msg::online_offer_draw(), disabled: !can_offer_draw, onclick: offer(Offer::Draw) }
            }
            Button { label: msg::gomoku_resign(), onclick: |()| show_dialog(RoomDialog::Resign) }
        },
        Actions::AnsweringOffer => rsx! {
            Button {
                look: Look::Primary,
                glyph: Glyph::CHECK,
                label: msg::online_accept(),
                onclick: |()| request(Request::Accept),
            }
            Button { glyph: Glyph::CLOSE, label: msg::online_decline(), onclick: |()| request(Request::Decline) }
        },
        Actions::Finished { can_ask_for_rematch, record_name } => rsx! {
            Button {
                look: Look::Primary,
                glyph: Glyph::SWAP,
                label: msg::gomoku_rematch(),
                disabled: !can_ask_for_rematch,
                onclick: |()| request(Request::Start),
            }
            LinkButton {
                glyph: Glyph::CHART,
                label: msg::gomoku_review(),
                to: review_route(state::username().as_deref(), &record_name),
            }
        },
    }
}

#[component]
fn ExtraButtons(unread_count: usize) -> Element {
    let look = Look::Quiet;
    let invite = |()| show_dialog(RoomDialog::Invite);
    let options = |()| show_dialog(RoomDialog::Options);
    rsx! {
        div { class: "extras",
            Button { look, glyph: Glyph::BACK, label: msg::online_leave(), onclick: |()| send(Event::LeaveWanted) }
            button { class: "button quiet online-chat-button", onclick: |_| show_dialog(RoomDialog::Chat),
                Icon { glyph: Glyph::CHAT }
                span { {msg::online_chat()} if unread_count > 0 { " ({unread_count})" } }
            }
            Button { look, glyph: Glyph::LINK, label: msg::online_invite(), onclick: invite }
            Button { look, glyph: Glyph::SETTINGS, label: msg::gomoku_options(), onclick: options }
        }
    }
}
