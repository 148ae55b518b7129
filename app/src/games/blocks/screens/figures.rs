//! The lists of figures that play, the result card and the replay viewer share.

use dioxus::prelude::*;
use tessera_blocks::{Mode, Summary};

use crate::games::blocks::model::figures::{Counter, clock, counters, pieces_per_second};
use crate::games::blocks::msg;
use crate::kit::text::number;

fn figure_list(class: &'static str, figures: [(&'static str, String); 3]) -> Element {
    rsx! {
        dl { class,
            for (name, value) in figures {
                div { dt { "{name}" } dd { "{value}" } }
            }
        }
    }
}

#[component]
pub fn Counters(mode: Mode, summary: Summary, level: u32) -> Element {
    let in_words = |counter| match counter {
        Counter::Score(score) => (msg::blocks_score(), number(score)),
        Counter::Lines { cleared, goal: Some(goal) } => (msg::blocks_lines(), format!("{}/{goal}", number(cleared))),
        Counter::Lines { cleared, goal: None } => (msg::blocks_lines(), number(cleared)),
        Counter::Pieces { placed, goal } => (msg::blocks_pieces(), format!("{placed}/{goal}")),
        Counter::TimeMs(ms) => (msg::blocks_time(), clock(ms.into(), 1)),
        Counter::Level(level) => (msg::blocks_level(), number(level)),
    };
    figure_list("blocks-counts", counters(mode, summary, level).map(in_words))
}

#[component]
pub fn FinalFigures(summary: Summary) -> Element {
    let figures = [
        (msg::blocks_time(), clock(summary.duration_ms.into(), 2)),
        (msg::blocks_pieces_per_second(), pieces_per_second(summary)),
        (msg::blocks_faults(), number(summary.faults)),
    ];
    figure_list("blocks-statistics", figures)
}
