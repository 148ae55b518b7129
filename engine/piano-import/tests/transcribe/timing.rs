//! These tests cover the tempo, beats and bars that the transcriber finds.

use tessera_piano::{BEAT, Ms};
use tessera_piano_import::Piece;

use crate::{Stroke, TUNE, ms, play, transcribe};

/// Transcribes music that has a note on each beat, and a bass note through each bar.
fn accompanied(beats: &[Ms], count: usize, pickup: usize) -> Piece {
    let melody = beats.windows(2).zip(TUNE.iter().cycle()).map(|(beat, &number)| (beat[0], number, beat[1] - beat[0]));
    let bars = beats[pickup..].windows(count + 1).step_by(count).zip([48, 43, 45, 41].into_iter().cycle());
    let strokes: Vec<Stroke> = melody.chain(bars.map(|(bar, number)| (bar[0], number, bar[count] - bar[0]))).collect();
    transcribe(&play(&strokes)).unwrap()
}

#[track_caller]
fn assert_on_beats(piece: &Piece, beats: &[Ms], tolerance: Ms) {
    let errors: Vec<Ms> = (0..).zip(&beats[..beats.len() - 1]).map(|(beat, at)| ms(piece, beat * BEAT) - at).collect();
    assert!(errors.iter().all(|error| error.abs() <= tolerance), "{errors:?}");
}

#[test]
fn steady_music_has_one_tempo_and_its_own_bars() {
    for (count, pickup, each, lead_in) in [(4, 0, 600, 2100), (3, 1, 470, 0)] {
        let beats: Vec<Ms> = (0..=4 * count + pickup).map(|beat| lead_in + beat as Ms * each).collect();
        let piece = accompanied(&beats, count as usize, pickup as usize);
        assert_eq!(piece.timeline.tempos().count(), 1);
        assert_on_beats(&piece, &beats, 20);
        assert_eq!((piece.timeline.meter_at(0).count, piece.timeline.within_bar(pickup * BEAT)), (count, 0));
    }
}

#[test]
fn music_that_slows_down_is_followed_with_few_changes() {
    let beats: Vec<Ms> = (0..=20).map(|beat| 200 + 480 * beat + 4 * beat * beat).collect();
    let piece = accompanied(&beats, 4, 0);
    assert_on_beats(&piece, &beats, 65);
    assert!((2..=5).contains(&piece.timeline.tempos().count()), "{:?}", piece.timeline);
}

#[test]
fn the_briefest_music_has_a_timeline() {
    let piece = transcribe(&play(&[(500, 72, 120), (620, 76, 120), (740, 79, 300)])).unwrap();
    assert_eq!(piece.tracks[0].tones.len(), 3);
}
