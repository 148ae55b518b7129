//! The figures above the board, which change with every frame.

use std::fmt::Write;

use dioxus::prelude::*;

use super::desk::LabClient;
use crate::games::life::msg;
use crate::kit::text::number;

/// Longer numbers are shown as a power of ten here, and in full among the tools.
const MAX_DIGITS: usize = 13;

fn short(digits: &str) -> String {
    if digits.len() <= MAX_DIGITS {
        number(digits)
    } else {
        format!("{}.{}e{}", &digits[..1], &digits[1..6], digits.len() - 1)
    }
}

fn milliseconds(microseconds: u32) -> String {
    format!("{}.{} ms", number(microseconds / 1000), microseconds / 100 % 10)
}

#[component]
pub fn Status(desk: LabClient) -> Element {
    let (figures, controls) = (desk.figures(), desk.controls());
    let figures = figures.read();
    let mut line = String::new();
    for (x, height) in figures.graph.iter().enumerate() {
        let _ = write!(line, "{x},{} ", 100 - height);
    }
    rsx! {
        div { class: "lab-status", "data-testid": "lab-status",
            dl { class: "lab-counts",
                div { dt { {msg::generation()} } dd { title: number(&figures.generation), {short(&figures.generation)} } }
                div { dt { {msg::population()} } dd { title: number(&figures.population), {short(&figures.population)} } }
            }
            svg {
                class: "lab-graph",
                role: "img",
                "aria-label": msg::lab_graph(),
                view_box: "0 -6 {figures.graph.len().max(2) - 1} 112",
                preserve_aspect_ratio: "none",
                polyline { points: line }
            }
            p { class: "lab-details",
                span { class: "lab-rule", "{controls.read().rule}" }
                span { if figures.is_hashlife { "HashLife" } else { {msg::lab_tiles()} } }
                span { title: msg::lab_scale(), "{figures.scale}" }
                span { {msg::lab_compute(&milliseconds(figures.compute_us))} }
                span { {msg::lab_draw_time(&milliseconds(figures.draw_us))} }
            }
        }
    }
}

#[component]
pub fn ExactCounts(desk: LabClient) -> Element {
    let figures = desk.figures();
    let figures = figures.read();
    rsx! {
        if figures.generation.len().max(figures.population.len()) > MAX_DIGITS {
            dl { class: "lab-exact",
                dt { {msg::generation()} }
                dd { {number(&figures.generation)} }
                dt { {msg::population()} }
                dd { {number(&figures.population)} }
            }
        }
    }
}
