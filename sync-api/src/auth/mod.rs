//! Passwords, recovery codes, tokens and the throttle on guessing.

mod caller;
mod password;
mod recovery;
mod throttle;
mod token;

pub use caller::{AuthError, Caller, authenticate};
pub use password::{HashError, hash_password, hashing_pool, is_password_of};
pub use recovery::RecoveryCode;
pub use throttle::Throttle;
pub use token::Token;
