//! A level is a score that is set up for playing. It works out once everything that is drawn and heard.

use std::rc::Rc;

use super::accompaniment::accompany;
use super::chart::{Chart, Setup, with_bass_for_hazards};
use super::key_range::KeyRange;
use super::pitch::Pitch;
use super::score::{Hand, Hands, Hazard, Note, Score};
use super::staff::{Symbol, engrave};
use super::terrain::{self, Block};
use super::time::{Ms, Tick};

/// The chords that accompany a melody are struck more softly than either hand's notes.
const ACCOMPANIMENT_FORCE: u8 = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Piano { pitch: Pitch, force: u8, length: Ms },
    Click { is_strong: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sound {
    pub at: Ms,
    pub voice: Voice,
}

/// This places a block or an obstacle in time. It has no cue if its note is played automatically.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed<T> {
    pub at: Ms,
    pub end: Ms,
    pub cue: Option<usize>,
    pub what: T,
}

#[derive(Debug)]
pub struct Level {
    pub score: Score,
    pub chart: Rc<Chart>,
    pub blocks: Vec<Placed<Block>>,
    /// There are no obstacles unless the player plays the left hand.
    pub hazards: Vec<Placed<Hazard>>,
    /// There is a staff for each hand that the player plays, with the right hand first.
    pub staves: Vec<(Hand, Vec<Symbol>)>,
    pub key_ranges: Vec<KeyRange>,
    /// These sounds are played automatically. They are in order of time.
    pub backing: Vec<Sound>,
}

impl Level {
    pub fn new(written: &Score, setup: Setup) -> Self {
        let score = with_bass_for_hazards(written);
        let chart = Rc::new(Chart::new(written, setup));
        let ticks = chart.ticks.clone();
        let hands = chart.setup.hands;
        let ms = |at: Tick| score.timeline.ms(at.min(ticks.end), chart.setup.tempo);
        let is_within = |note: &Note| ticks.contains(&note.start);
        let place = |note: Note| (ms(note.start), ms(note.end()), chart.cue_of(&note));
        let blocks = terrain::blocks(&score).into_iter().filter(|block| is_within(&block.note));
        let hazards = terrain::hazards(&score).into_iter().filter(|it| is_within(&it.0) && hands != Hands::Right);

        let has_bass = written.notes.iter().any(|note| note.hand == Hand::Left);
        let added = if has_bass { Vec::new() } else { accompany(written) };
        let sound = |note: &Note, force| {
            let length = ms(note.end()) - ms(note.start);
            Sound { at: ms(note.start), voice: Voice::Piano { pitch: note.pitch, force, length } }
        };
        let own = chart.others.iter().map(|note| sound(note, note.hand.force()));
        let mut backing: Vec<Sound> =
            own.chain(added.iter().filter(|it| is_within(it)).map(|it| sound(it, ACCOMPANIMENT_FORCE))).collect();
        backing.sort_by_key(|sound| sound.at);

        let played = || Hand::BOTH.into_iter().filter(|&hand| hands.has(hand));
        // The keys are fitted to the whole score, so that they stay in place when only some bars are played.
        let pitches = |hand| score.notes.iter().filter(move |note| note.hand == hand).map(|note| note.pitch);
        let staff = |hand| engrave(&score, hand).into_iter().filter(|symbol| ticks.contains(&symbol.start)).collect();
        Self {
            blocks: blocks.map(|block| Placed::new(place(block.note), block)).collect(),
            hazards: hazards.map(|(note, hazard)| Placed::new(place(note), hazard)).collect(),
            staves: played().map(|hand| (hand, staff(hand))).collect(),
            key_ranges: played().map(|hand| KeyRange::fit(hand, pitches(hand))).collect(),
            backing,
            chart: chart.clone(),
            score: score.clone(),
        }
    }

    pub fn ms(&self, at: Tick) -> Ms {
        self.score.timeline.ms(at, self.chart.setup.tempo)
    }

    pub fn tick(&self, ms: Ms) -> Tick {
        self.score.timeline.tick(ms, self.chart.setup.tempo)
    }

    pub fn key_range(&self, hand: Hand) -> Option<&KeyRange> {
        self.key_ranges.iter().find(|range| range.hand == hand)
    }
}

impl<T> Placed<T> {
    fn new((at, end, cue): (Ms, Ms, Option<usize>), what: T) -> Self {
        Self { at, end, cue, what }
    }

    /// Returns the items of a row that overlap a span of time.
    pub fn during(row: &[Self], from: Ms, to: Ms) -> &[Self] {
        let first = row.partition_point(|it| it.end < from);
        &row[first..row.partition_point(|it| it.at <= to).max(first)]
    }
}
