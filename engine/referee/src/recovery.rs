//! After a restore, takes back what the server has lost: from the devices, and from the database that was replaced.

use tessera_core::Millis;
use tessera_core::together::{Challenge, ChallengeState, Consent, Item, ItemKind, Person, Stance};
use tessera_gomoku::Stone;
use tessera_gomoku::correspondence::{Deed, View};

use crate::friends::TakenStance;
use crate::games::StoredGame;
use crate::invitations::INVITATIONS;
use crate::items::sealed_text;
use crate::listing::involved_row;
use crate::{Reader, Referee, Result};

impl Referee<'_> {
    /// Returns false if the item is a game that cannot be taken back. Without the server's own seal nothing is, so
    /// nobody can make up what another player did.
    pub(crate) fn take_back(&mut self, account: &str, item: &Item) -> Result<bool> {
        if self.registry.is_sealed(&sealed_text(account, &item.id, &item.body), &item.seal)? {
            self.adopt(account, item)
        } else {
            Ok(!item.id.starts_with(ItemKind::Game.prefix()))
        }
    }

    fn adopt(&mut self, account: &str, item: &Item) -> Result<bool> {
        if let Some((_, view)) = item.read(ItemKind::Game) {
            return self.adopt_game(account, view);
        } else if let Some((_, challenge)) = item.read(ItemKind::Challenge) {
            self.adopt_challenge(challenge)?;
        } else if let Some((_, consent)) = item.read::<Consent>(ItemKind::Consent) {
            if consent.at > self.read().player(account)?.consent.at {
                self.put_consent(account, consent)?;
            }
        } else if let Some((other, Person { stance, at, asked_at, .. })) = item.read(ItemKind::Person) {
            let theirs = TakenStance { stance: Stance::Friend, at: asked_at.unwrap_or(0) };
            for (by, towards, taken) in [(account, other, TakenStance { stance, at }), (other, account, theirs)] {
                if taken.at > self.read().stance(by, towards)?.at && self.registry.username(other)?.is_some() {
                    self.put_stance(by, towards, taken)?;
                }
            }
        } else if let Some((ItemKind::Run, id)) = ItemKind::of(&item.id)
            && let Some(challenge) = self.read().own_challenge(account, id)?.filter(|it| it.run().is_some())
            && !self.read().has(&item.id)?
        {
            self.registry.put(&item.id, item.body.json())?;
            self.effects.changed.extend([challenge.from.account, challenge.to.account]);
        }
        Ok(true)
    }

    fn adopt_challenge(&mut self, mut challenge: Challenge) -> Result<()> {
        let read = self.read();
        let parties = [&challenge.from.account, &challenge.to.account];
        let is_known = read.challenge(&challenge.id)?.is_some_and(|known| known.updated >= challenge.updated);
        if is_known || read.0.username(parties[0])?.is_none() || read.0.username(parties[1])?.is_none() {
            return Ok(());
        } else if read.has(&ItemKind::Game.item_id(&challenge.id))? {
            challenge.state = ChallengeState::Accepted;
        } else if challenge.is_open() && read.stances(parties[0], parties[1])?.contains(&Stance::Block) {
            challenge.state = ChallengeState::Withdrawn;
        }
        self.put_challenge(&challenge)
    }

    fn adopt_game(&mut self, account: &str, View { game: copy, own, plan, .. }: View) -> Result<bool> {
        let before = self.read().game(&copy.id)?;
        let mut after = match &before {
            Some(known) if known.game.colour_of(account) != Some(own) => return Ok(false),
            Some(known) => known.clone(),
            None => StoredGame::new(copy.clone()),
        };
        after.game.merge(&copy, own);
        if plan.at > after.plans[own as usize].at {
            after.plans[own as usize] = plan;
        }
        for stone in Stone::BOTH {
            if self.registry.username(&after.game.seat(stone).account)?.is_none() {
                after.game.forget(stone);
                after.game.end(Deed::Abort, None, self.now());
            }
        }
        if after.is_held || before.as_ref() != Some(&after) {
            self.put_game(before.as_ref(), after, Some(account))?;
        }
        match self.read().challenge(&copy.id)?.filter(|it| it.state != ChallengeState::Accepted) {
            Some(challenge) => self.settle_challenge(challenge, ChallengeState::Accepted).map(|()| true),
            None => Ok(true),
        }
    }

    /// Drops or stops whatever in a backup may be out of date and would otherwise act by itself: invitations, conditional
    /// moves, offers of a draw and clocks.
    pub fn distrust_backup(&mut self) -> Result<()> {
        for hash in self.read().all_keys(INVITATIONS)? {
            self.registry.remove(&format!("{INVITATIONS}{hash}"))?;
        }
        self.read().all_keys(ItemKind::Game.prefix())?.iter().try_for_each(|id| self.hold_game(id))
    }

    /// Takes over all that another database knows about some accounts, as if their devices had offered it.
    pub fn carry_over(&mut self, accounts: &[String], other: Reader) -> Result<()> {
        let mut found = Vec::new();
        for account in accounts {
            let runs = other.listed(account, ItemKind::Challenge)?.into_iter().map(|id| ItemKind::Run.item_id(&id));
            for item_id in other.all_keys(&involved_row(account, ""))?.into_iter().chain(runs) {
                found.extend(other.item(account, &item_id)?.map(|item| (order_of_adoption(&item), account, item_id)));
            }
        }
        found.sort();
        for (_, account, item_id) in found {
            other.item(account, &item_id)?.map_or(Ok(true), |item| self.adopt(account, &item))?;
        }
        Ok(())
    }
}

/// Things are taken back in the order in which they ended, so that ratings and the lists of the latest come out as they
/// were. A run comes after its challenge.
pub(crate) fn order_of_adoption(item: &Item) -> Millis {
    let game = item.read::<View>(ItemKind::Game).and_then(|(_, view)| Some(view.game.ending()?.at));
    game.or_else(|| Some(item.read::<Challenge>(ItemKind::Challenge)?.1.updated)).unwrap_or(Millis::MAX)
}
