//! Writes and checks the licence notices of everything that is inside the app and the two commands.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::process::{cargo, output, root, source};

pub const FILE: &str = "THIRD-PARTY.txt";
const SHIPPED: &str = "-p tessera-app -p tessera-workers -p tessera-engine -p tessera-sync-api";
const INTRODUCTION: &str = "\
Third-party notices for Tessera

The app and its commands contain Rust's standard library (MIT OR Apache-2.0), the basic-pitch model, and the Rust
packages below. They are unchanged, and their source is published under these names and versions. Some are only in the
builds for some systems. Where a package offers the Apache License 2.0 as a choice, Tessera takes it; its text is at
the end. `cargo xtask notices` writes this file.
";

/// Returns the notice and the licence of the basic-pitch model.
pub fn of_the_model() -> anyhow::Result<String> {
    let terms = |name| source(&format!("engine/piano-import/src/transcribe/model/{name}"));
    Ok([terms("NOTICE")?, terms("LICENSE")?].join("\n"))
}

fn offers_apache(licence: &str) -> bool {
    !licence.contains(" AND ") && licence.replace(" OR ", "/").split('/').any(|choice| choice.trim() == "Apache-2.0")
}

/// Reads the texts that must be distributed with a package, from the files in its top folder.
fn terms(folder: &Path, licence: &str) -> anyhow::Result<Vec<String>> {
    let wanted: &[&str] = if offers_apache(licence) { &["NOTICE"] } else { &["NOTICE", "LICEN", "COPYING"] };
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.file_type()?.is_file() && wanted.iter().any(|start| name.starts_with(start)) {
            let text = fs::read_to_string(entry.path())?;
            texts.insert(text.trim_matches(['\r', '\n']).lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
        }
    }
    Ok(texts.into_iter().collect())
}

fn compose() -> anyhow::Result<String> {
    let ask = |arguments: &str| output(&mut cargo(arguments)).with_context(|| format!("`cargo {arguments}` failed"));
    let tree =
        ask(&format!("tree --locked --all-features --target all -e normal,no-proc-macro --prefix none {SHIPPED}"))?;
    let shipped: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata: Value = serde_json::from_str(&ask("metadata --locked --all-features --format-version 1")?)?;

    let mut list = BTreeSet::new();
    let mut users = BTreeMap::<String, BTreeSet<&str>>::new();
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    for package in packages.iter().filter(|package| !package["source"].is_null()) {
        let field = |name: &str| package[name].as_str().with_context(|| format!("{} has no {name}", package["name"]));
        let (name, version) = (field("name")?, field("version")?);
        if shipped.contains(&vec![name, &format!("v{version}")]) {
            let licence = field("license")?;
            list.insert(format!("{name} {version}: {licence}\n"));
            for text in terms(&Path::new(field("manifest_path")?).with_file_name(""), licence)? {
                users.entry(text).or_default().insert(name);
            }
        }
    }
    let section = |heading: &str, text: &str| format!("\n{}\n{heading}\n\n{}\n", "=".repeat(100), text.trim_end());
    let sections = users.into_iter().map(|(text, names)| section(&Vec::from_iter(names).join(", "), &text));
    Ok([
        format!("{INTRODUCTION}\n{}", String::from_iter(list)),
        section("basic-pitch", &source("engine/piano-import/src/transcribe/model/NOTICE")?),
        sections.collect::<BTreeSet<_>>().into_iter().collect(),
        section("Apache License 2.0", &source("LICENSE-APACHE")?),
    ]
    .concat())
}

pub fn write() -> anyhow::Result<()> {
    Ok(fs::write(root().join(FILE), compose()?)?)
}

pub fn check() -> anyhow::Result<()> {
    ensure!(source(FILE)? == compose()?, "{FILE} is out of date: run `cargo xtask notices`");
    Ok(())
}
