//! The records of all games together: their kinds, the export file, and what releases have stored.
#![allow(clippy::unwrap_used)]

mod export;
mod kinds;
mod stored;
