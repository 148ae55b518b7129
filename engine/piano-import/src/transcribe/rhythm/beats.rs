//! Follows the beat: the sequence of frames that meets the most accents with the least change of pace.

use super::accents::at;

/// How many times longer or shorter than usual a beat may be.
const LEEWAY: f32 = 1.35;
/// The costs, in accents, of the squared logarithm of a beat's length over the last one's, and over the usual one.
const STIFFNESS: f32 = 300.0;
const PULL: f32 = 10.0;
/// What an accent counts between two beats.
const OFFBEAT: f32 = 0.4;

/// The frames of at least two beats, which span the envelope to within a beat. `usual` is a beat's length in frames.
pub fn follow(envelope: &[f32], usual: f32) -> Vec<usize> {
    let lengths: Vec<usize> = ((usual / LEEWAY) as usize..=(usual * LEEWAY) as usize).collect();
    let strays: Vec<f32> = lengths.iter().map(|&length| (length as f32 / usual).ln()).collect();
    let (count, longest) = (lengths.len(), lengths[lengths.len() - 1]);
    let frames = envelope.len().max(3 * longest);
    // Without a toll by the beat, hurrying would pay, as it meets more accents.
    let toll = (1.0 + OFFBEAT) * envelope.iter().sum::<f32>() / frames as f32;

    // For a beat at each frame and of each length: the best total up to it, and the length of the beat before.
    let (mut totals, mut earlier) = (vec![0.0f32; frames * count], vec![0u8; frames * count]);
    for frame in 0..frames {
        for (index, &length) in lengths.iter().enumerate() {
            let back = |share: f32| at(envelope, frame as f32 - share * length as f32);
            let between = back(0.5).max((back(1.0 / 3.0) + back(2.0 / 3.0)) / 2.0);
            let mut total = back(0.0) + OFFBEAT * between - toll - PULL * strays[index].powi(2);
            if let Some(last) = frame.checked_sub(length) {
                let arrivals = totals[last * count..].iter().zip(&strays);
                let (from, best) =
                    best(arrivals.map(|(total, stray)| total - STIFFNESS * (stray - strays[index]).powi(2)));
                (total, earlier[frame * count + index]) = (total + best, from as u8);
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
