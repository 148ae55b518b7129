//! Earlier versions, the trash, and Undo.

use tessera_core::record::Body;
use tessera_core::sync::client::{ClientError, SaveKind, SaveRequest};
use tessera_core::sync::history::{EarlierVersion, KEPT_DAYS, MAX_VERSIONS_OF_ONE_RECORD};

use super::{sync_both, two_synced_devices};
use crate::device::{Device, body, doc, id_of, padded_body};
use crate::network::run;
use crate::server::{MemoryServer, NOW};

const TOO_LONG_MS: u64 = KEPT_DAYS * 86_400_000 + 1;

/// Lists each version as "name=id", with "x" after a deleted one.
fn listed<'a>(versions: impl IntoIterator<Item = &'a EarlierVersion>) -> String {
    let describe =
        |it: &EarlierVersion| format!("{}={}{}", it.name, id_of(&it.content()), if it.deleted { "x" } else { "" });
    versions.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn on_server(server: &MemoryServer) -> String {
    listed(server.data.ledger.earlier.values())
}

fn on_device(device: &Device, name: &str) -> String {
    listed(&run(device.replica().earlier_versions(&doc(name), NOW)).unwrap())
}

fn trash(device: &Device, now: u64) -> String {
    listed(&run(device.replica().trash(now)).unwrap())
}

#[test]
fn the_server_keeps_what_it_had_and_the_device_what_was_never_sent() {
    let (mut server, phone, _) = two_synced_devices();
    phone.save("a", 2);
    phone.save("a", 3);
    assert_eq!(on_device(&phone, "a"), "a=2 a=1");
    phone.sync(&mut server).unwrap();
    assert_eq!((on_server(&server), on_device(&phone, "a")), ("a=1".into(), "a=2".into()));

    phone.rename("a", "b");
    phone.sync(&mut server).unwrap();
    phone.delete("b");
    assert_eq!(trash(&phone, NOW), "b=3x");
    phone.sync(&mut server).unwrap();
    assert_eq!((on_server(&server), on_device(&phone, "b")), ("b=1 b=3x".into(), "b=2".into()));
}

#[test]
fn a_guests_trash_lasts_thirty_days_and_comes_along_to_an_account() {
    let (mut server, phone, _) = two_synced_devices();
    let tablet = Device::guest(&phone.network);
    tablet.save("secret", 2);
    tablet.delete("secret");
    assert_eq!([trash(&tablet, NOW), trash(&tablet, NOW + TOO_LONG_MS)], ["secret=2x", ""]);
    tablet.log_in(&mut server).unwrap();
    assert_eq!(trash(&tablet, NOW), "secret=2x");
    tablet.sync(&mut server).unwrap();
    tablet.log_out().unwrap();
    assert!(!format!("{:?}", tablet.disk.rows.borrow()).contains("secret"));
}

#[test]
fn deleting_for_good_erases_everywhere_also_before_the_delete_is_sent() {
    for is_sent in [true, false] {
        let (mut server, phone, _) = two_synced_devices();
        phone.save("a", 2);
        phone.delete("a");
        if is_sent {
            phone.sync(&mut server).unwrap();
        }
        run(phone.replica().erase_history(&doc("a"))).unwrap();
        assert_eq!(trash(&phone, NOW), "");
        phone.sync(&mut server).unwrap();
        assert_eq!((on_server(&server), on_device(&phone, "a"), server.data.account.history_bytes), Default::default());
    }
}

#[test]
fn history_is_bounded_by_count_and_age_and_gives_way_to_live_records() {
    let (mut server, phone, _) = two_synced_devices();
    for id in 2..150 {
        phone.save("a", id);
        phone.sync(&mut server).unwrap();
    }
    assert_eq!(server.data.ledger.earlier.len(), MAX_VERSIONS_OF_ONE_RECORD);

    server.limits.account_bytes = 10_000;
    phone.save_body(&doc("large"), padded_body(0, 9_000), None).unwrap();
    phone.sync(&mut server).unwrap();
    assert_eq!(on_server(&server), "a=148");

    server.elapsed_ms = TOO_LONG_MS;
    phone.save("b", 0);
    phone.sync(&mut server).unwrap();
    assert_eq!(on_server(&server), "");
}

#[test]
fn a_save_under_another_records_name_replaces_nothing_unasked() {
    let (_, phone, _) = two_synced_devices();
    let save = |body: Body| run(phone.replica().save(SaveRequest::new(doc("a"), body), NOW)).map(drop);
    assert_eq!([save(body(2)), save(body(1))], [Err(ClientError::NameTaken), Ok(())]);
}

#[test]
fn undo_keeps_both_if_the_record_has_moved_on_and_never_publishes_what_was_private() {
    let (mut server, phone, laptop) = two_synced_devices();
    let SaveKind::Updated(undo) = phone.save("a", 2).kind else { panic!("the save is an update") };
    phone.publish(&doc("a"));
    phone.undo(undo);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1");

    let undo = phone.delete("a");
    phone.save("a", 3);
    phone.undo(undo);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a'=1 a=3");
}
