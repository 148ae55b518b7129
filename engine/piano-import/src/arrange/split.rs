//! Shares a keyboard part between the hands, by a beam search over where each chord is divided.

use tessera_piano::{Hand, Ms, Pitch, Tick, Timeline};

use super::choice::Part;
use super::profile::Profile;
use super::tones::{bounded, in_order, moments};
use crate::piece::{Piece, Tone};

const BEAM: usize = 8;
const OCTAVE: f32 = 12.0;

// What a hand finds awkward, for each semitone unless it says otherwise.
const LEAP: f32 = 0.125;
const AWAY_FROM_HOME: f32 = 0.25;
const OVERSTRETCH: f32 = 5.0;
const STRETCH_FROM_HELD: f32 = 2.0;
const WRONG_SIDE: f32 = 0.15;
const CROSSING: f32 = 1.0;
/// For each note after the third.
const CROWDING: f32 = 2.0;
/// For striking while it holds another note.
const SECOND_VOICE: f32 = 1.0;
/// For neighbours of different lengths.
const UNEVEN: f32 = 4.0;
/// For doing nothing while the other hand strikes.
const IDLE: f32 = 8.0;
/// A leap in this time costs half of what it does in none.
const HASTE_MS: f32 = 1000.0;
/// How far a hand's home moves towards each thing that it plays.
const DRIFT: f32 = 0.25;

/// A key of a moment.
#[derive(Clone, Copy)]
struct Press {
    number: f32,
    start: Tick,
    end: Tick,
}

/// Where a hand has been.
#[derive(Clone, Copy)]
struct Place {
    home: f32,
    low: f32,
    high: f32,
    at: Ms,
    /// The key that it holds longest.
    held: Press,
}

impl Place {
    fn new(home: f32) -> Self {
        Self { home, low: home, high: home, at: -10_000, held: Press { number: home, start: 0, end: 0 } }
    }

    /// Legato playing overlaps a little.
    fn holds_through(&self, press: Press) -> bool {
        self.held.end > press.start + (press.end - press.start).min(self.held.end - self.held.start) / 3
    }

    /// The cost of striking some keys, from the lowest, and where that leaves the hand.
    fn strike(self, hand: Hand, keys: &[Press], at: Ms, any: Press) -> (f32, Self) {
        let is_holding = self.holds_through(any);
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else {
            return (if is_holding { 0.0 } else { IDLE }, self);
        };
        let (low, high, middle) = (first.number, last.number, (first.number + last.number) / 2.0);
        let haste = 2.0 / (1.0 + (at - self.at) as f32 / HASTE_MS);
        let past_middle_c = if hand == Hand::Right { 60.0 - low } else { high - 60.0 };
        let mut cost = LEAP * haste * ((low - self.low).abs() + (high - self.high).abs()) / 2.0
            + AWAY_FROM_HOME * ((low - self.home).abs() + (high - self.home).abs()) / 2.0
            + OVERSTRETCH * (high - low - OCTAVE).max(0.0)
            + WRONG_SIDE * past_middle_c.max(0.0)
            + CROWDING * keys.len().saturating_sub(3) as f32
            + UNEVEN * f32::from(first.end.abs_diff(last.end) > (first.end - first.start) / 3);
        if is_holding {
            let span = high.max(self.held.number) - low.min(self.held.number);
            cost += SECOND_VOICE + STRETCH_FROM_HELD * (span - OCTAVE).clamp(0.0, 6.0);
        }
        let held = [self.held, first, last].into_iter().max_by_key(|press| press.end).unwrap_or(first);
        (cost, Self { home: self.home + DRIFT * (middle - self.home), low, high, at, held })
    }
}

#[derive(Clone, Copy)]
struct Path {
    cost: f32,
    places: [Place; 2],
    /// The path of the moment before that it goes on from, and the right hand's lowest key.
    step: (u8, u8),
}

impl Path {
    fn go_on(&self, index: usize, keys: &[Press], divide: usize, at: Ms) -> Self {
        let (right_cost, right) = self.places[0].strike(Hand::Right, &keys[divide..], at, keys[0]);
        let (left_cost, left) = self.places[1].strike(Hand::Left, &keys[..divide], at, keys[0]);
        let crossing = CROSSING * (left.high - right.low + 1.0).clamp(0.0, OCTAVE);
        let border = keys.get(divide).map_or(Pitch::COUNT as u8, |key| key.number as u8);
        Self { cost: self.cost + right_cost + left_cost + crossing, places: [right, left], step: (index as u8, border) }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.places.iter().zip(&other.places).all(|(a, b)| (a.low, a.high, a.at) == (b.low, b.high, b.at))
    }
}

/// For each moment of tones that are in order, its first tick and the lowest key of the right hand.
fn borders(tones: &[Tone], timeline: &Timeline) -> Vec<(Tick, u8)> {
    let profile = Profile::new(tones, timeline);
    if profile.is_one_line() {
        return vec![(0, 0)];
    }
    let places = [profile.top.max(profile.middle() + 6.0), profile.bottom.min(profile.middle() - 6.0)].map(Place::new);
    let (mut paths, mut history) = (vec![Path { cost: 0.0, places, step: (0, 0) }], Vec::new());
    for (at, moment) in moments(tones, timeline) {
        let press = |tone: &Tone| Press { number: tone.pitch.number() as f32, start: tone.start, end: tone.end() };
        let mut keys: Vec<Press> = moment.iter().map(press).collect();
        keys.sort_by_key(|key| key.number as u8);
        keys.dedup_by_key(|key| key.number as u8);
        let mut next = Vec::with_capacity(paths.len() * (keys.len() + 1));
        for (index, path) in paths.iter().enumerate() {
            next.extend((0..=keys.len()).map(|divide| path.go_on(index, &keys, divide, at)));
        }
        next.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        paths.clear();
        for path in &next {
            if paths.len() < BEAM && !paths.iter().any(|kept| kept.is_like(path)) {
                // Costs are kept small, so that they stay precise.
                paths.push(Path { cost: path.cost - next[0].cost, ..*path });
            }
        }
        let steps: [(u8, u8); BEAM] = std::array::from_fn(|index| paths.get(index).map_or((0, 0), |path| path.step));
        history.push((moment[0].start, steps));
    }
    let back = |index: &mut u8, (start, steps): &(Tick, [(u8, u8); BEAM])| {
        let border;
        (*index, border) = steps[usize::from(*index)];
        Some((*start, border))
    };
    let mut borders: Vec<(Tick, u8)> = history.iter().rev().scan(0, back).collect();
    borders.reverse();
    borders
}

/// The hands of each track's tones. A track that is off has none, and those for both hands are split as one.
pub fn assign(piece: &Piece, parts: &[Part]) -> Vec<Vec<Hand>> {
    let tracks = || piece.tracks.iter().zip(parts.iter().chain(std::iter::repeat(&Part::Off)));
    let shared = tracks().filter(|it| *it.1 == Part::Both).flat_map(|it| &it.0.tones);
    let borders = borders(&in_order(shared, &piece.timeline), &piece.timeline);
    let side = |tone: &Tone| {
        let moment = borders[..borders.partition_point(|border| border.0 <= tone.start)].last();
        let border = moment.filter(|_| bounded(tone, &piece.timeline).is_some()).map_or(60, |border| border.1);
        if tone.pitch.number() >= border.into() { Hand::Right } else { Hand::Left }
    };
    let hands = |tones: &[Tone], part| match part {
        Part::Off => Vec::new(),
        Part::Both => tones.iter().map(side).collect(),
        Part::Right => vec![Hand::Right; tones.len()],
        Part::Left => vec![Hand::Left; tones.len()],
    };
    tracks().map(|(track, &part)| hands(&track.tones, part)).collect()
}
