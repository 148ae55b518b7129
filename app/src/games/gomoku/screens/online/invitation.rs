//! Inviting people to play or to watch in a room, and following such an invitation.

use dioxus::prelude::*;
use tessera_app::platform::page;

use super::connection::CONNECTION;
use super::notes;
use super::seats::PersonName;
use crate::games::gomoku::model::online::notes::Invitation;
use crate::games::gomoku::model::online::room::InvitationIds;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::controls::{Button, Look};
use crate::games::gomoku::screens::export::copy_to_clipboard;
use crate::kit::model::address::{Address, Segment};
use crate::kit::ui::{Dialog, Glyph};

/// An invitation leads on to the online screen, which follows it as soon as the server knows who the player is.
fn use_invitation(invitation: Invitation) {
    use_hook(|| {
        notes::store_invitation(&invitation);
        navigator().replace(Route::GomokuOnline);
    });
}

#[component]
pub fn GomokuInvite(room: Segment) -> Element {
    use_invitation(Invitation::ToPlay(room.0));
    rsx! {}
}

#[component]
pub fn GomokuWatch(room: Segment) -> Element {
    use_invitation(Invitation::ToWatch(room.0));
    rsx! {}
}

#[component]
fn CopyableLink(route: Route, test_id: String, look: Look, label: String, oncopy: EventHandler<()>) -> Element {
    let link = format!("{}{}", page::window().origin(), Address::from(route));
    let link_to_copy = link.clone();
    let copy = move |()| {
        copy_to_clipboard(link_to_copy.clone(), msg::link_copied());
        oncopy(());
    };
    rsx! {
        p { class: "gomoku-moves", "data-testid": test_id, "{link}" }
        Button { look, glyph: Glyph::COPY, label, onclick: copy }
    }
}

#[component]
fn Links(ids: InvitationIds, is_held: bool, oncopy: EventHandler<()>) -> Element {
    rsx! {
        if let Some(room) = &ids.to_play {
            if is_held { p { class: "muted small", {msg::online_held_hint()} } }
            CopyableLink {
                route: Route::GomokuInvite { room: room.as_str().into() },
                test_id: "invitation",
                look: Look::Primary,
                label: msg::online_copy_link(),
                oncopy,
            }
        }
        CopyableLink {
            route: Route::GomokuWatch { room: ids.to_watch.as_str().into() },
            test_id: "watch-link",
            look: Look::Plain,
            label: msg::online_copy_watch_link(),
            oncopy,
        }
        if let Some(room) = &ids.to_play {
            p { class: "muted small", {msg::online_terminal_hint(room)} }
        }
    }
}

/// `ids` is `None` while the server has yet to hold the room.
#[component]
pub fn InviteDialog(ids: Option<InvitationIds>, is_held: bool, onclose: EventHandler<()>) -> Element {
    let connection = CONNECTION.read();
    let guest = connection.notes.resume_code.clone().zip(connection.session.you.clone());
    rsx! {
        Dialog { title: msg::online_invite(), onclose,
            if let Some(ids) = ids {
                Links { ids, is_held, oncopy: onclose }
            } else {
                p { class: "muted", role: "status", {msg::online_connecting()} }
            }
            if let Some((resume_code, person)) = guest {
                details { class: "small",
                    summary { {msg::online_elsewhere()} }
                    p { PersonName { person } " " {msg::online_resume_hint(&resume_code)} }
                }
            }
        }
    }
}
