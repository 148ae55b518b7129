//! These tests cover which notes are heard, and which parts they are given to.

use tessera_core::random::Random;
use tessera_piano::Hand;
use tessera_piano_import::transcribe::Transcriber;

use crate::{TUNE, assert_heard, line, play, track, transcribe};

#[test]
fn a_tune_is_heard_note_for_note_from_its_first_sample() {
    let tune = line(0, 400, &TUNE);
    let piece = transcribe(&play(&tune)).unwrap();
    assert_heard(&piece, "Melody", &tune);
    assert_eq!(piece.tracks.len(), 1);
    let heard = track(&piece, "Melody");
    assert!(heard.iter().all(|stroke| (300..=450).contains(&stroke.2)), "{heard:?}");
}

#[test]
fn melody_bass_and_harmony_are_told_apart() {
    let melody = line(300, 800, &[76, 77, 74, 72]);
    let harmony = line(700, 400, &[64]).into_iter().chain(line(1500, 400, &[62])).collect::<Vec<_>>();
    let bass = line(300, 800, &[48, 50, 43, 45]);
    let piece = transcribe(&play(&[&melody[..], &harmony, &bass].concat())).unwrap();
    let tracks: Vec<_> = piece.tracks.iter().map(|track| (track.name.as_str(), track.hand)).collect();
    assert_eq!(tracks, [("Melody", Some(Hand::Right)), ("Bass", Some(Hand::Left)), ("Harmony", None)]);
    assert_heard(&piece, "Melody", &melody);
    assert_heard(&piece, "Bass", &bass);
    assert_heard(&piece, "Harmony", &harmony);
}

#[test]
fn the_size_of_the_pieces_makes_no_difference() {
    let samples = play(&line(100, 250, &TUNE));
    let mut transcriber = Transcriber::new();
    let mut random = Random::new(1);
    let mut rest = &samples[..];
    while !rest.is_empty() {
        let size = *random.pick(&[0, 1, 255, 4096]).unwrap();
        transcriber.push(rest.split_off(..rest.len().min(size)).unwrap());
    }
    assert_eq!(transcriber.finish().unwrap(), transcribe(&samples).unwrap());
}

#[test]
fn quiet_clipped_and_damaged_music_is_still_heard() {
    let tune = line(100, 300, &TUNE);
    let changes: [fn(usize, f32) -> f32; 4] = [
        |_, sample| sample / 300.0,
        |_, sample| (sample * 8.0).clamp(-1.0, 1.0),
        |_, sample| sample + 0.05,
        |index, sample| if index % 9001 == 0 { [f32::NAN, f32::INFINITY][index % 2] } else { sample },
    ];
    let samples = play(&tune);
    for change in changes {
        let changed: Vec<f32> = samples.iter().enumerate().map(|(index, &sample)| change(index, sample)).collect();
        assert_heard(&transcribe(&changed).unwrap(), "Melody", &tune);
    }
}
