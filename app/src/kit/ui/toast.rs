//! Short notices that go by themselves.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::{page, sleep};

use super::{Glyph, Icon, IconButton};
use crate::kit::text::msg;

const MAX_SHOWN: usize = 3;
const PLAIN_MS: u32 = 5_000;
/// A failure or a notice with a button stays long enough to read it and to reach the button.
const LONG_MS: u32 = 12_000;

#[derive(Clone)]
pub struct Toast {
    id: u64,
    text: String,
    is_failure: bool,
    /// Whether the toast stays when others come, since its button is the quickest way back.
    outlasts_others: bool,
    /// Whether the toast takes the keyboard's focus, because the button that caused it is about to go.
    takes_focus: bool,
    actions: Vec<Action>,
}

/// A button's label, and what it does.
type Action = (&'static str, Rc<dyn Fn()>);

impl PartialEq for Toast {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

static TOASTS: GlobalSignal<Vec<Toast>> = Signal::global(Vec::new);
static LAST_ID: GlobalSignal<u64> = Signal::global(|| 0);

pub fn notice(text: impl Into<String>) -> Toast {
    *LAST_ID.write() += 1;
    Toast {
        id: *LAST_ID.peek(),
        text: text.into(),
        is_failure: false,
        outlasts_others: false,
        takes_focus: false,
        actions: Vec::new(),
    }
}

pub fn failure(text: impl Into<String>) -> Toast {
    Toast { is_failure: true, ..notice(text) }
}

pub fn is_failure_shown() -> bool {
    TOASTS.peek().iter().any(|toast| toast.is_failure)
}

pub fn clear() {
    TOASTS.write().clear();
}

impl Toast {
    pub fn offering(mut self, label: &'static str, action: impl Fn() + 'static) -> Self {
        self.actions.push((label, Rc::new(action)));
        self
    }

    pub fn outlasting_others(self) -> Self {
        Self { outlasts_others: true, takes_focus: page::keyboard_has_focus(), ..self }
    }

    pub fn show(self) {
        let mut toasts = TOASTS.write();
        toasts.retain(|toast| toast.outlasts_others);
        if toasts.len() == MAX_SHOWN {
            toasts.remove(0);
        }
        toasts.push(self);
    }
}

#[component]
pub fn Toasts() -> Element {
    rsx! {
        div { class: "toasts", role: "status",
            for toast in TOASTS() {
                ToastView { key: "{toast.id}", toast }
            }
        }
    }
}

#[component]
fn ToastView(toast: Toast) -> Element {
    let id = toast.id;
    let dismiss = move || TOASTS.write().retain(|toast| toast.id != id);
    let mut has_focus = use_hook(|| CopyValue::new(false));
    let lifetime_ms = if toast.is_failure || !toast.actions.is_empty() { LONG_MS } else { PLAIN_MS };
    use_future(move || async move {
        sleep(lifetime_ms).await;
        while has_focus() {
            sleep(PLAIN_MS).await;
        }
        dismiss();
    });
    rsx! {
        div {
            class: if toast.is_failure { "toast bad" } else { "toast" },
            "data-testid": "toast",
            onfocusin: move |_| has_focus.set(true),
            onfocusout: move |_| has_focus.set(false),
            Icon { glyph: if toast.is_failure { Glyph::ALERT } else { Glyph::CHECK } }
            p { "{toast.text}" }
            for (label, action) in toast.actions {
                button {
                    class: "button quiet",
                    onmounted: move |event| if toast.takes_focus { page::focus(&event.as_web_event()) },
                    onclick: move |_| {
                        dismiss();
                        action();
                    },
                    "{label}"
                }
            }
            IconButton { glyph: Glyph::CLOSE, label: msg::dismiss(), onclick: move |()| dismiss() }
        }
    }
}
