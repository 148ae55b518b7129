//! Going through a game with the coach: one's own, or anyone's public one.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self as gomoku, RESULT, Sheet};
use tessera_gomoku::review::{Mark, Verdict};
use tessera_gomoku::search::score::is_decided;
use tessera_gomoku::{Game, Stone};

use super::board::BoardView;
use super::coach::{self, STUDY, Stage};
use super::files::Export;
use super::graph::Graph;
use super::keys::use_keys;
use super::options::NewGame;
use super::paint::Scene;
use super::play::Seats;
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{Route, review_route};
use crate::games::gomoku::screens::preferences::GOMOKU_NUMBERS;
use crate::kit::model::address::Segment;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::share::share;
use crate::kit::session::state;
use crate::kit::text::number;
use crate::kit::ui::{DeadEnd, Glyph, Icon, IconButton, go, use_title};

#[component]
pub fn GomokuReview(user: Segment, name: Segment) -> Element {
    opened(Some(user.0), name.0)
}

#[component]
pub fn OwnGomokuReview(name: Segment) -> Element {
    opened(None, name.0)
}

fn opened(user: Option<String>, name: String) -> Element {
    use_title(msg::gomoku_review());
    let show = |found: Found| Ok(rsx! { Review { sheet: gomoku::decode(&found.body)?, found } });
    let failed = |hint| {
        rsx! { DeadEnd { game: "gomoku", title: msg::gomoku_review_failed(), hint, to: Route::GomokuGames, link: msg::gomoku_games() } }
    };
    rsx! { Opened { kind: RESULT.id, user, name, show, failed } }
}

/// What happened at a move, and what the coach says to it.
fn comment(game: &Game, before: Option<&Verdict>, after: Option<&Verdict>) -> (String, String) {
    let Some(last) = game.moves().last() else { return (msg::gomoku_first_position().into(), String::new()) };
    let played = format!(
        "{}. {}",
        number(game.moves().len()),
        msg::gomoku_played(words::colour(!game.turn()), &last.to_string())
    );
    if let Some((verdict, mark, better)) = before.and_then(|it| Some((it, it.mark?, it.line.first()?.to_string()))) {
        return (
            played,
            match mark {
                Mark::Mistake => msg::gomoku_mistake(&better),
                Mark::Blunder => msg::gomoku_blunder(&better),
                Mark::MissedWin => msg::gomoku_missed_win(verdict.win_in.unwrap_or(0).into(), &better),
            },
        );
    }
    let standing = after.map(|verdict| {
        let leader = if verdict.blacks_share() >= 0.5 { Stone::Black } else { Stone::White };
        match verdict.win_in {
            Some(length) => msg::gomoku_wins_in(words::colour(leader), length.into()),
            None if is_decided(verdict.score) => msg::gomoku_forced_win(words::colour(leader)),
            None => msg::gomoku_chances(
                words::colour(leader),
                ((0.5 + (verdict.blacks_share() - 0.5).abs()) * 100.0).min(99.0) as u64,
            ),
        }
    });
    (played, game.outcome().map(|outcome| words::outcome(outcome, None)).or(standing).unwrap_or_default())
}

async fn practise(puzzle: Puzzle) {
    if coach::keep_puzzle(&puzzle).await {
        go(Route::GomokuPuzzle { id: puzzle.id().as_str().into() });
    }
}

#[component]
fn Review(found: ReadSignal<Found>, sheet: ReadSignal<Sheet>) -> Element {
    use_effect(move || coach::study(&sheet.read(), false));
    use_drop(coach::leave);
    let moves = sheet.read().game.moves().len();
    let (mut ply, mut shows_line, aim) = (use_signal(|| moves), use_signal(|| false), use_signal(|| None));
    let (mut is_taking_over, mut is_exporting) = (use_signal(|| false), use_signal(|| false));
    let mut seek = move |to: usize| {
        ply.set(to.min(moves));
        shows_line.set(false);
    };
    use_keys(move |key| {
        let to = [("ArrowLeft", ply().saturating_sub(1)), ("ArrowRight", ply() + 1), ("Home", 0), ("End", moves)];
        to.into_iter().find(|it| it.0 == key).map(|it| seek(it.1)).is_some()
    });

    let (study, whole) = (STUDY.read(), sheet.read());
    let study = study.as_ref().filter(|study| study.game == whole.game);
    let verdict = |ply: Option<usize>| study?.at(ply?);
    let (before, after) = (verdict(ply().checked_sub(1)), verdict(Some(ply())));
    // After an error the line to see is the one that was not played. Otherwise it is what should come next.
    let error = before.filter(|it| it.mark.is_some());
    let lesson = error.or(after).filter(|it| !it.line.is_empty());
    let here = if ply() == moves { whole.game.clone() } else { whole.game.after(ply()) };
    let (heading, remark) = comment(&here, before, after);
    let scene = match lesson.filter(|_| shows_line()) {
        Some(lesson) => Scene { game: here.after(lesson.ply), line: lesson.line.clone(), ..Scene::default() },
        None => Scene {
            game: here.after(ply()),
            has_numbers: GOMOKU_NUMBERS.is_on(),
            advice: error.and_then(|it| it.line.first().copied()),
            line: Vec::new(),
        },
    };
    let from = scene.game.clone();
    let errors: Vec<usize> = study
        .iter()
        .flat_map(|it| it.verdicts.iter().rev())
        .filter(|it| it.mark.is_some())
        .map(|it| it.ply + 1)
        .collect();
    let next_error = errors.iter().find(|&&it| it > ply()).or(errors.first()).copied();
    let puzzle = error.and_then(|it| Some(Puzzle { game: here.after(it.ply), length: it.win_in? }));
    let (owner, is_own) = found.with(|it| (it.user.clone().or_else(state::username), it.own.is_some()));
    let public_names = Stone::BOTH.map(|stone| words::public_player(&whole, stone, owner.as_deref()));
    let names = if is_own { Stone::BOTH.map(|stone| words::player(&whole, stone)) } else { public_names.clone() };
    rsx! {
        div { class: "stage gomoku gomoku-review",
            div { class: "stage-head",
                div { class: "titles", h1 { {msg::gomoku_review()} } p { b { {words::rule(whole.game.rule())} } } }
                Seats { names, active: None }
            }
            BoardView { scene, is_open: false, aim }
            div { class: "stage-panel",
                div { class: "gomoku-steps",
                    IconButton { glyph: Glyph::BACK, label: msg::gomoku_previous(), repeats: true, disabled: ply() == 0, onclick: move |()| seek(ply().saturating_sub(1)) }
                    Graph { verdicts: study.map(|it| it.verdicts.clone()).unwrap_or_default(), moves, ply: ply(), onseek: seek }
                    IconButton { glyph: Glyph::FORWARD, label: msg::gomoku_next(), repeats: true, disabled: ply() == moves, onclick: move |()| seek(ply() + 1) }
                }
                div { class: "gomoku-status", role: "status", "data-testid": "gomoku-status", aria_busy: "{study.is_none_or(|it| it.stage == Stage::Working)}",
                    strong { "{heading}" }
                    span { class: if error.is_some() { "error" },
                        match study.map(|it| it.stage) {
                            Some(Stage::Failed) => msg::gomoku_engine_failed().into(),
                            Some(Stage::Working) if before.is_none() => msg::gomoku_analysing().into(),
                            _ => remark,
                        }
                    }
                }
                div { class: "transport",
                    button { class: "button", disabled: next_error.is_none(), onclick: move |_| next_error.into_iter().for_each(&mut seek), Icon { glyph: Glyph::ALERT } {msg::gomoku_next_error()} }
                    button { class: "button", disabled: lesson.is_none(), aria_pressed: "{shows_line}", onclick: move |_| shows_line.toggle(),
                        Icon { glyph: Glyph::BULB }
                        if error.is_some() { {msg::gomoku_better_line()} } else { {msg::gomoku_best_line()} }
                    }
                }
                div { class: "extras",
                    button { class: "button quiet", disabled: from.outcome().is_some(), onclick: move |_| is_taking_over.set(true), Icon { glyph: Glyph::PLAY } {msg::gomoku_take_over()} }
                    button { class: "button quiet", disabled: puzzle.is_none(), onclick: move |_| _ = puzzle.clone().map(|it| spawn_forever(practise(it))), Icon { glyph: Glyph::TARGET } {msg::gomoku_practise()} }
                    button { class: "button quiet", onclick: move |_| is_exporting.set(true), Icon { glyph: Glyph::DOWNLOAD } {msg::export_this()} }
                    Link { class: "button quiet", to: Route::GomokuGames, Icon { glyph: Glyph::LIST } {msg::gomoku_games()} }
                }
                p { class: "keys", id: "gomoku-keys", {msg::gomoku_review_keys()} }
            }
            if is_taking_over() {
                NewGame { from: from.clone(), onclose: move |()| is_taking_over.set(false) }
            }
            if is_exporting() {
                Export { game: whole.game.clone(), names: public_names, onshare: move |()| _ = spawn_forever(share(found(), review_route)), onclose: move |()| is_exporting.set(false) }
            }
        }
    }
}
