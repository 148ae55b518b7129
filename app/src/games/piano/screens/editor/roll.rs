//! The score as a piano roll.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::{Canvas, client_point};
use tessera_app::platform::page;
use tessera_piano::Tick;

use super::handle::{EditorHandle, sound_briefly};
use super::roll_painter::RollPainter;
use super::tools::Tools;
use crate::games::piano::model::editor::roll::Roll;
use crate::games::piano::msg;
use crate::games::piano::screens::paint::{Palette, Pen};
use crate::games::piano::screens::wording;

/// A wheel that counts in lines moves the roll by this many pixels for each.
const WHEEL_LINE_PIXELS: f64 = 16.0;

pub fn canvas_element() -> Option<web_sys::Element> {
    page::document().query_selector(".piano-roll canvas").ok()?
}

#[component]
pub fn PianoRoll(editor: EditorHandle, playhead: Memo<Tick>) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let mut roll = use_signal(|| Roll::new(page::has_coarse_pointer()));
    let hand = use_memo(move || editor.read().hand());
    let parsed = use_memo(move || editor.read().parsed.clone());
    use_effect(move || {
        let (playhead, hand) = (playhead(), hand());
        let Some(canvas) = canvas() else { return };
        let size = (canvas.element().client_width().into(), canvas.element().client_height().into());
        roll.write().follow(editor.peek().score(), playhead, hand, size);
    });
    use_effect(move || {
        let Some(canvas) = canvas() else { return };
        let painter = RollPainter {
            parsed: parsed(),
            viewport: roll.read().viewport,
            playhead: playhead(),
            dragged: roll.read().dragged_note(),
            palette: Palette::current(),
            hazard_names: wording::hazards(),
            boss_name: msg::piano_boss(),
        };
        canvas.show(move |context, width, height| painter.draw(Pen::begin(context, width, height)));
    });
    let position = move |event: &web_sys::PointerEvent| {
        let (x, y) = client_point(event);
        let bounds = canvas.peek().as_ref().map(|canvas| canvas.element().get_bounding_client_rect());
        bounds.map_or((x, y), |bounds| (x - bounds.left(), y - bounds.top()))
    };
    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some(canvas) = &*canvas.peek() {
            let _ = canvas.element().set_pointer_capture(event.pointer_id());
        }
        if event.button() == 0 {
            roll.write().press(&editor.peek(), event.pointer_id(), position(&event));
        } else {
            roll.write().cancel_drag();
        }
    };
    let drag = move |event: PointerEvent| {
        let event = event.as_web_event();
        if !roll.peek().is_dragged_by(event.pointer_id()) {
            return;
        }
        if let Some(pitch) = roll.write().drag_to(&editor.peek(), position(&event)) {
            sound_briefly(pitch);
        }
    };
    let release = move |event: PointerEvent| {
        let edit = roll.write().release(event.as_web_event().pointer_id());
        if let Some(edit) = edit {
            editor.send(edit);
        }
    };
    let scroll = move |event: WheelEvent| {
        event.prevent_default();
        let wheel = event.as_web_event();
        let scale = if wheel.delta_mode() == 0 { -1.0 } else { -WHEEL_LINE_PIXELS };
        let (x, y) = (scale * wheel.delta_x(), scale * wheel.delta_y());
        roll.write().scroll(if wheel.shift_key() { (x + y, 0.0) } else { (x, y) });
    };
    rsx! {
        div { class: "piano-roll",
            Tools { editor }
            div {
                canvas {
                    "data-testid": "piano-roll",
                    "data-top": "{roll.read().viewport.top_pitch}",
                    role: "application",
                    tabindex: "0",
                    aria_label: msg::piano_roll_label(),
                    onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
                    onpointerdown: press,
                    onpointermove: drag,
                    onpointerup: release,
                    onpointercancel: move |_| roll.write().cancel_drag(),
                    onwheel: scroll,
                }
            }
        }
    }
}
