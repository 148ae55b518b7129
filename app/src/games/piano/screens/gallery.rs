//! The gallery: everyone's public songs and skins.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_core::record::gallery::{Origin, Search};
use tessera_core::sync::wire::PublicRecord;
use tessera_piano::Difficulty;
use tessera_piano::record::{SKIN, SONG};

use super::audio::instrument;
use super::controls::WithSong;
use super::records::songs;
use super::stage::{Preview, use_watched_playback};
use super::wording;
use crate::games::piano::model::gallery::{self, PAGE_SIZE};
use crate::games::piano::model::playback;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_skin_route, shared_song_route, song_route};
use crate::kit::model::address::Segment;
use crate::kit::model::feed::{Feed, Source, Topic};
use crate::kit::model::listing::Row;
use crate::kit::records::public::{OfflineNote, use_feed};
use crate::kit::records::row::Thumbnail;
use crate::kit::text;
use crate::kit::ui::place::{Place, use_place};
use crate::kit::ui::{
    Choices, Dialog, EmptyState, Glyph, Icon, IconButton, Loading, Pager, SearchField, go, page_of, use_title,
};

/// The server is searched once the player has stopped typing for this long.
const TYPING_PAUSE_MS: u32 = 250;

#[component]
pub fn PianoGallery() -> Element {
    rsx! { Gallery { kind: SONG.id } }
}

#[component]
pub fn PianoSkinGallery() -> Element {
    rsx! { Gallery { kind: SKIN.id } }
}

#[component]
pub fn PianoAuthor(user: Segment) -> Element {
    rsx! { for key in [&user] { Gallery { key: "{key}", kind: SONG.id, user: user.0.clone() } } }
}

#[component]
fn Gallery(kind: &'static str, user: Option<String>) -> Element {
    let title = user.as_ref().map_or(msg::piano_gallery().into(), |user| msg::piano_songs_of(user));
    use_title(msg::piano_gallery());
    let mut place = use_place();
    let choice = place.read().choice;
    let typed = use_memo(move || place.read().words.clone());
    let mut searched = use_signal(|| typed.cloned());
    use_resource(move || async move {
        let typed = typed();
        sleep(TYPING_PAUSE_MS).await;
        searched.set(typed);
    });
    let topic = Topic { kind, user: user.clone(), search: gallery::search(&searched(), choice) };
    let difficulties = [msg::all()].into_iter().chain(Difficulty::ALL.map(wording::difficulty));
    let (back, back_label) =
        if user.is_some() { (Route::PianoGallery, msg::piano_gallery()) } else { (Route::Piano, msg::piano()) };
    rsx! {
        div { class: "page piano piano-gallery",
            Link { class: "button quiet back", to: back, Icon { glyph: Glyph::BACK } "{back_label}" }
            div { class: "page-head",
                h1 { bdi { "{title}" } }
                if user.is_none() {
                    Choices {
                        label: msg::show(),
                        labels: [msg::piano_songs(), msg::piano_skins()].map(String::from).to_vec(),
                        chosen: usize::from(kind == SKIN.id),
                        onchoose: |index| go(if index == 0 { Route::PianoGallery } else { Route::PianoSkinGallery }),
                    }
                }
            }
            div { class: "filters",
                SearchField { place }
                if kind == SONG.id {
                    Choices {
                        label: msg::piano_difficulty(),
                        labels: difficulties.map(String::from).collect(),
                        chosen: choice,
                        onchoose: move |choice| place.set(Place { choice, page: 0, ..place() }),
                    }
                }
            }
            // The key gives each search a feed of its own, so that a late answer to an earlier one is dropped.
            for key in [format!("{topic:?}")] { WorkList { key: "{key}", topic: topic.clone(), place } }
        }
    }
}

#[component]
fn WorkList(topic: Topic, place: Signal<Place>) -> Element {
    let feed = use_signal(Feed::default);
    let works =
        use_memo(move || feed.read().records.iter().filter(|it| it.card.is_some()).cloned().collect::<Vec<_>>());
    use_feed(topic.clone(), feed, use_memo(move || gallery::needs_more_works(works.read().len(), place.read().page)));
    let (works, feed) = (works.read(), feed.read());
    let (shown, page) = page_of(&works, place.read().page, PAGE_SIZE);
    let pages = (!feed.has_more()).then(|| works.len().div_ceil(PAGE_SIZE));
    rsx! {
        if feed.source == Source::Offline {
            OfflineNote { text: msg::piano_gallery_offline() }
        }
        if !shown.is_empty() {
            ul { class: "rows",
                for record in shown { WorkRow { key: "{record.owner:?}{record.name}", record: record.clone() } }
            }
            Pager { page, pages, onturn: move |page| place.write().page = page }
        } else if feed.source == Source::Waiting || feed.has_more() {
            Loading {}
        } else if topic.search == Search::default() {
            EmptyState { title: msg::piano_gallery_empty(), hint: msg::piano_gallery_empty_hint() }
        } else {
            EmptyState { title: msg::no_match(), hint: msg::no_match_hint() }
        }
    }
}

#[component]
fn WorkRow(record: Rc<PublicRecord>) -> Element {
    let mut is_previewed = use_signal(|| false);
    let PublicRecord { owner, name, card: Some(card), .. } = &*record else { return rsx! {} };
    let is_song = record.kind == SONG.id;
    let origin = Origin { owner: owner.clone(), name: name.clone() };
    let route = if is_song { shared_song_route(origin) } else { shared_skin_route(origin) };
    let author = Route::PianoAuthor { user: owner.as_str().into() };
    let details = gallery::details(name, card);
    let open_preview = move |()| {
        instrument::wake();
        is_previewed.set(true);
    };
    rsx! {
        li { class: "row", "data-testid": "record-row",
            Thumbnail { row: Row::Other(record.clone()) }
            div { class: "about",
                Link { class: "name", to: route, bdi { "{name}" } }
                if !details.is_empty() { bdi { class: "muted small piano-details", "{details}" } }
                div { class: "meta",
                    if is_song { Link { class: "author", to: author, bdi { "{owner}" } } } else { bdi { "{owner}" } }
                    if let Some(ms) = card.duration_ms { span { {wording::minutes(ms)} } }
                    if let Some(difficulty) = card.difficulty {
                        span { class: "badge", {wording::difficulty(difficulty)} }
                    }
                    span { class: "piano-when", {text::time(record.updated)} }
                }
            }
            if is_song {
                div { class: "row-actions",
                    IconButton { glyph: Glyph::NOTE, label: msg::piano_preview(), onclick: open_preview }
                }
            }
            if is_previewed() {
                Dialog { title: name.clone(), onclose: move |()| is_previewed.set(false),
                    WithSong { id: songs::published_id(owner, name), show: |song| rsx! { SongPreview { song } } }
                }
            }
        }
    }
}

/// The song plays itself at once.
#[component]
fn SongPreview(song: ReadSignal<LoadedSong>) -> Element {
    let playback = use_watched_playback();
    use_effect(move || {
        playback.send(playback::Event::load_for_listening(&song.read().score));
        playback.play();
    });
    rsx! {
        Preview { playback }
        Link { class: "button primary", to: song_route(&song.read().id),
            Icon { glyph: Glyph::PLAY }
            {msg::piano_play_it()}
        }
    }
}
