//! The editor's menu.

use dioxus::prelude::*;
use tessera_piano::record::Song;

use super::draft::{self, LINKS};
use super::files;
use crate::games::piano::msg;
use crate::games::piano::routes::shared_route;
use crate::games::piano::screens::{import, settings};
use crate::kit::records::publishing::Credits;
use crate::kit::records::save::SaveFormState;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon};

#[component]
pub fn More(onrecording: EventHandler<()>, onhelp: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    let choose = move |chosen| {
        import::open_first(chosen);
        onclose(());
    };
    let then_close = move |action: fn()| {
        move |_| {
            action();
            onclose(());
        }
    };
    let mut is_tuning = use_signal(|| false);
    rsx! {
        if is_tuning() {
            settings::Options { onclose }
        } else {
            Dialog { title: msg::piano_more(), onclose,
                Credits { origins: LINKS.read().origins.clone(), route: shared_route }
                div { class: "actions stacked",
                    button { class: "button", onclick: then_close(|| draft::open(Song::new(draft::BLANK), SaveFormState::default())), Icon { glyph: Glyph::PLUS } {msg::piano_new_song()} }
                    FileButton { label: msg::piano_open_file(), accept: "", onchoose: choose, Icon { glyph: Glyph::UPLOAD } {msg::piano_open_file()} }
                    button { class: "button", onclick: move |_| { onclose(()); onrecording(()); }, Icon { glyph: Glyph::NOTE } {msg::piano_recording()} }
                    button { class: "button", onclick: then_close(files::export_text), Icon { glyph: Glyph::DOWNLOAD } {msg::piano_export_text()} }
                    button { class: "button", onclick: then_close(files::export_midi), Icon { glyph: Glyph::DOWNLOAD } {msg::piano_export_midi()} }
                    button { class: "button", onclick: move |_| is_tuning.set(true), Icon { glyph: Glyph::SETTINGS } {msg::piano_options()} }
                    button { class: "button", onclick: move |_| { onclose(()); onhelp(()); }, Icon { glyph: Glyph::BULB } {msg::piano_help()} }
                }
            }
        }
    }
}
