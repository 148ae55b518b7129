//! The dialog for handling, key bindings and the palette. Each is a setting, so it syncs.

use dioxus::prelude::*;
use tessera_blocks::{Handling, Mode};

use super::preferences::{self, BLOCKS_ARR, BLOCKS_BUTTONS, BLOCKS_DAS, BLOCKS_KEYS, BLOCKS_SOFT};
use super::words;
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::handling;
use crate::games::blocks::model::key_bindings::KeyBindings;
use crate::games::blocks::msg;
use crate::kit::preferences::Preference;
use crate::kit::ui::{Check, CommittedField, Dialog, KeyButton, Problem};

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

#[component]
fn BindingButtons() -> Element {
    let setting = BLOCKS_KEYS.text();
    let bindings = KeyBindings::from_setting(&setting);
    let bind = |action, code: String| {
        BLOCKS_KEYS.choose(&KeyBindings::from_setting(&BLOCKS_KEYS.text()).setting_with(action, &code));
    };
    rsx! {
        div { class: "blocks-bindings",
            for action in Action::ALL {
                KeyButton {
                    prompt: rsx! { span { {words::action(action)} } kbd { {msg::blocks_press_key()} } },
                    onkey: move |code| bind(action, code),
                    span { {words::action(action)} }
                    // Zen is the mode that has every action.
                    for label in bindings.labels(action, Mode::Zen) { kbd { "{label}" } }
                }
            }
            button { class: "button quiet", onclick: |_| BLOCKS_KEYS.choose(""), {msg::blocks_usual_keys()} }
        }
    }
}
