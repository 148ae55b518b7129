//! The model spends nearly all of its time in this module's loop.

use wide::f32x4;

pub const LANES: usize = 4;

/// Computes weighted sums of runs of `VECTORS * LANES` values. Each term has the start of its run in `starts`, and its
/// weight for each output in `weights`.
///
/// The sums stay in registers, of which 128-bit targets have sixteen.
#[inline]
pub fn weighted_sums<const OUTPUTS: usize, const VECTORS: usize>(
    values: &[f32],
    starts: &[usize],
    weights: &[[f32; OUTPUTS]],
) -> [[[f32; LANES]; VECTORS]; OUTPUTS] {
    let mut sums = [[f32x4::ZERO; VECTORS]; OUTPUTS];
    // This uses plain loops and indices, because with debug assertions on, iterators and `as_chunks` are many times
    // slower.
    let mut term = 0;
    while term < starts.len() {
        let run = &values[starts[term]..][..VECTORS * LANES];
        let weights = &weights[term];
        let mut sum = 0;
        while sum < OUTPUTS * VECTORS {
            let output = sum / VECTORS;
            let vector = sum % VECTORS;
            let at = vector * LANES;
            let lanes = f32x4::from_array([run[at], run[at + 1], run[at + 2], run[at + 3]]);
            sums[output][vector] += lanes * f32x4::splat(weights[output]);
            sum += 1;
        }
        term += 1;
    }
    sums.map(|sums| sums.map(f32x4::to_array))
}

pub fn weighted_sum<const VECTORS: usize>(
    values: &[f32],
    starts: &[usize],
    weights: &[f32],
) -> [[f32; LANES]; VECTORS] {
    weighted_sums::<1, VECTORS>(values, starts, weights.as_chunks().0)[0]
}

pub fn transpose(values: &[f32], rows: usize) -> Vec<f32> {
    (0..values.len()).map(|index| values[index % rows * (values.len() / rows) + index / rows]).collect()
}
