//! What floats over the board: zoom, and a card for a stamp, a selection, long work or an identity.

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_life::Turn;
use tessera_life::identify::Identity;
use tessera_life::lab::protocol::{Command, StampView};

use super::bars::{Action, Buttons};
use super::desk::LabClient;
use super::words;
use crate::games::life::msg;
use crate::games::life::screens::paint::picture;
use crate::kit::text::number;
use crate::kit::ui::{FirstRun, Glyph, IconButton, toast};

pub fn turns() -> Vec<Action> {
    vec![
        (Glyph::RESET, msg::lab_rotate_left(), Command::Turn(Turn::Anticlockwise), true),
        (Glyph::ROTATE, msg::lab_rotate_right(), Command::Turn(Turn::Clockwise), true),
        (Glyph::FLIP_ACROSS, msg::lab_flip_across(), Command::Turn(Turn::LeftRight), true),
        (Glyph::FLIP_DOWN, msg::lab_flip_down(), Command::Turn(Turn::TopBottom), true),
    ]
}

#[component]
pub fn Overlays(desk: LabClient) -> Element {
    let (controls, identity) = (desk.controls()(), desk.notes().read().identity.clone());
    let zoom = vec![
        (Glyph::PLUS, msg::lab_zoom_in(), Command::Zoom(2.0, None), true),
        (Glyph::MINUS, msg::lab_zoom_out(), Command::Zoom(0.5, None), true),
        (Glyph::FIT, msg::lab_fit(), Command::Fit, true),
    ];
    rsx! {
        div { class: "lab-zoom lab-card", Buttons { desk, actions: zoom } }
        div { class: "lab-cards",
            if let Some(stamp) = controls.stamp {
                StampCard { desk, stamp }
            } else if let Some((width, height)) = controls.selection {
                SelectionCard { desk, size: format!("{} × {}", number(width), number(height)) }
            } else if desk == LabClient::Own {
                FirstRun { game: "life-lab", text: msg::lab_first_run() }
            }
            if controls.is_busy {
                BusyCard { desk }
            } else if let Some(identity) = identity {
                IdentityCard { desk, identity }
            }
        }
    }
}

#[component]
fn StampCard(desk: LabClient, stamp: StampView) -> Element {
    rsx! {
        div { class: "lab-card lab-stamp", role: "group", aria_label: msg::lab_stamp(),
            div { class: "thumbnail", "data-testid": "stamp-preview", {picture(&stamp.preview)} }
            div { class: "inline",
                Buttons { desk, actions: turns() }
                Buttons { desk, actions: vec![(Glyph::CLOSE, msg::lab_done(), Command::Escape, true)] }
            }
            div { class: "inline",
                input { r#type: "text", readonly: true, aria_label: "RLE", value: stamp.rle.as_deref().map_or(msg::lab_long_rle().into(), words::cells_of) }
                button { class: "button quiet", onclick: move |_| desk.send(Command::Apply), {msg::lab_place()} }
            }
        }
    }
}

#[component]
fn SelectionCard(desk: LabClient, size: String) -> Element {
    let clipboard = vec![
        (Glyph::CUT, msg::lab_cut(), Command::Cut, true),
        (Glyph::COPY, msg::lab_copy(), Command::Copy, true),
        (Glyph::TRASH, msg::delete(), Command::Clear, true),
    ];
    rsx! {
        div { class: "lab-card inline lab-selection", role: "group", aria_label: msg::lab_selection(),
            span { class: "lab-size", "{size}" }
            Buttons { desk, actions: clipboard }
            Buttons { desk, actions: turns() }
            Buttons { desk, actions: vec![(Glyph::SEARCH, msg::lab_identify(), Command::Identify, true), (Glyph::CLOSE, msg::lab_deselect(), Command::Escape, true)] }
        }
    }
}

#[component]
fn BusyCard(desk: LabClient) -> Element {
    rsx! {
        div { class: "lab-card inline lab-busy",
            // Without a value the bar only shows that something goes on, as in one leap of HashLife.
            progress { aria_label: msg::lab_working(), max: "100", "value": desk.figures().read().progress.map(|it| it.to_string()) }
            button { class: "button quiet", onclick: move |_| desk.send(Command::Escape), {msg::cancel()} }
        }
    }
}

#[component]
fn IdentityCard(desk: LabClient, identity: Identity) -> Element {
    let code = if let Identity::Repeats { apgcode, .. } = &identity { apgcode.clone() } else { None };
    let copy = |code: String| async move {
        if page::copy_text(&code).await {
            toast::notice(msg::lab_copied()).show();
        }
    };
    rsx! {
        div { class: "lab-card inline lab-identity", role: "status", "data-testid": "identity",
            p {
                b { {words::identity(&identity)} }
                if let Some(code) = &code { code { "{code}" } }
            }
            if let Some(code) = code {
                IconButton { glyph: Glyph::COPY, label: msg::lab_copy_code(), onclick: move |()| copy(code.clone()) }
            }
            IconButton { glyph: Glyph::CLOSE, label: msg::close(), onclick: move |()| desk.notes().write().identity = None }
        }
    }
}
