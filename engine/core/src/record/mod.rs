//! Records: everything a player makes, identified by owner, kind and name.

mod content;
pub mod export;
pub mod gallery;
mod gallery_search;
mod key;
mod kind;
mod origin;
mod played_line;
mod publication;
pub mod rank;
pub mod setting;
pub mod work;

pub use crate::name::{NameError, normalize_name};
pub use content::{Body, Content, Fingerprint, Visibility};
pub use key::{Key, MAX_NAME_CHARS};
pub use kind::{BodyError, Kind, Kinds, MAX_BODY_BYTES, Policy};
pub use played_line::{PlayedLine, superseder};
pub use publication::{Publication, WITHDRAWAL_KIND};
