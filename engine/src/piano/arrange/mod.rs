//! Makes a piece playable.
