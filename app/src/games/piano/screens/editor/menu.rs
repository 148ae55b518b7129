//! The editor's menu, and the dialogs that it leads to.

use dioxus::prelude::*;
use tessera_piano::record::Song;

use super::handle::EditorHandle;
use super::help::HelpDialog;
use super::recording::RecordingDialog;
use super::{files, preview};
use crate::games::piano::model::editor::BLANK_TEXT;
use crate::games::piano::msg;
use crate::games::piano::routes::shared_song_route;
use crate::games::piano::screens::import;
use crate::games::piano::screens::options::OptionsDialog;
use crate::games::piano::screens::records::song_draft::{self, DOCUMENT};
use crate::games::piano::screens::stage::PlaybackController;
use crate::kit::model::phase::Phase;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::publishing::Credits;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon};

#[derive(Clone, Copy)]
pub enum EditorDialog {
    Menu,
    Recording,
    Options,
    Help,
}

#[component]
pub fn EditorDialogs(
    dialog: Signal<Option<EditorDialog>>,
    editor: EditorHandle,
    playback: PlaybackController,
) -> Element {
    let onclose = move |()| dialog.set(None);
    match dialog() {
        None => rsx! {},
        Some(EditorDialog::Menu) => rsx! { MenuDialog { dialog } },
        Some(EditorDialog::Options) => rsx! { OptionsDialog { onclose } },
        Some(EditorDialog::Help) => rsx! { HelpDialog { onclose } },
        Some(EditorDialog::Recording) => {
            let is_playing = playback.phase.cloned() == Phase::Playing;
            rsx! { RecordingDialog { is_playing, onlisten: move |()| preview::toggle(editor, playback), onclose } }
        }
    }
}

#[component]
fn MenuDialog(dialog: Signal<Option<EditorDialog>>) -> Element {
    let item = move |glyph: Glyph, label: &'static str, action: fn(), next_dialog: Option<EditorDialog>| {
        let mut dialog = dialog;
        let choose = move |_| {
            action();
            dialog.set(next_dialog);
        };
        rsx! { button { class: "button", onclick: choose, Icon { glyph } "{label}" } }
    };
    let action = move |glyph, label, action| item(glyph, label, action, None);
    let submenu = move |glyph, label, next_dialog| item(glyph, label, || {}, Some(next_dialog));
    let new_song = || song_draft::open(Song::new(BLANK_TEXT), SaveFormState::default());
    let open_file = move |files| {
        import::open_first(files);
        dialog.set(None);
    };
    rsx! {
        Dialog { title: msg::piano_more(), onclose: move |()| dialog.set(None),
            Credits { origins: DOCUMENT.read().links.origins.clone(), route: shared_song_route }
            div { class: "actions stacked",
                {action(Glyph::PLUS, msg::piano_new_song(), new_song)}
                FileButton { label: msg::piano_open_file(), accept: "", onchoose: open_file,
                    Icon { glyph: Glyph::UPLOAD }
                    {msg::piano_open_file()}
                }
                {submenu(Glyph::NOTE, msg::piano_recording(), EditorDialog::Recording)}
                {action(Glyph::DOWNLOAD, msg::piano_export_text(), files::export_text)}
                {action(Glyph::DOWNLOAD, msg::piano_export_midi(), files::export_midi)}
                {submenu(Glyph::SETTINGS, msg::piano_options(), EditorDialog::Options)}
                {submenu(Glyph::BULB, msg::piano_help(), EditorDialog::Help)}
            }
        }
    }
}
