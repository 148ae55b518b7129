//! What the components around the well show of a session.

use std::cmp::Ordering;
use std::rc::Rc;

use tessera_blocks::{Mode, Replay, Summary};
use tessera_core::Millis;

use super::live_game::LiveGame;
use super::messages::{Rival, RivalName};
use crate::games::blocks::model::race;
use crate::games::blocks::model::ranking::Comparison;
use crate::kit::model::phase::Phase;

/// The head-up display changes far less often than the picture, so components can subscribe to it.
#[derive(Clone, PartialEq)]
pub struct Hud {
    /// This changes whenever another game is put on the screen.
    pub game_number: u32,
    pub mode: Mode,
    pub phase: Phase,
    /// During play, the time is cut to tenths of a second.
    pub summary: Summary,
    pub level: u32,
    /// A full well does not end a game of Zen.
    pub is_well_full: bool,
    pub rival: Option<(RivalName, Summary)>,
    pub can_go_back: bool,
    pub result: Option<Rc<GameResult>>,
}

impl Hud {
    pub(super) fn new(live: &LiveGame, game_number: u32, can_go_back: bool, result: Option<Rc<GameResult>>) -> Self {
        let game = live.game();
        let in_tenths = |summary: Summary| Summary { duration_ms: summary.duration_ms / 100 * 100, ..summary };
        Self {
            game_number,
            mode: game.mode(),
            phase: live.phase(),
            summary: if live.phase() == Phase::Playing { in_tenths(game.summary()) } else { game.summary() },
            level: game.level(),
            is_well_full: game.piece().is_none() && game.ending().is_none(),
            rival: live.rival().map(|(name, rival)| (name.clone(), in_tenths(rival.summary()))),
            can_go_back,
            result,
        }
    }
}

#[derive(PartialEq)]
pub struct GameResult {
    /// A game without any piece is not stored, and has no record.
    pub record_name: Option<String>,
    pub replay: Replay,
    pub summary: Summary,
    pub comparison: Comparison,
    /// A Daily game from another day is practice, and is compared with no best.
    pub is_out_of_date: bool,
    pub race: Option<RaceResult>,
}

#[derive(PartialEq)]
pub struct RaceResult {
    pub rival: RivalName,
    /// This is how the rival's game ends, even if the player's has ended sooner.
    pub rivals_summary: Summary,
    /// This is `Greater` if the player has won.
    pub outcome: Ordering,
}

impl GameResult {
    pub(super) fn new(live: &LiveGame, record_name: Option<String>, comparison: Comparison, ended: Millis) -> Self {
        let summary = live.game().summary();
        let race = live.rival_replay().and_then(|Rival { name, replay }| {
            let rivals_summary = replay.play().ok()?.summary();
            let outcome = race::compare(replay.mode, summary, rivals_summary);
            Some(RaceResult { rival: name, rivals_summary, outcome })
        });
        let is_out_of_date = live.heading().is_out_of_date(ended);
        Self { record_name, replay: live.replay(), summary, comparison, is_out_of_date, race }
    }
}
