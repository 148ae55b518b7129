//! Inviting a friend to a room, and following such an invitation.

use dioxus::prelude::*;
use tessera_app::platform::page;

use super::connection::CONNECTION;
use super::notes;
use super::seats::PersonName;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::controls::{Button, Look};
use crate::games::gomoku::screens::export::copy_to_clipboard;
use crate::kit::model::address::{Address, Segment};
use crate::kit::ui::{Dialog, Glyph};

/// An invitation leads on to the online screen, which follows it as soon as the server knows who the player is.
#[component]
pub fn GomokuInvite(room: Segment) -> Element {
    use_hook(|| {
        notes::store_invitation(&room.0);
        navigator().replace(Route::GomokuOnline);
    });
    rsx! {}
}

#[component]
pub fn InviteDialog(room: String, onclose: EventHandler<()>) -> Element {
    let link =
        format!("{}{}", page::window().origin(), Address::from(Route::GomokuInvite { room: room.as_str().into() }));
    let link_to_copy = link.clone();
    let copy = move |()| {
        copy_to_clipboard(link_to_copy.clone(), msg::link_copied());
        onclose(());
    };
    let connection = CONNECTION.read();
    let guest = connection.notes.resume_code.clone().zip(connection.session.you.clone());
    rsx! {
        Dialog { title: msg::online_invite(), onclose,
            p { class: "gomoku-moves", "data-testid": "invitation", "{link}" }
            Button { look: Look::Primary, glyph: Glyph::COPY, label: msg::online_copy_link(), onclick: copy }
            p { class: "muted small", {msg::online_terminal_hint(&room)} }
            if let Some((resume_code, person)) = guest {
                details { class: "small",
                    summary { {msg::online_elsewhere()} }
                    p { PersonName { person } " " {msg::online_resume_hint(&resume_code)} }
                }
            }
        }
    }
}
