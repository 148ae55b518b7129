//! Shows the classic board, and turns pointers and keys on it into events.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_life::classic::{Board, Cell, SIZE};

use super::editors::BoardHandle;
use super::painter::paint;
use crate::games::life::model::classic_board::{Event, cell_at};
use crate::games::life::msg;

fn event_for_key(event: &KeyboardEvent) -> Option<Event> {
    let arrow = |dx, dy| Some(Event::ArrowPressed { dx, dy, paints: event.modifiers().shift() });
    match event.key() {
        _ if event.modifiers().intersects(Modifiers::ALT | Modifiers::CONTROL | Modifiers::META) => None,
        Key::ArrowLeft => arrow(-1, 0),
        Key::ArrowRight => arrow(1, 0),
        Key::ArrowUp => arrow(0, -1),
        Key::ArrowDown => arrow(0, 1),
        Key::Enter => Some(Event::ToggleKeyPressed),
        Key::Character(character) if character == " " => Some(Event::ToggleKeyPressed),
        _ => None,
    }
}

fn describe_cell(board: &Board, cell: Cell) -> String {
    let state = if board.is_alive(cell) { msg::alive() } else { msg::dead() };
    msg::cell_at(&(cell.y() + 1).to_string(), &(cell.x() + 1).to_string(), state)
}

#[component]
pub fn BoardCanvas(board: BoardHandle) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let state = board.state().cloned();
    let position = &state.position;
    let cells = position.board;
    let is_playing = state.is_playing;
    let cursor = state.shown_cursor();
    if let Some(canvas) = canvas() {
        canvas.show(move |context, width, height| paint(context, (width, height), SIZE, &cells, cursor));
    }

    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some(canvas) = canvas().filter(|_| event.button() == 0 && event.is_primary()) {
            let _ = canvas.element().set_pointer_capture(event.pointer_id());
            board.send(Event::PointerPressed { pointer: event.pointer_id(), cell: cell_at(canvas.locate(&event)) });
        }
    };
    let drag = move |event: PointerEvent| {
        let event = event.as_web_event();
        if let Some(canvas) = canvas().filter(|_| event.buttons() != 0) {
            board.send(Event::PointerDragged { pointer: event.pointer_id(), cell: cell_at(canvas.locate(&event)) });
        }
    };
    let release = move |event: PointerEvent| board.send(Event::PointerReleased { pointer: event.pointer_id() });
    let press_key = move |key: KeyboardEvent| {
        // While the board plays, the keys scroll the page as usual.
        if let Some(event) = event_for_key(&key).filter(|_| !is_playing) {
            key.prevent_default();
            board.send(event);
        }
    };
    let focus = move |_| {
        let has_keyboard_focus = canvas().is_some_and(|it| it.element().matches(":focus-visible") == Ok(true));
        board.send(Event::FocusChanged { has_keyboard_focus });
    };

    rsx! {
        canvas {
            class: "life-board",
            "data-testid": "life-board",
            "data-generation": "{position.generation}",
            "data-population": "{position.board.population()}",
            role: "application",
            tabindex: "0",
            aria_label: msg::board_label(),
            aria_describedby: "board-keys",
            aria_disabled: "{is_playing}",
            onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
            onpointerdown: press,
            onpointermove: drag,
            onpointerup: release,
            onpointercancel: release,
            onkeydown: press_key,
            onfocus: focus,
            onblur: move |_| board.send(Event::FocusChanged { has_keyboard_focus: false }),
        }
        p { class: "unseen", aria_live: "polite",
            if let Some(cell) = cursor {
                {describe_cell(&position.board, cell)}
            }
        }
    }
}
