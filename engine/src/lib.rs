//! All of Tessera's games in one library, with the table of their record kinds.
//!
//! This crate only gathers the others: it has everything that `tessera-core` has, and one module for each game.

pub use tessera_core::*;
pub use {tessera_blocks as blocks, tessera_gomoku as gomoku, tessera_life as life, tessera_piano as piano};

use record::{Kind, Kinds};

/// A new game adds its kinds to this list. Storage, sync and the server do not change.
const EVERY_KIND: &[Kind] = &[
    blocks::record::RESULT,
    blocks::record::IN_PROGRESS,
    gomoku::record::RESULT,
    gomoku::record::IN_PROGRESS,
    gomoku::record::PUZZLE,
    gomoku::record::STUDY,
    life::record::KIND,
    life::record::RULE_KIND,
    life::soup::record::KIND,
    piano::record::RESULT,
    piano::record::SKIN,
    piano::record::SONG,
    record::setting::KIND,
];

/// Every kind of record that this release knows.
pub const KINDS: Kinds = Kinds(EVERY_KIND);

/// The same kinds without the code that reads their bodies. A program that only lists records uses this
/// table, so that it need not contain the games.
pub const KINDS_WITHOUT_READERS: Kinds = Kinds(&Kind::all_without_readers::<{ EVERY_KIND.len() }>(EVERY_KIND));

/// The same kinds with only the code that a round of sync needs, which keeps the service worker's program small.
pub const KINDS_FOR_SYNC: Kinds = Kinds(&Kind::all_for_sync::<{ EVERY_KIND.len() }>(EVERY_KIND));
