//! Records as releases have stored them.

use std::collections::BTreeSet;

use tessera_engine::record::{KINDS, export};

#[test]
fn each_version_of_each_kind_has_a_stored_record_that_is_still_valid() {
    let file = include_bytes!("../../app/e2e/fixtures/v1/every-kind/export.json");
    let records = export::read(file, KINDS).unwrap().records;
    assert_eq!(
        records.len(),
        serde_json::from_slice::<serde_json::Value>(file).unwrap()["records"].as_array().unwrap().len()
    );
    let stored: BTreeSet<_> = records.iter().map(|(key, it)| (&*key.kind, it.body.version().unwrap())).collect();
    assert_eq!(stored, KINDS.0.iter().flat_map(|kind| (1..=kind.version).map(|version| (kind.id, version))).collect());
}
