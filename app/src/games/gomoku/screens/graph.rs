//! The course of a game: Black's chances move by move, with its errors. It is also the slider through the moves.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_gomoku::review::{Mark, Verdict};

use crate::games::gomoku::msg;

/// `verdicts` go from the last position back.
#[component]
pub fn Graph(verdicts: Vec<Verdict>, moves: usize, ply: usize, onseek: EventHandler<usize>) -> Element {
    let across = |ply: usize| 1_000 * ply / moves.max(1);
    let down = |verdict: &Verdict| 1_000 - (verdict.blacks_share() * 1_000.0) as usize;
    let mut area = "1000,1000".to_owned();
    verdicts.iter().for_each(|it| _ = write!(area, " {},{}", across(it.ply), down(it)));
    verdicts.last().inspect(|it| _ = write!(area, " {},1000", across(it.ply)));
    // A mark belongs to a move, and is shown at the position after it. Each kind has a shape of its own.
    let marks = verdicts.windows(2).filter_map(|pair| {
        let (class, d) = match pair[1].mark? {
            Mark::Mistake => ("mistake", "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"),
            Mark::Blunder => ("blunder", "M-6-5h12l-6 11z"),
            Mark::MissedWin => ("missed", "M0-7l6 7-6 7-6-7z"),
        };
        Some((class, d, across(pair[0].ply) / 10, down(&pair[0]).clamp(140, 860) / 10))
    });
    rsx! {
        div { class: "gomoku-graph", "data-testid": "gomoku-graph",
            svg { "aria-hidden": "true",
                svg { view_box: "0 0 1000 1000", preserve_aspect_ratio: "none",
                    rect { x: verdicts.last().map_or(1_000, |it| across(it.ply)), width: "1000", height: "1000" }
                    polygon { points: area }
                    path { class: "even", d: "M0 500h1000" }
                    path { class: "now", d: "M{across(ply)} 0v1000" }
                }
                for (class, d, x, y) in marks {
                    svg { class: "mark", x: "{x}%", y: "{y}%", path { class, d } }
                }
            }
            input {
                r#type: "range",
                aria_label: msg::gomoku_graph(),
                max: "{moves}",
                value: "{ply}",
                oninput: move |event| event.value().parse().into_iter().for_each(|ply| onseek.call(ply)),
            }
        }
    }
}
