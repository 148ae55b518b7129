//! Benchmarks. Each prints our figure, the peer's and their ratio, from one run.

mod client;
mod server;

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
}

#[derive(Clone, Copy, ValueEnum)]
enum Area {
    Sync,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Browser,
    Commits,
    Scale,
    Memory,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let commands = dist::build(Profile::Release)?;
    let (tessera, wanted) =
        (process::executable(&commands, "tessera"), |part| options.only.is_none_or(|only| only == part));
    let Area::Sync = options.area;
    if wanted(Part::Browser) {
        let browser = Browser::set_up()?;
        browser.install_packages(&tests_folder().join("bench"))?;
        let mut playwright = browser.playwright();
        playwright
            .env("TESSERA_BENCH", "1")
            .env("TESSERA_COMMANDS", &commands)
            .env("TESSERA_SITE", web::usual_folder());
        process::run(playwright.arg("sync"))?;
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

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
