//! The screen for playing on this device, against the engine or another person.

use dioxus::prelude::*;
use tessera_app::platform::random_id;
use tessera_gomoku::opening::Step;
use tessera_gomoku::record::StoredGame;
use tessera_gomoku::{Point, Stone};

use super::board::BoardView;
use super::coach::COACH;
use super::controls::{Button, LinkButton, Look, PlaceButton, PlayerNames, StatusBox};
use super::dialogs::{NewGameDialog, OptionsDialog, ResignDialog};
use super::frame_room::use_frame_room;
use super::hints::{self, PlayHint};
use super::keys::use_keys;
use super::opening::{self, ChoiceButtons};
use super::play_state::{PLAY, send, use_saved_games_followed};
use super::preferences::MOVE_NUMBERS;
use super::saved_games::use_saved_games;
use super::words;
use crate::games::gomoku::model::current_game::Event as GameEvent;
use crate::games::gomoku::model::play::{Event, PlayDialog, Remark, Status};
use crate::games::gomoku::model::scene::Scene;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::kit::model::routes::AppRoute;
use crate::kit::session::state;
use crate::kit::ui::{FirstRun, Glyph, IconLink, Loading, use_awake, use_title};

fn play_at(point: Point) {
    send(Event::PointChosen(point));
}

fn undo() {
    send(GameEvent::Undo { new_id: random_id() });
}

fn show_dialog(dialog: PlayDialog) {
    send(Event::ShowDialog(Some(dialog)));
}

fn handle_key(key: String) -> bool {
    let awaits_person = PLAY.peek().awaits_person();
    match key.as_str() {
        "u" | "U" => undo(),
        "?" if awaits_person => send(Event::HintWanted),
        _ => return false,
    }
    true
}

#[component]
pub fn Gomoku() -> Element {
    use_title(msg::gomoku());
    use_saved_games();
    use_saved_games_followed();
    use_effect(|| send(Event::ScreenOpened));
    use_drop(|| send(Event::ScreenClosed));
    use_keys(handle_key);
    let aim = use_signal(|| None);
    let play = PLAY.read();
    let running_game = play.current.sheet().map(|sheet| &sheet.game).filter(|game| game.outcome().is_none());
    use_awake(running_game.is_some_and(|game| !game.moves().is_empty()));
    let playing = use_frame_room(running_game.is_some());
    let (Some(sheet), Some(status)) = (play.current.sheet(), play.status()) else { return rsx! { Loading {} } };

    let scene = Scene {
        game: sheet.game.clone(),
        shows_move_numbers: MOVE_NUMBERS.is_on(),
        advised_move: play.turn.hint.and_then(Step::point),
        ..Scene::default()
    };
    let names = Stone::BOTH.map(|stone| words::player(sheet, stone));
    let puzzle_count = COACH.read().puzzles_from(&sheet.game);
    rsx! {
        div { class: "stage gomoku", "data-playing": playing,
            div { class: "stage-head",
                if playing.is_some() { IconLink { glyph: Glyph::BACK, label: msg::to_games(), to: AppRoute::Home } }
                div { class: "titles", h1 { {msg::gomoku()} } p { b { {words::short_rules(&sheet.game)} } } }
                PlayerNames { names, to_move: running_game.map(|game| game.actor()) }
            }
            BoardView { scene, awaits_move: play.awaits_person(), aim, onplay: play_at }
            div { class: "stage-panel",
                FirstRun { game: "gomoku", text: hints::first_run_text(sheet.game.size()) }
                StatusBox { is_over: running_game.is_none(), heading: opening::with_name(status_text(status, sheet), &sheet.game),
                    if puzzle_count > 0 && running_game.is_none() {
                        Link { to: Route::GomokuPuzzles, {msg::gomoku_new_puzzles(puzzle_count as u64)} }
                    } else {
                        span { {remark_text(play.turn.remark, sheet, play.awaits_person())} }
                    }
                }
                GameButtons { aim: aim() }
                ExtraButtons {}
                PlayHint { size: sheet.game.size(), more_keys: msg::gomoku_play_keys() }
            }
            {play.dialog.map(|kind| dialog(kind, sheet))}
        }
    }
}

fn status_text(status: Status, sheet: &StoredGame) -> String {
    let is_choosing = sheet.game.stage().is_some_and(|stage| !stage.choices().is_empty());
    match status {
        Status::Over(outcome) => words::outcome(outcome, sheet.own()),
        Status::OwnTurn if is_choosing => msg::gomoku_your_choice().into(),
        Status::TurnOf(stone) if is_choosing => msg::gomoku_to_choose(&words::player(sheet, stone)),
        Status::OwnTurn => msg::gomoku_your_move().into(),
        Status::EngineThinking => msg::gomoku_thinking().into(),
        Status::EngineFailed => msg::gomoku_engine_failed().into(),
        Status::TurnOf(stone) => msg::gomoku_to_move(&words::player(sheet, stone)),
    }
}

fn remark_text(remark: Option<Remark>, sheet: &StoredGame, awaits_person: bool) -> Option<String> {
    match remark {
        Some(Remark::Refused(refusal)) => Some(words::refusal(refusal)),
        Some(Remark::Hint(Step::Point(point))) => Some(msg::gomoku_try(&point.to_string())),
        Some(Remark::Hint(Step::Choice(choice))) => Some(msg::gomoku_try_choice(&words::choice(choice))),
        Some(Remark::HintFailed) => Some(msg::gomoku_engine_failed().into()),
        None => match (opening::colours_taken(sheet), opening::prompt(&sheet.game).filter(|_| awaits_person)) {
            (Some(taken), Some(prompt)) => Some(msg::gomoku_two_sentences(&taken, &prompt)),
            (taken, prompt) => taken.or(prompt).or_else(|| words::last_move(&sheet.game)),
        },
    }
}

fn dialog(kind: PlayDialog, sheet: &StoredGame) -> Element {
    let onclose = |()| send(Event::ShowDialog(None));
    let onresign = |()| send(GameEvent::Resign);
    match kind {
        PlayDialog::NewGame => rsx! { NewGameDialog { onclose } },
        PlayDialog::Options => rsx! { OptionsDialog { onclose } },
        PlayDialog::Resign => rsx! { ResignDialog { loser: sheet.resigner(), onresign, onclose } },
    }
}

#[component]
fn GameButtons(aim: Option<Point>) -> Element {
    let play = PLAY.read();
    let Some(open) = play.current.open() else { return rsx! {} };
    let has_person_moved = open.sheet.undo_to().is_some();
    let choosing_stage = open.sheet.game.stage().filter(|stage| play.awaits_person() && !stage.choices().is_empty());
    rsx! {
        div { class: "transport",
            Button { glyph: Glyph::UNDO, label: msg::undo(), disabled: !has_person_moved, onclick: |()| undo() }
            if let Some(name) = &open.result_name {
                Button {
                    look: Look::Primary,
                    glyph: Glyph::SWAP,
                    label: msg::gomoku_rematch(),
                    onclick: |()| send(GameEvent::Rematch { new_id: random_id() }),
                }
                LinkButton {
                    glyph: Glyph::CHART,
                    label: msg::gomoku_review(),
                    to: review_route(state::username().as_deref(), name),
                }
            } else {
                if let Some(point) = aim {
                    PlaceButton { point, onplay: play_at }
                } else if play.turn.has_engine_failed {
                    Button { look: Look::Primary, label: msg::try_again(), onclick: |()| send(Event::RetryEngine) }
                } else if play.awaits_person() {
                    Button {
                        glyph: Glyph::BULB,
                        label: msg::gomoku_hint(),
                        is_busy: play.turn.is_seeking_hint,
                        onclick: |()| send(Event::HintWanted),
                    }
                } else {
                    Button {
                        glyph: Glyph::STEP,
                        label: msg::gomoku_move_now(),
                        disabled: play.turn.engines_best_so_far.is_none(),
                        onclick: |()| send(Event::MoveNow),
                    }
                }
                if let Some(stage) = choosing_stage {
                    ChoiceButtons { stage, onchoose: |choice| send(Event::ChoiceMade(choice)) }
                } else {
                    Button {
                        glyph: Glyph::FLAG,
                        label: msg::gomoku_resign(),
                        disabled: !has_person_moved,
                        onclick: |()| show_dialog(PlayDialog::Resign),
                    }
                }
            }
        }
    }
}

#[component]
fn ExtraButtons() -> Element {
    let look = Look::Quiet;
    let new_game = |()| show_dialog(PlayDialog::NewGame);
    let options = |()| show_dialog(PlayDialog::Options);
    rsx! {
        div { class: "extras",
            Button { look, glyph: Glyph::PLUS, label: msg::gomoku_new(), onclick: new_game }
            LinkButton { look, glyph: Glyph::GLOBE, label: msg::online_short(), to: Route::GomokuOnline }
            LinkButton { look, glyph: Glyph::LIST, label: msg::gomoku_games(), to: Route::GomokuGames }
            LinkButton { look, glyph: Glyph::TARGET, label: msg::gomoku_puzzles(), to: Route::GomokuPuzzles }
            Button { look, glyph: Glyph::SETTINGS, label: msg::gomoku_options(), onclick: options }
        }
    }
}
