//! Records as releases have stored them.
//!
//! Each release that changes a format adds a folder under `app/e2e/fixtures`, and the older folders are never touched.
//! A new kind, or a new version of one, therefore needs a record in an `export.json` of the newest folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tessera_engine::KINDS;
use tessera_engine::digest::digest;
use tessera_engine::record::export;

/// The folder of each released format, with a digest of its files.
const RELEASED: [(&str, u64); 2] = [("v1", 0x77a8dfc772f8956d), ("v1-results", 0x42a80f13819b498b)];

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../app/e2e/fixtures")
}

/// The files in a folder and below it, in the order of their paths.
fn files_under(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { BTreeSet::from([path]) }).collect()
}

#[test]
fn the_fixtures_of_released_formats_are_unchanged() {
    for (folder, expected) in RELEASED {
        let files: Vec<_> = files_under(&fixtures().join(folder)).iter().flat_map(std::fs::read).collect();
        let found = digest(&files.iter().map(Vec::as_slice).collect::<Vec<_>>());
        assert_eq!(found, expected, "{folder} is released; put new fixtures in a folder of their own");
    }
}

#[test]
fn each_version_of_each_kind_has_a_stored_record_that_is_still_valid() {
    let mut stored = BTreeSet::new();
    for path in files_under(&fixtures()).iter().filter(|path| path.ends_with("export.json")) {
        let imported = export::read(&std::fs::read(path).unwrap(), KINDS).unwrap();
        assert_eq!(imported.skipped, [], "{}", path.display());
        stored.extend(imported.records.into_iter().map(|(key, content)| (key.kind, content.body.version().unwrap())));
    }
    let known = KINDS.0.iter().flat_map(|kind| (1..=kind.version).map(|version| (kind.id.to_owned(), version)));
    assert_eq!(stored, known.collect());
}
