//! Shows the graph of Black's chances, which is also the slider through the moves.

use dioxus::prelude::*;
use tessera_gomoku::review::Mark;

use crate::games::gomoku::model::graph::{ChancesGraph, ErrorMark};
use crate::games::gomoku::msg;

/// Each kind of error has a shape of its own, so that colour is not needed to tell them apart.
fn shape(mark: Mark) -> Element {
    match mark {
        Mark::Mistake => rsx! { path { class: "mistake", d: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0" } },
        Mark::Blunder => rsx! { path { class: "blunder", d: "M-6-5h12l-6 11z" } },
        Mark::MissedWin => rsx! { path { class: "missed", d: "M0-7l6 7-6 7-6-7z" } },
    }
}

#[component]
pub fn GraphSlider(graph: ChancesGraph, move_count: usize, ply: usize, onseek: EventHandler<usize>) -> Element {
    let ChancesGraph { area, analysed_from_x, cursor_x, marks } = graph;
    let seek = move |event: FormEvent| {
        if let Ok(ply) = event.value().parse() {
            onseek(ply);
        }
    };
    rsx! {
        div { class: "gomoku-graph", "data-testid": "gomoku-graph",
            svg { "aria-hidden": "true",
                svg { view_box: "0 0 1000 1000", preserve_aspect_ratio: "none",
                    rect { x: analysed_from_x, width: "1000", height: "1000" }
                    polygon { points: area }
                    path { class: "even", d: "M0 500h1000" }
                    path { class: "now", d: "M{cursor_x} 0v1000" }
                }
                for ErrorMark { kind, left_percent, top_percent } in marks {
                    svg { class: "mark", x: "{left_percent}%", y: "{top_percent}%", {shape(kind)} }
                }
            }
            input {
                r#type: "range",
                aria_label: msg::gomoku_graph(),
                max: "{move_count}",
                value: "{ply}",
                oninput: seek,
            }
        }
    }
}
