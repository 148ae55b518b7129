//! These tests cover quantising, finding beats, and staying in step with the piece.

use tessera_core::random::Random;
use tessera_piano::notation::write;
use tessera_piano::{BEAT, Hand, Ms, Tempo, Tick};
use tessera_piano_import::Piece;
use tessera_piano_import::arrange::Arrangement;

use crate::{as_piece, in_full, music, notes, song, tone, typed};

const RHYTHMS: &str = "1 2_ 3_ (3: 4 5 6)_ 5 | 4__ 3__ 2__ 1__ 2_. 3__ 5 0 | 1'. 7_ 6 5 | 1 - - - |";

/// Imitates a player: each note starts up to 20 ms off, and is released a little early or late.
fn played(mut piece: Piece, seed: u64, tick: impl Fn(Tick) -> Tick) -> Piece {
    let mut random = Random::new(seed);
    for tone in piece.tracks.iter_mut().flat_map(|track| &mut track.tones) {
        tone.length = (tick(tone.end()) - tick(tone.start)) * (80 + random.below(25) as Tick) / 100;
        tone.start = (tick(tone.start) + random.below(270) as Tick).saturating_sub(135);
    }
    piece
}

/// Returns the largest distance between a note of the arranged melody and the same note in the piece.
fn stray_ms(piece: &Piece, Arrangement { score, start_ms, .. }: &Arrangement) -> Ms {
    let times = notes(score, Hand::Right).map(|note| start_ms + score.timeline.ms(note.start, 100));
    assert_eq!(notes(score, Hand::Right).count(), piece.tracks[0].tones.len());
    times.zip(&piece.tracks[0].tones).map(|(ms, tone)| (ms - piece.timeline.ms(tone.start, 100)).abs()).max().unwrap()
}

#[test]
fn written_rhythms_stay_as_they_are() {
    for text in
        [RHYTHMS, "1_ 0_ 2 (3: 1 2 3) | 1___ 2___ 3___ 4___ 5_ 6 0 0 |", "5 | 1 - - - | {3/4} {tempo 90} 1 2 3 |"]
    {
        assert_eq!(music(&in_full(&typed(text)).score), text);
    }
    assert_eq!(music(&in_full(&typed("6/8\n1 2_ 3_. 4__ 5_ | 6. 0 0_ |")).score), "1 2_ 3_. 4__ 5_ | 6. 0. |");
}

#[test]
fn playing_to_a_click_is_written_as_it_was_meant() {
    for seed in 0..20 {
        assert_eq!(music(&in_full(&played(typed(RHYTHMS), seed, |at| at)).score), RHYTHMS, "seed {seed}");
    }
}

#[test]
fn playing_without_a_click_gets_its_own_beats_and_bars() {
    let written = song("minuet-in-g");
    for seed in 0..5 {
        // The playing has about 104 beats a minute and sways by 6 %, in a file that says 120.
        let sway = |at: Tick| (9000.0 + 1.15 * f64::from(at) + 4000.0 * (f64::from(at) / 60_000.0).sin()) as Tick;
        let piece = played(Piece { timeline: typed("1").timeline, ..as_piece(&written) }, seed, sway);
        let arrangement = in_full(&piece);
        let score = &arrangement.score;
        let starts = |score| notes(score, Hand::Right).map(|note| note.start).collect::<Vec<_>>();
        assert_eq!(starts(score), starts(&written), "seed {seed}\n{}", write(score));
        assert_eq!((score.timeline.meter_at(0).count, score.timeline.within_bar(0)), (3, 0));
        assert!(stray_ms(&piece, &arrangement) <= 100 && score.timeline.tempos().count() < score.bars() as usize / 2);
    }
}

#[test]
fn silent_bars_at_the_start_are_cut() {
    let piece = typed("0 0 0 0 | {tempo 60} 0 0 0 0 | {3/4} 0 1 2 | {tempo 80} 3 - - |");
    let arrangement = in_full(&piece);
    assert!(write(&arrangement.score).starts_with("1=C 3/4 tempo=60\n"));
    assert_eq!((arrangement.start_ms, stray_ms(&piece, &arrangement)), (6000, 0));
}

#[test]
fn a_recording_stays_in_step_with_few_tempo_marks() {
    let mut piece = Piece { origin_ms: Some(300), ..typed(&"1 2 3 5 |".repeat(200)) };
    let mut random = Random::new(1);
    for beat in 0..800 {
        piece.timeline.change_tempo(beat * BEAT, Tempo::new(610_000 + random.below(20_000)).unwrap());
    }
    let arrangement = in_full(&piece);
    assert!(stray_ms(&piece, &arrangement) <= 21);
    assert!(arrangement.score.timeline.tempos().count() < 50);
}

#[test]
fn a_tempo_that_a_file_has_rounded_down_is_written_whole() {
    let mut piece = typed(RHYTHMS);
    piece.timeline.change_tempo(0, Tempo::new(545_454).unwrap());
    assert!(write(&in_full(&piece).score).starts_with("1=C 4/4 tempo=110\n"));
}

#[test]
fn a_grace_note_does_not_become_a_clash() {
    let mut piece = typed("1 3 5 - |");
    piece.tracks[0].tones.insert(1, tone(BEAT - 250, 250, 63));
    piece.origin_ms = Some(0);
    assert_eq!(music(&in_full(&piece).score), "1 3 5 - |");
}
