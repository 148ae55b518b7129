//! A modal dialog: a sheet on a phone, a card elsewhere. The browser traps the focus.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use super::{Glyph, IconButton};
use crate::kit::text::msg;

static OPEN_COUNT: GlobalSignal<u32> = Signal::global(|| 0);

/// Keeps a game in real time from running behind a dialog, whichever of the two came first.
pub fn use_pause_behind_dialogs(is_running: impl Fn() -> bool + 'static, pause: impl Fn() + 'static) {
    use_effect(move || {
        if OPEN_COUNT() > 0 && is_running() {
            pause();
        }
    });
}

/// The dialog is open for as long as it is rendered.
#[component]
pub fn Dialog(title: String, onclose: EventHandler<()>, children: Element) -> Element {
    let mut open = use_hook(|| CopyValue::new(None::<(HtmlDialogElement, [EventListener; 2])>));
    let show = move |event: MountedEvent| {
        let dialog: HtmlDialogElement = event.as_web_event().unchecked_into();
        let _ = dialog.show_modal();
        tessera_app::platform::page::focus_first_field(&dialog);
        let closed = EventListener::new(&dialog, "close", move |_| onclose(()));
        // The content fills the dialog, so only a press on the backdrop has the dialog as its target.
        let pressed = EventListener::new(&dialog, "pointerdown", move |event| {
            if event.target() == event.current_target() {
                onclose(());
            }
        });
        open.set(Some((dialog, [closed, pressed])));
        *OPEN_COUNT.write() += 1;
    };
    // Closing it before it is removed gives the focus back to where it was.
    use_drop(move || {
        if let Some((dialog, _)) = open.try_write().ok().and_then(|mut open| open.take()) {
            dialog.close();
            *OPEN_COUNT.write() -= 1;
        }
    });
    rsx! {
        dialog { aria_label: "{title}", onmounted: show,
            div { class: "sheet",
                div { class: "sheet-head",
                    h2 { "{title}" }
                    IconButton { glyph: Glyph::CLOSE, label: msg::close(), onclick: onclose }
                }
                {children}
            }
        }
    }
}
