//! Turns the message catalogues into one function for each message. The shared catalogues are in `text/`, and each
//! game has its own in `src/games/GAME/text/`. A subfolder holds the catalogues of one topic.
//!
//! A line is `name = text`. `{word}` is an argument; `{n}` is a count, and `one | other` gives the
//! forms for a count of one and for the rest. The build fails if the catalogues differ in their
//! messages or in a message's arguments. Messages named `outside_…` are only for `public/index.html`.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// In the order of `text::Language`.
const CATALOGUES: [&str; 2] = ["en.txt", "zh-Hans.txt"];

fn read(path: &str) -> Result<BTreeMap<String, String>, Box<dyn Error>> {
    let mut messages = BTreeMap::new();
    for line in fs::read_to_string(path)?.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (name, text) = line.split_once(" = ").ok_or(format!("{path}: \"{line}\" is not \"name = text\""))?;
        if messages.insert(name.to_owned(), text.to_owned()).is_some() {
            return Err(format!("{path} has {name} twice").into());
        }
    }
    Ok(messages)
}

/// A message's arguments, in the order of their first use.
fn arguments(text: &str) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(|name| seen.insert(*name)).collect()
}

fn function(name: &str, texts: &[&str]) -> String {
    let arguments = arguments(texts[0]);
    if arguments.is_empty() {
        return format!("pub fn {name}() -> &'static str {{ crate::kit::text::choose(&{texts:?}) }}\n");
    }
    let list = |item: &dyn Fn(&str) -> String| arguments.iter().map(|name| item(name)).collect::<Vec<_>>().join(", ");
    let parameters = list(&|name| if name == "n" { "n: u64".into() } else { format!("{name}: &str") });
    let values = list(&|name| {
        if name == "n" { r#"("n", &crate::kit::text::number(n))"#.into() } else { format!("({name:?}, {name})") }
    });
    let is_one = if arguments.contains(&"n") { "n == 1" } else { "false" };
    let forms = format!("crate::kit::text::choose(&{texts:?})");
    format!("pub fn {name}({parameters}) -> String {{ crate::kit::text::fill({forms}, {is_one}, &[{values}]) }}\n")
}

/// The code for the catalogues in a folder and in its subfolders.
fn messages(folder: &Path) -> Result<String, Box<dyn Error>> {
    let paths = CATALOGUES.map(|name| folder.join(name).display().to_string());
    let catalogues = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let mut code = String::new();
    for name in catalogues.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
        let mut texts: Vec<&str> = Vec::new();
        for (path, catalogue) in paths.iter().zip(&catalogues) {
            let text = catalogue.get(name).ok_or(format!("{path} lacks {name}"))?;
            let set = |text| BTreeSet::from_iter(arguments(text));
            if texts.first().is_some_and(|english| set(english) != set(text)) {
                return Err(format!("{path}: {name} has other arguments than in English").into());
            }
            texts.push(text);
        }
        if !name.starts_with("outside_") {
            code += &function(name, &texts);
        }
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<BTreeSet<_>>>()?;
    for topic in entries.iter().filter(|path| path.is_dir()) {
        code += &messages(topic)?;
    }
    Ok(code)
}

fn main() -> Result<(), Box<dyn Error>> {
    // xtask cuts a released page in two, and finds its way by the relocations.
    println!("cargo::rustc-check-cfg=cfg(split)");
    if env::var("PROFILE")? == "release" && env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-cfg=split");
        println!("cargo::rustc-link-arg-bin=page=--emit-relocs");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("messages.rs"), messages(Path::new("text"))?)?;
    // A new game adds a line to this file.
    println!("cargo::rerun-if-changed=src/games/mod.rs");
    for entry in fs::read_dir("src/games")? {
        let game = entry?;
        if game.file_type()?.is_dir() {
            let name = format!("messages-{}.rs", game.file_name().display());
            fs::write(out.join(name), messages(&game.path().join("text"))?)?;
        }
    }
    Ok(())
}
