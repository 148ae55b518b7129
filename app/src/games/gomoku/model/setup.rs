//! The choices that set up a game on this device.

use tessera_core::json::to_json;
use tessera_gomoku::record::Player;
use tessera_gomoku::{Game, Level, Rule, Stone};

const DEFAULT_LEVEL: u8 = 2;

fn default_level() -> Level {
    Level::try_from(DEFAULT_LEVEL).unwrap_or(Level::STRONGEST)
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameSetup {
    pub rule: Rule,
    /// Black comes first.
    pub players: [Player; 2],
}

impl GameSetup {
    /// A missing or unreadable text gives the setup for a newcomer.
    pub fn from_stored(json: Option<&str>) -> Self {
        match json.and_then(|json| serde_json::from_str(json).ok()) {
            Some((rule, players)) => Self { rule, players },
            None => Self { rule: Rule::default(), players: [Player::Person, Player::Engine(default_level())] },
        }
    }

    pub fn to_stored(&self) -> String {
        to_json(&(self.rule, &self.players))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct NewGameForm {
    pub rule: Rule,
    pub is_against_engine: bool,
    pub level: Level,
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
            rule: last.rule,
            is_against_engine: last_level.is_some() || taken_over.is_some(),
            level: last_level.unwrap_or_else(default_level),
            own_colour: taken_over.map_or(last_colour, Game::turn),
        }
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
    fn the_stored_text_keeps_its_format_and_a_broken_one_gives_the_default() {
        let (setup, text) =
            (GameSetup { rule: Rule::Renju, players: white_against(5) }, r#"["renju",[{"engine":5},"person"]]"#);
        assert_eq!(setup.to_stored(), text);
        assert_eq!(GameSetup::from_stored(Some(text)), setup);
        for broken in [None, Some("["), Some(r#"["renju",[{"engine":9},"person"]]"#)] {
            assert_eq!(GameSetup::from_stored(broken), GameSetup { rule: Rule::Freestyle, players: black_against(2) });
        }
    }

    #[test]
    fn an_untouched_form_repeats_the_last_setup() {
        for players in [TWO_PEOPLE, black_against(7), white_against(1)] {
            let form = NewGameForm::new(&GameSetup { rule: Rule::Exact, players: players.clone() }, None);
            assert_eq!((form.rule, form.players()), (Rule::Exact, players));
        }
    }

    #[test]
    fn a_player_who_takes_over_has_the_move_against_the_engine() {
        let last = GameSetup { rule: Rule::Freestyle, players: TWO_PEOPLE };
        assert_eq!(NewGameForm::new(&last, Some(&game("h8"))).players(), white_against(2));
    }
}
