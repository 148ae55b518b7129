//! Starts the server's benchmarks. They are in `sync-api/benches/load`, so that their client is built optimised and
//! xtask need not compile it.

use crate::process::{self, cargo};
use crate::web::{self, Profile};

/// The packages and features are those of a release, so that the two builds share most of their work.
const BENCH: &str = "bench --locked --package tessera-sync-api --package tessera-engine --all-features --bench load --";

pub fn run(names: &[&str]) -> anyhow::Result<()> {
    // The server under test has the site inside, as a released one has, since that adds to its memory.
    let site = web::usual_folder();
    web::build(Profile::Release, &site)?;
    process::run(cargo(BENCH).args(names).env("TESSERA_EMBED", site))
}
