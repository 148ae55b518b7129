//! Publishing one's own song, and keeping or passing on someone else's.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_core::record::Key;
use tessera_core::record::gallery::Origin;
use tessera_piano::record::{SONG, Song, song_id};

use crate::games::piano::model::song::{LoadedSong, with_credit};
use crate::games::piano::msg;
use crate::games::piano::routes::shared_song_route;
use crate::kit::records::publishing::{self, Publishing};
use crate::kit::records::share::copy_link;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn Sharing(song: LoadedSong) -> Element {
    if let Some(origin) = song_id::origin(&song.id) {
        rsx! { KeepOrLink { song, origin } }
    } else if let Some(record) = song_id::own_name(&song.id).and_then(|name| Key::new(SONG.id, name).ok()) {
        rsx! { ShareButton { record } }
    } else {
        rsx! {}
    }
}

#[component]
fn KeepOrLink(song: LoadedSong, origin: ReadSignal<Origin>) -> Element {
    let keep = move |_| {
        let copy = with_credit(&song.id, Song { text: song.text.to_string(), links: song.links.clone() });
        let name = origin().name;
        spawn_forever(async move {
            publishing::keep_copy(SONG.id, &name, copy.encode()).await;
        });
    };
    let link = move |_| {
        let origin = origin();
        copy_link(Some(origin.owner.clone()), None, move |_| shared_song_route(origin.clone()))
    };
    rsx! {
        div { class: "piano-choices",
            button { class: "button", onclick: keep, Icon { glyph: Glyph::DOWNLOAD } {msg::keep_copy()} }
            button { class: "button", onclick: link, Icon { glyph: Glyph::LINK } {msg::copy_link()} }
        }
    }
}

#[component]
fn ShareButton(record: Key) -> Element {
    let mut is_open = use_signal(|| false);
    let name = record.name.clone();
    let route = move |owner| shared_song_route(Origin { owner, name: name.clone() });
    rsx! {
        button { class: "button", onclick: move |_| is_open.set(true), Icon { glyph: Glyph::GLOBE } {msg::share()} }
        if is_open() {
            Publishing { record, hint: msg::piano_publish_hint(), route, onclose: move |()| is_open.set(false) }
        }
    }
}
