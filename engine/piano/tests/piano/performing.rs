//! These tests run performances on a fake clock.

use std::rc::Rc;

use tessera_core::random::Random;
use tessera_piano::clock::{AudioClock, Offsets, calibrate};
use tessera_piano::{Grade, Hand, Hands, Input, Level, Mode, Ms, Performance, Rerun, Setup, Voice, replay};

use crate::{built_in, level, pitch, score};

const START: f64 = 77_000.25;

/// Starts a performance. Also returns the clock's time at the score's time 0.
fn begun(level: Rc<Level>, mode: Mode, offsets: Offsets) -> (Performance, f64) {
    let mut performance = Performance::new(level, mode, offsets);
    performance.resume(START, 0);
    let origin = START - f64::from(performance.now());
    (performance, origin)
}

/// Runs frames up to a time, and writes each sound as `pitch@time` or `click@time`, with times counted from `origin`.
fn sounds(performance: &mut Performance, origin: f64, from: f64, to: f64) -> String {
    let frames = (0..).map(|frame| from + 16.0 * f64::from(frame)).take_while(|&clock| clock < to);
    let mut sounds: Vec<(f64, Voice)> = frames.flat_map(|clock| performance.advance(clock)).collect();
    sounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let shown = |&(clock, voice): &(f64, Voice)| match voice {
        Voice::Piano { pitch, .. } => format!("{}@{}", pitch.number(), clock - origin),
        Voice::Click { is_strong } => format!("{}@{}", if is_strong { "CLICK" } else { "click" }, clock - origin),
    };
    sounds.iter().map(shown).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_result_is_the_same_at_30_60_and_144_frames_a_second_and_with_frames_dropped() {
    for (seed, (name, level)) in built_in().enumerate().step_by(4) {
        let mut random = Random::new(seed as u64);
        let sloppy = |input: Input| Input { at: input.at + random.below(300) as Ms - 150, ..input };
        let mut keys: Vec<Input> = replay::perfect(&level.chart).into_iter().map(sloppy).collect();
        keys.sort_by_key(|key| key.at);
        let outcome = |frame_ms: f64| {
            let (mut performance, origin) = begun(level.clone(), Mode::Play, Offsets::default());
            let mut keys = keys.iter().peekable();
            let mut clock = START;
            while clock < origin + f64::from(level.chart.span.end) + 2000.0 {
                // The frame comes first, and then the keys that were struck during it.
                clock += frame_ms;
                performance.advance(clock);
                while let Some(key) = keys.next_if(|key| origin + f64::from(key.at) <= clock) {
                    performance.key(origin + f64::from(key.at), key.pitch, key.is_down);
                }
            }
            (performance.judge().summary(), performance.judge().marks.clone(), performance.inputs().to_vec())
        };
        let usual = outcome(1000.0 / 60.0);
        assert!((1000..9000).contains(&usual.0.accuracy), "{name}: {:?}", usual.0);
        for frame_ms in [1000.0 / 30.0, 1000.0 / 144.0, 700.0] {
            assert_eq!(outcome(frame_ms), usual, "{name} at {frame_ms}");
        }
    }
}

#[test]
fn a_count_in_leads_to_the_other_hand_and_the_metronome() {
    let level = Level::new(&score("3/4\nR: 1 | 2 - - |\nL: 0 | 1, - 5, |"), Setup::new(Hands::Right));
    let (mut performance, origin) = begun(Rc::new(level), Mode::Play, Offsets::default());
    performance.has_metronome = true;
    let heard = sounds(&mut performance, origin, START, origin + 100.0);
    assert_eq!(heard, "CLICK@-1500 click@-1000 click@-500 click@0 48@500 CLICK@500 click@1000 55@1500 click@1500");
}

#[test]
fn listening_plays_a_section_at_a_slower_tempo_and_ignores_the_player() {
    let setup = Setup { tempo: 50, bars: Some(1..2), ..Setup::new(Hands::Both) };
    let level = Rc::new(Level::new(&score("R: 1 - - - | 2 - 3 - | 4\nL: 0 0 0 0 | 0 5, - - | 1,"), setup));
    let (mut performance, origin) =
        begun(level.clone(), Mode::Watch(replay::perfect(&level.chart).into()), Offsets::default());
    performance.key(origin + 4500.0, pitch(70), true);
    assert_eq!(sounds(&mut performance, origin, START, origin + 9000.0), "62@4000 55@5000 64@6000");
    assert_eq!(performance.judge().summary().accuracy, 10_000);
    performance.seek(5500);
    assert_eq!((performance.judge().tally.hits(), performance.is_running()), (2, false));
}

#[test]
fn wait_for_me_holds_the_music_until_the_note_is_played() {
    let level = Level::new(&score("R: 1 2 3\nL: 0 5, 6,"), Setup { no_fail: true, ..Setup::new(Hands::Right) });
    let (mut performance, origin) = begun(Rc::new(level), Mode::Wait, Offsets::default());
    performance.key(origin, pitch(60), true);
    assert_eq!(sounds(&mut performance, origin, origin, origin + 9000.0), "");
    performance.key(origin + 9000.0, pitch(61), true);
    assert_eq!((performance.is_waiting(), performance.picture(origin + 9500.0)), (true, 500.0));
    performance.advance(origin + 10_300.0);
    performance.key(origin + 10_000.0, pitch(62), true);
    assert_eq!(sounds(&mut performance, origin, origin + 10_001.0, origin + 12_000.0), "55@10000");
    assert_eq!(performance.judge().tally.grades, [2, 0, 0, 0]);
}

#[test]
fn a_pause_stops_time_and_resuming_counts_in() {
    let (mut performance, origin) = begun(level("R: 1 - 2 3 |\nL: 0 0 0 0 | 1,"), Mode::Play, Offsets::default());
    performance.key(origin, pitch(60), true);
    performance.pause(origin + 600.0);
    performance.key(origin + 610.0, pitch(60), false);
    assert_eq!((performance.advance(origin + 60_000.0), performance.now()), (vec![], 600));
    performance.resume(origin + 60_000.0, 0);
    let later = origin + 60_000.0 - f64::from(performance.now());
    assert_eq!(
        sounds(&mut performance, later, origin + 60_000.0, later + 100.0),
        "CLICK@-1000 click@-500 click@0 click@500"
    );
    assert_eq!(performance.count(), Some(2));
    performance.key(later + 200.0, pitch(70), true);
    performance.key(later + 610.0, pitch(60), true);
    performance.key(later + 1000.0, pitch(62), true);
    assert_eq!((performance.judge().tally.accuracy(), performance.judge().tally.hits()), (10_000, 2));
}

#[test]
fn the_audio_offset_moves_the_judgement_and_the_display_offset_the_picture() {
    let (mut performance, origin) = begun(level("0 1"), Mode::Play, Offsets { audio: 200, display: 30 });
    assert_eq!(performance.picture(origin + 670.0), 500.0);
    performance.key(origin + 700.0, pitch(60), true);
    assert_eq!(
        (performance.judge().marks[0].grade, performance.judge().marks[0].error),
        (Some(Grade::Perfect), Some(0))
    );
}

#[test]
fn a_note_outside_the_keyboard_is_played_on_the_key_of_its_name() {
    let level = level("1 2 3 4 5 6 7 1' 2''");
    let (performance, origin) = begun(level.clone(), Mode::Play, Offsets::default());
    let key_range = level.key_range(Hand::Right).unwrap();
    assert_eq!(key_range.fold(pitch(86)), pitch(74));
    assert_eq!(
        [3000.0, 4000.0].map(|at| performance.pitch_for_key(origin + at, key_range, pitch(74))),
        [pitch(74), pitch(86)]
    );
}

#[test]
fn the_audio_clock_is_followed_through_drift_and_coarse_steps() {
    for (step, tolerance) in [(0.001, 0.2), (2.9, 0.5), (46.0, 4.0)] {
        let mut clock = AudioClock::default();
        let mut random = Random::new(1);
        for frame in 0..18_000 {
            let page = f64::from(frame) * 16.67 + random.below(4000) as f64 / 1000.0;
            let audio = 5000.0 + page * 1.0002;
            assert_eq!(clock.read(page, (audio / step).round() * step), frame == 0);
            assert!(
                frame < 120 || (clock.audio(page) - audio).abs() < tolerance,
                "{step}: {}",
                clock.audio(page) - audio
            );
        }
        assert!(clock.read(400_000.0, 1000.0));
        assert_eq!(clock.audio(400_010.0), 1010.0);
    }
}

#[test]
fn calibration_is_a_trimmed_mean_of_steady_taps() {
    let taps =
        |errors: &[i32]| errors.iter().zip(1..).map(|(error, beat)| f64::from(750 * beat + error)).collect::<Vec<_>>();
    assert_eq!(calibrate(&taps(&[190, 210, 200, 200, -100, 195, 205, 480]), 750.0), Some(200));
    assert_eq!(calibrate(&taps(&[-30, -20, 10, -10, -20, -25, -15, -20]), 750.0), Some(-19));
    assert_eq!(calibrate(&taps(&[0, 0, 0]), 750.0), None);
    assert_eq!(calibrate(&taps(&[0, 400, 100, 300, -150, 200, 50, 350]), 750.0), None);
    assert_eq!(calibrate(&[], 750.0), None);
}

#[test]
fn a_ghost_is_judged_on_its_own_keys_in_silence() {
    let level = level("R: 1 2 3 4 |\nL: 1, - - - |");
    let (mut performance, origin) = begun(level.clone(), Mode::Play, Offsets::default());
    performance.ghost = Some(Rerun::new(level.chart.clone(), replay::perfect(&level.chart).into()));
    assert!(
        sounds(&mut performance, origin, START, origin + 1200.0)
            .split(' ')
            .all(|it| it.to_lowercase().starts_with("click"))
    );
    assert_eq!((performance.ghost.as_ref().unwrap().run.judge().tally.combo, performance.judge().tally.combo), (4, 0));
}

#[test]
fn a_recording_takes_the_place_of_the_notes_that_play_themselves() {
    let with = |setup| Rc::new(Level::new(&score("R: 1 2 3 4 |\nL: 1, - - - |"), setup));
    let has_bass = |has_recording| {
        let (mut performance, origin) = begun(with(Setup::new(Hands::Right)), Mode::Play, Offsets::default());
        performance.has_recording = has_recording;
        sounds(&mut performance, origin, START, origin + 500.0).contains("48@0")
    };
    assert_eq!([false, true].map(has_bass), [true, false]);
    let keeps_time = |(tempo, mode)| {
        begun(with(Setup { tempo, ..Setup::new(Hands::Right) }), mode, Offsets::default()).0.keeps_time()
    };
    assert_eq!([(100, Mode::Play), (90, Mode::Play), (100, Mode::Wait)].map(keeps_time), [true, false, false]);
}
