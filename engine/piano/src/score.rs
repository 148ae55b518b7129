//! A score is a piece of music with its obstacles and bosses. This module also has the edits that can be made to one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::pitch::{Key, Pitch, StaffPosition};
use super::time::{BEAT, Meter, Ms, Tempo, Tick, Timeline};

pub const MAX_NOTES: usize = 200_000;
pub const MAX_TICKS: Tick = 400_000 * BEAT;
pub const MAX_MS: Ms = 100 * 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hand {
    Right,
    Left,
}

impl Hand {
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];

    /// Returns how hard this hand strikes a note, out of 127. The melody is louder than the bass.
    pub fn force(self) -> u8 {
        match self {
            Self::Right => 100,
            Self::Left => 72,
        }
    }
}

/// This says which hands the player plays. The other hand is played automatically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hands {
    Right,
    Left,
    Both,
}

impl Hands {
    pub const ALL: [Self; 3] = [Self::Right, Self::Left, Self::Both];

    pub fn id(self) -> &'static str {
        ["right", "left", "both"][self as usize]
    }

    pub fn has(self, hand: Hand) -> bool {
        self == Self::Both || self as usize == hand as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub start: Tick,
    pub hand: Hand,
    pub pitch: Pitch,
    pub staff_position: StaffPosition,
    pub length: Tick,
}

impl Note {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

/// A hazard is an obstacle that the left hand's notes deal with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    /// The hero attacks a monster.
    Monster,
    /// The hero slides under a beam.
    Beam,
    /// The hero raises a shield against a volley.
    Volley,
}

impl Hazard {
    pub const ALL: [Self; 3] = [Self::Monster, Self::Beam, Self::Volley];

    pub fn id(self) -> &'static str {
        ["monster", "beam", "volley"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    pub title: String,
    pub credit: String,
    /// The remarks are the comments in the score's text.
    pub remarks: Vec<String>,
    pub key: Key,
    /// A score may say which hands it is meant to be played with.
    pub hands: Option<Hands>,
    pub timeline: Timeline,
    /// The length includes any rests at the end.
    pub length: Tick,
    /// The notes are sorted. No two notes of the same hand and pitch overlap.
    pub notes: Vec<Note>,
    /// The hazards are sorted, and no two share a tick.
    pub hazards: Vec<(Tick, Hazard)>,
    /// The boss fights are sorted, and no two touch.
    pub bosses: Vec<Range<Tick>>,
}

impl Default for Score {
    fn default() -> Self {
        Self {
            title: String::new(),
            credit: String::new(),
            remarks: Vec::new(),
            key: Key::C,
            hands: None,
            timeline: Timeline::new(Meter::COMMON, 0, Tempo::USUAL),
            length: 0,
            notes: Vec::new(),
            hazards: Vec::new(),
            bosses: Vec::new(),
        }
    }
}

impl Score {
    /// Makes a note with the usual spelling for the score's key.
    pub fn note(&self, start: Tick, length: Tick, pitch: Pitch, hand: Hand) -> Note {
        Note { start, hand, pitch, staff_position: self.key.spell(pitch), length }
    }

    pub fn bars(&self) -> u32 {
        self.timeline.bar_at(self.length.saturating_sub(1)) + 1
    }

    pub fn has(&self, hand: Hand) -> bool {
        self.notes.iter().any(|note| note.hand == hand) || hand == Hand::Left && !self.hazards.is_empty()
    }

    /// Returns the choices of hands with which the score can be played, with the usual choice first.
    pub fn hand_choices(&self) -> Vec<Hands> {
        let mut ways = match Hand::BOTH.map(|hand| self.has(hand)) {
            [true, true] => vec![Hands::Both, Hands::Right, Hands::Left],
            [false, true] => vec![Hands::Left],
            _ => vec![Hands::Right],
        };
        ways.sort_by_key(|&way| Some(way) != self.hands);
        ways
    }

    /// Restores the order that the fields promise. Of two notes that overlap on one key, the first is cut short.
    pub fn normalise(&mut self) {
        self.notes.sort_by_key(|note| (note.start, note.hand, note.pitch));
        let mut next = [[Tick::MAX; Pitch::COUNT]; 2];
        for note in self.notes.iter_mut().rev() {
            let next_start = std::mem::replace(&mut next[note.hand as usize][note.pitch.index()], note.start);
            note.length = note.length.min(next_start - note.start);
        }
        self.notes.retain(|note| note.length > 0);
        self.hazards.sort_by_key(|hazard| hazard.0);
        self.hazards.dedup_by_key(|hazard| hazard.0);
        self.bosses.retain(|boss| !boss.is_empty());
        self.bosses.sort_by_key(|boss| boss.start);
        self.bosses.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
        let ends = self.notes.iter().map(Note::end).chain(self.bosses.iter().map(|boss| boss.end));
        self.length = ends.chain(self.hazards.last().map(|last| last.0 + 1)).fold(self.length, Tick::max);
    }

    /// Tidies the score after an edit, and fills its last bar if it has grown.
    fn edited(&mut self) {
        let before = self.length;
        self.normalise();
        if self.length > before {
            self.length = self.timeline.bar_start(self.bars());
        }
    }

    pub fn add(&mut self, note: Note) {
        self.notes.push(note);
        self.edited();
    }

    /// Removes a note, and also the bars that this leaves empty at the end.
    pub fn remove(&mut self, note: &Note) {
        self.notes.retain(|other| other != note);
        if self.notes.iter().all(|other| other.end() < note.end()) {
            self.length = 0;
            self.edited();
        }
    }

    /// Puts an obstacle at a tick, or takes it away if it is there.
    pub fn toggle_hazard(&mut self, at: Tick, hazard: Hazard) {
        let was_there = self.hazards.contains(&(at, hazard));
        self.hazards.retain(|other| other.0 != at);
        if !was_there {
            self.hazards.push((at, hazard));
        }
        self.edited();
    }

    /// Makes some bars a boss fight, or makes them ordinary bars again.
    pub fn mark_boss(&mut self, bars: Range<u32>, is_boss: bool) {
        let span = self.timeline.bar_start(bars.start)..self.timeline.bar_start(bars.end);
        let around = |boss: &Range<Tick>| [boss.start..boss.end.min(span.start), boss.start.max(span.end)..boss.end];
        self.bosses = self.bosses.iter().flat_map(around).chain(is_boss.then_some(span.clone())).collect();
        self.edited();
    }
}
