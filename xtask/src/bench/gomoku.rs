//! Gomoku's engine: its score against other engines, the steps between its levels, and its speed. Also the rooms.

use std::path::PathBuf;

use anyhow::Context;

use super::{Part, online, playwright};
use crate::browser::Browser;
use crate::web::{self, Profile};
use crate::{dist, dojo, process};

#[derive(clap::Args)]
#[command(next_help_heading = "For gomoku")]
pub struct Contest {
    /// An engine that speaks the Gomocup protocol; may be given more than once. Without any, the levels play each other, and the server is put under load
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

pub fn run(contest: &Contest, wanted: impl Fn(Part) -> bool) -> anyhow::Result<()> {
    let Contest { opponent, games, turn_ms, rule, openings } = contest;
    if wanted(Part::Match) && !opponent.is_empty() {
        let mut dojo = dojo::command()?;
        dojo.arg("match").arg(dojo::engine()).args(opponent).args([
            "--games",
            games,
            "--turn-ms",
            turn_ms,
            "--rule",
            rule,
        ]);
        process::run(dojo.args(openings.iter().flat_map(|path| ["--openings".as_ref(), path.as_os_str()])))?;
    } else if wanted(Part::Levels) {
        process::run(dojo::command()?.args(["levels", "--games", games]))?;
    }
    if wanted(Part::Online) && opponent.is_empty() {
        online::run(&process::executable(&dist::build(Profile::Release)?, "tessera"))?;
    }
    if wanted(Part::Browser) {
        web::build(Profile::Release, &web::usual_folder())?;
        let commands = dist::build_commands(Profile::Fast, &web::usual_folder())?;
        return process::run(
            playwright(&Browser::set_up()?, &commands).env("TESSERA_SEARCHES", searches()?).arg("gomoku"),
        );
    } else if wanted(Part::Native) {
        searches()?;
    }
    Ok(())
}

/// Prints the native speed. Returns a line for each search: its moves, nodes and milliseconds.
fn searches() -> anyhow::Result<String> {
    let lines = process::output(dojo::command()?.arg("speed")).context("the searches failed")?;
    let sum =
        |column: usize| lines.lines().filter_map(|line| line.split(' ').nth(column)?.parse::<f64>().ok()).sum::<f64>();
    println!("Native: {:.2} million nodes a second", sum(1) / sum(2) / 1e3);
    Ok(lines)
}
