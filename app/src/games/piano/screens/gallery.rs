//! The gallery: everyone's public songs and skins.

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_core::record::gallery::{Card, Origin, Search};
use tessera_core::sync::wire::PublicRecord;
use tessera_piano::Difficulty;
use tessera_piano::record::{SKIN, SONG};

use super::play::WithTune;
use super::screen::Audition;
use super::tune::{self, Tune};
use super::{skin, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_route, song_route};
use crate::kit::model::address::Segment;
use crate::kit::model::listing::Row;
use crate::kit::records::public::{Feed, OfflineNote, Source, Topic, use_feed};
use crate::kit::records::row::Thumbnail;
use crate::kit::text;
use crate::kit::ui::place::{Place, use_place};
use crate::kit::ui::{
    Choices, Dialog, EmptyState, Glyph, Icon, IconButton, Loading, Pager, SearchField, go, page_of, use_title,
};

const PAGE_SIZE: usize = 20;
const TYPING_MS: u32 = 250;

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
    use_title(&title);
    let mut place = use_place();
    let choice = place.read().choice;
    let typed = use_memo(move || place.read().words.clone());
    let mut words = use_signal(|| typed.cloned());
    use_resource(move || async move {
        let typed = typed();
        sleep(TYPING_MS).await;
        words.set(typed);
    });
    let topic = Topic {
        kind,
        user: user.clone(),
        search: Search::new(&words(), choice.checked_sub(1).map(|index| Difficulty::ALL[index])),
    };
    let difficulties =
        [msg::all()].into_iter().chain(Difficulty::ALL.map(words::difficulty)).map(String::from).collect();
    let choose = move |choice| place.set(Place { choice, page: 0, ..place() });
    let (back, back_name) =
        if user.is_some() { (Route::PianoGallery, msg::piano_gallery()) } else { (Route::Piano, msg::piano()) };
    rsx! {
        div { class: "page piano piano-gallery",
            Link { class: "button quiet back", to: back, Icon { glyph: Glyph::BACK } "{back_name}" }
            div { class: "page-head",
                h1 { bdi { "{title}" } }
                if user.is_none() {
                    Choices { label: msg::show(), labels: [msg::piano_songs(), msg::piano_skins()].map(String::from).to_vec(), chosen: usize::from(kind == SKIN.id), onchoose: |index| go(if index == 0 { Route::PianoGallery } else { Route::PianoSkinGallery }) }
                }
            }
            div { class: "filters",
                SearchField { place }
                if kind == SONG.id {
                    Choices { label: msg::piano_difficulty(), labels: difficulties, chosen: choice, onchoose: choose }
                }
            }
            for key in [format!("{topic:?}")] { Works { key: "{key}", topic: topic.clone(), place } }
        }
    }
}

#[component]
fn Works(topic: Topic, place: Signal<Place>) -> Element {
    let feed = use_signal(Feed::default);
    let works =
        use_memo(move || feed.read().records.iter().filter(|it| it.card.is_some()).cloned().collect::<Vec<_>>());
    use_feed(topic.clone(), feed, use_memo(move || works.read().len() <= (place.read().page + 1) * PAGE_SIZE));
    let (works, feed) = (works.read(), feed.read());
    let (shown, page) = page_of(&works, place.read().page, PAGE_SIZE);
    rsx! {
        if feed.source == Source::Offline {
            OfflineNote { text: msg::piano_gallery_offline() }
        }
        if !shown.is_empty() {
            ul { class: "rows",
                for record in shown { Work { key: "{record.owner:?}{record.name}", record: record.clone() } }
            }
            Pager { page, pages: (!feed.has_more()).then(|| works.len().div_ceil(PAGE_SIZE)), onturn: move |page| place.write().page = page }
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
fn Work(record: std::rc::Rc<PublicRecord>) -> Element {
    let mut is_previewed = use_signal(|| false);
    let PublicRecord { owner, name, card: Some(Card { title, by, difficulty, duration_ms, .. }), .. } = &*record else {
        return rsx! {};
    };
    let (origin, is_song) = (Origin { owner: owner.clone(), name: name.clone() }, record.kind == SONG.id);
    let details: Vec<&str> =
        [title, by].into_iter().filter(|it| !it.is_empty() && *it != name).map(String::as_str).collect();
    let preview = |tune: Tune| {
        rsx! {
            Audition { score: tune.score.clone() }
            Link { class: "button primary", to: song_route(&tune.id), Icon { glyph: Glyph::PLAY } {msg::piano_play_it()} }
        }
    };
    rsx! {
        li { class: "row", "data-testid": "record-row",
            Thumbnail { row: Row::Other(record.clone()) }
            div { class: "about",
                Link { class: "name", to: if is_song { shared_route(origin) } else { skin::shared_route(origin) }, bdi { "{name}" } }
                if !details.is_empty() { bdi { class: "muted small piano-details", {details.join(" · ")} } }
                div { class: "meta",
                    if is_song { Link { class: "author", to: Route::PianoAuthor { user: owner.as_str().into() }, bdi { "{owner}" } } } else { bdi { "{owner}" } }
                    if let Some(ms) = duration_ms { span { {words::minutes(*ms)} } }
                    if let Some(difficulty) = difficulty { span { class: "badge", {words::difficulty(*difficulty)} } }
                    span { class: "piano-when", {text::time(record.updated)} }
                }
            }
            if is_song {
                div { class: "row-actions", IconButton { glyph: Glyph::NOTE, label: msg::piano_preview(), onclick: move |()| { super::instrument::wake(); is_previewed.set(true) } } }
            }
            if is_previewed() {
                Dialog { title: name.clone(), onclose: move |()| is_previewed.set(false),
                    WithTune { id: tune::shared_id(owner, name), show: preview }
                }
            }
        }
    }
}
