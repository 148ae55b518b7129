//! Carries out the acts that a device sends, each exactly once.

use std::collections::BTreeMap;

use tessera_core::record::{Body, Kinds};
use tessera_core::sync::mail::{ActOutcome, MAX_ACTS};
use tessera_core::together::{Act, Action, Consent, Item, MAX_RUN_BYTES, Refusal, Run, Stance};

use crate::recovery::order_of_adoption;
use crate::{Error, Referee, Result};

/// The outcomes of this many acts are remembered for each account.
const MAX_RECEIPTS: usize = 4 * MAX_ACTS;
const ID_BYTES: std::ops::RangeInclusive<usize> = 16..=32;

/// An act whose slow checks have been made, outside any transaction.
#[derive(Clone)]
pub struct CheckedAct {
    id: String,
    action: Option<Action>,
    run: Option<Run>,
}

/// What has become of a device's offers and acts.
#[derive(Debug, Default)]
pub struct Received {
    pub(crate) lost: Vec<String>,
    pub(crate) outcomes: Vec<ActOutcome>,
}

fn verify(kinds: Kinds, kind: &str, run: &Body) -> Option<Run> {
    kinds.validate(kind, run, MAX_RUN_BYTES).and(run.check_portable()).ok()?;
    let kind = kinds.get(kind)?;
    Some(Run { contest: (kind.contest)(run)?, play: (kind.play_digest)(run).map(|digest| format!("{digest:x}")) })
}

impl CheckedAct {
    /// Replays any result that the act has. Returns `None` unless the id is 16 to 32 hexadecimal digits.
    pub fn new(act: &Act, kinds: Kinds) -> Option<Self> {
        if !ID_BYTES.contains(&act.id.len()) || !act.id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let action = act.action();
        let run = match &action {
            Some(Action::SoloChallenge { kind, run, .. } | Action::Answer { kind, run, .. }) => {
                verify(kinds, kind, run)
            }
            _ => None,
        };
        Some(Self { id: act.id.clone(), action, run })
    }
}

impl Referee<'_> {
    /// Carries out an act without a receipt. That suits a caller who waits for the outcome before sending another.
    pub fn carry_out(&mut self, account: &str, CheckedAct { id, action, run }: &CheckedAct) -> Result<()> {
        let verified = run.as_ref().ok_or(Refusal::InvalidRun);
        match action.as_ref().ok_or(Refusal::Unknown)? {
            Action::Befriend { username } => self.befriend(account, username),
            Action::Unfriend { username } => self.part(account, username, Stance::Neutral),
            Action::Block { username } => self.part(account, username, Stance::Block),
            &Action::AllowStrangers(allows_strangers) => {
                let at = self.time_after(self.read().player(account)?.consent.at);
                self.put_consent(account, Consent { allows_strangers, at })
            }
            Action::Challenge { username, game, terms } => self.challenge(account, id, username, game, terms),
            Action::Rematch { game } => self.rematch(account, game),
            Action::SoloChallenge { username, kind, run } => {
                self.challenge_solo(account, id, username, (kind, run, verified?))
            }
            Action::Accept { challenge } => self.accept(account, challenge),
            Action::Decline { challenge } => self.decline(account, challenge),
            Action::Answer { challenge, kind, .. } => self.answer(account, challenge, kind, verified?),
            Action::Play { game, step } => {
                self.play(account, id, game, &serde_json::from_str(step.json()).map_err(|_| Refusal::Unknown)?)
            }
        }
    }

    fn carry_out_once(&mut self, account: &str, act: &CheckedAct) -> Result<ActOutcome> {
        if let Some(receipt) = self.read().player(account)?.receipts.into_iter().find(|it| it.id == act.id) {
            return Ok(receipt);
        }
        let refusal = match self.carry_out(account, act) {
            Ok(()) => None,
            Err(Error::Refused(refusal)) => Some(refusal),
            Err(error) => return Err(error),
        };
        let outcome = ActOutcome { id: act.id.clone(), refusal };
        self.change_player(account, |player| {
            player.receipts.drain(..player.receipts.len().saturating_sub(MAX_RECEIPTS - 1));
            player.receipts.push(outcome.clone());
        })?;
        Ok(outcome)
    }

    /// Takes back what a device offers. Its acts wait for as long as it holds anything else that the server has lost,
    /// since they may build on that.
    pub fn receive(
        &mut self,
        account: &str,
        held: &BTreeMap<String, String>,
        offers: &[Item],
        acts: &[CheckedAct],
    ) -> Result<Received> {
        let mut received = Received::default();
        let mut in_order = Vec::from_iter(offers);
        in_order.sort_by_cached_key(|offer| order_of_adoption(offer));
        for offer in in_order {
            if !self.take_back(account, offer)? {
                received.lost.push(offer.id.clone());
            }
        }
        if !acts.is_empty() && self.read().wanted(account, held, offers)?.is_empty() {
            for act in acts.iter().take(MAX_ACTS) {
                received.outcomes.push(self.carry_out_once(account, act)?);
            }
        }
        Ok(received)
    }
}
