//! These tests damage good files at random, from fixed seeds. `TESSERA_FUZZ` sets the number of rounds.

use tessera_core::random::Random;
use tessera_piano::{MAX_MS, MAX_NOTES, MAX_TICKS, campaign, notation};
use tessera_piano_import::readers::{Warning, write_midi};

use crate::samples::{DUET, meta, midi_in, score_with_signs, tune, zip};
use crate::{SCALE, pitches, read};

const NUMBERS: [&str; 10] = ["0", "-1", "1e308", "NaN", "inf", "4294967295", "1e-300", "127", "-128", "399999"];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TESSERA_FUZZ").map_or(2000, |rounds| rounds.parse().unwrap())
}

fn check(file: &[u8], seed: u64) {
    let Ok(piece) = std::panic::catch_unwind(|| read(file)).unwrap_or_else(|_| panic!("seed {seed}")) else { return };
    assert!((1..=MAX_NOTES).contains(&piece.tracks.iter().map(|track| track.tones.len()).sum()), "seed {seed}");
    assert!(!piece.title.contains(char::is_control), "seed {seed}");
    assert!(piece.timeline.meters().is_sorted_by_key(|change| change.0), "seed {seed}");
    for track in &piece.tracks {
        assert!(!track.tones.is_empty() && track.tones.is_sorted(), "seed {seed}");
        for tone in &track.tones {
            let is_within = tone.end() <= MAX_TICKS && piece.timeline.ms(tone.end(), 100) <= MAX_MS;
            assert!(is_within && tone.length > 0 && tone.force < 128, "seed {seed}");
        }
    }
}

#[test]
fn damaged_bytes_give_a_sound_piece_or_a_refusal() {
    let track = [meta(0x58, &[3, 2, 0, 0]), meta(0x51, &[7, 0, 0]), tune(0, &SCALE), meta(0x58, &[6, 3])].concat();
    let files = [
        write_midi(&notation::read(campaign::SONGS[0].text).unwrap()),
        midi_in(2, [0xe7, 40], &[&track, &track]),
        midi_in(1, [0, 1], &[&track, &track]),
        zip(&[("a.xml", DUET.as_bytes())]),
        DUET.into(),
    ];
    for seed in seeds() {
        let mut random = Random::new(seed);
        for mut file in files.clone() {
            for _ in 0..=random.below(4) {
                let [at, from] = [(); 2].map(|()| random.below(file.len() as u64) as usize);
                match random.below(4) {
                    0 => file[at] = random.next_u64() as u8,
                    1 => file[at] = *random.pick(&[0, 0x7f, 0x80, 0xf0, 0xff]).unwrap(),
                    2 => drop(file.remove(at)),
                    _ => drop(file.splice(at..at, file[from..file.len().min(from + 40)].to_vec())),
                }
            }
            check(&file, seed);
        }
    }
}

#[test]
fn wild_numbers_give_a_sound_piece_or_a_refusal() {
    for seed in seeds() {
        let mut random = Random::new(seed);
        let mut spoil = |word: &str| match word.split_at(word.len().saturating_sub(1)) {
            (number, end) if number.parse::<i32>().is_ok() && random.chance(6) => {
                format!("{}{end}", random.pick(&NUMBERS).unwrap())
            }
            _ => word.into(),
        };
        check(DUET.trim_end().split_inclusive(['<', '>', '"']).map(&mut spoil).collect::<String>().as_bytes(), seed);
    }
}

#[test]
fn every_note_is_played_whatever_its_signs_or_else_a_warning_says_so() {
    let signs = "|: :| :|3 :|again :|! !|: >|: [1 [2 [1,3 [31 [\" ] ||! |. segno coda Fine D.C. D.S.alCoda To_Coda \
                 Trio M.D.C. segno='a' dalsegno='a' tocoda='a' coda='a' fine='1' dacapo='yes'_time-only='1,2' \
                 tocoda='a'_time-only='1' fine='yes'_time-only='2'";
    for seed in seeds() {
        let mut random = Random::new(seed);
        let mut some_signs = || signs.split(' ').filter(|_| random.chance(3)).collect::<Vec<_>>().join(" ");
        let bars = [("C2", "D2"), ("E", ""), ("F3", "G1"), ("A", ""), ("B", "")]
            .map(|(first, second)| format!("{} {first} {} {second} {}", some_signs(), some_signs(), some_signs()));
        let piece = read(score_with_signs(&bars.join(" / "))).unwrap_or_else(|error| panic!("{bars:?}: {error}"));
        let is_whole = SCALE[..7].iter().all(|pitch| pitches(&piece).contains(pitch));
        assert!(is_whole || piece.warnings.iter().any(|it| matches!(it, Warning::SkippedBar { .. })), "{bars:?}");
    }
}
