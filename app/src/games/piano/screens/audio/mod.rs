//! Everything that is heard: the piano, backing recordings, and the decoding of sound files.

pub mod backing_track;
pub mod decoding;
pub mod instrument;
