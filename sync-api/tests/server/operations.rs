//! Backups, restores, password resets, metrics, and mistakes on the command line.

use serde_json::json;

use crate::harness::{PASSWORD, Server, upsert};

#[test]
fn a_backup_made_while_serving_restores_whole_under_a_new_epoch() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("c", [upsert(1, "first", "o!")]);
    std::thread::scope(|scope| {
        let backing_up = scope.spawn(|| server.succeed(&["backup", "backup"], ""));
        for seq in (1..).take_while(|_| !backing_up.is_finished()) {
            ada.push(
                "busy",
                [upsert(2 * seq, &format!("{seq} a"), "o!"), upsert(2 * seq + 1, &format!("{seq} b"), "o!")],
            );
        }
        assert!(backing_up.join().unwrap().starts_with("Backed up 1 account with"));
    });
    ada.push("c", [upsert(2, "too late", "o!")]);
    let (all, old) = (ada.names(), ada.get("/sync/pull").1);
    server.fail(&["restore", "backup"], "", "in use by another process");

    server.kill();
    assert!(server.succeed(&["restore", "backup"], "").contains("The database that was there is now"));
    server.restart(&[]);
    let ada = ada.at(&server);
    let restored = ada.names();
    assert!(all.starts_with(&restored) && restored.len() % 2 == 1 && restored.len() < all.len(), "{restored:?}");
    assert_ne!(ada.get("/sync/pull").1["epoch"], old["epoch"]);
    assert_eq!(ada.post("/sync/push", json!({"client": "c", "epoch": old["epoch"], "changes": []})).0, 409);
    assert_eq!(server.api.get("/records?kind=life&limit=1").1["records"][0]["name"], restored[restored.len() - 1]);
}

#[test]
fn a_backup_works_after_a_crash_and_replaces_only_a_backup() {
    let mut server = Server::start(&[]);
    server.api.log_in("ada").push("c", [upsert(1, "a", "o!")]);
    server.kill();
    for _ in 0..2 {
        assert!(server.succeed(&["backup", "backup"], "").contains("1 account with 1 record "));
    }
    server.fail(&["backup", "log"], "", "not an earlier backup");
    server.fail(&["backup", "data/tessera.redb"], "", "not an earlier backup");
    server.fail(&["backup", "no/such/folder"], "", "no/such/folder");
    server.fail(&["backup", "--data", "elsewhere", "backup"], "", "there is no database");
}

#[test]
fn a_damaged_backup_is_refused_and_the_database_is_untouched() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("c", [upsert(1, "a telling name", "o!")]);
    server.succeed(&["backup", "backup"], "");
    server.kill();
    let whole = std::fs::read(server.path("backup")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.windows(7).position(|bytes| bytes == b"telling").unwrap()] ^= 1;
    for damaged in [&b""[..], b"some text", &whole[..whole.len() / 2], &flipped] {
        std::fs::write(server.path("damaged"), damaged).unwrap();
        server.fail(&["restore", "damaged"], "", "damaged is not a Tessera database, or is damaged");
    }
    server.restart(&[]);
    assert_eq!(ada.at(&server).names(), ["a telling name"]);
}

#[test]
fn a_password_can_be_reset_with_the_server_running_or_stopped() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("c", [upsert(1, "a", "o!")]);
    server.succeed(&["reset-password", "ADA"], "while running\r\n");
    assert_eq!(
        [ada.get("/sync/pull").0, server.api.session("ada", PASSWORD).0, server.api.session("ada", "while running").0],
        [401, 401, 200]
    );
    server.fail(&["reset-password", "bo"], PASSWORD, "no user named \"bo\"");
    server.fail(&["reset-password", "ada"], "short", "8 to 256 characters");

    server.kill();
    server.succeed(&["reset-password", "ada"], PASSWORD);
    server.succeed(&["reset-password", "--create", "bo"], PASSWORD);
    server.restart(&["--close-registration"]);
    assert_eq!(server.api.log_in("ada").names(), ["a"]);
    assert_eq!(["bo", "cy"].map(|name| server.api.session(name, PASSWORD).0), [200, 403]);
}

#[test]
fn mistakes_give_one_clear_line() {
    let server = Server::start(&[]);
    let serve =
        |flags: &[&str], cause| server.fail(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat(), "", cause);
    server.fail(
        &["serve", "--listen", &server.api.address, "--data", "other"],
        "",
        "another program is using that port",
    );
    serve(&[], "in use by another process");
    serve(&["--web", "nowhere"], "cannot read the site in nowhere");
    serve(&["--tls-cert", "log", "--tls-key", "log"], "log holds no PEM certificate");
    std::fs::write(server.path("tessera.redb"), "not a database").unwrap();
    serve(&["--data", "."], "is not a Tessera database");
    assert_eq!(server.run(&["serve", "--max-body", "lots"], "").status.code(), Some(2));
}

#[test]
fn metrics_are_off_until_asked_for_and_then_count() {
    let mut server = Server::start(&[]);
    assert!(!String::from_utf8_lossy(server.api.send("GET", "/metrics", b"").unwrap().body()).contains("tessera_"));
    let mut command = std::process::Command::new(crate::harness::TESSERA);
    command.env("TESSERA_METRICS_LISTEN", "127.0.0.1:0");
    server.restart_through(command, &[]);
    server.api.log_in("ada").push("c", [upsert(1, "a", "o!"), upsert(2, "b", "o!"), upsert(3, "c", "junk")]);

    let metrics = server.metrics();
    for line in [
        r#"tessera_changes_total{status="applied"} 2"#,
        r#"tessera_requests_total{route="/api/v1/session",status="200"} 1"#,
        "tessera_commits_total 2",
    ] {
        assert!(metrics.contains(line), "{line} in {metrics}");
    }
}
