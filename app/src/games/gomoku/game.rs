//! All that the rest of the app knows about Gomoku.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_gomoku::record::{self, PUZZLE, RESULT, STUDY};

use super::msg;
use super::routes::{Route, review_route, study_route};
use super::screens::correspondence::{self, GomokuCorrespondence};
use super::screens::games::GomokuGames;
use super::screens::online::{GomokuInvite, GomokuOnline, GomokuPlayer, GomokuRatings, GomokuWatch};
use super::screens::play::Gomoku;
use super::screens::puzzle::GomokuPuzzle;
use super::screens::puzzles::GomokuPuzzles;
use super::screens::review::{GomokuReview, OwnGomokuReview};
use super::screens::study::{self, GomokuAnalysis, StudyOpener};
use super::screens::thumbnail::thumbnail;
use super::screens::{card, import, online, preferences, statistics, words};
use crate::kit::game::Game;
use crate::kit::together::Together;

pub const GAME: Game = Game {
    kind: RESULT.id,
    title: msg::gomoku,
    routes: Route::PATTERNS,
    screen: |address| Route::parse(address).map(screen),
    card: || rsx! { card::Card {} },
    banner: None,
    help: || {
        vec![msg::gomoku_help_goal(), msg::gomoku_help_threats(), msg::gomoku_help_moving(), msg::gomoku_help_others()]
    },
    preferences: preferences::ALL,
    workers: &["gomoku", "gomoku-text"],
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::times_played,
    endings: &["psq", "sgf"],
    open_file: import::open_file,
    thumbnail: |body| {
        let game = record::decode(body).map(|it| it.game).or_else(|_| record::decode_puzzle(body).map(|it| it.game));
        let end_of_study = || record::decode_study(body).ok().and_then(|it| it.game_at(&it.line_through(&[])).ok());
        Some(thumbnail(&game.ok().or_else(end_of_study)?))
    },
    record_title: Some(words::record_title),
    open: |owner, key| match key.kind.as_str() {
        kind if kind == RESULT.id => review_route(owner, &key.name),
        kind if kind == PUZZLE.id => Route::GomokuPuzzle { id: key.name.as_str().into() }.into(),
        kind if kind == STUDY.id => study_route(owner, &key.name),
        _ => Route::GomokuGames.into(),
    },
    resume: online::resume,
    // Every move is saved as it is made.
    pause: || {},
    logout_warning: || online::is_any_tab_playing().then(msg::log_out_live_game),
    together: Some(Together::Correspondence(correspondence::CORRESPONDENCE)),
    editors: &[&study::EDITOR],
};

fn screen(route: Route) -> Element {
    match route {
        Route::Gomoku => rsx! { Gomoku {} },
        Route::GomokuOnline => rsx! { GomokuOnline {} },
        Route::GomokuInvite { room } => rsx! { GomokuInvite { room } },
        Route::GomokuWatch { room } => rsx! { GomokuWatch { room } },
        Route::GomokuCorrespondence { game } => {
            rsx! { for game in [game] { GomokuCorrespondence { key: "{game}", game: game.clone() } } }
        }
        Route::GomokuRatings => rsx! { GomokuRatings {} },
        Route::GomokuPlayer { user } => rsx! { GomokuPlayer { user } },
        Route::GomokuGames => rsx! { GomokuGames {} },
        Route::GomokuReview { user, name } => rsx! { GomokuReview { user, name } },
        Route::OwnGomokuReview { name } => rsx! { OwnGomokuReview { name } },
        Route::GomokuAnalysis => rsx! { GomokuAnalysis {} },
        Route::GomokuStudy { user, name } => rsx! { StudyOpener { user: user.0, name: name.0 } },
        Route::OwnGomokuStudy { name } => rsx! { StudyOpener { name: name.0 } },
        Route::GomokuPuzzles => rsx! { GomokuPuzzles {} },
        Route::GomokuPuzzle { id } => rsx! { GomokuPuzzle { id } },
    }
}
