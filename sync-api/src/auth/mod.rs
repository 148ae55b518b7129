//! Passwords, recovery codes, tokens and the throttle on guessing.

mod caller;
mod password;
mod recovery;
mod throttle;
mod token;

pub use caller::{AuthError, Caller, authenticate};
pub use password::{HashError, PasswordHashPool, hash_password};
pub use recovery::RecoveryCode;
pub use throttle::Throttle;
pub use token::Token;
