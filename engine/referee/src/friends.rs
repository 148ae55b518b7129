//! Friendships and blocks. Each player has a stance of their own towards another.

use serde::{Deserialize, Serialize};
use tessera_core::Millis;
use tessera_core::account::Username;
use tessera_core::together::{Consent, Friend, Friends, ItemKind, Party, Person, Refusal, Stance};

use crate::listing::{involved_row, listed_row};
use crate::{Reader, Referee, Result};

/// This allows 20 requests to strangers at once, and then one every three minutes.
pub(crate) const STRANGER_COST_MS: Millis = 180_000;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct TakenStance {
    pub stance: Stance,
    pub at: Millis,
}

pub(crate) fn stance_row(account: &str, other: &str) -> String {
    format!("stance/{account}/{other}")
}

impl Reader<'_> {
    pub(crate) fn stance(self, account: &str, other: &str) -> Result<TakenStance> {
        Ok(self.get(&stance_row(account, other))?.unwrap_or_default())
    }

    pub(crate) fn stances(self, account: &str, other: &str) -> Result<[Stance; 2]> {
        Ok([self.stance(account, other)?.stance, self.stance(other, account)?.stance])
    }

    pub(crate) fn are_friends(self, account: &str, other: &str) -> Result<bool> {
        Ok(self.stances(account, other)? == [Stance::Friend; 2])
    }

    /// Refuses unless `from` may challenge `to` and write to them.
    pub(crate) fn check_contact(self, from: &str, to: &str) -> Result<()> {
        let is_blocked = self.stances(from, to)?.contains(&Stance::Block);
        let is_welcome = self.are_friends(from, to)? || !is_blocked && self.player(to)?.consent.allows_strangers;
        if is_welcome { Ok(()) } else { Err(Refusal::NotFriends.into()) }
    }

    pub(crate) fn party(self, account: &str) -> Result<Party> {
        Ok(Party { account: account.into(), username: self.0.username(account)?.ok_or(Refusal::UnknownUser)? })
    }

    /// Finds the player whom `account` means by a typed name.
    pub(crate) fn other_named(self, account: &str, typed: &str) -> Result<Party> {
        let username = Username::new(typed).map_err(|_| Refusal::UnknownUser)?;
        let other = self.0.account_named(&username)?.ok_or(Refusal::UnknownUser)?;
        if other == account { Err(Refusal::Yourself.into()) } else { self.party(&other) }
    }

    /// Finds a player by name whom `account` may challenge.
    pub(crate) fn welcoming_player(self, account: &str, typed: &str) -> Result<Party> {
        let other = self.other_named(account, typed)?;
        self.check_contact(account, &other.account).map(|()| other)
    }

    /// Nothing new can be started with an account that the operator has disabled.
    pub(crate) fn check_enabled(self, account: &str) -> Result<()> {
        if self.0.is_disabled(account)? { Err(Refusal::UnknownUser.into()) } else { Ok(()) }
    }

    pub(crate) fn person(self, account: &str, other: &str) -> Result<Option<Person>> {
        let TakenStance { stance, at } = self.stance(account, other)?;
        let theirs = self.stance(other, account)?;
        let asked_at = (stance != Stance::Block && theirs.stance == Stance::Friend).then_some(theirs.at);
        Ok(self.0.username(other)?.map(|username| Person { username, stance, at, asked_at }))
    }

    pub fn friend_accounts(self, account: &str) -> Result<Vec<String>> {
        let mut friends = Vec::new();
        for other in self.listed(account, ItemKind::Person)? {
            if self.are_friends(account, &other)? {
                friends.push(other);
            }
        }
        Ok(friends)
    }

    /// `is_online` is asked only about friends.
    pub fn friends(self, account: &str, is_online: impl Fn(&str) -> bool) -> Result<Friends> {
        let mut all = Friends { rating: self.0.rating(account)?, ..Friends::default() };
        for other in self.listed(account, ItemKind::Person)? {
            let Some(Person { username, stance, asked_at, .. }) = self.person(account, &other)? else {
                continue;
            };
            match (stance, asked_at.is_some()) {
                (Stance::Friend, true) => {
                    all.friends.push(Friend { username, online: is_online(&other), rating: self.0.rating(&other)? });
                }
                (Stance::Friend, false) => all.outgoing.push(username),
                (Stance::Neutral, true) => all.incoming.push(username),
                (Stance::Neutral, false) => {}
                (Stance::Block, _) => all.blocked.push(username),
            }
        }
        Ok(all)
    }
}

impl Referee<'_> {
    /// Stores a stance, and shows it to the other player as far as they may see it.
    pub(crate) fn put_stance(&mut self, account: &str, other: &str, taken: TakenStance) -> Result<()> {
        let seen_before = self.read().person(other, account)?;
        self.put(&stance_row(account, other), &taken)?;
        self.registry.put(&involved_row(other, &ItemKind::Person.item_id(account)), "")?;
        self.list_person(account, other)?;
        if self.read().person(other, account)? != seen_before {
            self.list_person(other, account)?;
        }
        if taken.stance != Stance::Friend {
            self.close_unwelcome_challenges(account, Some(other))?;
        }
        Ok(())
    }

    /// A stance that has been given up stays listed for a while, so that a device can tell a restored server of that.
    fn list_person(&mut self, account: &str, other: &str) -> Result<()> {
        let is_closed = self
            .read()
            .stances(account, other)
            .map(|[own, theirs]| own == Stance::Neutral && theirs != Stance::Friend)?;
        self.list(account, ItemKind::Person, other, is_closed)
    }

    pub(crate) fn take_stance(&mut self, account: &str, other: &str, stance: Stance) -> Result<()> {
        let before = self.read().stance(account, other)?;
        if before.stance == stance {
            return Ok(());
        }
        self.put_stance(account, other, TakenStance { stance, at: self.time_after(before.at) })
    }

    pub(crate) fn check_room_for_person(&self, account: &str, other: &str) -> Result<()> {
        let is_listed = self.read().has(&listed_row(account, &ItemKind::Person.item_id(other)))?;
        if is_listed { Ok(()) } else { self.read().check_room(account, ItemKind::Person) }
    }

    pub(crate) fn befriend(&mut self, account: &str, username: &str) -> Result<()> {
        let other = self.read().other_named(account, username)?.account;
        self.read().check_enabled(&other)?;
        if !self.read().stances(account, &other)?.contains(&Stance::Friend) {
            self.check_room_for_person(account, &other)?;
            self.check_room_for_person(&other, account)?;
            self.throttle(account, STRANGER_COST_MS)?;
        }
        self.take_stance(account, &other, Stance::Friend)
    }

    /// Parting also ends the other's wish to be friends, so a new friendship needs a new consent from both.
    pub(crate) fn part(&mut self, account: &str, username: &str, stance: Stance) -> Result<()> {
        let other = self.read().other_named(account, username)?.account;
        if stance == Stance::Block {
            self.check_room_for_person(account, &other)?;
        }
        if self.read().stance(&other, account)?.stance == Stance::Friend {
            self.take_stance(&other, account, Stance::Neutral)?;
        }
        self.take_stance(account, &other, stance)
    }

    pub(crate) fn put_consent(&mut self, account: &str, consent: Consent) -> Result<()> {
        let allowed_strangers = self.read().player(account)?.consent.allows_strangers;
        self.change_player(account, |player| player.consent = consent)?;
        self.list(account, ItemKind::Consent, "", false)?;
        if allowed_strangers { self.close_unwelcome_challenges(account, None) } else { Ok(()) }
    }
}
