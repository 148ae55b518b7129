//! What is worked out once for painting a level.

use tessera_piano::{Level, Ms};

use super::staff::{self, StaffLayout};

pub struct LevelLayout {
    pub(super) world: usize,
    pub(super) staves: Vec<StaffLayout>,
    /// The height of all the staves together, in staff spaces.
    pub(super) staff_height: f64,
    /// A tenth of the level's notes are no longer than this.
    pub(super) short_note_ms: f64,
}

impl LevelLayout {
    pub fn new(level: &Level, world: usize) -> Self {
        let notes = level.staves.iter().flat_map(|(_, symbols)| symbols).take(2000).filter(|it| !it.heads.is_empty());
        let mut lengths: Vec<Ms> = notes.map(|note| level.ms(note.end) - level.ms(note.start)).collect();
        lengths.sort_unstable();
        let short_note_ms = lengths.get(lengths.len() / 10).map_or(500.0, |&length| length.max(1).into());
        let (staves, staff_height) = staff::lay_out(level);
        Self { world, staves, staff_height, short_note_ms }
    }

    /// A small picture has room only for the land.
    pub fn without_staff(self) -> Self {
        Self { staff_height: 0.0, ..self }
    }
}
