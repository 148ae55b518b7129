//! A match between two programs.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Context;
use tessera_gomoku::format::moves;
use tessera_gomoku::{Game, Outcome, Stone};

use crate::opponent::Program;
use crate::tally::{Tally, points};

/// Pipes and the scheduler take time too, so a move is late only if it exceeds its limit by more than this.
const TOLERANCE_MS: f64 = 30.0;
/// Some engines drop a command that comes the moment they have moved.
const PAUSE_BEFORE_MOVE: Duration = Duration::from_millis(2);
const ATTEMPTS: usize = 3;

/// How one program behaved.
#[derive(Default)]
pub struct MoveStatistics {
    moves: u32,
    total_ms: f64,
    longest_ms: f64,
    late: u32,
    /// This counts illegal moves, crashes and hangs.
    faults: u32,
}

impl fmt::Display for MoveStatistics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { moves, total_ms, longest_ms, late, faults } = self;
        write!(
            out,
            "{faults} illegal or missing moves, {late} late; {:.0} ms a move, {longest_ms:.0} at most",
            total_ms / f64::from(*moves)
        )
    }
}

/// Plays one game with freshly started programs, and returns the first one's points. The second one's faults never add
/// to them: its late move stands, and its illegal move voids the game. The first one loses by either.
fn play(
    programs: [&Program; 2],
    first_colour: Stone,
    mut game: Game,
    turn_ms: u32,
    statistics: &mut [MoveStatistics; 2],
) -> anyhow::Result<Option<f64>> {
    let mut running =
        [programs[0].start(game.rule(), game.size(), turn_ms)?, programs[1].start(game.rule(), game.size(), turn_ms)?];
    while game.outcome().is_none() {
        std::thread::sleep(PAUSE_BEFORE_MOVE);
        let mover = game.turn();
        let start = Instant::now();
        let side = usize::from(mover != first_colour);
        let answer = running[side].play(&game);
        let statistics = &mut statistics[side];
        let ms = start.elapsed().as_secs_f64() * 1e3;
        let is_late = ms > f64::from(turn_ms) + TOLERANCE_MS;
        statistics.moves += 1;
        statistics.total_ms += ms;
        statistics.longest_ms = statistics.longest_ms.max(ms);
        statistics.late += u32::from(is_late);
        if is_late && side == 0 {
            game.concede(Outcome::Time(!mover))?;
        } else if let Err(error) = answer.and_then(|(column, row)| Ok(game.place(mover, column, row)?)) {
            eprintln!("{} fails after {}: {error}", programs[side].path.display(), moves::write(game.moves()));
            statistics.faults += 1;
            if side == 1 {
                return Ok(None);
            }
            game.concede(Outcome::Forfeit(!mover))?;
        }
    }
    Ok(Some(points(game.outcome(), first_colour)))
}

pub fn run(
    programs: [&Program; 2],
    openings: &[Game],
    games: usize,
    turn_ms: u32,
) -> anyhow::Result<(Tally, [MoveStatistics; 2])> {
    let mut tally = Tally(Vec::new());
    let mut statistics = <[MoveStatistics; 2]>::default();
    for opening in openings.iter().cycle().take(games.div_ceil(2)) {
        let mut with = |stone| {
            let attempt = |_| play(programs, stone, opening.clone(), turn_ms, &mut statistics).transpose();
            (0..ATTEMPTS).find_map(attempt).context("the opponent keeps failing")?
        };
        tally.0.push([with(Stone::Black)?, with(Stone::White)?]);
        if tally.0.len().is_multiple_of(20) {
            eprintln!("  so far: {tally}");
        }
    }
    Ok((tally, statistics))
}
