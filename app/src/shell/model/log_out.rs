//! Logging out without losing anything.

use crate::kit::model::Model;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LogOut {
    #[default]
    Idle,
    /// The device is storing and syncing what it can, and logs out if nothing is left.
    Trying,
    /// The player is being asked about a game that is under way, or about what exists only here.
    Asking,
}

pub enum Event {
    Pressed,
    /// The attempt has logged out, or has failed and said why.
    Ended,
    FoundSomethingAtStake,
    Dismissed,
}

#[derive(Debug, PartialEq)]
pub struct TryToLogOut;

impl Model for LogOut {
    type Event = Event;
    type Effect = TryToLogOut;

    fn update(&mut self, event: Event) -> Vec<TryToLogOut> {
        match (*self, event) {
            (Self::Trying, Event::Pressed | Event::Dismissed) => {}
            (_, Event::Pressed) => {
                *self = Self::Trying;
                return vec![TryToLogOut];
            }
            (Self::Trying, Event::FoundSomethingAtStake) => *self = Self::Asking,
            // Another tab has logged out meanwhile, so there is nothing left to ask about.
            (_, Event::FoundSomethingAtStake) => {}
            (_, Event::Ended | Event::Dismissed) => *self = Self::Idle,
        }
        Vec::new()
    }
}

/// What logging out would erase for good.
#[derive(Clone, Copy)]
pub struct AtStake {
    /// The changes that the server lacks.
    pub changes: u64,
    /// Whether there are drafts or recordings, which no sync can save.
    pub has_local_work: bool,
    pub can_sync: bool,
}

/// The first button of the question, which loses nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SafeChoice {
    Sync,
    SyncAndLogOut,
    LogOut,
}

impl AtStake {
    pub fn safe_choice(self) -> Option<SafeChoice> {
        match (self.changes, self.has_local_work) {
            _ if !self.can_sync => None,
            (0, true) => None,
            (0, false) => Some(SafeChoice::LogOut),
            (_, true) => Some(SafeChoice::Sync),
            (_, false) => Some(SafeChoice::SyncAndLogOut),
        }
    }

    /// Whether the player is offered to export, and to discard and log out.
    pub fn offers_discarding(self) -> bool {
        self.safe_choice() != Some(SafeChoice::LogOut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_tap_tries_once_and_staying_allows_another_try() {
        let mut model = LogOut::default();
        assert_eq!([model.update(Event::Pressed), model.update(Event::Pressed)], [vec![TryToLogOut], vec![]]);
        model.update(Event::FoundSomethingAtStake);
        assert_eq!(model, LogOut::Asking);
        model.update(Event::Dismissed);
        assert_eq!(model.update(Event::Pressed), [TryToLogOut]);
    }

    #[test]
    fn the_guest_is_not_asked_about_an_account_that_another_tab_has_logged_out() {
        let mut after_the_scope_ended = LogOut::default();
        after_the_scope_ended.update(Event::FoundSomethingAtStake);
        assert_eq!(after_the_scope_ended, LogOut::Idle);
    }

    #[test]
    fn only_discarding_can_log_out_while_something_exists_only_here() {
        let cases = [
            (0, false, true, Some(SafeChoice::LogOut), false),
            (2, false, true, Some(SafeChoice::SyncAndLogOut), true),
            (2, true, true, Some(SafeChoice::Sync), true),
            (0, true, true, None, true),
            (0, false, false, None, true),
        ];
        for (changes, has_local_work, can_sync, choice, discards) in cases {
            let at_stake = AtStake { changes, has_local_work, can_sync };
            assert_eq!((at_stake.safe_choice(), at_stake.offers_discarding()), (choice, discards));
        }
    }
}
