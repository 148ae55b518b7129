//! The card that shows what a performance came to, and what to practise.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use tessera_piano::Grade;
use tessera_piano::report::{BIN_MS, BINS, Report};

use super::Session;
use crate::games::piano::model::play::{Event, Outcome};
use crate::games::piano::msg;
use crate::games::piano::routes::{replay_route, song_route};
use crate::games::piano::screens::controls::Stars;
use crate::games::piano::screens::wording;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn ResultCard(session: Session, outcome: Outcome) -> Element {
    let Outcome { summary, ending, tally, report, record_name, is_new_best, next_song } = outcome;
    let plan = session.read().plan.clone();
    let grades = Grade::ALL.map(|grade| (wording::grade(grade), tally.grades[grade as usize]));
    let counts = grades.into_iter().chain([(msg::piano_stray(), tally.strays), (msg::piano_combo(), summary.combo)]);
    rsx! {
        // The card itself takes the focus, so that a hand that is still on the keys presses none of its buttons.
        section {
            class: "piano-card wide",
            "data-testid": "piano-result",
            aria_label: wording::ending(ending),
            tabindex: "-1",
            onmounted: |event| page::focus(&event.as_web_event()),
            div { role: "status",
                h2 { {wording::ending(ending)} }
                p { class: "piano-figure",
                    if plan.is_scored() { Stars { count: summary.stars } }
                    {wording::percent(summary.accuracy)}
                }
                if is_new_best { p { class: "piano-best", {msg::piano_new_best()} } }
                if let Some(ghost) = plan.running_ghost() {
                    p { class: "muted small", {wording::race_outcome(ghost, summary.accuracy)} }
                }
            }
            dl { class: "piano-counts",
                for (name, count) in counts { div { dt { "{name}" } dd { {number(count)} } } }
            }
            if tally.hits() > 0 { TimingHistogram { report: report.clone() } }
            if !report.weakest.is_empty() { WeakestBars { session, bars: report.weakest } }
            div { class: "piano-choices",
                if let Some(next) = next_song {
                    Link { class: "button primary", to: song_route(next.id),
                        Icon { glyph: Glyph::FORWARD }
                        {msg::piano_next()}
                    }
                }
                button {
                    class: "button",
                    class: if next_song.is_none() { "primary" },
                    onclick: move |_| session.send(Event::Restart),
                    Icon { glyph: Glyph::RESET }
                    {msg::piano_again()}
                }
                if let Some(name) = record_name {
                    Link { class: "button", to: replay_route(state::username().as_deref(), &name), {msg::replay()} }
                }
                button { class: "button", onclick: move |_| session.send(Event::Stop), {msg::close()} }
            }
        }
    }
}

/// Each bar comes with its accuracy.
#[component]
fn WeakestBars(session: Session, bars: Vec<(u32, u32)>) -> Element {
    rsx! {
        div { class: "piano-weakest",
            h3 { {msg::piano_weakest()} }
            div { class: "piano-choices",
                for (bar, accuracy) in bars {
                    button { class: "button", onclick: move |_| session.send(Event::Drill { bar }),
                        {msg::piano_bar_number(&number(bar + 1))} " " small { "{accuracy / 100}%" }
                    }
                }
            }
        }
    }
}

#[component]
fn TimingHistogram(report: Report) -> Element {
    let mean_ms = number(report.mean_error.abs());
    let verdict = match report.mean_error {
        ..-5 => msg::piano_mean_early(&mean_ms),
        6.. => msg::piano_mean_late(&mean_ms),
        _ => msg::piano_mean_even().into(),
    };
    let highest = report.histogram.into_iter().fold(1, u32::max);
    let grade = |bin: usize| Grade::of((bin as i32 - BINS as i32 / 2) * BIN_MS) as usize;
    let columns = report.histogram.into_iter().map(|count| (count, (count * 100).div_ceil(highest).max(2)));
    rsx! {
        figure { class: "piano-histogram",
            svg {
                role: "img",
                "aria-label": msg::piano_histogram(),
                view_box: "0 0 {BINS * 10} 100",
                preserve_aspect_ratio: "none",
                for (bin, (count, height)) in columns.enumerate() {
                    rect {
                        class: "grade-{grade(bin)}",
                        "data-count": "{count}",
                        x: "{bin * 10 + 1}",
                        y: "{100 - height}",
                        width: "8",
                        height: "{height}",
                    }
                }
            }
            figcaption { span { {msg::piano_early()} } b { "{verdict}" } span { {msg::piano_late()} } }
        }
    }
}
