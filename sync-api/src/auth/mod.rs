//! Passwords, tokens and the throttle on guessing.

mod password;
mod throttle;
mod token;

pub use password::{HashError, Hasher, hash_password};
pub use throttle::Throttle;
pub use token::Token;
