//! Unsaved work, through reloads, tabs, logins and logouts.

use tessera_core::sync::client::{ClientError, Draft, DraftSummary};

use super::two_synced_devices;
use crate::device::{Device, body};
use crate::network::run;

fn draft(id: &str, count: u32, value: u64, continues: Option<(&str, u32)>) -> Draft {
    let editor = "editor".into();
    let kind = "doc".into();
    let name = value.to_string();
    let fingerprint = body(value).fingerprint();
    let summary = DraftSummary { id: id.into(), count, editor, kind, name, fingerprint, updated: 0, is_unsaved: true };
    let continues = continues.map(|(id, count)| (id.into(), count));
    Draft { summary, body: body(value), loaded: None, view: String::new(), continues }
}

/// Saves some drafts, and returns the values of all the drafts that the device then has.
fn save_and_list(device: &Device, drafts: impl IntoIterator<Item = Draft>) -> String {
    for draft in drafts {
        run(device.replica().save_draft(&draft)).unwrap();
    }
    run(device.replica().drafts()).unwrap().into_iter().map(|draft| draft.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_draft_replaces_only_the_one_that_it_continues() {
    let (_, phone, _) = two_synced_devices();
    assert_eq!(save_and_list(&phone, [draft("first", 1, 1, None), draft("reloaded", 1, 2, Some(("first", 1)))]), "2");
    let in_two_tabs = [draft("reloaded", 2, 3, None), draft("other tab", 1, 4, Some(("reloaded", 1)))];
    assert_eq!(save_and_list(&phone, in_two_tabs), "4 3");
    assert_eq!(save_and_list(&phone, [draft("reloaded", 1, 2, None), draft("opened again", 1, 3, None)]), "3 4");
}

#[test]
fn unsaved_drafts_are_never_pushed_out_and_saved_ones_are_bounded() {
    let (_, phone, _) = two_synced_devices();
    let drafts = (0..40).map(|value| {
        let mut draft = draft(&value.to_string(), 1, value, None);
        draft.summary.is_unsaved = value < 20;
        draft
    });
    assert_eq!(save_and_list(&phone, drafts).split(' ').count(), 28);
}

#[test]
fn drafts_follow_a_guest_into_an_account_and_go_at_logout_only_if_that_was_agreed() {
    let (mut server, phone, _) = two_synced_devices();
    let tablet = Device::guest(&phone.network);
    save_and_list(&tablet, [draft("secret", 1, 1, None)]);
    tablet.log_in(&mut server).unwrap();
    tablet.sync(&mut server).unwrap();
    assert_eq!(tablet.log_out(), Err(ClientError::Changed));
    let account = tablet.replica();
    let agreed = run(tablet.replica().drafts()).unwrap();
    run(account.log_out(&tablet.space(), &agreed)).unwrap();
    assert_eq!(run(account.save_draft(&draft("secret", 2, 2, None))), Err(ClientError::LoggedOut));
    assert!(!format!("{:?}", tablet.disk.rows.borrow()).contains("secret"));
}
