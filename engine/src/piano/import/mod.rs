//! MIDI and MusicXML files.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {}
