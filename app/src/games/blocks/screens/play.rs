//! The screen of a game in play.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::{Canvas, client_point};
use tessera_app::platform::page;
use tessera_blocks::{Goal, Mode, Summary};

use super::keys::{self, Action};
use super::paint::{self, Layout};
use super::session::{self, FINISH, HUD, Phase};
use super::{controls, menu, pad, result, settings, words};
use crate::games::blocks::model::swipe::{Swipe, Touch};
use crate::games::blocks::msg;
use crate::games::blocks::screens::preferences::BLOCKS_BUTTONS;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon, IconButton, use_awake, use_title};

#[component]
pub fn Blocks() -> Element {
    use_title(msg::blocks());
    super::shelf::use_shelf();
    use_drop(session::leave);
    let mode = use_memo(|| HUD.read().as_ref().map(|hud| hud.mode));
    rsx! {
        if let Some(mode) = mode() { Play { mode } } else { menu::Menu {} }
    }
}

fn tap(action: Action) {
    [true, false].into_iter().for_each(|is_down| session::act("click".into(), action, is_down, page::clock()));
}

#[component]
fn Play(mode: Mode) -> Element {
    controls::use_controls();
    let phase = use_memo(|| HUD.read().as_ref().map_or(Phase::Over, |hud| hud.phase));
    let is_stuck = use_memo(|| HUD.read().as_ref().is_some_and(|hud| hud.is_stuck));
    let is_running = matches!(phase(), Phase::Ready | Phase::Playing);
    rsx! {
        div { class: "blocks blocks-stage",
            div { class: "blocks-head",
                h1 { {words::mode(mode)} }
                Figures {}
                div { class: "blocks-actions",
                    if mode == Mode::Zen {
                        IconButton { glyph: Glyph::UNDO, label: msg::undo(), repeats: true, disabled: !is_running, onclick: |()| tap(Action::Undo) }
                    }
                    IconButton { glyph: Glyph::PAUSE, label: msg::pause(), disabled: !is_running, onclick: |()| session::pause_now() }
                }
            }
            div { class: "blocks-view",
                Board { phase }
                match phase() {
                    Phase::Ready => rsx! { p { class: "blocks-ready", role: "status", {msg::blocks_ready()} } },
                    Phase::Playing if is_stuck() => rsx! { p { class: "blocks-ready small", role: "status", {msg::blocks_stuck()} } },
                    Phase::Playing => rsx! {},
                    Phase::Paused => rsx! { Paused {} },
                    Phase::Over => rsx! { for finish in FINISH() { result::Outcome { finish } } },
                }
            }
            if BLOCKS_BUTTONS.is_on() {
                pad::Pad { mode }
            }
            dl { class: "blocks-keys",
                for action in Action::ALL.into_iter().filter(|action| action.is_in(mode)) {
                    div { dt { {action.name()} } dd { for cap in keys::caps(action, mode) { kbd { "{cap}" } } } }
                }
            }
        }
    }
}

/// Score, lines and time, each as the mode counts it.
#[component]
pub fn Counts(mode: Mode, summary: Summary, level: u32) -> Element {
    let (lines, time) = (number(summary.lines), summary.duration_ms);
    let goal = match mode.goal() {
        Goal::Lines(goal) => (msg::blocks_lines(), format!("{lines}/{goal}")),
        Goal::Pieces(goal) => (msg::blocks_pieces(), format!("{}/{goal}", summary.pieces)),
        _ => (msg::blocks_lines(), lines),
    };
    let time = if let Goal::TimeMs(limit) = mode.goal() { limit - time } else { time };
    let third = if matches!(mode, Mode::Sprint | Mode::Ultra | Mode::Zen) {
        (msg::blocks_time(), words::clock(time.into(), 1))
    } else {
        (msg::blocks_level(), number(level))
    };
    rsx! {
        dl { class: "blocks-counts",
            for (name, value) in [(msg::blocks_score(), number(summary.score)), goal, third] {
                div { dt { "{name}" } dd { "{value}" } }
            }
        }
    }
}

#[component]
fn Figures() -> Element {
    let Some(hud) = HUD() else { return rsx! {} };
    rsx! {
        Counts { mode: hud.mode, summary: hud.summary, level: hud.level }
        if let Some((name, rival)) = hud.rival {
            p { class: "blocks-rival", "data-testid": "rival",
                bdi { "{name}" }
                b { if hud.mode == Mode::Sprint { {msg::blocks_line_count(rival.lines.into())} } else { {number(rival.score)} } }
            }
        }
        p { class: "unseen", aria_live: "polite", {msg::blocks_line_count(hud.summary.lines.into())} }
    }
}

#[component]
fn Board(phase: Memo<Phase>) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    use_awake(matches!(phase(), Phase::Ready | Phase::Playing));
    // Frames are drawn only while something moves.
    use_resource(move || async move {
        let (Some(canvas), is_running) = (canvas(), matches!(phase(), Phase::Ready | Phase::Playing)) else { return };
        let mut drawn = None;
        let mut draw = || {
            let Some((game, rival)) = session::games() else { return };
            let subject = Some((paint::subject(&game), rival.as_ref().map(paint::subject)));
            if std::mem::replace(&mut drawn, subject) != drawn {
                paint::show(&canvas, game, rival);
            }
        };
        draw();
        if is_running {
            page::focus(canvas.element());
            loop {
                session::tick(page::next_frame().await);
                draw();
            }
        }
    });

    let mut swipe = use_hook(|| CopyValue::new(None::<(i32, Swipe)>));
    let touch = move |event: &web_sys::PointerEvent| {
        let (bounds, (x, y)) = (canvas.peek().as_ref()?.element().get_bounding_client_rect(), client_point(event));
        let layout = Layout::new((bounds.width(), bounds.height()), HUD.peek().as_ref()?.rival.is_some());
        Some(Touch {
            x: (x - bounds.left() - layout.left) / layout.cell - 5.0,
            y: y / layout.cell,
            at_ms: event.time_stamp(),
        })
    };
    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        canvas.peek().as_ref().map(|canvas| canvas.element().set_pointer_capture(event.pointer_id()));
        swipe.set(touch(&event).map(|start| (event.pointer_id(), Swipe::new(start))));
    };
    let drag = move |event: PointerEvent| {
        let (event, mut swipe) = (event.as_web_event(), swipe.write());
        if let Some(((_, swipe), to)) = swipe.as_mut().filter(|it| it.0 == event.pointer_id()).zip(touch(&event)) {
            session::swipe(swipe.drag(to), to.at_ms);
        }
    };
    let lift = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some(((_, swipe), end)) = swipe.write().take_if(|it| it.0 == event.pointer_id()).zip(touch(&event)) {
            session::swipe(swipe.lift(end), end.at_ms);
        }
    };
    let summary =
        use_memo(|| HUD.read().as_ref().map(|hud| Summary { duration_ms: 0, ..hud.summary }).unwrap_or_default());
    let phase_name = ["ready", "playing", "paused", "over"][phase() as usize];
    rsx! {
        canvas {
            class: "blocks-board",
            "data-testid": "blocks-board",
            "data-phase": phase_name,
            "data-score": "{summary().score}",
            "data-lines": "{summary().lines}",
            "data-pieces": "{summary().pieces}",
            role: "application",
            tabindex: "0",
            aria_label: msg::blocks_board(),
            onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
            onpointerdown: press,
            onpointermove: drag,
            onpointerup: lift,
            onpointercancel: move |_| swipe.set(None),
        }
    }
}

#[component]
fn Paused() -> Element {
    let mut is_tuning = use_signal(|| false);
    use_resource(session::follow);
    rsx! {
        section { class: "blocks-card", aria_label: msg::blocks_paused(),
            h2 { {msg::blocks_paused()} }
            div { class: "actions stacked",
                button { class: "button primary", onmounted: |event| page::focus(&event.as_web_event()), onclick: |_| tap(Action::Pause), Icon { glyph: Glyph::PLAY } {msg::blocks_resume()} }
                button { class: "button", onclick: |_| session::restart(), Icon { glyph: Glyph::RESET } {msg::blocks_restart()} }
                button { class: "button", onclick: move |_| is_tuning.set(true), Icon { glyph: Glyph::SETTINGS } {msg::blocks_controls()} }
                button { class: "button", onclick: |_| session::retire(), Icon { glyph: Glyph::CHECK } {msg::blocks_end()} }
                button { class: "button quiet", onclick: |_| session::leave(), {msg::blocks_later()} }
            }
        }
        if is_tuning() {
            settings::Controls { onclose: move |()| is_tuning.set(false) }
        }
    }
}
