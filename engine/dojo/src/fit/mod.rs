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

use crate::selfplay::AnnotatedMove;
use network::{Errors, Network, add};
use sample::Sample;

const BATCH_SIZE: usize = 512;
const LEARNING_RATE: f32 = 0.004;
const OWN_DECAY: f32 = 0.3;
const HEAD_DECAY: f32 = 0.01;
/// One game in this many is not trained on, and is used to measure the error.
const GAMES_PER_HELD_OUT: usize = 40;
const SHAPES: usize = Shape::ALL.len();
const SHARED_PARTS: usize = 2 * SHAPES + SHAPES * SHAPES + 16;

/// Lists the parts that add up to a pattern's weights. The pattern's own part comes first.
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
    /// Makes one step of Adam, and resets the gradient to zero for the next batch.
    fn step(&mut self, number: &mut f32, gradient: &mut f32, rate: f32, decay: f32) {
        let gradient = std::mem::take(gradient) / BATCH_SIZE as f32;
        // The small terms keep the moments of unseen patterns from becoming subnormal, which is slow.
        self.mean = 0.9 * self.mean + 0.1 * gradient + 1e-20;
        self.square = 0.995 * self.square + 0.005 * gradient * gradient + 1e-20;
        *number -= rate * (self.mean / (self.square.sqrt() + 1e-6) + decay * *number);
    }
}

struct Model {
    parts: Vec<[f32; WIDTH]>,
    /// For each pattern, this has its parts and the pattern that the other colour sees.
    patterns: Vec<(Vec<usize>, usize)>,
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
        for weight in heads.hidden.as_flattened_mut().iter_mut().chain(&mut heads.value) {
            *weight = noise(0.25);
        }
        heads.move_units.as_flattened_mut().fill(0.1);
        let moments = vec![Moments::default(); parts.len() * WIDTH + heads.numbers().count()];
        let patterns = (0..PATTERNS).map(|pattern| (parts_of(pattern), PATTERN.swapped(pattern))).collect();
        let mut model =
            Self { parts, patterns, network: Network { rows: vec![[0.0; LANES]; PATTERNS], heads }, moments };
        model.assemble();
        model
    }

    /// The network gets the rounded weights that the engine will have, so the fit makes up for the rounding.
    fn assemble(&mut self) {
        for (pattern, (parts, swapped)) in self.patterns.iter().enumerate().skip(1) {
            let mut sum = [0.0; WIDTH];
            for &part in parts {
                add(&mut sum, &self.parts[part], PATTERN_UNIT);
            }
            let rounded = sum.map(|it| it.clamp(-127.0, 127.0).round_ties_even() / PATTERN_UNIT);
            self.network.rows[pattern][..WIDTH].copy_from_slice(&rounded);
            self.network.rows[*swapped][WIDTH..].copy_from_slice(&rounded);
        }
    }

    fn learn(&mut self, gradient: &mut Network, rate: f32) {
        let mut part_gradients = vec![[0.0; WIDTH]; self.parts.len()];
        for (pattern, (parts, swapped)) in self.patterns.iter().enumerate().skip(1) {
            let part_gradient =
                std::array::from_fn(|at| gradient.rows[pattern][at] + gradient.rows[*swapped][WIDTH + at]);
            for &part in parts {
                add(&mut part_gradients[part], &part_gradient, 1.0);
            }
        }
        gradient.rows.fill([0.0; LANES]);
        let (of_parts, of_heads) = self.moments.split_at_mut(self.parts.len() * WIDTH);
        let numbers = self.parts.as_flattened_mut().iter_mut().zip(part_gradients.as_flattened_mut());
        for (index, (moments, (number, part_gradient))) in of_parts.iter_mut().zip(numbers).enumerate() {
            moments.step(number, part_gradient, rate, if index < PATTERNS * WIDTH { OWN_DECAY } else { 0.0 });
        }
        for (moments, (number, part_gradient)) in
            of_heads.iter_mut().zip(self.network.heads.numbers().zip(gradient.heads.numbers()))
        {
            moments.step(number, part_gradient, rate, HEAD_DECAY);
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

/// Returns a file of weights. Without games the weights are random, which is where self-play starts.
pub fn fit(games: &[Vec<AnnotatedMove>], epochs: usize) -> Vec<u8> {
    let mut random = Random::new(1);
    let mut training = Vec::<Sample>::new();
    let mut held_out = Vec::new();
    for (index, annotated_moves) in games.iter().enumerate() {
        let samples = if index % GAMES_PER_HELD_OUT == GAMES_PER_HELD_OUT - 1 { &mut held_out } else { &mut training };
        samples.extend(sample::samples(annotated_moves));
    }
    let mut model = Model::new(&mut random);
    let zeros = Network { rows: vec![[0.0; LANES]; PATTERNS], heads: Heads::ZERO };
    let mut gradient = zeros.clone();
    let steps = epochs * training.len().div_ceil(BATCH_SIZE);
    let mut step = 0;
    eprintln!("{} positions of {} games", training.len(), games.len());
    for epoch in (1..=epochs).filter(|_| steps > 0) {
        for index in 1..training.len() {
            training.swap(index, random.below(index as u64 + 1) as usize);
        }
        let mut training_errors = Errors::default();
        let mut held_out_errors = Errors::default();
        let mut unused_gradient = zeros.clone();
        for batch in training.chunks(BATCH_SIZE) {
            for sample in batch {
                model.network.backpropagate(sample, &mut gradient, &mut training_errors);
            }
            step += 1;
            // The rate rises over the first steps, and then falls to nothing.
            model.learn(&mut gradient, LEARNING_RATE * (step as f32 / 200.0).min(1.0 - step as f32 / steps as f32));
        }
        for sample in &held_out {
            model.network.backpropagate(sample, &mut unused_gradient, &mut held_out_errors);
        }
        eprintln!("epoch {epoch}: {}; held out: {}", describe(training_errors), describe(held_out_errors));
    }
    model.file()
}
