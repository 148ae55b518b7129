//! Measures Piano Runner: its readers beside pretty_midi and music21, its transcriber, and its frames and timing.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Part, run_in_browser};
use crate::browser::apt_install;
use crate::process::{self, cargo, command, executable, output, root, target};
use crate::toolchain::cache_folder;

const PYTHON_PACKAGES: [&str; 4] =
    ["music21==10.5.2", "pretty_midi==0.2.11.post0", "mir_eval==0.8.2", "soundfile==0.14.0"];
/// Each Debian package is listed with a file that shows whether it is installed.
const DEBIAN_PACKAGES: [(&str, &str); 4] = [
    ("openttd-openmsx", "/usr/share/games/openttd/baseset/openmsx"),
    ("ffmpeg", "/usr/bin/ffmpeg"),
    ("fluidsynth", "/usr/bin/fluidsynth"),
    ("fluid-soundfont-gm", "/usr/share/sounds/sf2/FluidR3_GM.sf2"),
];

/// Returns a Python that has the libraries to compare with, and installs them if need be.
fn python() -> anyhow::Result<PathBuf> {
    let folder = cache_folder()?.join("oracles");
    let python = executable(&folder.join("bin"), "python");
    if !python.exists() {
        output(command("python3").args(["-m", "venv"]).arg(&folder)).context("the oracles need Python 3 with venv")?;
    }
    process::run(command(&python).args(["-m", "pip", "install", "--quiet"]).args(PYTHON_PACKAGES))?;
    Ok(python)
}

pub fn run(wanted: impl Fn(Part) -> bool) -> anyhow::Result<()> {
    if [Part::Readers, Part::Transcription, Part::Listening].into_iter().any(&wanted) {
        for (package, file) in DEBIAN_PACKAGES {
            ensure!(
                Path::new(file).exists() || apt_install(&[package]),
                "{file} is missing: install Debian's {package}"
            );
        }
    }
    for (part, script) in [(Part::Readers, "readers.py"), (Part::Transcription, "transcription.py")] {
        if wanted(part) {
            process::run(&mut cargo(
                "build --locked --release --package tessera-engine --all-features --bin tessera-engine",
            ))?;
            let mut python = command(python()?);
            python
                .arg(root().join("engine/piano-import/benches").join(script))
                .arg(executable(&target().join("release"), "tessera-engine"));
            process::run(python.env("TESSERA_ORACLE_CACHE", cache_folder()?.join("oracle-answers")))?;
        }
    }
    for (part, tests) in [(Part::Listening, "transcription"), (Part::Browser, "piano")] {
        if wanted(part) {
            run_in_browser(tests)?;
        }
    }
    Ok(())
}
