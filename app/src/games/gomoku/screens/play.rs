//! Playing a game, against the engine or another person.

use dioxus::prelude::*;
use tessera_app::platform::{random_bytes, sleep};
use tessera_gomoku::job::{Report, Task};
use tessera_gomoku::record::{Player, Sheet};
use tessera_gomoku::{Game, Level, Point, Stone};

use super::board::{BoardView, PlaceButton};
use super::coach::{STUDY, Stage};
use super::engine::Run;
use super::keys::use_keys;
use super::options::{BoardOptions, NewGame};
use super::paint::Scene;
use super::session::{self, Origin, SESSION, Session};
use super::shelf::use_shelf;
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::games::gomoku::screens::preferences::GOMOKU_NUMBERS;
use crate::kit::session::state;
use crate::kit::ui::{Dialog, FirstRun, Glyph, Icon, Loading, use_awake, use_title};

/// An answer that comes at once is hard to follow.
const SHORTEST_TURN_MS: u32 = 350;

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    NewGame,
    Options,
    Resign,
}

#[component]
pub fn Gomoku() -> Element {
    use_title(msg::gomoku());
    use_shelf();
    use_resource(session::follow);
    match SESSION() {
        Some(session) => rsx! { Table { session } },
        None => rsx! { Loading {} },
    }
}

/// The engine's move. `idea` has its best so far, for a player who will not wait.
async fn think(game: Game, level: Level, mut idea: Signal<Option<Point>>) -> Option<Point> {
    let (mut run, pause) =
        (Run::start(game, Task::Move { level, seed: u32::from_le_bytes(random_bytes()) }), sleep(SHORTEST_TURN_MS));
    while let Some(Report::Move(point)) = run.next().await {
        idea.set(Some(point));
    }
    pause.await;
    idea.take()
}

/// Who has which colour, and whose turn it is.
#[component]
pub fn Seats(names: [String; 2], active: Option<Stone>) -> Element {
    rsx! {
        ul { class: "gomoku-seats",
            for (stone, name) in Stone::BOTH.into_iter().zip(names) {
                li { aria_current: "{active == Some(stone)}",
                    i { class: ["stone black", "stone white"][stone as usize], role: "img", aria_label: words::colour(stone) }
                    bdi { "{name}" }
                }
            }
        }
    }
}

fn status(sheet: &Sheet) -> String {
    let (game, own) = (&sheet.game, sheet.own());
    match (game.outcome(), own) {
        (Some(outcome), _) => words::outcome(outcome, own),
        (None, Some(own)) if own == game.turn() => msg::gomoku_your_move().into(),
        (None, Some(_)) => msg::gomoku_thinking().into(),
        (None, None) => msg::gomoku_to_move(words::colour(game.turn())),
    }
}

pub fn last_move(game: &Game) -> Option<String> {
    Some(msg::gomoku_played(words::colour(!game.turn()), &game.moves().last()?.to_string()))
}

#[component]
fn Table(session: ReadSignal<Session>) -> Element {
    let turn =
        use_memo(move || session.with(|it| (it.sheet.game.clone(), it.sheet.player(it.sheet.game.turn()).clone())));
    let (mut ask, aim, mut idea) = (use_signal(|| None), use_signal(|| None), use_signal(|| None));
    // These hold for one position.
    let (mut remark, mut wants_hint, mut has_failed) =
        (use_signal(|| None::<String>), use_signal(|| false), use_signal(|| false));
    let mut advice = use_signal(|| None);
    let mut engine = use_resource(move || async move {
        let (game, mover) = turn();
        [advice, idea].iter_mut().for_each(|it| it.set(None));
        [wants_hint, has_failed].iter_mut().for_each(|it| it.set(false));
        remark.set(None);
        ask.write().take_if(|ask| *ask == Ask::Resign && game.outcome().is_some());
        if let (Player::Engine(level), None) = (&mover, game.outcome()) {
            // The engine at the other end is about to answer, and two answers might differ.
            if session.peek().origin == Origin::Elsewhere {
                sleep(3 * Level::MAX_THINKING_MS).await;
            }
            let played = think(game, *level, idea).await.map(|point| session::play(&mover, point));
            has_failed.set(played != Some(Ok(())));
        }
    });
    use_resource(move || async move {
        if wants_hint() {
            let game = turn.peek().0.clone();
            match Run::start(game, Task::Hint).last().await {
                Some(Report::Move(point)) => {
                    advice.set(Some(point));
                    remark.set(Some(msg::gomoku_try(&point.to_string())));
                    session::note_hint();
                }
                _ => remark.set(Some(msg::gomoku_engine_failed().into())),
            }
            wants_hint.set(false);
        }
    });

    let Session { sheet, result, .. } = session();
    let is_over = sheet.game.outcome().is_some();
    use_awake(!is_over && !sheet.game.moves().is_empty());
    let is_open = !is_over && turn.read().1 == Player::Person;
    let play = move |point| remark.set(session::play(&Player::Person, point).err().map(words::refusal));
    use_keys(move |key| {
        match key.as_str() {
            "u" | "U" => session::undo(),
            "?" if is_open => wants_hint.set(true),
            _ => return false,
        }
        true
    });
    let puzzles = STUDY.read().as_ref().and_then(|study| match study.stage {
        Stage::Done(puzzles @ 1..) if is_over && study.game == sheet.game => Some(puzzles as u64),
        _ => None,
    });
    let scene =
        Scene { game: sheet.game.clone(), has_numbers: GOMOKU_NUMBERS.is_on(), advice: advice(), ..Scene::default() };
    let close = move |()| ask.set(None);
    rsx! {
        div { class: "stage gomoku",
            div { class: "stage-head",
                div { class: "titles", h1 { {msg::gomoku()} } p { b { {words::rule(sheet.game.rule())} } } }
                Seats { names: Stone::BOTH.map(|stone| words::player(&sheet, stone)), active: (!is_over).then(|| sheet.game.turn()) }
            }
            BoardView { scene, is_open, aim, onplay: play }
            div { class: "stage-panel",
                FirstRun { game: "gomoku", text: msg::gomoku_first_run() }
                div { class: if is_over { "gomoku-status over" } else { "gomoku-status" }, role: "status", "data-testid": "gomoku-status",
                    strong { if has_failed() { {msg::gomoku_engine_failed()} } else { {status(&sheet)} } }
                    if let Some(count) = puzzles {
                        Link { to: Route::GomokuPuzzles, {msg::gomoku_new_puzzles(count)} }
                    } else {
                        span { {remark().or_else(|| last_move(&sheet.game))} }
                    }
                }
                div { class: "transport",
                    button { class: "button", disabled: sheet.undo_to().is_none(), onclick: |_| session::undo(), Icon { glyph: Glyph::UNDO } {msg::undo()} }
                    if let Some(name) = result {
                        button { class: "button primary", onclick: |_| session::rematch(), Icon { glyph: Glyph::SWAP } {msg::gomoku_rematch()} }
                        Link { class: "button", to: review_route(state::username().as_deref(), &name), Icon { glyph: Glyph::CHART } {msg::gomoku_review()} }
                    } else {
                        if let Some(point) = aim() {
                            PlaceButton { point, onplay: play }
                        } else if has_failed() {
                            button { class: "button primary", onclick: move |_| engine.restart(), {msg::try_again()} }
                        } else if is_open {
                            button { class: "button", aria_busy: "{wants_hint}", onclick: move |_| wants_hint.set(true), Icon { glyph: Glyph::BULB } {msg::gomoku_hint()} }
                        } else {
                            button {
                                class: "button",
                                disabled: idea().is_none(),
                                onclick: move |_| idea.take().into_iter().for_each(|point| _ = session::play(&turn().1, point)),
                                Icon { glyph: Glyph::STEP }
                                {msg::gomoku_move_now()}
                            }
                        }
                        button { class: "button", disabled: sheet.undo_to().is_none(), onclick: move |_| ask.set(Some(Ask::Resign)), Icon { glyph: Glyph::FLAG } {msg::gomoku_resign()} }
                    }
                }
                div { class: "extras",
                    button { class: "button quiet", onclick: move |_| ask.set(Some(Ask::NewGame)), Icon { glyph: Glyph::PLUS } {msg::gomoku_new()} }
                    Link { class: "button quiet", to: Route::GomokuOnline, Icon { glyph: Glyph::GLOBE } {msg::online_short()} }
                    Link { class: "button quiet", to: Route::GomokuGames, Icon { glyph: Glyph::LIST } {msg::gomoku_games()} }
                    Link { class: "button quiet", to: Route::GomokuPuzzles, Icon { glyph: Glyph::TARGET } {msg::gomoku_puzzles()} }
                    button { class: "button quiet", onclick: move |_| ask.set(Some(Ask::Options)), Icon { glyph: Glyph::SETTINGS } {msg::gomoku_options()} }
                }
                p { class: "keys", id: "gomoku-keys", {msg::gomoku_keys()} " " {msg::gomoku_play_keys()} }
            }
            match ask() {
                Some(Ask::NewGame) => rsx! { NewGame { onclose: close } },
                Some(Ask::Options) => rsx! { BoardOptions { onclose: close } },
                Some(Ask::Resign) => rsx! { Resign { loser: sheet.resigner(), onresign: |()| session::resign(), onclose: close } },
                None => rsx! {},
            }
        }
    }
}

#[component]
pub fn Resign(loser: Stone, onresign: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    let resign = move |_| {
        onresign(());
        onclose(());
    };
    rsx! {
        Dialog { title: msg::gomoku_resign_as(words::colour(loser)), onclose,
            div { class: "actions",
                button { class: "button primary", onclick: resign, {msg::gomoku_resign()} }
                button { class: "button", onclick: move |_| onclose(()), {msg::gomoku_play_on()} }
            }
        }
    }
}
