//! Decides how the saves of one screen's game reach storage, and when that game has gone on elsewhere.

use tessera_core::record::PlayedLine;
use tessera_core::sync::client::{ClientError, GameSave, StoredCopy};

use super::Model;

/// Makes saves one after another, each building on the last. `J` stands for a save's entry in the journal.
pub struct GameSaving<J> {
    /// The record that holds just what the screen shows, or showed at its last save.
    loaded: Option<StoredCopy>,
    running: Option<Attempt<J>>,
    /// A save holds the whole game, so only the latest needs to wait for its turn.
    waiting: Option<(GameSave, J)>,
}

struct Attempt<J> {
    save: GameSave,
    journal_entry: J,
    has_followed_login: bool,
}

pub enum Event<J> {
    Requested(Box<GameSave>, J),
    /// This answers [`Effect::Store`] and [`Effect::StoreInAccount`].
    Answered(Result<StoredCopy, ClientError>),
}

#[derive(Debug, PartialEq)]
pub enum Effect<J> {
    /// Stores the game among the records that it began in.
    Store(GameSave),
    /// Stores it in the account that the guest has logged in to meanwhile, in another tab.
    StoreInAccount(GameSave),
    RemoveFromJournal(J),
    AskToKeepStorage,
    OfferExport(GameSave, ClientError),
    /// All saves are through.
    Settle,
}

impl<J> GameSaving<J> {
    /// `loaded` is the record that the game goes on from, or `None` for a new game.
    pub fn new(loaded: Option<StoredCopy>) -> Self {
        Self { loaded, running: None, waiting: None }
    }

    pub fn loaded(&self) -> Option<StoredCopy> {
        self.loaded.clone()
    }

    pub fn is_settled(&self) -> bool {
        self.running.is_none()
    }

    fn start_next(&mut self) -> Effect<J> {
        let Some((save, journal_entry)) = self.waiting.take() else { return Effect::Settle };
        let save = GameSave { loaded: self.loaded(), ..save };
        self.running = Some(Attempt { save: save.clone(), journal_entry, has_followed_login: false });
        Effect::Store(save)
    }

    fn take_answer(&mut self, attempt: Attempt<J>, answer: Result<StoredCopy, ClientError>) -> Vec<Effect<J>> {
        let mut effects = match answer {
            Ok(copy) => {
                // Any other record has got further than this screen, whose player must not cut it back unseen.
                if copy.fingerprint == attempt.save.body.fingerprint() {
                    self.loaded = Some(copy);
                }
                vec![Effect::RemoveFromJournal(attempt.journal_entry), Effect::AskToKeepStorage]
            }
            Err(ClientError::LoggedIn) if !attempt.has_followed_login => {
                let save = attempt.save.clone();
                self.running = Some(Attempt { has_followed_login: true, ..attempt });
                return vec![Effect::StoreInAccount(save)];
            }
            Err(ClientError::LoggedOut) => vec![Effect::RemoveFromJournal(attempt.journal_entry)],
            // The journal keeps the game, for the next page to try.
            Err(error) => vec![Effect::OfferExport(attempt.save, error)],
        };
        effects.push(self.start_next());
        effects
    }
}

impl<J: 'static> Model for GameSaving<J> {
    type Event = Event<J>;
    type Effect = Effect<J>;

    fn update(&mut self, event: Event<J>) -> Vec<Effect<J>> {
        match event {
            Event::Requested(save, journal_entry) => {
                self.waiting = Some((*save, journal_entry));
                if self.is_settled() { vec![self.start_next()] } else { Vec::new() }
            }
            Event::Answered(answer) => match self.running.take() {
                Some(attempt) => self.take_answer(attempt, answer),
                None => Vec::new(),
            },
        }
    }
}

/// Whether a screen should leave its own line of a game for the one in another record.
#[derive(Debug, PartialEq)]
pub enum Succession {
    Follow,
    /// Moves may have been taken back elsewhere. That is so if the screen's own record has been replaced.
    FollowIfReplaced,
    Stay,
}

impl Succession {
    pub fn of(own: &PlayedLine, other: &PlayedLine, is_other_a_result: bool) -> Self {
        if other.continues(own) && (other != own || is_other_a_result) {
            Self::Follow
        } else if other.effort > own.effort && !is_other_a_result {
            Self::FollowIfReplaced
        } else {
            Self::Stay
        }
    }
}

#[cfg(test)]
mod tests {
    use Effect::*;
    use tessera_core::record::{Key, setting};
    use tessera_core::sync::client::StorageError;

    use super::*;

    /// The record of a game after some moves.
    fn copy(moves: u32) -> StoredCopy {
        StoredCopy { key: Key::new("chess-game", "one").unwrap(), fingerprint: setting::encode(&moves).fingerprint() }
    }

    fn save(moves: u32, loaded: Option<u32>) -> GameSave {
        let (kind, device, body) = ("chess-game".into(), "phone".into(), setting::encode(&moves));
        GameSave { kind, device, body, title: String::new(), result: None, loaded: loaded.map(copy) }
    }

    /// The number of moves also stands for the entry in the journal.
    fn request(saving: &mut GameSaving<u32>, moves: u32) -> Vec<Effect<u32>> {
        saving.update(Event::Requested(Box::new(save(moves, None)), moves))
    }

    #[test]
    fn saves_wait_their_turn_and_the_latest_builds_on_the_one_that_was_stored() {
        let mut saving = GameSaving::new(Some(copy(1)));
        assert_eq!([2, 3, 4].map(|moves| request(&mut saving, moves)), [vec![Store(save(2, Some(1)))], vec![], vec![]]);
        let effects = saving.update(Event::Answered(Ok(copy(2))));
        assert_eq!(effects, [RemoveFromJournal(2), AskToKeepStorage, Store(save(4, Some(2)))]);
        assert!(!saving.is_settled());
        assert_eq!(saving.update(Event::Answered(Ok(copy(4)))), [RemoveFromJournal(4), AskToKeepStorage, Settle]);
        assert_eq!((saving.is_settled(), saving.loaded()), (true, Some(copy(4))));
    }

    #[test]
    fn a_record_that_another_tab_has_taken_further_is_never_built_on() {
        let mut saving = GameSaving::new(Some(copy(1)));
        request(&mut saving, 2);
        saving.update(Event::Answered(Ok(copy(9))));
        assert_eq!(request(&mut saving, 3), [Store(save(3, Some(1)))]);
    }

    #[test]
    fn a_failed_save_stays_in_the_journal_is_offered_as_a_file_and_holds_up_nothing() {
        let (mut saving, full) = (GameSaving::new(None), || ClientError::Storage(StorageError::Full));
        request(&mut saving, 1);
        request(&mut saving, 2);
        let effects = saving.update(Event::Answered(Err(full())));
        assert_eq!(effects, [OfferExport(save(1, None), full()), Store(save(2, None))]);
    }

    #[test]
    fn a_save_follows_a_login_once() {
        let mut saving = GameSaving::new(None);
        request(&mut saving, 1);
        let mut answer = || saving.update(Event::Answered(Err(ClientError::LoggedIn)));
        assert_eq!(answer(), [StoreInAccount(save(1, None))]);
        assert_eq!(answer(), [OfferExport(save(1, None), ClientError::LoggedIn), Settle]);
    }

    #[test]
    fn a_save_after_a_logout_leaves_nothing_behind_and_offers_nothing() {
        let mut saving = GameSaving::new(None);
        request(&mut saving, 1);
        assert_eq!(saving.update(Event::Answered(Err(ClientError::LoggedOut))), [RemoveFromJournal(1), Settle]);
    }

    #[test]
    fn a_screen_follows_a_line_that_continues_or_ends_its_own_and_may_follow_an_undo() {
        let line = |moves: &[u64], effort| PlayedLine { game: "one".into(), moves: moves.into(), effort };
        let cases = [
            (line(&[1, 2, 3], 3), false, Succession::Follow),
            (line(&[1, 2], 2), true, Succession::Follow),
            (line(&[1, 2], 2), false, Succession::Stay),
            (line(&[1], 1), false, Succession::Stay),
            (line(&[1], 3), false, Succession::FollowIfReplaced),
            (line(&[1, 7, 8], 3), true, Succession::Stay),
        ];
        for (other, is_result, expected) in cases {
            assert_eq!(Succession::of(&line(&[1, 2], 2), &other, is_result), expected, "{:?}", other.moves);
        }
    }
}
