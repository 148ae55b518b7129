//! This module follows the beat. It finds the sequence of frames that meets the most accents with the least change of
//! pace.

use super::accents::interpolate;

/// A beat may be this many times longer or shorter than usual.
const MAX_LENGTH_RATIO: f32 = 1.35;
/// A beat pays for the squared logarithm of its length over the previous beat's, and over the usual length. These are
/// the two prices, in accents.
const TEMPO_CHANGE_COST: f32 = 300.0;
const UNUSUAL_TEMPO_COST: f32 = 10.0;
/// An accent between two beats counts this much.
const OFFBEAT_WEIGHT: f32 = 0.4;

/// Returns the frames of at least two beats, which span the envelope to within a beat. `usual` is a beat's length in
/// frames.
pub fn follow(envelope: &[f32], usual: f32) -> Vec<usize> {
    let lengths: Vec<usize> = ((usual / MAX_LENGTH_RATIO) as usize..=(usual * MAX_LENGTH_RATIO) as usize).collect();
    let log_ratios: Vec<f32> = lengths.iter().map(|&length| (length as f32 / usual).ln()).collect();
    let count = lengths.len();
    let longest = lengths[lengths.len() - 1];
    let frames = envelope.len().max(3 * longest);
    // Each beat has a fixed cost. Without it a faster tempo would always win, because it meets more accents.
    let beat_cost = (1.0 + OFFBEAT_WEIGHT) * envelope.iter().sum::<f32>() / frames as f32;

    // For a beat at each frame and of each length, the tables hold the best total so far and the previous beat's
    // length.
    let mut totals = vec![0.0f32; frames * count];
    let mut earlier = vec![0u8; frames * count];
    for frame in 0..frames {
        for (index, &length) in lengths.iter().enumerate() {
            let back = |share: f32| interpolate(envelope, frame as f32 - share * length as f32);
            let between = back(0.5).max((back(1.0 / 3.0) + back(2.0 / 3.0)) / 2.0);
            let mut total =
                back(0.0) + OFFBEAT_WEIGHT * between - beat_cost - UNUSUAL_TEMPO_COST * log_ratios[index].powi(2);
            if let Some(last) = frame.checked_sub(length) {
                let arrivals = totals[last * count..].iter().zip(&log_ratios);
                let (from, best) = best(
                    arrivals
                        .map(|(total, log_ratio)| total - TEMPO_CHANGE_COST * (log_ratio - log_ratios[index]).powi(2)),
                );
                total += best;
                earlier[frame * count + index] = from as u8;
            }
            totals[frame * count + index] = total;
        }
    }

    let ending = (frames - usual as usize) * count;
    let state = ending + best(totals[ending..].iter().copied()).0;
    let before = |&state: &usize| {
        Some((state / count).checked_sub(lengths[state % count])? * count + usize::from(earlier[state]))
    };
    let mut beats: Vec<usize> = std::iter::successors(Some(state), before).map(|state| state / count).collect();
    beats.reverse();
    beats
}

fn best(values: impl Iterator<Item = f32>) -> (usize, f32) {
    values.enumerate().fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}
