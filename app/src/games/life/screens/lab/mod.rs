//! The Life Lab's screen.

mod bars;
mod board;
mod desk;
mod drafts;
mod look;
mod overlays;
mod panel;
mod patterns;
mod shortcuts;
mod status;
mod words;

use dioxus::prelude::*;
use tessera_core::json::to_json;
use tessera_core::record::Body;
use tessera_life::lab::protocol::{Command, Placing};

use crate::games::life::msg;
use crate::games::life::routes::Route;
use crate::kit::records::save::{SaveForm, SaveFormState};
use crate::kit::ui::{Dialog, EmptyState, Glyph, Icon, IconLink, go, use_awake, use_title};
use desk::LabClient;
use drafts::LABEL;

pub use drafts::{EDITOR, REPLAY_EDITOR};

/// Whether a phone's sheet of further tools is open.
static SHEET: GlobalSignal<bool> = Signal::global(|| false);

pub fn flush_drafts() {
    [LabClient::Own, LabClient::Replay].into_iter().for_each(|desk| desk.send(Command::Flush));
}

/// Goes to the Lab with the record that is being replayed, or with the replay's board if that has been drawn on. An
/// unsaved board that was in the Lab stays among the drafts.
pub async fn edit_replayed(saved: Body, label: SaveFormState) {
    let is_drawn_on = LabClient::Replay.controls().peek().is_unsaved;
    let Some(body) = (if is_drawn_on { LabClient::Replay.body().await } else { Some(saved) }) else { return };
    LabClient::Own.open();
    LabClient::Own.send_text(Command::OpenRecord(Some(to_json(&label))), body.json());
    go(Route::LifeLab);
}

pub fn open_file(file: web_sys::File) {
    LabClient::Own.open();
    shortcuts::open_file(LabClient::Own, file, Placing::Board);
    go(Route::LifeLab);
}

#[component]
pub fn LifeLab() -> Element {
    use_title(msg::lab());
    // The label goes into drafts, once the worker has had its say.
    let is_ready = use_memo(|| !LabClient::Own.controls().read().rule.is_empty());
    use_effect(move || {
        if is_ready() {
            LabClient::Own.send(Command::Note(to_json(&*LABEL.read())));
        }
    });
    use_drop(|| [Command::Run(false), Command::Flush].into_iter().for_each(|command| LabClient::Own.send(command)));
    let heading = rsx! {
        h1 { {msg::lab()} }
        IconLink { glyph: Glyph::GRID, label: msg::free_mode(), to: Route::FreeMode }
        Link { class: "button quiet", to: Route::LifeRecords, Icon { glyph: Glyph::LIST } {msg::records()} }
    };
    rsx! {
        Screen { desk: LabClient::Own, heading, onstart: |()| {}, SaveForm { editor: &EDITOR, hint: msg::record_name_hint(), onsave: |()| *SHEET.write() = false } }
    }
}

/// A record that the classic board cannot show.
#[component]
pub fn LabReplay(body: Body, label: SaveFormState, heading: Element, children: Element) -> Element {
    let starts = use_hook(|| {
        drafts::note_replaced(LabClient::Replay, label);
        LabClient::Replay.close();
        LabClient::Replay.notes().peek().starts
    });
    // One replay that gives way to another is dropped after that has started its worker.
    use_drop(move || {
        if LabClient::Replay.notes().peek().starts == starts {
            LabClient::Replay.end();
        }
    });
    rsx! {
        Screen { desk: LabClient::Replay, heading, onstart: move |()| LabClient::Replay.send_text(Command::OpenRecord(None), body.json()), {children} }
    }
}

/// `heading` goes above the further tools, and `children` below.
#[component]
fn Screen(desk: LabClient, heading: Element, onstart: EventHandler<()>, children: Element) -> Element {
    let state = use_memo(move || (desk.notes().read().starts, desk.notes().read().has_failed));
    use_hook(|| *SHEET.write() = false);
    shortcuts::use_shortcuts(desk);
    use_awake(use_memo(move || desk.controls().with(|it| it.is_running || it.is_busy))());
    let (starts, has_failed) = state();
    if has_failed {
        return rsx! {
            div { class: "life",
                EmptyState { title: msg::lab_failed(), hint: msg::lab_failed_hint(),
                    button { class: "button primary", onclick: move |_| desk.close(), {msg::lab_restart()} }
                }
            }
        };
    }
    rsx! {
        div { class: "lab life",
            div { class: "lab-head", {heading.clone()} }
            status::Status { desk }
            div { class: "lab-view",
                for key in [starts] {
                    board::Board { key: "{key}", desk, onstart }
                }
                overlays::Overlays { desk }
            }
            bars::Bars { desk }
            if SHEET() {
                Dialog { title: msg::lab_more(), onclose: |()| *SHEET.write() = false,
                    panel::Panel { desk }
                    {children}
                    div { class: "lab-links", {heading} }
                }
            } else {
                aside { class: "lab-panel", aria_label: msg::lab_more(), panel::Panel { desk } {children} }
            }
        }
    }
}
