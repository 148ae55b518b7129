//! `tessera-engine blocks`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use tessera_engine::blocks::{Mode, Summary, bot, record as blocks};
use tessera_engine::record::{Body, MAX_BODY_BYTES};
use tessera_engine::text::{self, Encoding};

use crate::{error_in, output, read};

#[derive(Subcommand)]
pub enum Command {
    /// Have the built-in player play a game, and write its replay
    Demo {
        /// Decides the pieces. For daily, the day counted from 1970-01-01
        #[arg(long, value_name = "N")]
        seed: u64,
        /// classic, marathon, sprint, ultra, zen or daily
        #[arg(long, default_value = "sprint", value_parser = parse_mode)]
        mode: Mode,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Play a replay, and print its score, lines and duration as JSON
    Verify { file: PathBuf },
}

fn parse_mode(text: &str) -> Result<Mode, &'static str> {
    Mode::ALL.into_iter().find(|mode| mode.id().eq_ignore_ascii_case(text)).ok_or("not one of the six modes")
}

fn print(Summary { score, lines, duration_ms, .. }: Summary) -> Result<(), String> {
    output::print(&format!("{{\"score\":{score},\"lines\":{lines},\"duration_ms\":{duration_ms}}}\n"))
}

fn verify(path: &Path) -> Result<Summary, String> {
    let bytes = read(path, MAX_BODY_BYTES)?;
    if bytes.len() > MAX_BODY_BYTES {
        return Err(error_in(path)("the file is larger than the limit of 8 MiB"));
    }
    let body = Body::from_json(text::decode(&bytes, Encoding::Utf8).undamaged().map_err(error_in(path))?.trim().into());
    Ok(body.and_then(|body| blocks::verify(&body)).map_err(error_in(path))?.0.summary)
}

pub fn run(command: Command) -> Result<(), String> {
    match command {
        Command::Demo { seed, mode, out } => {
            let (game, replay) =
                bot::play(mode, seed).and_then(|replay| Ok((replay.play()?, replay))).map_err(error_in(&out))?;
            std::fs::write(&out, format!("{}\n", blocks::encode("", &replay, &game).json())).map_err(error_in(&out))?;
            print(game.summary())
        }
        Command::Verify { file } => print(verify(&file)?),
    }
}
