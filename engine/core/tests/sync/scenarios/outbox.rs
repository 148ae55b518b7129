//! Changes on their way to the server: repeats, refusals and limits.

use tessera_core::record::Content;
use tessera_core::sync::client::{ApiError, ClientError, Delivery, Response, StorageError, SyncError};

use super::{sync_both, two_synced_devices};
use crate::device::{Device, body, doc, padded_body};
use crate::disk::MemoryDisk;
use crate::network::run;

#[test]
fn edits_coalesce_until_first_sent() {
    let (mut server, phone, _) = two_synced_devices();
    for id in 2..6 {
        phone.save("a", id);
    }
    let before = server.data.account.head().count;
    phone.sync(&mut server).unwrap();
    assert_eq!(server.data.account.head().count, before + 1);
}

#[test]
fn a_lost_answer_and_a_further_edit_make_no_duplicate_and_no_conflict() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("a", 2);
    phone.sync_losing_the_answer(&mut server);
    phone.save("a", 3);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=3");
}

#[test]
fn a_repeat_does_not_undo_what_another_device_did_meanwhile() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("b", 2);
    phone.sync_losing_the_answer(&mut server);
    laptop.sync(&mut server).unwrap();
    laptop.delete("b");
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=1");
}

#[test]
fn a_device_does_not_download_what_it_has_just_sent_and_receipts_do_not_pile_up() {
    let (mut server, phone, _) = two_synced_devices();
    server.requests.clear();
    for id in 2..12 {
        phone.save("a", id);
        phone.sync(&mut server).unwrap();
    }
    assert!(server.requests.iter().all(|request| request.path == "/sync/push"));
    assert_eq!(server.data.ledger.receipts.len(), 1);
}

#[test]
fn a_refused_change_is_set_aside_and_blocks_nothing() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.limits.body_bytes = 100;
    phone.save_body(&doc("a"), padded_body(2, 200), None).unwrap();
    phone.save("b", 3);
    phone.sync(&mut server).unwrap();
    laptop.sync(&mut server).unwrap();
    assert_eq!((phone.summary(), laptop.summary()), ("a=2 b=3".into(), "a=1 b=3".into()));
    assert!(matches!(phone.get(&doc("a")).delivery, Delivery::Refused(why) if why.message.contains("limit is 100")));
    assert_eq!((phone.space().totals.unsent, phone.space().totals.refused), (0, 1));

    run(phone.replica().discard_refused(&doc("a"), crate::server::NOW)).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1 b=3");
}

#[test]
fn a_413_halves_the_batch_and_one_giant_waits_alone() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.proxy_bytes = Some(2_000);
    phone.save_body(&doc("a"), padded_body(2, 5_000), None).unwrap();
    for id in 100..160 {
        phone.save(&id.to_string(), id);
    }
    assert_eq!(phone.sync(&mut server), Err(SyncError::TooLarge(doc("a"))));
    assert_eq!((server.data.account.records, phone.space().totals.unsent), (61, 1));

    phone.save("a", 3);
    assert!(sync_both(&mut server, [&phone, &laptop]).ends_with("a=3"));
}

#[test]
fn a_full_account_retries_and_a_delete_gets_through_to_make_room() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.limits.account_records = 2;
    laptop.save("z", 2);
    sync_both(&mut server, [&laptop, &phone]);
    phone.save("b", 3);
    assert_eq!(phone.sync(&mut server), Err(SyncError::AccountFull));
    assert_eq!(phone.get(&doc("b")).delivery, Delivery::Unsent);
    phone.delete("z");
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1 b=3");
}

#[test]
fn only_an_outcome_removes_an_entry() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("a", 2);
    let no_results = format!(r#"{{"epoch":"{}","head":"0-0","results":[]}}"#, server.data.epoch);
    for (status, text) in
        [(200, "<html>"), (200, "{}"), (200, &no_results), (400, ""), (401, "Basic"), (409, ""), (502, "")]
    {
        let ended = phone.sync_through(|_| Ok(Response { status, body: text.into() }));
        assert_eq!(ended, Err(SyncError::Api(ApiError::Foreign(status))));
        assert!(phone.has_working_login() && phone.space().totals.unsent == 1);
    }
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=2");
}

#[test]
fn a_rename_deletes_the_old_name_only_once_the_new_one_is_applied() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.limits.body_bytes = 1;
    run(phone.replica().rename(&doc("a"), "b")).unwrap();
    phone.sync(&mut server).unwrap();
    laptop.sync(&mut server).unwrap();
    assert_eq!((phone.summary(), laptop.summary()), ("b=1".into(), "a=1".into()));

    server.limits.body_bytes = 100;
    run(phone.replica().retry_refused(&doc("b"))).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "b=1");
}

#[test]
fn discarding_a_refused_rename_brings_the_old_name_back() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.limits.body_bytes = 1;
    run(phone.replica().rename(&doc("a"), "b")).unwrap();
    phone.sync(&mut server).unwrap();
    run(phone.replica().discard_refused(&doc("b"), crate::server::NOW)).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1");
}

#[test]
fn a_copied_profile_does_not_take_its_twins_outcome_for_its_own() {
    let (mut server, phone, _) = two_synced_devices();
    let twin = Device { disk: MemoryDisk::holding(phone.disk.rows.borrow().clone()), ..phone.clone() };
    phone.save("b", 2);
    twin.save("c", 3);
    assert_eq!(sync_both(&mut server, [&phone, &twin]), "a=1 b=2 c=3");
}

#[test]
fn a_save_that_cannot_be_stored_fails_and_changes_nothing() {
    let (_, phone, _) = two_synced_devices();
    phone.disk.full.set(true);
    assert_eq!(phone.save_body(&doc("a"), body(2), None), Err(ClientError::Storage(StorageError::Full)));
    assert_eq!(phone.summary(), "a=1");
}

#[test]
fn thousands_of_records_go_through_many_pages_and_batches() {
    let (mut server, phone, laptop) = two_synced_devices();
    let content = phone.get(&doc("a")).content.unwrap();
    // U+FF5A sorts before an emoji in UTF-8, and after it in UTF-16.
    let name = |id: u64| format!("{} {}", ["ｚ", "🎹", "m"][id as usize % 3], id * 7919 % 3000);
    for chunk in 0..6 {
        let record = |id| (doc(&name(id)), Content { body: padded_body(id, 400), ..content.clone() });
        let records = (chunk * 500..chunk * 500 + 500).map(record).collect();
        assert_eq!(run(phone.replica().import(records)).unwrap().added, 500);
    }
    sync_both(&mut server, [&phone, &laptop]);
    assert_eq!(laptop.live().len(), 3001);
    assert!(server.requests.iter().filter(|request| request.json.is_some()).count() > 2);
    assert!(laptop.disk.rows.borrow().values().all(|row| row.len() < 21 << 10));
}
