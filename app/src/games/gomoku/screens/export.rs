//! Exporting a game to a file or to the clipboard.

use dioxus::prelude::*;
use tessera_app::platform::{files, page};
use tessera_gomoku::format::{Format, GameFile, moves};

use super::controls::{Button, Look};
use crate::games::gomoku::msg;
use crate::kit::records::share::begin_inside_tap;
use crate::kit::ui::{Dialog, Glyph, toast};

fn download(file: &GameFile, format: Format) {
    let name = format!("gomoku.{}", format.extension());
    // With a text type, some browsers would add ".txt" to the name.
    files::download(format.write(file).as_bytes(), &name, "application/octet-stream");
}

pub fn copy_to_clipboard(text: String, success_notice: &'static str) {
    begin_inside_tap(async move {
        if page::copy_text(&text).await {
            toast::notice(success_notice).show();
        } else {
            toast::failure(msg::copy_failed()).show();
        }
    });
}

#[component]
pub fn ExportDialog(file: ReadSignal<GameFile>, onshare: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    let move_list = move || moves::write_game(&file.read().game);
    let copy = move |()| {
        copy_to_clipboard(move_list(), msg::gomoku_copied());
        onclose(());
    };
    let share = move |()| {
        onshare(());
        onclose(());
    };
    rsx! {
        Dialog { title: msg::export_this(), onclose,
            p { class: "gomoku-moves", {move_list()} }
            div { class: "actions",
                for format in Format::ALL {
                    Button {
                        look: if format == Format::default() { Look::Primary } else { Look::default() },
                        glyph: Glyph::DOWNLOAD,
                        label: ".{format.extension()}",
                        onclick: move |()| download(&file.read(), format),
                    }
                }
            }
            p { class: "muted small", {msg::gomoku_export_formats()} }
            div { class: "actions",
                Button { glyph: Glyph::COPY, label: msg::gomoku_copy(), onclick: copy }
                Button { glyph: Glyph::LINK, label: msg::share(), onclick: share }
            }
        }
    }
}
