//! The dialogs that begin or import a study, and that export one.

use dioxus::prelude::*;
use tessera_app::platform::{files, picture, worker};
use tessera_gomoku::format::moves;
use tessera_gomoku::format::study::{self, MAX_STUDY_BYTES};
use tessera_gomoku::study::Study;
use tessera_gomoku::{Game, Rule, Size};

use super::super::controls::{Button, Look};
use super::super::dialogs::SizeChoice;
use super::super::export::copy_to_clipboard;
use super::super::import::{RuleOfImport, error_text, show_warnings};
use super::super::painter::Painter;
use super::document::{self, BOARD, Opening, SAVE_FORM};
use crate::games::gomoku::model::scene::{Annotations, InputMarks, Scene};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::study_route;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::share::{begin_inside_tap, copy_link};
use crate::kit::session::scope::Scope;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon, Problem, toast, use_task};

const DIAGRAM_PX: u32 = 1200;
/// A picture has no stylesheet to give it the colour of the wood.
const DIAGRAM_WOOD: &str = "#e6bd78";

async fn open_read(bytes: &[u8], text: &str, rule: Option<Rule>, size: Size, name: String) -> Result<(), String> {
    // A bare move string is for the chosen board.
    let sized = format!("{size} {text}");
    let is_bare = moves::read(&sized, rule.unwrap_or_default()).is_ok_and(|game| !game.moves().is_empty());
    let text = if is_bare { &sized } else { text };
    let (study, warnings) = study::read(bytes, text, rule).map_err(|error| error_text(&error))?;
    // A single line is most likely a position to look at, and a tree is read from its start.
    let line = study.line_through(&[]);
    let path = if line.len() == study.move_count() { line } else { Vec::new() };
    document::open(Opening { study, path, form: SaveFormState { name, loaded: None }, is_own_work: true }).await;
    show_warnings(&warnings);
    Ok(())
}

async fn open_file(file: web_sys::File, rule: Option<Rule>, size: Size) -> Result<(), String> {
    let bytes = files::read_start(&file, MAX_STUDY_BYTES + 1).await.ok_or(msg::file_unreadable())?.to_vec();
    let text: String = worker::process("gomoku-text", &bytes).await.ok_or(msg::file_unreadable())?;
    open_read(&bytes, &text, rule, size, files::stem(&file)).await
}

#[component]
pub fn NewStudyDialog(onclose: EventHandler<()>) -> Element {
    let task = use_task();
    let rule = use_signal(|| None::<Rule>);
    let mut size = use_signal(|| BOARD.peek().study().start().size());
    let mut text = use_signal(String::new);
    let start = move |event: FormEvent| {
        event.prevent_default();
        let (text, rule, size) = (text(), rule(), size());
        let work = async move {
            if text.trim().is_empty() {
                let study = Study::of(&Game::on_board(rule.unwrap_or_default(), size), Default::default());
                document::open(Opening { study, ..Opening::default() }).await;
                return Ok(());
            }
            open_read(text.as_bytes(), &text, rule, size, String::new()).await
        };
        task.run(work, move |()| onclose(()));
    };
    let choose_file =
        move |mut files: Vec<_>| task.run(open_file(files.remove(0), rule(), size()), move |()| onclose(()));
    rsx! {
        Dialog { title: msg::gomoku_new_study(), onclose,
            form { onsubmit: start,
                RuleOfImport { rule }
                SizeChoice { size: size(), onchoose: move |chosen| size.set(chosen) }
                label { class: "field",
                    span { {msg::gomoku_paste_position()} }
                    textarea {
                        rows: "3",
                        placeholder: "h8 i9 g7 …",
                        spellcheck: false,
                        autocapitalize: "none",
                        oninput: move |event| text.set(event.value()),
                    }
                }
                Problem { text: task.error() }
                div { class: "actions",
                    button { class: "button primary", r#type: "submit", disabled: task.is_busy(), {msg::gomoku_start()} }
                    FileButton { label: msg::gomoku_open_file(), accept: "", onchoose: choose_file,
                        Icon { glyph: Glyph::UPLOAD }
                        {msg::gomoku_open_file()}
                    }
                }
            }
        }
    }
}

fn download(bytes: &[u8], extension: &str) {
    files::download(bytes, &format!("study.{extension}"), "application/octet-stream");
}

async fn download_diagram() {
    let shown = BOARD.peek().scene(true);
    let scene =
        Scene { annotations: Annotations { marks: shown.annotations.marks, ..Annotations::default() }, ..shown };
    let side = f64::from(DIAGRAM_PX);
    let drawn = picture::png((DIAGRAM_PX, DIAGRAM_PX), |context| {
        Painter::for_whole_board(context, scene.game.size(), side).paint(
            (side, side),
            &scene,
            InputMarks::default(),
            1.0,
        );
        let _ = context.set_global_composite_operation("destination-over");
        context.set_fill_style_str(DIAGRAM_WOOD);
        context.fill_rect(0.0, 0.0, side, side);
    });
    match drawn.await {
        Some(png) => download(&png, "png"),
        None => toast::failure(msg::gomoku_diagram_failed()).show(),
    }
}

#[component]
pub fn ExportDialog(onclose: EventHandler<()>) -> Element {
    let library = use_memo(|| study::write_library(BOARD.peek().study()));
    let saved_key =
        SAVE_FORM.read().loaded.clone().map(|(key, _)| key).filter(|_| !document::EDITOR.has_unsaved_work());
    let can_share = saved_key.is_some();
    let share = move |()| {
        let Some(key) = saved_key.clone() else { return };
        begin_inside_tap(copy_link(None, Some(key.clone()), move |user| study_route(Some(user), &key.name)));
        onclose(());
    };
    let copy = move |()| {
        copy_to_clipboard(study::write_sgf(BOARD.peek().study()), msg::gomoku_sgf_copied());
        onclose(());
    };
    let glyph = Glyph::DOWNLOAD;
    rsx! {
        Dialog { title: msg::export_this(), onclose,
            div { class: "actions",
                Button { look: Look::Primary, glyph, label: ".sgf", onclick: |()| download(study::write_sgf(BOARD.peek().study()).as_bytes(), "sgf") }
                Button { glyph, label: ".lib", disabled: library.read().is_none(), onclick: move |()| download(&library().unwrap_or_default(), "lib") }
                Button { glyph, label: ".png", onclick: |()| _ = Scope::Records.spawn(download_diagram()) }
            }
            p { class: "muted small", {msg::gomoku_study_formats()} }
            div { class: "actions",
                Button { glyph: Glyph::COPY, label: msg::gomoku_copy_sgf(), onclick: copy }
                Button { glyph: Glyph::LINK, label: msg::share(), disabled: !can_share, onclick: share }
            }
            if !can_share { p { class: "muted small", {msg::gomoku_save_to_share()} } }
        }
    }
}
