//! A restore must not bring back ended logins, old passwords, deleted accounts or withdrawn publications.

use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, consent, delete, texts, upsert, with};

/// After the backup, Ada has signed a device out, changed her password, withdrawn one board, deleted another and left
/// the leaderboards, and Bo has deleted his account. Returns her two logins, of which the second has ended.
fn changed_since_the_backup() -> (Server, Api, Api) {
    let mut server = Server::start(&[]);
    let (ada, stolen, bo) = (server.api.log_in("ada"), server.api.log_in("ada"), server.api.log_in("bo"));
    let made = ada.push(
        "a",
        [upsert(1, "withdrawn", "o!"), upsert(2, "deleted", "o!"), upsert(3, "kept", "o!"), consent(4, "on")],
    );
    bo.push("b", [upsert(1, "of bo", "o!")]);
    server.succeed(&["backup", "backup"], "");

    let private = with(with(upsert(5, "withdrawn", "o!"), "visibility", "private"), "base", made[0]["rev"].clone());
    ada.push("a", [private, delete(6, "deleted", &made[1]["rev"]), consent(7, "off")]);
    assert_eq!(ada.post("/account/password", json!({"password": PASSWORD, "new_password": "a new password"})).0, 204);
    assert_eq!(bo.post("/account/delete", json!({ "password": PASSWORD })).0, 204);
    server.kill();
    (server, ada, stolen)
}

fn public_names(server: &Server) -> Vec<String> {
    texts(&server.api.get("/records?kind=life").1["records"], "name")
}

#[test]
fn ended_logins_old_passwords_deleted_accounts_and_withdrawals_do_not_come_back() {
    let (mut server, ada, stolen) = changed_since_the_backup();
    // The second restore replaces a database that is itself a restored one.
    for _ in 0..2 {
        server.kill();
        let output = server.succeed(&["restore", "backup"], "");
        assert!(
            output.contains("carried over for 1 account") && output.contains("deleted after the backup: 1 account"),
            "{output}"
        );
        server.restart(&[]);
        assert_eq!([&ada, &stolen].map(|login| login.at(&server).get("/account").0), [200, 401]);
        assert_eq!([PASSWORD, "a new password"].map(|password| server.api.session("ada", password).0), [401, 200]);
        assert_eq!(
            server.api.post("/session", json!({"username": "bo", "password": PASSWORD, "register": false})).0,
            404
        );
        assert_eq!(public_names(&server), ["kept"]);
        assert_eq!(server.api.get("/gomoku/profile?user=ada").0, 404);
        assert_eq!(texts(&ada.at(&server).get("/trash").1["versions"], "name"), ["deleted"]);
    }
}

#[test]
fn with_nothing_to_tell_what_changed_logins_end_and_public_records_wait_for_a_device() {
    // The database is gone, or a server has been started on an empty folder meanwhile.
    for is_empty_database in [false, true] {
        let (mut server, ada, _) = changed_since_the_backup();
        std::fs::remove_dir_all(server.path("data")).unwrap();
        if is_empty_database {
            server.restart(&[]);
            server.kill();
        }
        assert!(
            server
                .succeed(&["restore", "backup"], "")
                .contains("could not be read for 2 accounts. All their logins are ended")
        );
        server.restart(&[]);
        assert_eq!(ada.at(&server).get("/account").0, 401);
        let ada = server.api.log_in("ada");
        let pulled = ada.get("/sync/pull").1;
        assert_eq!((&pulled["held"], public_names(&server), ada.shows("kept")), (&json!(true), vec![], false));
        assert_eq!(server.api.get("/gomoku/profile?user=ada").0, 404);

        let release = |epoch: &Value| ada.post("/account/release", json!({ "epoch": epoch })).0;
        assert_eq!((release(&json!("an earlier one")), ada.shows("kept")), (409, false));
        assert_eq!((release(&pulled["epoch"]), ada.shows("kept")), (200, true));
        assert!(!public_names(&server).contains(&"of bo".into()));
    }
}
