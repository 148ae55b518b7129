//! Handling, keys and looks. Each is a setting, so it syncs.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_engine::blocks::{Handling, Mode};

use super::keys::{self, Action};
use crate::settings::preferences::{
    BLOCKS_ARR, BLOCKS_BUTTONS, BLOCKS_DAS, BLOCKS_KEYS, BLOCKS_PALETTE, BLOCKS_SOFT, Preference,
};
use crate::text::msg;
use crate::ui::{Check, Dialog, Problem};

#[component]
pub fn Controls(onclose: EventHandler<()>) -> Element {
    let (mut problem, mut listening) = (use_signal(|| None), use_signal(|| None::<Action>));
    let Handling { das, arr, soft } = keys::handling();
    let mut tune = move |setting: &Preference, text: String| {
        let ms = text.trim().trim_end_matches("ms").trim().parse().ok().filter(|ms| Handling::RANGE.contains(ms));
        problem.set(ms.is_none().then(|| msg::blocks_bad_time().to_owned()));
        ms.inspect(|ms: &u16| setting.choose(&ms.to_string()));
    };
    let capture = move |event: KeyboardEvent| {
        let code = event.as_web_event().code();
        if let Some(action) = listening().filter(|_| code != "Tab") {
            event.prevent_default();
            event.as_web_event().stop_propagation();
            listening.set(None);
            keys::bind(action, &code);
        }
    };
    rsx! {
        Dialog { title: msg::blocks_controls(), onclose,
            div {
                Check { label: msg::blocks_palette(), checked: BLOCKS_PALETTE.get() == "marked", onchange: |it: bool| BLOCKS_PALETTE.choose(if it { "marked" } else { "usual" }) }
                Check { label: msg::blocks_buttons(), hint: msg::blocks_swipes().to_owned(), checked: BLOCKS_BUTTONS.is_on(), onchange: |it| BLOCKS_BUTTONS.switch(it) }
            }
            div { class: "blocks-times",
                for (setting, label, ms) in [(&BLOCKS_DAS, msg::blocks_das(), das), (&BLOCKS_ARR, msg::blocks_arr(), arr), (&BLOCKS_SOFT, msg::blocks_soft_time(), soft)] {
                    label { class: "field",
                        span { "{label}" }
                        input { r#type: "text", inputmode: "numeric", autocomplete: "off", value: "{ms}", onchange: move |event| tune(setting, event.value()) }
                    }
                }
            }
            Problem { text: problem() }
            p { class: "muted small", {msg::blocks_times_hint()} }
            div { class: "blocks-bindings", onkeydown: capture,
                for action in Action::ALL {
                    button {
                        class: "button",
                        aria_pressed: "{listening() == Some(action)}",
                        onclick: move |event| {
                            // Safari does not give a clicked button the focus.
                            event.as_web_event().target().inspect(|target| tessera_app::platform::page::focus(wasm_bindgen::JsCast::unchecked_ref(target)));
                            listening.set(Some(action));
                        },
                        onblur: move |_| _ = listening.write().take_if(|it| *it == action),
                        span { {action.name()} }
                        if listening() == Some(action) {
                            kbd { {msg::blocks_press_key()} }
                        } else {
                            for cap in keys::caps(action, Mode::Zen) { kbd { "{cap}" } }
                        }
                    }
                }
                button { class: "button quiet", onclick: |_| BLOCKS_KEYS.choose(""), {msg::blocks_usual_keys()} }
            }
        }
    }
}
