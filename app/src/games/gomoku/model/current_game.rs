//! The game that is being played on this device. It outlives its screen, every change to it is saved, and it follows
//! the records when another tab or device plays on.

use tessera_gomoku::opening::Step;
use tessera_gomoku::record::{self, Player, StoredGame};
use tessera_gomoku::{Game, Outcome, Refusal};

use super::saved_games::{SavedGame, SavedGames};
use super::setup::GameSetup;
use super::sound::GameSound;
use crate::kit::model::Model;

#[derive(Clone, PartialEq)]
pub struct OpenGame {
    pub sheet: StoredGame,
    /// A finished game has a result record of this name.
    pub result_name: Option<String>,
    /// Another tab or device made the latest change, and is probably still playing.
    pub was_changed_elsewhere: bool,
}

/// An event that may begin another game brings a random `new_id` for it.
pub enum Event {
    /// The saved games have been read, or have changed.
    RecordsRead {
        game_to_continue: Option<SavedGame>,
        /// This is the value that [`Effect::RememberEmptyBoard`] last stored for the tab.
        wants_empty_board: bool,
        last_setup: GameSetup,
        new_id: String,
    },
    /// This answers [`Effect::FindSuccessor`].
    SuccessorFound {
        of: Box<StoredGame>,
        successor: SavedGame,
    },
    Continue(SavedGame),
    /// The game has moves already if the player takes over a position. The previous game stays among the records.
    Start {
        game: Game,
        players: [Player; 2],
        new_id: String,
    },
    Rematch {
        new_id: String,
    },
    Undo {
        new_id: String,
    },
    Resign,
    Deleted {
        game_id: String,
    },
}

#[derive(PartialEq)]
pub enum Effect {
    /// The saves that follow belong to another game, which goes on from the record if there is one.
    BeginSaving(Option<SavedGame>),
    SaveProgress(StoredGame),
    SaveResult {
        sheet: StoredGame,
        name: String,
    },
    Analyse(StoredGame),
    /// Looks for a record in which this game has gone on or ended elsewhere.
    FindSuccessor(StoredGame),
    RememberSetup(GameSetup),
    /// A new game has no record until a person moves. This note keeps a reload from bringing back an older game.
    RememberEmptyBoard(bool),
    Sound(GameSound),
}

#[derive(Default)]
pub struct CurrentGame {
    /// No game is open until the records have told whether there is one to continue.
    open: Option<OpenGame>,
    /// The game with this id was set up only because there was none to continue.
    placeholder_id: Option<String>,
}

/// A game in which no person has moved yet is not worth a record.
fn has_begun(sheet: &StoredGame) -> bool {
    sheet.helped || sheet.undo_to().is_some()
}

/// Saves and analyses a game if it is over, and returns the name of its result. The name follows from the body, so that
/// saving twice, or on two devices, makes one record.
fn finish(sheet: &StoredGame, effects: &mut Vec<Effect>) -> Option<String> {
    sheet.game.outcome()?;
    let name = format!("{:016x}", record::encode(sheet).fingerprint().0);
    effects.push(Effect::SaveResult { sheet: sheet.clone(), name: name.clone() });
    effects.push(Effect::Analyse(sheet.clone()));
    Some(name)
}

impl Model for CurrentGame {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::RecordsRead { game_to_continue, wants_empty_board, last_setup, new_id } => {
                self.follow_records(game_to_continue.filter(|_| !wants_empty_board), last_setup, new_id)
            }
            Event::SuccessorFound { of, successor } if self.sheet() == Some(&of) => self.open_saved(successor, true),
            Event::SuccessorFound { .. } => Vec::new(),
            Event::Continue(saved) => self.open_saved(saved, false),
            Event::Start { game, players, new_id } => self.start(game, players, new_id),
            Event::Rematch { new_id } => match self.sheet().cloned() {
                Some(sheet) if sheet.game.outcome().is_some() => {
                    let [first, second] = sheet.first_and_second();
                    self.start(sheet.game.restarted(), [second, first], new_id)
                }
                _ => Vec::new(),
            },
            Event::Undo { new_id } => self.undo(new_id),
            Event::Resign => {
                self.change(|sheet| sheet.game.concede(Outcome::Resignation(!sheet.resigner()))).unwrap_or_default()
            }
            Event::Deleted { game_id } => {
                self.open.take_if(|open| open.sheet.id == game_id);
                Vec::new()
            }
        }
    }
}

impl CurrentGame {
    pub fn open(&self) -> Option<&OpenGame> {
        self.open.as_ref()
    }

    pub fn sheet(&self) -> Option<&StoredGame> {
        self.open.as_ref().map(|open| &open.sheet)
    }

    /// Tells whether the play screen would show a game that is under way.
    pub fn can_be_continued(&self, saved: Option<&SavedGames>) -> bool {
        match &self.open {
            Some(open) => open.result_name.is_none() && open.sheet.undo_to().is_some(),
            None => saved.is_some_and(|saved| saved.game_to_continue().is_some()),
        }
    }

    pub fn close_if_finished(&mut self) {
        self.open.take_if(|open| open.result_name.is_some());
    }

    pub(super) fn play(&mut self, mover: &Player, step: Step) -> Result<Vec<Effect>, Refusal> {
        self.change(|sheet| {
            if sheet.game.outcome().is_none() && sheet.player(sheet.game.actor()) != mover {
                return Err(Refusal::OutOfTurn);
            }
            sheet.take(step)
        })
    }

    /// Help with the very first move does not count.
    pub(super) fn note_help(&mut self) -> Vec<Effect> {
        match self.sheet() {
            Some(sheet) if !sheet.helped && !sheet.game.moves().is_empty() => {
                self.save(StoredGame { helped: true, ..sheet.clone() })
            }
            _ => Vec::new(),
        }
    }

    fn follow_records(&mut self, to_continue: Option<SavedGame>, setup: GameSetup, new_id: String) -> Vec<Effect> {
        let is_placeholder = |sheet: &StoredGame| !has_begun(sheet) && self.placeholder_id.as_ref() == Some(&sheet.id);
        match (&self.open, to_continue) {
            (None, Some(saved)) => self.open_saved(saved, false),
            (None, None) => {
                self.placeholder_id = Some(new_id.clone());
                self.open_empty_board(setup, new_id)
            }
            // Sync may bring a game only after the screen has opened.
            (Some(open), Some(saved)) if is_placeholder(&open.sheet) => self.open_saved(saved, true),
            (Some(OpenGame { sheet, result_name: None, .. }), _) => vec![Effect::FindSuccessor(sheet.clone())],
            (Some(_), _) => Vec::new(),
        }
    }

    fn open_saved(&mut self, saved: SavedGame, was_changed_elsewhere: bool) -> Vec<Effect> {
        let sheet = saved.heading.clone();
        let stored_result = saved.is_result().then(|| saved.entry.key.name.clone());
        let mut effects = vec![Effect::BeginSaving(Some(saved))];
        let result_name = stored_result.or_else(|| finish(&sheet, &mut effects));
        self.show(OpenGame { sheet, result_name, was_changed_elsewhere }, effects)
    }

    fn open_empty_board(&mut self, setup: GameSetup, id: String) -> Vec<Effect> {
        let sheet =
            StoredGame { id, game: setup.game.clone(), players: setup.players.clone(), steps: 0, helped: false };
        self.open = Some(OpenGame { sheet, result_name: None, was_changed_elsewhere: false });
        vec![Effect::RememberSetup(setup), Effect::BeginSaving(None)]
    }

    fn start(&mut self, game: Game, players: [Player; 2], id: String) -> Vec<Effect> {
        if !game.moves().is_empty() {
            return self.save(StoredGame { id, game, players, steps: 0, helped: true });
        }
        let mut effects = self.open_empty_board(GameSetup { game, players }, id);
        effects.push(Effect::RememberEmptyBoard(true));
        effects
    }

    fn undo(&mut self, new_id: String) -> Vec<Effect> {
        let Some(mut sheet) = self.sheet().cloned() else { return Vec::new() };
        let Some(steps_kept) = sheet.undo_to() else { return Vec::new() };
        // A result never changes, so going back from one begins another game.
        if sheet.game.outcome().is_some() {
            sheet.id = new_id;
        }
        sheet.go_back_to(steps_kept);
        let mut effects = vec![Effect::Sound(GameSound::Undo)];
        effects.extend(self.save(StoredGame { helped: true, ..sheet }));
        effects
    }

    fn change(&mut self, apply: impl FnOnce(&mut StoredGame) -> Result<(), Refusal>) -> Result<Vec<Effect>, Refusal> {
        let mut sheet = self.sheet().cloned().ok_or(Refusal::Over)?;
        apply(&mut sheet)?;
        let mut effects = vec![Effect::Sound(GameSound::of_latest_change(&sheet))];
        effects.extend(self.save(sheet));
        Ok(effects)
    }

    fn save(&mut self, mut sheet: StoredGame) -> Vec<Effect> {
        sheet.steps = sheet.steps.saturating_add(1);
        let mut effects = Vec::new();
        if self.sheet().is_none_or(|before| before.id != sheet.id) {
            effects.push(Effect::BeginSaving(None));
        }
        let result_name = finish(&sheet, &mut effects);
        if result_name.is_none() && has_begun(&sheet) {
            effects.push(Effect::SaveProgress(sheet.clone()));
        }
        self.show(OpenGame { sheet, result_name, was_changed_elsewhere: false }, effects)
    }

    fn show(&mut self, open: OpenGame, mut effects: Vec<Effect>) -> Vec<Effect> {
        if has_begun(&open.sheet) {
            effects.push(Effect::RememberEmptyBoard(false));
        }
        self.open = Some(open);
        effects
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::{Rule, Stone};

    use super::super::testing::*;
    use super::*;

    fn records_read(game_to_continue: Option<StoredGame>, wants_empty_board: bool) -> Event {
        Event::RecordsRead {
            game_to_continue: game_to_continue.map(|sheet| saved(sheet, 1)),
            wants_empty_board,
            last_setup: GameSetup { game: Game::new(Rule::Renju), players: TWO_PEOPLE },
            new_id: "placeholder".into(),
        }
    }

    fn start(moves: &str, players: [Player; 2]) -> Event {
        Event::Start { game: game(moves), players, new_id: "started".into() }
    }

    fn continuing(moves: &str, players: [Player; 2]) -> CurrentGame {
        let mut current = CurrentGame::default();
        current.update(Event::Continue(saved(sheet(moves, players), 1)));
        current
    }

    fn shown(current: &CurrentGame) -> StoredGame {
        current.sheet().unwrap().clone()
    }

    fn saves(effects: &[Effect]) -> bool {
        effects.iter().any(|effect| matches!(effect, Effect::SaveProgress(_) | Effect::SaveResult { .. }))
    }

    #[test]
    fn a_reload_continues_the_saved_game_without_saving_it_again() {
        let (mut current, stored) = (CurrentGame::default(), sheet("h8a1", TWO_PEOPLE));
        let effects = current.update(records_read(Some(stored.clone()), false));
        assert!(effects.contains(&Effect::BeginSaving(Some(saved(stored.clone(), 1)))) && !saves(&effects));
        assert_eq!(shown(&current), stored);
    }

    #[test]
    fn a_new_game_stays_empty_over_a_reload_until_a_person_moves() {
        let mut current = continuing("c3", TWO_PEOPLE);
        let effects = current.update(start("", white_against(1)));
        assert!(effects.contains(&Effect::RememberEmptyBoard(true)) && !saves(&effects));
        assert!(effects.contains(&Effect::RememberSetup(GameSetup {
            game: Game::new(Rule::Freestyle),
            players: white_against(1)
        })));

        let mut reloaded = CurrentGame::default();
        reloaded.update(records_read(Some(sheet("c3", TWO_PEOPLE)), true));
        assert_eq!(shown(&reloaded).game, Game::new(Rule::Renju));

        assert!(!saves(&current.play(&Player::Engine(level(1)), point("h8").into()).unwrap()));
        let effects = current.play(&Player::Person, point("i9").into()).unwrap();
        assert!(effects.contains(&Effect::SaveProgress(shown(&current))));
        assert!(effects.contains(&Effect::RememberEmptyBoard(false)));
    }

    #[test]
    fn only_an_untouched_placeholder_gives_way_to_a_game_that_arrives_later() {
        let takes_it_up = |prepare: fn(&mut CurrentGame)| {
            let mut current = CurrentGame::default();
            current.update(records_read(None, false));
            prepare(&mut current);
            current.update(records_read(Some(sheet("h8a1", TWO_PEOPLE)), false));
            shown(&current).id == "saved" && current.open().unwrap().was_changed_elsewhere
        };
        assert!(takes_it_up(|_| {}));
        assert!(!takes_it_up(|current| _ = current.play(&Player::Person, point("c3").into())));
        assert!(!takes_it_up(|current| _ = current.update(start("", TWO_PEOPLE))));
    }

    #[test]
    fn the_game_follows_another_device_unless_the_player_has_moved_meanwhile() {
        let (before, successor) = (sheet("h8", TWO_PEOPLE), sheet("h8a1", TWO_PEOPLE));
        let found = || Event::SuccessorFound { of: Box::new(before.clone()), successor: saved(successor.clone(), 2) };
        let mut current = continuing("h8", TWO_PEOPLE);
        assert!(current.update(records_read(None, false)) == [Effect::FindSuccessor(before.clone())]);
        current.update(found());
        assert_eq!(shown(&current), successor);

        let mut current = continuing("h8", TWO_PEOPLE);
        current.play(&Player::Person, point("c3").into()).unwrap();
        assert!(current.update(found()).is_empty());
        assert_eq!(shown(&current).game, game("h8c3"));
    }

    #[test]
    fn a_game_that_ended_elsewhere_is_shown_with_its_stored_result() {
        let mut current = continuing("h8", TWO_PEOPLE);
        let successor = saved(sheet(BLACK_WINS, TWO_PEOPLE), 2);
        assert!(!saves(&current.update(Event::SuccessorFound { of: Box::new(shown(&current)), successor })));
        assert_eq!(current.open().unwrap().result_name.as_deref(), Some("record 2"));
        assert!(current.update(records_read(None, false)).is_empty());
    }

    #[test]
    fn two_devices_that_finish_alike_save_one_result() {
        let finish = || {
            let mut current = continuing("h8a1i8a2j8a3k8a4", black_against(3));
            let effects = current.play(&Player::Person, point("l8").into()).unwrap();
            let (sheet, name) = (shown(&current), current.open().unwrap().result_name.clone().unwrap());
            assert!(effects.contains(&Effect::SaveResult { sheet: sheet.clone(), name: name.clone() }));
            assert!(effects.contains(&Effect::Analyse(sheet)) && effects.contains(&Effect::Sound(GameSound::Win)));
            name
        };
        assert_eq!(finish(), finish());
    }

    #[test]
    fn undo_takes_back_the_reply_too_and_counts_as_help() {
        let mut current = continuing("h8a1i8a2", black_against(3));
        let effects = current.update(Event::Undo { new_id: "unused".into() });
        let expected = StoredGame { steps: 5, helped: true, ..sheet("h8a1", black_against(3)) };
        assert!(effects.contains(&Effect::SaveProgress(expected)) && !effects.contains(&Effect::BeginSaving(None)));
        assert!(continuing("h8", white_against(3)).update(Event::Undo { new_id: "unused".into() }).is_empty());
    }

    #[test]
    fn undo_after_the_end_leaves_the_result_alone_and_begins_another_game() {
        let mut current = continuing(BLACK_WINS, TWO_PEOPLE);
        let effects = current.update(Event::Undo { new_id: "other".into() });
        assert!(effects[1..3] == [Effect::BeginSaving(None), Effect::SaveProgress(shown(&current))]);
        assert_eq!((shown(&current).id.as_str(), &current.open().unwrap().result_name), ("other", &None));
    }

    #[test]
    fn a_double_tap_resigns_once_and_swaps_the_colours_once() {
        let mut current = continuing("h8", black_against(5));
        assert!(current.update(Event::Resign).contains(&Effect::Sound(GameSound::Loss)));
        assert!(current.update(Event::Resign).is_empty());
        assert_eq!(shown(&current).game.outcome(), Some(Outcome::Resignation(Stone::White)));
        for _ in 0..2 {
            current.update(Event::Rematch { new_id: "next".into() });
            assert_eq!((shown(&current).game, shown(&current).players), (game(""), white_against(5)));
        }
    }

    #[test]
    fn a_position_that_is_taken_over_is_saved_at_once_as_helped_and_leaves_the_setup_alone() {
        let mut current = continuing("c3", TWO_PEOPLE);
        let effects = current.update(start("h8a1", black_against(4)));
        let expected = StoredGame { id: "started".into(), steps: 1, helped: true, ..sheet("h8a1", black_against(4)) };
        let begin = Effect::BeginSaving(None);
        assert!(effects == [begin, Effect::SaveProgress(expected), Effect::RememberEmptyBoard(false)]);
    }

    #[test]
    fn a_win_in_one_move_after_taking_over_beats_no_level_and_the_rematch_is_a_fair_game() {
        let mut current = CurrentGame::default();
        current.update(start("h8a1i8a2j8a3k8a4", black_against(8)));
        current.play(&Player::Person, point("l8").into()).unwrap();
        let games = SavedGames { results: vec![saved(shown(&current), 1)], unfinished: Vec::new() };
        assert_eq!((games.highest_level_beaten_unaided(), games.tallies_by_level()[0].1.won), (None, 0));
        current.update(Event::Rematch { new_id: "next".into() });
        assert!(!shown(&current).helped);
    }

    #[test]
    fn deleting_closes_only_that_game() {
        let mut current = continuing("h8", TWO_PEOPLE);
        current.update(Event::Deleted { game_id: "another".into() });
        assert!(current.can_be_continued(None));
        current.update(Event::Deleted { game_id: "saved".into() });
        assert!(current.open().is_none() && !current.can_be_continued(None));
    }

    #[test]
    fn the_home_card_closes_only_a_finished_game() {
        for (moves, stays_open) in [("h8", true), (BLACK_WINS, false)] {
            let mut current = continuing(moves, TWO_PEOPLE);
            assert_eq!(current.can_be_continued(None), stays_open);
            current.close_if_finished();
            assert_eq!(current.open().is_some(), stays_open);
        }
    }
}
