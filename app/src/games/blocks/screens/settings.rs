//! Handling, keys and looks. Each is a setting, so it syncs.

use dioxus::prelude::*;
use tessera_blocks::{Handling, Mode};

use super::keys::{self, Action};
use crate::games::blocks::msg;
use crate::games::blocks::screens::preferences::{
    BLOCKS_ARR, BLOCKS_BUTTONS, BLOCKS_DAS, BLOCKS_KEYS, BLOCKS_PALETTE, BLOCKS_SOFT,
};
use crate::kit::preferences::Preference;
use crate::kit::ui::{Check, Dialog, Entered, KeyButton, Problem};

#[component]
pub fn Controls(onclose: EventHandler<()>) -> Element {
    let mut problem = use_signal(|| None);
    let Handling { das, arr, soft } = keys::handling();
    let mut tune = move |setting: &Preference, text: String| {
        let ms = text.trim().trim_end_matches("ms").trim().parse().ok().filter(|ms| Handling::RANGE.contains(ms));
        problem.set(ms.is_none().then(|| msg::blocks_bad_time().to_owned()));
        ms.inspect(|ms: &u16| setting.choose(&ms.to_string()));
    };
    rsx! {
        Dialog { title: msg::blocks_controls(), onclose,
            div {
                Check { label: msg::blocks_palette(), checked: BLOCKS_PALETTE.get() == "marked", onchange: |it: bool| BLOCKS_PALETTE.choose(if it { "marked" } else { "usual" }) }
                Check { label: msg::blocks_buttons(), hint: msg::blocks_swipes().to_owned(), checked: BLOCKS_BUTTONS.is_on(), onchange: |it| BLOCKS_BUTTONS.switch(it) }
            }
            div { class: "blocks-times",
                for (setting, label, ms) in [(&BLOCKS_DAS, msg::blocks_das(), das), (&BLOCKS_ARR, msg::blocks_arr(), arr), (&BLOCKS_SOFT, msg::blocks_soft_time(), soft)] {
                    Entered { label, value: "{ms}", onchange: move |text| tune(setting, text) }
                }
            }
            Problem { text: problem() }
            p { class: "muted small", {msg::blocks_times_hint()} }
            div { class: "blocks-bindings",
                for action in Action::ALL {
                    KeyButton {
                        prompt: rsx! { span { {action.name()} } kbd { {msg::blocks_press_key()} } },
                        onkey: move |code: String| keys::bind(action, &code),
                        span { {action.name()} }
                        for cap in keys::caps(action, Mode::Zen) { kbd { "{cap}" } }
                    }
                }
                button { class: "button quiet", onclick: |_| BLOCKS_KEYS.choose(""), {msg::blocks_usual_keys()} }
            }
        }
    }
}
