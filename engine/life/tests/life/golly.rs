//! Compares the engine with `bgolly` on Golly's collection. `cargo xtask test` installs both where it can, and then
//! runs these tests.

use std::path::{Path, PathBuf};
use std::process::Command;

use tessera_core::random::Random;
use tessera_life::format::{self, Format};
use tessera_life::tree::Tree;
use tessera_life::{Algorithm, Board, Point, Rect, Universe};

use crate::{MEMORY, model, write};

fn collection() -> PathBuf {
    std::env::var_os("GOLLY_PATTERNS").map_or("/usr/share/golly/Patterns".into(), PathBuf::from)
}

fn at_origin(universe: &mut Universe, tree: Tree) -> Tree {
    let corner = universe.store.bounds(tree).map(|area| area.min).unwrap_or_default();
    universe.store.moved(tree, -corner).unwrap()
}

/// Runs a file in both programs, and compares the populations that they count and the cells that they end with.
fn compare(file: &Path, generations: u128, algorithm: Option<Algorithm>) -> Result<(), String> {
    let mut universe = Universe::new(4 * MEMORY);
    let pattern =
        format::read(&mut universe.store, &std::fs::read(file).unwrap(), None).map_err(|it| it.to_string())?;
    // This one file has a second pattern after its first.
    assert_eq!(pattern.warnings.is_empty(), !file.ends_with("line-puffer-unstable.rle"), "{}", file.display());
    let start = pattern.board;
    universe.set(start);
    universe.runner.wanted = algorithm;
    let ours = universe.run_to(start.generation + generations).unwrap();

    let is_macrocell = file.to_string_lossy().contains(".mc") && !file.to_string_lossy().contains(".mcl");
    let name = if start.rule.states() > 2 {
        "Generations"
    } else if is_macrocell {
        "HashLife"
    } else {
        "QuickLife"
    };
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join(if is_macrocell { "out.mc" } else { "out.rle" });
    let end = ours.generation.to_string();
    let step = generations.to_string();
    let bgolly = |more: &[&str]| {
        Command::new("bgolly").args(["-a", name, "-m", &end, "-i", &step]).args(more).arg(file).output().unwrap()
    };
    let printed = String::from_utf8(bgolly(&[]).stdout).unwrap().replace(',', "");
    let population = universe.store.population(ours.tree);
    assert_eq!(
        printed.lines().last(),
        Some(format!("{end}: {population}").as_str()),
        "{} under {}",
        file.display(),
        start.rule
    );

    bgolly(&["-q", "-q", "-o", out.to_str().unwrap()]);
    let theirs =
        format::read(&mut universe.store, &std::fs::read(out).unwrap(), Some(start.rule.on_plane())).unwrap().board;
    assert_eq!(
        at_origin(&mut universe, ours.tree),
        at_origin(&mut universe, theirs.tree),
        "{} under {}",
        file.display(),
        start.rule
    );
    Ok(())
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs Golly"]
fn the_collection_runs_to_the_same_cells_or_is_a_listed_refusal() {
    let listed = include_str!("../../../../docs/players/life-lab.md");
    let folders = ["Life", "Life-Like", "HashLife", "Generations", "Non-Totalistic"];
    let mut files: Vec<_> = folders.iter().flat_map(|folder| files_under(&collection().join(folder))).collect();
    files.retain(|file| {
        file.extension().is_some_and(|it| ["rle", "lif", "mc", "mcl", "gz"].iter().any(|known| it == *known))
    });
    files.sort();
    let mut refused = 0;
    for file in &files {
        let name = file.file_name().unwrap().to_str().unwrap();
        if let Err(refusal) = compare(file, 131, None) {
            assert!(
                refusal.contains("unsupported rule \"") && listed.contains(&format!("`{name}`")),
                "{name}: {refusal}"
            );
            refused += 1;
        }
    }
    println!("{} files, {refused} refused", files.len());
    assert!(files.len() - refused > 200);
}

#[test]
#[ignore = "needs Golly"]
fn every_letter_neighbourhood_and_topology_is_as_in_golly() {
    let letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    let hensel = (1..8)
        .flat_map(|count| letters[count].chars().map(move |letter| format!("B{count}{letter}/S{count}-{letter}")));
    let grids = [
        "T30,20",
        "T30+7,20",
        "T30,20-3",
        "T0,20",
        "P30,20",
        "P31,0",
        "K30*,20",
        "K30*+1,20",
        "K31,20*+1",
        "K30*+4,20",
        "K30*-3,20",
        "K31*+2,20",
        "C30,21",
        "S20",
    ];
    let others = [
        "B2/S34H",
        "B13/S012V",
        "W22",
        "W110",
        "B03/S23",
        "B0123478/S01234678",
        "B0124-k/S1c25",
        "B013568/S01:T30,20",
        "B013568/S01:P30,20",
        "2-a3/2ce/5",
        "345/2/4:K30*,20",
    ];
    let folder = tempfile::tempdir().unwrap();
    let mut random = Random::new(10);
    for rule in hensel.chain(grids.map(|grid| format!("B36/S23:{grid}"))).chain(others.map(String::from)) {
        let mut universe = Universe::new(MEMORY);
        let soup = model::soup(&mut random, Rect::centred(Point::ORIGIN, Point::new(20, 20)), 2);
        let board =
            Board { tree: model::plant(&mut universe.store, &soup), generation: 0, rule: rule.parse().unwrap() };
        let is_letter =
            rule.starts_with('B') && rule.contains("/S") && rule.ends_with(|it: char| it.is_ascii_lowercase());
        let has_macrocell = !rule.starts_with("B0") && !rule.starts_with('W') && !is_letter;
        for format in [Format::Rle, Format::Macrocell].into_iter().take(1 + usize::from(has_macrocell)) {
            let file = folder.path().join("soup").with_extension(format.extension());
            std::fs::write(&file, write(&mut universe.store, &board, format).unwrap()).unwrap();
            compare(
                &file,
                if is_letter { 1 } else { 41 },
                Some(if format == Format::Rle { Algorithm::Tiles } else { Algorithm::HashLife }),
            )
            .unwrap();
        }
    }
}
