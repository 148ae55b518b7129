//! The addresses of Gomoku.

use crate::kit::model::address::Address;
use crate::kit::model::routes::routes;

routes! {
    pub enum Route {
        Gomoku = Board "/gomoku",
        GomokuOnline = Board "/gomoku/online",
        GomokuInvite { room } = Page "/gomoku/online/:room",
        GomokuWatch { room } = Page "/gomoku/watch/:room",
        GomokuCorrespondence { game } = Board "/gomoku/correspondence/:game",
        GomokuRatings = Page "/gomoku/ratings",
        GomokuPlayer { user } = Page "/gomoku/ratings/:user",
        GomokuGames = Page "/gomoku/games",
        GomokuReview { user, name } = Board "/gomoku/review/:user/:name",
        OwnGomokuReview { name } = Board "/gomoku/review/:name",
        GomokuAnalysis = Page "/gomoku/analysis",
        GomokuStudy { user, name } = Page "/gomoku/study/:user/:name",
        OwnGomokuStudy { name } = Page "/gomoku/study/:name",
        GomokuPuzzles = Page "/gomoku/puzzles",
        GomokuPuzzle { id } = Board "/gomoku/puzzles/:id",
    }
}

/// Returns the address of a game's review. A guest's game has no owner.
pub fn review_route(owner: Option<&str>, name: &str) -> Address {
    match owner {
        Some(owner) => Route::GomokuReview { user: owner.into(), name: name.into() }.into(),
        None => Route::OwnGomokuReview { name: name.into() }.into(),
    }
}

pub fn study_route(owner: Option<&str>, name: &str) -> Address {
    match owner {
        Some(owner) => Route::GomokuStudy { user: owner.into(), name: name.into() }.into(),
        None => Route::OwnGomokuStudy { name: name.into() }.into(),
    }
}

pub fn correspondence_route(game: &str) -> Address {
    Route::GomokuCorrespondence { game: game.into() }.into()
}
