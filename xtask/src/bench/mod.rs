//! Starts the benchmarks. Where there is a peer, a benchmark prints our figure, the peer's and their ratio, all from
//! one run.

mod gomoku;
mod life;
mod piano;
mod server;

use std::path::Path;

use clap::ValueEnum;

use crate::browser::{Browser, tests_folder};
use crate::web::{self, Profile};
use crate::{dist, process};

#[derive(clap::Args)]
pub struct Options {
    area: Area,
    /// Run only one part
    #[arg(long)]
    only: Option<Part>,
    #[command(flatten)]
    match_options: gomoku::MatchOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Area {
    Sync,
    Life,
    Gomoku,
    Blocks,
    Piano,
    Startup,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Browser,
    /// Of `life`, `gomoku` and `blocks`: without the browser
    Native,
    /// Of `gomoku`: the games against `--opponent`
    Match,
    /// Of `gomoku`: each level against the one below
    Levels,
    /// Of `gomoku`: a thousand games at once on the server
    Online,
    /// Of `piano`: MIDI and MusicXML beside pretty_midi and music21
    Readers,
    /// Of `piano`: the notes that are found in recordings
    Transcription,
    /// Of `piano`: the speed and the memory of transcription in the browser
    Listening,
    Commits,
    Scale,
    Memory,
    /// Of `sync`: a normal player beside every kind of greedy client
    Greedy,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let wanted = |part| options.only.is_none_or(|only| only == part);
    match options.area {
        Area::Sync => run_sync(wanted),
        Area::Life => life::run(&dist::build(Profile::Release)?, wanted(Part::Browser)),
        Area::Gomoku => gomoku::run(&options.match_options, wanted),
        Area::Blocks => run_blocks(wanted),
        Area::Piano => piano::run(wanted),
        Area::Startup => run_in_browser("startup"),
    }
}

fn run_sync(wanted: impl Fn(Part) -> bool) -> anyhow::Result<()> {
    if wanted(Part::Browser) {
        Browser::set_up()?.install_packages(&tests_folder().join("bench"))?;
        run_in_browser("sync")?;
    }
    let parts =
        [(Part::Commits, "commits"), (Part::Scale, "scale"), (Part::Memory, "memory"), (Part::Greedy, "greedy")];
    let names: Vec<&str> = parts.into_iter().filter(|&(part, _)| wanted(part)).map(|(_, name)| name).collect();
    if !names.is_empty() {
        server::run(&names)?;
    }
    Ok(())
}

fn run_blocks(wanted: impl Fn(Part) -> bool) -> anyhow::Result<()> {
    if wanted(Part::Browser) {
        run_in_browser("blocks")?;
    }
    process::run(&mut process::cargo("bench --locked --package tessera-blocks --bench blocks"))
}

/// Builds the release, and runs the benchmarks in `app/e2e/bench` whose file names contain `name`.
fn run_in_browser(name: &str) -> anyhow::Result<()> {
    let commands = dist::build(Profile::Release)?;
    process::run(playwright(&Browser::set_up()?, &commands).arg(name))
}

fn playwright(browser: &Browser, commands: &Path) -> std::process::Command {
    let mut playwright = browser.playwright();
    playwright.env("TESSERA_BENCH", "1").env("TESSERA_COMMANDS", commands).env("TESSERA_SITE", web::usual_folder());
    playwright
}
