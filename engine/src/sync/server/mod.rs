//! The server's side of sync: what to do with a push, and what to answer to a pull.

mod account;
mod check;
mod decide;
mod pull;
mod push;

pub use account::{AccountState, Limits, Server};
pub use check::{CheckedPush, RequestError};
pub use pull::{PullError, pull};
pub use push::{Ledger, PushError, Receipt, grant, push, unpublish};
