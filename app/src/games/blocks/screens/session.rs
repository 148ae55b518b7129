//! The game that is being played: its clock, what is held down, and when it is saved.
//!
//! Times called `at` are on the page's clock, as events and frames give them.

use dioxus::prelude::*;
use tessera_app::platform::{now, page, random_bytes, random_id};
use tessera_blocks::record::{Heading, line_of};
use tessera_blocks::{Ending, Game, Input, Mode, Playback, Recording, Replay, Summary, TSpin};
use tessera_core::day_of;
use tessera_core::record::PlayedLine;

use super::keys::{self, Action};
use super::set_aside;
use super::shelf::{self, Played, SHELF};
use crate::games::blocks::msg;
use crate::games::blocks::routes::{Route, replay_route};
use crate::kit::records::game_saver::GameSaver;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state;
use crate::kit::sound::{self, Sound};
use crate::kit::ui::{go, toast};

/// The time to get ready, and to charge a direction, before a game against the clock or after a pause.
const READY_MS: f64 = 1000.0;
const PIECES_BETWEEN_SAVES: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Ready,
    Playing,
    Paused,
    Over,
}

/// What the screen around the well shows.
#[derive(Clone, PartialEq)]
pub struct Hud {
    pub mode: Mode,
    pub phase: Phase,
    /// Its time is in whole tenths of a second while it runs.
    pub summary: Summary,
    pub level: u32,
    /// Zen's well is full.
    pub is_stuck: bool,
    pub rival: Option<(String, Summary)>,
}

/// A game that has just ended.
#[derive(Clone, PartialEq)]
pub struct Finish {
    /// That of its record, unless nothing was played.
    pub name: Option<String>,
    pub replay: Replay,
    pub summary: Summary,
    pub ending: Ending,
    pub is_best: bool,
    pub best_before: Option<Played>,
}

pub static HUD: Scoped<Option<Hud>> = Scoped::new(|| None);
pub static FINISH: Scoped<Option<Finish>> = Scoped::new(|| None);

/// What holds an action down: a key's code, a finger or a gamepad's button.
pub type Source = String;

struct Session {
    id: String,
    recording: Recording,
    saver: GameSaver,
    phase: Phase,
    /// When the game's time was 0, had there been no pauses.
    origin: f64,
    held: Vec<(Source, Action)>,
    rival: Option<(String, Playback)>,
    /// The numbers of pieces when the game was last saved, and last heard.
    saved: u32,
    heard: u32,
}

fn with_slot<T>(work: impl FnOnce(&mut Option<Session>) -> T) -> T {
    work(&mut Scope::Records.cell().borrow_mut())
}

fn with(work: impl FnOnce(&mut Session)) {
    let hud = with_slot(|session| {
        let session = session.as_mut()?;
        work(session);
        session.follow_up();
        Some(session.hud())
    });
    if *HUD.peek() != hud {
        *HUD.write() = hud;
    }
}

impl Session {
    fn game_ms(&self, at: f64) -> u32 {
        (at - self.origin).max(0.0) as u32
    }

    fn hud(&mut self) -> Hud {
        let (game, is_running) = (self.recording.game(), self.phase == Phase::Playing);
        let coarse = |summary: Summary| Summary { duration_ms: summary.duration_ms / 100 * 100, ..summary };
        Hud {
            mode: game.mode(),
            phase: self.phase,
            summary: if is_running { coarse(game.summary()) } else { game.summary() },
            level: game.level(),
            is_stuck: game.piece().is_none() && game.ending().is_none(),
            rival: self
                .rival
                .as_mut()
                .map(|(name, playback)| (name.clone(), coarse(playback.at(game.now_ms()).summary()))),
        }
    }

    /// Ends the wait once its time has come. Directions that are held count from there.
    fn reach(&mut self, at: f64) {
        let now_ms = self.recording.game().now_ms();
        if self.phase == Phase::Ready && at >= self.origin + f64::from(now_ms) {
            self.phase = Phase::Playing;
            sound::play(Sound::Go);
            let held = self.held.iter().filter(|it| it.1.can_be_held()).filter_map(|it| it.1.input(true));
            held.for_each(|input| self.recording.input(now_ms, input));
        }
    }

    fn input(&mut self, at: f64, input: Input) {
        self.reach(at);
        if self.phase == Phase::Playing {
            let before = self.recording.game().piece();
            self.recording.input(self.game_ms(at), input);
            if matches!(input, Input::Turn(_) | Input::Hold) && self.recording.game().piece() != before {
                sound::play(Sound::Turn);
            }
        }
    }

    fn pause(&mut self, at: f64) {
        for (_, action) in std::mem::take(&mut self.held) {
            action.input(false).into_iter().for_each(|input| self.input(at, input));
        }
        if self.phase == Phase::Playing {
            self.recording.show(self.game_ms(at));
        }
        if matches!(self.phase, Phase::Ready | Phase::Playing) && self.recording.game().ending().is_none() {
            self.phase = Phase::Paused;
            self.save();
        }
    }

    fn resume(&mut self, at: f64) {
        let (now_ms, handling) = (self.recording.game().now_ms(), keys::handling());
        (self.phase, self.origin) = match self.recording.game().mode() {
            Mode::Classic | Mode::Zen => (Phase::Playing, at - f64::from(now_ms)),
            _ => (Phase::Ready, at + READY_MS - f64::from(now_ms)),
        };
        if self.recording.game().handling() != handling {
            self.recording.input(now_ms, Input::Tune(handling));
        }
    }

    fn save(&mut self) {
        self.saved = self.recording.game().summary().pieces;
        if self.saved > 0 {
            self.saver.save(shelf::body(&self.id, &self.recording), shelf::title_in_progress(&self.recording), None);
        }
    }

    /// Sounds, saves and the end, whatever has brought them about.
    fn follow_up(&mut self) {
        let game = self.recording.game();
        let pieces = game.summary().pieces;
        if let Some(lock) = game.last_lock().filter(|_| self.heard < pieces) {
            let is_special = lock.clear.lines == 4 || lock.clear.spin != TSpin::None || lock.clear.is_all_clear;
            sound::play(if is_special {
                Sound::Fanfare
            } else if lock.clear.lines > 0 {
                Sound::Rows(lock.clear.combo)
            } else {
                Sound::Land
            });
        }
        let has_locked = std::mem::replace(&mut self.heard, pieces) != pieces;
        match game.ending() {
            Some(ending) if self.phase != Phase::Over => self.finish(ending),
            // A long game's record is large, and is written less often.
            None if pieces.abs_diff(self.saved) >= PIECES_BETWEEN_SAVES.max(pieces / 100) => self.save(),
            None if has_locked && pieces > 0 => {
                self.saver.note(shelf::body(&self.id, &self.recording), shelf::title_in_progress(&self.recording));
            }
            _ => {}
        }
    }

    fn finish(&mut self, ending: Ending) {
        (self.phase, self.held) = (Phase::Over, Vec::new());
        let (replay, summary) = (self.recording.replay(), self.recording.game().summary());
        let best = |is_public: bool| SHELF.peek().as_ref()?.best_among(replay.mode, replay.seed, is_public).cloned();
        let standing = Heading { game: String::new(), mode: replay.mode, seed: replay.seed, summary }
            .board_position()
            .filter(|it| it.figure > 0);
        let beats = |other: Option<Played>| {
            standing.as_ref().is_some_and(|own| {
                other.and_then(|it| it.heading.board_position()).is_none_or(|it| own.order < it.order)
            })
        };
        let best_before = best(false);
        let (is_best, is_best_public) = (beats(best_before.clone()), beats(best(true)));
        let name = (summary.pieces > 0).then(random_id);
        match name.clone() {
            Some(name) => shelf::keep_result(&self.saver, name, &self.id, &self.recording, is_best_public),
            None => set_aside::restarted(self.id.clone(), &self.recording, self.saver.clone()),
        }
        sound::play(if ending == Ending::ToppedOut { Sound::Lose } else { Sound::Win });
        *FINISH.write() = Some(Finish { name, replay, summary, ending, is_best, best_before });
    }
}

/// `from` is the record that the game goes on from.
fn begin(id: String, replay: Replay, rival: Option<(String, Replay)>, from: Option<&Played>) {
    let is_new = replay.inputs.is_empty() && replay.duration_ms == 0;
    let waits = is_new && (rival.is_some() || matches!(replay.mode, Mode::Sprint | Mode::Ultra | Mode::Daily));
    let recording = match Recording::new(replay) {
        Ok(recording) => recording,
        Err(error) => return toast::failure(msg::record_invalid(&error.to_string())).show(),
    };
    let (pieces, rival) =
        (recording.game().summary().pieces, rival.map(|(name, replay)| (name, Playback::new(replay))));
    let (phase, origin) = match (waits, is_new) {
        (true, _) => (Phase::Ready, page::clock() + READY_MS),
        (false, true) => (Phase::Playing, page::clock()),
        (false, false) => (Phase::Paused, page::clock()),
    };
    let saver = GameSaver::new(from);
    let mut session =
        Session { id, recording, saver, phase, origin, held: Vec::new(), rival, saved: pieces, heard: pieces };
    // It was saved in the middle of play, perhaps with keys down.
    let (now_ms, releases) =
        (session.recording.game().now_ms(), Action::ALL.into_iter().filter_map(|action| action.input(false)));
    releases.filter(|_| !is_new).for_each(|input| session.recording.input(now_ms, input));
    with_slot(|slot| *slot = Some(session));
    *FINISH.write() = None;
    with(|_| {});
}

pub fn today() -> u64 {
    day_of(now())
}

pub fn start(mode: Mode) {
    let seed = if mode == Mode::Daily { today() } else { u32::from_le_bytes(random_bytes()).into() };
    begin(random_id(), Replay::new(mode, seed, keys::handling()), None, None);
}

/// Plays the same pieces beside a replay.
pub fn race(name: String, rival: Replay) {
    let is_there = HUD.peek().is_some();
    begin(random_id(), Replay::new(rival.mode, rival.seed, keys::handling()), Some((name, rival)), None);
    if !is_there {
        go(Route::Blocks);
    }
}

pub async fn carry_on(played: Played) {
    match shelf::replay_of(&played).await {
        Some(replay) => begin(played.heading.game.clone(), replay, None, Some(&played)),
        None => toast::failure(msg::replay_missing()).show(),
    }
}

/// Puts a game that was set aside back on the screen, paused, and saves it.
pub fn take_up(id: String, replay: Replay) {
    let is_there = HUD.peek().is_some();
    pause_now();
    begin(id, replay, None, None);
    with(Session::save);
    if !is_there {
        go(Route::Blocks);
    }
}

fn paused_game() -> Option<(GameSaver, PlayedLine)> {
    with_slot(|session| {
        let session = session.as_ref().filter(|session| session.phase == Phase::Paused)?;
        Some((session.saver.clone(), line_of(&session.id, &session.recording.replay())))
    })
}

/// Brings a paused game up to where another tab or device has taken it.
pub async fn follow() -> Option<()> {
    let (saver, line) = paused_game()?;
    let records = SHELF.read().as_ref()?.records_of(&line.game);
    let successor = saver.successor(records, &line).await?;
    let replay = shelf::replay_of(&successor).await.filter(|_| paused_game() == Some((saver, line)))?;
    if successor.is_result() {
        close();
        let watch = move || go(replay_route(state::username().as_deref(), &successor.entry.key.name));
        toast::notice(msg::game_ended_elsewhere()).offering(msg::replay(), watch).show();
    } else {
        begin(successor.heading.game.clone(), replay, None, Some(&successor));
        toast::notice(msg::game_moved_on()).show();
    }
    Some(())
}

pub fn is_under_way() -> bool {
    HUD.peek().as_ref().is_some_and(|hud| hud.phase != Phase::Over)
}

pub fn restart() {
    pause_now();
    let Some(Session { id, recording, saver, rival, .. }) = with_slot(Option::take) else { return };
    let mode = recording.game().mode();
    if recording.game().ending().is_none() {
        set_aside::restarted(id, &recording, saver);
    }
    match rival {
        Some((name, playback)) => race(name, playback.replay().clone()),
        None => start(mode),
    }
}

/// Saves the game, and goes back to the menu.
pub fn leave() {
    pause_now();
    close();
}

fn close() {
    with_slot(Option::take);
    (*HUD.write(), *FINISH.write()) = (None, None);
}

pub fn pause_now() {
    with(|session| session.pause(page::clock()));
}

/// Ends the game as far as it has got, and offers Undo.
pub fn retire() {
    with(|session| {
        if session.phase != Phase::Over && session.recording.game().summary().pieces > 0 {
            set_aside::ended(session.recording.replay(), session.saver.clone());
        }
        session.recording.input(session.recording.game().now_ms(), Input::Retire);
    });
}

/// Something goes down, or up, at the time of its event.
pub fn act(source: Source, action: Action, is_down: bool, at: f64) {
    if action == Action::Restart {
        return if is_down {
            restart()
        };
    }
    with(|session| match (action.under(session.recording.game().mode()), session.phase) {
        (Action::Pause, Phase::Paused) if is_down => session.resume(at),
        (Action::Pause, _) if is_down => session.pause(at),
        (action, _) if is_down && action.can_be_held() && session.held.iter().any(|it| it.0 == source) => {}
        (action, Phase::Ready | Phase::Playing) => {
            session.reach(at);
            let was_held = session.held.iter().any(|it| it.1 == action);
            session.held.retain(|it| it.0 != source);
            session.held.extend(is_down.then_some((source, action)));
            // Of two keys for one direction, the last to go up lets go of it.
            if is_down || was_held && session.held.iter().all(|it| it.1 != action) {
                action.input(is_down).into_iter().for_each(|input| session.input(at, input));
            }
        }
        _ => {}
    });
}

pub fn swipe(inputs: Vec<Input>, at: f64) {
    with(|session| inputs.into_iter().for_each(|input| session.input(at, input)));
}

/// Moves on to a frame's time.
pub fn tick(at: f64) {
    with(|session| {
        session.reach(at);
        if session.phase == Phase::Playing {
            session.recording.show(session.game_ms(at));
        }
    });
}

/// The game, and the rival's at the same moment.
pub fn games() -> Option<(Game, Option<Game>)> {
    with_slot(|session| {
        let Session { recording, rival, .. } = session.as_mut()?;
        Some((
            recording.game().clone(),
            rival.as_mut().map(|(_, playback)| playback.at(recording.game().now_ms()).clone()),
        ))
    })
}
