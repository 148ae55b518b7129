//! Backups of a damaged database, backups onto the wrong file, and the backups that the server makes by itself.

use crate::harness::{Server, find, upsert, wait_until};

/// Returns a stopped server that has a backup of many records.
fn backed_up() -> Server {
    let mut server = Server::start(&["--backups", "off"]);
    server.api.log_in("ada").push("c", (1..=500).map(|seq| upsert(seq, &format!("telling {seq}"), "o!")));
    server.stop();
    server.succeed(&["backup", "backup"], "");
    server
}

fn own_backups(server: &Server, folder: &str) -> Vec<String> {
    let names = std::fs::read_dir(server.path(folder)).into_iter().flatten().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> =
        names.map(|name| name.into_string().unwrap()).filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

#[test]
fn a_damaged_database_gives_one_line_replaces_no_backup_and_can_be_restored_over() {
    let mut server = backed_up();
    let (whole, good_backup) = (server.database(), std::fs::read(server.path("backup")).unwrap());
    let mut flipped = whole.clone();
    flipped[find(&whole, "\"telling 250\"").unwrap() + 2] ^= 1;
    let scrambled = |every: usize| {
        let mut file = whole.clone();
        for (index, page) in file.chunks_mut(4096).enumerate().skip(1).step_by(every) {
            for (byte, noise) in page.iter_mut().zip(index..) {
                *byte = (noise.wrapping_mul(2_654_435_761) >> 7) as u8;
            }
        }
        file
    };
    for damaged in [flipped, scrambled(1), scrambled(3), scrambled(7), whole[..whole.len() / 2].to_vec()] {
        for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["backup", "backup"]] {
            std::fs::write(server.path("data/tessera.redb"), &damaged).unwrap();
            server.fail(command, "", "is damaged; `tessera restore` puts a backup in its place");
        }
        assert!(std::fs::read(server.path("backup")).unwrap() == good_backup);
        assert!(server.succeed(&["restore", "backup"], "").contains("could not be read for 1 account"));
    }
    server.restart(&[]);
    assert_eq!(server.api.log_in("ada").names().len(), 500);
}

#[test]
fn a_backup_never_replaces_another_servers_database() {
    let server = backed_up();
    let mut other = Server::start(&[]);
    let target = other.path("data/tessera.redb");
    let back_up_over_it = || server.fail(&["backup", target.to_str().unwrap()], "", "not an earlier backup");
    back_up_over_it();
    other.stop();
    back_up_over_it();
    // A backup that was copied into place is a live database once it has been served.
    std::fs::copy(server.path("backup"), &target).unwrap();
    other.restart(&[]);
    other.stop();
    back_up_over_it();
}

#[test]
fn by_default_the_server_backs_up_once_a_day_and_tells_the_age() {
    let mut server = backed_up();
    server.restart(&["--metrics-listen", "127.0.0.1:0"]);
    wait_until("a backup was made", || server.log().contains("backed up 1 account with 500 records"));
    let metrics = server.metrics();
    let age = metrics.lines().find_map(|line| line.strip_prefix("tessera_backup_age_seconds ")).unwrap();
    assert!(age.parse::<f64>().unwrap() < 3_600.0, "{age}");

    server.restart(&[]);
    server.stop();
    let [name] = &own_backups(&server, "data/backups")[..] else { panic!("one backup a day is enough") };
    assert!(server.succeed(&["restore", &format!("data/backups/{name}")], "").contains("500 records"));
}

#[test]
fn its_backups_rotate_by_count_age_and_share_of_the_disk_and_leave_other_files_alone() {
    let mut server = backed_up();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    let hour = 3_600_000;
    let disk_bytes = fs4::total_space(server.folder.path()).unwrap();
    let by_count: Vec<_> = (25..35).map(|hours| (hours, 1)).collect();
    for (earlier, kept) in
        [(by_count, 6), (vec![(25, 1), (7 * 24 + 1, 1)], 1), (vec![(25, 1), (26, disk_bytes / 50)], 1)]
    {
        let _ = std::fs::remove_dir_all(server.path("safe"));
        std::fs::create_dir(server.path("safe")).unwrap();
        std::fs::write(server.path("safe/mine.backup"), "").unwrap();
        for &(hours, bytes) in &earlier {
            // The file is sparse, so it takes no disk space.
            let file =
                std::fs::File::create(server.path(&format!("safe/tessera-{}.backup", now - hours * hour))).unwrap();
            file.set_len(bytes).unwrap();
        }
        server.restart(&["--backups", "safe", "--backup-share", "1"]);
        let is_rotated = |names: Vec<String>| names.len() == kept + 2 && names[kept + 1] > format!("tessera-{now}");
        wait_until("the oldest backups went", || is_rotated(own_backups(&server, "safe")));
        assert_eq!(own_backups(&server, "safe")[kept], format!("tessera-{}.backup", now - 25 * hour));
    }
}

#[cfg(unix)]
#[test]
fn a_hangup_does_not_end_the_server() {
    let mut server = Server::start(&[]);
    server.signal("HUP");
    wait_until("the signal was heard", || server.log().contains("SIGHUP"));
    assert_eq!(server.api.get("/health").0, 200);
    server.stop();
}
