//! Finds the music in a recording.
