//! The choices that set up a game on this device.

use serde::{Deserialize, Serialize};
use tessera_core::json::to_json;
use tessera_gomoku::opening::OpeningRule;
use tessera_gomoku::record::Player;
use tessera_gomoku::{Game, Level, Rule, Size, Stone};

const DEFAULT_LEVEL: u8 = 2;

fn default_level() -> Level {
    Level::try_from(DEFAULT_LEVEL).unwrap_or(Level::STRONGEST)
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameSetup {
    /// The game has not begun.
    pub game: Game,
    /// The player who opens comes first.
    pub players: [Player; 2],
}

#[derive(Serialize, Deserialize)]
struct StoredSetup(Rule, [Player; 2], #[serde(default)] Size, #[serde(default)] OpeningRule);

impl GameSetup {
    /// A missing or unreadable text gives the setup for a newcomer.
    pub fn from_stored(json: Option<&str>) -> Self {
        match json.and_then(|json| serde_json::from_str(json).ok()) {
            Some(StoredSetup(rule, players, size, opening)) => {
                Self { game: Game::opened_by(opening, rule, size), players }
            }
            None => Self { game: Game::default(), players: [Player::Person, Player::Engine(default_level())] },
        }
    }

    pub fn to_stored(&self) -> String {
        to_json(&StoredSetup(self.game.rule(), self.players.clone(), self.game.size(), self.game.opening_rule()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct NewGameForm {
    pub rule: Rule,
    pub opening: OpeningRule,
    pub size: Size,
    pub is_against_engine: bool,
    pub level: Level,
    /// Under an opening rule that lets colours change, this is only the colour at the start.
    pub own_colour: Stone,
}

impl NewGameForm {
    /// The form repeats the last setup. A player who takes over a position is offered the move, against the engine.
    pub fn new(last: &GameSetup, taken_over: Option<&Game>) -> Self {
        let last_level = last.players.iter().find_map(|player| match player {
            Player::Engine(level) => Some(*level),
            _ => None,
        });
        let last_colour = if last.players[0] == Player::Person { Stone::Black } else { Stone::White };
        Self {
            rule: last.game.rule(),
            opening: taken_over.unwrap_or(&last.game).opening_rule(),
            size: last.game.size(),
            is_against_engine: last_level.is_some() || taken_over.is_some(),
            level: last_level.unwrap_or_else(default_level),
            own_colour: taken_over.map_or(last_colour, Game::turn),
        }
    }

    /// An opening rule that is not played with the new rule set gives way to the free opening.
    pub fn choose_rule(&mut self, rule: Rule) {
        self.rule = rule;
        if !OpeningRule::usual_with(rule).contains(&self.opening) {
            self.opening = OpeningRule::Free;
        }
    }

    pub fn game(&self) -> Game {
        Game::opened_by(self.opening, self.rule, self.size)
    }

    pub fn players(&self) -> [Player; 2] {
        let is_engine = |stone| self.is_against_engine && stone != self.own_colour;
        Stone::BOTH.map(|stone| if is_engine(stone) { Player::Engine(self.level) } else { Player::Person })
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn a_stored_text_of_any_age_is_read_and_a_broken_one_gives_the_default() {
        let (setup, text) = (
            GameSetup { game: Game::new(Rule::Renju), players: white_against(5) },
            r#"["renju",[{"engine":5},"person"]]"#,
        );
        let other = GameSetup { game: Game::opened_by(OpeningRule::Pro, Rule::Exact, Size::LARGEST), ..setup.clone() };
        assert_eq!(GameSetup::from_stored(Some(&other.to_stored())), other);
        assert_eq!(GameSetup::from_stored(Some(text)), setup);
        for broken in [None, Some("["), Some(r#"["renju",[{"engine":9},"person"]]"#)] {
            assert_eq!(
                GameSetup::from_stored(broken),
                GameSetup { game: Game::new(Rule::Freestyle), players: black_against(2) }
            );
        }
    }

    #[test]
    fn an_untouched_form_repeats_the_last_setup() {
        for players in [TWO_PEOPLE, black_against(7), white_against(1)] {
            let form = NewGameForm::new(&GameSetup { game: Game::new(Rule::Exact), players: players.clone() }, None);
            assert_eq!((form.rule, form.players()), (Rule::Exact, players));
        }
    }

    #[test]
    fn an_opening_rule_stays_only_with_a_rule_set_that_it_is_played_with() {
        let game = Game::opened_by(OpeningRule::Swap2, Rule::Exact, Size::LARGEST);
        let mut form = NewGameForm::new(&GameSetup { game: game.clone(), players: TWO_PEOPLE }, None);
        assert_eq!(form.game(), game);
        form.choose_rule(Rule::Freestyle);
        assert_eq!(form.opening, OpeningRule::Swap2);
        form.choose_rule(Rule::Renju);
        assert_eq!(form.game(), Game::on_board(Rule::Renju, Size::LARGEST));
    }

    #[test]
    fn a_player_who_takes_over_has_the_move_against_the_engine() {
        let last = GameSetup { game: Game::new(Rule::Freestyle), players: TWO_PEOPLE };
        assert_eq!(NewGameForm::new(&last, Some(&game("h8"))).players(), white_against(2));
    }
}
