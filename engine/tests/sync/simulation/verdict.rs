//! The end of a history: the troubles stop, everyone syncs, and the rules are checked.

use std::collections::{BTreeMap, BTreeSet};

use tessera_engine::record::{Content, Key};
use tessera_engine::sync::client::{Delivery, SyncError, Table};
use tessera_engine::sync::server::Limits;

use super::World;
use crate::device::{Device, id_of};
use crate::games::line_of;
use crate::network::run;

/// The moves of a game, or else the one number of the version.
fn ids_in(content: &Content) -> Vec<u64> {
    line_of(&content.body).map_or_else(|| vec![id_of(content)], |line| line.moves)
}

pub(super) fn versions_in_history_of(device: &Device) -> BTreeSet<u64> {
    let rows = device.disk.rows.borrow();
    let bodies = rows.iter().filter(|((table, _), _)| *table == Table::History).map(|(_, row)| row);
    bodies.filter_map(|row| row.split_once(r#""body":{"v":1,"value":"#)?.1.split_once(',')?.0.parse().ok()).collect()
}

impl World {
    pub(super) fn check_that_nothing_private_is_shown(&self) {
        for (key, (_, version)) in self.server.data.book.records.iter().filter(|(_, it)| it.1.is_public()) {
            let id = id_of(version.content.as_ref().unwrap());
            assert!(self.memory.shown_as_public.contains(&id), "nobody published version {id} of {key:?}");
        }
    }

    pub(super) fn calm_down(&mut self) {
        self.trace(format_args!("the troubles end"));
        self.tabs.clear();
        (self.server.limits, self.server.proxy_bytes) = (Limits::default(), None);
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
                        println!(
                            "handled: {}\n     -> {}",
                            request.json.as_ref().unwrap_or(&request.path),
                            response.body
                        );
                    }
                    Ok(response)
                });
                // A change that was deferred before the limits were lifted gets that outcome once more.
                assert!(matches!(synced, Ok(()) | Err(SyncError::AccountFull)), "{synced:?}");
            }
            let quiet = self.devices.iter().all(|device| device.space().only_here() == 0);
            if quiet && self.server.data.account.head() == head {
                return;
            }
        }
        panic!("the devices never settle");
    }

    pub(super) fn judge(&self) {
        let stored = self.server.data.book.records.iter();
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
            assert!(
                device
                    .disk
                    .rows
                    .borrow()
                    .keys()
                    .all(|(table, row)| *table != Table::Outbox || row.starts_with("guest/"))
            );
        }

        let alive: BTreeSet<u64> = stored.values().flat_map(ids_in).collect();
        let lost: Vec<&u64> =
            self.memory.saved.difference(&self.memory.given_up).filter(|id| !alive.contains(id)).collect();
        assert!(lost.is_empty(), "saved versions or played moves are lost: {lost:?}");

        self.check_that_nothing_private_is_shown();
        for (key, content) in stored.iter().filter(|(_, content)| content.is_public()) {
            assert!(!self.memory.is_last_word_private(key, content), "{key:?} is public against its owner's last word");
        }

        let earlier = self.server.data.book.earlier.values();
        assert_eq!(self.server.data.account.history_bytes, earlier.clone().map(|version| version.bytes()).sum::<u64>());
        if !self.weather.restores && !self.weather.limits && !self.weather.erasures {
            let mut kept: BTreeSet<u64> = earlier.flat_map(|version| ids_in(&version.content())).chain(alive).collect();
            kept.extend(self.devices.iter().flat_map(versions_in_history_of));
            let gone: Vec<&u64> = self.memory.recoverable.difference(&kept).collect();
            assert!(gone.is_empty(), "versions are in no history and no trash: {gone:?}");
        }

        if self.weather.one_writer {
            let (games, others): (Vec<_>, Vec<_>) = stored.iter().partition(|(_, it)| line_of(&it.body).is_some());
            assert!(games.iter().all(|(_, game)| game.conflict_of.is_none()), "a lone player's games conflict");
            let left: BTreeMap<Key, u64> = others.into_iter().map(|(key, it)| (key.clone(), id_of(it))).collect();
            assert_eq!(
                left, self.memory.expected,
                "a lone writer has a duplicate, a conflict or a deleted record back"
            );
        }
    }
}
