//! What a finished game came to, beside the player's best.

use std::fmt::Write;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use tessera_blocks::{Ending, Mode, Playback, Replay, Summary};

use super::session::{self, Finish};
use super::{shelf, words};
use crate::games::blocks::msg;
use crate::games::blocks::routes::replay_route;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon};

const SAMPLES: u32 = 80;

/// Time and progress at even steps: lines in a Sprint, and otherwise the score.
fn course(replay: &Replay) -> Vec<(u64, u64)> {
    let mut playback = Playback::new(replay.clone());
    let sample = |step: u32| {
        let summary =
            playback.at((u64::from(replay.duration_ms) * u64::from(step) / u64::from(SAMPLES)) as u32).summary();
        (summary.duration_ms.into(), if replay.mode == Mode::Sprint { summary.lines.into() } else { summary.score })
    };
    (0..=SAMPLES).map(sample).collect()
}

#[component]
fn Graph(replay: Replay, best: Option<Replay>) -> Element {
    let courses = [Some(course(&replay)), best.as_ref().map(course)];
    let (longest, highest) =
        courses.iter().flatten().flatten().fold((1, 1), |most, point| (most.0.max(point.0), most.1.max(point.1)));
    let [own, best] = courses.map(|course| {
        let mut points = String::new();
        course?
            .iter()
            .try_for_each(|(ms, value)| write!(points, "{},{} ", ms * 1000 / longest, 1000 - value * 1000 / highest))
            .ok()?;
        Some(points)
    });
    let title = if replay.mode == Mode::Sprint { msg::blocks_lines_graph() } else { msg::blocks_score_graph() };
    rsx! {
        figure { class: "blocks-graph",
            svg { role: "img", "aria-label": title, view_box: "-10 -40 1020 1080", preserve_aspect_ratio: "none",
                if let Some(points) = best.clone() { polyline { class: "best", points } }
                polyline { points: own }
            }
            figcaption {
                span { "{title}" }
                if best.is_some() { span { class: "best", {msg::blocks_best_before()} } }
            }
        }
    }
}

#[component]
pub fn Statistics(summary: Summary) -> Element {
    let figures = [
        (msg::blocks_time(), words::clock(summary.duration_ms.into(), 2)),
        (msg::blocks_pieces_per_second(), words::pieces_per_second(summary)),
        (msg::blocks_faults(), number(summary.faults)),
    ];
    rsx! {
        dl { class: "blocks-statistics",
            for (name, value) in figures {
                div { dt { "{name}" } dd { "{value}" } }
            }
        }
    }
}

#[component]
pub fn Outcome(finish: ReadSignal<Finish>) -> Element {
    let best = use_resource(move || async move { shelf::replay_of(&finish().best_before?).await });
    let Finish { name, replay, summary, ending, is_best, best_before } = finish();
    let title = if ending == Ending::Completed { msg::blocks_finished() } else { msg::blocks_game_over() };
    rsx! {
        // The card takes the focus, and not a button: the player's hands are still on the keys.
        section { class: "blocks-card wide", "data-testid": "blocks-result", aria_label: title, tabindex: "-1", onmounted: |event| page::focus(&event.as_web_event()),
            div { role: "status",
                h2 { "{title}" }
                p { class: "blocks-figure", {words::outcome(replay.mode, summary)} }
                if is_best {
                    p { class: "blocks-best", {msg::blocks_new_best()} }
                } else if let Some(best) = best_before {
                    p { class: "muted small", {msg::blocks_best(&words::outcome(replay.mode, best.heading.summary))} }
                }
            }
            Statistics { summary }
            Graph { replay, best: best().flatten() }
            div { class: "blocks-choices",
                button { class: "button primary", onclick: |_| session::restart(), Icon { glyph: Glyph::RESET } {msg::blocks_again()} }
                if let Some(name) = name {
                    Link { class: "button", to: replay_route(state::username().as_deref(), &name), Icon { glyph: Glyph::PLAY } {msg::replay()} }
                }
                button { class: "button", onclick: |_| session::leave(), {msg::blocks_modes()} }
            }
        }
    }
}
