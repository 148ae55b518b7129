//! A transcript is what a file says about a game. Replaying it makes the game, in the same way for every format.

use tessera_core::text::excerpt;

use super::rule_names::{Meaning, meaning_of};
use super::{FileError, GameFile, Imported, MoveError, Warning, clean_name, play};
use crate::{Game, Outcome, Point, Refusal, Rule, Size, Stone};

pub struct WrittenMove {
    /// This is the move as the file has it.
    pub text: String,
    pub point: Result<Point, MoveError>,
    /// Some formats say whose move it is.
    pub stone: Option<Stone>,
}

#[derive(Clone, Copy, Default)]
pub enum Ending {
    #[default]
    NotStated,
    Stated(Outcome),
    /// Somebody has won. If the moves do not show it, the loser is the player who failed to make a legal move.
    Decided,
}

#[derive(Default)]
pub struct Transcript {
    pub names: [String; 2],
    pub size: Size,
    pub stated_rule: Option<String>,
    /// This is the rule that is played where files like this one come from.
    pub usual_rule: Option<Rule>,
    /// This is a text as [`Game::opening_text`] writes it.
    pub opening: Option<String>,
    /// These stones are on the board before the first move. Their colours alternate, from Black.
    pub setup: Vec<Point>,
    pub moves: Vec<WrittenMove>,
    pub ending: Ending,
    pub warnings: Vec<Warning>,
}

impl Transcript {
    pub fn replay(mut self, chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
        let mut game = Game::on_board(self.settle_rule(chosen_rule)?, self.size);
        for &point in &self.setup {
            game.play(point).map_err(|_| FileError::Setup)?;
        }
        self.play_moves(&mut game)?;
        if let Some(text) = &self.opening {
            match game.with_opening_text(text) {
                Some(opened) => game = opened,
                None => self.warnings.push(Warning::Unread(excerpt(text))),
            }
        }
        self.end(&mut game);
        let names = self.names.map(|name| clean_name(&name));
        if names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            self.warnings.push(Warning::DamagedName);
        }
        Ok(Imported { file: GameFile { game, names }, warnings: self.warnings })
    }

    pub fn settle_rule(&mut self, chosen_rule: Option<Rule>) -> Result<Rule, FileError> {
        let used = chosen_rule.or(self.usual_rule).unwrap_or_default();
        let Some(stated) = &self.stated_rule else { return Ok(used) };
        match meaning_of(stated) {
            Meaning::Rule(rule) => Ok(rule),
            Meaning::Unknown if chosen_rule.is_none() => Err(FileError::UnknownRule(excerpt(stated))),
            Meaning::Open | Meaning::Unknown => {
                self.warnings.push(Warning::RuleAssumed { stated: excerpt(stated), used });
                Ok(used)
            }
        }
    }

    fn play_moves(&mut self, game: &mut Game) -> Result<(), FileError> {
        let may_end_in_foul = match self.ending {
            Ending::NotStated => false,
            Ending::Stated(outcome) => outcome.winner() == Some(Stone::White),
            Ending::Decided => true,
        };
        for (index, written) in self.moves.iter().enumerate() {
            let is_in_turn = written.stone.is_none_or(|stone| stone == game.turn()) || game.outcome().is_some();
            let point = if is_in_turn { written.point } else { Err(Refusal::OutOfTurn.into()) };
            // Other programs let Black play a forbidden move, which loses the game.
            if may_end_in_foul
                && index + 1 == self.moves.len()
                && let Ok(point) = point
                && let Err(Refusal::Forbidden(foul)) = game.check(point)
            {
                self.warnings.push(Warning::LostByFoul { point, foul });
                self.ending = Ending::Stated(Outcome::Forfeit(Stone::White));
            } else {
                play(game, &written.text, point)?;
            }
        }
        Ok(())
    }

    fn end(&mut self, game: &mut Game) {
        let outcome = match self.ending {
            Ending::NotStated => return,
            Ending::Stated(outcome) => outcome,
            Ending::Decided => game.outcome().unwrap_or(Outcome::Forfeit(!game.turn())),
        };
        // Conceding is refused if the moves have ended the game already.
        if game.concede(outcome).is_err() && game.outcome().and_then(Outcome::winner) != outcome.winner() {
            self.warnings.push(Warning::OtherResult);
        }
    }
}
