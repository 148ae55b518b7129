//! Short ways to write the games and records that the models' tests need.

use tessera_core::Millis;
use tessera_core::record::Visibility;
use tessera_gomoku::format::moves;
use tessera_gomoku::record::{self, IN_PROGRESS, Player, RESULT, StoredGame};
use tessera_gomoku::review::{Mark, Verdict};
use tessera_gomoku::{Game, Level, Point, Rule};

use super::saved_games::SavedGame;
use crate::kit::model::listing::Entry;

pub const TWO_PEOPLE: [Player; 2] = [Player::Person, Player::Person];
pub const BLACK_WINS: &str = "h8a1i8a2j8a3k8a4l8";
/// White leaves a three alone at move 6, and Black misses the win at move 7 before finding it.
pub const FLAWED: &str = "c3d4d3e5e3n14a15l14o1a8f3g3b3";

pub fn point(name: &str) -> Point {
    Point::named(name).unwrap()
}

pub fn game(text: &str) -> Game {
    moves::read(text, Rule::Freestyle).unwrap()
}

pub fn level(number: u8) -> Level {
    Level::try_from(number).unwrap()
}

pub fn black_against(engine_level: u8) -> [Player; 2] {
    [Player::Person, Player::Engine(level(engine_level))]
}

pub fn white_against(engine_level: u8) -> [Player; 2] {
    [Player::Engine(level(engine_level)), Player::Person]
}

pub fn sheet(text: &str, players: [Player; 2]) -> StoredGame {
    let game = game(text);
    StoredGame { id: "saved".into(), steps: game.moves().len() as u32, game, players, helped: false }
}

/// Makes the record of a game, which is a result if the game is over.
pub fn saved(sheet: StoredGame, time: Millis) -> SavedGame {
    let kind = if sheet.game.outcome().is_some() { RESULT.id } else { IN_PROGRESS.id };
    let entry = Entry::example(kind, &format!("record {time}"), record::encode(&sheet), time, Visibility::Private);
    SavedGame { entry, heading: sheet, has_diverged: false }
}

/// Makes verdicts on [`FLAWED`] that mark its two errors, from the last position back as the engine reports them.
pub fn verdicts_on_flawed() -> Vec<Verdict> {
    let verdict = |ply| {
        let plain = Verdict { ply, score: 0, line: vec![point("h8")], win_in: None, mark: None };
        match ply {
            5 => Verdict { line: vec![point("f3")], mark: Some(Mark::Blunder), ..plain },
            6 => {
                let line = ["f3", "g3", "b3"].map(point).to_vec();
                Verdict { line, score: 5_000, win_in: Some(2), mark: Some(Mark::MissedWin), ..plain }
            }
            13 => Verdict { line: Vec::new(), ..plain },
            _ => plain,
        }
    };
    (0..=13).rev().map(verdict).collect()
}
