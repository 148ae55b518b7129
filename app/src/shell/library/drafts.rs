//! The drafts that hold unsaved work.

use dioxus::prelude::*;
use tessera_core::sync::client::DraftSummary;

use crate::kit::records::drafts;
use crate::kit::records::row::BodyThumbnail;
use crate::kit::session::state;
use crate::kit::text::{self, msg};
use crate::kit::ui::{Glyph, Icon, IconButton};
use crate::shell::games::{self, game_of};

/// Further drafts are shown on request.
const FIRST_SHOWN: usize = 3;

fn name_of(draft: &DraftSummary) -> &str {
    Some(draft.name.trim()).filter(|name| !name.is_empty()).unwrap_or(msg::draft_unnamed())
}

fn game_title(draft: &DraftSummary) -> &'static str {
    game_of(&draft.kind).map_or("", |game| (game.title)())
}

fn open(draft: DraftSummary) {
    if let Some(editor) = games::editor(&draft.editor) {
        drafts::open(draft, editor);
    }
}

fn discard(draft: DraftSummary) {
    let editor = games::editor(&draft.editor);
    drafts::discard(draft, editor);
}

#[component]
pub fn Drafts() -> Element {
    use_hook(games::keep_work);
    let found = use_resource(drafts::unsaved);
    let mut shows_all = use_signal(|| false);
    let Some(found) = found().and_then(Result::ok).filter(|found| !found.is_empty()) else { return rsx! {} };
    let hidden = if shows_all() { 0 } else { found.len().saturating_sub(FIRST_SHOWN) };
    rsx! {
        section { class: "drafts",
            h2 { {msg::drafts_title()} }
            ul { class: "rows",
                for draft in &found[..found.len() - hidden] { DraftRow { key: "{draft.id}", draft: draft.clone() } }
            }
            if hidden > 0 {
                button { class: "button quiet", onclick: move |_| shows_all.set(true), {msg::show_more()} }
            }
        }
    }
}

#[component]
fn DraftRow(draft: ReadSignal<DraftSummary>) -> Element {
    let body = use_resource(move || async move { Some(state::records().draft(&draft().id).await.ok()??.body) });
    let shown = draft();
    rsx! {
        li { class: "row", "data-testid": "draft-row",
            BodyThumbnail { kind: shown.kind.clone(), body: body().flatten() }
            div { class: "about",
                bdi { class: "name", {name_of(&shown)} }
                div { class: "meta", span { {game_title(&shown)} } span { {text::time(shown.updated)} } }
            }
            div { class: "row-actions",
                IconButton { glyph: Glyph::CLOSE, label: msg::draft_discard(), onclick: move |()| discard(draft()) }
                button { class: "button", onclick: move |_| open(draft()),
                    Icon { glyph: Glyph::EDIT }
                    {msg::draft_open()}
                }
            }
        }
    }
}

/// A short list of drafts, each of which can be opened.
#[component]
pub fn DraftNames(drafts: Vec<DraftSummary>, onopen: EventHandler<()>) -> Element {
    rsx! {
        ul { class: "recordings",
            for (draft, opened) in drafts.into_iter().map(|it| (it.clone(), it)) {
                li { key: "{draft.id}", "data-testid": "draft-row",
                    bdi { {name_of(&draft)} }
                    small { class: "muted", {game_title(&draft)} }
                    IconButton {
                        glyph: Glyph::EDIT,
                        label: msg::draft_open(),
                        onclick: move |()| {
                            open(opened.clone());
                            onopen(());
                        },
                    }
                }
            }
        }
    }
}
