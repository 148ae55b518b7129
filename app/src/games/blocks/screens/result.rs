//! The card that shows a finished game beside the player's best.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use tessera_blocks::Mode;

use super::figures::FinalFigures;
use super::saved_games::load_replay;
use super::{session, words};
use crate::games::blocks::model::graph::GraphLines;
use crate::games::blocks::model::session::GameResult;
use crate::games::blocks::msg;
use crate::games::blocks::routes::replay_route;
use crate::kit::session::state;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn ResultCard(result: Rc<GameResult>) -> Element {
    let GameResult { record_name, replay, summary, comparison } = &*result;
    let title = if summary.is_completed { msg::blocks_finished() } else { msg::blocks_game_over() };
    rsx! {
        section {
            class: "blocks-card wide",
            "data-testid": "blocks-result",
            aria_label: title,
            tabindex: "-1",
            // The card takes the focus, and not a button, because the player may still be pressing Space.
            onmounted: |event| page::focus(&event.as_web_event()),
            div { role: "status",
                h2 { "{title}" }
                p { class: "blocks-figure", {words::outcome(replay.mode, *summary)} }
                if comparison.is_new_best {
                    p { class: "blocks-best", {msg::blocks_new_best()} }
                } else if let Some(best) = &comparison.previous_best {
                    p { class: "muted small", {words::best(replay.mode, best.heading.summary)} }
                }
            }
            FinalFigures { summary: *summary }
            Graph { result: result.clone() }
            div { class: "blocks-choices",
                button { class: "button primary", onclick: |_| session::restart(),
                    Icon { glyph: Glyph::RESET }
                    {msg::blocks_again()}
                }
                if let Some(name) = record_name {
                    Link { class: "button", to: replay_route(state::username().as_deref(), name),
                        Icon { glyph: Glyph::PLAY }
                        {msg::replay()}
                    }
                }
                button { class: "button", onclick: |_| session::leave(), {msg::blocks_modes()} }
            }
        }
    }
}

#[component]
fn Graph(result: ReadSignal<Rc<GameResult>>) -> Element {
    let best_replay =
        use_resource(move || async move { load_replay(result().comparison.previous_best.as_ref()?).await });
    let replay = &result.read().replay;
    let GraphLines { own, best } = GraphLines::new(replay, best_replay.read().as_ref().and_then(Option::as_ref));
    let title = if replay.mode == Mode::Sprint { msg::blocks_lines_graph() } else { msg::blocks_score_graph() };
    let has_best = best.is_some();
    rsx! {
        figure { class: "blocks-graph",
            svg { role: "img", "aria-label": title, view_box: "-10 -40 1020 1080", preserve_aspect_ratio: "none",
                if let Some(points) = best { polyline { class: "best", points } }
                polyline { points: own }
            }
            figcaption {
                span { "{title}" }
                if has_best { span { class: "best", {msg::blocks_best_before()} } }
            }
        }
    }
}
