//! Has games reviewed, and keeps the wins that the player missed as puzzles.

use dioxus::prelude::*;
use tessera_core::record::Key;
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::Game;
use tessera_gomoku::job::{Report, Task};
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self as gomoku, PUZZLE, Player, Sheet};
use tessera_gomoku::review::Verdict;

use super::engine::Run;
use crate::games::gomoku::msg;
use crate::kit::records::actions;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Working,
    /// With the number of puzzles that came of it.
    Done(usize),
    Failed,
}

#[derive(Clone, PartialEq)]
pub struct Study {
    pub game: Game,
    /// From the last position back, as far as it has got.
    pub verdicts: Vec<Verdict>,
    pub stage: Stage,
    is_own: bool,
    /// Tells this study from an earlier one of the same game.
    serial: u32,
}

/// Of the game that was last finished or opened.
pub static STUDY: Scoped<Option<Study>> = Scoped::new(|| None);
static SERIAL: GlobalSignal<u32> = Signal::global(|| 0);

impl Study {
    pub fn at(&self, ply: usize) -> Option<&Verdict> {
        self.verdicts.get(self.game.moves().len().checked_sub(ply)?)
    }
}

/// Returns whether that study is still the one on show.
fn update(serial: u32, change: impl FnOnce(&mut Study)) -> bool {
    STUDY.write().as_mut().filter(|study| study.serial == serial).map(change).is_some()
}

/// `is_own` is for a game that has just been played here. Its review gives puzzles, and is finished whatever the player
/// does next. Any other stops when it is no longer on show.
pub fn study(sheet: &Sheet, is_own: bool) {
    if !is_own && STUDY.peek().as_ref().is_some_and(|it| it.game == sheet.game && it.stage != Stage::Failed) {
        return;
    }
    *SERIAL.write() += 1;
    let (sheet, serial) = (sheet.clone(), *SERIAL.peek());
    *STUDY.write() =
        Some(Study { game: sheet.game.clone(), verdicts: Vec::new(), stage: Stage::Working, is_own, serial });
    // A guest who logs in while the game is being reviewed gets its puzzles all the same.
    Scope::Player.spawn(async move {
        let (mut run, mut verdicts) = (Run::start(sheet.game.clone(), Task::Review), Vec::new());
        while let Some(Report::Verdict(verdict)) = run.next().await {
            verdicts.push(verdict.clone());
            if !update(serial, |study| study.verdicts.push(verdict)) && !is_own {
                return;
            }
        }
        let puzzles = Puzzle::missed(&sheet.game, &verdicts, |stone| is_own && *sheet.player(stone) == Player::Person);
        for puzzle in &puzzles {
            keep_puzzle(puzzle).await;
        }
        update(serial, |study| study.stage = if run.is_done { Stage::Done(puzzles.len()) } else { Stage::Failed });
    });
}

/// Returns whether it is among the records now.
pub async fn keep_puzzle(puzzle: &Puzzle) -> bool {
    let (key, title) =
        (Key { kind: PUZZLE.id.into(), name: puzzle.id() }, msg::gomoku_missed_title(puzzle.length.into()));
    let is_kept = state::records().get(&key).await.is_ok_and(|record| record.content.is_some());
    let request = SaveRequest { title: Some(title), ..SaveRequest::new(key, gomoku::encode_puzzle(puzzle)) };
    is_kept || actions::store(request).await.is_some()
}

/// Stops a review that is only for show.
pub fn leave() {
    STUDY.write().take_if(|study| study.stage == Stage::Working && !study.is_own);
}
