//! The rules of `docs/contributors/architecture.md` about what may import what.
#![allow(clippy::unwrap_used)]

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use imports::{Import, Module};

/// The folders of `app/src`, from the lowest layer up.
const APP_LAYERS: [&str; 6] = ["platform", "storage", "sync", "kit", "games", "shell"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn folders_in(folder: &str) -> Vec<String> {
    let paths = std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_dir()).map(|path| path.file_name().unwrap().display().to_string()).collect()
}

/// The imports between the entries of each folder, with an example of each. A folder's `mod.rs` is the entry "".
type FolderGraphs<'a> = BTreeMap<&'a [String], BTreeMap<(&'a str, &'a str), &'a Import>>;

fn folder_graphs(imports: &[Import]) -> FolderGraphs<'_> {
    let mut graphs = FolderGraphs::new();
    for import in imports {
        let depth = import.from.iter().zip(&import.to).take_while(|(from, to)| from == to).count();
        let [from, to] = [&import.from, &import.to].map(|module| module.get(depth).map_or("", String::as_str));
        graphs.entry(&import.from[..depth]).or_default().insert((from, to), import);
    }
    graphs
}

/// The shortest chain of imports that leads from an entry back to itself.
fn circle<'a>(graph: &BTreeMap<(&str, &str), &'a Import>, start: &str) -> Option<Vec<&'a Import>> {
    let (mut chains, mut seen) = (vec![(start, Vec::new())], BTreeSet::new());
    while !chains.is_empty() {
        let (end, chain) = chains.remove(0);
        for (&(_, to), &import) in graph.iter().filter(|((from, _), _)| *from == end) {
            let longer = [&chain[..], &[import]].concat();
            if to == start {
                return Some(longer);
            } else if seen.insert(to) {
                chains.push((to, longer));
            }
        }
    }
    None
}

/// Describes each circle that passes through a subfolder. Files within one folder may import each other.
fn circles(source: &Path) -> Vec<String> {
    let (imports, mut found) = (imports::of_crate(source), Vec::new());
    for (folder, graph) in folder_graphs(&imports) {
        let path: PathBuf = [source.to_owned()].into_iter().chain(folder.iter().map(PathBuf::from)).collect();
        let entries: BTreeSet<&str> = graph.keys().map(|(from, _)| *from).collect();
        for subfolder in entries.into_iter().filter(|entry| !entry.is_empty() && path.join(entry).is_dir()) {
            let steps = circle(&graph, subfolder).into_iter().flatten().map(ToString::to_string);
            found.push(steps.collect::<Vec<_>>().join(", "));
        }
    }
    found.retain(|circle| !circle.is_empty());
    found
}

#[test]
fn no_import_circle_spans_two_folders() {
    let engines = folders_in("engine").into_iter().map(|name| format!("engine/{name}"));
    let mut found = Vec::new();
    for name in engines.chain(["app", "sync-api", "xtask"].map(String::from)) {
        let source = root().join(&name).join("src");
        if source.is_dir() {
            found.extend(circles(&source).iter().map(|circle| format!("{name}: {circle}")));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_re_export_and_inside_a_macro() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, code: &str| std::fs::write(folder.path().join(path), code).unwrap();
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    write("lib.rs", "mod inner; mod outer; pub use outer::Thing;");
    write("inner/mod.rs", "use crate::{Thing as Other};");
    write("outer.rs", "pub struct Thing;");
    assert_eq!(circles(folder.path()), [""; 0]);
    write("outer.rs", "pub struct Thing; fn show() { rsx! { {super::inner::name()} } }");
    assert_eq!(circles(folder.path()), ["inner -> outer, outer -> inner"]);
}

#[test]
fn the_apps_layers_import_downwards_and_no_game_imports_another() {
    let layer = |module: &Module| APP_LAYERS.iter().position(|layer| module.first().is_some_and(|it| it == layer));
    for import in imports::of_crate(&root().join("app/src")) {
        if let (Some(from), Some(to)) = (layer(&import.from), layer(&import.to)) {
            assert!(from >= to, "{import} goes upwards");
            let [from_game, to_game] = [from, to].map(|layer| APP_LAYERS[layer] == "games");
            assert!(!(from_game && to_game) || import.from.get(1) == import.to.get(1), "{import} joins two games");
            assert!(from_game || !to_game || import.from == ["shell", "games"], "{import} bypasses the list of games");
        }
    }
    let unknown = folders_in("app/src").into_iter().filter(|name| !APP_LAYERS.contains(&&**name) && name != "bin");
    assert_eq!(unknown.collect::<Vec<_>>(), [""; 0], "each folder of the app is a layer");
}

#[test]
fn only_a_game_names_its_own_engine() {
    for (module, code) in imports::sources(&root().join("app/src")) {
        // This migration reads what the four games of format 1 stored.
        if module == ["shell", "drafts_v1"] {
            continue;
        }
        for game in folders_in("app/src/games") {
            let is_named = [format!("tessera_{game}"), format!("engine::{game}")].iter().any(|it| code.contains(it));
            assert!(!is_named || module.starts_with(&["games".into(), game.clone()]), "{module:?} names {game}");
        }
    }
}

/// The crates of this workspace that one of them is built from, itself included.
fn built_from(package: &str) -> BTreeSet<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--locked", "--edges", "normal", "--prefix", "none", "--package", package]);
    let listing = String::from_utf8(tree.current_dir(root()).output().unwrap().stdout).unwrap();
    listing.lines().filter_map(|line| line.strip_prefix("tessera-")?.split(' ').next()).map(String::from).collect()
}

#[test]
fn no_game_depends_on_another_and_the_server_on_no_importer() {
    for game in folders_in("app/src/games") {
        assert_eq!(built_from(&format!("tessera-{game}")), BTreeSet::from(["core".into(), game]));
    }
    let server = built_from("tessera-sync-api");
    assert!(server.contains("piano") && !server.contains("piano-import"), "{server:?}");
}
