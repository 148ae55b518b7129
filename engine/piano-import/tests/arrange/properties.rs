//! These tests check what must hold for any piece and any choice.

use std::rc::Rc;

use tessera_core::random::Random;
use tessera_piano::key_range::KeyRange;
use tessera_piano::notation::{read, write};
use tessera_piano::{
    BEAT, Chart, FULL_ACCURACY, Hand, MAX_NOTES, MAX_TICKS, Meter, Run, Score, Setup, StaffPosition, Tempo, Tick,
    Timeline, replay,
};
use tessera_piano_import::arrange::{Choice, Depth, Keyboard, Part, arrange, hands, suggest};
use tessera_piano_import::{Piece, Tone, Track};

use crate::{in_full, notes, piece, tone, track, typed};

const WORDS: [&str; 7] =
    ["", "Bass", "1=D 3/4", " \u{feff}R: 1 2 |\n% 3\u{202e} ", "茉莉花\u{200b}", "by: \0", "\u{85}"];

fn below(random: &mut Random, bound: u32) -> u32 {
    random.below(bound.into()) as u32
}

fn any_timeline(random: &mut Random) -> Timeline {
    let meter = |random: &mut Random| match random.below(4) {
        0 => Meter::new(1 + below(random, 32), 1 << below(random, 6)).unwrap(),
        _ => *random.pick(&[Meter::COMMON, Meter { count: 3, unit: 4 }, Meter { count: 6, unit: 8 }]).unwrap(),
    };
    let tempo = |random: &mut Random| match random.below(10) {
        0 => Tempo::new(*random.pick(&[25_000, 15_000_000]).unwrap()).unwrap(),
        _ => Tempo::new(250_000 + random.below(900_000)).unwrap(),
    };
    let pickup = [0, BEAT, BEAT / 2, below(random, 4 * BEAT)][below(random, 4) as usize];
    let mut timeline = Timeline::new(meter(random), pickup, tempo(random));
    let mut at = 0;
    for _ in 0..random.below(8) {
        at += below(random, 12 * BEAT);
        if random.chance(30) {
            timeline.change_meter(at, meter(random))
        } else {
            timeline.change_tempo(at, tempo(random))
        }
    }
    timeline
}

fn any_track(random: &mut Random) -> Track {
    let grain = *random.pick(&[1, BEAT / 5, BEAT / 4, BEAT / 3, BEAT / 2, BEAT]).unwrap();
    let low = below(random, 100);
    let range = 1 + below(random, 60);
    let span = 1 + below(random, 60 * BEAT / grain);
    let silence = below(random, 3) * 5 * BEAT;
    let tones = (0..=random.below(90)).map(|_| {
        let start = silence + below(random, span) * grain;
        let longest = BEAT << below(random, 6);
        let tone = tone(start, 1 + below(random, longest), (low + below(random, range)) as i32);
        let staff_position =
            random.chance(30).then(|| StaffPosition(tone.pitch.white_key().0 + below(random, 7) as i32 - 3));
        Tone { staff_position, force: below(random, 128) as u8, ..tone }
    });
    let tones = track(tones.collect()).tones;
    let name = random.pick(&WORDS).unwrap().to_string();
    let program = Some(below(random, 128) as u8);
    Track { name, program, hand: random.pick(&Hand::BOTH).copied().filter(|_| random.chance(20)), tones }
}

fn any_piece(random: &mut Random) -> Piece {
    let mut words = || random.pick(&WORDS).unwrap().repeat(1 + 60 * random.below(2) as usize);
    let title = words();
    let credit = words();
    let tracks = (0..=random.below(4)).map(|_| any_track(random)).collect();
    Piece { title, credit, origin_ms: random.chance(20).then_some(70), ..piece(any_timeline(random), tracks) }
}

fn fits(score: &Score, hand: Hand, keyboard: Keyboard) -> bool {
    let pitches = || notes(score, hand).map(|note| note.pitch);
    let key_range = KeyRange::fit(hand, pitches());
    pitches().all(|pitch| match keyboard {
        // A row may start up to two keys lower, so that it starts on a C.
        Keyboard::Phone => key_range.slot(pitch).is_some() && key_range.shown <= [12, 10][hand as usize],
        Keyboard::Computer => key_range.slot(pitch).is_some(),
        Keyboard::Keys25 => (48..=72).contains(&pitch.number()),
        Keyboard::Keys49 => (36..=84).contains(&pitch.number()),
        Keyboard::Keys61 => (36..=96).contains(&pitch.number()),
        Keyboard::Keys88 => (21..=108).contains(&pitch.number()),
    })
}

#[test]
fn any_piece_reads_back_fits_its_keyboard_and_can_be_played_perfectly() {
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let piece = any_piece(&mut random);
        let mut choice = suggest(&piece, *random.pick(&Keyboard::ALL).unwrap());
        assert!(choice.parts.len() == piece.tracks.len() && choice.sharps.abs() <= 7, "seed {seed}");
        choice.depth = *random.pick(&Depth::ALL).unwrap();
        if random.chance(50) {
            choice.parts.fill_with(|| *random.pick(&Part::ALL[1..]).unwrap());
            choice.sharps = below(&mut random, 15) as i32 - 7;
        }
        let arrangement = arrange(&piece, &choice).unwrap();
        let score = &arrangement.score;
        let text = write(&arrangement.score);
        assert_eq!(read(&text).as_ref(), Ok(score), "seed {seed}\n{text}");
        assert_eq!(score.key.sharps(), choice.sharps, "seed {seed}");
        assert!(Hand::BOTH.into_iter().all(|hand| fits(score, hand, choice.keyboard)), "seed {seed}\n{text}");

        let chosen = piece.tracks.iter().zip(&choice.parts).filter(|it| *it.1 != Part::Off);
        let chosen: usize = chosen.map(|it| it.0.tones.len()).sum();
        assert_eq!(score.notes.len() + arrangement.left_out, chosen, "seed {seed}");
        assert!(hands(&piece).iter().map(Vec::len).eq(piece.tracks.iter().map(|it| it.tones.len())), "seed {seed}");
        for way in score.hand_choices() {
            let chart = Rc::new(Chart::new(score, Setup::new(way)));
            let summary = Run::of(chart.clone(), &replay::perfect(&chart)).judge().summary();
            assert_eq!(summary.accuracy, FULL_ACCURACY, "seed {seed} {way:?}\n{text}");
        }
    }
}

#[test]
fn a_choice_of_the_wrong_length_or_range_is_made_the_best_of() {
    let piece = typed("R: 1 2 3 4\nL: 1, - - -");
    let with = |parts: &[Part], sharps| {
        let choice = Choice { parts: parts.into(), sharps, ..suggest(&piece, Keyboard::Phone) };
        arrange(&piece, &choice).map(|it| (it.score.notes.len(), it.score.key.sharps()))
    };
    assert_eq!(with(&[], 0), None);
    assert_eq!(with(&[Part::Off, Part::Off, Part::Both], 0), None);
    assert_eq!(with(&[Part::Right], i32::MAX), Some((4, 7)));
    assert_eq!(with(&[Part::Left, Part::Right, Part::Both], i32::MIN), Some((5, -7)));
}

#[test]
fn a_piece_that_breaks_its_promises_does_no_harm() {
    let wild = Tone { staff_position: Some(StaffPosition(i32::MAX)), ..tone(BEAT, Tick::MAX, 127) };
    let tones = vec![tone(Tick::MAX, Tick::MAX, 60), wild, tone(0, 0, 0)];
    let tracks = vec![Track::default(), Track { tones, ..Track::default() }];
    let piece = Piece { sharps: Some(i32::MIN), ..piece(Score::default().timeline, tracks) };
    assert_eq!(hands(&piece)[1].len(), 3);
    let choice = Choice { parts: vec![Part::Both; 2], ..suggest(&piece, Keyboard::Keys25) };
    let arrangement = arrange(&piece, &choice).unwrap();
    assert_eq!((read(&write(&arrangement.score)), arrangement.left_out), (Ok(arrangement.score), 1));

    let empty = Piece { tracks: Vec::new(), ..piece };
    assert_eq!(arrange(&empty, &suggest(&empty, Keyboard::Phone)), None);
}

#[test]
fn the_most_notes_are_arranged_in_a_row_and_all_at_once() {
    for step in [BEAT / 2, 0] {
        let tones = (0..MAX_NOTES as u32).map(|index| tone(index / 2 * step, BEAT / 2, 48 + (index * 17 % 36) as i32));
        let arrangement = in_full(&piece(Score::default().timeline, vec![track(tones.collect())]));
        assert_eq!(arrangement.left_out < MAX_NOTES / 4, step > 0);
    }
}

#[test]
fn what_the_notation_cannot_hold_is_cut_from_the_end() {
    let timeline = Timeline::new(Meter { count: 1, unit: 4 }, 0, Tempo::USUAL);
    let arrangement = in_full(&piece(timeline, vec![track(vec![tone(0, BEAT, 60), tone(MAX_TICKS - BEAT, BEAT, 62)])]));
    assert_eq!((arrangement.score.bars(), arrangement.left_out), (MAX_NOTES as u32, 1));
}
