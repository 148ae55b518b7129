//! Lays out the classic board with its figures and controls, and keeps the beat while it plays.

use dioxus::prelude::*;
use tessera_app::platform::{page, sleep};

use super::canvas::BoardCanvas;
use super::editors::BoardHandle;
use crate::games::life::model::classic_board::{ClassicBoard, Event, next_beat_ms};
use crate::games::life::msg;
use crate::games::life::screens::about::AboutPattern;
use crate::kit::text::number;
use crate::kit::ui::{FirstRun, Glyph, Icon, use_awake};

fn use_beats(board: BoardHandle) {
    let is_playing = board.use_is_playing();
    use_resource(move || async move {
        let mut beat_ms = page::clock();
        while is_playing() {
            beat_ms = next_beat_ms(beat_ms, page::clock());
            sleep((beat_ms - page::clock()) as u32).await;
            board.send(Event::Beat { is_page_visible: page::is_visible() });
        }
    });
}

/// `heading` goes above the controls, and `children` below. There is a Reset button only if `onreset` is given.
#[component]
pub fn Stage(board: BoardHandle, heading: Element, onreset: Option<EventHandler<()>>, children: Element) -> Element {
    let ClassicBoard { position, is_playing, .. } = board.state().cloned();
    use_awake(is_playing);
    use_beats(board);
    use_drop(move || board.send(Event::ScreenLeft));
    rsx! {
        div { class: "stage life",
            div { class: "stage-head", {heading} AboutPattern { description: position.description.clone() } }
            div { class: "stage-board", BoardCanvas { board } }
            div { class: "stage-panel",
                FirstRun { game: "life", text: msg::life_first_run() }
                // Announcing three generations a second would drown everything else.
                dl { class: "stats", aria_live: if is_playing { "off" } else { "polite" }, aria_atomic: "true",
                    div { dt { {msg::generation()} } dd { {number(position.generation)} } }
                    div { dt { {msg::population()} } dd { {number(position.board.population())} } }
                }
                div { class: "transport",
                    button { class: "button primary", onclick: move |_| board.send(Event::PlayToggled),
                        Icon { glyph: if is_playing { Glyph::PAUSE } else { Glyph::PLAY } }
                        if is_playing { {msg::pause()} } else { {msg::play()} }
                    }
                    button { class: "button", disabled: is_playing, onclick: move |_| board.send(Event::StepPressed),
                        Icon { glyph: Glyph::STEP }
                        {msg::step()}
                    }
                    button { class: "button", disabled: is_playing, onclick: move |_| board.send(Event::ClearPressed),
                        Icon { glyph: Glyph::CLEAR }
                        {msg::clear()}
                    }
                    if let Some(onreset) = onreset {
                        button { class: "button", disabled: is_playing, onclick: move |_| onreset(()),
                            Icon { glyph: Glyph::RESET }
                            {msg::reset()}
                        }
                    }
                }
                {children}
                p { id: "board-keys", class: "keys", {msg::board_keys()} }
            }
        }
    }
}
