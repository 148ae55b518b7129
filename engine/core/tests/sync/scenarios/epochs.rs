//! The server loses history.

use tessera_core::sync::client::{ClientError, SyncError};

use super::{sync_both, two_synced_devices};
use crate::device::doc;
use crate::network::run;
use crate::server::{MemoryServer, ServerData};

const WAYS_TO_LOSE_HISTORY: [fn(&mut MemoryServer, ServerData); 2] = [MemoryServer::restore, MemoryServer::put_back];

#[test]
fn after_a_restore_descendants_win_and_deletes_hold_in_either_order() {
    for (lose_history, newest_first) in WAYS_TO_LOSE_HISTORY.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (mut server, phone, laptop) = two_synced_devices();
        phone.save("gone", 2);
        sync_both(&mut server, [&phone, &laptop]);
        let backup = server.data.clone();
        phone.save("a", 3);
        phone.save("brief", 4);
        sync_both(&mut server, [&phone, &laptop]);
        server.restart();
        phone.save("a", 5);
        phone.save("new", 6);
        phone.delete("gone");
        phone.delete("brief");
        phone.sync(&mut server).unwrap();

        lose_history(&mut server, backup);
        assert_eq!(
            sync_both(&mut server, if newest_first { [&phone, &laptop] } else { [&laptop, &phone] }),
            "a=5 new=6"
        );
    }
}

#[test]
fn versions_that_diverged_across_a_restore_are_both_kept_once() {
    for lose_history in WAYS_TO_LOSE_HISTORY {
        let (mut server, phone, laptop) = two_synced_devices();
        let tablet = crate::device::Device::logged_in(&phone.network, &mut server);
        let backup = server.data.clone();
        phone.save("a", 2);
        sync_both(&mut server, [&phone, &tablet]);
        lose_history(&mut server, backup);
        laptop.save("a", 3);
        sync_both(&mut server, [&laptop, &phone]);
        assert_eq!(sync_both(&mut server, [&tablet, &laptop]), "a'=2 a=3");
    }
}

#[test]
fn a_merge_uploads_only_what_the_server_lacks() {
    let (mut server, phone, _) = two_synced_devices();
    let backup = server.data.clone();
    phone.save("b", 2);
    phone.sync(&mut server).unwrap();
    server.restore(backup);
    server.requests.clear();
    phone.sync(&mut server).unwrap();
    let pushed: String = server.requests.iter().filter_map(|request| request.json.clone()).collect();
    assert!(pushed.contains(r#""name":"b""#) && !pushed.contains(r#""name":"a""#));
}

#[test]
fn an_empty_server_gets_nothing_until_the_player_chooses_to_move() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("b", 2);
    sync_both(&mut server, [&phone, &laptop]);
    phone.delete("b");
    phone.sync(&mut server).unwrap();
    server.wipe();

    assert_eq!(laptop.sync(&mut server), Err(SyncError::NeedsLogin));
    assert_eq!(laptop.space().unsynced_count(), 2);
    let stranger = server.log_in();
    assert_eq!(run(laptop.replica().log_in(stranger.clone(), "c".into(), true)), Err(ClientError::OtherAccount));
    assert_eq!(run(laptop.replica().move_to(stranger)), Err(ClientError::OtherAccount));
    assert!(server.data.ledger.records.is_empty());

    laptop.log_in(&mut server).unwrap();
    phone.log_in(&mut server).unwrap();
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=1");
}

#[test]
fn a_device_that_was_away_for_hundreds_of_restarts_revives_nothing() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.delete("a");
    for id in 2..300 {
        server.restart();
        phone.save("b", id);
        phone.sync(&mut server).unwrap();
    }
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "b=299");
}

#[test]
fn devices_that_each_published_a_record_across_a_restore_agree_on_the_publication() {
    let (mut server, phone, laptop) = two_synced_devices();
    let backup = server.data.clone();
    phone.publish(&doc("a"));
    phone.sync(&mut server).unwrap();
    server.restore(backup);
    laptop.publish(&doc("a"));
    // The helper compares the two devices' contents, which hold the publication.
    assert_eq!(sync_both(&mut server, [&laptop, &phone]), "a=1!");
}

#[test]
fn a_first_version_that_was_sent_twice_across_a_wipe_and_then_replaced_makes_no_copy() {
    let (mut server, phone, laptop) = two_synced_devices();
    phone.save("b", 2);
    phone.sync_losing_the_answer(&mut server);
    laptop.sync(&mut server).unwrap();
    server.wipe();
    phone.save("b", 3);
    for device in [&phone, &laptop] {
        assert!(device.sync(&mut server).is_err());
        device.log_in(&mut server).unwrap();
    }
    assert_eq!(sync_both(&mut server, [&phone, &laptop]), "a=1 b=3");
}
