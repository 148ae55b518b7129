//! The dialog for handling, key bindings and the palette. Each is a setting, so it syncs.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_blocks::{Handling, Mode};

use super::preferences::{self, BLOCKS_ARR, BLOCKS_BUTTONS, BLOCKS_DAS, BLOCKS_KEYS, BLOCKS_SOFT};
use super::words;
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::handling;
use crate::games::blocks::model::key_bindings::{self, KeyBindings, Rebinding};
use crate::games::blocks::msg;
use crate::kit::preferences::Preference;
use crate::kit::ui::{Check, CommittedField, Dialog, Glyph, KeyButton, Note, Problem};

#[component]
pub fn ControlsDialog(onclose: EventHandler<()>) -> Element {
    rsx! {
        Dialog { title: msg::blocks_controls(), onclose,
            div {
                Check {
                    label: msg::blocks_palette(),
                    checked: preferences::has_colour_blind_palette(),
                    onchange: preferences::switch_colour_blind_palette,
                }
                Check {
                    label: msg::blocks_buttons(),
                    hint: msg::blocks_swipes().to_owned(),
                    checked: BLOCKS_BUTTONS.is_on(),
                    onchange: |is_on| BLOCKS_BUTTONS.switch(is_on),
                }
            }
            HandlingFields {}
            BindingButtons {}
        }
    }
}

#[component]
fn HandlingFields() -> Element {
    let mut problem = use_signal(|| None);
    let Handling { das, arr, soft } = preferences::handling();
    let fields = [
        (&BLOCKS_DAS, msg::blocks_das(), das),
        (&BLOCKS_ARR, msg::blocks_arr(), arr),
        (&BLOCKS_SOFT, msg::blocks_soft_time(), soft),
    ];
    let mut enter = move |setting: &Preference, text: String| match handling::parse_ms(&text) {
        Some(ms) => {
            problem.set(None);
            setting.choose(&ms.to_string());
        }
        None => problem.set(Some(msg::blocks_bad_time().to_owned())),
    };
    rsx! {
        div { class: "blocks-times",
            for (setting, label, ms) in fields {
                CommittedField { label, value: "{ms}", onchange: move |text| enter(setting, text) }
            }
        }
        Problem { text: problem() }
        p { class: "muted small", {msg::blocks_times_hint()} }
    }
}

/// Returns what is printed on an action's keys. Zen is the mode that has every action.
fn key_labels(setting: &str, action: Action) -> Vec<String> {
    KeyBindings::from_setting(setting).labels(action, Mode::Zen)
}

/// Gives an action a key. If another action had that key, it returns a sentence that says what that one has now.
fn bind(action: Action, code: &str) -> Option<String> {
    let Rebinding { setting, taken_from } = KeyBindings::from_setting(&BLOCKS_KEYS.text()).rebind(action, code);
    BLOCKS_KEYS.choose(&setting);
    let (key, owner) = (key_bindings::label(code), words::action(taken_from?));
    Some(match &key_labels(&setting, taken_from?)[..] {
        [] => msg::blocks_key_lost(&key, owner),
        keys => msg::blocks_key_taken(&key, owner, &keys.join(", ")),
    })
}

#[component]
fn BindingButtons() -> Element {
    let setting = BLOCKS_KEYS.text();
    let mut notice = use_signal(|| None);
    let reset = move |_| {
        BLOCKS_KEYS.choose("");
        notice.set(None);
    };
    rsx! {
        div { class: "blocks-bindings",
            for action in Action::ALL {
                KeyButton {
                    prompt: rsx! { span { {words::action(action)} } kbd { {msg::blocks_press_key()} } },
                    onkey: move |code: String| notice.set(bind(action, &code)),
                    span { {words::action(action)} }
                    match key_labels(&setting, action) {
                        labels if labels.is_empty() => rsx! { kbd { class: "missing", {msg::blocks_no_key()} } },
                        labels => rsx! { for label in labels { kbd { "{label}" } } },
                    }
                }
            }
            button { class: "button quiet", onclick: reset, {msg::blocks_usual_keys()} }
            div { role: "status",
                for text in notice() {
                    // The dialog may be taller than the screen.
                    div { key: "{text}", onmounted: |event| event.as_web_event().scroll_into_view(),
                        Note { glyph: Glyph::SWAP, is_warning: true, text: text.clone() }
                    }
                }
            }
        }
    }
}
