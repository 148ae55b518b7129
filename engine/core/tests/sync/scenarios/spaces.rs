//! Guests, logins and leaving.

use tessera_core::record::{Body, Content, Key};
use tessera_core::sync::client::{ClientError, Host, ImportCount, SyncError};

use super::{sync_both, two_synced_devices};
use crate::device::{Device, body, doc};
use crate::network::run;

#[test]
fn a_guests_records_come_along_and_a_name_clash_keeps_both() {
    let (mut server, phone, _) = two_synced_devices();
    let setting = |name| Key::new("setting", name).unwrap();
    phone.save_body(&setting("theme"), body(2), None).unwrap();
    let tablet = Device::guest(&phone.network);
    tablet.save("a", 3);
    tablet.save("b", 4);
    tablet.save_body(&setting("theme"), body(5), None).unwrap();
    tablet.save_body(&setting("sound"), body(6), None).unwrap();
    assert_eq!(tablet.space().totals.records, 2);
    tablet.log_in(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &tablet]), "a'=3 a=1 b=4 sound=6 theme=2");
}

#[test]
fn unticked_the_guests_records_stay_behind() {
    let (mut server, phone, _) = two_synced_devices();
    let tablet = Device::guest(&phone.network);
    tablet.save("b", 2);
    run(tablet.replica().log_in(server.log_in(), tablet.network.random_id(), false)).unwrap();
    assert_eq!(sync_both(&mut server, [&tablet, &phone]), "a=1");
    tablet.log_out().unwrap();
    assert_eq!(tablet.summary(), "b=2");
}

#[test]
fn logging_out_leaves_no_trace_even_of_records_that_began_as_a_guests() {
    let (mut server, phone, _) = two_synced_devices();
    let tablet = Device::guest(&phone.network);
    for id in 0..200 {
        tablet.save(&format!("secret {id}"), id);
    }
    tablet.log_in(&mut server).unwrap();
    tablet.sync(&mut server).unwrap();
    let account = tablet.replica();
    tablet.log_out().unwrap();
    assert_eq!(run(account.update_seen("doc", |_| {})), Err(ClientError::LoggedOut));
    let rows = format!("{:?}", tablet.disk.rows.borrow());
    assert!(!["secret", "ada", "token"].iter().any(|word| rows.contains(word)), "{rows}");
}

#[test]
fn logging_out_stops_for_a_change_made_after_the_warning() {
    let (_, phone, _) = two_synced_devices();
    phone.save("a", 2);
    let agreed = phone.space();
    phone.save("a", 3);
    assert_eq!(run(phone.replica().log_out(&agreed, &[])), Err(ClientError::Changed));
    assert_eq!(phone.summary(), "a=3");
}

#[test]
fn an_answer_that_arrives_after_logging_out_and_in_elsewhere_is_dropped() {
    let (mut server, phone, laptop) = two_synced_devices();
    laptop.save("b", 2);
    laptop.sync(&mut server).unwrap();
    let ended = phone.sync_through(|request| {
        let response = server.handle(request);
        phone.log_out().unwrap();
        server.wipe();
        phone.log_in(&mut server).unwrap();
        Ok(response)
    });
    assert_eq!((ended, phone.summary()), (Err(SyncError::Device(ClientError::LoggedOut)), String::new()));
}

#[test]
fn an_expired_login_keeps_everything_and_goes_on_afterwards() {
    let (mut server, phone, laptop) = two_synced_devices();
    server.data.tokens.remove(0);
    phone.save("b", 2);
    assert_eq!(phone.sync(&mut server), Err(SyncError::NeedsLogin));
    phone.log_in(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1 b=2");
}

#[test]
fn an_import_merges_and_a_second_one_changes_nothing() {
    let (_, phone, _) = two_synced_devices();
    let content = phone.get(&doc("a")).content.unwrap();
    let file =
        [("a", 1), ("a", 2), ("b", 3)].map(|(name, id)| (doc(name), Content { body: body(id), ..content.clone() }));
    assert_eq!(run(phone.replica().import(file.to_vec())), Ok(ImportCount { added: 1, copied: 1, present: 1 }));
    assert_eq!(run(phone.replica().import(file.to_vec())), Ok(ImportCount { added: 0, copied: 0, present: 3 }));
    assert_eq!(phone.summary(), "a'=2 a=1 b=3");
}

#[test]
fn a_record_from_a_newer_version_is_not_overwritten() {
    let (_, phone, _) = two_synced_devices();
    let future =
        Content { body: Body::from_json(r#"{"v":9}"#.into()).unwrap(), ..phone.get(&doc("a")).content.unwrap() };
    run(phone.replica().import(vec![(doc("new"), future.clone())])).unwrap();
    assert_eq!(phone.save_body(&doc("new"), body(2), None), Err(ClientError::NeedsUpdate));
    assert_eq!(phone.get(&doc("new")).content, Some(future));
}

#[test]
fn a_tab_that_missed_a_login_cannot_save_as_the_guest() {
    let (mut server, phone, _) = two_synced_devices();
    let tablet = Device::guest(&phone.network);
    tablet.save("b", 2);
    let stale = tablet.replica();
    tablet.log_in(&mut server).unwrap();
    assert_eq!(run(stale.rename(&doc("b"), "c")), Err(ClientError::LoggedIn));
}
