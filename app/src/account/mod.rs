//! Logging in and out, and the calls to the account API.

pub mod api;
mod login;
mod logout;
mod recovery;

pub use login::{LoginPage, check_new_password, remember_page};
pub use logout::{AccountBar, LogOutWarning, erase};
pub use recovery::{RecoveryCode, RecoveryPage};
