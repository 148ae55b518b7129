//! These tests run the transcriber on music from the game's own synthesiser.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "wav")]
mod files;
mod hearing;
mod network;
mod refusing;
mod timing;

use std::collections::HashMap;

use tessera_piano::{Ms, Pitch, Tick, synth};
use tessera_piano_import::Piece;
use tessera_piano_import::transcribe::{NoMusic, RATE, Transcriber};

/// A stroke holds when a key goes down, its MIDI number, and how long it is held.
type Stroke = (Ms, i32, Ms);

const TUNE: [i32; 8] = [72, 74, 76, 76, 79, 77, 71, 72];

fn line(from: Ms, each: Ms, numbers: &[i32]) -> Vec<Stroke> {
    (0..).zip(numbers).map(|(index, &number)| (from + index * each, number, each)).collect()
}

fn play_at(rate: u32, strokes: &[Stroke]) -> Vec<f32> {
    const DAMPING_MS: Ms = 40;
    let count = |ms: Ms| ms as usize * rate as usize / 1000;
    let mut samples = vec![0.0; count(strokes.iter().map(|(at, _, length)| at + length).max().unwrap() + 200)];
    let mut sounds = HashMap::new();
    for &(at, number, length) in strokes {
        let sound = sounds.entry(number).or_insert_with(|| synth::note(Pitch::new(number).unwrap()));
        let end = count(length + DAMPING_MS);
        for (index, sample) in samples[count(at)..][..end].iter_mut().enumerate() {
            let place = index as f64 * f64::from(synth::RATE) / f64::from(rate);
            let before = sound[place as usize];
            let after = sound[place as usize + 1];
            let damper = ((end - index) as f32 / count(DAMPING_MS) as f32).min(1.0);
            *sample += 0.2 * damper * (before + (after - before) * place.fract() as f32);
        }
    }
    samples
}

fn play(strokes: &[Stroke]) -> Vec<f32> {
    play_at(RATE, strokes)
}

fn transcribe(samples: &[f32]) -> Result<Piece, NoMusic> {
    let mut transcriber = Transcriber::new();
    transcriber.push(samples);
    transcriber.finish()
}

/// Returns the time of a tick in the recording.
fn ms(piece: &Piece, at: Tick) -> Ms {
    piece.origin_ms.unwrap() + piece.timeline.ms(at, 100)
}

fn track(piece: &Piece, name: &str) -> Vec<Stroke> {
    let tones = &piece.tracks.iter().find(|track| track.name == name).unwrap().tones;
    let stroke = |start, pitch: Pitch, end| (ms(piece, start), pitch.number(), ms(piece, end) - ms(piece, start));
    tones.iter().map(|tone| stroke(tone.start, tone.pitch, tone.end())).collect()
}

#[track_caller]
fn assert_heard(piece: &Piece, name: &str, played: &[Stroke]) {
    let heard = track(piece, name);
    let is_same = |(a, b): (&Stroke, &Stroke)| a.1 == b.1 && (a.0 - b.0).abs() <= 30;
    assert!(heard.len() == played.len() && heard.iter().zip(played).all(is_same), "{name}: {heard:?}");
}
