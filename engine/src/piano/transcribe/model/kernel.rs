//! The one loop that nearly all of the model's time is spent in.

use wide::f32x4;

pub const LANES: usize = 4;

/// Adds up runs of `VECTORS * LANES` values. Each term is where its run starts, and its weight in each output.
///
/// The sums stay in registers, of which 128-bit targets have sixteen.
#[inline]
pub fn weighted_sums<const OUTPUTS: usize, const VECTORS: usize>(
    values: &[f32],
    starts: &[usize],
    weights: &[[f32; OUTPUTS]],
) -> [[[f32; LANES]; VECTORS]; OUTPUTS] {
    let mut sums = [[f32x4::ZERO; VECTORS]; OUTPUTS];
    // With the last start known, a run needs one bounds check instead of two.
    let last = values.len().checked_sub(VECTORS * LANES).expect("there is a run");
    for (&start, weights) in starts.iter().zip(weights) {
        assert!(start <= last);
        let run = values[start..][..VECTORS * LANES].as_chunks::<LANES>().0;
        for output in 0..OUTPUTS {
            let weight = f32x4::splat(weights[output]);
            for index in 0..VECTORS {
                sums[output][index] += f32x4::from_array(run[index]) * weight;
            }
        }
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
