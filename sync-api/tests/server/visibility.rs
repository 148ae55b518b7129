//! Who may see a record, for clients that know only the documented fields.

use serde_json::{Value, json};

use crate::harness::{Server, delete, upsert, with};

fn change(rle: &str, base: &Value, visibility: impl Into<Value>) -> Value {
    with(with(upsert(1, "a", rle), "base", base.clone()), "visibility", visibility)
}

#[test]
fn a_change_that_states_no_visibility_neither_publishes_nor_withdraws() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let mut rev = Value::Null;
    let steps = [
        (Value::Null, false),
        (json!("public"), true),
        (Value::Null, true),
        (json!("private"), false),
        (json!("public"), true),
    ];
    for (index, (visibility, is_shown)) in steps.into_iter().enumerate() {
        rev = ada.push(&index.to_string(), [change(&format!("{}o!", index + 1), &rev, visibility)])[0]["rev"].take();
        assert_eq!(ada.shows("a"), is_shown, "step {index}");
    }
}

#[test]
fn making_private_or_deleting_wins_a_race_with_an_edit_in_either_order_and_the_edit_is_kept() {
    for (deletes, edit_first) in [(false, false), (false, true), (true, false), (true, true)] {
        let server = Server::start(&[]);
        let ada = server.api.log_in("ada");
        let rev = ada.push("first", [upsert(1, "a", "o!")])[0]["rev"].take();
        let mut changes =
            [if deletes { delete(1, "a", &rev) } else { change("o!", &rev, "private") }, change("2o!", &rev, "public")];
        changes.rotate_left(edit_first.into());
        for (client, change) in ["phone", "laptop"].into_iter().zip(changes) {
            ada.push(client, [change]);
        }
        let records = ada.get("/sync/pull").1["changes"].take();
        assert_eq!((records.as_array().unwrap().len(), &records[0]["body"]["rle"]), (1, &json!("2o!")), "{records}");
        assert!(!ada.shows("a"));
    }
}

#[test]
fn a_withdrawal_counts_although_its_body_is_refused() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let rev = ada.push("first", [upsert(1, "a", "o!")])[0]["rev"].take();
    assert_eq!(ada.push("second", [change("junk", &rev, "private")])[0]["status"], "rejected");
    assert!(!ada.shows("a"));
}
