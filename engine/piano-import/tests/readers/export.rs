//! A score that is written as MIDI reads back the same.

use tessera_core::random::Random;
use tessera_piano::{BEAT, Hand, MAX_TICKS, Meter, Pitch, Score, Tempo, Tick, Timeline, campaign, notation};
use tessera_piano_import::readers::write_midi;

use crate::read;

fn check(score: &Score) {
    let piece = read(write_midi(score)).unwrap();
    let mut found = Vec::new();
    for track in &piece.tracks {
        found.extend(track.tones.iter().map(|tone| (tone.start, track.hand.unwrap(), tone.pitch, tone.length)));
    }
    found.sort_unstable();
    let written: Vec<_> = score.notes.iter().map(|note| (note.start, note.hand, note.pitch, note.length)).collect();
    assert_eq!(found, written, "{}", score.title);
    assert_eq!((&piece.title, &piece.credit, piece.sharps), (&score.title, &score.credit, Some(score.key.sharps())));
    for note in &score.notes {
        let place = |timeline: &Timeline| (timeline.ms(note.end(), 100), timeline.within_bar(note.start));
        assert_eq!(place(&piece.timeline), place(&score.timeline), "{}", score.title);
    }
    assert_eq!(piece.warnings, []);
}

#[test]
fn the_built_in_songs_come_back() {
    for song in campaign::SONGS {
        check(&notation::read(song.text).unwrap());
    }
}

#[test]
fn random_scores_come_back() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let mut below = |bound: Tick| random.below(bound.into()) as Tick;
        let timeline = Timeline::new(Meter::new(2 + below(6), 4).unwrap(), below(6) * BEAT / 3, Tempo::USUAL);
        let mut score = Score { title: format!("种子 {seed}"), timeline, ..Score::default() };
        for bar in 2..6 {
            let at = score.timeline.bar_start(bar);
            score.timeline.change_meter(at, Meter::new(1 + below(12), 2 << below(3)).unwrap());
            score.timeline.change_tempo(at + below(BEAT / 2), Tempo::new((25_000 + below(2_000_000)).into()).unwrap());
        }
        for _ in 0..60 {
            let pitch = Pitch::nearest(58 + below(5) as i32);
            let hand = Hand::BOTH[below(2) as usize];
            score.notes.push(score.note(below(90) * BEAT / 3, 1 + below(3 * BEAT), pitch, hand));
        }
        score.normalise();
        check(&score);
    }
}

#[test]
fn a_rest_may_be_longer_than_midi_can_say() {
    let mut score = Score::default();
    score.add(score.note(MAX_TICKS - BEAT, BEAT, Pitch::MIDDLE_C, Hand::Left));
    check(&score);
}
