//! Games in progress on two devices, or in two tabs.

use super::two_synced_devices;
use crate::device::Device;
use crate::games::{FINISHED, IN_PROGRESS, Screen};
use crate::network::run;
use crate::server::{MemoryServer, NOW};

/// Makes two devices, each with the synced game `[1, 2]` on its screen.
fn both_playing() -> (MemoryServer, [Device; 2], [Screen; 2]) {
    let (mut server, phone, laptop) = two_synced_devices();
    let mut screen = Screen::new("g");
    screen.play(&phone, &[1, 2]).unwrap();
    let devices = [phone, laptop];
    assert_eq!(lines(&mut server, &devices), [[1, 2]]);
    let screens = [screen, devices[1].games(IN_PROGRESS).remove(0)];
    (server, devices, screens)
}

/// Returns the unfinished lines, once both devices have synced and listed their games.
fn lines(server: &mut MemoryServer, devices: &[Device; 2]) -> Vec<Vec<u64>> {
    for device in devices.iter().cycle().take(6) {
        device.sync(server).unwrap();
        device.retire_superseded_games();
    }
    assert_eq!(devices[0].live(), devices[1].live());
    assert_eq!(devices[0].space().totals.conflicts, 0);
    let mut lines: Vec<_> = devices[0].games(IN_PROGRESS).into_iter().map(|game| game.line.moves).collect();
    lines.sort();
    lines
}

#[test]
fn a_copy_that_goes_further_the_same_way_replaces_the_other_and_leaves_no_trash() {
    let (mut server, devices, [mut first, mut second]) = both_playing();
    first.play(&devices[0], &[3]).unwrap();
    second.play(&devices[1], &[3, 4]).unwrap();
    assert_eq!(lines(&mut server, &devices), [[1, 2, 3, 4]]);
    assert!(server.data.ledger.earlier.is_empty() && run(devices[0].replica().trash(NOW)).unwrap().is_empty());
}

#[test]
fn lines_that_diverge_on_two_devices_or_in_two_tabs_are_both_kept() {
    for second_device in [0, 1] {
        let (mut server, devices, [mut first, mut second]) = both_playing();
        first.play(&devices[0], &[3]).unwrap();
        second.play(&devices[second_device], &[4, 5]).unwrap();
        assert_eq!(lines(&mut server, &devices), [vec![1, 2, 3], vec![1, 2, 4, 5]]);
    }
}

#[test]
fn taking_moves_back_gives_up_only_the_moves_that_were_seen() {
    let (mut server, devices, [mut first, mut second]) = both_playing();
    second.take_back(&devices[1], 1).unwrap();
    assert_eq!(lines(&mut server, &devices), [[1]]);

    first.play(&devices[0], &[3, 4]).unwrap();
    for id in 5..9 {
        second.play(&devices[1], &[id]).unwrap();
        second.take_back(&devices[1], 1).unwrap();
    }
    assert!(lines(&mut server, &devices).contains(&vec![1, 2, 3, 4]));
}

#[test]
fn finishing_or_dropping_a_stale_copy_leaves_the_game_that_went_on() {
    for finishes in [true, false] {
        let (mut server, devices, [mut first, mut second]) = both_playing();
        first.play(&devices[0], &[3, 4]).unwrap();
        devices[0].sync(&mut server).unwrap();
        let stale = second.loaded.clone().unwrap();
        if finishes {
            second.finish(&devices[1], "result").unwrap();
        } else {
            run(devices[1].replica().delete(&stale.key, stale.fingerprint, NOW)).unwrap();
        }
        assert_eq!(lines(&mut server, &devices), [[1, 2, 3, 4]]);
    }
}

#[test]
fn a_result_retires_its_own_line_and_not_one_that_is_played_on_afterwards() {
    let (mut server, devices, [mut first, mut second]) = both_playing();
    first.finish(&devices[0], "result").unwrap();
    assert!(lines(&mut server, &devices).is_empty());
    second.play(&devices[1], &[3]).unwrap();
    assert_eq!(lines(&mut server, &devices), [[1, 2, 3]]);
    assert_eq!(devices[1].games(FINISHED).len(), 1);
}

#[test]
fn the_old_copy_stays_on_the_server_until_the_one_that_continues_it_is_there() {
    let (mut server, devices, [_, mut second]) = both_playing();
    second.play(&devices[1], &[3, 4, 5, 6, 7, 8, 9]).unwrap();
    server.limits.body_bytes = 50;
    devices[1].sync(&mut server).unwrap();
    devices[0].sync(&mut server).unwrap();
    assert_eq!(devices[0].games(IN_PROGRESS)[0].line.moves, [1, 2]);
}
