//! Benchmarks. Each prints our figure, the peer's and their ratio, from one run.

mod client;
mod gomoku;
mod life;
mod online;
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
    contest: gomoku::Contest,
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
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let wanted = |part| options.only.is_none_or(|only| only == part);
    if let Area::Gomoku = options.area {
        return gomoku::run(&options.contest, wanted);
    } else if let Area::Piano = options.area {
        return piano::run(wanted);
    }
    let commands = dist::build(Profile::Release)?;
    let tessera = process::executable(&commands, "tessera");
    if let Area::Startup = options.area {
        return process::run(playwright(&Browser::set_up()?, &commands).arg("startup"));
    } else if let Area::Blocks = options.area {
        if wanted(Part::Browser) {
            process::run(playwright(&Browser::set_up()?, &commands).arg("blocks"))?;
        }
        return process::run(&mut process::cargo("bench --locked --package tessera-blocks --bench blocks"));
    } else if let Area::Life = options.area {
        let in_browser = |name: &str, value: &Path| {
            process::run(playwright(&Browser::set_up()?, &commands).env(name, value).arg("life"))
        };
        return life::run(
            &process::executable(&commands, "tessera-engine"),
            wanted(Part::Browser).then_some(&in_browser),
        );
    }
    if wanted(Part::Browser) {
        let browser = Browser::set_up()?;
        browser.install_packages(&tests_folder().join("bench"))?;
        process::run(playwright(&browser, &commands).arg("sync"))?;
    }
    if wanted(Part::Commits) {
        server::commits(&tessera)?;
    }
    if wanted(Part::Scale) {
        server::scale(&tessera)?;
    }
    if wanted(Part::Memory) {
        server::memory(&tessera)?;
    }
    Ok(())
}

fn playwright(browser: &Browser, commands: &Path) -> std::process::Command {
    let mut playwright = browser.playwright();
    playwright.env("TESSERA_BENCH", "1").env("TESSERA_COMMANDS", commands).env("TESSERA_SITE", web::usual_folder());
    playwright
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
