//! Importing a game from a file or from pasted text.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::{files, random_id};
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::Rule;
use tessera_gomoku::format::{self, GameFile, MAX_FILE_BYTES};
use tessera_gomoku::record::{self, Player, RESULT, StoredGame};

use super::dialogs::RuleChoice;
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::review_route;
use crate::kit::records::actions;
use crate::kit::session::state;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon, Problem, go, toast, use_task};

/// Returns the new record's name. A failure to save shows a notice of its own, and gives `None`.
async fn import(bytes: &[u8], rule: Rule) -> Result<Option<String>, String> {
    let GameFile { game, names } = format::read(bytes, rule).map_err(|error| words::file_error(&error))?;
    let sheet = StoredGame { id: random_id(), game, players: names.map(Player::Named), steps: 0, helped: false };
    let key = Key { kind: RESULT.id.into(), name: random_id() };
    let request = SaveRequest { title: Some(words::title(&sheet)), ..SaveRequest::new(key, record::encode(&sheet)) };
    Ok(actions::store(request).await.map(|saved| saved.key.name))
}

async fn import_file(file: web_sys::File, rule: Rule) -> Result<Option<String>, String> {
    // One byte past the limit is enough for the reader to refuse a file that is too large.
    let bytes = files::read_start(&file, MAX_FILE_BYTES + 1).await.ok_or(msg::file_unreadable())?;
    import(&bytes.to_vec(), rule).await
}

fn open_review(record_name: Option<String>) {
    if let Some(name) = record_name {
        go(review_route(state::username().as_deref(), &name));
    }
}

/// Imports a file that the system has handed to the app. A game that names no rule is taken for freestyle.
pub fn open_file(file: web_sys::File) {
    spawn_forever(async {
        match import_file(file, Rule::default()).await {
            Ok(record_name) => open_review(record_name),
            Err(problem) => toast::failure(problem).show(),
        }
    });
}

#[component]
pub fn ImportDialog(onclose: EventHandler<()>) -> Element {
    let task = use_task();
    let mut rule = use_signal(Rule::default);
    let mut text = use_signal(String::new);
    let import_text = move |event: FormEvent| {
        event.prevent_default();
        let (text, rule) = (text(), rule());
        task.run(async move { import(text.as_bytes(), rule).await }, open_review);
    };
    let import_files = move |files: Vec<_>| {
        for file in files {
            task.run(import_file(file, rule()), open_review);
        }
    };
    rsx! {
        Dialog { title: msg::gomoku_import(), onclose,
            form { onsubmit: import_text,
                div { class: "field",
                    span { {msg::gomoku_import_rule()} }
                    RuleChoice { rule: rule(), onchoose: move |chosen| rule.set(chosen) }
                }
                label { class: "field",
                    span { {msg::gomoku_paste()} }
                    textarea {
                        rows: "4",
                        placeholder: "h8 i9 g7 …",
                        spellcheck: false,
                        autocapitalize: "none",
                        oninput: move |event| text.set(event.value()),
                    }
                }
                Problem { text: task.error() }
                div { class: "actions",
                    button { class: "button primary", r#type: "submit", disabled: task.is_busy(), {msg::import()} }
                    FileButton { label: msg::gomoku_open_file(), accept: "", onchoose: import_files,
                        Icon { glyph: Glyph::UPLOAD }
                        {msg::gomoku_open_file()}
                    }
                }
            }
        }
    }
}
