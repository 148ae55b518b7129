//! Logging in and out, and recovering an account.
#![cfg(target_arch = "wasm32")]

mod login;
mod logout;
mod recovery;

pub use login::{LoginPage, check_new_password, remember_page};
pub use logout::{AccountBar, LogOutWarning, erase};
pub use recovery::{RecoveryCode, RecoveryPage};
