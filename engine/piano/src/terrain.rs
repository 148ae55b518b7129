//! This module builds a level's terrain from a score. The melody makes the blocks, and the bass makes the obstacles.

use super::score::{Hand, Hazard, Note, Score};
use super::time::{BEAT, STEP, Tick};

pub const HEIGHTS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Single,
    LeftCap,
    Middle,
    RightCap,
    StoneA,
    StoneB,
}

impl Tile {
    pub const ALL: [Self; 6] = [Self::Single, Self::LeftCap, Self::Middle, Self::RightCap, Self::StoneA, Self::StoneB];
}

/// A block is the ground under one note of the melody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The note is cut short where the next one begins.
    pub note: Note,
    /// The lowest height is 0.
    pub height: u8,
    first: Tile,
}

impl Block {
    /// A long note's platform has a tile for each step. Any other block is one tile.
    pub fn tile_count(&self) -> u32 {
        if self.first == Tile::LeftCap { self.note.length.div_ceil(STEP) } else { 1 }
    }

    pub fn tile(&self, index: u32) -> Tile {
        match index {
            0 => self.first,
            _ if index + 1 == self.tile_count() => Tile::RightCap,
            _ => Tile::Middle,
        }
    }
}

/// Returns one note for each moment at which a hand strikes: the right hand's highest, or the left hand's lowest.
fn leading_notes(score: &Score, hand: Hand) -> Vec<Note> {
    let moments = score.notes.chunk_by(|a, b| (a.start, a.hand) == (b.start, b.hand)).filter(|it| it[0].hand == hand);
    let mut leading_notes: Vec<Note> =
        moments.map(|chord| chord[if hand == Hand::Right { chord.len() - 1 } else { 0 }]).collect();
    let mut next = Tick::MAX;
    for note in leading_notes.iter_mut().rev() {
        note.length = note.length.min(std::mem::replace(&mut next, note.start) - note.start);
    }
    leading_notes
}

pub fn blocks(score: &Score) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for note in leading_notes(score, Hand::Right) {
        let is_after_stone = blocks.last().is_some_and(|it| it.first == Tile::StoneA && it.note.end() == note.start);
        let first = match note.length.cmp(&(2 * STEP)) {
            std::cmp::Ordering::Less if is_after_stone => Tile::StoneB,
            std::cmp::Ordering::Less => Tile::StoneA,
            std::cmp::Ordering::Equal => Tile::Single,
            std::cmp::Ordering::Greater => Tile::LeftCap,
        };
        let height = (score.key.degree(note.staff_position) / 2).clamp(0, i32::from(HEIGHTS) - 1) as u8;
        blocks.push(Block { note, height, first });
    }
    blocks
}

/// Returns an obstacle for each bass note. Unless the score marks its kind, a long note is a volley, a note below the
/// previous one is a beam, and any other note is a monster.
pub fn hazards(score: &Score) -> Vec<(Note, Hazard)> {
    let mut before = None;
    let hazard = |note: Note| {
        let has_fallen = before.replace(note.pitch).is_some_and(|before| note.pitch < before);
        let usual = if has_fallen { Hazard::Beam } else { Hazard::Monster };
        let usual = if note.length >= 2 * BEAT { Hazard::Volley } else { usual };
        (note, score.hazards.binary_search_by_key(&note.start, |it| it.0).map_or(usual, |it| score.hazards[it].1))
    };
    leading_notes(score, Hand::Left).into_iter().map(hazard).collect()
}
