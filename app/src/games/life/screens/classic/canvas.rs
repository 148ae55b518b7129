//! The board on screen, and drawing on it with a pointer or the keyboard.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_life::classic::{Cell, SIZE};

use super::paint::paint;
use super::table::Table;
use crate::games::life::msg;
use crate::kit::sound::{self, Sound};

/// A drag in progress. It paints whatever its first cell became.
#[derive(Clone, Copy)]
struct Stroke {
    pointer: i32,
    last: Cell,
    alive: bool,
}

fn cell_under(canvas: &Canvas, event: &web_sys::PointerEvent) -> Cell {
    let index = |fraction: f64| (fraction * f64::from(SIZE)).floor().clamp(0.0, f64::from(SIZE - 1)) as i64;
    let (x, y) = canvas.locate(event);
    Cell::wrapping(index(x), index(y))
}

fn direction(key: &Key) -> Option<(i64, i64)> {
    match key {
        Key::ArrowLeft => Some((-1, 0)),
        Key::ArrowRight => Some((1, 0)),
        Key::ArrowUp => Some((0, -1)),
        Key::ArrowDown => Some((0, 1)),
        _ => None,
    }
}

#[component]
pub fn BoardView(table: Table) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let (mut cursor, mut cursor_shown) = (use_signal(|| Cell::CENTRE), use_signal(|| false));
    let (mut stroke, mut brush) = use_hook(|| (CopyValue::new(None::<Stroke>), CopyValue::new(true)));
    let (position, playing) = (table.position(), table.is_playing());
    let shown_cursor = (cursor_shown() && !playing).then_some(cursor());
    if let Some(canvas) = canvas() {
        canvas.show(move |context, width, height| paint(context, (width, height), SIZE, &position.board, shown_cursor));
    }

    let mut toggle = move |cell: Cell| {
        let alive = !table.position().board.is_alive(cell);
        table.draw(cell, cell, alive);
        sound::play(if alive { Sound::Place } else { Sound::Lift });
        brush.set(alive);
        alive
    };
    let press = move |event: PointerEvent| {
        let event = event.as_web_event();
        let Some(canvas) = canvas().filter(|_| !table.is_playing() && event.button() == 0 && event.is_primary()) else {
            return;
        };
        let _ = canvas.element().set_pointer_capture(event.pointer_id());
        let cell = cell_under(&canvas, &event);
        stroke.set(Some(Stroke { pointer: event.pointer_id(), last: cell, alive: toggle(cell) }));
        cursor.set(cell);
        cursor_shown.set(false);
    };
    let drag = move |event: PointerEvent| {
        let event = event.as_web_event();
        let Some((canvas, current)) = canvas().zip(stroke()).filter(|(_, it)| it.pointer == event.pointer_id()) else {
            return;
        };
        let cell = cell_under(&canvas, &event);
        if cell != current.last && event.buttons() != 0 && !table.is_playing() {
            table.draw(current.last, cell, current.alive);
            stroke.set(Some(Stroke { last: cell, ..current }));
        }
    };
    let release = move |event: PointerEvent| {
        stroke.write().take_if(|stroke| stroke.pointer == event.pointer_id());
    };
    let key = move |event: KeyboardEvent| {
        let (key, from) = (event.key(), cursor());
        if table.is_playing() || event.modifiers().intersects(Modifiers::ALT | Modifiers::CONTROL | Modifiers::META) {
            return;
        } else if let Some((dx, dy)) = direction(&key) {
            let to = from.offset(dx, dy);
            cursor.set(to);
            if event.modifiers().shift() {
                [from, to].into_iter().for_each(|cell| table.draw(cell, cell, brush()));
            }
        } else if key == Key::Enter || key == Key::Character(" ".into()) {
            toggle(from);
        } else {
            return;
        }
        event.prevent_default();
        cursor_shown.set(true);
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
            aria_disabled: "{playing}",
            onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
            onpointerdown: press,
            onpointermove: drag,
            onpointerup: release,
            onpointercancel: release,
            onkeydown: key,
            onfocus: move |_| cursor_shown.set(canvas().is_some_and(|it| it.element().matches(":focus-visible") == Ok(true))),
            onblur: move |_| cursor_shown.set(false),
        }
        p { class: "unseen", aria_live: "polite",
            if let Some(cell) = shown_cursor {
                {msg::cell_at(&(cell.y() + 1).to_string(), &(cell.x() + 1).to_string(), if position.board.is_alive(cell) { msg::alive() } else { msg::dead() })}
            }
        }
    }
}
