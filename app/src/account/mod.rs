//! Logging in and out, and the calls to the account API.

pub mod api;
mod login;
mod logout;

pub use login::{LoginPage, remember_page};
pub use logout::{AccountBar, LogOutWarning, erase};
