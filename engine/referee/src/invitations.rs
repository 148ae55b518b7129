//! An invitation link makes whoever accepts it first a friend of its maker, and may start a game. The server keeps only
//! a hash of its code.

use serde::{Deserialize, Serialize};
use tessera_core::digest::digest;
use tessera_core::record::Body;
use tessera_core::together::{InvitationOffer, Refusal, Stance};
use tessera_core::{DAY_MS, Millis};
use tessera_gomoku::correspondence::Terms;
use tessera_gomoku::record::RESULT;

use crate::challenges::read_terms;
use crate::{Reader, Referee, Result};

pub(crate) const INVITATIONS: &str = "invitation/";
const LIFETIME_MS: Millis = 14 * DAY_MS;
/// A further invitation replaces the player's oldest.
const MAX_INVITATIONS: usize = 20;

#[derive(Serialize, Deserialize)]
struct Invitation {
    from: String,
    terms: Option<Terms>,
    expires: Millis,
    accepted_by: Option<String>,
}

pub(crate) fn invitation_row(hash: &str) -> String {
    format!("{INVITATIONS}{hash}")
}

impl Reader<'_> {
    /// Finds an invitation that is still open, or that this very account has accepted.
    fn invitation(self, hash: &str, account: Option<&str>, now: Millis) -> Result<Invitation> {
        let is_valid =
            |it: &Invitation| now < it.expires && it.accepted_by.as_deref().is_none_or(|by| Some(by) == account);
        match self.get(&invitation_row(hash))?.filter(is_valid) {
            Some(invitation) if !self.0.is_disabled(&invitation.from)? => Ok(invitation),
            _ => Err(Refusal::NotFound.into()),
        }
    }

    pub fn invitation_offer(self, hash: &str, account: Option<&str>, now: Millis) -> Result<InvitationOffer> {
        let Invitation { from, terms, .. } = self.invitation(hash, account, now)?;
        let game = terms.map(|_| RESULT.id.into());
        Ok(InvitationOffer { username: self.party(&from)?.username, game, terms: terms.as_ref().map(Body::encode) })
    }
}

impl Referee<'_> {
    pub fn invite(&mut self, account: &str, hash: &str, offer: &InvitationOffer) -> Result<()> {
        let no_terms = Body::encode(&Terms::default());
        let terms = offer.game.as_ref().map(|game| read_terms(game, offer.terms.as_ref().unwrap_or(&no_terms)));
        let (terms, expires) = (terms.transpose()?, self.now() + LIFETIME_MS);
        self.put(&invitation_row(hash), &Invitation { from: account.into(), terms, expires, accepted_by: None })?;
        let mut replaced = None;
        self.change_player(account, |player| {
            player.invitations.push(hash.into());
            replaced = (player.invitations.len() > MAX_INVITATIONS).then(|| player.invitations.remove(0));
        })?;
        replaced.map_or(Ok(()), |hash| self.registry.remove(&invitation_row(&hash)))
    }

    /// Returns the id of the game, if the invitation has one. Accepting again changes nothing.
    pub fn accept_invitation(&mut self, account: &str, hash: &str) -> Result<Option<String>> {
        let invitation = self.read().invitation(hash, Some(account), self.now())?;
        let game_id = format!("i{:016x}", digest(&[hash.as_bytes()]));
        let from = invitation.from.clone();
        if from == account {
            return Err(Refusal::Yourself.into());
        } else if invitation.accepted_by.is_none() {
            if self.read().stance(&from, account)?.stance == Stance::Block {
                return Err(Refusal::NotFound.into());
            }
            self.check_room_for_person(account, &from)?;
            self.check_room_for_person(&from, account)?;
            if let Some(terms) = invitation.terms {
                let parties = [self.read().party(&from)?, self.read().party(account)?];
                self.start_game(&game_id, terms, parties.each_ref(), digest(&[&self.now().to_le_bytes()]))?;
            }
            self.take_stance(&from, account, Stance::Friend)?;
            self.take_stance(account, &from, Stance::Friend)?;
            self.put(&invitation_row(hash), &Invitation { from, accepted_by: Some(account.into()), ..invitation })?;
        }
        Ok(invitation.terms.map(|_| game_id))
    }
}
