//! Stores records and receipts, which are what the engine's push and pull need.
//!
//! The log holds each record once, at the position of its last write, so a pull is one range scan
//! from its cursor. A second row leads from a record's name to its position.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::record::{Content, Key, Publication, rank};
use tessera_engine::sync::Version;
use tessera_engine::sync::history::EarlierVersion;
use tessera_engine::sync::server::{
    self, AccountState, AccountWriter, CheckedPush, Ledger, Limits, PullError, PushError, Receipt, Server,
};
use tessera_engine::sync::wire::{PullReply, PullRequest, PushReply};
use tessera_engine::{KINDS, Millis};

use super::record_change::{FollowUp, RecordChange};
use super::tables::{Bytes, RowKind, Tables, account_row, decode, decode_u64, key_bytes, prefix_end};
use super::{Account, AccountId, Prepared, ReadTables, StoreError, WriteTables};
use crate::system;

/// This bounds the receipts of a client that never says which changes it has settled. It is twice the default limit of
/// one push.
const MAX_RECEIPTS: u64 = 10_000;
/// When an account has this many clients, a new one replaces the one that pushed longest ago.
const MAX_CLIENTS: usize = 256;

/// A row of the log.
#[derive(Serialize, Deserialize)]
pub(super) struct LogEntry<K = Key, V = Version> {
    pub key: K,
    /// This is the log position at which the record was created. It orders records that were created in the same
    /// millisecond.
    pub born: u64,
    pub version: V,
}

/// What the server remembers about the pushes of one device.
#[derive(Default, Serialize, Deserialize)]
struct ClientProgress {
    settled: u64,
    receipts: u64,
    /// No receipt has a higher number, so a new change need not be looked up.
    highest: u64,
    last_push: Millis,
}

fn name_row(account: AccountId, key: &Key) -> Vec<u8> {
    account_row(account, RowKind::Name, &[&key_bytes(key)])
}

fn log_row(account: AccountId, position: u64) -> Vec<u8> {
    account_row(account, RowKind::Log, &[&position.to_be_bytes()])
}

fn receipts_prefix(account: AccountId, client: &[u8]) -> Vec<u8> {
    account_row(account, RowKind::Receipt, &[&[client.len() as u8], client])
}

impl<'a, T: ReadableTable<Bytes, Bytes>> Tables<'a, T> {
    pub(super) fn position(&self, account: AccountId, key: &Key) -> Result<Option<u64>, StoreError> {
        self.accounts.get(&name_row(account, key)[..])?.map(|position| decode_u64(position.value())).transpose()
    }

    /// Returns a record with its position in the log.
    pub(super) fn entry(&self, account: AccountId, key: &Key) -> Result<Option<(u64, LogEntry)>, StoreError> {
        let Some(position) = self.position(account, key)? else { return Ok(None) };
        let entry = self.get(&log_row(account, position))?.ok_or_else(|| StoreError::damaged("a record"))?;
        Ok(Some((position, entry)))
    }

    fn server(&self, account: AccountId, limits: Limits, now: Millis) -> Server<'a> {
        Server { epoch: self.epoch, term: self.term_of(account), now, kinds: KINDS, limits }
    }

    pub(super) fn term_of(&self, account: AccountId) -> u64 {
        self.run_id ^ u128::from_le_bytes(account.0) as u64
    }
}

impl ReadTables<'_> {
    pub fn pull(
        &self,
        id: AccountId,
        account: &Account,
        request: &PullRequest,
    ) -> Result<PullReply, PullError<StoreError>> {
        let server = self.server(id, Limits::default(), 0);
        server::pull(&server, &account.state, request, |count| {
            let (first, end) = (log_row(id, count.saturating_add(1)), prefix_end(&account_row(id, RowKind::Log, &[])));
            Ok(self.accounts.range(&first[..]..&end[..]).map_err(StoreError::from)?.map(move |row| {
                let (key, value) = row?;
                let entry: LogEntry = decode(value.value())?;
                Ok((decode_u64(&key.value()[first.len() - 8..])?, entry.key, entry.version))
            }))
        })
    }
}

impl WriteTables<'_> {
    /// The outer error undoes the transaction; the inner one is the answer to the client.
    pub fn push(
        &mut self,
        id: AccountId,
        account: Account,
        mut push: CheckedPush,
        prepared: Prepared,
        limits: Limits,
        now: Millis,
    ) -> Result<Result<PushReply, PushError<StoreError>>, StoreError> {
        push.refuse_publications(|key, content| {
            self.refusal_of_copied_play(id, key, prepared.plays.get(&key.kind, &content.body))
        })?;
        let (mut reply, has_followed_up) = self.write_records(id, account, limits, now, |server, state, ledger| {
            ledger.prepared = prepared;
            server::push(server, state, ledger, push)
        })?;
        // The client has to pull whatever the server has published or withdrawn in answer to its changes.
        if has_followed_up
            && let Ok(reply) = &mut reply
            && let Some(head) = self.account(id)?.map(|account| account.state.head())
            && head != reply.head
        {
            reply.head = head;
            reply.cursor = None;
        }
        Ok(reply)
    }

    /// Gives an account a record that the server has made. No device has a copy, so it is stored even in a full
    /// account.
    pub(super) fn grant(&mut self, id: AccountId, key: &Key, content: Content) -> Result<(), StoreError> {
        self.write_as_server(id, |writer| writer.grant(key, content)).map(drop)
    }

    /// Makes a record private, and returns whether it was public.
    pub fn unpublish(&mut self, id: AccountId, key: &Key) -> Result<bool, StoreError> {
        Ok(self.write_as_server(id, |writer| writer.unpublish(key))?.unwrap_or(false))
    }

    /// Makes a change on the server's own behalf, to which no limit applies. Returns `None` if there is no such
    /// account.
    pub(super) fn write_as_server<T>(
        &mut self,
        id: AccountId,
        work: impl FnOnce(&mut AccountWriter<AccountLedger>) -> Result<T, PushError<StoreError>>,
    ) -> Result<Option<T>, StoreError> {
        let Some(account) = self.account(id)? else { return Ok(None) };
        let unlimited = Limits { account_bytes: u64::MAX, account_records: u64::MAX, ..Limits::default() };
        let written = self.write_records(id, account, unlimited, system::now(), |server, state, ledger| {
            work(&mut AccountWriter::new(server, state, ledger))
        });
        Ok(written?.0.ok())
    }

    /// Returns the result of `work`, and whether the server may have made further changes because of it.
    fn write_records<T>(
        &mut self,
        id: AccountId,
        mut account: Account,
        limits: Limits,
        now: Millis,
        work: impl FnOnce(&Server, &mut AccountState, &mut AccountLedger) -> Result<T, PushError<StoreError>>,
    ) -> Result<(Result<T, PushError<StoreError>>, bool), StoreError> {
        let server = self.server(id, limits, now);
        let before = account.state.clone();
        let mut ledger = AccountLedger {
            tables: self,
            account: id,
            client: None,
            last_read: None,
            term: server.term,
            now,
            first_position: before.head().count + 1,
            has_written_opt_in: false,
            follow_up: FollowUp::default(),
            prepared: Prepared::default(),
        };
        let result = work(&server, &mut account.state, &mut ledger);
        if let Err(PushError::Storage(error)) = result {
            return Err(error);
        }
        let follow_up = ledger.finish()?;
        if account.state != before {
            self.put_account(id, &account)?;
        }
        let has_follow_up = follow_up != FollowUp::default();
        self.follow_up(id, follow_up)?;
        Ok((result, has_follow_up))
    }
}

pub(super) struct AccountLedger<'a, 'b> {
    tables: &'a mut WriteTables<'b>,
    account: AccountId,
    term: u64,
    now: Millis,
    /// This is the position in the log of the first write through this ledger.
    first_position: u64,
    client: Option<(String, ClientProgress)>,
    /// The engine reads a record just before it replaces it, and replacing needs the old one too.
    last_read: Option<(Key, Option<(u64, LogEntry)>)>,
    /// This is true once the choice about leaderboards has been written. That choice is applied once, at the end of the
    /// push.
    has_written_opt_in: bool,
    follow_up: FollowUp,
    prepared: Prepared,
}

impl AccountLedger<'_, '_> {
    fn receipt_row(&self, client: &str, seq: u64) -> Vec<u8> {
        [&receipts_prefix(self.account, client.as_bytes())[..], &seq.to_be_bytes()].concat()
    }

    /// Removes the client's receipts from the lowest up to the number `through`, but at most `limit` of them.
    fn forget_receipts(
        &mut self,
        name: &str,
        client: &mut ClientProgress,
        through: u64,
        mut limit: u64,
    ) -> Result<(), StoreError> {
        let (first, last) = (self.receipt_row(name, 0), self.receipt_row(name, through));
        let keep = |key: &[u8], _: &[u8]| {
            if limit == 0 {
                return true;
            }
            limit -= 1;
            client.receipts = client.receipts.saturating_sub(1);
            client.settled = client.settled.max(decode_u64(&key[key.len() - 8..]).unwrap_or(0));
            false
        };
        Ok(self.tables.accounts.retain_in(&first[..]..=&last[..], keep)?)
    }

    fn evict_client_if_full(&mut self) -> Result<(), StoreError> {
        let clients: Vec<(Vec<u8>, ClientProgress)> =
            self.tables.list(&account_row(self.account, RowKind::Client, &[]))?;
        if clients.len() >= MAX_CLIENTS
            && let Some((name, _)) = clients.iter().min_by_key(|(_, client)| client.last_push)
        {
            self.tables.accounts.remove(&account_row(self.account, RowKind::Client, &[name])[..])?;
            self.tables.remove_all(&receipts_prefix(self.account, name))?;
        }
        Ok(())
    }

    /// Notes a write of the choice about leaderboards.
    fn note_opt_in(&mut self, change: &RecordChange) -> Result<(), StoreError> {
        self.has_written_opt_in = true;
        let saved_at = |content: Option<&Content>| content.map(|it| (it.updated, rank::has_opted_in(Some(it))));
        // A version that a device brings back from an earlier epoch is no new choice.
        let is_new_choice =
            change.new.rev.term == self.term && saved_at(change.new.content.as_ref()) != saved_at(change.old_content());
        if !is_new_choice || !rank::has_opted_in(change.new.content.as_ref()) {
            return Ok(());
        }
        self.follow_up.has_joined_leaderboards = true;
        // A player who has left and joined again while offline sends the results that leaving made private just before.
        let has_rejoined = rank::has_opted_in(change.old_content());
        let position = if has_rejoined { change.position } else { self.first_position - 1 };
        self.tables.stop_withholding_until(self.account, position)
    }

    fn finish(mut self) -> Result<FollowUp, StoreError> {
        if self.has_written_opt_in {
            let is_shown = self.tables.has_opted_in(self.account)?;
            self.tables.set_ranks_shown(self.account, is_shown)?;
            self.tables.set_rating_shown(self.account, is_shown)?;
        }
        let Some((name, mut client)) = self.client.take() else { return Ok(self.follow_up) };
        if client.receipts > MAX_RECEIPTS + MAX_RECEIPTS / 4 {
            let excess = client.receipts - MAX_RECEIPTS;
            self.forget_receipts(&name, &mut client, u64::MAX, excess)?;
        }
        self.tables.put(
            &account_row(self.account, RowKind::Client, &[name.as_bytes()]),
            &ClientProgress { last_push: self.now, ..client },
        )?;
        Ok(self.follow_up)
    }
}

impl Ledger for AccountLedger<'_, '_> {
    type Error = StoreError;

    fn record(&mut self, key: &Key) -> Result<Option<Version>, StoreError> {
        let found = self.tables.entry(self.account, key)?;
        let version = found.as_ref().map(|(_, entry)| entry.version.clone());
        self.last_read = Some((key.clone(), found));
        Ok(version)
    }

    fn put_record(&mut self, key: &Key, version: &Version, position: u64) -> Result<(), StoreError> {
        let old = match self.last_read.take() {
            Some((read, found)) if read == *key => found,
            _ => self.tables.entry(self.account, key)?,
        };
        let living = old.as_ref().map(|(_, entry)| entry).filter(|entry| entry.version.content.is_some());
        let born = living.map_or(position, |entry| entry.born);
        let brought_back = version.content.as_ref().filter(|_| version.rev.term != self.term);
        let time = brought_back.map_or(self.now, |content| content.updated);
        let replaced = living.map(|entry| &entry.version);
        let change = RecordChange { account: self.account, key, born, position, old: replaced, new: version, time };
        if let Some(ended) = self.tables.update_public_lists(&change, &self.prepared.cards)? {
            self.follow_up.withdrawn_works.extend(self.tables.forget_works(self.account, ended)?);
        }
        self.tables.update_works(&change, &mut self.follow_up)?;
        self.tables.update_leaderboards(&change, &self.prepared.plays, &mut self.follow_up)?;
        if rank::is_opt_in(key) {
            self.note_opt_in(&change)?;
        }
        if let Some((old_position, _)) = old {
            self.tables.accounts.remove(&log_row(self.account, old_position)[..])?;
        }
        self.tables.accounts.insert(&name_row(self.account, key)[..], &position.to_be_bytes()[..])?;
        self.tables.put(&log_row(self.account, position), &LogEntry { key, born, version })
    }

    fn public_names(&mut self, kind: &str) -> Result<Vec<String>, StoreError> {
        self.tables.public_names(self.account, kind)
    }

    fn published_by(&mut self, publication: Publication) -> Result<Vec<Key>, StoreError> {
        self.tables.published_by(self.account, publication)
    }

    fn is_withdrawn(&mut self, publication: Publication) -> Result<bool, StoreError> {
        self.tables.is_withdrawn(self.account, publication)
    }

    fn note_withdrawn(&mut self, publication: Publication) -> Result<(), StoreError> {
        self.tables.note_withdrawn(self.account, publication)
    }

    fn put_earlier(&mut self, position: u64, version: &EarlierVersion) -> Result<(), StoreError> {
        self.tables.put_earlier(self.account, position, version)
    }

    fn earlier_positions(&mut self, key: &Key) -> Result<Vec<u64>, StoreError> {
        self.tables.earlier_positions(self.account, key)
    }

    fn oldest_earlier(&mut self) -> Result<Option<(u64, Millis)>, StoreError> {
        self.tables.oldest_earlier(self.account)
    }

    fn rename_earlier(&mut self, position: u64, name: &str) -> Result<(), StoreError> {
        self.tables.rename_earlier(self.account, position, name)
    }

    fn remove_earlier(&mut self, position: u64, is_erasure: bool) -> Result<u64, StoreError> {
        if is_erasure {
            self.tables.schedule_erasure(system::now())?;
        }
        self.tables.remove_earlier(self.account, position)
    }

    fn receipt(&mut self, client: &str, seq: u64) -> Result<Option<Receipt>, StoreError> {
        match &self.client {
            Some((_, known)) if seq > known.highest => Ok(None),
            _ => self.tables.get(&self.receipt_row(client, seq)),
        }
    }

    fn put_receipt(&mut self, client: &str, receipt: &Receipt) -> Result<(), StoreError> {
        if let Some((_, client)) = &mut self.client {
            client.receipts += 1;
            client.highest = client.highest.max(receipt.outcome.seq);
        }
        self.tables.put(&self.receipt_row(client, receipt.outcome.seq), receipt)
    }

    fn settle(&mut self, name: &str, seq: u64) -> Result<u64, StoreError> {
        let mut client = match self.tables.get(&account_row(self.account, RowKind::Client, &[name.as_bytes()]))? {
            Some(client) => client,
            None => {
                self.evict_client_if_full()?;
                ClientProgress::default()
            }
        };
        if seq > client.settled {
            self.forget_receipts(name, &mut client, seq, u64::MAX)?;
            client.settled = seq;
        }
        let settled = client.settled;
        self.client = Some((name.into(), client));
        Ok(settled)
    }
}
