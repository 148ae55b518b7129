//! The end of a history: the troubles stop, everyone syncs, and the rules are checked.

use std::collections::{BTreeMap, BTreeSet};

use tessera_engine::record::{Content, Key};
use tessera_engine::sync::client::{Delivery, Table, Trouble};
use tessera_engine::sync::server::Limits;

use super::World;
use crate::device::id_of;
use crate::network::run;

impl World {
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
                assert!(matches!(synced, Ok(()) | Err(Trouble::AccountFull)), "{synced:?}");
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

        let alive: BTreeSet<u64> = stored.values().map(id_of).collect();
        let lost: Vec<&u64> =
            self.memory.saved.difference(&self.memory.given_up).filter(|id| !alive.contains(id)).collect();
        assert!(lost.is_empty(), "saved versions are lost: {lost:?}");

        if self.weather.one_writer {
            let left: BTreeMap<Key, u64> = stored.iter().map(|(key, content)| (key.clone(), id_of(content))).collect();
            assert_eq!(
                left, self.memory.expected,
                "a lone writer has a duplicate, a conflict or a deleted record back"
            );
        }
    }
}
