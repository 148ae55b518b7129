//! Finds or installs a Rust compiler that can build for wasm.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail};

use crate::process::{cargo, command, output, run, target};

pub const WASM: &str = "wasm32-unknown-unknown";
/// conda-forge has the wasm target for only some versions of Rust.
const CONDA_RUST: &str = "1.96.0";

pub enum Toolchain {
    Own,
    /// The toolchain is from conda-forge, and its programs are in this folder.
    Conda(PathBuf),
}

fn has_wasm(rustc: &mut Command) -> bool {
    output(rustc.args(["--print", "target-libdir", "--target", WASM])).is_some_and(|folder| Path::new(&folder).is_dir())
}

/// Returns the folder for tools that are too large to fetch again for each checkout.
pub fn cache_folder() -> anyhow::Result<PathBuf> {
    let chosen = env::var_os("TESSERA_TOOLS").map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::cache_dir()?.join("tessera")))
        .context("this user has no cache folder; set TESSERA_TOOLS")
}

/// Installs conda-forge packages into a folder. Returns false if micromamba is missing or fails.
pub fn conda_install(prefix: &Path, packages: &[&str]) -> bool {
    let create = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
    which::which("micromamba")
        .is_ok_and(|micromamba| run(command(micromamba).args(create).arg(prefix).args(packages)).is_ok())
}

impl Toolchain {
    pub fn set_up() -> anyhow::Result<Self> {
        let own = || has_wasm(&mut command(env::var_os("RUSTC").unwrap_or("rustc".into())));
        if own() {
            return Ok(Self::Own);
        }
        let prefix = cache_folder()?.join(format!("toolchain-{CONDA_RUST}"));
        let programs = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
        let conda = || has_wasm(&mut command(programs.join("rustc")));
        if conda() {
            return Ok(Self::Conda(programs));
        }
        eprintln!("Adding Rust's wasm target");
        if output(command("rustup").args(["target", "add", WASM])).is_some() && own() {
            return Ok(Self::Own);
        }
        if conda_install(&prefix, &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{WASM}={CONDA_RUST}")]) && conda()
        {
            return Ok(Self::Conda(programs));
        }
        bail!("Tessera's app needs Rust's wasm target: run `rustup target add {WASM}`, or put micromamba on PATH")
    }

    /// The wasm build has a folder of its own, because two compilers in one folder would keep rebuilding each other's
    /// work.
    pub fn target_folder(&self) -> PathBuf {
        target().join("wasm")
    }

    /// Makes the command for a cargo subcommand that builds for wasm.
    pub fn cargo(&self, subcommand: &str) -> anyhow::Result<Command> {
        let mut cargo = match self {
            Self::Own => cargo(""),
            Self::Conda(programs) => {
                let mut cargo = command(programs.join("cargo"));
                let others = env::var_os("PATH").unwrap_or_default();
                cargo.env("PATH", env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&others)))?);
                for name in ["CARGO", "RUSTC", "RUSTDOC", "RUSTUP_TOOLCHAIN", "LD_LIBRARY_PATH"] {
                    cargo.env_remove(name);
                }
                cargo
            }
        };
        cargo.args([subcommand, "--locked", "--target", WASM, "--target-dir"]).arg(self.target_folder());
        Ok(cargo)
    }
}
