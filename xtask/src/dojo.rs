//! Builds the tool that trains and measures Gomoku's engine.

use std::path::PathBuf;
use std::process::Command;

use crate::process::{cargo, executable, run, target};

/// Returns the path of the engine's command, which exists once [`command`] has built it.
pub fn engine() -> PathBuf {
    executable(&target().join("release"), "tessera-engine")
}

/// Builds the tool and the engine. The tool runs in the folder that xtask was started in, so that the user's relative
/// paths work.
pub fn command() -> anyhow::Result<Command> {
    run(&mut cargo("build --locked --release --package tessera-dojo --package tessera-engine --all-features --bins"))?;
    Ok(Command::new(executable(&target().join("release"), "tessera-dojo")))
}
