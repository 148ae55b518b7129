//! The built-in patterns, by category and then by name.

use dioxus::prelude::*;
use tessera_life::lab::protocol::{Command, Placing};
use tessera_life::library::{Behaviour, Category, Entry};

use super::desk::LabClient;
use super::words;
use crate::games::life::msg;
use crate::games::life::screens::paint::picture;
use crate::kit::text::{LANGUAGE, Language};
use crate::kit::ui::{Glyph, IconButton, Menu};

static CATEGORY: GlobalSignal<usize> = Signal::global(|| Category::Spaceships as usize);

#[component]
pub fn Patterns(desk: LabClient) -> Element {
    rsx! {
        Menu { label: msg::lab_category(), labels: Category::ALL.map(|it| words::category(it).into()).to_vec(), chosen: Some(CATEGORY()), onchoose: |index| *CATEGORY.write() = index }
        ul { class: "lab-patterns",
            for entry in Category::ALL[CATEGORY()].entries() {
                Pattern { key: "{entry.name}", desk, entry }
            }
        }
    }
}

#[component]
fn Pattern(desk: LabClient, entry: Entry) -> Element {
    let name = if LANGUAGE() == Language::Chinese { entry.chinese_name } else { entry.name };
    let open = move |placing| {
        *super::SHEET.write() = false;
        if placing == Placing::Board {
            // What travels would soon be off the screen.
            desk.send(Command::Follow(matches!(entry.label, Behaviour::Speed(_))));
        }
        desk.send_text(Command::Open(placing), &format!("#N {name}\nx = 0, y = 0, rule = B3/S23\n{}", entry.rle));
    };
    rsx! {
        li {
            div { class: "lab-pattern",
                span { class: "thumbnail", {picture(entry.rle)} }
                span {
                    button { class: "covering", aria_label: msg::lab_open_named(name), onclick: move |_| open(Placing::Board), "{name}" }
                    small { {words::label(entry.label)} }
                    small { if entry.credit.is_empty() { {msg::lab_no_credit()} } else { "{entry.credit}" } }
                }
            }
            IconButton { glyph: Glyph::STAMP, label: msg::lab_stamp_named(name), onclick: move |()| open(Placing::Stamp) }
        }
    }
}
