//! One account's storage on the server, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use tessera_core::Millis;
use tessera_core::record::{Key, Publication};
use tessera_core::sync::Version;
use tessera_core::sync::history::EarlierVersion;
use tessera_core::sync::server::{Ledger, Receipt};

#[derive(Clone, Default)]
pub struct MemoryLedger {
    pub records: BTreeMap<Key, (u64, Version)>,
    pub receipts: BTreeMap<(String, u64), Receipt>,
    pub earlier: BTreeMap<u64, EarlierVersion>,
    withdrawn: BTreeSet<Publication>,
    settled: BTreeMap<String, u64>,
}

impl Ledger for MemoryLedger {
    type Error = Infallible;

    fn record(&mut self, key: &Key) -> Result<Option<Version>, Infallible> {
        Ok(self.records.get(key).map(|(_, version)| version.clone()))
    }

    fn put_record(&mut self, key: &Key, version: &Version, position: u64) -> Result<(), Infallible> {
        self.records.insert(key.clone(), (position, version.clone()));
        Ok(())
    }

    fn public_names(&mut self, kind: &str) -> Result<Vec<String>, Infallible> {
        let public = self.records.iter().filter(|(key, (_, version))| key.kind == kind && version.is_public());
        Ok(public.map(|(key, _)| key.name.clone()).collect())
    }

    fn published_by(&mut self, publication: Publication) -> Result<Vec<Key>, Infallible> {
        let public = self.records.iter().filter(|(key, (_, version))| version.publication(key) == Some(publication));
        Ok(public.map(|(key, _)| key.clone()).collect())
    }

    fn is_withdrawn(&mut self, publication: Publication) -> Result<bool, Infallible> {
        Ok(self.withdrawn.contains(&publication))
    }

    fn note_withdrawn(&mut self, publication: Publication) -> Result<(), Infallible> {
        self.withdrawn.insert(publication);
        Ok(())
    }

    fn receipt(&mut self, client: &str, seq: u64) -> Result<Option<Receipt>, Infallible> {
        Ok(self.receipts.get(&(client.into(), seq)).cloned())
    }

    fn put_receipt(&mut self, client: &str, receipt: &Receipt) -> Result<(), Infallible> {
        self.receipts.insert((client.into(), receipt.outcome.seq), receipt.clone());
        Ok(())
    }

    fn settle(&mut self, client: &str, seq: u64) -> Result<u64, Infallible> {
        self.receipts.retain(|(owner, number), _| owner != client || *number > seq);
        let settled = self.settled.entry(client.into()).or_default();
        *settled = seq.max(*settled);
        Ok(*settled)
    }

    fn put_earlier(&mut self, position: u64, version: &EarlierVersion) -> Result<(), Infallible> {
        assert!(self.earlier.insert(position, version.clone()).is_none(), "two earlier versions share a position");
        Ok(())
    }

    fn earlier_positions(&mut self, key: &Key) -> Result<Vec<u64>, Infallible> {
        let of_key = self.earlier.iter().filter(|(_, version)| version.name == key.name && version.kind == key.kind);
        Ok(of_key.map(|(&position, _)| position).collect())
    }

    fn oldest_earlier(&mut self) -> Result<Option<(u64, Millis)>, Infallible> {
        Ok(self.earlier.first_key_value().map(|(&position, version)| (position, version.replaced)))
    }

    fn rename_earlier(&mut self, position: u64, name: &str) -> Result<(), Infallible> {
        self.earlier.get_mut(&position).unwrap().name = name.into();
        Ok(())
    }

    fn remove_earlier(&mut self, position: u64, _: bool) -> Result<u64, Infallible> {
        Ok(self.earlier.remove(&position).unwrap().bytes())
    }
}
