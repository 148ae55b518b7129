//! Importing a game from a file or from pasted text.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::{files, random_id, worker};
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::Rule;
use tessera_gomoku::format::{self, FileError, GameFile, Imported, MAX_FILE_BYTES, MoveError, OtherFormat, Warning};
use tessera_gomoku::record::{self, Player, RESULT, StoredGame};

use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::review_route;
use crate::kit::records::actions;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{Dialog, FileButton, Glyph, Icon, Menu, Problem, go, toast, use_task};

fn move_error_text(index: usize, text: &str, flaw: MoveError) -> String {
    let cause = match flaw {
        MoveError::Unreadable => msg::gomoku_no_move().into(),
        MoveError::Pass => msg::gomoku_no_pass().into(),
        MoveError::LateSetUp => msg::gomoku_late_set_up().into(),
        MoveError::Refused(refusal) => words::refusal(refusal),
    };
    msg::gomoku_bad_move(&number(index), text, &cause)
}

pub fn error_text(error: &FileError) -> String {
    match error {
        FileError::Move { number, text, flaw } => move_error_text(*number, text, *flaw),
        FileError::StudyTooLarge => msg::gomoku_study_large().into(),
        FileError::TooManyMoves => msg::gomoku_study_full().into(),
        FileError::TooLarge => msg::gomoku_file_large().into(),
        FileError::Empty => msg::gomoku_file_empty().into(),
        FileError::Size(size) => msg::gomoku_file_size(size),
        FileError::OtherGame(_) => msg::gomoku_file_other().into(),
        FileError::CutShort => msg::gomoku_file_cut_short().into(),
        FileError::OtherFormat(OtherFormat::RenjuNet) => msg::gomoku_file_renjunet().into(),
        FileError::OtherFormat(OtherFormat::Archive) => msg::gomoku_file_archive().into(),
        FileError::UnknownRule(stated) => msg::gomoku_file_rule(stated),
        FileError::SeveralGames => msg::gomoku_file_several().into(),
        FileError::Setup => msg::gomoku_file_setup().into(),
        FileError::SetUpPoint(text) => msg::gomoku_file_set_up_point(text),
        FileError::Result | FileError::Opening => msg::gomoku_file_contradiction().into(),
        FileError::Syntax { line } => msg::gomoku_file_broken(&number(*line)),
        FileError::HiddenBracket { line } => msg::gomoku_file_backslash(&number(*line)),
    }
}

fn warning_text(warning: &Warning) -> String {
    match warning {
        Warning::RuleAssumed { stated, used } => msg::gomoku_file_rule_assumed(stated, words::rule(*used)),
        Warning::Variations => msg::gomoku_file_variations().into(),
        Warning::IllegalMoves { count, number, text, flaw } => {
            msg::gomoku_variations_cut(*count as u64, &move_error_text(*number, text, *flaw))
        }
        Warning::Comments => msg::gomoku_file_comments().into(),
        Warning::LostByFoul { point, .. } => msg::gomoku_file_foul(&point.to_string()),
        Warning::OtherResult => msg::gomoku_file_result().into(),
        Warning::Unread(text) => msg::gomoku_file_unread(text),
        Warning::DamagedName => msg::gomoku_file_name().into(),
    }
}

pub fn show_warnings(warnings: &[Warning]) {
    if !warnings.is_empty() {
        toast::failure(warnings.iter().map(warning_text).collect::<Vec<_>>().join(" ")).show();
    }
}

/// Returns the new record's name. A failure to save shows a notice of its own, and gives `None`.
async fn store(read: Result<Imported, FileError>) -> Result<Option<String>, String> {
    let Imported { file: GameFile { game, names }, warnings } = read.map_err(|error| error_text(&error))?;
    let sheet = StoredGame { id: random_id(), game, players: names.map(Player::Named), steps: 0, helped: false };
    let key = Key { kind: RESULT.id.into(), name: random_id() };
    let request = SaveRequest { title: Some(words::title(&sheet)), ..SaveRequest::new(key, record::encode(&sheet)) };
    let saved = actions::store(request).await;
    if saved.is_some() {
        show_warnings(&warnings);
    }
    Ok(saved.map(|saved| saved.key.name))
}

async fn import_file(file: web_sys::File, rule: Option<Rule>) -> Result<Option<String>, String> {
    // One byte past the limit is enough for the reader to refuse a file that is too large.
    let bytes = files::read_start(&file, MAX_FILE_BYTES + 1).await.ok_or(msg::file_unreadable())?.to_vec();
    let text: String = worker::process("gomoku-text", &bytes).await.ok_or(msg::file_unreadable())?;
    store(format::read_decoded(&bytes, &text, rule)).await
}

fn open_review(record_name: Option<String>) {
    if let Some(name) = record_name {
        go(review_route(state::username().as_deref(), &name));
    }
}

/// Imports a file that the system has handed to the app.
pub fn open_file(file: web_sys::File) {
    spawn_forever(async {
        match import_file(file, None).await {
            Ok(record_name) => open_review(record_name),
            Err(problem) => toast::failure(problem).show(),
        }
    });
}

/// With no rule chosen, a game that states none is read by the rule that is usual for its format.
#[component]
pub fn RuleOfImport(rule: Signal<Option<Rule>>) -> Element {
    let names = [msg::gomoku_import_automatic()].into_iter().chain(Rule::ALL.map(words::rule));
    rsx! {
        Menu {
            label: msg::gomoku_import_rule(),
            labels: names.map(String::from).collect(),
            chosen: Some(rule().map_or(0, |rule| rule as usize + 1)),
            onchoose: move |index: usize| rule.set(index.checked_sub(1).map(|index| Rule::ALL[index])),
        }
    }
}

#[component]
pub fn ImportDialog(onclose: EventHandler<()>) -> Element {
    let task = use_task();
    let rule = use_signal(|| None::<Rule>);
    let mut text = use_signal(String::new);
    let import_text = move |event: FormEvent| {
        event.prevent_default();
        task.run(store(format::read_text(&text(), rule())), open_review);
    };
    let import_files = move |files: Vec<_>| {
        for file in files {
            task.run(import_file(file, rule()), open_review);
        }
    };
    rsx! {
        Dialog { title: msg::gomoku_import(), onclose,
            form { onsubmit: import_text,
                RuleOfImport { rule }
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
