//! This module synthesises a piano without samples. It models stiff strings in slightly mistuned pairs, a hammer and a
//! small room.

use std::f64::consts::{PI, TAU};

use tessera_core::random::Random;

use super::pitch::Pitch;

pub const RATE: u32 = 32_000;
const PARTIALS: u32 = 20;
const HIGHEST_HZ: f64 = 9_000.0;
/// The hammer strikes at this fraction of the string's length. The partials that have a node there are weak.
const HAMMER_POSITION: f64 = 0.118;
const ATTACK_S: f64 = 0.002;
const BLOCK_SAMPLES: usize = 256;
const INAUDIBLE: f32 = 1e-4;

/// This is one decaying sine wave. It is computed as a point that turns and shrinks at each sample.
#[derive(Clone, Copy)]
struct DecayingSine {
    point: [f32; 2],
    turn: [f32; 2],
}

impl DecayingSine {
    fn new(hertz: f64, level: f64, decay_s: f64) -> Self {
        let angle = TAU * hertz / f64::from(RATE);
        let shrink = (-1.0 / (decay_s * f64::from(RATE))).exp();
        Self { point: [level as f32, 0.0], turn: [angle.cos(), angle.sin()].map(|part| (part * shrink) as f32) }
    }

    fn next(&mut self) -> f32 {
        let [x, y] = self.point;
        let [cos, sin] = self.turn;
        self.point = [x * cos - y * sin, x * sin + y * cos];
        y
    }
}

fn sines(pitch: Pitch) -> Vec<DecayingSine> {
    let root = pitch.hertz();
    let stiffness = (3e-4 * (root / 262.0).powf(1.2)).clamp(1e-4, 0.01);
    let ring_s = 3.4 * (262.0 / root).powf(0.6);
    let partial = |number: u32| {
        let number = f64::from(number);
        let hertz = number * root * ((1.0 + stiffness * number * number) / (1.0 + stiffness)).sqrt();
        // The hammer's felt damps the highest partials, and the soundboard radiates little of the lowest.
        let gain = (-hertz / (1900.0 + root)).exp() * hertz / (hertz + 130.0);
        let level = (0.15 + (PI * HAMMER_POSITION * number).sin().abs()) / number.powf(1.25) * gain;
        let decay_s = ring_s / (0.9 + 0.1 * number + (hertz / 2400.0).powi(2));
        // A note's strings first move together and fade quickly, and then ring on against each other.
        let strings = [
            DecayingSine::new(hertz, 0.68 * level, decay_s / 5.5),
            DecayingSine::new(hertz * 1.0005, 0.32 * level, decay_s),
        ];
        (hertz < HIGHEST_HZ || number == 1.0).then_some(strings)
    };
    let knock =
        [(92.0, 0.012), (171.0, 0.010), (318.0, 0.006)].map(|(hertz, level)| DecayingSine::new(hertz, level, 0.03));
    (1..=PARTIALS).map_while(partial).flatten().chain(knock).collect()
}

fn noise(random: &mut Random) -> f32 {
    random.below(2001) as f32 / 1000.0 - 1.0
}

/// Returns the samples of a note that is held until it dies away. Their peak is 1.
pub fn note(pitch: Pitch) -> Vec<f32> {
    let seconds = (4.5 * (262.0 / pitch.hertz()).powf(0.4)).clamp(1.2, 5.5);
    let mut sines = sines(pitch);
    let mut samples = vec![0.0f32; (seconds * f64::from(RATE)) as usize];
    for block in samples.chunks_mut(BLOCK_SAMPLES) {
        for sample in block {
            *sample = sines.iter_mut().map(DecayingSine::next).sum();
        }
        sines.retain(|sine| sine.point[0].abs() + sine.point[1].abs() > INAUDIBLE);
    }
    let mut random = Random::new(pitch.index() as u64);
    let mut hammer_noise = 0.0;
    let length = samples.len() as f32;
    for (index, sample) in samples.iter_mut().take(RATE as usize / 20).enumerate() {
        hammer_noise += 0.2 * (noise(&mut random) - hammer_noise);
        *sample += 0.05 * hammer_noise * (-(index as f32) / (0.008 * RATE as f32)).exp();
    }
    let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
    for (index, sample) in samples.iter_mut().enumerate() {
        let rise = index as f32 / (ATTACK_S as f32 * RATE as f32);
        let fall = 3.0 * (1.0 - index as f32 / length);
        *sample *= rise.min(fall).min(1.0) / peak;
    }
    samples
}

/// Returns the samples of a metronome's click, which sounds like a woodblock.
pub fn click(is_strong: bool) -> Vec<f32> {
    let hertz = if is_strong { 1570.0 } else { 1180.0 };
    let mut sines = [DecayingSine::new(hertz, 0.7, 0.012), DecayingSine::new(hertz * 2.31, 0.3, 0.005)];
    (0..RATE / 10).map(|_| sines.iter_mut().map(DecayingSine::next).sum()).collect()
}

/// Returns the impulse response of a small hall for one ear, without the direct sound. Its energy is 1.
pub fn room(rate: u32, ear: u64) -> Vec<f32> {
    let mut random = Random::new(ear);
    let mut filtered_noise = 0.0;
    let echo = |index: u32| {
        let seconds = index as f32 / rate as f32;
        filtered_noise += 0.5 * (-2.0 * seconds).exp() * (noise(&mut random) - filtered_noise);
        if seconds < 0.015 { 0.0 } else { filtered_noise * (-5.0 * seconds).exp() }
    };
    let echoes: Vec<f32> = (0..rate).map(echo).collect();
    let size = echoes.iter().map(|echo| echo * echo).sum::<f32>().sqrt();
    echoes.into_iter().map(|echo| echo / size).collect()
}
