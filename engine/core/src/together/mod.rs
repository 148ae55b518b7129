//! What players share with each other: friendships, challenges and games by correspondence.
//!
//! The server is the judge of all of these. Each account has a mailbox of [`Item`]s, which only the server writes and of
//! which a device keeps a copy. A device queues [`Act`]s, and the server carries each out once or refuses it.

mod action;
mod challenge;
mod item;
mod notifications;
mod people;
mod refusal;

pub use action::{Act, Action};
pub use challenge::{Answer, Challenge, ChallengeState, MAX_RUN_BYTES, Party, Proposal, Run};
pub use item::{Item, ItemKind};
pub use notifications::{NotificationStatus, Subscription, SubscriptionKeys};
pub use people::{Consent, Friend, Friends, InvitationCode, InvitationOffer, Person, Stance};
pub use refusal::Refusal;
