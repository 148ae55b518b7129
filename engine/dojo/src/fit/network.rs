//! The evaluation in floating point, with its gradient.

use tessera_gomoku::search::weights::{HIDDEN, Heads, LANES, POOL_SCALE};

use super::sample::Sample;

/// The error in the choice of move counts this much, relative to the error in the value.
const MOVE_LOSS_WEIGHT: f32 = 0.15;

pub type Lanes = [f32; LANES];

#[derive(Clone)]
pub struct Network {
    /// Each pattern's row has the mover's view, and then the opponent's.
    pub rows: Vec<Lanes>,
    pub heads: Heads,
}

/// The network's errors, summed over samples.
#[derive(Clone, Copy, Default)]
pub struct Errors {
    pub samples: f64,
    /// This sums the squared errors in the expected share of the point.
    pub value: f64,
    pub choices: f64,
    pub surprise: f64,
    pub hits: f64,
}

pub fn add<const N: usize>(sum: &mut [f32; N], values: &[f32; N], factor: f32) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// The product is added up in eight running sums, which the compiler can keep in vectors.
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut parts = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        parts = std::array::from_fn(|at| parts[at] + one[at] * other[at]);
    }
    parts.iter().sum()
}

fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

impl Network {
    /// Adds a sample's errors to `errors`, and the gradient of its loss to `gradient`.
    pub fn backpropagate(&self, sample: &Sample, gradient: &mut Self, errors: &mut Errors) {
        let units = |patterns: &[u16; 4]| -> Lanes {
            let [a, b, c, d] = patterns.map(|pattern| &self.rows[usize::from(pattern)]);
            std::array::from_fn(|lane| relu(a[lane] + b[lane] + c[lane] + d[lane]))
        };
        let units: Vec<Lanes> = sample.patterns.iter().map(units).collect();
        let by_value = self.backpropagate_value(sample, &units, &mut gradient.heads, errors);
        let by_choice = self.backpropagate_move(sample, &units, &mut gradient.heads, errors);
        for (index, (patterns, units)) in sample.patterns.iter().zip(&units).enumerate() {
            let mut local_gradient = by_value;
            if let Some(&by_move) = by_choice.get(index) {
                add(&mut local_gradient, &self.heads.move_units[sample.urgency], by_move);
            }
            let local_gradient: Lanes =
                std::array::from_fn(|lane| if units[lane] > 0.0 { local_gradient[lane] } else { 0.0 });
            for &pattern in patterns {
                add(&mut gradient.rows[usize::from(pattern)], &local_gradient, 1.0);
            }
        }
    }

    /// Returns the gradient for a point's units, which is the same for all points.
    fn backpropagate_value(
        &self,
        sample: &Sample,
        units: &[Lanes],
        gradient: &mut Heads,
        errors: &mut Errors,
    ) -> Lanes {
        let heads = &self.heads;
        let mut inputs = [0.0; LANES];
        let mut hidden = [0.0; HIDDEN];
        for units in units {
            add(&mut inputs, units, POOL_SCALE);
        }
        for side in 0..2 {
            add(&mut hidden, &heads.by_best[side][sample.best_threats[side]], 1.0);
        }
        for (weights, input) in heads.hidden.iter().zip(inputs) {
            add(&mut hidden, weights, input);
        }
        let hidden = hidden.map(relu);
        let error = 1.0 / (1.0 + (-dot(&hidden, &heads.value)).exp()) - sample.value;
        errors.samples += 1.0;
        errors.value += f64::from(error * error);

        add(&mut gradient.value, &hidden, error);
        let local_gradient: [f32; HIDDEN] =
            std::array::from_fn(|at| if hidden[at] > 0.0 { error * heads.value[at] } else { 0.0 });
        for side in 0..2 {
            add(&mut gradient.by_best[side][sample.best_threats[side]], &local_gradient, 1.0);
        }
        for (row, input) in gradient.hidden.iter_mut().zip(inputs) {
            add(row, &local_gradient, input);
        }
        std::array::from_fn(|lane| POOL_SCALE * dot(&heads.hidden[lane], &local_gradient))
    }

    /// Returns the gradient for each move's weight.
    fn backpropagate_move(
        &self,
        sample: &Sample,
        units: &[Lanes],
        gradient: &mut Heads,
        errors: &mut Errors,
    ) -> Vec<f32> {
        let Some(best) = sample.best_move else { return Vec::new() };
        let heads = &self.heads;
        let urgency = sample.urgency;
        let weights = sample.moves.iter().zip(units).map(|(it, units)| {
            let by_side = |side: usize| {
                heads.move_threats[urgency][side][usize::from(it.threats[side])]
                    + heads.move_nearness[urgency][side][usize::from(it.nearness[side])]
            };
            dot(units, &heads.move_units[urgency]) + by_side(0) + by_side(1)
        });
        // These begin as the moves' weights, become their chances, and end as the gradients.
        let mut move_gradients: Vec<f32> = weights.collect();
        let top = move_gradients.iter().copied().fold(f32::MIN, f32::max);
        for weight in &mut move_gradients {
            *weight = (*weight - top).exp();
        }
        let total: f32 = move_gradients.iter().sum();
        errors.choices += 1.0;
        errors.surprise += f64::from((total / move_gradients[best].max(1e-9)).ln());
        errors.hits += f64::from(move_gradients[best] == 1.0);

        for (index, (local_gradient, it)) in move_gradients.iter_mut().zip(&sample.moves).enumerate() {
            *local_gradient = MOVE_LOSS_WEIGHT * (*local_gradient / total - f32::from(index == best));
            add(&mut gradient.move_units[urgency], &units[index], *local_gradient);
            for side in 0..2 {
                gradient.move_threats[urgency][side][usize::from(it.threats[side])] += *local_gradient;
                gradient.move_nearness[urgency][side][usize::from(it.nearness[side])] += *local_gradient;
            }
        }
        move_gradients
    }
}
