//! Keeps the second half of a double tap from whatever has taken the place of the control that the first half hit.
//!
//! After each click, the guard watches that point for a moment. If another control comes there, or the control goes, a
//! small invisible shield covers the point and takes the next tap. A control that stays gets every tap.
//!
//! The shield is an element, and not a filter on events, so that a program which drives the page sees that the new
//! control is covered, and waits for it.
#![cfg(target_arch = "wasm32")]

use std::pin::pin;
use std::rc::Rc;

use dioxus::core::Task;
use dioxus::prelude::*;
use futures_channel::oneshot;
use futures_util::future::{Either, select};
use tessera_app::platform::canvas::client_point;
use tessera_app::platform::mutations::MutationWatch;
use tessera_app::platform::{page, property};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent};

use crate::kit::text::msg;

/// A point is watched for this long after a tap, and is covered for this long after a change.
const DOUBLE_TAP_MS: u32 = 500;
/// The two halves of a double tap land within this distance of each other.
const FINGER_RADIUS_PX: f64 = 28.0;
const MOUSE_RADIUS_PX: f64 = 6.0;

const SHIELD_CLASS: &str = "tap-shield";
/// A dialog counts as a control, since a press on its backdrop closes it.
const CONTROLS: &str = "button, a, label, summary, dialog, .tap-shield";

/// A control that has other words on it counts as another one, as when Publish becomes Unpublish.
#[derive(PartialEq)]
struct Control {
    element: web_sys::Element,
    /// Figures are left out, since a control may count its own taps.
    words: String,
}

impl Control {
    fn around(hit: &web_sys::Element) -> Option<Self> {
        let element = hit.closest(CONTROLS).ok()??;
        let label = element.get_attribute("aria-label").or_else(|| element.text_content()).unwrap_or_default();
        // Play and Pause are one switch, which a player may well flip twice on purpose.
        let label = if label == msg::pause() { msg::play() } else { &label };
        Some(Self { element, words: label.chars().filter(|letter| letter.is_alphabetic()).collect() })
    }
}

fn element_at((x, y): (f64, f64)) -> Option<web_sys::Element> {
    page::document().element_from_point(x as f32, y as f32)
}

/// The shield leaves the page when it is dropped.
struct Shield(HtmlElement);

impl Shield {
    fn new((x, y): (f64, f64), radius: f64) -> Option<Self> {
        let element: HtmlElement = page::document().create_element("div").ok()?.unchecked_into();
        element.set_class_name(SHIELD_CLASS);
        element.set_attribute("popover", "manual").ok()?;
        for (name, px) in [("left", x - radius), ("top", y - radius), ("width", 2.0 * radius)] {
            element.style().set_property(name, &format!("{}px", px as i32)).ok()?;
        }
        Some(Self(element))
    }

    /// Everything outside a modal dialog is inert, so the shield goes inside. As a popover, it lies above the dialog.
    fn cover(&self, hit: &web_sys::Element) {
        let dialog = hit.closest("dialog").ok().flatten();
        if let Some(parent) = dialog.or_else(|| page::document().body().map(Into::into))
            && self.0.parent_element().as_ref() != Some(&parent)
        {
            let _ = parent.append_child(&self.0);
            let _ = self.0.show_popover();
        }
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        self.0.remove();
    }
}

/// Starts to watch the point of a tap. Cancelling the task takes the shield away.
fn watch(point: (f64, f64), radius: f64) -> Option<Task> {
    let tapped = Control::around(&element_at(point)?);
    let shield = Shield::new(point, radius)?;
    let (report_change, changed) = oneshot::channel();
    let mut report_change = Some(report_change);
    let mutations = MutationWatch::new(move || {
        if let Some(hit) = element_at(point).filter(|hit| Control::around(hit) != tapped) {
            shield.cover(&hit);
            if let Some(report) = report_change.take() {
                let _ = report.send(());
            }
        }
    })?;
    Some(spawn(async move {
        if let Either::Left(_) = select(changed, pin!(page::animation_delay(DOUBLE_TAP_MS))).await {
            page::animation_delay(DOUBLE_TAP_MS).await;
        }
        drop(mutations);
    }))
}

fn swallow(event: &MouseEvent) {
    event.prevent_default();
    event.stop_immediate_propagation();
}

#[derive(Default)]
struct Guard {
    /// The control that the latest press began on.
    pressed: Option<web_sys::Element>,
    radius: f64,
    watching: Option<Task>,
}

impl Guard {
    fn handle(&mut self, event: &MouseEvent) {
        let Some(target) = event.target().and_then(|it| it.dyn_into::<web_sys::Element>().ok()) else { return };
        let is_press = event.type_() == "pointerdown";
        if is_press {
            self.pressed = target.closest(CONTROLS).ok().flatten();
        }
        if target.get_attribute("class").as_deref() == Some(SHIELD_CLASS) {
            swallow(event);
        } else if is_press {
            let is_mouse = property(event, "pointerType").is_some_and(|kind| kind == "mouse");
            self.radius = if is_mouse { MOUSE_RADIUS_PX } else { FINGER_RADIUS_PX };
            self.stop_watching();
            // A backdrop acts when it is pressed, and every other control when it is clicked.
            if target.is_instance_of::<web_sys::HtmlDialogElement>() {
                self.watching = watch(client_point(event), self.radius);
            }
        } else if event.type_() == "click" && event.detail() > 0 {
            // A finger's click goes to whatever is there when it lifts, even if the control that it pressed has gone.
            if self.pressed.take().is_some_and(|pressed| !pressed.is_connected()) {
                swallow(event);
            } else {
                self.stop_watching();
                self.watching = watch(client_point(event), self.radius);
            }
        }
    }

    fn stop_watching(&mut self) {
        if let Some(task) = self.watching.take() {
            task.cancel();
        }
    }
}

/// Guards the whole page for as long as it is rendered.
#[component]
pub fn TapGuard() -> Element {
    let mut guard = use_hook(CopyValue::<Guard>::default);
    let handle = use_callback(move |event: MouseEvent| guard.write().handle(&event));
    use_hook(|| {
        let events = ["pointerdown", "mousedown", "click"];
        Rc::new(page::intercept(events, move |event| handle(event.clone().unchecked_into())))
    });
    rsx! {}
}
