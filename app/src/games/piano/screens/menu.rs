//! The welcome screen: the campaign's worlds, and the player's own songs.

use dioxus::prelude::*;
use tessera_piano::campaign::{self, Song};
use tessera_piano::record::SONG;

use super::card::Picture;
use super::paint::Banner;
use super::result::Stars;
use super::shelf::{SHELF, use_shelf};
use super::{import, play, tune, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, song_route};
use crate::kit::model::listing::{Filter, Row};
use crate::kit::records::actions;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::row::{Badges, Thumbnail};
use crate::kit::ui::{Glyph, Icon, IconButton, IconLink, Pager, dropped, page_of, use_title};

const PAGE_SIZE: usize = 12;

#[component]
pub fn Piano() -> Element {
    use_title(msg::piano());
    use_shelf();
    let shelf = SHELF.read();
    let (next, is_new) = shelf.as_ref().map_or((campaign::SONGS[0], true), |shelf| {
        (shelf.next(), shelf.results.is_empty() && !play::has_had_lesson())
    });
    rsx! {
        div { class: "page piano piano-menu", ondragover: |event| event.prevent_default(), ondrop: |event| import::open_first(dropped(&event)),
            section { class: "piano-welcome",
                Picture { song: next }
                div {
                    h1 { {msg::piano()} }
                    p { class: "muted", {msg::piano_welcome()} }
                    div { class: "actions",
                        button { class: "button", class: if is_new { "primary" }, onclick: |_| play::start(campaign::LESSON.id, 0), Icon { glyph: Glyph::BULB } {msg::piano_how_to_play()} }
                        button { class: "button", class: if !is_new { "primary" }, onclick: move |_| play::start(next.id, 0), Icon { glyph: Glyph::PLAY } if is_new { {msg::piano_start()} } else { {msg::carry_on()} } }
                    }
                    div { class: "piano-doors",
                        Link { class: "button", to: Route::PianoEditor, Icon { glyph: Glyph::EDIT } {msg::piano_editor()} }
                        Link { class: "button", to: Route::PianoImport, Icon { glyph: Glyph::UPLOAD } {msg::piano_import()} }
                        Link { class: "button", to: Route::PianoGallery, Icon { glyph: Glyph::GLOBE } {msg::piano_gallery()} }
                        Link { class: "button", to: Route::PianoSkins, Icon { glyph: Glyph::STAMP } {msg::piano_skins()} }
                    }
                }
            }
            for (world, songs) in campaign::worlds().enumerate() {
                section { class: "piano-world",
                    Banner { world }
                    div { class: "page-head",
                        h2 { {words::world(world)} }
                        span { class: "muted small", {msg::piano_stars_of(&songs.iter().map(|song| shelf.as_ref().map_or(0, |it| it.stars(song.id))).sum::<u32>().to_string(), &(3 * songs.len()).to_string())} }
                    }
                    ol {
                        for (index, &song) in songs.iter().enumerate() {
                            Stop { song, place: world * songs.len() + index + 1, is_boss: index + 1 == songs.len(), is_next: song == next }
                        }
                    }
                }
            }
            OwnSongs {}
        }
    }
}

#[component]
fn Stop(song: Song, place: usize, is_boss: bool, is_next: bool) -> Element {
    let (title, credit) = words::song(song.id).unwrap_or_default();
    let best = SHELF.read().as_ref().and_then(|shelf| shelf.best(song.id).map(|best| best.heading.summary));
    rsx! {
        li { class: if is_next { "next" }, "data-testid": "piano-song",
            i { aria_hidden: "true", "{place}" }
            div {
                Link { class: "covering", to: song_route(song.id), "{title}" }
                small { "{credit}" if is_boss { " " span { class: "badge bad", {msg::piano_boss()} } } }
            }
            span { class: "piano-standing", Stars { count: best.map_or(0, |best| best.stars) } small { {best.map(|best| words::percent(best.accuracy))} } }
        }
    }
}

/// Those won on the song as it is now.
#[component]
fn OwnStars(id: ReadSignal<String>, version: ReadSignal<u64>) -> Element {
    let tune = use_resource(move || {
        let (id, _) = (id(), version());
        async move { tune::find(&id).await.ok() }
    });
    let best =
        tune.read().iter().flatten().find_map(|tune| Some(SHELF.read().as_ref()?.best_at(tune, None)?.heading.summary));
    rsx! { Stars { count: best.map_or(0, |best| best.stars) } }
}

#[component]
fn OwnSongs() -> Element {
    let (catalogue, mut page) = (use_catalogue(), use_signal(|| 0));
    let mut songs = catalogue
        .read()
        .as_ref()
        .map(|it| it.search("", Filter::Kind(tessera_piano::record::RESULT.id)))
        .unwrap_or_default();
    songs.retain(|entry| entry.key.kind == SONG.id);
    let (shown, shown_page) = page_of(&songs, page(), PAGE_SIZE);
    rsx! {
        section { class: "piano-world",
            div { class: "page-head", h2 { {msg::piano_your_songs()} } }
            if songs.is_empty() { p { class: "muted", {msg::piano_no_songs()} } }
            ul {
                for (entry, id) in shown.iter().map(|entry| (entry.clone(), tune::own_id(&entry.key.name))) {
                    li { key: "{id}", "data-testid": "record-row",
                        Thumbnail { row: Row::Own(entry.clone()) }
                        div {
                            Link { class: "covering", to: song_route(&id), bdi { "{entry.label}" } }
                            small { OwnStars { id: id.clone(), version: entry.fingerprint.0 } Badges { entry: entry.clone() } }
                        }
                        IconLink { glyph: Glyph::EDIT, label: msg::edit(), to: Route::PianoEdit { song: id.as_str().into() } }
                        IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&entry) }
                    }
                }
            }
            Pager { page: shown_page, pages: songs.len().div_ceil(PAGE_SIZE), onturn: move |turned| page.set(turned) }
        }
    }
}
