//! Record kinds: all that storage, sync and the server need to know about a game's records.

use super::gallery::Card;
use super::rank::{BoardPosition, Contest};
use super::work::{WorkCopy, WorkId};
use super::{Body, Content, PlayedLine};
use crate::Millis;
use crate::text::excerpt;

/// A device saves no larger body than this. A server accepts none either, unless its operator changes the limit.
pub const MAX_BODY_BYTES: usize = 8 << 20;

/// What happens when two devices change one record at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Both versions are kept.
    Document,
    /// The body never changes. Of two titles, the last to reach the server wins.
    Result,
    /// A version replaces another only if it continues it. Otherwise both are kept.
    GameInProgress,
    /// The last to reach the server wins. This is for settings.
    LastWins,
}

impl Policy {
    /// Whether players publish such records. Settings and games in progress are nobody else's to see.
    pub fn is_for_sharing(self) -> bool {
        matches!(self, Self::Document | Self::Result)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BodyError {
    #[error("records of kind \"{0}\" are unknown to this version")]
    UnknownKind(String),
    #[error("body version {0} is newer than this version understands")]
    Newer(u32),
    #[error("the body has {bytes} bytes; the limit is {max_bytes}")]
    TooLarge { bytes: usize, max_bytes: usize },
    #[error("invalid body: {0}")]
    Invalid(String),
}

/// One kind of record. Start from [`Kind::new`], and set the fields that apply.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub id: &'static str,
    /// The newest body version that this release reads.
    pub version: u32,
    pub policy: Policy,
    pub validate: fn(&Body) -> Result<(), BodyError>,
    /// Says what has been played, if a record of this kind is a game that can be left unfinished, or its result.
    pub line: fn(&Body) -> Option<PlayedLine>,
    /// Places a valid result on a leaderboard, if the kind has leaderboards.
    pub rank: Option<fn(&Content) -> Option<BoardPosition>>,
    /// Whether players still compete on a leaderboard at this time. Nothing is published for one that has closed.
    pub is_board_open: fn(&str, Millis) -> bool,
    /// Digests the play in a result, so that a copy of it can be told. It gives `None` for play that is so short that
    /// two people might repeat it by chance.
    pub play_digest: fn(&Body) -> Option<u64>,
    /// Says what a valid result is compared by in a race, if it can be sent as a challenge.
    pub contest: fn(&Body) -> Option<Contest>,
    /// Identifies the work that a document holds, if results can contain a copy of it.
    pub work: fn(&Body) -> Option<WorkId>,
    /// Names the work that a result contains, unless that work comes with the app.
    pub work_copy: fn(&Body) -> Option<WorkCopy>,
    /// Summarises a valid body for the gallery, if the kind has one. A record that gives no card cannot be published.
    pub card: Option<fn(&Body) -> Option<Card>>,
}

impl Kind {
    /// A kind with no played lines, no leaderboards, no works and no gallery.
    pub const fn new(
        id: &'static str,
        version: u32,
        policy: Policy,
        validate: fn(&Body) -> Result<(), BodyError>,
    ) -> Self {
        Self {
            id,
            version,
            policy,
            validate,
            line: |_| None,
            rank: None,
            is_board_open: |_, _| true,
            play_digest: |_| None,
            contest: |_| None,
            work: |_| None,
            work_copy: |_| None,
            card: None,
        }
    }

    /// Copies the `N` kinds without their functions, so that a program can leave the games' code out. The copies refuse
    /// every body.
    pub const fn all_without_readers<const N: usize>(kinds: &[Self]) -> [Self; N] {
        let refuse = |_: &Body| Err(BodyError::Invalid("this program does not read bodies".into()));
        let mut stripped = [kinds[0]; N];
        let mut index = 0;
        while index < N {
            let Self { id, version, policy, rank, .. } = kinds[index];
            stripped[index] = Self::new(id, version, policy, refuse);
            if rank.is_some() {
                stripped[index].rank = Some(|_| None);
            }
            index += 1;
        }
        stripped
    }

    /// Copies the `N` kinds with only the function that a round of sync calls, which tells whether one saved game
    /// continues another.
    pub const fn all_for_sync<const N: usize>(kinds: &[Self]) -> [Self; N] {
        let mut stripped = Self::all_without_readers(kinds);
        let mut index = 0;
        while index < N {
            stripped[index].line = kinds[index].line;
            index += 1;
        }
        stripped
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Debug)]
pub struct Kinds(pub &'static [Kind]);

impl Kinds {
    pub fn get(self, id: &str) -> Option<&'static Kind> {
        self.0.iter().find(|kind| kind.id == id)
    }

    /// An unknown kind counts as a document, the policy that never drops a version.
    pub fn policy(self, id: &str) -> Policy {
        self.get(id).map_or(Policy::Document, |kind| kind.policy)
    }

    /// The ids of the kinds that have leaderboards.
    pub fn ranked(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|kind| kind.rank.is_some()).map(|kind| kind.id)
    }

    pub fn is_ranked(self, id: &str) -> bool {
        self.ranked().any(|ranked| ranked == id)
    }

    /// Returns where a result belongs on the leaderboards. Its body must have been validated, which for a result means
    /// replayed.
    pub fn board_position(self, id: &str, content: &Content) -> Option<BoardPosition> {
        self.get(id)?.rank?(content)
    }

    /// Whether public records of this kind are listed with cards, and only if they have one.
    pub fn has_gallery(self, id: &str) -> bool {
        self.get(id).is_some_and(|kind| kind.card.is_some())
    }

    pub fn card(self, id: &str, body: &Body) -> Option<Card> {
        self.get(id)?.card?(body)
    }

    /// Whether two bodies of a kind are one game, and `later` has all that was played in `earlier`.
    pub fn continues(self, id: &str, later: &Body, earlier: &Body) -> bool {
        let line = |body| (self.get(id)?.line)(body);
        line(later).zip(line(earlier)).is_some_and(|(later, earlier)| later.continues(&earlier))
    }

    /// Whether a later release made this record, which must then be kept untouched.
    pub fn needs_update(self, id: &str, body: &Body) -> bool {
        self.is_from_newer_release(id, body.version().ok())
    }

    /// Answers like [`Self::needs_update`], given only the body's version, if it has one.
    pub fn is_from_newer_release(self, id: &str, version: Option<u32>) -> bool {
        self.get(id).is_none_or(|kind| version > Some(kind.version))
    }

    pub fn validate(self, id: &str, body: &Body, max_bytes: usize) -> Result<(), BodyError> {
        let bytes = body.json().len();
        if bytes > max_bytes {
            return Err(BodyError::TooLarge { bytes, max_bytes });
        }
        let kind = self.get(id).ok_or_else(|| BodyError::UnknownKind(excerpt(id)))?;
        (kind.validate)(body)
    }
}
