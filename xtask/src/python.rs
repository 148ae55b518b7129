//! This module installs ruff and mypy, and checks the project's Python scripts with the settings in `pyproject.toml`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::process::{command, output, run, target};
use crate::toolchain::{cache_folder, conda_install};

/// NumPy is installed so that mypy can check the scripts against its type annotations.
const PACKAGES: [&str; 3] = ["ruff==0.17.8", "mypy==2.5.0", "numpy==2.4.6"];
/// This program fails on a Python that is too old for those packages, or that has no pip.
const USABILITY_CHECK: &str = "import pip, sys; sys.exit(sys.version_info < (3, 11))";
const MISSING: &str = "the Python checks need `python3` of version 3.11 or later with venv, or micromamba, on PATH";

pub struct PythonTools {
    python: PathBuf,
}

fn is_usable(python: &Path) -> bool {
    output(command(python).args(["-c", USABILITY_CHECK])).is_some()
}

/// Returns a Python in the tools cache. It is a venv of the system's Python, or else comes from conda-forge.
fn private_python() -> anyhow::Result<PathBuf> {
    let venv = cache_folder()?.join("python-checks");
    let venv_python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let prefix = cache_folder()?.join("python-checks-conda");
    let conda_python = prefix.join(if cfg!(windows) { "python.exe" } else { "bin/python" });
    if let Some(installed) = [&venv_python, &conda_python].into_iter().find(|python| is_usable(python)) {
        return Ok(installed.clone());
    }
    if output(command("python3").args(["-m", "venv", "--clear"]).arg(&venv)).is_some() && is_usable(&venv_python) {
        return Ok(venv_python);
    }
    ensure!(conda_install(&prefix, &["python=3.12", "pip"]), MISSING);
    Ok(conda_python)
}

impl PythonTools {
    pub fn set_up() -> anyhow::Result<Self> {
        let tools = Self { python: private_python()? };
        // When the pinned versions are already there, pip needs no network.
        let install = ["install", "--quiet", "--disable-pip-version-check", "--no-compile"];
        run(tools.module("pip").args(install).args(PACKAGES)).context("the Python checks need ruff and mypy")?;
        Ok(tools)
    }

    fn module(&self, name: &str) -> Command {
        let mut python = command(&self.python);
        python.args(["-m", name]);
        python
    }

    /// Checks the lints and the formatting of every Python file, and the types of all but the tests.
    pub fn check(&self) -> anyhow::Result<()> {
        run(self.module("ruff").args(["check", "--no-cache"]))?;
        run(self.module("ruff").args(["format", "--check", "--no-cache"]))?;
        run(self.module("mypy").arg("--cache-dir").arg(target().join("mypy")))
    }
}
