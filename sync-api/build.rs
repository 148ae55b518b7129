//! Embeds the web app in the `tessera` command.
//!
//! - With `TESSERA_EMBED=DIR`, the site in that folder is embedded. `cargo xtask` does this.
//! - Otherwise a release build makes the site itself, since `cargo install` never runs xtask.
//! - Other builds embed nothing, so that tests and lints do not wait for wasm.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=TESSERA_EMBED");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let site = match env::var_os("TESSERA_EMBED") {
        Some(folder) => {
            println!("cargo::rerun-if-changed={}", Path::new(&folder).display());
            Some(PathBuf::from(folder))
        }
        None if env::var("PROFILE").is_ok_and(|profile| profile == "release") => Some(build_site(&out)?),
        None => None,
    };
    let mut table = String::from("&[\n");
    if let Some(site) = site {
        list_files(&site, "", &mut table)?;
    }
    fs::write(out.join("site.rs"), table + "]")
}

fn build_site(out: &Path) -> io::Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for input in [
        "Cargo.lock",
        "THIRD-PARTY.txt",
        "app/build.rs",
        "app/Cargo.toml",
        "app/src",
        "app/text",
        "app/workers",
        "engine",
        "manifest.webmanifest",
        "public",
        "xtask/src",
    ] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let site = out.join("site");
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Flags meant for the server, and the folder that the outer build has locked, must not carry over.
    for (name, _) in env::vars_os() {
        let outer = ["CARGO_BUILD_", "CARGO_CFG_", "CARGO_ENCODED_", "CARGO_PROFILE_", "RUSTC_", "RUSTFLAGS"];
        if outer.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    cargo.current_dir(root).env("CARGO_TARGET_DIR", out.join("nested"));
    let output =
        cargo.args(["run", "--quiet", "--locked", "--package", "xtask", "--", "web", "--out"]).arg(&site).output()?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        let last_line = log.lines().last().unwrap_or("the web app could not be built");
        eprintln!("{log}");
        println!("cargo::error={}", last_line.trim_start_matches("error: "));
        exit(0);
    }
    Ok(site)
}

fn list_files(folder: &Path, address: &str, table: &mut String) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let address = format!("{address}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), &address, table)?;
        } else {
            *table += &format!("({address:?}, include_bytes!({:?})),\n", entry.path());
        }
    }
    Ok(())
}
