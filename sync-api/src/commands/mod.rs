//! The subcommands of `tessera`, except `play`.

mod admin_command;
mod backup;
mod password;
mod serve;
mod unpublish;

pub use backup::{backup, restore};
pub use password::reset_password;
pub use serve::serve;
pub use unpublish::{PublicRecordName, unpublish};
