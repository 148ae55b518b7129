//! The evaluation in floating point, with its gradient.

use tessera_gomoku::search::weights::{HIDDEN, Heads, LANES, POOL_SCALE};

use super::sample::Sample;

/// How much the choice of move counts beside the value.
const MOVE_SHARE: f32 = 0.15;

pub type Lanes = [f32; LANES];

#[derive(Clone)]
pub struct Network {
    /// For each pattern, the mover's view and then the opponent's.
    pub rows: Vec<Lanes>,
    pub heads: Heads,
}

/// Sums over samples.
#[derive(Clone, Copy, Default)]
pub struct Errors {
    pub samples: f64,
    /// The square of the difference in expectation.
    pub value: f64,
    pub choices: f64,
    pub surprise: f64,
    pub hits: f64,
}

pub fn add<const N: usize>(sum: &mut [f32; N], values: &[f32; N], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// In eight running sums, which the compiler can keep in vectors.
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut parts = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        parts = std::array::from_fn(|at| parts[at] + one[at] * other[at]);
    }
    parts.iter().sum()
}

fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

impl Network {
    /// Adds a sample's errors to `errors`, and the gradient of its loss to `slope`.
    pub fn study(&self, sample: &Sample, slope: &mut Self, errors: &mut Errors) {
        let units = |patterns: &[u16; 4]| -> Lanes {
            let [a, b, c, d] = patterns.map(|pattern| &self.rows[usize::from(pattern)]);
            std::array::from_fn(|lane| positive(a[lane] + b[lane] + c[lane] + d[lane]))
        };
        let units: Vec<Lanes> = sample.patterns.iter().map(units).collect();
        let by_value = self.study_value(sample, &units, &mut slope.heads, errors);
        let by_choice = self.study_choice(sample, &units, &mut slope.heads, errors);
        for (index, (patterns, units)) in sample.patterns.iter().zip(&units).enumerate() {
            let mut pull = by_value;
            by_choice.get(index).inspect(|&&it| add(&mut pull, &self.heads.move_units[sample.urgency], it));
            let pull: Lanes = std::array::from_fn(|lane| if units[lane] > 0.0 { pull[lane] } else { 0.0 });
            patterns.iter().for_each(|&pattern| add(&mut slope.rows[usize::from(pattern)], &pull, 1.0));
        }
    }

    /// Returns the gradient for each point's units, which is the same for all.
    fn study_value(&self, sample: &Sample, units: &[Lanes], slope: &mut Heads, errors: &mut Errors) -> Lanes {
        let (heads, mut inputs, mut hidden) = (&self.heads, [0.0; LANES], [0.0; HIDDEN]);
        units.iter().for_each(|units| add(&mut inputs, units, POOL_SCALE));
        (0..2).for_each(|side| add(&mut hidden, &heads.by_best[side][sample.best_threats[side]], 1.0));
        heads.hidden.iter().zip(inputs).for_each(|(weights, input)| add(&mut hidden, weights, input));
        let hidden = hidden.map(positive);
        let miss = 1.0 / (1.0 + (-dot(&hidden, &heads.value)).exp()) - sample.value;
        (errors.samples, errors.value) = (errors.samples + 1.0, errors.value + f64::from(miss * miss));

        add(&mut slope.value, &hidden, miss);
        let pull: [f32; HIDDEN] = std::array::from_fn(|at| if hidden[at] > 0.0 { miss * heads.value[at] } else { 0.0 });
        (0..2).for_each(|side| add(&mut slope.by_best[side][sample.best_threats[side]], &pull, 1.0));
        slope.hidden.iter_mut().zip(inputs).for_each(|(slope, input)| add(slope, &pull, input));
        std::array::from_fn(|lane| POOL_SCALE * dot(&heads.hidden[lane], &pull))
    }

    /// Returns the gradient for each move's weight.
    fn study_choice(&self, sample: &Sample, units: &[Lanes], slope: &mut Heads, errors: &mut Errors) -> Vec<f32> {
        let (Some(best), heads, urgency) = (sample.best_move, &self.heads, sample.urgency) else { return Vec::new() };
        let weights = sample.moves.iter().zip(units).map(|(it, units)| {
            let by_side = |side: usize| {
                heads.move_threats[urgency][side][usize::from(it.threats[side])]
                    + heads.move_nearness[urgency][side][usize::from(it.nearness[side])]
            };
            dot(units, &heads.move_units[urgency]) + by_side(0) + by_side(1)
        });
        let mut pulls: Vec<f32> = weights.collect();
        let top = pulls.iter().copied().fold(f32::MIN, f32::max);
        pulls.iter_mut().for_each(|it| *it = (*it - top).exp());
        let total: f32 = pulls.iter().sum();
        errors.choices += 1.0;
        errors.surprise += f64::from((total / pulls[best].max(1e-9)).ln());
        errors.hits += f64::from(pulls[best] == 1.0);

        for (index, (pull, it)) in pulls.iter_mut().zip(&sample.moves).enumerate() {
            *pull = MOVE_SHARE * (*pull / total - f32::from(index == best));
            add(&mut slope.move_units[urgency], &units[index], *pull);
            for side in 0..2 {
                slope.move_threats[urgency][side][usize::from(it.threats[side])] += *pull;
                slope.move_nearness[urgency][side][usize::from(it.nearness[side])] += *pull;
            }
        }
        pulls
    }
}
