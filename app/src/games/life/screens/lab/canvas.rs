//! The canvas, which the worker draws on. Pointers and the wheel go straight there, past the virtual DOM.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use gloo_events::{EventListener, EventListenerOptions};
use tessera_app::platform::canvas::{SizeWatch, client_point};
use tessera_app::platform::page;
use tessera_life::lab::protocol::{Command, Pixel, Tool};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, MouseEvent, PointerEvent, WheelEvent};

use super::desk::LabClient;
use crate::games::life::msg;
use crate::kit::text::number;

/// How far the wheel turns to double the cell size, in pixels. A touchpad's pinch arrives as a wheel with Ctrl.
const WHEEL_PER_DOUBLING: f64 = 240.0;
const PINCH_PER_DOUBLING: f64 = 70.0;

fn place(canvas: &HtmlCanvasElement, event: &MouseEvent) -> Pixel {
    let (bounds, (x, y)) = (canvas.get_bounding_client_rect(), client_point(event));
    (x - bounds.left(), y - bounds.top())
}

fn press(canvas: &HtmlCanvasElement, event: &PointerEvent) -> Command {
    let _ = canvas.set_pointer_capture(event.pointer_id());
    page::focus(canvas);
    let tool = match event.button() {
        _ if event.ctrl_key() || event.meta_key() => Some(Tool::Pan),
        1 => Some(Tool::Pan),
        // The right button, and a pen's eraser.
        2 | 5 => Some(Tool::Erase),
        _ => event.shift_key().then_some(Tool::Select),
    };
    Command::Press(event.pointer_id(), place(canvas, event), tool, event.pointer_type() == "touch")
}

fn zoom(canvas: &HtmlCanvasElement, event: &WheelEvent) -> Command {
    let pixels = event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 40.0 };
    let doublings = -pixels / if event.ctrl_key() { PINCH_PER_DOUBLING } else { WHEEL_PER_DOUBLING };
    Command::Zoom(doublings.clamp(-1.0, 1.0).exp2(), Some(place(canvas, event)))
}

fn listen(desk: LabClient, canvas: &HtmlCanvasElement) -> Vec<EventListener> {
    let on = |name: &'static str| {
        let (target, options) = (canvas.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(canvas, name, options, move |event| {
            let pointer: &PointerEvent = event.unchecked_ref();
            // Keeps the menu, the page's own zoom and the middle button's scrolling away.
            if matches!(name, "wheel" | "contextmenu") || name == "mousedown" && pointer.button() == 1 {
                event.prevent_default();
            }
            desk.send(match name {
                "pointerdown" => press(&target, pointer),
                "pointermove" => Command::Move(pointer.pointer_id(), place(&target, pointer)),
                "pointerup" => Command::Release(pointer.pointer_id()),
                "pointercancel" | "pointerleave" => Command::Abandon(pointer.pointer_id()),
                "wheel" => zoom(&target, event.unchecked_ref()),
                _ => return,
            });
        })
    };
    ["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave", "wheel", "contextmenu", "mousedown"]
        .map(on)
        .into()
}

/// A canvas can be handed over once, so this is made anew for each worker.
#[component]
pub fn Board(desk: LabClient, onstart: EventHandler<()>) -> Element {
    use_hook(|| desk.open());
    super::look::use_look(desk);
    let mut watching = use_hook(|| CopyValue::new(None));
    let start = move |event: MountedEvent| {
        let canvas: HtmlCanvasElement = event.as_web_event().unchecked_into();
        let measured = canvas.clone();
        let resize = move || {
            let bounds = measured.get_bounding_client_rect();
            desk.send(Command::Resize((bounds.width(), bounds.height()), page::window().device_pixel_ratio()));
        };
        resize();
        desk.hand_over(&canvas);
        watching.set(Some((SizeWatch::new(&canvas, resize), listen(desk, &canvas))));
        onstart(());
    };
    let (figures, controls) = (desk.figures(), desk.controls());
    let (figures, controls) = (figures.read(), controls.read());
    rsx! {
        canvas {
            class: "lab-board",
            "data-testid": "lab-board",
            "data-generation": "{figures.generation}",
            "data-population": "{figures.population}",
            "data-tool": if controls.stamp.is_some() { 9 } else { controls.tool as u8 },
            role: "application",
            tabindex: "0",
            aria_label: msg::lab_board(),
            onmounted: start,
        }
        p { class: "unseen", aria_live: "polite",
            if let Some((x, y, is_alive)) = figures.cursor.as_ref().filter(|_| !controls.is_running) {
                {msg::cell_at(y, x, if *is_alive { msg::alive() } else { msg::dead() })}
            } else if !controls.is_running && !controls.is_busy {
                "{msg::generation()} {number(&figures.generation)}. {msg::population()} {number(&figures.population)}."
            }
        }
    }
}
