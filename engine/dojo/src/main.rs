//! Where Gomoku's engine is trained and measured. `cargo xtask dojo` builds and runs it.

mod contest;
mod fit;
mod ladder;
mod openings;
mod opponent;
mod puzzles;
mod selfplay;
mod tally;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use tessera_core::random::Random;
use tessera_core::text::{Encoding, decode};
use tessera_gomoku::format::moves;
use tessera_gomoku::job::{Job, Report, TABLE_BYTES, Task};
use tessera_gomoku::search::Engine;
use tessera_gomoku::search::weights::Weights;
use tessera_gomoku::{Game, Level, Rule, Size};

use opponent::Program;

/// A search of this many positions decides whether an opening is balanced.
const BALANCE_NODES: u64 = 200_000;
/// A balanced opening scores no further from zero than this, which stands for odds of 57 to 43.
const BALANCE_MARGIN: i32 = 56;
const SPEED_POSITIONS: usize = 8;
const SPEED_NODES: u64 = 1_000_000;

#[derive(Parser)]
#[command(name = "cargo xtask dojo")]
enum Command {
    /// Add games of the engine against itself to a file
    Play {
        file: PathBuf,
        #[arg(long, default_value_t = 10_000)]
        games: usize,
        /// Positions searched for each move
        #[arg(long, default_value_t = 5_000)]
        nodes: u64,
        /// Give each run another
        #[arg(long)]
        seed: u64,
        /// [default: the built-in ones]
        #[arg(long, value_name = "FILE")]
        weights: Option<PathBuf>,
    },
    /// Fit weights to files of such games; with none, write random weights to start from
    Fit {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[arg(long, default_value_t = 8)]
        epochs: usize,
        files: Vec<PathBuf>,
    },
    /// Play `tessera-engine gomoku brain` against Gomocup engines
    Match {
        /// The `tessera-engine` command
        engine: PathBuf,
        #[arg(required = true)]
        opponents: Vec<PathBuf>,
        #[arg(long, default_value_t = 200)]
        games: usize,
        #[arg(long, default_value_t = 100)]
        turn_ms: u32,
        #[arg(long, default_value = "freestyle", value_parser = parse_rule)]
        rule: Rule,
        #[arg(long, default_value = "15x15", value_parser = parse_size)]
        size: Size,
        /// A Gomocup list of openings [default: seeded ones that the engine finds balanced]
        #[arg(long, value_name = "FILE")]
        openings: Option<PathBuf>,
    },
    /// Play each level against the one below
    Levels {
        /// For each pair of levels; the slow top pair plays a fifth as many
        #[arg(long, default_value_t = 100)]
        games: usize,
    },
    /// Print the generated puzzles
    Puzzles {
        #[arg(long, default_value = "freestyle", value_parser = parse_rule)]
        rule: Rule,
        #[arg(long, default_value_t = 6)]
        of_each_length: usize,
    },
    /// Time searches of fixed positions, and print each as its moves, its nodes and its milliseconds
    Speed,
}

fn parse_rule(id: &str) -> Result<Rule, &'static str> {
    Rule::named(id).ok_or("not one of the three rules")
}

fn parse_size(name: &str) -> Result<Size, &'static str> {
    Size::named(name).ok_or("not a size from 9x9 to 20x20")
}

fn balanced(rule: Rule, size: Size, count: usize) -> Vec<Game> {
    let mut engine = Engine::new(1 << 22);
    let mut random = Random::new(1);
    (0..count.max(1))
        .map(|_| openings::balanced(rule, size, &mut engine, BALANCE_NODES, BALANCE_MARGIN, &mut random))
        .collect()
}

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> anyhow::Result<T>) -> anyhow::Result<T> {
    fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes)).with_context(|| path.display().to_string())
}

fn speed() {
    let mut engine = Engine::new(TABLE_BYTES);
    let start = Instant::now();
    for game in balanced(Rule::Freestyle, Size::STANDARD, SPEED_POSITIONS) {
        let job = Job { game, task: Task::Measure(SPEED_NODES) };
        job.run(&mut engine, &|| start.elapsed().as_millis() as u32, &mut |report| {
            if let Report::Measured { nodes, ms } = report {
                println!("{} {nodes} {ms}", moves::write(job.game.moves()));
            }
        });
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Play { file, games, nodes, seed, weights } => {
            let weights = weights
                .map_or(Ok(Weights::built_in()), |path| read(&path, |bytes| Ok(Arc::new(Weights::read(bytes)?))))?;
            let mut player = selfplay::Player::new(weights, nodes);
            let mut random = Random::new(seed);
            let mut out =
                OpenOptions::new().create(true).append(true).open(&file).with_context(|| file.display().to_string())?;
            // Each game is written in one call, so that several runs can share the file.
            for _ in 0..games {
                out.write_all((player.play(random.next_u64()) + "\n").as_bytes())?;
            }
        }
        Command::Fit { out, epochs, files } => {
            let mut games = Vec::new();
            for path in files {
                games.append(&mut read(&path, |bytes| {
                    decode(bytes, Encoding::Utf8).undamaged()?.lines().map(selfplay::read_game).collect()
                })?);
            }
            fs::write(&out, fit::fit(&games, epochs)).with_context(|| out.display().to_string())?;
        }
        Command::Match { engine, opponents, games, turn_ms, rule, size, openings } => {
            let openings = match openings {
                Some(path) => {
                    read(&path, |bytes| openings::read(rule, size, &decode(bytes, Encoding::Utf8).undamaged()?))?
                }
                None => balanced(rule, size, games.div_ceil(2)),
            };
            let own = Program { path: engine, arguments: &["gomoku", "brain"] };
            for path in opponents {
                println!(
                    "Against {}: {} on {size}, {turn_ms} ms a move, {} openings",
                    path.display(),
                    rule.id(),
                    openings.len()
                );
                let (tally, [ours, theirs]) =
                    contest::run([&own, &Program { path, arguments: &[] }], &openings, games.max(1), turn_ms)?;
                println!("  Score     {tally}\n  Tessera   {ours}\n  Opponent  {theirs}");
            }
        }
        Command::Levels { games } => {
            let openings = balanced(Rule::Freestyle, Size::STANDARD, games.div_ceil(2));
            for (lower, upper) in Level::all().zip(Level::all().skip(1)) {
                let games = if upper == Level::STRONGEST { games / 5 } else { games };
                println!(
                    "Level {} against {}: {}",
                    upper.number(),
                    lower.number(),
                    ladder::run([upper, lower], &openings, games.max(1))
                );
            }
        }
        Command::Puzzles { rule, of_each_length } => print!("{}", puzzles::generate(rule, of_each_length)),
        Command::Speed => speed(),
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
