//! Small components that several of Piano Runner's screens show.

use dioxus::prelude::*;
use tessera_app::storage::recordings;
use tessera_piano::Hands;
use tessera_piano::record::{Backing, song_id};

use super::records::songs;
use super::wording;
use crate::games::piano::model::plan::parse_bar_number;
use crate::games::piano::model::results::STARS_PER_SONG;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::records::publishing;
use crate::kit::session::state::{LAST_SYNC, NETWORK_CHANGES};
use crate::kit::ui::{Choices, CommittedField, EmptyState, Glyph, Icon, Loading};

/// Shows a song once it has been read, or else says why it cannot be read.
#[component]
pub fn WithSong(id: ReadSignal<String>, show: Callback<LoadedSong, Element>) -> Element {
    let mut found = use_resource(move || async move {
        publishing::CHANGES.read();
        songs::load(&id()).await
    });
    // A song that is missing may arrive with the network or with a round of sync.
    use_effect(move || {
        NETWORK_CHANGES.read();
        LAST_SYNC.read();
        if matches!(*found.peek(), Some(Err(_))) {
            found.restart();
        }
    });
    match found() {
        Some(Ok(song)) if song.id == id() => rsx! {
            // The key gives another song a new screen.
            for key in [&song.id] { Fragment { key: "{key}", {show(song.clone())} } }
        },
        Some(Err(problem)) => rsx! { UnreadableSong { id: id(), problem } },
        _ => rsx! { Loading {} },
    }
}

#[component]
fn UnreadableSong(id: String, problem: String) -> Element {
    let can_edit = problem != msg::piano_no_such_song() && song_id::origin(&id).is_none();
    let editor = Route::PianoEdit { song: id.as_str().into() };
    rsx! {
        div { class: "piano",
            EmptyState { title: msg::piano_song_failed(), hint: problem,
                div { class: "actions",
                    if can_edit { Link { class: "button primary", to: editor, {msg::edit()} } }
                    Link { class: "button", to: Route::Piano, {msg::piano_songs()} }
                }
            }
        }
    }
}

#[component]
pub fn Stars(count: u32) -> Element {
    rsx! {
        span { class: "piano-stars", role: "img", aria_label: msg::piano_stars(count.into()),
            for star in 0..STARS_PER_SONG { span { class: if star < count { "won" }, Icon { glyph: Glyph::STAR } } }
        }
    }
}

#[component]
pub fn HandChoices(offered: Vec<Hands>, chosen: Hands, onchoose: EventHandler<Hands>) -> Element {
    let offered: Vec<Hands> = Hands::ALL.into_iter().filter(|hands| offered.contains(hands)).collect();
    let labels = offered.iter().map(|&hands| wording::hands(hands).into()).collect();
    let chosen = offered.iter().position(|&hands| hands == chosen);
    if offered.len() < 2 {
        return rsx! {};
    }
    let choose = move |index: usize| onchoose(offered[index]);
    rsx! { Choices { label: msg::piano_hands(), labels, chosen, onchoose: choose } }
}

/// A field for a bar's number. The field counts from 1, and `bar` counts from 0.
#[component]
pub fn BarField(label: String, bar: u32, bar_count: u32, onchange: EventHandler<u32>) -> Element {
    let choose = move |typed: String| onchange(parse_bar_number(&typed, bar_count).unwrap_or(bar));
    rsx! { CommittedField { label, class: "piano-bar", value: "{bar + 1}", onchange: choose } }
}

/// Says whether a song's recording is on this device.
#[component]
pub fn RecordingLocation(backing: ReadSignal<Backing>) -> Element {
    let found = use_resource(move || async move {
        crate::kit::records::recordings::CHANGES.read();
        recordings::find(&backing().id).await
    });
    let Some(found) = found() else { return rsx! {} };
    let text = found.map_or(msg::piano_recording_elsewhere().into(), |it| msg::piano_recording_here(&it.name));
    rsx! {
        p { class: "muted small piano-location", "data-testid": "piano-recording",
            Icon { glyph: Glyph::DEVICE }
            span { "{text}" }
        }
    }
}
