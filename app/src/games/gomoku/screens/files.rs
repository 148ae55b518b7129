//! Games coming in from files or pasted text, and going out.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::{files, page, random_id};
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::format::{self, Format, GameFile, MAX_FILE_BYTES, moves};
use tessera_gomoku::record::{self as gomoku, Player, RESULT, Sheet};
use tessera_gomoku::{Game, Rule};

use super::options::RuleChoice;
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::review_route;
use crate::kit::records::actions;
use crate::kit::session::state;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon, Problem, go, toast, use_task};

/// Returns the record's name, unless saving failed, which has a notice of its own.
async fn import(bytes: &[u8], rule: Rule) -> Result<Option<String>, String> {
    let GameFile { game, names } = format::read(bytes, rule).map_err(|error| words::file_error(&error))?;
    let sheet = Sheet { id: random_id(), game, players: names.map(Player::Named), steps: 0, helped: false };
    let (key, body) = (Key { kind: RESULT.id.into(), name: random_id() }, gomoku::encode(&sheet));
    let request = SaveRequest { title: Some(words::title(&sheet)), ..SaveRequest::new(key, body) };
    Ok(actions::store(request).await.map(|saved| saved.key.name))
}

async fn import_file(file: web_sys::File, rule: Rule) -> Result<Option<String>, String> {
    import(&files::read_start(&file, MAX_FILE_BYTES + 1).await.ok_or(msg::file_unreadable())?.to_vec(), rule).await
}

fn review(name: Option<String>) {
    name.into_iter().for_each(|name| go(review_route(state::username().as_deref(), &name)));
}

/// A file that names no rule is taken for freestyle.
pub fn open(file: web_sys::File) {
    spawn_forever(async {
        import_file(file, Rule::default()).await.map_or_else(|problem| toast::failure(problem).show(), review);
    });
}

#[component]
pub fn Import(onclose: EventHandler<()>) -> Element {
    let (task, rule, mut text) = (use_task(), use_signal(Rule::default), use_signal(String::new));
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let (text, rule) = (text(), rule());
        task.run(async move { import(text.as_bytes(), rule).await }, review);
    };
    let choose = move |files: Vec<_>| files.into_iter().for_each(|file| task.run(import_file(file, rule()), review));
    rsx! {
        Dialog { title: msg::gomoku_import(), onclose,
            form { onsubmit: submit,
                div { class: "field", span { {msg::gomoku_import_rule()} } RuleChoice { rule } }
                label { class: "field",
                    span { {msg::gomoku_paste()} }
                    textarea { rows: "4", placeholder: "h8 i9 g7 …", spellcheck: false, autocapitalize: "none", oninput: move |event| text.set(event.value()) }
                }
                Problem { text: task.error() }
                div { class: "actions",
                    button { class: "button primary", r#type: "submit", disabled: task.is_busy(), {msg::import()} }
                    FileButton { label: msg::gomoku_open_file(), accept: "", onchoose: choose, Icon { glyph: Glyph::UPLOAD } {msg::gomoku_open_file()} }
                }
            }
        }
    }
}

fn download(file: &GameFile, format: Format) {
    // With a text type, some browsers would add ".txt" to the name.
    files::download(
        format.write(file).as_bytes(),
        &format!("gomoku.{}", format.extension()),
        "application/octet-stream",
    );
}

pub async fn copy(text: String, notice: &'static str) {
    if page::copy_text(&text).await { toast::notice(notice) } else { toast::failure(msg::copy_failed()) }.show();
}

#[component]
pub fn Export(
    game: ReadSignal<Game>,
    names: ReadSignal<[String; 2]>,
    onshare: EventHandler<()>,
    onclose: EventHandler<()>,
) -> Element {
    let text = move || moves::write(game.read().moves());
    let then_close = move |work: &dyn Fn()| (work(), onclose(())).1;
    rsx! {
        Dialog { title: msg::export_this(), onclose,
            p { class: "gomoku-moves", {text()} }
            div { class: "actions",
                for format in Format::ALL {
                    button { class: "button", onclick: move |_| download(&GameFile { game: game(), names: names() }, format), Icon { glyph: Glyph::DOWNLOAD } ".{format.extension()}" }
                }
            }
            div { class: "actions",
                button { class: "button", onclick: move |_| then_close(&|| _ = spawn_forever(copy(text(), msg::gomoku_copied()))), Icon { glyph: Glyph::COPY } {msg::gomoku_copy()} }
                button { class: "button", onclick: move |_| then_close(&|| onshare(())), Icon { glyph: Glyph::LINK } {msg::share()} }
            }
        }
    }
}
