//! Builds the tool that trains and measures Gomoku's engine.

use std::path::PathBuf;
use std::process::Command;

use crate::process::{cargo, executable, run, target};

/// It is built by [`command`].
pub fn engine() -> PathBuf {
    executable(&target().join("release"), "tessera-engine")
}

/// It runs in the folder that xtask was started in, so that relative paths mean what they seem to.
pub fn command() -> anyhow::Result<Command> {
    run(&mut cargo("build --locked --release --package tessera-dojo --package tessera-engine --all-features --bins"))?;
    Ok(Command::new(executable(&target().join("release"), "tessera-dojo")))
}
