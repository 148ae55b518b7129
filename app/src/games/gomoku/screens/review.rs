//! The screen for going through a game with the coach. The game is the player's own, or anyone's public one.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_gomoku::format::GameFile;
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self, RESULT, StoredGame};
use tessera_gomoku::{Game, Stone};

use super::board::BoardView;
use super::coach::COACH;
use super::controls::{Button, LinkButton, Look, PlayerNames, StatusBox};
use super::dialogs::NewGameDialog;
use super::export::ExportDialog;
use super::graph::GraphSlider;
use super::hints::ReviewHint;
use super::keys::use_keys;
use super::preferences::MOVE_NUMBERS;
use super::puzzle_records::save_puzzle;
use super::{opening, study, words};
use crate::games::gomoku::model::coach::{self, Progress};
use crate::games::gomoku::model::graph::ChancesGraph;
use crate::games::gomoku::model::review::{Comment, ReviewCursor};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::kit::model::address::Segment;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::{begin_inside_tap, share};
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{DeadEnd, Glyph, IconButton, go, use_title};

#[derive(Clone, Copy)]
enum ReviewDialog {
    TakeOver,
    Export,
}

#[component]
pub fn GomokuReview(user: Segment, name: Segment) -> Element {
    review_of_record(Some(user.0), name.0)
}

#[component]
pub fn OwnGomokuReview(name: Segment) -> Element {
    review_of_record(None, name.0)
}

fn review_of_record(user: Option<String>, name: String) -> Element {
    use_title(msg::gomoku_review());
    let show = |found: Found| Ok(rsx! { Review { sheet: record::decode(&found.body)?, found } });
    let failed = |hint| {
        let (title, link) = (msg::gomoku_review_failed(), msg::gomoku_games());
        rsx! { DeadEnd { game: "gomoku", title, hint, to: Route::GomokuGames, link } }
    };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

fn heading_text(position: &Game) -> String {
    match words::last_move(position).map(|text| opening::with_name(text, position)) {
        Some(last_move) => format!("{}. {last_move}", number(position.moves().len())),
        None => msg::gomoku_first_position().into(),
    }
}

fn comment_text(comment: Comment) -> String {
    match comment {
        Comment::StillAnalysing => msg::gomoku_analysing().into(),
        Comment::EngineFailed => msg::gomoku_engine_failed().into(),
        Comment::Mistake { better } => msg::gomoku_mistake(&better.to_string()),
        Comment::Blunder { better } => msg::gomoku_blunder(&better.to_string()),
        Comment::MissedWin { length, better } => msg::gomoku_missed_win(length.into(), &better.to_string()),
        Comment::Over(outcome) => words::outcome(outcome, None),
        Comment::WinsIn { leader, length } => msg::gomoku_wins_in(words::colour(leader), length.into()),
        Comment::ForcedWin { leader } => msg::gomoku_forced_win(words::colour(leader)),
        Comment::Chances { leader, percent } => msg::gomoku_chances(words::colour(leader), percent),
    }
}

fn practise(puzzle: Puzzle) {
    spawn_forever(async move {
        if save_puzzle(&puzzle).await {
            go(Route::GomokuPuzzle { id: puzzle.id().as_str().into() });
        }
    });
}

#[component]
fn Review(found: ReadSignal<Found>, sheet: ReadSignal<StoredGame>) -> Element {
    use_effect(move || COACH.send(coach::Event::ReviewOpened(sheet().game)));
    use_drop(|| COACH.send(coach::Event::ReviewClosed));
    let move_count = sheet.read().game.moves().len();
    let mut cursor = use_signal(|| ReviewCursor::at(move_count, &sheet.read().game));
    let mut dialog = use_signal(|| None);
    let aim = use_signal(|| None);
    let mut seek = move |ply: usize| cursor.set(ReviewCursor::at(ply, &sheet.read().game));
    use_keys(move |key| {
        let Some(moved) = cursor().after_key(&key, &sheet.read().game) else { return false };
        cursor.set(moved);
        true
    });

    let (coach, sheet) = (COACH.read(), sheet.read());
    let analysis = coach.analysis_of(&sheet.game);
    let ReviewCursor { ply, shows_line } = cursor();
    let step = cursor().step(&sheet.game, analysis, MOVE_NUMBERS.is_on());
    let graph = ChancesGraph::new(analysis.map_or(&[], |it| &it.verdicts), move_count, ply);
    let is_analysing = analysis.is_none_or(|it| it.progress == Progress::Working);
    let owner = found.read().user.clone().or_else(state::username);
    let public_names = Stone::BOTH.map(|stone| words::player_for_others(&sheet, stone, owner.as_deref()));
    let is_own = found.read().own.is_some();
    let names = if is_own { Stone::BOTH.map(|stone| words::player(&sheet, stone)) } else { public_names.clone() };
    let (next_error_ply, puzzle) = (step.next_error_ply, step.puzzle);
    let onclose = move |()| dialog.set(None);
    let (game, study_names) = (sheet.game.clone(), public_names.clone());
    rsx! {
        div { class: "stage gomoku gomoku-review",
            div { class: "stage-head",
                div { class: "titles", h1 { {msg::gomoku_review()} } p { b { {words::short_rules(&sheet.game)} } } }
                PlayerNames { names }
            }
            BoardView { scene: step.scene.clone(), awaits_move: false, aim }
            div { class: "stage-panel",
                div { class: "gomoku-steps",
                    IconButton {
                        glyph: Glyph::BACK,
                        label: msg::gomoku_previous(),
                        repeats: true,
                        disabled: ply == 0,
                        onclick: move |()| seek(cursor().ply.saturating_sub(1)),
                    }
                    GraphSlider { graph, move_count, ply, onseek: seek }
                    IconButton {
                        glyph: Glyph::FORWARD,
                        label: msg::gomoku_next(),
                        repeats: true,
                        disabled: ply == move_count,
                        onclick: move |()| seek(cursor().ply + 1),
                    }
                }
                StatusBox { is_busy: is_analysing, heading: heading_text(&step.position),
                    span { class: if step.is_after_error { "error" }, {step.comment.map(comment_text)} }
                }
                div { class: "transport",
                    Button {
                        glyph: Glyph::ALERT,
                        label: msg::gomoku_next_error(),
                        disabled: next_error_ply.is_none(),
                        onclick: move |()| if let Some(ply) = next_error_ply { seek(ply) },
                    }
                    Button {
                        glyph: Glyph::BULB,
                        label: if step.is_after_error { msg::gomoku_better_line() } else { msg::gomoku_best_line() },
                        disabled: !step.has_line,
                        is_pressed: shows_line,
                        onclick: move |()| cursor.write().shows_line = !shows_line,
                    }
                }
                div { class: "extras",
                    Button {
                        look: Look::Quiet,
                        glyph: Glyph::PLAY,
                        label: msg::gomoku_take_over(),
                        disabled: step.scene.game.outcome().is_some(),
                        onclick: move |()| dialog.set(Some(ReviewDialog::TakeOver)),
                    }
                    Button {
                        look: Look::Quiet,
                        glyph: Glyph::TARGET,
                        label: msg::gomoku_practise(),
                        disabled: puzzle.is_none(),
                        onclick: move |()| if let Some(puzzle) = puzzle.clone() { practise(puzzle) },
                    }
                    Button {
                        look: Look::Quiet,
                        glyph: Glyph::SEARCH,
                        label: msg::gomoku_analyse(),
                        onclick: move |()| study::analyse_game(&game, study_names.clone(), ply),
                    }
                    Button {
                        look: Look::Quiet,
                        glyph: Glyph::DOWNLOAD,
                        label: msg::export_this(),
                        onclick: move |()| dialog.set(Some(ReviewDialog::Export)),
                    }
                    LinkButton {
                        look: Look::Quiet,
                        glyph: Glyph::LIST,
                        label: msg::gomoku_games(),
                        to: Route::GomokuGames,
                    }
                }
                ReviewHint {}
            }
            match dialog() {
                Some(ReviewDialog::TakeOver) => rsx! { NewGameDialog { taken_over: step.scene.game.clone(), onclose } },
                Some(ReviewDialog::Export) => rsx! {
                    ExportDialog {
                        file: GameFile { game: sheet.game.clone(), names: public_names },
                        onshare: move |()| begin_inside_tap(share(found(), review_route)),
                        onclose,
                    }
                },
                None => rsx! {},
            }
        }
    }
}
