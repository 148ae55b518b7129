//! One game on the screen: its clock, its pauses, its sounds, and when it is saved.

use tessera_blocks::record::{self, Heading};
use tessera_blocks::{Clear, Ending, Game, Handling, Input, Mode, Playback, Recording, Replay, ReplayError, TSpin};
use tessera_core::record::Body;

use super::messages::{Cue, Effect, GameSnapshot, Notice, PlayEvent, Rival, RivalName};
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::held_actions::HeldActions;
use crate::kit::model::phase::Phase;

/// Before a game against the clock, and after a pause, the player has this long to get ready and hold a direction.
const READY_MS: f64 = 1000.0;
const MIN_PIECES_BETWEEN_SAVES: u32 = 5;

pub struct LiveGame {
    id: String,
    began_on_its_day: bool,
    recording: Recording,
    phase: Phase,
    /// The game's time would have been 0 at this moment of the page's clock, had there been no pauses.
    zero_at: f64,
    held: HeldActions,
    rival: Option<(RivalName, Playback)>,
    pieces_at_opening: u32,
    pieces_at_last_save: u32,
    pieces_at_last_event: u32,
}

impl LiveGame {
    /// A new game starts by itself, and one that has been played before opens paused.
    pub fn open(snapshot: GameSnapshot, at: f64) -> Result<Self, ReplayError> {
        let GameSnapshot { id, replay, rival, began_on_its_day } = snapshot;
        let is_new = replay.inputs.is_empty() && replay.duration_ms == 0;
        let waits_first = rival.is_some() || matches!(replay.mode, Mode::Sprint | Mode::Ultra | Mode::Daily);
        let phase = match (is_new, waits_first) {
            (true, true) => Phase::Ready,
            (true, false) => Phase::Playing,
            (false, _) => Phase::Paused,
        };
        let mut recording = Recording::new(replay)?;
        let pieces = recording.game().summary().pieces;
        if !is_new {
            // The game may have been saved in the middle of play, with keys down.
            for release in Action::ALL.into_iter().filter_map(|action| action.input(false)) {
                recording.input(recording.game().now_ms(), release);
            }
        }
        let mut game = Self {
            id,
            began_on_its_day,
            recording,
            phase,
            zero_at: if phase == Phase::Ready { at + READY_MS } else { at },
            held: HeldActions::default(),
            rival: rival.map(|rival| (rival.name, Playback::new(rival.replay))),
            pieces_at_opening: pieces,
            pieces_at_last_save: pieces,
            pieces_at_last_event: pieces,
        };
        game.advance_rival();
        Ok(game)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn game(&self) -> &Game {
        self.recording.game()
    }

    pub fn replay(&self) -> Replay {
        self.recording.replay()
    }

    pub fn rival(&self) -> Option<(&RivalName, &Game)> {
        self.rival.as_ref().map(|(name, playback)| (name, playback.game()))
    }

    pub fn pieces_since_opening(&self) -> u32 {
        self.pieces().saturating_sub(self.pieces_at_opening)
    }

    pub fn rival_replay(&self) -> Option<Rival> {
        self.rival.as_ref().map(|(name, playback)| Rival { name: name.clone(), replay: playback.replay().clone() })
    }

    pub fn snapshot(&self) -> GameSnapshot {
        let (id, began_on_its_day) = (self.id.clone(), self.began_on_its_day);
        GameSnapshot { id, replay: self.replay(), rival: self.rival_replay(), began_on_its_day }
    }

    pub fn heading(&self) -> Heading {
        let Replay { mode, seed, .. } = self.replay();
        let (game, began_on_its_day) = (self.id.clone(), self.began_on_its_day);
        Heading { game, mode, seed, summary: self.game().summary(), began_on_its_day }
    }

    pub fn handle(&mut self, event: PlayEvent, effects: &mut Vec<Effect>) {
        match event {
            PlayEvent::PauseOrResume { handling, at } if self.phase == Phase::Paused => self.resume(handling, at),
            _ if self.phase == Phase::Over => return,
            PlayEvent::End => self.end(effects),
            _ if self.phase == Phase::Paused => {}
            PlayEvent::Pause { at } | PlayEvent::PauseOrResume { at, .. } => self.pause(at, effects),
            PlayEvent::Press { source, action, at } => {
                self.start_if_due(at, effects);
                let input = self.held.press(source, action.meaning_in(self.game().mode()));
                self.apply(input, at, effects);
            }
            PlayEvent::Release { source, at } => {
                self.start_if_due(at, effects);
                let input = self.held.release(&source);
                self.apply(input, at, effects);
            }
            PlayEvent::Swipe { inputs, at } => {
                self.start_if_due(at, effects);
                self.apply(inputs, at, effects);
            }
            PlayEvent::Frame { at } => {
                self.start_if_due(at, effects);
                self.advance(at);
            }
        }
        self.advance_rival();
        self.report_progress(effects);
    }

    pub fn save(&mut self, effects: &mut Vec<Effect>) {
        self.pieces_at_last_save = self.pieces();
        if self.pieces() > 0 {
            effects.push(Effect::Save { body: self.body(), mode: self.game().mode() });
        }
    }

    fn pieces(&self) -> u32 {
        self.game().summary().pieces
    }

    fn body(&self) -> Body {
        record::encode_with_heading(&self.heading(), &self.replay())
    }

    fn game_ms(&self, at: f64) -> u32 {
        (at - self.zero_at).max(0.0) as u32
    }

    /// Ends the time to get ready once it is over. Directions that are held count as pressed at that moment.
    fn start_if_due(&mut self, at: f64, effects: &mut Vec<Effect>) {
        let now_ms = self.game().now_ms();
        if self.phase == Phase::Ready && at >= self.zero_at + f64::from(now_ms) {
            self.phase = Phase::Playing;
            effects.push(Effect::Sound(Cue::Go));
            for input in self.held.presses() {
                self.recording.input(now_ms, input);
            }
        }
    }

    fn apply(&mut self, inputs: impl IntoIterator<Item = Input>, at: f64, effects: &mut Vec<Effect>) {
        if self.phase != Phase::Playing {
            return;
        }
        for input in inputs {
            let before = self.game().piece();
            self.recording.input(self.game_ms(at), input);
            if matches!(input, Input::Turn(_) | Input::Hold) && self.game().piece() != before {
                effects.push(Effect::Sound(Cue::Turn));
            }
        }
    }

    fn advance(&mut self, at: f64) {
        if self.phase == Phase::Playing {
            self.recording.advance(self.game_ms(at));
        }
    }

    fn advance_rival(&mut self) {
        if let Some((_, playback)) = &mut self.rival {
            playback.at(self.recording.game().now_ms());
        }
    }

    fn pause(&mut self, at: f64, effects: &mut Vec<Effect>) {
        let releases = self.held.release_all();
        self.apply(releases, at, effects);
        self.advance(at);
        if self.game().ending().is_none() {
            self.phase = Phase::Paused;
            self.save(effects);
        }
    }

    fn resume(&mut self, handling: Handling, at: f64) {
        let now_ms = self.game().now_ms();
        self.zero_at = at - f64::from(now_ms);
        if matches!(self.game().mode(), Mode::Classic | Mode::Zen) {
            self.phase = Phase::Playing;
        } else {
            self.phase = Phase::Ready;
            self.zero_at += READY_MS;
        }
        if self.game().handling() != handling {
            self.recording.input(now_ms, Input::SetHandling(handling));
        }
    }

    fn end(&mut self, effects: &mut Vec<Effect>) {
        if self.pieces() > 0 {
            effects.push(Effect::Notify(Notice::Ended(self.snapshot())));
        }
        self.recording.input(self.game().now_ms(), Input::EndGame);
    }

    /// Sounds a piece that has locked, and stores the game. Both an input and the passing of time can lock a piece.
    fn report_progress(&mut self, effects: &mut Vec<Effect>) {
        let pieces = self.pieces();
        let pieces_before = std::mem::replace(&mut self.pieces_at_last_event, pieces);
        if pieces > pieces_before
            && let Some(lock) = self.game().last_lock()
        {
            effects.push(Effect::Sound(cue_of(lock.clear)));
        }
        // A long game's record is large, so it is written less often.
        let pieces_between_saves = MIN_PIECES_BETWEEN_SAVES.max(pieces / 100);
        if let Some(ending) = self.game().ending() {
            self.finish(ending, effects);
        } else if pieces.abs_diff(self.pieces_at_last_save) >= pieces_between_saves {
            self.save(effects);
        } else if pieces != pieces_before && pieces > 0 {
            effects.push(Effect::WriteJournal { body: self.body(), mode: self.game().mode() });
        }
    }

    fn finish(&mut self, ending: Ending, effects: &mut Vec<Effect>) {
        self.phase = Phase::Over;
        let heading = self.heading();
        let body = (self.pieces() > 0).then(|| self.body());
        if body.is_none() {
            // A game of Zen may have been saved before all of its pieces were undone.
            effects.push(Effect::DiscardRecord);
        }
        effects.push(Effect::Finish { heading, body });
        effects.push(Effect::Sound(if ending == Ending::ToppedOut { Cue::Lose } else { Cue::Win }));
    }
}

fn cue_of(clear: Clear) -> Cue {
    if clear.lines == 4 || clear.spin != TSpin::None || clear.is_all_clear {
        Cue::SpecialClear
    } else if clear.lines > 0 {
        Cue::Rows { combo: clear.combo }
    } else {
        Cue::Land
    }
}
