//! The server loses history.

use tessera_engine::sync::client::{ClientError, SyncError};

use super::{agree, pair};
use crate::device::doc;
use crate::network::run;
use crate::server::{Data, MemoryServer};

const WAYS_BACK: [fn(&mut MemoryServer, Data); 2] = [MemoryServer::restore, MemoryServer::put_back];

#[test]
fn after_a_restore_descendants_win_and_deletes_hold_in_either_order() {
    for (go_back, newest_first) in WAYS_BACK.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (mut server, phone, laptop) = pair();
        phone.save("gone", 2);
        agree(&mut server, [&phone, &laptop]);
        let backup = server.data.clone();
        phone.save("a", 3);
        phone.save("brief", 4);
        agree(&mut server, [&phone, &laptop]);
        server.restart();
        phone.save("a", 5);
        phone.save("new", 6);
        phone.delete("gone");
        phone.delete("brief");
        phone.sync(&mut server).unwrap();

        go_back(&mut server, backup);
        assert_eq!(agree(&mut server, if newest_first { [&phone, &laptop] } else { [&laptop, &phone] }), "a=5 new=6");
    }
}

#[test]
fn versions_that_diverged_across_a_restore_are_both_kept_once() {
    for go_back in WAYS_BACK {
        let (mut server, phone, laptop) = pair();
        let tablet = crate::device::Device::logged_in(&phone.network, &mut server);
        let backup = server.data.clone();
        phone.save("a", 2);
        agree(&mut server, [&phone, &tablet]);
        go_back(&mut server, backup);
        laptop.save("a", 3);
        agree(&mut server, [&laptop, &phone]);
        assert_eq!(agree(&mut server, [&tablet, &laptop]), "a'=2 a=3");
    }
}

#[test]
fn a_merge_uploads_only_what_the_server_lacks() {
    let (mut server, phone, _) = pair();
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
    let (mut server, phone, laptop) = pair();
    phone.save("b", 2);
    agree(&mut server, [&phone, &laptop]);
    phone.delete("b");
    phone.sync(&mut server).unwrap();
    server.wipe();

    assert_eq!(laptop.sync(&mut server), Err(SyncError::NeedsLogin));
    assert_eq!(laptop.space().only_here(), 2);
    let stranger = server.log_in();
    assert_eq!(run(laptop.replica().log_in(stranger.clone(), "c".into(), true)), Err(ClientError::OtherAccount));
    assert_eq!(run(laptop.replica().move_to(stranger)), Err(ClientError::OtherAccount));
    assert!(server.data.book.records.is_empty());

    laptop.log_in(&mut server).unwrap();
    phone.log_in(&mut server).unwrap();
    assert_eq!(agree(&mut server, [&laptop, &phone]), "a=1");
}

#[test]
fn a_device_that_was_away_for_hundreds_of_restarts_revives_nothing() {
    let (mut server, phone, laptop) = pair();
    phone.delete("a");
    for id in 2..300 {
        server.restart();
        phone.save("b", id);
        phone.sync(&mut server).unwrap();
    }
    assert_eq!(agree(&mut server, [&laptop, &phone]), "b=299");
}

#[test]
fn devices_that_each_published_a_record_across_a_restore_agree_on_the_publication() {
    let (mut server, phone, laptop) = pair();
    let backup = server.data.clone();
    phone.publish(&doc("a"));
    phone.sync(&mut server).unwrap();
    server.restore(backup);
    laptop.publish(&doc("a"));
    // The helper compares the two devices' contents, which hold the publication.
    assert_eq!(agree(&mut server, [&laptop, &phone]), "a=1!");
}

#[test]
fn a_first_version_that_was_sent_twice_across_a_wipe_and_then_replaced_makes_no_copy() {
    let (mut server, phone, laptop) = pair();
    phone.save("b", 2);
    phone.sync_losing_the_answer(&mut server);
    laptop.sync(&mut server).unwrap();
    server.wipe();
    phone.save("b", 3);
    for device in [&phone, &laptop] {
        assert!(device.sync(&mut server).is_err());
        device.log_in(&mut server).unwrap();
    }
    assert_eq!(agree(&mut server, [&phone, &laptop]), "a=1 b=3");
}
