//! Measures Gomoku's engine (its score against other engines, the steps between its levels, its speed) and the rooms.

use std::path::PathBuf;

use anyhow::Context;

use super::{Part, playwright, server};
use crate::browser::Browser;
use crate::web::{self, Profile};
use crate::{dist, dojo, process};

#[derive(clap::Args)]
#[command(next_help_heading = "For gomoku")]
pub struct MatchOptions {
    /// An engine that speaks the Gomocup protocol; may be given more than once. Without any, the levels play each
    /// other, and the server is put under load
    #[arg(long, value_name = "PATH")]
    opponent: Vec<PathBuf>,
    #[arg(long, default_value = "200")]
    games: String,
    #[arg(long, default_value = "100")]
    turn_ms: String,
    /// freestyle, exact or renju
    #[arg(long, default_value = "freestyle")]
    rule: String,
    /// A Gomocup list of openings [default: seeded ones that the engine finds balanced]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

pub fn run(match_options: &MatchOptions, wanted: impl Fn(Part) -> bool) -> anyhow::Result<()> {
    let MatchOptions { opponent, games, turn_ms, rule, openings } = match_options;
    if wanted(Part::Match) && !opponent.is_empty() {
        let mut dojo = dojo::command()?;
        dojo.arg("match").arg(dojo::engine()).args(opponent);
        dojo.args(["--games", games, "--turn-ms", turn_ms, "--rule", rule]);
        if let Some(openings) = openings {
            dojo.arg("--openings").arg(openings);
        }
        process::run(&mut dojo)?;
    } else if wanted(Part::Levels) {
        process::run(dojo::command()?.args(["levels", "--games", games]))?;
    }
    if wanted(Part::Online) && opponent.is_empty() {
        server::run(&["online", "correspondence"])?;
    }
    if wanted(Part::Browser) {
        web::build(Profile::Release, &web::usual_folder())?;
        let commands = dist::build_commands(Profile::Fast, &web::usual_folder())?;
        let mut playwright = playwright(&Browser::set_up()?, &commands);
        process::run(playwright.env("TESSERA_SEARCHES", run_native_searches()?).arg("gomoku"))?;
    } else if wanted(Part::Native) {
        run_native_searches()?;
    }
    Ok(())
}

/// Prints the native speed, and returns a line for each search with its moves, nodes and milliseconds.
fn run_native_searches() -> anyhow::Result<String> {
    let lines = process::output(dojo::command()?.arg("speed")).context("the searches failed")?;
    let sum =
        |column: usize| lines.lines().filter_map(|line| line.split(' ').nth(column)?.parse::<f64>().ok()).sum::<f64>();
    let (nodes, milliseconds) = (sum(1), sum(2));
    println!("Native: {:.2} million nodes a second", nodes / milliseconds / 1e3);
    Ok(lines)
}
