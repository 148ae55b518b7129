//! The canvas of the open game, with its frame loop and its swipes.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::client_point;
use tessera_app::platform::page;
use tessera_blocks::Summary;

use super::board_canvas::BoardCanvas;
use super::session::{self, HUD};
use crate::games::blocks::model::layout::Layout;
use crate::games::blocks::model::session::{PlayEvent, is_running};
use crate::games::blocks::model::swipe::{Swipe, Touch};
use crate::games::blocks::msg;
use crate::kit::model::phase::Phase;
use crate::kit::ui::{use_awake, use_frames};

#[component]
pub fn Board(phase: Memo<Phase>) -> Element {
    let mut canvas = use_signal(|| None::<BoardCanvas>);
    let game_number = use_memo(|| HUD.read().as_ref().map(|hud| hud.game_number));
    let draw = move |_| {
        // One paused game may replace another, which must be drawn although no frames run.
        if let (Some(canvas), Some(_)) = (&*canvas.read(), game_number()) {
            session::with_games(|game, rival| canvas.show_if_changed(game, rival));
        }
    };
    use_frames(move || is_running(phase()), |at| session::play(PlayEvent::Frame { at }), draw);
    use_awake(is_running(phase()));
    use_effect(move || {
        if let Some(canvas) = canvas.read().as_ref().filter(|_| is_running(phase())) {
            page::focus(canvas.element());
        }
    });

    // Only the finger that came down last is followed, and it is known by its pointer id.
    let mut swipe = use_hook(|| CopyValue::new(None::<(i32, Swipe)>));
    let touch_of = move |event: &web_sys::PointerEvent| Some(locate_touch(canvas.peek().as_ref()?, event));
    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some(canvas) = &*canvas.peek() {
            let _ = canvas.element().set_pointer_capture(event.pointer_id());
        }
        swipe.set(touch_of(&event).map(|start| (event.pointer_id(), Swipe::new(start))));
    };
    let drag = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some((pointer, swipe)) = &mut *swipe.write()
            && *pointer == event.pointer_id()
            && let Some(to) = touch_of(&event)
        {
            session::play(PlayEvent::Swipe { inputs: swipe.drag(to), at: to.at_ms });
        }
    };
    let lift = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some((_, swipe)) = swipe.write().take_if(|(pointer, _)| *pointer == event.pointer_id())
            && let Some(end) = touch_of(&event)
        {
            session::play(PlayEvent::Swipe { inputs: swipe.lift(end), at: end.at_ms });
        }
    };

    // The time is left out, so that the element is updated only when a piece scores or locks.
    let summary =
        use_memo(|| HUD.read().as_ref().map(|hud| Summary { duration_ms: 0, ..hud.summary }).unwrap_or_default());
    rsx! {
        canvas {
            class: "blocks-board",
            "data-testid": "blocks-board",
            "data-phase": phase().id(),
            "data-score": "{summary().score}",
            "data-lines": "{summary().lines}",
            "data-pieces": "{summary().pieces}",
            role: "application",
            tabindex: "0",
            aria_label: msg::blocks_board(),
            onmounted: move |event| canvas.set(BoardCanvas::new(event.as_web_event())),
            onpointerdown: press,
            onpointermove: drag,
            onpointerup: lift,
            onpointercancel: move |_| swipe.set(None),
        }
    }
}

fn locate_touch(canvas: &BoardCanvas, event: &web_sys::PointerEvent) -> Touch {
    let bounds = canvas.element().get_bounding_client_rect();
    let has_rival = HUD.peek().as_ref().is_some_and(|hud| hud.rival.is_some());
    let layout = Layout::new(bounds.width(), bounds.height(), has_rival);
    let (x, y) = client_point(event);
    Touch { x: layout.cells_from_middle(x - bounds.left()), y: y / layout.cell, at_ms: event.time_stamp() }
}
