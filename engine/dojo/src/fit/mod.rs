//! Fits the evaluation to self-play games, with Adam.
//!
//! Most patterns are rare. So a pattern's weights are a sum: a part of its own, which decays towards zero, and parts
//! that it shares with all patterns of the same shapes, or with the same stone at the same distance.

mod network;
mod sample;

use tessera_core::random::Random;
use tessera_gomoku::search::Shape;
use tessera_gomoku::search::features::{PATTERN, PATTERNS};
use tessera_gomoku::search::weights::{Heads, LANES, PATTERN_UNIT, WIDTH, Weights};

use crate::selfplay::Note;
use network::{Errors, Network, add};
use sample::Sample;

const BATCH: usize = 512;
const RATE: f32 = 0.004;
const OWN_DECAY: f32 = 0.3;
const HEAD_DECAY: f32 = 0.01;
/// One game in so many is kept back, to measure on.
const HELD_OUT: usize = 40;
const SHAPES: usize = Shape::ALL.len();
const SHARED_PARTS: usize = 2 * SHAPES + SHAPES * SHAPES + 16;

/// The parts that add up to a pattern's weights, its own first.
fn parts_of(pattern: usize) -> Vec<usize> {
    let [own, other] = PATTERN.shapes(pattern).map(|shape| shape as usize);
    let stones = PATTERN
        .contents(pattern)
        .filter(|it| it.1 != 0)
        .map(|(distance, content)| (2 + SHAPES) * SHAPES + 4 * distance + content);
    let shared = [own, SHAPES + other, (2 + own) * SHAPES + other].into_iter().chain(stones);
    [pattern].into_iter().chain(shared.map(|part| PATTERNS + part)).collect()
}

#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f32,
    square: f32,
}

impl Moments {
    /// Takes the gradient, and leaves zero for the next batch.
    fn step(&mut self, number: &mut f32, slope: &mut f32, rate: f32, decay: f32) {
        let slope = std::mem::take(slope) / BATCH as f32;
        // The small terms keep the moments of unseen patterns from becoming subnormal, which is slow.
        self.mean = 0.9 * self.mean + 0.1 * slope + 1e-20;
        self.square = 0.995 * self.square + 0.005 * slope * slope + 1e-20;
        *number -= rate * (self.mean / (self.square.sqrt() + 1e-6) + decay * *number);
    }
}

struct Model {
    parts: Vec<[f32; WIDTH]>,
    /// For each pattern, its parts and the pattern that the other colour sees.
    recipes: Vec<(Vec<usize>, usize)>,
    network: Network,
    moments: Vec<Moments>,
}

impl Model {
    fn new(random: &mut Random) -> Self {
        let mut noise = |size: f32| size * (random.below(2_001) as f32 / 1_000.0 - 1.0);
        let mut parts = vec![[0.0; WIDTH]; PATTERNS + SHARED_PARTS];
        for (part, weights) in parts[PATTERNS..][..2 * SHAPES].iter_mut().enumerate() {
            *weights = weights
                .map(|_| if part % SHAPES > Shape::One as usize { 0.1 + noise(0.4) } else { noise(0.02) - 0.02 });
        }
        let mut heads = Heads::ZERO;
        heads.hidden.as_flattened_mut().iter_mut().chain(&mut heads.value).for_each(|it| *it = noise(0.25));
        heads.move_units.as_flattened_mut().fill(0.1);
        let moments = vec![Moments::default(); parts.len() * WIDTH + heads.numbers().count()];
        let recipes = (0..PATTERNS).map(|pattern| (parts_of(pattern), PATTERN.swapped(pattern))).collect();
        let mut model =
            Self { parts, recipes, network: Network { rows: vec![[0.0; LANES]; PATTERNS], heads }, moments };
        model.assemble();
        model
    }

    /// The network gets the rounded weights that the engine will have, so the fit makes up for the rounding.
    fn assemble(&mut self) {
        for (pattern, (parts, swapped)) in self.recipes.iter().enumerate().skip(1) {
            let mut sum = [0.0; WIDTH];
            parts.iter().for_each(|&part| add(&mut sum, &self.parts[part], PATTERN_UNIT));
            let rounded = sum.map(|it| it.clamp(-127.0, 127.0).round_ties_even() / PATTERN_UNIT);
            self.network.rows[pattern][..WIDTH].copy_from_slice(&rounded);
            self.network.rows[*swapped][WIDTH..].copy_from_slice(&rounded);
        }
    }

    fn learn(&mut self, slope: &mut Network, rate: f32) {
        let mut pulls = vec![[0.0; WIDTH]; self.parts.len()];
        for (pattern, (parts, swapped)) in self.recipes.iter().enumerate().skip(1) {
            let pull = std::array::from_fn(|at| slope.rows[pattern][at] + slope.rows[*swapped][WIDTH + at]);
            parts.iter().for_each(|&part| add(&mut pulls[part], &pull, 1.0));
        }
        slope.rows.fill([0.0; LANES]);
        let (of_parts, of_heads) = self.moments.split_at_mut(self.parts.len() * WIDTH);
        let numbers = self.parts.as_flattened_mut().iter_mut().zip(pulls.as_flattened_mut());
        for (index, (moments, (number, pull))) in of_parts.iter_mut().zip(numbers).enumerate() {
            moments.step(number, pull, rate, if index < PATTERNS * WIDTH { OWN_DECAY } else { 0.0 });
        }
        for (moments, (number, pull)) in
            of_heads.iter_mut().zip(self.network.heads.numbers().zip(slope.heads.numbers()))
        {
            moments.step(number, pull, rate, HEAD_DECAY);
        }
        self.assemble();
    }

    fn file(&self) -> Vec<u8> {
        let rows = self.network.rows.iter().map(|row| std::array::from_fn(|at| (row[at] * PATTERN_UNIT) as i8));
        Weights::write(&rows.collect::<Vec<_>>(), self.network.heads.clone())
    }
}

fn describe(errors: Errors) -> String {
    let Errors { samples, value, choices, surprise, hits } = errors;
    format!(
        "value error {:.4}, surprise {:.3}, best move first {:.1} %",
        (value / samples).sqrt(),
        surprise / choices,
        100.0 * hits / choices
    )
}

/// Returns a file of weights. With no games they are random, which is where self-play starts.
pub fn fit(games: &[Vec<Note>], epochs: usize) -> Vec<u8> {
    let (mut random, mut studied, mut held_out) = (Random::new(1), Vec::<Sample>::new(), Vec::new());
    for (index, notes) in games.iter().enumerate() {
        if index % HELD_OUT == HELD_OUT - 1 { &mut held_out } else { &mut studied }.extend(sample::samples(notes));
    }
    let (mut model, blank) =
        (Model::new(&mut random), Network { rows: vec![[0.0; LANES]; PATTERNS], heads: Heads::ZERO });
    let (mut slope, steps, mut step) = (blank.clone(), epochs * studied.len().div_ceil(BATCH), 0);
    eprintln!("{} positions of {} games", studied.len(), games.len());
    for epoch in (1..=epochs).filter(|_| steps > 0) {
        (1..studied.len()).for_each(|index| studied.swap(index, random.below(index as u64 + 1) as usize));
        let (mut seen, mut unseen, mut unused) = (Errors::default(), Errors::default(), blank.clone());
        for batch in studied.chunks(BATCH) {
            batch.iter().for_each(|sample| model.network.study(sample, &mut slope, &mut seen));
            step += 1;
            // The rate rises over the first steps, and then falls to nothing.
            model.learn(&mut slope, RATE * (step as f32 / 200.0).min(1.0 - step as f32 / steps as f32));
        }
        held_out.iter().for_each(|sample| model.network.study(sample, &mut unused, &mut unseen));
        eprintln!("epoch {epoch}: {}; held out: {}", describe(seen), describe(unseen));
    }
    model.file()
}
