//! Names, passwords, recovery codes, tokens and the throttle on guessing.

mod names;
mod password;
mod recovery;
mod throttle;
mod token;

pub use names::{NameRefusal, appearances, check_new_name};
pub use password::{HashError, Hasher, hash_password};
pub use recovery::RecoveryCode;
pub use throttle::Throttle;
pub use token::Token;
