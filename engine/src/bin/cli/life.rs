//! `tessera-engine life`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use tessera_engine::life::format::{self, Format, Pattern};
use tessera_engine::life::raster::Colours;
use tessera_engine::life::rule::Rule;
use tessera_engine::life::{Algorithm, Board, Description, Universe, parse_generation};

use crate::{error_in, output, read};

#[derive(Subcommand)]
pub enum Command {
    /// Run a pattern, and print its generation and population
    Run {
        /// RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode, gzipped or not
        file: PathBuf,
        /// How many generations to run: digits, 2^30 or 1e9
        #[arg(long, value_name = "N", value_parser = parse_generations)]
        generations: u128,
        /// Use this rule in place of the file's: B36/S23, 345/2/4, HighLife, B3/S23:T100,100
        #[arg(long, value_name = "R")]
        rule: Option<String>,
        /// Write the result: .cells, .mc, .png or else RLE; .gz after any of them compresses it
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Override the automatic choice. A bounded grid always runs on tiles
        #[arg(long)]
        algorithm: Option<Choice>,
        /// The memory cap
        #[arg(long, value_name = "MIB", default_value_t = 2048)]
        #[arg(value_parser = clap::value_parser!(u16).range(1..=3584))]
        memory: u16,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Choice {
    Tiles,
    Hashlife,
}

fn parse_generations(text: &str) -> Result<u128, &'static str> {
    parse_generation(text).ok_or("not a whole number from 0 to 2^120")
}

fn write(
    universe: &mut Universe,
    board: &Board,
    description: &Description,
    path: &Path,
) -> Result<(), Box<dyn std::error::Error>> {
    let name = path.to_string_lossy().to_lowercase();
    let plain_name = name.strip_suffix(".gz").unwrap_or(&name);
    let format = Format::ALL.into_iter().find(|it| plain_name.ends_with(&format!(".{}", it.extension())));
    let format = format.unwrap_or(Format::Rle);
    let mut bytes = format::write(&mut universe.store, board, description, format, &Colours::default())?;
    if plain_name != name {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&bytes)?;
        bytes = encoder.finish()?;
    }
    Ok(std::fs::write(path, bytes)?)
}

pub fn run(Command::Run { file, generations, rule, out, algorithm, memory }: Command) -> Result<(), String> {
    let rule = rule.map(|rule| rule.parse::<Rule>()).transpose().map_err(|error| format!("--rule: {error}"))?;
    let mut universe = Universe::new(usize::from(memory) << 20);
    let bytes = read(&file, format::MAX_FILE_BYTES)?;
    let Pattern { board: start, description, warnings, .. } =
        format::read(&mut universe.store, &bytes, rule).map_err(error_in(&file))?;
    drop(bytes);
    for warning in warnings {
        output::warn(error_in(&file)(warning));
    }
    universe.set(start);
    universe.runner.wanted = algorithm.map(|choice| [Algorithm::Tiles, Algorithm::HashLife][choice as usize]);
    let board = universe
        .run_to(start.generation + generations)
        .map_err(|error| error_in(&file)(format!("stopped at generation {}: {error}", universe.runner.generation())))?;
    if let Some(out) = out {
        universe.collect(&|_| Vec::new(), tessera_engine::life::tree::Futures::Incidental);
        write(&mut universe, &board, &description, &out).map_err(error_in(&out))?;
    }
    if start.generation > 0 {
        let (first, last) = (start.generation, board.generation);
        output::print(&format!("the file is at generation {first}, so the result is at {last}\n"))?;
    }
    output::print(&format!("generation {generations} population {}\n", universe.store.population(board.tree)))
}
