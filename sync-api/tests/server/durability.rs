//! An acknowledged change stays, whatever happens to the process or the disk.

use std::sync::Mutex;

use serde_json::json;

use crate::harness::{Server, upsert};

#[test]
fn every_acknowledged_change_survives_being_killed_in_mid_write() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let (acknowledged, unanswered) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    for life in 1..=5 {
        let api = ada.at(&server);
        let goal = acknowledged.lock().unwrap().len() + 30 * life;
        std::thread::scope(|scope| {
            for writer in 0..6 {
                let (api, acknowledged, unanswered) = (&api, &acknowledged, &unanswered);
                scope.spawn(move || {
                    for seq in 1.. {
                        let (client, name) = (format!("{life}-{writer}"), format!("{life}-{writer}-{seq}"));
                        let push = json!({"client": client, "changes": [upsert(seq, &name, &"ob".repeat(2_000))]});
                        match api.try_call("POST", "/sync/push", push.clone()) {
                            Ok((200, _)) => acknowledged.lock().unwrap().push(name),
                            _ => {
                                unanswered.lock().unwrap().push((name, push));
                                break;
                            }
                        }
                    }
                });
            }
            while acknowledged.lock().unwrap().len() < goal && unanswered.lock().unwrap().is_empty() {
                std::thread::yield_now();
            }
            server.kill();
        });
        server.restart(&[]);

        let api = ada.at(&server);
        let mut acknowledged = acknowledged.lock().unwrap();
        let stored = api.names();
        assert!(acknowledged.len() >= goal && acknowledged.iter().all(|name| stored.contains(name)));
        // Whether or not these were committed, sending them again applies each once.
        for (name, push) in unanswered.lock().unwrap().drain(..) {
            assert_eq!(api.post("/sync/push", push).1["results"][0]["status"], "applied");
            acknowledged.push(name);
        }
        assert_eq!(api.names().len(), acknowledged.len());
    }
}

/// A limit on the size of files stands in for a full disk, because it needs no privileges and can be lifted.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_a_clear_error_and_no_acknowledgement_and_the_server_recovers() {
    use std::process::Command;
    let mut server = Server::stopped();
    let mut ignoring_the_signal = Command::new("sh");
    ignoring_the_signal.args(["-c", r#"trap "" XFSZ; exec "$0" "$@""#, crate::harness::TESSERA]);
    server.restart_through(ignoring_the_signal, &[]);
    let ada = server.api.log_in("ada");
    let pid = server.process.as_ref().unwrap().id().to_string();
    let limit = |bytes: &str| {
        assert!(Command::new("prlimit").args(["--pid", &pid, &format!("--fsize={bytes}:")]).status().unwrap().success())
    };
    limit("3000000");

    let push = |seq: u64| {
        ada.post("/sync/push", json!({"client": "c", "changes": [upsert(seq, &seq.to_string(), &"ob".repeat(50_000))]}))
    };
    let (failed, (status, reply)) = (1..100).map(|seq| (seq, push(seq))).find(|(_, answer)| answer.0 != 200).unwrap();
    assert_eq!((status, &reply["error"]["code"]), (507, &json!("storage_full")), "{reply}");
    assert_eq!((push(failed).0, ada.names().len() as u64), (507, failed - 1));

    limit("unlimited");
    let retried = std::iter::repeat_with(|| push(failed)).take(10_000).find(|answer| answer.0 != 507).unwrap();
    assert_eq!(retried.1["results"][0]["status"], "applied");
    assert_eq!((ada.names().len() as u64, ada.get("/health").0), (failed, 200));
}

#[test]
fn a_database_file_that_is_put_back_is_noticed_and_repeats_no_revision() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("c", [upsert(1, "a", "o!")]);
    server.kill();
    std::fs::copy(server.path("data/tessera.redb"), server.path("copy")).unwrap();
    server.restart(&[]);
    let lost = ada.at(&server).push("c", [upsert(2, "lost", "o!")]);
    let cursor = ada.at(&server).get("/sync/pull").1["cursor"].take();
    server.kill();
    std::fs::copy(server.path("copy"), server.path("data/tessera.redb")).unwrap();
    server.restart(&[]);

    let ada = ada.at(&server);
    assert_ne!(ada.push("other", [upsert(1, "new", "o!")])[0]["rev"], lost[0]["rev"]);
    assert_eq!(ada.get(&format!("/sync/pull?cursor={}", cursor.as_str().unwrap())).0, 409);
}
