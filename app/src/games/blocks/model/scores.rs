//! The choices on the scores screen: the mode, the day of Daily's leaderboard, and the page of the player's history.

use tessera_blocks::Mode;

use crate::kit::model::Model;

pub struct Scores {
    pub mode: Mode,
    pub history_page: usize,
    days_ago: u64,
}

pub enum Event {
    ChooseMode(Mode),
    PreviousDay,
    NextDay,
    TurnToPage(usize),
}

pub enum Effect {
    /// The screen opens with this mode next time.
    RememberMode(Mode),
}

impl Scores {
    pub fn new(mode: Mode) -> Self {
        Self { mode, history_page: 0, days_ago: 0 }
    }

    pub fn day(&self, today: u64) -> u64 {
        today.saturating_sub(self.days_ago)
    }

    pub fn shows_today(&self) -> bool {
        self.days_ago == 0
    }
}

impl Model for Scores {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::ChooseMode(mode) => {
                self.mode = mode;
                self.history_page = 0;
                return vec![Effect::RememberMode(mode)];
            }
            Event::PreviousDay => self.days_ago += 1,
            Event::NextDay => self.days_ago = self.days_ago.saturating_sub(1),
            Event::TurnToPage(page) => self.history_page = page,
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_days_go_back_and_a_double_tap_does_not_pass_today() {
        let mut scores = Scores::new(Mode::Daily);
        let days = [Event::PreviousDay, Event::NextDay, Event::NextDay].map(|event| {
            scores.update(event);
            (scores.day(100), scores.shows_today())
        });
        assert_eq!(days, [(99, false), (100, true), (100, true)]);
    }

    #[test]
    fn another_mode_is_remembered_and_starts_at_its_first_page() {
        let mut scores = Scores::new(Mode::Sprint);
        scores.update(Event::TurnToPage(2));
        assert_eq!(scores.history_page, 2);
        assert!(matches!(scores.update(Event::ChooseMode(Mode::Zen))[..], [Effect::RememberMode(Mode::Zen)]));
        assert_eq!((scores.mode, scores.history_page), (Mode::Zen, 0));
    }
}
