//! This is the screen of the soup search: its controls, and the census of all of the player's searches.

mod finds;
mod workers;

use std::collections::HashMap;

use dioxus::prelude::*;
use tessera_core::record::{Fingerprint, Key};
use tessera_life::soup::Symmetry;
use tessera_life::soup::record::{KIND, Search, Totals};

use crate::games::life::model::soup_search::{Event, SoupView};
use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::game::panel::figures;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{EmptyState, Glyph, Icon, Menu, Problem, is_single_click, use_awake, use_title};
use finds::Finds;
use workers::SEARCHER;

pub use workers::save_now;

/// Reads the player's searches, and again whenever one of them changes.
fn use_stored_searches() -> Resource<Vec<Search>> {
    let catalogue = use_catalogue();
    let versions = use_memo(move || {
        let catalogue = catalogue.read();
        let entries = catalogue.iter().flat_map(|catalogue| catalogue.entries()).filter(|it| it.key.kind == KIND.id);
        entries.map(|entry| (entry.key.clone(), entry.fingerprint)).collect::<Vec<(Key, Fingerprint)>>()
    });
    let known = use_hook(|| CopyValue::new(HashMap::<Fingerprint, Search>::new()));
    use_resource(move || async move {
        let (versions, mut known) = (versions(), known);
        let is_new = |(_, fingerprint): &&(Key, Fingerprint)| !known.peek().contains_key(fingerprint);
        let keys: Vec<Key> = versions.iter().filter(is_new).map(|(key, _)| key.clone()).collect();
        let records = state::reader().get_many(&keys).await.unwrap_or_default();
        let mut known = known.write();
        let bodies = records.into_iter().filter_map(|record| Some(record.content?.body));
        known.extend(bodies.filter_map(|body| Some((body.fingerprint(), Search::decode(&body).ok()?))));
        known.retain(|fingerprint, _| versions.iter().any(|(_, current)| current == fingerprint));
        versions.iter().filter_map(|(_, fingerprint)| known.get(fingerprint).cloned()).collect()
    })
}

fn symmetry_label(symmetry: Symmetry) -> String {
    let meaning = match &symmetry.name()[..2] {
        "C1" => msg::soups_no_symmetry(),
        "C2" => msg::soups_half_turn(),
        "C4" => msg::soups_quarter_turn(),
        "D2" => msg::soups_one_mirror(),
        "D4" => msg::soups_two_mirrors(),
        _ => msg::soups_four_mirrors(),
    };
    format!("{} · {meaning}", symmetry.name())
}

#[component]
pub fn SoupSearch() -> Element {
    use_title(msg::soups());
    use_drop(|| SEARCHER.send(Event::ScreenLeft));
    let view = use_memo(|| SEARCHER.read().view().clone());
    let stored = use_stored_searches();
    let totals = use_memo(move || {
        let (symmetry, stored, searcher) = (view.read().symmetry, stored.read(), SEARCHER.peek());
        let searches = stored.iter().flatten().chain(searcher.search());
        Totals::of(searches.filter(|search| search.series.symmetry == symmetry))
    });
    let SoupView { symmetry, is_running, has_failed, soups_per_second, .. } = view();
    use_awake(is_running);
    let toggle = move |event: MouseEvent| match (is_single_click(&event), is_running) {
        (false, _) => {}
        (true, true) => SEARCHER.send(Event::PausePressed),
        (true, false) => workers::start(),
    };
    let choose = |index: usize| SEARCHER.send(Event::SymmetryChosen(Symmetry::all().nth(index).unwrap_or_default()));
    let shown = vec![
        (msg::soups_count().into(), number(totals.read().soups)),
        (msg::soups_objects().into(), number(totals.read().objects())),
        (msg::soups_kinds().into(), number(totals.read().finds.len())),
        (msg::soups_rate().into(), soups_per_second.map_or("–".into(), number)),
    ];
    rsx! {
        div { class: "page life soups",
            div { class: "page-head",
                h1 { {msg::soups()} }
                Link { class: "button", to: Route::LifeLab, Icon { glyph: Glyph::FLASK } {msg::lab()} }
            }
            p { class: "muted", {msg::soups_hint()} }
            section { class: "panel", "data-testid": "soup-totals", "data-soups": "{totals.read().soups}",
                div { class: "soup-controls",
                    Menu {
                        label: msg::soups_symmetry(),
                        labels: Symmetry::all().map(symmetry_label).collect::<Vec<_>>(),
                        chosen: Symmetry::all().position(|it| it == symmetry),
                        onchoose: choose,
                    }
                    button { class: "button primary", onclick: toggle,
                        Icon { glyph: if is_running { Glyph::PAUSE } else { Glyph::SEARCH } }
                        if is_running { {msg::pause()} } else { {msg::soups_start()} }
                    }
                }
                Problem { text: has_failed.then(|| msg::soups_failed().to_owned()) }
                {figures(shown)}
            }
            if totals.read().finds.is_empty() {
                EmptyState { title: msg::soups_empty(), hint: msg::soups_empty_hint() }
            } else {
                Finds { totals }
            }
        }
    }
}
