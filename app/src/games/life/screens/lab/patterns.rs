//! The Patterns tab lists the built-in patterns of one category.

use dioxus::prelude::*;
use tessera_life::lab::protocol::OpenAs;
use tessera_life::library::{Category, Entry};

use super::connection::LabHandle;
use super::words;
use crate::games::life::model::lab::client::Event;
use crate::games::life::msg;
use crate::games::life::screens::thumbnail;
use crate::kit::text::{LANGUAGE, Language};
use crate::kit::ui::{Glyph, IconButton, Menu};

/// The choice outlives the tab, so that the player finds the list as they left it.
static CHOSEN_CATEGORY: GlobalSignal<Category> = Signal::global(|| Category::Spaceships);

#[component]
pub fn PatternsTab(lab: LabHandle) -> Element {
    rsx! {
        Menu {
            label: msg::lab_category(),
            labels: Category::ALL.map(|category| words::category(category).into()).to_vec(),
            chosen: Some(CHOSEN_CATEGORY() as usize),
            onchoose: |index: usize| *CHOSEN_CATEGORY.write() = Category::ALL[index],
        }
        ul { class: "lab-patterns",
            for entry in CHOSEN_CATEGORY().entries() {
                PatternRow { key: "{entry.name}", lab, entry }
            }
        }
    }
}

#[component]
fn PatternRow(lab: LabHandle, entry: Entry) -> Element {
    let name = if LANGUAGE() == Language::Chinese { entry.chinese_name } else { entry.name };
    let open = move |open_as| lab.send(Event::PatternChosen { entry, name, open_as });
    rsx! {
        li {
            div { class: "lab-pattern",
                span { class: "thumbnail", {thumbnail::of_rle(entry.rle)} }
                span {
                    button {
                        class: "covering",
                        aria_label: msg::lab_open_named(name),
                        onclick: move |_| open(OpenAs::LibraryBoard),
                        "{name}"
                    }
                    small { {words::behaviour(entry.behaviour)} }
                    small { if entry.credit.is_empty() { {msg::lab_no_credit()} } else { "{entry.credit}" } }
                }
            }
            IconButton {
                glyph: Glyph::STAMP,
                label: msg::lab_stamp_named(name),
                onclick: move |()| open(OpenAs::Stamp),
            }
        }
    }
}
