//! The session holds the game on the play screen. It starts, continues, restarts and ends games.
//!
//! Times called `at` are milliseconds on the page's clock, as events and frames give them.

mod display;
mod live_game;
mod messages;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use display::*;
use live_game::LiveGame;
pub use messages::*;
use tessera_blocks::record::line_of;
use tessera_blocks::{Game, Goal, Mode, Replay};

use super::saved_games::SavedGame;
use crate::kit::model::Model;
use crate::kit::model::phase::Phase;

/// A restarted game with fewer pieces is a false start, which gets no notice and no place in the trash.
const LONG_GAME_PIECES: u32 = 20;

/// In these phases, frames are drawn and the keys belong to the game.
pub fn is_running(phase: Phase) -> bool {
    matches!(phase, Phase::Ready | Phase::Playing)
}

#[derive(Default)]
pub struct Session {
    /// The menu is shown while there is no game.
    game: Option<LiveGame>,
    /// This counts the games that have been opened, so that a late answer about an earlier one can be recognised.
    game_number: u32,
    result: Option<Rc<GameResult>>,
    /// The pause screen offers to go back to this game. That is the only way back to a false start.
    last_restarted: Option<GameSnapshot>,
    /// The player is waiting for this record's replay to be read.
    awaited: Option<(SavedGame, Purpose)>,
}

impl Model for Session {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.handle(event, &mut effects);
        effects
    }
}

impl Session {
    pub fn hud(&self) -> Option<Hud> {
        let game = self.game.as_ref()?;
        Some(Hud::new(game, self.game_number, self.can_go_back(), self.result.clone()))
    }

    /// Returns the player's game, and the rival's at the same moment.
    pub fn games(&self) -> Option<(&Game, Option<&Game>)> {
        self.game.as_ref().map(|live| (live.game(), live.rival().map(|(_, game)| game)))
    }

    pub fn is_under_way(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.phase() != Phase::Over)
    }

    pub fn paused_game(&self) -> Option<PausedGame> {
        let game = self.game.as_ref().filter(|game| game.phase() == Phase::Paused)?;
        Some(PausedGame { number: self.game_number, line: line_of(game.id(), &game.replay()) })
    }

    /// A player who has placed many pieces since a restart evidently meant it.
    fn can_go_back(&self) -> bool {
        let is_fresh = |game: &LiveGame| game.pieces_since_opening() < LONG_GAME_PIECES;
        self.last_restarted.is_some() && self.is_under_way() && self.game.as_ref().is_some_and(is_fresh)
    }

    fn handle(&mut self, event: Event, effects: &mut Vec<Effect>) {
        match event {
            Event::Start(mode, new) => self.start(mode, None, new, effects),
            Event::Race(rival, new) => self.start(rival.replay.mode, Some(rival), new, effects),
            Event::Open(record, purpose) => {
                self.awaited = Some((record.clone(), purpose));
                effects.push(Effect::LoadReplay(record));
            }
            Event::ReplayLoaded { record, replay, new } => self.open_loaded(&record, replay, new, effects),
            Event::Restart(new) => self.restart(new, effects),
            Event::GoBack { at } => self.go_back(at, effects),
            Event::Restore { game, at } => self.restore(game, at, effects),
            Event::Overtaken { paused, successor, replay, at } => {
                if self.paused_game() == Some(paused) {
                    self.follow(successor, replay, at, effects);
                }
            }
            Event::Compared { game_id, record_name, comparison, ended } => {
                if let Some(game) = self.game.as_ref().filter(|game| game.id() == game_id) {
                    self.result = Some(Rc::new(GameResult::new(game, record_name, comparison, ended)));
                }
            }
            Event::Leave { at } => {
                self.pause(at, effects);
                self.close();
            }
            Event::Play(event) => {
                if let Some(game) = &mut self.game {
                    game.handle(event, effects);
                }
            }
        }
    }

    fn pause(&mut self, at: f64, effects: &mut Vec<Effect>) {
        self.handle(Event::Play(PlayEvent::Pause { at }), effects);
    }

    fn close(&mut self) {
        *self = Self { game_number: self.game_number, ..Self::default() };
    }

    /// Puts a game on the screen, and saves the one that it replaces. `record` is the record that it continues.
    fn open(
        &mut self,
        game: GameSnapshot,
        record: Option<SavedGame>,
        at: f64,
        effects: &mut Vec<Effect>,
    ) -> Option<&mut LiveGame> {
        let game = match LiveGame::open(game, at) {
            Ok(game) => game,
            Err(error) => {
                effects.push(Effect::Notify(Notice::ReplayInvalid(error)));
                return None;
            }
        };
        self.pause(at, effects);
        self.close();
        self.game_number += 1;
        effects.extend([Effect::OpenSaver(record), Effect::ShowPlayScreen]);
        Some(self.game.insert(game))
    }

    fn start(&mut self, mode: Mode, rival: Option<Rival>, new: NewGame, effects: &mut Vec<Effect>) {
        let seed = match &rival {
            Some(rival) => rival.replay.seed,
            None if mode == Mode::Daily => new.today,
            None => new.seed,
        };
        let began_on_its_day = mode == Mode::Daily && seed == new.today;
        let game = GameSnapshot { id: new.id, replay: Replay::new(mode, seed, new.handling), rival, began_on_its_day };
        self.open(game, None, new.at, effects);
    }

    /// An answer is dropped if the player has since asked for another game or left the screen.
    fn open_loaded(&mut self, record: &SavedGame, replay: Option<Replay>, new: NewGame, effects: &mut Vec<Effect>) {
        let Some((record, purpose)) = self.awaited.take_if(|(awaited, _)| awaited == record) else { return };
        let Some(replay) = replay else {
            effects.push(Effect::Notify(Notice::ReplayMissing));
            return;
        };
        if purpose == Purpose::Race {
            self.start(replay.mode, Some(Rival { name: RivalName::OwnBest, replay }), new, effects);
            return;
        }
        let opened = self.open_record(record, replay, new.at, effects);
        if let Some(game) = opened.filter(|_| purpose == Purpose::End) {
            game.handle(PlayEvent::End, effects);
        }
    }

    fn open_record(
        &mut self,
        record: SavedGame,
        replay: Replay,
        at: f64,
        effects: &mut Vec<Effect>,
    ) -> Option<&mut LiveGame> {
        let (id, began_on_its_day) = (record.heading.game.clone(), record.heading.began_on_its_day);
        let game = GameSnapshot { id, replay, rival: None, began_on_its_day };
        self.open(game, Some(record), at, effects)
    }

    /// Brings a paused game up to where another tab or device has taken it.
    fn follow(&mut self, successor: SavedGame, replay: Replay, at: f64, effects: &mut Vec<Effect>) {
        if successor.is_result() {
            self.close();
            effects.push(Effect::Notify(Notice::EndedElsewhere { record_name: successor.entry.key.name.clone() }));
        } else if self.open_record(successor, replay, at, effects).is_some() {
            effects.push(Effect::Notify(Notice::ContinuedElsewhere));
        }
    }

    fn restart(&mut self, new: NewGame, effects: &mut Vec<Effect>) {
        let Some(game) = &self.game else { return };
        let mode = game.game().mode();
        let rival = game.rival_replay();
        let earlier = if self.can_go_back() { self.last_restarted.take() } else { None };
        // A second slip must not lose the game before it, so an empty game does not replace that one.
        let way_back = self.set_aside(new.at, effects).or(earlier);
        self.start(mode, rival, new, effects);
        self.last_restarted = way_back;
    }

    /// Swaps the game on the screen with the one that was last restarted, so that going back can be taken back too.
    fn go_back(&mut self, at: f64, effects: &mut Vec<Effect>) {
        if self.can_go_back()
            && let Some(earlier) = self.last_restarted.take()
        {
            let way_back = self.set_aside(at, effects);
            self.restore(earlier, at, effects);
            self.last_restarted = way_back;
        }
    }

    /// Takes the game off the screen, and returns it if it is unfinished and has any pieces.
    ///
    /// A long game in a mode without a goal stays to be continued. Any other long game goes to the trash.
    fn set_aside(&mut self, at: f64, effects: &mut Vec<Effect>) -> Option<GameSnapshot> {
        self.pause(at, effects);
        let live = self.game.take().filter(|game| game.phase() != Phase::Over)?;
        let pieces = live.game().summary().pieces;
        let game = live.snapshot();
        if pieces < LONG_GAME_PIECES {
            effects.push(Effect::DiscardRecord);
        } else if live.game().mode().goal() == Goal::Endless {
            effects.push(Effect::Notify(Notice::LeftToContinue(game.clone())));
        } else {
            effects.extend([Effect::TrashRecord, Effect::Notify(Notice::LeftInTrash(game.clone()))]);
        }
        (pieces > 0).then_some(game)
    }

    /// Puts a game back on the screen, paused, and saves it again. It may be back already, by another way.
    fn restore(&mut self, game: GameSnapshot, at: f64, effects: &mut Vec<Effect>) {
        if self.game.as_ref().is_none_or(|shown| shown.id() != game.id)
            && let Some(restored) = self.open(game, None, at, effects)
        {
            restored.save(effects);
        }
    }
}
