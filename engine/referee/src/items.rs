//! Builds a player's items, and compares them with those that a device holds.
//!
//! An item's version is a mark of its history, a full stop, and a digest of its body.

use std::collections::{BTreeMap, BTreeSet};

use tessera_core::Millis;
use tessera_core::digest::digest;
use tessera_core::record::Body;
use tessera_core::sync::mail::ExchangeReply;
use tessera_core::together::{Item, ItemKind};

use crate::listing::listed_row;
use crate::{Reader, Received, Result};

/// A reply takes no further items beyond this size.
const REPLY_BYTES: usize = 1 << 20;
/// A run never changes.
const RUN_VERSION: &str = "0.0";

pub(crate) fn sealed_text(account: &str, item_id: &str, body: &Body) -> String {
    [account, item_id, body.json()].join("\n")
}

impl Reader<'_> {
    /// Builds an item without its seal.
    pub(crate) fn item(self, account: &str, item_id: &str) -> Result<Option<Item>> {
        let Some((kind, id)) = ItemKind::of(item_id) else { return Ok(None) };
        let parts = match kind {
            ItemKind::Challenge => self
                .own_challenge(account, id)?
                .map(|it| (it.updated.to_string(), it.is_open() && it.to.account == account, Body::encode(&it))),
            ItemKind::Consent => {
                Some(self.player(account)?.consent).map(|it| (it.at.to_string(), false, Body::encode(&it)))
            }
            ItemKind::Game => self.view(account, id)?.map(|it| {
                let mark = format!("{}:{}", it.plan.at, it.game.history_mark());
                (mark, it.game.mover() == Some(it.own), Body::encode(&it))
            }),
            ItemKind::Person => self
                .person(account, id)?
                .map(|it| (format!("{}:{}", it.at, it.asked_at.unwrap_or(0)), it.is_asking(), Body::encode(&it))),
            ItemKind::Run => self.get(item_id)?.map(|body| (String::new(), false, body)),
        };
        Ok(parts.map(|(mark, awaits_player, body)| {
            let version = match kind {
                ItemKind::Run => RUN_VERSION.into(),
                _ => format!("{mark}.{:x}", digest(&[body.json().as_bytes()])),
            };
            Item { id: item_id.into(), version, body, seal: String::new(), awaits_player }
        }))
    }

    /// Tells whether the server knows all that a device's copy of an item could tell it.
    fn covers(self, account: &str, item_id: &str, version: &str) -> Result<bool> {
        let Some((kind, id)) = ItemKind::of(item_id) else { return Ok(true) };
        let mark = version.split('.').next().unwrap_or_default();
        let is_reached = |mark: &str, time: Millis| mark.parse().is_ok_and(|mark: Millis| mark <= time);
        Ok(match kind {
            ItemKind::Challenge => self.own_challenge(account, id)?.is_some_and(|it| is_reached(mark, it.updated)),
            ItemKind::Consent => is_reached(mark, self.player(account)?.consent.at),
            ItemKind::Game => {
                self.own_game(account, id)?.zip(mark.split_once(':')).is_some_and(|((it, own), marks)| {
                    !it.is_held && is_reached(marks.0, it.plans[own as usize].at) && it.game.continues(marks.1)
                })
            }
            ItemKind::Person => {
                let (own, theirs) = mark.split_once(':').unwrap_or_default();
                is_reached(own, self.stance(account, id)?.at) && is_reached(theirs, self.stance(id, account)?.at)
            }
            ItemKind::Run => self.own_challenge(account, id)?.is_some_and(|it| !it.is_open()) || self.has(item_id)?,
        })
    }

    pub(crate) fn wanted(self, account: &str, held: &BTreeMap<String, String>, offers: &[Item]) -> Result<Vec<String>> {
        let mut wanted = Vec::new();
        for (id, version) in held {
            if !offers.iter().any(|offer| offer.id == *id) && !self.covers(account, id, version)? {
                wanted.push(id.clone());
            }
        }
        Ok(wanted)
    }

    fn item_ids(self, account: &str) -> Result<BTreeSet<String>> {
        let mut ids = BTreeSet::from_iter(self.all_keys(&listed_row(account, ""))?);
        for challenge in self.listed(account, ItemKind::Challenge)? {
            let run = ItemKind::Run.item_id(&challenge);
            ids.extend(self.has(&run)?.then_some(run));
        }
        Ok(ids)
    }

    /// Tells a device how its copy differs from the mailbox. The caller fills in the two heads.
    pub fn reply(
        self,
        account: &str,
        held: &BTreeMap<String, String>,
        offers: &[Item],
        Received { lost, outcomes }: Received,
    ) -> Result<ExchangeReply> {
        let wanted = self.wanted(account, held, offers)?;
        let mut ids = self.item_ids(account)?;
        let gone = held.keys().filter(|id| !ids.contains(*id) && !wanted.contains(id) && !lost.contains(id));
        let mut reply = ExchangeReply { gone: gone.cloned().collect(), outcomes, ..ExchangeReply::default() };
        ids.retain(|id| !wanted.contains(id) && held.get(id).is_none_or(|version| version != RUN_VERSION));
        let mut bytes = 0;
        for id in ids {
            // An offer is always answered, or the device would be asked for it again.
            if bytes > REPLY_BYTES && !offers.iter().any(|offer| offer.id == id) {
                reply.more = true;
                continue;
            }
            let Some(item) = self.item(account, &id)? else { continue };
            if held.get(&id) != Some(&item.version) || lost.contains(&id) {
                bytes += item.body.json().len();
                reply.items.push(Item { seal: self.0.seal(&sealed_text(account, &id, &item.body))?, ..item });
            }
        }
        Ok(ExchangeReply { wanted, lost, ..reply })
    }
}
