//! The analysis board, and the addresses that open a study on it.

use dioxus::prelude::*;
use tessera_gomoku::record::{STUDY, decode_study};
use tessera_gomoku::search::AttackWith;

use super::super::board::BoardView;
use super::super::controls::StatusBox;
use super::super::keys::use_keys;
use super::super::preferences::{BEST_LINES, MOVE_NUMBERS};
use super::super::{opening, words};
use super::dialogs::{ExportDialog, NewStudyDialog};
use super::document::{self, BOARD, EDITOR, Opening, SAVE_FORM};
use super::panels::{EnginePanel, MovesPanel, NotesPanel, SetUpPanel};
use crate::games::gomoku::model::study::{Event, Remark, StudyBoard, Tool};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::lookup;
use crate::kit::records::save::SaveForm;
use crate::kit::session::state;
use crate::kit::text::{self, number};
use crate::kit::ui::{Choices, DeadEnd, Glyph, IconButton, IconLink, Loading, use_title};

#[derive(Clone, Copy)]
enum StudyDialog {
    New,
    Export,
}

#[derive(Clone, Copy)]
enum Panel {
    Engine,
    Moves,
    Notes,
    SetUp,
}

const PANELS: [Panel; 4] = [Panel::Engine, Panel::Moves, Panel::Notes, Panel::SetUp];

/// Somebody else's study opens as a copy, which is not saved until the player saves it.
async fn open_record(user: Option<String>, name: String) -> Result<(), String> {
    let found = lookup::find(STUDY.id, user, name).await?;
    let study = decode_study(&found.body).map_err(|error| text::body_error(&error))?;
    let form = match found.own {
        Some((key, _)) => SaveFormState::of(key, found.body.fingerprint()),
        None => SaveFormState { name: found.name, loaded: None },
    };
    EDITOR.restored().await;
    // If the board already has this version, its unsaved changes stay.
    if form.loaded.is_none() || form.loaded != SAVE_FORM.peek().loaded {
        document::open(Opening { study, path: Vec::new(), is_own_work: form.loaded.is_some(), form }).await;
    }
    Ok(())
}

#[component]
pub fn StudyOpener(user: ReadSignal<Option<String>>, name: ReadSignal<String>) -> Element {
    use_title(msg::gomoku_analysis());
    let opened = use_resource(move || async move {
        // A study that is missing may arrive with the network or with a round of sync.
        state::rerun_when_server_may_differ();
        open_record(user(), name()).await?;
        navigator().replace(Route::GomokuAnalysis);
        Ok::<(), String>(())
    });
    let Some(Err(hint)) = opened() else { return rsx! { Loading {} } };
    let (title, link) = (msg::gomoku_study_failed(), msg::gomoku_analysis());
    rsx! { DeadEnd { game: "gomoku", title, hint, to: Route::GomokuAnalysis, link } }
}

#[component]
pub fn GomokuAnalysis() -> Element {
    use_title(msg::gomoku_analysis());
    let restored = use_resource(|| EDITOR.restored());
    rsx! { if restored().is_some() { AnalysisScreen {} } else { Loading {} } }
}

fn step(plies: isize) {
    let ply = BOARD.peek().path().len().saturating_add_signed(plies);
    BOARD.send(Event::GoToPly(ply));
}

/// The arrow keys belong to the board's cursor.
fn handle_key(key: String) -> bool {
    match key.as_str() {
        "," => step(-1),
        "." => step(1),
        "u" | "U" => BOARD.send(Event::Undo),
        _ => return false,
    }
    true
}

fn heading_text(board: &StudyBoard) -> String {
    let game = board.game();
    let turn = msg::gomoku_to_move(words::colour(game.turn()));
    let state = game.outcome().map_or(turn, |outcome| words::outcome(outcome, None));
    match game.moves().last() {
        Some(last) => opening::with_name(format!("{}. {last} · {state}", number(game.moves().len())), &game),
        None => state,
    }
}

fn remark_text(remark: &Remark) -> String {
    match *remark {
        Remark::Refused(refusal) => words::refusal(refusal),
        Remark::HasMoves => msg::gomoku_has_moves().into(),
        Remark::TooManyMoves => msg::gomoku_study_full().into(),
        Remark::Solving => msg::gomoku_solving().into(),
        Remark::Proved { length, is_whole: false, .. } => msg::gomoku_proved_in_part(&number(length)),
        Remark::Proved { length, lines, .. } => msg::gomoku_proved(&number(length), lines as u64),
        Remark::NoWin(AttackWith::Fours) => msg::gomoku_no_win_by_fours().into(),
        Remark::NoWin(AttackWith::ThreesAndFours) => msg::gomoku_no_win_by_threats().into(),
        Remark::SolverGaveUp => msg::gomoku_solver_gave_up().into(),
        Remark::EngineFailed => msg::gomoku_engine_failed().into(),
    }
}

#[component]
fn Steps() -> Element {
    let board = BOARD.read();
    let (is_at_start, is_at_end) = (board.path().is_empty(), board.path().len() == board.line().len());
    let buttons = [
        (Glyph::REWIND, msg::gomoku_to_start(), is_at_start, isize::MIN),
        (Glyph::BACK, msg::gomoku_previous(), is_at_start, -1),
        (Glyph::FORWARD, msg::gomoku_next(), is_at_end, 1),
        (Glyph::STEP, msg::gomoku_to_end(), is_at_end, isize::MAX),
    ];
    rsx! {
        div { class: "gomoku-study-steps",
            for (glyph, label, disabled, plies) in buttons {
                IconButton { glyph, label, disabled, repeats: true, onclick: move |()| step(plies) }
            }
            IconButton { glyph: Glyph::UNDO, label: msg::undo(), repeats: true, disabled: !board.can_undo(), onclick: |()| BOARD.send(Event::Undo) }
            IconButton { glyph: Glyph::REDO, label: msg::gomoku_redo(), repeats: true, disabled: !board.can_redo(), onclick: |()| BOARD.send(Event::Redo) }
        }
    }
}

#[component]
fn AnalysisScreen() -> Element {
    use_effect(|| BOARD.send(Event::SwitchEngine(BEST_LINES.is_on())));
    use_effect(|| {
        BOARD.send(Event::ChooseTool(Tool::Move));
        BOARD.send(Event::ScreenOpened);
    });
    use_resource(|| {
        state::rerun_when_records_change();
        document::follow_record()
    });
    use_drop(|| BOARD.send(Event::ScreenClosed));
    use_keys(handle_key);
    let aim = use_signal(|| None);
    let mut panel = use_signal(|| Panel::Engine);
    let mut dialog = use_signal(|| None);
    let onclose = move |()| dialog.set(None);
    let choose_panel = move |index: usize| {
        panel.set(PANELS[index]);
        BOARD.send(Event::ChooseTool(Tool::Move));
    };
    let board = BOARD.read();
    let start = board.study().start();
    let panel_names = [msg::gomoku_engine(), msg::gomoku_moves(), msg::gomoku_notes(), msg::gomoku_set_up()];
    rsx! {
        div { class: "page gomoku gomoku-study",
            div { class: "stage-head",
                IconLink { glyph: Glyph::BACK, label: msg::gomoku_games(), to: Route::GomokuGames }
                div { class: "titles", h1 { {msg::gomoku_analysis()} } p { b { {words::rules(start)} } } }
                IconButton { glyph: Glyph::PLUS, label: msg::gomoku_new_study(), onclick: move |()| dialog.set(Some(StudyDialog::New)) }
                IconButton { glyph: Glyph::DOWNLOAD, label: msg::export_this(), onclick: move |()| dialog.set(Some(StudyDialog::Export)) }
            }
            BoardView {
                scene: board.scene(MOVE_NUMBERS.is_on()),
                awaits_move: board.tool == Tool::Move,
                aim,
                onplay: |point| BOARD.send(Event::PointChosen(point)),
            }
            div { class: "stage-panel",
                Steps {}
                StatusBox { is_busy: board.is_solving(), heading: heading_text(&board),
                    match &board.remark {
                        Some(remark) => rsx! { span { {remark_text(remark)} } },
                        None => rsx! { span { class: "gomoku-comment", dir: "auto", {board.comment()} } },
                    }
                }
                Choices {
                    label: msg::gomoku_panels(),
                    labels: panel_names.map(String::from).to_vec(),
                    chosen: panel() as usize,
                    onchoose: choose_panel,
                }
                match panel() {
                    Panel::Engine => rsx! { EnginePanel {} },
                    Panel::Moves => rsx! { MovesPanel {} },
                    Panel::Notes => rsx! { NotesPanel {} },
                    Panel::SetUp => rsx! { SetUpPanel {} },
                }
                SaveForm { editor: &EDITOR, hint: msg::gomoku_study_name() }
                p { class: "keys", id: "gomoku-keys", {msg::gomoku_keys()} " " {msg::gomoku_study_keys()} }
            }
            match dialog() {
                Some(StudyDialog::New) => rsx! { NewStudyDialog { onclose } },
                Some(StudyDialog::Export) => rsx! { ExportDialog { onclose } },
                None => rsx! {},
            }
        }
    }
}
