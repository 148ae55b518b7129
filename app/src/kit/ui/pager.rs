//! Long lists, a page at a time.

use dioxus::prelude::*;
use tessera_app::platform::page::window;

use super::{Glyph, Icon};
use crate::kit::text::{msg, number};

/// The items of a page, and its number, which is the last page's if the list has become shorter.
pub fn page_of<T>(items: &[T], wanted: usize, size: usize) -> (&[T], usize) {
    let page = wanted.min(items.len().saturating_sub(1) / size);
    (items.chunks(size).nth(page).unwrap_or_default(), page)
}

/// `pages` is `None` while there are more than have been counted.
#[component]
pub fn Pager(page: usize, pages: Option<usize>, onturn: EventHandler<usize>) -> Element {
    let is_last = pages.is_some_and(|pages| page + 1 >= pages);
    let turn = move |page| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        onturn(page);
    };
    rsx! {
        if page > 0 || !is_last {
            nav { class: "pager", aria_label: msg::pages(),
                button { class: "button", disabled: page == 0, onclick: move |_| turn(page.saturating_sub(1)),
                    Icon { glyph: Glyph::BACK }
                    {msg::previous_page()}
                }
                span { aria_live: "polite",
                    match pages {
                        Some(pages) => msg::page_of(&number(page + 1), &number(pages)),
                        None => msg::page_number(&number(page + 1)),
                    }
                }
                button { class: "button", disabled: is_last, onclick: move |_| turn(page + 1),
                    {msg::next_page()}
                    Icon { glyph: Glyph::FORWARD }
                }
            }
        }
    }
}
