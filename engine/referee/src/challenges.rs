//! Making and answering challenges.

use tessera_core::Millis;
use tessera_core::digest::digest;
use tessera_core::record::Body;
use tessera_core::together::{Answer, Challenge, ChallengeState, ItemKind, Party, Proposal, Refusal, Run};
use tessera_gomoku::correspondence::{Terms, rematch_id};
use tessera_gomoku::record::RESULT;

use crate::friends::STRANGER_COST_MS;
use crate::listing::involved_row;
use crate::{Error, News, Reader, Referee, Result};

const FRIEND_COST_MS: Millis = 10_000;
/// One player may have this many challenges waiting for another.
const MAX_OPEN_BETWEEN_TWO: usize = 10;

pub(crate) fn read_terms(game: &str, terms: &Body) -> Result<Terms> {
    let terms = serde_json::from_str::<Terms>(terms.json()).ok();
    Ok(terms.filter(|terms| game == RESULT.id && terms.are_valid()).ok_or(Refusal::InvalidTerms)?)
}

impl Reader<'_> {
    pub(crate) fn challenge(self, id: &str) -> Result<Option<Challenge>> {
        self.get(&ItemKind::Challenge.item_id(id))
    }

    pub(crate) fn own_challenge(self, account: &str, id: &str) -> Result<Option<Challenge>> {
        Ok(self.challenge(id)?.filter(|it| it.from.account == account || it.to.account == account))
    }

    /// Returns the challenges in a mailbox.
    pub fn challenges(self, account: &str) -> Result<Vec<Challenge>> {
        self.listed(account, ItemKind::Challenge)?.iter().filter_map(|id| self.challenge(id).transpose()).collect()
    }
}

impl Referee<'_> {
    pub(crate) fn put_challenge(&mut self, challenge: &Challenge) -> Result<()> {
        let item_id = ItemKind::Challenge.item_id(&challenge.id);
        self.put(&item_id, challenge)?;
        if challenge.run().is_none() {
            self.registry.remove(&ItemKind::Run.item_id(&challenge.id))?;
        }
        for Party { account, .. } in [&challenge.from, &challenge.to] {
            if challenge.state == ChallengeState::Accepted {
                self.registry.put(&involved_row(account, &item_id), "")?;
                self.unlist(account, ItemKind::Challenge, &challenge.id)?;
            } else {
                self.list(account, ItemKind::Challenge, &challenge.id, !challenge.is_open())?;
            }
        }
        Ok(())
    }

    pub(crate) fn settle_challenge(&mut self, challenge: Challenge, state: ChallengeState) -> Result<()> {
        self.put_challenge(&Challenge { state, updated: self.time_after(challenge.updated), ..challenge })
    }

    /// Returns false, and does nothing, if the same player has already made this challenge.
    fn open_challenge(&mut self, account: &str, id: &str, to: Party, game: &str, proposal: Proposal) -> Result<bool> {
        let read = self.read();
        match read.challenge(id)? {
            Some(known) if known.from.account == account => return Ok(false),
            None if !read.has(&ItemKind::Game.item_id(id))? => {}
            _ => return Err(Refusal::Closed.into()),
        }
        read.check_enabled(&to.account)?;
        read.check_room(account, ItemKind::Challenge)?;
        read.check_room(&to.account, ItemKind::Challenge)?;
        if read.challenges(account)?.iter().filter(|it| it.is_open() && it.to == to).count() >= MAX_OPEN_BETWEEN_TWO {
            return Err(Refusal::TooMany.into());
        }
        let from = read.party(account)?;
        self.throttle(
            account,
            if read.are_friends(account, &to.account)? { FRIEND_COST_MS } else { STRANGER_COST_MS },
        )?;
        self.alert(&to.account, News::Challenge, id, &from.username);
        let (state, created) = (ChallengeState::Open, self.now());
        let (id, game) = (id.into(), game.into());
        self.put_challenge(&Challenge { id, from, to, game, proposal, state, created, updated: created })?;
        Ok(true)
    }

    pub(crate) fn challenge(
        &mut self,
        account: &str,
        id: &str,
        username: &str,
        game: &str,
        terms: &Body,
    ) -> Result<()> {
        let proposal = Proposal::Match(Body::encode(&read_terms(game, terms)?));
        self.open_challenge(account, id, self.read().welcoming_player(account, username)?, game, proposal).map(drop)
    }

    pub(crate) fn rematch(&mut self, account: &str, game_id: &str) -> Result<()> {
        let (stored, own) = self.read().own_game(account, game_id)?.ok_or(Refusal::NotFound)?;
        let id = rematch_id(game_id);
        match self.read().own_challenge(account, &id)? {
            _ if stored.game.ending().is_none() => Err(Refusal::Illegal.into()),
            Some(known) if known.to.account == account => self.accept(account, &id),
            Some(known) if known.is_open() || known.state == ChallengeState::Accepted => Ok(()),
            Some(_) => Err(Refusal::Closed.into()),
            None => {
                let proposal = Proposal::Match(Body::encode(&Terms { colour: Some(!own), ..stored.game.terms }));
                self.read().check_contact_in(&stored.game, own)?;
                let opponent = self.read().party(&stored.game.seat(!own).account)?;
                self.open_challenge(account, &id, opponent, RESULT.id, proposal).map(drop)
            }
        }
    }

    pub(crate) fn challenge_solo(
        &mut self,
        account: &str,
        id: &str,
        username: &str,
        (kind, run, verified): (&str, &Body, &Run),
    ) -> Result<()> {
        let to = self.read().welcoming_player(account, username)?;
        if self.open_challenge(account, id, to, kind, Proposal::Solo(verified.clone()))? {
            self.registry.put(&ItemKind::Run.item_id(id), run.json())?;
        }
        Ok(())
    }

    fn received_challenge(&self, account: &str, id: &str) -> Result<Challenge> {
        Ok(self.read().challenge(id)?.filter(|it| it.to.account == account).ok_or(Refusal::NotFound)?)
    }

    pub(crate) fn accept(&mut self, account: &str, id: &str) -> Result<()> {
        let challenge = self.received_challenge(account, id)?;
        let terms = match (&challenge.state, &challenge.proposal) {
            (ChallengeState::Accepted, _) => return Ok(()),
            (ChallengeState::Open, Proposal::Match(terms)) => read_terms(&challenge.game, terms)?,
            (ChallengeState::Open, Proposal::Solo(_)) => return Err(Refusal::Illegal.into()),
            _ => return Err(Refusal::Closed.into()),
        };
        // Accepting again after a restore must give the same colours.
        let draw = digest(&[id.as_bytes(), &challenge.created.to_le_bytes()]);
        self.start_game(id, terms, [&challenge.from, &challenge.to], draw)?;
        self.settle_challenge(challenge, ChallengeState::Accepted)
    }

    pub(crate) fn decline(&mut self, account: &str, id: &str) -> Result<()> {
        let challenge = self.read().own_challenge(account, id)?.ok_or(Refusal::NotFound)?;
        match challenge.state {
            ChallengeState::Open if challenge.to.account == account => {
                self.settle_challenge(challenge, ChallengeState::Declined)
            }
            ChallengeState::Open => self.settle_challenge(challenge, ChallengeState::Withdrawn),
            ChallengeState::Declined | ChallengeState::Withdrawn => Ok(()),
            ChallengeState::Accepted | ChallengeState::Answered(_) => Err(Refusal::Closed.into()),
        }
    }

    pub(crate) fn answer(&mut self, account: &str, id: &str, kind: &str, run: &Run) -> Result<()> {
        let challenge = self.received_challenge(account, id)?;
        let original = challenge.run().ok_or(Refusal::Closed)?;
        self.read().check_contact(&challenge.from.account, account)?;
        let is_copy = run.play.is_some() && run.play == original.play;
        if challenge.game != kind || original.contest.course != run.contest.course || is_copy {
            return Err(Refusal::OtherRun.into());
        }
        let answer = match &challenge.state {
            ChallengeState::Answered(Answer { best, tries }) if best.order <= run.contest.order => {
                Answer { best: best.clone(), tries: tries + 1 }
            }
            earlier => {
                self.alert(&challenge.from.account, News::ChallengeAnswered, id, &challenge.to.username);
                let tries = if let ChallengeState::Answered(earlier) = earlier { earlier.tries } else { 0 };
                Answer { best: run.contest.clone(), tries: tries + 1 }
            }
        };
        self.settle_challenge(challenge, ChallengeState::Answered(answer))
    }

    /// Withdraws the open challenges of an account that could no longer be made: all, or those with one player.
    pub(crate) fn close_unwelcome_challenges(&mut self, account: &str, with: Option<&str>) -> Result<()> {
        let is_affected = |it: &Challenge| it.is_open() && with.is_none_or(|other| it.other(account).account == other);
        for challenge in self.read().challenges(account)?.into_iter().filter(is_affected) {
            match self.read().check_contact(&challenge.from.account, &challenge.to.account) {
                Err(Error::Refused(_)) => self.settle_challenge(challenge, ChallengeState::Withdrawn)?,
                other => other?,
            }
        }
        Ok(())
    }
}
