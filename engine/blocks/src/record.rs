//! The record kinds of Blocks: `blocks`, a finished game, and `blocks-game`, one in progress on one device.
//!
//! Both hold a replay, and state its score and other figures so that lists need not play it. A result is invalid if
//! playing its replay gives other figures.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tessera_core::record::rank::{BoardPosition, Contest};
use tessera_core::record::{Body, BodyError, Content, Kind, PlayedLine, Policy};
use tessera_core::{Millis, day_of};

use crate::{Game, Handling, Input, MAX_INPUTS, Mode, Replay, ReplayError, Summary, fingerprint};

pub const RESULT: Kind = Kind {
    line: played_line,
    rank: Some(board_position),
    is_board_open,
    play_digest,
    contest: |body| heading(body).ok()?.contest(),
    ..Kind::new("blocks", VERSION, Policy::Result, |body| verify(body).map(drop))
};
pub const IN_PROGRESS: Kind = Kind {
    line: played_line,
    ..Kind::new("blocks-game", VERSION, Policy::GameInProgress, |body| {
        decode(body)?.1.play().map(drop).map_err(invalid)
    })
};
/// This is also the version of the rules. Any change to them needs a new one, and old replays keep the old rules.
const VERSION: u32 = 1;
/// A game at over 20 pieces a second, several times what anyone can keep up, is on no leaderboard.
const QUICKEST_PIECE_MS: u32 = 50;
const MAX_GAME_ID_BYTES: usize = 64;

#[derive(Serialize, Deserialize)]
struct BlocksBody {
    v: u32,
    #[serde(default)]
    game: String,
    mode: Mode,
    seed: u64,
    das: u16,
    arr: u16,
    soft: u16,
    score: u64,
    lines: u32,
    pieces: u32,
    faults: u32,
    duration_ms: u32,
    completed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    began_on_its_day: bool,
    inputs: String,
}

/// A heading is what a body states about its game, and can be read without playing the replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// A game's result and all of its records in progress share this id.
    pub game: String,
    pub mode: Mode,
    pub seed: u64,
    pub summary: Summary,
    /// This is set for a Daily game that was started on the day whose pieces it has.
    pub began_on_its_day: bool,
}

fn invalid(cause: impl std::fmt::Display) -> BodyError {
    BodyError::Invalid(format!("replay: {cause}"))
}

impl BlocksBody {
    fn heading(&self) -> Heading {
        let &Self { mode, seed, score, lines, pieces, faults, duration_ms, completed, began_on_its_day, .. } = self;
        let summary = Summary { score, lines, pieces, faults, duration_ms, is_completed: completed };
        Heading { game: self.game.clone(), mode, seed, summary, began_on_its_day }
    }
}

/// `played` must be the game that playing the replay gives.
pub fn encode(game_id: &str, replay: &Replay, played: &Game) -> Body {
    let Replay { mode, seed, .. } = *replay;
    let heading = Heading { game: game_id.into(), mode, seed, summary: played.summary(), began_on_its_day: false };
    encode_with_heading(&heading, replay)
}

/// The heading must describe the game that playing the replay gives.
pub fn encode_with_heading(heading: &Heading, replay: &Replay) -> Body {
    let Summary { score, lines, pieces, faults, duration_ms, is_completed } = heading.summary;
    let Handling { das, arr, soft } = replay.handling;
    Body::encode(&BlocksBody {
        v: VERSION,
        game: heading.game.clone(),
        mode: replay.mode,
        seed: replay.seed,
        das,
        arr,
        soft,
        score,
        lines,
        pieces,
        faults,
        duration_ms,
        completed: is_completed,
        began_on_its_day: heading.began_on_its_day,
        inputs: STANDARD.encode(replay.input_bytes()),
    })
}

pub fn heading(body: &Body) -> Result<Heading, BodyError> {
    Ok(body.decode::<BlocksBody>(VERSION)?.heading())
}

pub fn decode(body: &Body) -> Result<(Heading, Replay), BodyError> {
    let body: BlocksBody = body.decode(VERSION)?;
    if body.inputs.len() > 16 * MAX_INPUTS {
        return Err(invalid(ReplayError::TooMany));
    }
    if body.game.len() > MAX_GAME_ID_BYTES {
        return Err(invalid("\"game\" is longer than 64 bytes"));
    }
    let bytes = STANDARD.decode(&body.inputs).map_err(|_| invalid("\"inputs\" is not base 64"))?;
    let inputs = Replay::read_inputs(&bytes).map_err(invalid)?;
    let handling = Handling { das: body.das, arr: body.arr, soft: body.soft };
    Ok((body.heading(), Replay { mode: body.mode, seed: body.seed, handling, inputs, duration_ms: body.duration_ms }))
}

/// Releasing keys and changing the handling do not count as play, since merely opening a game records such inputs.
fn played_inputs(replay: &Replay) -> impl Iterator<Item = &(u32, Input)> {
    let is_play = |input| !matches!(input, Input::Shift(_, false) | Input::SoftDrop(false) | Input::SetHandling(_));
    replay.inputs.iter().filter(move |&&(_, input)| is_play(input))
}

fn play_digest(body: &Body) -> Option<u64> {
    fingerprint::of(&decode(body).ok()?.1)
}

pub fn line_of(game_id: &str, replay: &Replay) -> PlayedLine {
    let moves = played_inputs(replay).map(|&(at_ms, input)| u64::from(at_ms) * 32 + u64::from(input.code())).collect();
    PlayedLine { game: game_id.into(), moves, effort: replay.duration_ms }
}

pub fn played_line(body: &Body) -> Option<PlayedLine> {
    decode(body).ok().map(|(heading, replay)| line_of(&heading.game, &replay))
}

/// Plays a result's replay, and checks that it gives the figures that the body states.
pub fn verify(body: &Body) -> Result<(Heading, Replay), BodyError> {
    let (heading, replay) = decode(body)?;
    let figures = |it: Summary| {
        [it.score, it.lines.into(), it.pieces.into(), it.faults.into(), it.duration_ms.into(), it.is_completed.into()]
    };
    let (claimed, played) = (figures(heading.summary), figures(replay.verify().map_err(invalid)?));
    match (0..claimed.len()).find(|&index| claimed[index] != played[index]) {
        Some(index) => {
            let name = ["score", "lines", "pieces", "faults", "duration_ms", "completed"][index];
            Err(invalid(format!("\"{name}\" is {}, but playing it gives {}", claimed[index], played[index])))
        }
        None => Ok((heading, replay)),
    }
}

/// The lower order wins a race. A Sprint goes to whoever has finished sooner, or else has cleared more lines. Any other
/// mode goes by the score.
pub fn race_order(mode: Mode, summary: Summary) -> [u32; 3] {
    match mode {
        Mode::Sprint if summary.is_completed => [0, 0, summary.duration_ms],
        Mode::Sprint => [1, 0, !summary.lines],
        _ => [0, (!summary.score >> 32) as u32, !summary.score as u32],
    }
}

/// Only Daily has a leaderboard for each seed.
pub fn leaderboard_name(mode: Mode, seed: u64) -> String {
    if mode == Mode::Daily { format!("daily-{seed}") } else { mode.id().into() }
}

/// A Daily leaderboard closes at the end of the next day.
fn is_board_open(board: &str, now: Millis) -> bool {
    let day = board.strip_prefix("daily-").and_then(|day| day.parse::<u64>().ok());
    day.is_none_or(|day| day_of(now) <= day.saturating_add(1))
}

impl Heading {
    /// Whether this is a Daily game that was played on another day than its own, given when it ended. Such a game is
    /// practice, and counts for no streak, best or leaderboard.
    ///
    /// A game that began on its day may end on the next. The duration leaves pauses out, so only the heading's own
    /// mark tells that of a game which was paused over midnight.
    pub fn is_out_of_date(&self, ended: Millis) -> bool {
        let latest_start = ended.saturating_sub(self.summary.duration_ms.into());
        let was_played_on_its_day = (day_of(latest_start)..=day_of(ended)).contains(&self.seed);
        let was_carried_over = self.began_on_its_day && self.seed.abs_diff(day_of(ended)) <= 1;
        self.mode == Mode::Daily && !was_played_on_its_day && !was_carried_over
    }

    /// Zen has undo, so it cannot be raced.
    pub fn contest(&self) -> Option<Contest> {
        (self.mode != Mode::Zen).then(|| Contest {
            course: format!("{}-{}", self.mode.id(), self.seed),
            label: self.mode.id().into(),
            figure: self.board_position().map(|position| position.figure),
            order: race_order(self.mode, self.summary),
        })
    }

    /// Returns what the result is compared by. A Sprint counts only if it was finished.
    pub fn board_position(&self) -> Option<BoardPosition> {
        let board = leaderboard_name(self.mode, self.seed);
        let Summary { score, duration_ms, is_completed, .. } = self.summary;
        match self.mode {
            Mode::Sprint => {
                is_completed.then(|| BoardPosition { board, figure: duration_ms.into(), order: duration_ms.into() })
            }
            _ => Some(BoardPosition { board, figure: score, order: !score }),
        }
    }
}

/// Zen, which has undo, has no leaderboard.
fn board_position(content: &Content) -> Option<BoardPosition> {
    let is_ranked = |it: &Heading| it.mode != Mode::Zen && !it.is_out_of_date(content.created);
    let is_human = |it: &Heading| it.summary.pieces <= 10 + it.summary.duration_ms / QUICKEST_PIECE_MS;
    heading(&content.body).ok().filter(is_ranked).filter(is_human)?.board_position()
}
