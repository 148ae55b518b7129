//! Removes all trace of an account that is about to be deleted.

use tessera_core::together::ItemKind;
use tessera_gomoku::Outcome;

use crate::friends::stance_row;
use crate::invitations::invitation_row;
use crate::listing::{involved_row, listed_row, player_row};
use crate::{Referee, Result};

impl Referee<'_> {
    /// The account loses its games in progress. Its opponents keep the moves, without its name and its chat.
    pub fn remove_account(&mut self, account: &str) -> Result<()> {
        let item_ids = self.read().all_keys(&involved_row(account, ""))?;
        for (kind, id) in item_ids.iter().filter_map(|item_id| ItemKind::of(item_id)) {
            match kind {
                ItemKind::Game => self.leave_game(account, id)?,
                ItemKind::Challenge => {
                    let Some(challenge) = self.read().challenge(id)? else { continue };
                    self.registry.remove(&kind.item_id(id))?;
                    self.strike(&challenge.other(account).account, kind, id)?;
                }
                ItemKind::Person => {
                    self.registry.remove(&stance_row(account, id))?;
                    self.registry.remove(&stance_row(id, account))?;
                    self.strike(id, kind, account)?;
                }
                ItemKind::Consent | ItemKind::Run => {}
            }
        }
        for item_id in item_ids {
            self.registry.remove(&listed_row(account, &item_id))?;
            self.registry.remove(&involved_row(account, &item_id))?;
        }
        for hash in self.read().player(account)?.invitations {
            self.registry.remove(&invitation_row(&hash))?;
        }
        self.effects.changed.remove(account);
        self.effects.alerts.clear();
        self.registry.remove(&player_row(account))
    }

    fn strike(&mut self, account: &str, kind: ItemKind, id: &str) -> Result<()> {
        self.registry.remove(&involved_row(account, &kind.item_id(id)))?;
        self.unlist(account, kind, id)
    }

    fn leave_game(&mut self, account: &str, id: &str) -> Result<()> {
        let Some((before, own)) = self.read().own_game(account, id)? else { return Ok(()) };
        let row = ItemKind::Game.item_id(id);
        if before.game.seat(!own).username.is_empty() {
            return self.registry.remove(&row);
        } else if before.game.ending().is_none() {
            let mut ended = before.clone();
            ended.game.forfeit(Outcome::Forfeit(!own), self.now());
            self.put_game(Some(&before), ended, Some(account))?;
        }
        let Some(mut stored) = self.read().game(id)? else { return Ok(()) };
        stored.game.forget(own);
        stored.plans[own as usize] = Default::default();
        self.effects.changed.insert(stored.game.seat(!own).account.clone());
        self.put(&row, &stored)
    }
}
