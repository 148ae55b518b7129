//! The lists of Life records: everyone's, and one user's.

use dioxus::prelude::*;
use tessera_core::account::Username;
use tessera_life::record::KIND;

use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::model::address::Segment;
use crate::kit::model::listing::{Row, merge};
use crate::kit::records::actions;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::public::{Feed, OfflineNote, Source, Topic, use_feed};
use crate::kit::records::row::{Badges, Thumbnail, Times};
use crate::kit::session::state;
use crate::kit::ui::place::use_place;
use crate::kit::ui::{EmptyState, Glyph, Icon, IconButton, Loading, Pager, page_of, use_title};

const PAGE_SIZE: usize = 20;

#[component]
pub fn LifeRecords() -> Element {
    use_title(msg::life_records());
    rsx! {
        div { class: "page life",
            div { class: "page-head",
                h1 { {msg::life_records()} }
                BoardLinks {}
            }
            List {}
        }
    }
}

#[component]
pub fn UserRecords(user: Segment) -> Element {
    use_title(&user.0);
    rsx! {
        div { class: "page life",
            Link { class: "button quiet back", to: Route::LifeRecords, Icon { glyph: Glyph::BACK } {msg::all_records()} }
            div { class: "page-head",
                h1 { bdi { "{user.0}" } }
                BoardLinks {}
            }
            for key in [&user] {
                List { key: "{key}", user: user.0.clone() }
            }
        }
    }
}

#[component]
fn BoardLinks() -> Element {
    rsx! {
        div { class: "actions",
            Link { class: "button", to: Route::LifeLab, Icon { glyph: Glyph::FLASK } {msg::lab()} }
            Link { class: "button primary", to: Route::FreeMode, Icon { glyph: Glyph::GRID } {msg::free_mode()} }
        }
    }
}

#[component]
fn List(user: Option<String>) -> Element {
    let (catalogue, feed, mut place) = (use_catalogue(), use_signal(Feed::default), use_place());
    let listed_user = user.clone();
    // One's own rows always come from the device, which knows of unsent changes and private records.
    let rows = use_memo(move || {
        let (me, catalogue, feed) = (state::username(), catalogue.read(), feed.read());
        let is_me = |name: &str| me.as_ref().is_some_and(|me| Username::same(me, name));
        let own = catalogue.as_ref()?.entries().filter(|entry| entry.key.kind == KIND.id);
        let own = listed_user.as_deref().is_none_or(is_me).then_some(own).into_iter().flatten();
        Some(merge(own.cloned(), feed.records.iter().filter(|record| !is_me(&record.owner)).cloned(), feed.horizon()))
    });
    let wants_more =
        use_memo(move || rows.read().as_ref().is_some_and(|rows| rows.len() <= (place.read().page + 1) * PAGE_SIZE));
    use_feed(Topic { kind: KIND.id, user: user.clone(), search: Default::default() }, feed, wants_more);

    let (rows, feed) = (rows.read(), feed.read());
    let (shown, page) = page_of(rows.as_deref().unwrap_or_default(), place.read().page, PAGE_SIZE);
    let is_complete = rows.is_some() && feed.source != Source::Waiting && feed.horizon().is_none();
    let pages = rows.as_ref().filter(|_| feed.horizon().is_none()).map(|rows| rows.len().div_ceil(PAGE_SIZE));
    rsx! {
        if feed.source == Source::Offline {
            OfflineNote { text: msg::records_offline() }
        }
        if !shown.is_empty() {
            ul { class: "rows",
                for row in shown {
                    RecordRow { key: "{identity(row):?}", row: row.clone() }
                }
            }
            Pager { page, pages, onturn: move |page| place.write().page = page }
        } else if is_complete && feed.source == Source::Offline {
            EmptyState { title: msg::records_none_here(), hint: msg::records_empty_hint_offline() }
        } else if is_complete {
            EmptyState { title: msg::records_empty(), hint: if user.is_some() { msg::user_records_empty_hint() } else { msg::records_empty_hint() } }
        } else {
            Loading {}
        }
    }
}

/// Whose it is, unless it is one's own, and its name.
fn identity(row: &Row) -> (Option<&str>, &str) {
    match row {
        Row::Own(entry) => (None, &entry.key.name),
        Row::Other(record) => (Some(&record.owner), &record.name),
    }
}

#[component]
fn RecordRow(row: Row) -> Element {
    let (owner, name) = identity(&row);
    let owner = owner.map(String::from).or_else(state::username);
    let (own, updated) = match &row {
        Row::Own(entry) => (Some(entry.clone()), entry.updated),
        Row::Other(record) => (None, record.updated),
    };
    rsx! {
        li { class: "row", "data-testid": "record-row",
            Thumbnail { row: row.clone() }
            div { class: "about",
                bdi { class: "name", "{name}" }
                div { class: "meta",
                    if let Some(owner) = &owner {
                        Link { class: "author", to: Route::UserRecords { user: owner.as_str().into() }, bdi { "{owner}" } }
                    } else {
                        span { {msg::you()} }
                    }
                    Times { created: row.created(), updated }
                }
                if let Some(entry) = own.clone() {
                    div { class: "badges", Badges { entry } }
                }
            }
            div { class: "row-actions",
                if let Some(entry) = own {
                    IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&entry) }
                }
                Link { class: "button", to: crate::games::life::routes::replay_route(owner.as_deref(), name), Icon { glyph: Glyph::PLAY } {msg::replay()} }
            }
        }
    }
}
