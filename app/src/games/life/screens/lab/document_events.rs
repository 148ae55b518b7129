//! Keys, the clipboard and dropped files, anywhere on the Lab's screen.

use std::rc::Rc;

use dioxus::prelude::*;
use gloo_events::{EventListener, EventListenerOptions};
use tessera_app::platform::{call, files, page, property};
use tessera_life::Turn;
use tessera_life::format::MAX_FILE_BYTES;
use tessera_life::lab::protocol::{Command, Controls, Placing, Tool};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Element, Event, KeyboardEvent};

use super::desk::{LabClient, Notes};

/// One byte past the limit is enough for the worker to refuse the file.
pub fn open_file(desk: LabClient, file: web_sys::File, placing: Placing) {
    spawn_local(async move {
        let bytes = files::read_start(&file, MAX_FILE_BYTES + 1).await;
        desk.send_with(Command::Open(placing), bytes.map(Into::into).unwrap_or_default());
    });
}

/// For the Paste button, which has to ask for the clipboard.
pub fn paste(desk: LabClient) {
    if std::mem::take(&mut desk.notes().write().has_unshared_copy) {
        return desk.send(Command::PasteOwn);
    }
    spawn_local(async move {
        let clipboard = property(&page::window().navigator(), "clipboard").unwrap_or_default();
        match call(&clipboard, "readText", &[]).await.and_then(|text| text.as_string()).filter(|text| !text.is_empty())
        {
            Some(text) => desk.send_text(Command::Open(Placing::Paste), &text),
            None => desk.send(Command::PasteOwn),
        }
    });
}

fn receive(desk: LabClient, mut notes: Signal<Notes>, data: Option<DataTransfer>, placing: Placing) {
    let Some(data) = data else { return };
    match (data.files().and_then(|files| files.get(0)), data.get_data("text/plain").unwrap_or_default()) {
        (Some(file), _) => open_file(desk, file, placing),
        (None, text)
            if text.is_empty() || placing == Placing::Paste && std::mem::take(&mut notes.write().has_unshared_copy) =>
        {
            desk.send(Command::PasteOwn)
        }
        (None, text) => desk.send_text(Command::Open(placing), &text),
    }
}

pub fn focus_board() {
    page::document().query_selector(".lab-board").ok().flatten().inspect(page::focus);
}

fn target_is(event: &Event, selector: &str) -> bool {
    event.target().and_then(|target| target.dyn_into::<Element>().ok()?.closest(selector).ok()?).is_some()
}

fn is_typing(event: &Event) -> bool {
    target_is(event, "input[type=text], textarea, dialog")
}

fn shortcut(event: &KeyboardEvent, controls: &Controls) -> Option<Command> {
    let key = event.key().to_lowercase();
    if event.ctrl_key() || event.meta_key() {
        let has_marked_text = page::window().get_selection().ok().flatten().is_some_and(|it| !it.is_collapsed());
        return match key.as_str() {
            "z" => Some(if event.shift_key() { Command::Redo } else { Command::Undo }),
            "y" => Some(Command::Redo),
            "a" => Some(Command::SelectAll),
            "c" if !has_marked_text => Some(Command::Copy),
            "x" if controls.selection.is_some() => Some(Command::Cut),
            _ => None,
        };
    }
    // Buttons, lists and fields keep the keys that work them.
    let is_free = !target_is(event, "button, a, input, select, summary");
    let arrow = |dx, dy| is_free.then_some(Command::Cursor(dx, dy, event.shift_key()));
    match key.as_str() {
        _ if event.alt_key() || target_is(event, "select") => None,
        "arrowleft" => arrow(-1, 0),
        "arrowright" => arrow(1, 0),
        "arrowup" => arrow(0, -1),
        "arrowdown" => arrow(0, 1),
        "enter" => is_free.then_some(Command::Apply),
        " " => is_free.then_some(Command::Run(!controls.is_running)),
        "escape" => Some(Command::Escape),
        "delete" | "backspace" => controls.selection.as_ref().map(|_| Command::Clear),
        "." => Some(Command::Step),
        "," => Some(Command::Back),
        "]" => Some(Command::Speed(controls.speed + 1)),
        "[" => Some(Command::Speed(controls.speed - 1)),
        "+" | "=" => Some(Command::Zoom(2.0, None)),
        "-" => Some(Command::Zoom(0.5, None)),
        "f" => Some(Command::Fit),
        "i" => Some(Command::Identify),
        "r" => Some(Command::Turn(if event.shift_key() { Turn::Anticlockwise } else { Turn::Clockwise })),
        "x" => Some(Command::Turn(Turn::LeftRight)),
        "y" => Some(Command::Turn(Turn::TopBottom)),
        "d" => Some(Command::Tool(Tool::Draw)),
        "e" => Some(Command::Tool(Tool::Erase)),
        "h" => Some(Command::Tool(Tool::Pan)),
        "s" => Some(Command::Tool(Tool::Select)),
        _ => None,
    }
}

pub fn use_shortcuts(desk: LabClient) {
    let (controls, notes) = (desk.controls(), desk.notes());
    use_hook(|| {
        // A handler tells whether it has dealt with the event.
        let on = |name: &'static str, handle: Box<dyn Fn(&Event) -> bool>| {
            EventListener::new_with_options(
                &page::document(),
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    if handle(event) {
                        event.prevent_default();
                    }
                },
            )
        };
        let key = move |event: &Event| {
            let command =
                event.dyn_ref().filter(|_| !is_typing(event)).and_then(|event| shortcut(event, &controls.peek()));
            command.map(|command| desk.send(command)).is_some()
        };
        let paste = move |event: &Event| {
            (!is_typing(event))
                .then(|| receive(desk, notes, event.unchecked_ref::<ClipboardEvent>().clipboard_data(), Placing::Paste))
                .is_some()
        };
        let drop = move |event: &Event| {
            receive(desk, notes, event.unchecked_ref::<DragEvent>().data_transfer(), Placing::Board);
            true
        };
        // After a click the keys are the board's again, or Space would press the same button.
        let click = |event: &Event| {
            let is_by_pointer = event.unchecked_ref::<web_sys::UiEvent>().detail() > 0;
            if is_by_pointer
                && target_is(event, ".lab :is(button, [type=radio], [type=checkbox]):not(dialog *, .save *)")
            {
                focus_board();
            }
            false
        };
        let hide = move |_: &Event| {
            if !page::is_visible() {
                desk.send(Command::Flush);
            }
            false
        };
        Rc::new([
            on("keydown", Box::new(key)),
            on("click", Box::new(click)),
            on("paste", Box::new(paste)),
            on("dragover", Box::new(|_| true)),
            on("drop", Box::new(drop)),
            on("visibilitychange", Box::new(hide)),
        ])
    });
}
