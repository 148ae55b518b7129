//! Who may see a record, when choices race with other changes.

use tessera_core::record::{Content, Key, rank, setting};
use tessera_core::sync::client::{ClientError, Keep, Request, Response, SaveRequest};

use super::{sync_both, two_synced_devices};
use crate::device::{Device, body, doc, padded_body};
use crate::network::run;
use crate::server::{MemoryServer, NOW};

fn two_devices_with_public_record() -> (MemoryServer, Device, Device) {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.publish(&doc("a"));
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1!");
    (server, phone, laptop)
}

/// Returns the records that two offline acts lead to, once for each order in which they can reach the server.
fn race(start: fn() -> (MemoryServer, Device, Device), first: fn(&Device), second: fn(&Device)) -> [String; 2] {
    [true, false].map(|is_in_order| {
        let (mut server, phone, laptop) = start();
        first(&phone);
        second(&laptop);
        sync_both(&mut server, if is_in_order { [&phone, &laptop] } else { [&laptop, &phone] })
    })
}

fn withdraw(device: &Device) {
    device.withdraw(&doc("a"));
}

fn edit(device: &Device) {
    device.save("a", 2);
}

fn is_anything_public(server: &MemoryServer) -> bool {
    server.data.ledger.records.values().any(|(_, version)| version.is_public())
}

#[test]
fn making_private_merges_with_an_edit_or_a_rename_and_needs_no_conflict() {
    assert_eq!(race(two_devices_with_public_record, withdraw, edit), ["a=2", "a=2"]);
    assert_eq!(race(two_devices_with_public_record, withdraw, |device| device.rename("a", "b")), ["b=1", "b=1"]);
}

#[test]
fn a_delete_takes_a_record_out_of_view_even_if_an_edit_or_a_rename_keeps_it() {
    assert_eq!(race(two_devices_with_public_record, |device| drop(device.delete("a")), edit), ["a=2", "a=2"]);
    assert_eq!(
        race(two_devices_with_public_record, |device| drop(device.delete("a")), |device| device.rename("a", "b")),
        ["b=1", "b=1"]
    );
}

#[test]
fn private_wins_over_a_publication_that_it_races_with() {
    let publish_and_regret = |device: &Device| {
        device.publish(&doc("a"));
        withdraw(device);
    };
    assert_eq!(race(two_synced_devices, publish_and_regret, |device| device.publish(&doc("a"))), ["a=1", "a=1"]);
}

#[test]
fn a_publication_never_covers_an_edit_that_was_made_in_private() {
    assert_eq!(race(two_synced_devices, |device| device.publish(&doc("a")), edit), ["a'=2 a=1!", "a=2"]);
}

#[test]
fn edits_and_renames_that_meet_nothing_leave_a_record_public() {
    let (mut server, phone, laptop) = two_devices_with_public_record();
    phone.save("a", 2);
    phone.sync_losing_the_answer(&mut server);
    phone.rename("a", "b");
    phone.rename("b", "c");
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "c=2!");
}

#[test]
fn keeping_the_private_side_of_a_conflict_does_not_publish_it_and_undo_puts_both_sides_back() {
    let (mut server, phone, laptop) = two_devices_with_public_record();
    phone.save("a", 2);
    laptop.save("a", 3);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a'=3 a=2!");
    let copy = phone.live().into_keys().find(|key| key.name != "a").unwrap();
    let shown = (&copy, body(3).fingerprint());
    let undo = run(phone.replica().resolve(shown, Some(body(2).fingerprint()), Keep::Copy, NOW)).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=3");
    phone.undo(undo);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a'=3 a=2!");
}

#[test]
fn a_withdrawal_counts_although_the_edit_that_it_comes_with_does_not_fit() {
    for is_account_full in [true, false] {
        let (mut server, phone, _) = two_devices_with_public_record();
        withdraw(&phone);
        assert!(phone.get(&doc("a")).is_being_withdrawn);
        phone.save_body(&doc("a"), padded_body(2, 9_000), None).unwrap();
        if is_account_full {
            server.limits.account_bytes = 1
        } else {
            server.limits.body_bytes = 100
        }
        let _ = phone.sync(&mut server);
        assert!(!is_anything_public(&server) && !phone.get(&doc("a")).is_being_withdrawn);
    }
}

#[test]
fn an_edit_after_a_restore_does_not_outlast_a_withdrawal_that_the_backup_lacks() {
    let (mut server, phone, laptop) = two_devices_with_public_record();
    let backup = server.data.clone();
    withdraw(&phone);
    phone.sync(&mut server).unwrap();
    server.restore(backup);
    laptop.save("a", 2);
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=2");
}

#[test]
fn a_held_account_is_released_by_a_device_that_has_merged_and_not_by_a_new_one() {
    let (mut server, phone, _) = two_devices_with_public_record();
    server.restore(server.data.clone());
    server.data.account.is_held = true;
    let tablet = Device::logged_in(&phone.network, &mut server);
    tablet.sync(&mut server).unwrap();
    assert!(server.data.account.is_held && tablet.space().is_held);
    phone.sync(&mut server).unwrap();
    assert!(!server.data.account.is_held && !phone.space().is_held);
}

fn consent(device: &Device, value: &str) {
    device.save_body(&rank::opt_in_key(), setting::encode(&value), None).unwrap();
}

fn has_consent(device: &Device) -> bool {
    rank::has_opted_in(device.get(&rank::opt_in_key()).content.as_ref())
}

#[test]
fn nothing_arrives_as_public_or_with_consent_from_a_guest_a_file_or_another_account() {
    let (mut server, phone, _) = two_devices_with_public_record();
    consent(&phone, "on");
    phone.sync(&mut server).unwrap();
    let file: Vec<(Key, Content)> = phone.live().into_iter().collect();

    let tablet = Device::guest(&phone.network);
    tablet.save("b", 2);
    assert_eq!(run(tablet.replica().publish(&doc("b"), body(2).fingerprint())), Err(ClientError::GuestCannotPublish));
    consent(&tablet, "on");
    // This is how the first release stored a guest's board.
    for row in tablet.disk.rows.borrow_mut().values_mut() {
        *row = row.replace("\"private\"", "\"public\"");
    }

    server.wipe();
    tablet.log_in(&mut server).unwrap();
    run(tablet.replica().import(file)).unwrap();
    phone.log_in(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &tablet]), "a=1 b=2");
    assert!(!has_consent(&tablet));
}

#[test]
fn leaving_the_leaderboards_withdraws_every_result_including_those_still_on_their_way() {
    for pulls_first in [true, false] {
        let (mut server, phone, laptop) = two_synced_devices();
        let publish = |device: &Device, id: u64| {
            let request = SaveRequest::new(Key::new("blocks", &id.to_string()).unwrap(), body(id));
            run(device.replica().save(SaveRequest { publishes: true, ..request }, NOW)).unwrap();
        };
        consent(&phone, "on");
        phone.sync(&mut server).unwrap();
        publish(&laptop, 2);
        laptop.sync(&mut server).unwrap();
        assert!(is_anything_public(&server));
        consent(&phone, "off");
        phone.sync(&mut server).unwrap();
        assert!(!is_anything_public(&server));

        publish(&laptop, 3);
        if pulls_first {
            let is_pull = |request: &Request| request.json.is_none();
            let full = r#"{"error":{"code":"unavailable","message":""}}"#;
            let busy = Response { status: 503, body: full.into() };
            let _ = laptop.sync_through(|it| Ok(if is_pull(it) { server.handle(it) } else { busy.clone() }));
        }
        laptop.sync(&mut server).unwrap();
        assert!(!is_anything_public(&server) && !has_consent(&laptop));
    }
}
