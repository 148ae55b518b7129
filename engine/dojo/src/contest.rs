//! A match between two programs.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Context;
use tessera_gomoku::format::moves;
use tessera_gomoku::{Game, Outcome, Stone};

use crate::opponent::Program;
use crate::tally::{Tally, points};

/// Pipes and the scheduler take time too. Past this, a move is late.
const TOLERANCE_MS: f64 = 30.0;
/// Some engines drop a command that comes the moment they have moved.
const BREATH: Duration = Duration::from_millis(2);
const ATTEMPTS: usize = 3;

/// How one program behaved.
#[derive(Default)]
pub struct Conduct {
    moves: u32,
    total_ms: f64,
    longest_ms: f64,
    late: u32,
    /// Illegal moves, crashes and hangs.
    faults: u32,
}

impl fmt::Display for Conduct {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { moves, total_ms, longest_ms, late, faults } = self;
        write!(
            out,
            "{faults} illegal or missing moves, {late} late; {:.0} ms a move, {longest_ms:.0} at most",
            total_ms / f64::from(*moves)
        )
    }
}

/// Each program is started afresh for each game. Only play can add to the first one's score: its own late or
/// illegal move loses, but the second's late move stands, and after its illegal one the game is void.
fn play(
    programs: [&Program; 2],
    first_has: Stone,
    mut game: Game,
    turn_ms: u32,
    conduct: &mut [Conduct; 2],
) -> anyhow::Result<Option<f64>> {
    let mut running = [programs[0].start(game.rule(), turn_ms)?, programs[1].start(game.rule(), turn_ms)?];
    while game.outcome().is_none() {
        std::thread::sleep(BREATH);
        let (mover, start) = (game.turn(), Instant::now());
        let side = usize::from(mover != first_has);
        let (answer, conduct) = (running[side].play(&game), &mut conduct[side]);
        let ms = start.elapsed().as_secs_f64() * 1e3;
        let is_late = ms > f64::from(turn_ms) + TOLERANCE_MS;
        (conduct.moves, conduct.total_ms) = (conduct.moves + 1, conduct.total_ms + ms);
        (conduct.longest_ms, conduct.late) = (conduct.longest_ms.max(ms), conduct.late + u32::from(is_late));
        if is_late && side == 0 {
            game.concede(Outcome::Time(!mover))?;
        } else if let Err(error) = answer.and_then(|(column, row)| Ok(game.place(mover, column, row)?)) {
            eprintln!("{} fails after {}: {error}", programs[side].path.display(), moves::write(game.moves()));
            conduct.faults += 1;
            if side == 1 {
                return Ok(None);
            }
            game.concede(Outcome::Forfeit(!mover))?;
        }
    }
    Ok(Some(points(game.outcome(), first_has)))
}

pub fn run(
    programs: [&Program; 2],
    openings: &[Game],
    games: usize,
    turn_ms: u32,
) -> anyhow::Result<(Tally, [Conduct; 2])> {
    let (mut tally, mut conduct) = (Tally(Vec::new()), <[Conduct; 2]>::default());
    for opening in openings.iter().cycle().take(games.div_ceil(2)) {
        let mut with = |stone| {
            let attempt = |_| play(programs, stone, opening.clone(), turn_ms, &mut conduct).transpose();
            (0..ATTEMPTS).find_map(attempt).context("the opponent keeps failing")?
        };
        tally.0.push([with(Stone::Black)?, with(Stone::White)?]);
        if tally.0.len().is_multiple_of(20) {
            eprintln!("  so far: {tally}");
        }
    }
    Ok((tally, conduct))
}
