//! The rules that a history must keep. At its end the faults stop, every device syncs, and the rules are checked.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use tessera_core::record::{Content, Key, Publication, Visibility};
use tessera_core::sync::client::{Delivery, Method, Request, SyncError, Table};
use tessera_core::sync::server::Limits;
use tessera_core::sync::wire::Change;

use super::Simulation;
use crate::device::{Device, body, doc, id_of};
use crate::games::line_of;
use crate::network::run;
use crate::server::NOW;

/// Returns the ids of a game's moves, or else the one id of the version.
fn ids_in(content: &Content) -> Vec<u64> {
    line_of(&content.body).map_or_else(|| vec![id_of(content)], |line| line.moves)
}

pub(super) fn versions_in_history_of(device: &Device) -> BTreeSet<u64> {
    let rows = device.disk.rows.borrow();
    let bodies = rows.iter().filter(|((table, _), _)| *table == Table::History).map(|(_, row)| row);
    bodies.filter_map(|row| row.split_once(r#""body":{"v":1,"value":"#)?.1.split_once(',')?.0.parse().ok()).collect()
}

impl Simulation {
    /// This is also checked in the middle of a history, where a later change could hide a leak from the final check.
    pub(super) fn check_that_nothing_private_is_shown(&self) {
        for (key, (_, version)) in self.server.data.ledger.records.iter().filter(|(_, it)| it.1.is_public()) {
            let id = id_of(version.content.as_ref().unwrap());
            assert!(self.expectations.shown_as_public.contains(&id), "nobody published version {id} of {key:?}");
            let withdrawal = version.publication(key).unwrap().withdrawal_key();
            assert!(
                !self.server.data.ledger.records.contains_key(&withdrawal),
                "{key:?} is public after its withdrawal"
            );
        }
    }

    pub(super) fn stop_faults_and_sync(&mut self) {
        self.trace(format_args!("the faults stop"));
        self.tabs.clear();
        self.server.limits = Limits::default();
        self.server.proxy_bytes = None;
        for message in self.network.messages.take().into_iter().filter(|message| message.response.is_none()) {
            self.server.handle(&message.request);
        }
        for _ in 0..10 {
            let head = self.server.data.account.head();
            for device in &self.devices {
                device.disk.full.set(false);
                device.log_in(&mut self.server).unwrap();
                for record in device.records().iter().filter(|record| matches!(record.delivery, Delivery::Refused(_))) {
                    run(device.replica().retry_refused(&record.key)).unwrap();
                }
                let synced = device.sync_through(|request| {
                    let response = self.server.handle(request);
                    if self.tracing {
                        let request = request.json.as_ref().unwrap_or(&request.path);
                        println!("handled: {request}\n     -> {}", response.body);
                    }
                    Ok(response)
                });
                // A change that was deferred before the limits were lifted gets that outcome once more.
                assert!(matches!(synced, Ok(()) | Err(SyncError::AccountFull)), "{synced:?}");
            }
            let quiet = self.devices.iter().all(|device| device.space().unsynced_count() == 0);
            if quiet && self.server.data.account.head() == head {
                return;
            }
        }
        panic!("the devices never settle");
    }

    /// Few histories happen to rename a record while another device withdraws it. So at the end of each, a device that
    /// has missed every withdrawal sends each of those publications under a new name.
    pub(super) fn check_that_withdrawals_last(&mut self) {
        let withdrawn: Vec<_> = self.server.data.ledger.records.keys().filter_map(Publication::withdrawn_by).collect();
        let token = self.server.log_in().token;
        for (seq, publication) in (1..).zip(withdrawn) {
            let key = doc(&format!("late rename {seq}"));
            let private = Content::new(body(0), None, NOW);
            let public = Content { visibility: Visibility::Public, publication: Some(publication), ..private };
            let push = json!({"client": "late", "changes": [Change::new(seq, &key, Some(&public))]});
            let json = Some(push.to_string());
            self.server.handle(&Request {
                method: Method::Post,
                path: "/sync/push".into(),
                token: Some(token.clone()),
                json,
            });
            let (_, stored) = &self.server.data.ledger.records[&key];
            assert!(!stored.is_public(), "a late change has brought back the withdrawn {publication:?}");
        }
    }

    pub(super) fn check_final_state(&self) {
        let stored = self.server.data.ledger.records.iter();
        let stored: BTreeMap<Key, Content> =
            stored.filter_map(|(key, (_, version))| Some((key.clone(), version.content.clone()?))).collect();
        assert_eq!(self.server.data.account.records, stored.len() as u64, "the account's count is wrong");

        for (index, device) in self.devices.iter().enumerate() {
            assert_eq!(device.live(), stored, "device {index} differs from the server");
            let records = stored.iter().filter(|(key, _)| key.kind != "setting");
            let conflicts = records.clone().filter(|(_, content)| content.conflict_of.is_some()).count();
            let totals = device.space().totals;
            assert_eq!(
                (totals.records, totals.conflicts),
                (records.count() as u64, conflicts as u64),
                "totals are wrong"
            );
            let is_unsent = |(table, row): &(Table, String)| *table == Table::Outbox && !row.starts_with("guest/");
            assert!(!device.disk.rows.borrow().keys().any(is_unsent), "device {index} has rows left in its outbox");
        }

        let alive: BTreeSet<u64> = stored.values().flat_map(ids_in).collect();
        let lost: Vec<&u64> =
            self.expectations.saved.difference(&self.expectations.given_up).filter(|id| !alive.contains(id)).collect();
        assert!(lost.is_empty(), "saved versions or played moves are lost: {lost:?}");

        self.check_that_nothing_private_is_shown();
        for (key, content) in stored.iter().filter(|(_, content)| content.is_public()) {
            assert!(
                !self.expectations.is_last_choice_private(key, content),
                "{key:?} is public against its owner's last choice"
            );
        }

        let earlier = self.server.data.ledger.earlier.values();
        assert_eq!(self.server.data.account.history_bytes, earlier.clone().map(|version| version.bytes()).sum::<u64>());
        if !self.conditions.restores && !self.conditions.limits && !self.conditions.erasures {
            let mut kept: BTreeSet<u64> = earlier.flat_map(|version| ids_in(&version.content())).chain(alive).collect();
            kept.extend(self.devices.iter().flat_map(versions_in_history_of));
            let gone: Vec<&u64> = self.expectations.recoverable.difference(&kept).collect();
            assert!(gone.is_empty(), "versions are in no history and no trash: {gone:?}");
        }

        if self.conditions.one_writer {
            let (games, others): (Vec<_>, Vec<_>) = stored.iter().partition(|(_, it)| line_of(&it.body).is_some());
            assert!(games.iter().all(|(_, game)| game.conflict_of.is_none()), "a lone player's games conflict");
            let left: BTreeMap<Key, u64> = others.into_iter().map(|(key, it)| (key.clone(), id_of(it))).collect();
            assert_eq!(
                left, self.expectations.of_lone_writer,
                "a lone writer has a duplicate, a conflict or a deleted record back"
            );
        }
    }
}
