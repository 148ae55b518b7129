//! Two devices, or two tabs, change one record.

use tessera_core::record::{Key, Visibility};
use tessera_core::sync::client::{ClientError, Keep, SaveKind};

use super::{sync_both, two_synced_devices};
use crate::device::{Device, body, doc};
use crate::network::run;
use crate::server::NOW;

fn copy_key(device: &Device) -> Key {
    device.live().into_iter().find(|(_, content)| content.conflict_of.is_some()).unwrap().0
}

#[test]
fn the_later_arrival_becomes_a_private_copy_whatever_the_clocks_say() {
    let (mut server, phone, mut laptop) = two_synced_devices();
    laptop.network.skew_ms = 315_576_000_000;
    phone.save("a", 2);
    laptop.save("a", 3);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a'=3 a=2");
    let copy = phone.get(&copy_key(&phone)).content.unwrap();
    assert_eq!((copy.visibility, copy.updated), (Visibility::Private, NOW));
}

#[test]
fn equal_edits_do_not_conflict() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("a", 2);
    laptop.save("a", 2);
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=2");
}

#[test]
fn follow_up_edits_go_to_the_copy() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("a", 2);
    phone.sync(&mut server).unwrap();
    laptop.save("a", 3);
    laptop.sync_losing_the_answer(&mut server);
    laptop.save("a", 4);
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a'=4 a=2");

    // The editor is still open, under the old name.
    let saved = laptop.save_body(&doc("a"), body(5), Some(body(4).fingerprint())).unwrap();
    assert_eq!(saved.key, copy_key(&phone));
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a'=5 a=2");
}

#[test]
fn an_edit_beats_a_concurrent_delete_in_either_order() {
    for edit_first in [true, false] {
        let (mut server, phone, laptop) = two_synced_devices();
        phone.save("a", 2);
        laptop.delete("a");
        assert_eq!(sync_both(&mut server, if edit_first { [&phone, &laptop] } else { [&laptop, &phone] }), "a=2");
    }
}

#[test]
fn a_stale_editor_or_list_cannot_replace_what_it_has_not_seen() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("a", 2);
    sync_both(&mut server, [&phone, &laptop]);
    assert_eq!(run(laptop.replica().delete(&doc("a"), body(1).fingerprint(), NOW)), Err(ClientError::Changed));
    assert_eq!(laptop.save_body(&doc("a"), body(3), Some(body(1).fingerprint())).unwrap().kind, SaveKind::Copied);
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a'=3 a=2");
}

#[test]
fn a_conflict_is_settled_by_keeping_this_that_or_both() {
    for (keep, ids) in [(Keep::Original, vec![2]), (Keep::Copy, vec![3]), (Keep::Both, vec![2, 3])] {
        let (mut server, phone, laptop) = two_synced_devices();
        phone.save("a", 2);
        laptop.save("a", 3);
        sync_both(&mut server, [&phone, &laptop]);
        let copy = copy_key(&phone);
        let replica = phone.replica();
        let resolve = |original| {
            run(replica.resolve((&copy, body(3).fingerprint()), Some(body(original).fingerprint()), keep, NOW))
        };
        assert_eq!(resolve(1), Err(ClientError::Changed));
        resolve(2).unwrap();
        sync_both(&mut server, [&phone, &laptop]);
        assert_eq!(laptop.live().values().map(crate::device::id_of).collect::<Vec<_>>(), ids);
        assert_eq!(laptop.space().totals.conflicts, 0);
    }
}

#[test]
fn of_two_settings_or_titles_the_last_to_arrive_wins() {
    let (mut server, phone, laptop) = two_synced_devices();
    let theme = Key::new("setting", "theme").unwrap();
    let result = Key::new("result", "r").unwrap();
    phone.save_body(&result, body(7), None).unwrap();
    sync_both(&mut server, [&phone, &laptop]);
    for (device, id, title) in [(&laptop, 9, "second"), (&phone, 8, "first")] {
        device.save_body(&theme, body(id), None).unwrap();
        run(device.replica().rename(&result, title)).unwrap();
    }
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1 r=7 theme=9");
    assert_eq!(phone.get(&result).content.unwrap().title.as_deref(), Some("second"));
}

#[test]
fn a_wrong_clock_does_not_move_the_times_of_a_record_that_it_renames() {
    let (mut server, phone, mut laptop) = two_synced_devices();
    laptop.network.skew_ms = 315_576_000_000;
    run(laptop.replica().rename(&doc("a"), "b")).unwrap();
    sync_both(&mut server, [&laptop, &phone]);
    assert_eq!(phone.get(&doc("b")).content.unwrap().created, NOW);
}

#[test]
fn a_late_rename_does_not_delete_a_record_that_has_come_back_to_its_old_name() {
    let (mut server, phone, laptop) = two_synced_devices();
    laptop.rename("a", "b");
    // The new name reaches the server, and the delete of the old one is held up.
    laptop.sync_losing_the_answer(&mut server);
    phone.sync(&mut server).unwrap();
    phone.delete("a");
    phone.sync(&mut server).unwrap();
    phone.rename("b", "a");
    phone.sync(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=1");
}

#[test]
fn a_late_rename_does_not_delete_a_record_that_was_renamed_back_before_it_had_left() {
    let (mut server, phone, laptop) = two_synced_devices();
    laptop.rename("a", "b");
    laptop.sync_losing_the_answer(&mut server);
    phone.sync(&mut server).unwrap();
    // The phone sees both names. Its delete and its rename reach the server as one rewrite of the old name.
    phone.delete("a");
    phone.rename("b", "a");
    phone.sync(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=1");
}

#[test]
fn a_record_that_is_renamed_back_and_then_deleted_stays_deleted() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.rename("a", "b");
    phone.sync(&mut server).unwrap();
    phone.rename("b", "a");
    phone.delete("a");
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "");
}

#[test]
fn a_record_that_one_device_renames_there_and_back_survives_the_same_rename_by_another() {
    let (mut server, phone, laptop) = two_synced_devices();
    laptop.rename("a", "b");
    laptop.sync_losing_the_answer(&mut server);
    laptop.rename("b", "a");
    phone.rename("a", "b");
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "b=1");
}
