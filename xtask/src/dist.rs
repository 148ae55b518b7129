//! Builds the commands with the app inside, to serve or to release.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::notices;
use crate::process::{cargo, executable, root, run, target};
use crate::web::{self, Profile};

const COMMANDS: [&str; 2] = ["tessera", "tessera-engine"];

/// Builds both commands around the site in a folder, and returns the folder they are in.
pub fn build_commands(profile: Profile, site: &Path) -> anyhow::Result<PathBuf> {
    let (arguments, folder) = match profile {
        Profile::Fast => ("--workspace --exclude xtask --all-features", "debug"),
        Profile::Release => ("--release --package tessera-sync-api --package tessera-engine --all-features", "release"),
    };
    run(cargo(&format!("build --locked --bin tessera --bin tessera-engine {arguments}")).env("TESSERA_EMBED", site))?;
    Ok(target().join(folder))
}

/// Builds the site and the commands, and returns the folder of the commands.
pub fn build(profile: Profile) -> anyhow::Result<PathBuf> {
    web::build(profile, &web::usual_folder())?;
    build_commands(profile, &web::usual_folder())
}

pub fn serve(profile: Profile, flags: &[String]) -> anyhow::Result<()> {
    let mut server = std::process::Command::new(executable(&build(profile)?, "tessera"));
    server.arg("serve").args(flags);
    // On Unix the server replaces this process, so that signals reach it.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut server).into());
    #[cfg(not(unix))]
    std::process::exit(server.status()?.code().unwrap_or(1));
}

pub fn write(api: Option<&str>) -> anyhow::Result<()> {
    let commands = build(Profile::Release)?;
    let dist = target().join("dist");
    let _ = fs::remove_dir_all(&dist);
    copy_folder(&web::usual_folder(), &dist.join("web"))?;
    if let Some(api) = api {
        fs::write(dist.join("web/config.json"), serde_json::json!({ "api": api }).to_string() + "\n")?;
    }
    for name in COMMANDS {
        fs::copy(executable(&commands, name), executable(&dist, name))?;
    }
    let archive = write_archive(&dist)?;
    println!("Wrote {}, with {archive}", dist.display());
    Ok(())
}

/// Packs the commands that are in `dist` with their manual and licences, and returns the archive's name.
fn write_archive(dist: &Path) -> anyhow::Result<String> {
    let top = format!("tessera-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let name = format!("{top}.tar.gz");
    let mut archive = tar::Builder::new(GzEncoder::new(fs::File::create(dist.join(&name))?, Compression::best()));
    archive.mode(tar::HeaderMode::Deterministic);
    let top = Path::new(&top);
    for command in COMMANDS {
        archive.append_path_with_name(executable(dist, command), executable(top, command))?;
    }
    for file in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", notices::FILE] {
        archive.append_path_with_name(root().join(file), top.join(file))?;
    }
    for folder in ["deploy", "docs", "public/screenshots"] {
        archive.append_dir_all(top.join(folder), root().join(folder))?;
    }
    archive.into_inner()?.finish()?;
    Ok(name)
}

pub fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            // `fs::copy` keeps the old modification time on some systems, which would hide the change from cargo.
            fs::write(to.join(entry.file_name()), fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
