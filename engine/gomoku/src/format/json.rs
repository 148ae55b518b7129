//! A game as JSON, which is how records and messages hold it. Reading a game plays its moves, so an illegal game cannot
//! be read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tessera_core::text::narrow;

use super::{FileError, moves};
use crate::{Game, Outcome, Rule, Size};

#[derive(Serialize, Deserialize)]
struct GameJson {
    rule: Rule,
    #[serde(default, skip_serializing_if = "Size::is_standard")]
    size: Size,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening: Option<String>,
    moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    end: Option<Outcome>,
}

impl GameJson {
    fn replay(self) -> Result<Game, FileError> {
        let mut game =
            moves::play_all(Game::on_board(self.rule, self.size), &self.moves.chars().map(narrow).collect::<String>())?;
        if let Some(text) = &self.opening {
            game = game.with_opening_text(text).ok_or(FileError::Opening)?;
        }
        if let Some(claimed) = self.end {
            // This is refused if the moves have ended the game already. The claim must then match that ending.
            let _ = game.concede(claimed);
            if game.outcome() != Some(claimed) {
                return Err(FileError::Result);
            }
        }
        Ok(game)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        GameJson {
            rule: self.rule(),
            size: self.size(),
            opening: self.opening_text(),
            moves: moves::write(self.moves()),
            end: self.outcome(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GameJson::deserialize(deserializer)?.replay().map_err(D::Error::custom)
    }
}

/// This form also holds a set-up position, which no stored game has. It is for serde's `with`.
pub mod with_set_up {
    use super::*;
    use crate::{Board, Point, Stone};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum AnyGame {
        SetUp { rule: Rule, size: Size, stones: Vec<(Point, Stone)>, turn: Stone, moves: String },
        Plain(Game),
    }

    pub fn serialize<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
        if !game.is_set_up() {
            return game.serialize(serializer);
        }
        let (stones, moves) = (game.set_up_stones().collect(), moves::write(game.moves()));
        AnyGame::SetUp { rule: game.rule(), size: game.size(), stones, turn: game.colour_at(0), moves }
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        match AnyGame::deserialize(deserializer)? {
            AnyGame::Plain(game) => Ok(game),
            AnyGame::SetUp { rule, size, stones, turn, moves } => {
                let mut board = Board::new(size);
                for (point, stone) in stones.into_iter().filter(|it| size.contains(it.0)) {
                    board.set(point, Some(stone));
                }
                moves::play_all(Game::set_up(rule, board, turn), &moves).map_err(D::Error::custom)
            }
        }
    }
}
