//! Records: everything a player makes, identified by owner, kind and name.

pub mod blocks;
mod content;
pub mod export;
pub mod gallery;
pub mod gomoku;
mod key;
mod kind;
pub mod life;
pub mod piano;
mod played_line;
mod publication;
pub mod rank;
pub mod setting;

pub use content::{Body, Content, Fingerprint, Visibility};
pub use key::{Key, MAX_NAME_CHARS, NameError, normalize_name};
pub use kind::{BodyError, KINDS, Kind, Kinds, MAX_BODY_BYTES, Policy};
pub use played_line::{PlayedLine, superseder};
pub use publication::{Publication, WITHDRAWAL_KIND};
