//! What a performance came to, and what to practise.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::page;
use tessera_piano::report::{BIN_MS, BINS, Report};
use tessera_piano::{Ending, Grade, Performance, Summary, Tally, campaign};

use super::play::Session;
use super::practice::Plan;
use super::tune::{self, Tune};
use super::{shelf, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{replay_route, song_route};
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon};

#[derive(Clone, PartialEq)]
pub struct Finish {
    pub summary: Summary,
    pub ending: Ending,
    tally: Tally,
    report: Report,
    /// The name of its record, and whether it is the best so far.
    kept: Option<(String, bool)>,
}

impl Finish {
    /// Stores the performance too, if it counts and anything was played.
    pub fn new(tune: &Tune, plan: &Plan, performance: &Performance) -> Self {
        let judge = performance.judge();
        let counts = plan.counts() && judge.tally.hits() > 0 && tune.id != tune::DRAFT;
        Self {
            summary: judge.summary(),
            ending: judge.ending.map_or(Ending::OutOfHealth, |ending| ending.1),
            tally: judge.tally,
            report: Report::of(judge),
            kept: counts.then(|| shelf::keep(tune, performance)).flatten(),
        }
    }
}

#[component]
pub fn Stars(count: u32) -> Element {
    rsx! {
        span { class: "piano-stars", role: "img", aria_label: msg::piano_stars(count.into()),
            for star in 0..3 { span { class: if star < count { "won" }, Icon { glyph: Glyph::STAR } } }
        }
    }
}

#[component]
fn Histogram(report: Report) -> Element {
    let (highest, off) = (report.histogram.into_iter().fold(1, u32::max), number(report.mean_error.abs()));
    let verdict = match report.mean_error {
        ..-5 => msg::piano_mean_early(&off),
        6.. => msg::piano_mean_late(&off),
        _ => msg::piano_mean_even().into(),
    };
    let grade = |bin: usize| Grade::of((bin as i32 - BINS as i32 / 2) * BIN_MS) as usize;
    let bars = report.histogram.into_iter().map(|count| (count, (count * 100).div_ceil(highest).max(2)));
    rsx! {
        figure { class: "piano-histogram",
            svg { role: "img", "aria-label": msg::piano_histogram(), view_box: "0 0 {BINS * 10} 100", preserve_aspect_ratio: "none",
                for (bin, (count, height)) in bars.enumerate() {
                    rect { class: "grade-{grade(bin)}", "data-count": "{count}", x: "{bin * 10 + 1}", y: "{100 - height}", width: "8", height: "{height}" }
                }
            }
            figcaption { span { {msg::piano_early()} } b { "{verdict}" } span { {msg::piano_late()} } }
        }
    }
}

#[component]
pub fn Outcome(session: Session, finish: Finish) -> Element {
    let (Finish { summary, ending, tally, report, kept }, plan) = (finish, session.plan.cloned());
    let (id, hands) = (session.tune.read().id.clone(), plan.setup.hands);
    let is_through = ending == Ending::Cleared && (plan.counts() || id == campaign::LESSON.id);
    let next = campaign::after(&id).filter(|_| is_through);
    let counts = Grade::ALL.map(|grade| (words::grade(grade), tally.grades[grade as usize]));
    rsx! {
        // The card takes the focus, and not a button: the player's hands are still on the keys.
        section { class: "piano-card wide", "data-testid": "piano-result", aria_label: words::ending(ending), tabindex: "-1", onmounted: |event| page::focus(&event.as_web_event()),
            div { role: "status",
                h2 { {words::ending(ending)} }
                p { class: "piano-figure", if plan.counts() { Stars { count: summary.stars } } {words::percent(summary.accuracy)} }
                if kept.as_ref().is_some_and(|kept| kept.1) { p { class: "piano-best", {msg::piano_new_best()} } }
                if let Some(rival) = plan.raced() { p { class: "muted small", {rival.verdict(summary.accuracy)} } }
            }
            dl { class: "piano-counts",
                for (name, count) in counts.into_iter().chain([(msg::piano_stray(), tally.strays), (msg::piano_combo(), summary.combo)]) {
                    div { dt { "{name}" } dd { {number(count)} } }
                }
            }
            if tally.hits() > 0 { Histogram { report: report.clone() } }
            if !report.weakest.is_empty() {
                div { class: "piano-weakest",
                    h3 { {msg::piano_weakest()} }
                    div { class: "piano-choices",
                        for (bar, accuracy) in report.weakest {
                            button { class: "button", onclick: move |_| session.begin(session.plan.cloned().drill(bar)),
                                {msg::piano_bar_number(&number(bar + 1))} " " small { "{accuracy / 100}%" }
                            }
                        }
                    }
                }
            }
            div { class: "piano-choices",
                if let Some(next) = next {
                    Link { class: "button primary", to: song_route(next.id), Icon { glyph: Glyph::FORWARD } {msg::piano_next()} }
                }
                button { class: "button", class: if next.is_none() { "primary" }, onclick: move |_| session.begin(session.plan.cloned()), Icon { glyph: Glyph::RESET } {msg::piano_again()} }
                if let Some((name, _)) = kept {
                    Link { class: "button", to: replay_route(state::username().as_deref(), &name), {msg::replay()} }
                }
                button { class: "button", onclick: move |_| session.arrange(session.plain(hands)), {msg::close()} }
            }
        }
    }
}
