//! What Free Mode and Replay Mode share: a board that can be drawn on, stepped and played.

use dioxus::prelude::*;
use tessera_app::platform::{page, sleep};
use tessera_life::classic::{Board, Cell};

use super::board::BoardView;
use crate::games::life::msg;
use crate::kit::sound::{self, Sound};
use crate::kit::text::number;
use crate::kit::ui::{FirstRun, Glyph, Icon, toast, use_awake};

const GENERATION_MS: f64 = 300.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub board: Board,
    pub generation: u64,
    /// Whether the player has drawn on it since it was opened or saved. Running it does not count.
    pub is_drawn_on: bool,
}

impl Position {
    pub fn new(board: Board) -> Self {
        Self { board, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Table {
    position: Signal<Position>,
    playing: Signal<bool>,
}

/// Plays `position` for as long as the screen is there.
pub fn use_table(position: Signal<Position>) -> Table {
    let table = Table { position, playing: use_signal(|| false) };
    use_resource(move || async move {
        let clock = page::clock;
        let mut due = clock();
        while table.is_playing() {
            // Aiming at the next beat keeps the pace even. After a long stall, the beat starts anew.
            due = if clock() - due > GENERATION_MS { clock() } else { due } + GENERATION_MS;
            sleep((due - clock()) as u32).await;
            if page::is_visible() {
                table.step();
            }
        }
    });
    table
}

impl Table {
    pub fn position(self) -> Position {
        (self.position)()
    }

    pub fn is_playing(self) -> bool {
        (self.playing)()
    }

    pub fn draw(mut self, from: Cell, to: Cell, alive: bool) {
        let mut position = self.position.write();
        from.line_to(to).for_each(|cell| position.board.set(cell, alive));
        position.is_drawn_on = true;
    }

    pub fn restart(mut self, board: Board) {
        self.position.set(Position::new(board));
    }

    fn step(mut self) {
        let mut position = self.position.write();
        (position.board, position.generation) = (position.board.step(), position.generation + 1);
    }

    fn clear(self) {
        let (before, position) = (self.position(), self.position);
        self.restart(Board::default());
        sound::play(Sound::Clear);
        if before.board.population() > 0 {
            let undo = move || drop(position.try_write_unchecked().map(|mut position| *position = before));
            toast::notice(msg::board_cleared()).offering(msg::undo(), undo).show();
        }
    }
}

/// The board with its controls. `heading` goes above them and `children` below.
#[component]
pub fn Stage(table: Table, heading: Element, onreset: Option<EventHandler<()>>, children: Element) -> Element {
    let (position, playing) = (table.position(), table.is_playing());
    use_awake(playing);
    let (generation, population) = (number(position.generation), number(position.board.population()));
    rsx! {
        div { class: "stage life",
            div { class: "stage-head", {heading} }
            div { class: "stage-board", BoardView { table } }
            div { class: "stage-panel",
                FirstRun { game: "life", text: msg::life_first_run() }
                // Announcing three generations a second would drown everything else.
                dl { class: "stats", aria_live: if playing { "off" } else { "polite" }, aria_atomic: "true",
                    div { dt { {msg::generation()} } dd { "{generation}" } }
                    div { dt { {msg::population()} } dd { "{population}" } }
                }
                div { class: "transport",
                    button { class: "button primary", onclick: move |_| table.playing.toggle(),
                        Icon { glyph: if playing { Glyph::PAUSE } else { Glyph::PLAY } }
                        if playing { {msg::pause()} } else { {msg::play()} }
                    }
                    button { class: "button", disabled: playing, onclick: move |_| table.step(), Icon { glyph: Glyph::STEP } {msg::step()} }
                    button { class: "button", disabled: playing, onclick: move |_| table.clear(), Icon { glyph: Glyph::CLEAR } {msg::clear()} }
                    if let Some(onreset) = onreset {
                        button { class: "button", disabled: playing, onclick: move |_| onreset(()), Icon { glyph: Glyph::RESET } {msg::reset()} }
                    }
                }
                {children}
                p { id: "board-keys", class: "keys", {msg::board_keys()} }
            }
        }
    }
}
