//! The card that shows a finished game beside the player's best.

use std::cmp::Ordering;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_blocks::Mode;

use super::figures::FinalFigures;
use super::saved_games::load_replay;
use super::{races, session, words};
use crate::games::blocks::model::graph::GraphLines;
use crate::games::blocks::model::session::{GameResult, RaceResult};
use crate::games::blocks::msg;
use crate::games::blocks::routes::replay_route;
use crate::kit::session::state;
use crate::kit::text;
use crate::kit::ui::{Glyph, Icon, ResultSection};

#[component]
pub fn ResultCard(result: Rc<GameResult>) -> Element {
    let GameResult { record_name, replay, summary, comparison, is_out_of_date, race } = &*result;
    let title = if summary.is_completed { msg::blocks_finished() } else { msg::blocks_game_over() };
    rsx! {
        ResultSection { class: "blocks-card wide", test_id: "blocks-result", label: title,
            div { role: "status",
                h2 { "{title}" }
                p { class: "blocks-figure", {words::outcome(replay.mode, *summary)} }
                {race.as_ref().map(|race| race_verdict(replay.mode, race))}
                if *is_out_of_date {
                    p { class: "muted small", {msg::blocks_other_day(&text::utc_date(replay.seed))} }
                } else if comparison.is_new_best {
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
            {record_name.as_deref().map(races::challenge_button)}
        }
    }
}

fn race_verdict(mode: Mode, race: &RaceResult) -> Element {
    let verdict = match race.outcome {
        Ordering::Greater => msg::blocks_race_won(),
        Ordering::Equal => msg::blocks_race_tied(),
        Ordering::Less => msg::blocks_race_lost(),
    };
    rsx! {
        p { class: "blocks-race", "data-testid": "race-result",
            b { "{verdict}" }
            span { bdi { {words::rival(&race.rival)} } " · " {words::outcome(mode, race.rivals_summary)} }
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
