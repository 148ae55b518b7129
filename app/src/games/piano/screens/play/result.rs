//! The card that shows what a performance came to, and what to practise.

use dioxus::prelude::*;
use tessera_core::record::Key;
use tessera_piano::record::RESULT;
use tessera_piano::report::{BIN_MS, BINS, Report};
use tessera_piano::{Ending, Grade, Summary};

use super::Session;
use super::steps::{StepButton, StepList};
use crate::games::piano::model::play::{Event, Outcome};
use crate::games::piano::model::race::{self, Ghost, Lead, Racer};
use crate::games::piano::msg;
use crate::games::piano::routes::{replay_route, song_route};
use crate::games::piano::screens::controls::Stars;
use crate::games::piano::screens::wording;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::together::solo::ChallengeButton;
use crate::kit::ui::{Glyph, Icon, ResultSection};

#[component]
pub fn ResultCard(session: Session, outcome: Outcome) -> Element {
    let Outcome { summary, ending, tally, unreached_notes, report, record_name, is_new_best, next_song } = outcome;
    let plan = session.read().plan.clone();
    let due_step = session.read().step().filter(|_| plan.step.is_some());
    let next_step = due_step.filter(|&due| Some(due) != plan.step);
    let next_song = next_song.filter(|_| due_step.is_none());
    let grades = Grade::ALL.map(|grade| (wording::grade(grade), tally.grades[grade as usize]));
    let mut counts = grades.to_vec();
    counts.extend((unreached_notes > 0).then_some((msg::piano_unreached(), unreached_notes)));
    counts.push((msg::piano_stray(), tally.strays));
    counts.push((msg::piano_dropped_holds(), tally.dropped_holds));
    counts.push((msg::piano_best_combo(), summary.combo));
    rsx! {
        ResultSection { class: "piano-card wide", test_id: "piano-result", label: wording::ending(ending),
            div { role: "status",
                h2 { {wording::ending(ending)} }
                p { class: "piano-figure",
                    if plan.is_scored() { Stars { count: summary.stars } }
                    {wording::percent(summary.accuracy)}
                }
                if is_new_best { p { class: "piano-best", {msg::piano_new_best()} } }
                if ending == Ending::Finished && plan.is_scored() {
                    p { class: "muted small",
                        if plan.step.is_some() { {msg::piano_step_no_star()} } else { {msg::piano_no_star()} }
                    }
                }
                if let Some(ghost) = plan.running_ghost() { RaceOutcome { summary, ghost: ghost.clone() } }
            }
            dl { class: "piano-counts",
                for (name, count) in counts { div { dt { "{name}" } dd { {number(count)} } } }
            }
            if let Some(due) = next_step {
                StepList { due }
            } else if tally.hits() > 0 {
                TimingHistogram { report: report.clone() }
            }
            if !report.weakest.is_empty() { WeakestBars { session, bars: report.weakest } }
            div { class: "piano-choices",
                if let Some(step) = next_step { StepButton { session, step, takes_focus: false } }
                if let Some(next) = next_song {
                    Link { class: "button primary", to: song_route(next.id),
                        Icon { glyph: Glyph::FORWARD }
                        {msg::piano_next()}
                    }
                }
                button {
                    class: "button",
                    class: if next_song.is_none() && next_step.is_none() { "primary" },
                    onclick: move |_| session.send(Event::Restart),
                    Icon { glyph: Glyph::RESET }
                    {msg::piano_again()}
                }
                if let Some(name) = &record_name {
                    Link { class: "button", to: replay_route(state::username().as_deref(), name), {msg::replay()} }
                }
                button { class: "button", onclick: move |_| session.send(Event::Stop), {msg::close()} }
            }
            if let Some(name) = record_name {
                ChallengeButton { record: Key { kind: RESULT.id.into(), name }, hint: msg::piano_challenge_hint() }
            }
        }
    }
}

/// Says who has won a race, and why.
#[component]
fn RaceOutcome(summary: Summary, ghost: Ghost) -> Element {
    let winner = race::winner(summary, ghost.summary);
    let headline = match (winner, &ghost.owner) {
        (None, _) => msg::piano_race_tied().into(),
        (Some((Racer::Player, _)), _) => msg::piano_race_won().into(),
        (Some((Racer::Ghost, _)), None) => msg::piano_race_lost_to_self().into(),
        (Some((Racer::Ghost, _)), Some(owner)) => msg::piano_race_lost_to(owner),
    };
    let accuracy = wording::percent(ghost.summary.accuracy);
    let hundredths = |it: Summary| format!("{}.{:02}%", it.accuracy / 100, it.accuracy % 100);
    let reason = match winner {
        Some((Racer::Player, Lead::Clear)) => msg::piano_race_you_cleared(&accuracy),
        Some((Racer::Ghost, Lead::Clear)) => msg::piano_race_ghost_cleared(&accuracy),
        Some((_, Lead::Timing)) => msg::piano_race_timing(&accuracy),
        Some(_) if accuracy == wording::percent(summary.accuracy) => {
            msg::piano_race_close(&hundredths(summary), &hundredths(ghost.summary))
        }
        Some((Racer::Player, _)) => msg::piano_race_beaten(&accuracy),
        Some((Racer::Ghost, _)) | None => msg::piano_race_ghost_had(&accuracy),
    };
    rsx! {
        p { class: "piano-race", "data-testid": "piano-race", b { "{headline}" } " " span { "{reason}" } }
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
