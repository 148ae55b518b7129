//! Buttons and fields.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::files;
use wasm_bindgen::JsCast;

use super::place::Place;
use super::{Glyph, Icon};
use crate::kit::model::address::Address;
use crate::kit::text::msg;

/// This is false for the second half of a double click. A button asks if it stays in its place while its work is under
/// way, and that work must not be done twice.
pub fn is_single_click(event: &MouseEvent) -> bool {
    event.as_web_event().detail() < 2
}

/// The button acts once on a double click. A button that `repeats` is meant to be pressed many times in a row, and
/// takes every click.
#[component]
pub fn IconButton(
    glyph: Glyph,
    label: String,
    #[props(default)] disabled: bool,
    #[props(default)] repeats: bool,
    onclick: EventHandler<()>,
) -> Element {
    let click = move |event: MouseEvent| {
        if repeats || is_single_click(&event) {
            onclick(());
        }
    };
    rsx! {
        button {
            class: "icon-button",
            r#type: "button",
            aria_label: "{label}",
            title: "{label}",
            disabled,
            onclick: click,
            Icon { glyph }
        }
    }
}

#[component]
pub fn IconLink(glyph: Glyph, label: &'static str, #[props(into)] to: Address) -> Element {
    rsx! { Link { class: "icon-button", to, aria_label: label, title: label, Icon { glyph } } }
}

/// A labelled text field. `autocomplete` also tells a password, which can be shown, from other text.
#[component]
pub fn Field(
    label: String,
    value: Signal<String>,
    autocomplete: &'static str,
    #[props(default)] readonly: bool,
) -> Element {
    let (is_password, mut is_shown) = (autocomplete.ends_with("password"), use_signal(|| false));
    let field = rsx! {
        label { class: "field",
            span { "{label}" }
            input {
                r#type: if is_password && !is_shown() { "password" } else { "text" },
                name: autocomplete,
                autocomplete,
                autocapitalize: "none",
                spellcheck: false,
                readonly,
                // Writing the value back on each key would lose keys and break input methods.
                initial_value: value.peek().clone(),
                oninput: move |event| value.set(event.value()),
            }
        }
    };
    if !is_password {
        return field;
    }
    rsx! {
        div { class: "password",
            {field}
            button {
                class: "icon-button",
                r#type: "button",
                title: msg::show_password(),
                aria_pressed: "{is_shown}",
                onclick: move |_| is_shown.toggle(),
                Icon { glyph: if is_shown() { Glyph::EYE_CROSSED } else { Glyph::EYE } }
                span { class: "unseen", {msg::show_password()} }
            }
        }
    }
}

/// A field whose text counts once it is entered, and then shows `value` again.
#[component]
pub fn CommittedField(
    label: String,
    value: String,
    #[props(default = "field")] class: &'static str,
    #[props(default = "numeric")] inputmode: &'static str,
    onchange: EventHandler<String>,
) -> Element {
    let mut field = use_signal(|| None::<web_sys::HtmlInputElement>);
    let initial_value = value.clone();
    // As an attribute, the value would be written over what is being typed whenever anything around it changed.
    use_effect(use_reactive!(|value| {
        if let Some(field) = field() {
            field.set_value(&value);
        }
    }));
    let enter = move |event: FormEvent| {
        onchange(event.value());
        field.set(field.cloned());
    };
    rsx! {
        label { class,
            span { "{label}" }
            input {
                r#type: "text",
                inputmode,
                autocomplete: "off",
                initial_value,
                onmounted: move |event| field.set(Some(event.as_web_event().unchecked_into())),
                onchange: enter,
            }
        }
    }
}

/// The words that a list is searched for.
#[component]
pub fn SearchField(place: Signal<Place>) -> Element {
    let first_words = use_hook(|| place.peek().words.clone());
    rsx! {
        label { class: "search",
            Icon { glyph: Glyph::SEARCH }
            input {
                r#type: "search",
                aria_label: msg::search(),
                placeholder: msg::search(),
                initial_value: first_words,
                oninput: move |event| place.set(Place { page: 0, words: event.value(), ..place() }),
            }
        }
    }
}

/// A button that opens the file picker. `accept` may be empty.
#[component]
pub fn FileButton(
    label: String,
    accept: &'static str,
    #[props(default)] multiple: bool,
    #[props(default)] class: &'static str,
    onchoose: EventHandler<Vec<web_sys::File>>,
    children: Element,
) -> Element {
    let choose = move |event: FormEvent| {
        let files = event.as_web_event().target().map(|input| files::take_chosen(&input));
        if let Some(files) = files.filter(|files| !files.is_empty()) {
            onchoose(files);
        }
    };
    rsx! {
        label { class: "button file {class}",
            input { r#type: "file", aria_label: "{label}", accept, multiple, onchange: choose }
            {children}
        }
    }
}

/// The files of a drop, which the browser would otherwise open in place of the app.
pub fn dropped(event: &DragEvent) -> Vec<web_sys::File> {
    event.prevent_default();
    files::listed(event.as_web_event().data_transfer().and_then(|data| data.files()))
}

/// A row of radio buttons. `chosen` is an index into `labels`.
#[component]
pub fn Choices(label: String, labels: Vec<String>, chosen: Option<usize>, onchoose: EventHandler<usize>) -> Element {
    rsx! {
        div { class: "choices", role: "radiogroup", aria_label: "{label}",
            for (index, text) in labels.iter().enumerate() {
                label {
                    input {
                        r#type: "radio",
                        name: "{label}",
                        checked: chosen == Some(index),
                        onchange: move |_| onchoose(index),
                    }
                    span { "{text}" }
                }
            }
        }
    }
}

#[component]
pub fn Check(label: String, hint: Option<String>, checked: bool, onchange: EventHandler<bool>) -> Element {
    rsx! {
        label { class: "check",
            input { r#type: "checkbox", checked, onchange: move |event| onchange(event.checked()) }
            if let Some(hint) = hint { span { "{label}" small { "{hint}" } } } else { "{label}" }
        }
    }
}

/// A labelled range. Its figure follows the thumb, and `onchange` comes when that is let go.
#[component]
pub fn Slider(
    label: String,
    value: i32,
    range: std::ops::RangeInclusive<i32>,
    step: i32,
    unit: &'static str,
    onchange: EventHandler<i32>,
) -> Element {
    let mut dragged = use_signal(|| None);
    let (shown, (min, max)) = (dragged().unwrap_or(value), range.into_inner());
    let settle = move |event: FormEvent| {
        dragged.set(None);
        if let Ok(value) = event.value().parse() {
            onchange(value);
        }
    };
    rsx! {
        label { class: "slider",
            span { "{label}" }
            input {
                r#type: "range",
                aria_label: "{label}",
                min,
                max,
                step,
                value: shown,
                oninput: move |event| dragged.set(event.value().parse().ok()),
                onchange: settle,
            }
            b { "{shown}{unit}" }
        }
    }
}

/// A labelled drop-down list. `chosen` is an index into `labels`.
#[component]
pub fn Menu(label: String, labels: Vec<String>, chosen: Option<usize>, onchoose: EventHandler<usize>) -> Element {
    let choose = move |event: FormEvent| {
        if let Ok(index) = event.value().parse() {
            onchoose(index);
        }
    };
    rsx! {
        label { class: "field",
            span { "{label}" }
            select { aria_label: "{label}", onchange: choose,
                option { value: "", hidden: true, selected: chosen.is_none(), {msg::other()} }
                for (index, text) in labels.iter().enumerate() {
                    option { value: "{index}", selected: chosen == Some(index), "{text}" }
                }
            }
        }
    }
}
