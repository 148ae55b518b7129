//! The numbers that are fitted on self-play, and their file.
//!
//! The file is `TGW1`, then [`WIDTH`] signed bytes for each pattern, then [`Heads`] as little-endian floats.

use std::sync::{Arc, LazyLock};

use wide::i16x8;

use super::features::{NEARNESSES, PATTERN, PATTERNS, THREATS, URGENCIES};

/// Each point has this many units for one colour's view of it.
pub const WIDTH: usize = 16;
/// Each point has this many units for both views together.
pub const LANES: usize = 2 * WIDTH;
pub const HIDDEN: usize = 32;
/// A pattern's weights are stored as whole numbers, multiplied by this.
pub const PATTERN_UNIT: f32 = 32.0;
/// The sum over the board is multiplied by this, to keep the fitting steady.
pub const POOL_SCALE: f32 = 1.0 / 16.0;
/// A move's weight is a logarithm of its chance. A difference of this much stands for a factor of e.
pub const NAT: i32 = 64;
/// [`Policy::units`] has this many extra bits of precision.
pub(super) const POLICY_SHIFT: u32 = 8;
const MAGIC: &[u8] = b"TGW1";

pub(super) type Lanes = [i16x8; LANES / 8];

/// What turns the points' units into a position's value and a move's weight. The mover comes first in each pair.
#[derive(Clone)]
pub struct Heads {
    pub hidden: [[f32; HIDDEN]; LANES],
    /// This is the hidden layer's bias, indexed by the best threat of each side.
    pub by_best: [[[f32; HIDDEN]; THREATS]; 2],
    pub value: [f32; HIDDEN],
    pub move_units: [[f32; LANES]; URGENCIES],
    pub move_threats: [[[f32; THREATS]; 2]; URGENCIES],
    /// This is indexed by a move's nearness to the last move, and to the one before.
    pub move_nearness: [[[f32; NEARNESSES]; 2]; URGENCIES],
}

impl Heads {
    pub const ZERO: Self = Self {
        hidden: [[0.0; HIDDEN]; LANES],
        by_best: [[[0.0; HIDDEN]; THREATS]; 2],
        value: [0.0; HIDDEN],
        move_units: [[0.0; LANES]; URGENCIES],
        move_threats: [[[0.0; THREATS]; 2]; URGENCIES],
        move_nearness: [[[0.0; NEARNESSES]; 2]; URGENCIES],
    };

    /// Lists all the numbers, in the order of the file.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let parts = [
            self.hidden.as_flattened_mut(),
            self.by_best.as_flattened_mut().as_flattened_mut(),
            &mut self.value,
            self.move_units.as_flattened_mut(),
            self.move_threats.as_flattened_mut().as_flattened_mut(),
            self.move_nearness.as_flattened_mut().as_flattened_mut(),
        ];
        parts.into_iter().flatten()
    }
}

/// The weights of moves at one urgency, in whole numbers.
pub(super) struct Policy {
    /// There is one set of weights for each colour to move.
    pub units: [Lanes; 2],
    pub threats: [[i32; THREATS]; 2],
    pub nearness: [[i32; NEARNESSES]; 2],
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub Lanes);

pub struct Weights {
    /// Each row has Black's view of a pattern, and then White's. The number of rows is a power of two, which spares a
    /// bounds check.
    pub(super) rows: Vec<Row>,
    pub(super) heads: Heads,
    pub(super) policies: [Policy; URGENCIES],
}

#[derive(Debug, thiserror::Error)]
#[error("not a file of Gomoku weights for this version")]
pub struct NotWeights;

fn lanes(value: impl Fn(usize) -> i16) -> Lanes {
    std::array::from_fn(|vector| i16x8::from_array(std::array::from_fn(|lane| value(8 * vector + lane))))
}

impl Weights {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Weights>> =
            LazyLock::new(|| Arc::new(Weights::read(include_bytes!("weights.bin")).expect("tested")));
        BUILT_IN.clone()
    }

    pub fn write(patterns: &[[i8; WIDTH]], mut heads: Heads) -> Vec<u8> {
        let patterns = patterns.as_flattened().iter().map(|&weight| weight as u8);
        MAGIC.iter().copied().chain(patterns).chain(heads.numbers().flat_map(|it| it.to_le_bytes())).collect()
    }

    pub fn read(bytes: &[u8]) -> Result<Self, NotWeights> {
        let parts = bytes.strip_prefix(MAGIC).and_then(|rest| rest.split_at_checked(PATTERNS * WIDTH));
        let (patterns, floats) = parts.filter(|it| it.1.len() == size_of::<Heads>()).ok_or(NotWeights)?;
        let mut heads = Heads::ZERO;
        for (number, bytes) in heads.numbers().zip(floats.as_chunks().0) {
            *number = f32::from_le_bytes(*bytes);
        }

        let mut rows = vec![Row(lanes(|_| 0)); PATTERNS.next_power_of_two()];
        for (pattern, row) in rows.iter_mut().enumerate().take(PATTERNS).skip(1) {
            let views = [pattern, PATTERN.swapped(pattern)];
            *row = Row(lanes(|lane| (patterns[views[lane / WIDTH] * WIDTH + lane % WIDTH] as i8).into()));
        }
        let whole = |weight: f32| (weight * NAT as f32).round() as i32;
        let policies = std::array::from_fn(|urgency| {
            let unit = |lane: usize| {
                whole(heads.move_units[urgency][lane % LANES] * (1 << POLICY_SHIFT) as f32 / PATTERN_UNIT)
            };
            Policy {
                units: [0, WIDTH].map(|turn| lanes(|lane| unit(lane + turn) as i16)),
                threats: heads.move_threats[urgency].map(|side| side.map(whole)),
                nearness: heads.move_nearness[urgency].map(|side| side.map(whole)),
            }
        });
        Ok(Self { rows, heads, policies })
    }
}
