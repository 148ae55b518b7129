//! The people and the challenges of a mailbox, as they will stand once the player's unsent acts have been delivered.

use tessera_core::account::Username;
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Act, Action, Challenge, Consent, ItemKind, Person, Stance};

/// The variants are in the order in which a list shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// This person has asked the player.
    Asking,
    Friend,
    /// The player has asked this person.
    Asked,
    Blocked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub item_id: Option<String>,
    pub username: String,
    pub relation: Relation,
    pub is_unsent: bool,
}

pub fn unsent_actions(mailbox: &Mailbox) -> impl Iterator<Item = Action> {
    mailbox.unsent.iter().filter_map(Act::action)
}

pub fn contacts(mailbox: &Mailbox) -> Vec<Contact> {
    let known =
        mailbox.items.iter().filter_map(|item| Some((Some(item.id.clone()), item.read(ItemKind::Person)?.1, false)));
    let mut people: Vec<(Option<String>, Person, bool)> = known.collect();
    for action in unsent_actions(mailbox) {
        let (username, stance) = match action {
            Action::Befriend { username } => (username, Stance::Friend),
            Action::Unfriend { username } => (username, Stance::Neutral),
            Action::Block { username } => (username, Stance::Block),
            _ => continue,
        };
        match people.iter_mut().find(|(_, person, _)| Username::same(&person.username, &username)) {
            Some((_, person, is_unsent)) => {
                person.asked_at = person.asked_at.filter(|_| stance == Stance::Friend);
                (person.stance, *is_unsent) = (stance, true);
            }
            None => people.push((None, Person { username, stance, at: 0, asked_at: None }, true)),
        }
    }
    let contact = |(item_id, person, is_unsent): (Option<String>, Person, bool)| {
        let relation = match person.stance {
            _ if person.is_friend() => Relation::Friend,
            Stance::Neutral => person.is_asking().then_some(Relation::Asking)?,
            Stance::Friend => Relation::Asked,
            Stance::Block => Relation::Blocked,
        };
        Some(Contact { item_id, username: person.username, relation, is_unsent })
    };
    let mut contacts: Vec<Contact> = people.into_iter().filter_map(contact).collect();
    contacts.sort_by_cached_key(|contact| (contact.relation, contact.username.to_lowercase()));
    contacts
}

pub fn friend_names(mailbox: &Mailbox) -> Vec<String> {
    contacts(mailbox).into_iter().filter(|it| it.relation == Relation::Friend).map(|it| it.username).collect()
}

pub fn allows_strangers(mailbox: &Mailbox) -> bool {
    let chosen =
        unsent_actions(mailbox).filter_map(|it| if let Action::AllowStrangers(on) = it { Some(on) } else { None });
    let stored = || mailbox.items.iter().find_map(|item| item.read::<Consent>(ItemKind::Consent));
    chosen.last().unwrap_or_else(|| stored().is_some_and(|(_, consent)| consent.allows_strangers))
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListedChallenge {
    pub challenge: Challenge,
    /// Whether the player has made the challenge.
    pub is_own: bool,
    /// The player has accepted it, or has raced it, and that has yet to be delivered.
    pub has_unsent_answer: bool,
}

impl ListedChallenge {
    pub fn awaits_player(&self) -> bool {
        !self.is_own && self.challenge.is_open() && !self.has_unsent_answer
    }

    pub fn other_name(&self) -> &str {
        if self.is_own { &self.challenge.to.username } else { &self.challenge.from.username }
    }
}

/// Those that await the player come first, then the other open ones, and within each the latest.
pub fn challenges(mailbox: &Mailbox, account: &str) -> Vec<ListedChallenge> {
    let listed = |(_, challenge): (_, Challenge)| ListedChallenge {
        is_own: challenge.from.account == account,
        has_unsent_answer: false,
        challenge,
    };
    let mut all: Vec<_> = mailbox.items.iter().filter_map(|item| item.read(ItemKind::Challenge)).map(listed).collect();
    for action in unsent_actions(mailbox) {
        match action {
            Action::Decline { challenge } => all.retain(|it| it.challenge.id != challenge),
            Action::Accept { challenge } | Action::Answer { challenge, .. } => {
                all.iter_mut().filter(|it| it.challenge.id == challenge).for_each(|it| it.has_unsent_answer = true);
            }
            _ => {}
        }
    }
    all.sort_by_key(|it| (!it.awaits_player(), !it.challenge.is_open(), std::cmp::Reverse(it.challenge.updated)));
    all
}

/// Returns the game and the opponent of each challenge that the player has made and that has yet to be delivered.
pub fn unsent_challenges(mailbox: &Mailbox) -> Vec<(String, String)> {
    let made = |action| match action {
        Action::Challenge { username, game, .. } | Action::SoloChallenge { username, kind: game, .. } => {
            Some((game, username))
        }
        _ => None,
    };
    unsent_actions(mailbox).filter_map(made).collect()
}

#[cfg(test)]
mod tests {
    use tessera_core::record::Body;
    use tessera_core::together::{ChallengeState, Item, Party, Proposal};

    use super::*;

    fn mailbox(items: Vec<(&str, Body)>, unsent: &[Action]) -> Mailbox {
        let item = |(id, body): (&str, _)| Item {
            id: id.into(),
            version: "".into(),
            body,
            seal: "".into(),
            awaits_player: false,
        };
        let unsent = unsent.iter().map(|action| Act::new(String::new(), action)).collect();
        Mailbox { items: items.into_iter().map(item).collect(), unsent, ..Mailbox::default() }
    }

    #[test]
    fn an_unsent_choice_about_a_person_shows_at_once() {
        let asking = Body::encode(&Person { username: "Bo".into(), stance: Stance::Neutral, at: 0, asked_at: Some(1) });
        let relations = |unsent: &[Action]| {
            let shown = contacts(&mailbox(vec![("person/b", asking.clone())], unsent));
            Vec::from_iter(shown.into_iter().map(|it| (it.relation, it.is_unsent)))
        };
        let (befriend, unfriend) =
            (Action::Befriend { username: "bo".into() }, Action::Unfriend { username: "Bo".into() });
        assert_eq!(relations(&[]), [(Relation::Asking, false)]);
        assert_eq!(relations(std::slice::from_ref(&befriend)), [(Relation::Friend, true)]);
        assert_eq!(relations(std::slice::from_ref(&unfriend)), []);
        assert_eq!(relations(&[unfriend, befriend]), [(Relation::Asked, true)]);
        assert_eq!(
            relations(&[Action::Block { username: "cy".into() }]),
            [(Relation::Asking, false), (Relation::Blocked, true)]
        );
    }

    #[test]
    fn a_challenge_stops_waiting_once_it_is_answered_on_the_device() {
        let party = |name: &str| Party { account: name.into(), username: name.into() };
        let challenge = Body::encode(&Challenge {
            id: "c".into(),
            from: party("bo"),
            to: party("ada"),
            game: "chess".into(),
            proposal: Proposal::Match(Body::encode(&0)),
            state: ChallengeState::Open,
            created: 1,
            updated: 1,
        });
        let waiting = |account, unsent: &[Action]| {
            let shown = challenges(&mailbox(vec![("challenge/c", challenge.clone())], unsent), account);
            Vec::from_iter(shown.iter().map(ListedChallenge::awaits_player))
        };
        assert_eq!((waiting("ada", &[]), waiting("bo", &[])), (vec![true], vec![false]));
        assert_eq!(waiting("ada", &[Action::Accept { challenge: "c".into() }]), [false]);
        assert!(waiting("ada", &[Action::Decline { challenge: "c".into() }]).is_empty());
    }
}
