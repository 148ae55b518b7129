//! This module shares a keyboard part between the hands. A beam search decides where each chord is divided.

use tessera_piano::{Hand, Ms, Pitch, Tick, Timeline};

use super::choice::Part;
use super::tones::{bounded, moments, sorted};
use super::track_profile::TrackProfile;
use crate::piece::{Piece, Tone};

const BEAM_WIDTH: usize = 8;
const OCTAVE: f32 = 12.0;

// These are the costs of what a hand finds awkward. Each is for one semitone, unless its comment says otherwise.
const LEAP_COST: f32 = 0.125;
const AWAY_FROM_HOME_COST: f32 = 0.25;
const OVERSTRETCH_COST: f32 = 5.0;
const STRETCH_FROM_HELD_COST: f32 = 2.0;
const WRONG_SIDE_COST: f32 = 0.15;
const CROSSING_COST: f32 = 1.0;
/// This is the cost of each note of a chord after the third.
const CROWDING_COST: f32 = 2.0;
/// This is the cost of striking while the hand holds another note.
const SECOND_VOICE_COST: f32 = 1.0;
/// This is the cost of a chord whose outer notes have different lengths.
const UNEVEN_LENGTHS_COST: f32 = 4.0;
/// This is the cost of doing nothing while the other hand strikes.
const IDLE_COST: f32 = 8.0;
/// A leap that has this much time costs half as much as one that has none.
const HALF_COST_LEAP_MS: f32 = 1000.0;
/// A hand's home moves this share of the way towards each chord that it plays.
const HOME_DRIFT: f32 = 0.25;

/// A press is one of the keys that are struck at a moment.
#[derive(Clone, Copy)]
struct Press {
    number: f32,
    start: Tick,
    end: Tick,
}

/// This records where a hand has been playing.
#[derive(Clone, Copy)]
struct HandPosition {
    home: f32,
    low: f32,
    high: f32,
    at: Ms,
    /// The hand releases this key last.
    held: Press,
}

impl HandPosition {
    fn new(home: f32) -> Self {
        Self { home, low: home, high: home, at: -10_000, held: Press { number: home, start: 0, end: 0 } }
    }

    /// Tells whether the hand still holds a key during a press. The small overlap of legato playing does not count.
    fn holds_through(&self, press: Press) -> bool {
        self.held.end > press.start + (press.end - press.start).min(self.held.end - self.held.start) / 3
    }

    /// Returns the cost of striking some keys, which are sorted from the lowest, and the hand's position afterwards.
    fn strike(self, hand: Hand, keys: &[Press], at: Ms, any: Press) -> (f32, Self) {
        let is_holding = self.holds_through(any);
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else {
            return (if is_holding { 0.0 } else { IDLE_COST }, self);
        };
        let low = first.number;
        let high = last.number;
        let middle = (first.number + last.number) / 2.0;
        let haste = 2.0 / (1.0 + (at - self.at) as f32 / HALF_COST_LEAP_MS);
        let past_middle_c = if hand == Hand::Right { 60.0 - low } else { high - 60.0 };
        let mut cost = LEAP_COST * haste * ((low - self.low).abs() + (high - self.high).abs()) / 2.0
            + AWAY_FROM_HOME_COST * ((low - self.home).abs() + (high - self.home).abs()) / 2.0
            + OVERSTRETCH_COST * (high - low - OCTAVE).max(0.0)
            + WRONG_SIDE_COST * past_middle_c.max(0.0)
            + CROWDING_COST * keys.len().saturating_sub(3) as f32
            + UNEVEN_LENGTHS_COST * f32::from(first.end.abs_diff(last.end) > (first.end - first.start) / 3);
        if is_holding {
            let span = high.max(self.held.number) - low.min(self.held.number);
            cost += SECOND_VOICE_COST + STRETCH_FROM_HELD_COST * (span - OCTAVE).clamp(0.0, 6.0);
        }
        let held = [self.held, first, last].into_iter().max_by_key(|press| press.end).unwrap_or(first);
        (cost, Self { home: self.home + HOME_DRIFT * (middle - self.home), low, high, at, held })
    }
}

#[derive(Clone, Copy)]
struct Path {
    cost: f32,
    hands: [HandPosition; 2],
    /// This holds the index of the previous moment's path that this one continues, and the right hand's lowest key.
    step: (u8, u8),
}

impl Path {
    fn extended(&self, index: usize, keys: &[Press], divide: usize, at: Ms) -> Self {
        let (right_cost, right) = self.hands[0].strike(Hand::Right, &keys[divide..], at, keys[0]);
        let (left_cost, left) = self.hands[1].strike(Hand::Left, &keys[..divide], at, keys[0]);
        let crossing = CROSSING_COST * (left.high - right.low + 1.0).clamp(0.0, OCTAVE);
        let border = keys.get(divide).map_or(Pitch::COUNT as u8, |key| key.number as u8);
        Self { cost: self.cost + right_cost + left_cost + crossing, hands: [right, left], step: (index as u8, border) }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.hands.iter().zip(&other.hands).all(|(a, b)| (a.low, a.high, a.at) == (b.low, b.high, b.at))
    }
}

/// Returns the first tick and the right hand's lowest key for each moment of some sorted tones.
fn borders(tones: &[Tone], timeline: &Timeline) -> Vec<(Tick, u8)> {
    let profile = TrackProfile::new(tones, timeline);
    if profile.is_one_line() {
        return vec![(0, 0)];
    }
    let hands =
        [profile.top.max(profile.middle() + 6.0), profile.bottom.min(profile.middle() - 6.0)].map(HandPosition::new);
    let mut paths = vec![Path { cost: 0.0, hands, step: (0, 0) }];
    let mut history = Vec::new();
    for (at, moment) in moments(tones, timeline) {
        let press = |tone: &Tone| Press { number: tone.pitch.number() as f32, start: tone.start, end: tone.end() };
        let mut keys: Vec<Press> = moment.iter().map(press).collect();
        keys.sort_by_key(|key| key.number as u8);
        keys.dedup_by_key(|key| key.number as u8);
        let mut next = Vec::with_capacity(paths.len() * (keys.len() + 1));
        for (index, path) in paths.iter().enumerate() {
            next.extend((0..=keys.len()).map(|divide| path.extended(index, &keys, divide, at)));
        }
        next.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        paths.clear();
        for path in &next {
            if paths.len() < BEAM_WIDTH && !paths.iter().any(|kept| kept.is_like(path)) {
                // Costs are kept small, so that they stay precise.
                paths.push(Path { cost: path.cost - next[0].cost, ..*path });
            }
        }
        let steps: [(u8, u8); BEAM_WIDTH] =
            std::array::from_fn(|index| paths.get(index).map_or((0, 0), |path| path.step));
        history.push((moment[0].start, steps));
    }
    let mut borders = Vec::with_capacity(history.len());
    let mut path_index = 0;
    for (start, steps) in history.iter().rev() {
        let (previous_index, border) = steps[usize::from(path_index)];
        borders.push((*start, border));
        path_index = previous_index;
    }
    borders.reverse();
    borders
}

/// Returns a hand for each tone of each track. A track that is off gets none. All tracks that are for both hands are
/// split together.
pub fn assign(piece: &Piece, parts: &[Part]) -> Vec<Vec<Hand>> {
    let tracks = || piece.tracks.iter().zip(parts.iter().chain(std::iter::repeat(&Part::Off)));
    let shared = tracks().filter(|it| *it.1 == Part::Both).flat_map(|it| &it.0.tones);
    let borders = borders(&sorted(shared, &piece.timeline), &piece.timeline);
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
