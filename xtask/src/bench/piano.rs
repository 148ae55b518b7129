//! Piano Runner's readers beside pretty_midi and music21, and its transcriber on renders with known notes.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::browser::apt_install;
use crate::process::{command, executable, output, root, run};
use crate::toolchain::cache_folder;

const PACKAGES: [&str; 4] = ["music21==10.5.2", "pretty_midi==0.2.11.post0", "mir_eval==0.8.2", "soundfile==0.14.0"];
/// Debian's packages, each with a file that it brings.
const MATERIAL: [(&str, &str); 4] = [
    ("openttd-openmsx", "/usr/share/games/openttd/baseset/openmsx"),
    ("ffmpeg", "/usr/bin/ffmpeg"),
    ("fluidsynth", "/usr/bin/fluidsynth"),
    ("fluid-soundfont-gm", "/usr/share/sounds/sf2/FluidR3_GM.sf2"),
];

/// A Python that has the oracles.
fn python() -> anyhow::Result<PathBuf> {
    let folder = cache_folder()?.join("oracles");
    let python = executable(&folder.join("bin"), "python");
    if !python.exists() {
        output(command("python3").args(["-m", "venv"]).arg(&folder)).context("the oracles need Python 3 with venv")?;
    }
    run(command(&python).args(["-m", "pip", "install", "--quiet"]).args(PACKAGES))?;
    Ok(python)
}

/// One of the scripts in `engine/benches/piano`, set to measure `engine`.
pub fn script(name: &str, engine: &Path) -> anyhow::Result<Command> {
    for (package, file) in MATERIAL {
        ensure!(Path::new(file).exists() || apt_install(&[package]), "{file} is missing: install Debian's {package}");
    }
    let mut script = command(python()?);
    script.arg(root().join("engine/benches/piano").join(name)).arg(engine);
    script.env("TESSERA_ORACLE_CACHE", cache_folder()?.join("oracle-answers"));
    Ok(script)
}
