//! Shows a pattern's name and author on a button, which opens its comments.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_life::Description;

use crate::games::life::msg;
use crate::kit::ui::{Dialog, Glyph, Icon};

#[component]
pub fn AboutPattern(description: Rc<Description>) -> Element {
    let mut is_open = use_signal(|| false);
    if description.is_empty() {
        return rsx! {};
    }
    let Description { name, author, comments } = &*description;
    let title = if name.is_empty() { msg::life_about() } else { name };
    rsx! {
        button {
            class: "life-about",
            title: msg::life_about(),
            aria_haspopup: "dialog",
            "data-testid": "about-pattern",
            onclick: move |_| is_open.set(true),
            Icon { glyph: Glyph::CHAT }
            span {
                b { dir: "auto", "{title}" }
                if !author.is_empty() { small { dir: "auto", "{author}" } }
            }
        }
        if is_open() {
            Dialog { title: msg::life_about(), onclose: move |()| is_open.set(false),
                dl { class: "life-description",
                    if !name.is_empty() {
                        dt { {msg::life_pattern_name()} }
                        dd { dir: "auto", "{name}" }
                    }
                    if !author.is_empty() {
                        dt { {msg::life_pattern_author()} }
                        dd { dir: "auto", "{author}" }
                    }
                    if !comments.is_empty() {
                        dt { {msg::life_pattern_comments()} }
                        dd { class: "life-comments", dir: "auto", tabindex: "0", {comments.join("\n")} }
                    }
                }
            }
        }
    }
}
