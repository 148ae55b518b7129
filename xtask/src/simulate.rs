//! Runs the sync simulation, and shows that it notices bugs by planting some.

use std::fs;

use anyhow::{Context, ensure};

use crate::dist::copy_folder;
use crate::process::{self, cargo, patient_cargo, root, target};

#[derive(clap::Args)]
pub struct Options {
    /// How many histories to run
    #[arg(long, default_value_t = 100_000)]
    seeds: u64,
    /// Run this one history, and print its steps
    #[arg(long)]
    seed: Option<u64>,
    /// Plant bugs in a copy of the engine, one at a time, and check that each is caught
    #[arg(long)]
    planted: bool,
}

const SIMULATION: &str = "--package tessera-engine --test sync simulation -- --nocapture";

/// What each bug is, its file under `engine/core/src/sync`, the right code and the wrong code.
const PLANTED_BUGS: [[&str; 4]; 13] = [
    ["the last writer wins", "server/decide.rs", "if !has_old_body(stored) || ", "if "],
    [
        "a stale delete wins",
        "server/decide.rs",
        "(Some(_), None) => EditDecision::Leave",
        "(Some(_), None) => accept()",
    ],
    ["a merge drops the diverged version", "server/decide.rs", "=> MergeDecision::KeepBoth", "=> MergeDecision::Yield"],
    ["a repeat is applied again", "server/push.rs", "writer.ledger.put_receipt(&request.client, &receipt)?;", ""],
    ["a push skips unseen changes", "server/push.rs", "in_step.then_some(head)", "Some(head)"],
    ["a file put back goes unnoticed", "server/account.rs", ".flatten().all(known)", ".flatten().all(|_| true)"],
    ["a follow-up edit keeps its old base", "client/settle.rs", "edit.base = Some(rev);", ""],
    [
        "a pull overwrites an unsent edit",
        "client/pull.rs",
        "slot.absorb(version);",
        "slot.absorb(version); slot.waiting = None;",
    ],
    ["a stale editor overwrites", "client/edit.rs", "if !replaceable && ", "if false && "],
    ["a save replaces a line that it does not continue", "client/games.rs", "line.continues(&other) ||", "true ||"],
    ["a private edit joins a publication", "server/decide.rs", "|| would_expose_edit", ""],
    ["a withdrawal does not follow a rename", "server/visibility.rs", "self.ledger.note_withdrawn(publication)?;", ""],
    [
        "an unsent version is not kept",
        "client/undo.rs",
        "confirmed.body != before.body",
        "confirmed.body == before.body",
    ],
];

pub fn run(options: &Options) -> anyhow::Result<()> {
    if options.planted {
        return catch_planted_bugs();
    }
    let mut simulation = cargo(&format!("test --locked --profile simulation {SIMULATION}"));
    match options.seed {
        Some(seed) => simulation.env("TESSERA_SEEDS", format!("{seed}..{}", seed + 1)).env("TESSERA_TRACE", "1"),
        None => simulation.env("TESSERA_SEEDS", format!("0..{}", options.seeds)),
    };
    process::run(&mut simulation)
}

/// The bugs go into a copy, so that the engine itself carries no switch that breaks it.
pub fn catch_planted_bugs() -> anyhow::Result<()> {
    let copy = target().join("planted");
    let _ = fs::remove_dir_all(copy.join("engine"));
    copy_folder(&root().join("engine"), &copy.join("engine"))?;
    fs::copy(root().join("Cargo.lock"), copy.join("Cargo.lock"))?;
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let lines = manifest.lines().filter(|line| !line.starts_with("tessera-engine.opt-level"));
    let lines = lines.map(|line| if line.starts_with("members") { r#"members = ["engine"]"# } else { line });
    fs::write(copy.join("Cargo.toml"), lines.collect::<Vec<_>>().join("\n"))?;

    for [bug, file, right, wrong] in PLANTED_BUGS {
        let path = copy.join("engine/core/src/sync").join(file);
        let original = fs::read_to_string(&path)?;
        ensure!(original.matches(right).count() == 1, "{file} no longer has `{right}` exactly once");
        fs::write(&path, original.replace(right, wrong))?;
        let mut simulation = patient_cargo(&format!("test --offline {SIMULATION}"));
        let output = simulation
            .current_dir(&copy)
            .env("CARGO_TARGET_DIR", copy.join("target"))
            .env("CARGO_INCREMENTAL", "1")
            .env_remove("TESSERA_SEEDS")
            .env("RUST_BACKTRACE", "0")
            .output()?;
        fs::write(&path, original)?;
        let log = String::from_utf8_lossy(&output.stderr);
        let seed = log.lines().find_map(|line| line.split_once("--seed "));
        let (_, seed) = seed.with_context(|| format!("the simulation did not catch: {bug}\n{log}"))?;
        println!("caught by seed {seed}: {bug}");
    }
    Ok(())
}
