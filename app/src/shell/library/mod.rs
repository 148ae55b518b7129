//! The library: all of one's records, of every game.
#![cfg(target_arch = "wasm32")]

mod attention;
mod drafts;
mod history;
mod row;
mod trash;
mod versions;

use dioxus::prelude::*;
use tessera_core::record::Visibility;

use crate::kit::model::listing::Filter;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::transfer::{ExportButton, ImportButton};
use crate::kit::session::state::{LOGIN, SPACE};
use crate::kit::text::msg;
use crate::kit::ui::place::{Place, use_place};
use crate::kit::ui::{Choices, EmptyState, Glyph, Icon, Loading, Pager, SearchField, page_of, use_title};
use crate::shell::games::GAMES;
use attention::Attention;
use row::LibraryRow;

pub use drafts::DraftNames;
pub use trash::Trash;

const PAGE_SIZE: usize = 30;

fn filters() -> Vec<(Filter, &'static str)> {
    let games = GAMES.iter().map(|game| (Filter::Kind(game.kind), (game.title)()));
    let states = [
        (Filter::Only(Visibility::Public), msg::public()),
        (Filter::Only(Visibility::Private), msg::private()),
        (Filter::Unsent, msg::badge_unsent()),
    ];
    [(Filter::All, msg::all())].into_iter().chain(games).chain(states).collect()
}

#[component]
pub fn Library() -> Element {
    use_title(msg::library());
    let catalogue = use_catalogue();
    let mut place = use_place();
    let query = use_memo(move || (place.read().words.clone(), place.read().filter));
    let found =
        use_memo(move || catalogue.read().as_ref().map(|catalogue| catalogue.search(&query.read().0, query.read().1)));
    let count = use_memo(|| SPACE.read().totals.records);
    let found = found.read();
    let (entries, page) = page_of(found.as_deref().unwrap_or_default(), place.read().page, PAGE_SIZE);
    rsx! {
        div { class: "page",
            div { class: "page-head",
                div {
                    h1 { {msg::library()} }
                    p { class: "muted",
                        if LOGIN.read().is_none() && count() > 0 {
                            {msg::only_here(count())}
                        } else {
                            {msg::record_count(count())}
                        }
                    }
                }
                div { class: "actions",
                    ImportButton {}
                    ExportButton {}
                    Link { class: "button", to: AppRoute::Trash, Icon { glyph: Glyph::TRASH } {msg::trash()} }
                }
            }
            Attention {}
            drafts::Drafts {}
            div { class: "filters",
                SearchField { place }
                Choices {
                    label: msg::show(),
                    labels: filters().into_iter().map(|(_, label)| label.into()).collect::<Vec<String>>(),
                    chosen: filters().iter().position(|(known, _)| *known == place.read().filter),
                    onchoose: move |index: usize| place.set(Place { page: 0, filter: filters()[index].0, ..place() }),
                }
            }
            match found.as_ref().map(Vec::len) {
                None => rsx! { Loading {} },
                Some(0) if count() == 0 => rsx! {
                    EmptyState { title: msg::library_empty(), hint: msg::library_empty_hint(),
                        Link { class: "button primary", to: AppRoute::Home, {msg::to_games()} }
                    }
                },
                Some(0) => rsx! { EmptyState { title: msg::no_match(), hint: msg::no_match_hint() } },
                Some(total) => rsx! {
                    ul { class: "rows",
                        for entry in entries {
                            LibraryRow { key: "{entry.key.kind}/{entry.key.name}", entry: entry.clone() }
                        }
                    }
                    Pager { page, pages: total.div_ceil(PAGE_SIZE), onturn: move |page| place.write().page = page }
                },
            }
        }
    }
}
