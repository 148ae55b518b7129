//! What players do with games: go on, take moves back, finish and discard, on screens that may be long out of date.

use tessera_core::sync::client::Host;

use super::Simulation;
use crate::games::{IN_PROGRESS, Screen};
use crate::network::run;

impl Simulation {
    pub(super) fn play_a_game(&mut self, tab: usize) {
        let device = self.devices[self.tabs[tab].device].clone();
        if self.random.chance(40) {
            device.retire_superseded_games();
        }
        if self.tabs[tab].game.is_none() || self.random.chance(25) {
            let unfinished = self.random.pick(&device.games(IN_PROGRESS)).cloned().filter(|_| self.random.chance(90));
            self.tabs[tab].game =
                Some(unfinished.unwrap_or_else(|| Screen::new(&format!("g{}", self.expectations.new_id()))));
        }
        let Some(mut screen) = self.tabs[tab].game.take() else { return };
        let seen = screen.line.moves.clone();
        let choice = self.random.below(20);
        let done = match (choice, screen.loaded.clone()) {
            (0..3, _) => screen.take_back(&device, 1 + choice as usize),
            (3, _) => screen.finish(&device, &self.expectations.new_id().to_string()),
            (4, Some(copy)) => {
                screen.line.moves.clear();
                run(device.replica().delete(&copy.key, copy.fingerprint, device.network.now())).map(drop)
            }
            _ => screen.play(&device, &[self.expectations.new_id()]),
        };
        self.trace(format_args!("tab {tab} goes from {seen:?} to {screen:?} by choice {choice}: {done:?}"));
        if done.is_ok() {
            self.expectations.saved.extend(&screen.line.moves);
            self.expectations.given_up.extend(seen.iter().skip(screen.line.moves.len()));
            self.tabs[tab].game = Some(screen).filter(|_| !matches!(choice, 3 | 4));
        }
    }
}
