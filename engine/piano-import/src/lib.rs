//! This crate turns MIDI files, MusicXML files and recordings into scores for Piano Runner.
//!
//! The [`readers`] and the [`transcribe`]r each produce a [`Piece`], which holds every note of the source. The
//! [`arrange`]r then reduces a piece to a score that the player's keyboard can play.

pub mod arrange;
pub mod job;
mod piece;
pub mod readers;
pub mod slices;
pub mod transcribe;
mod warning;
#[cfg(feature = "wav")]
pub mod wav;

pub use piece::{Piece, Tone, Track};
