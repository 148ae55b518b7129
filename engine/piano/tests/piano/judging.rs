//! These tests cover how keys are graded, and what a performance adds up to.

use std::rc::Rc;

use tessera_core::random::Random;
use tessera_piano::report::Report;
use tessera_piano::{Chart, Ending, Event, FULL_HEALTH, Grade, Hands, Input, Judge, Ms, Run, Setup, replay};

use crate::{built_in, level, pitch, score, strokes};

fn judged(music: &str, played: &[(Ms, i32, Ms)]) -> Judge {
    let chart = Chart::new(&score(music), Setup { no_fail: true, ..Setup::new(Hands::Both) });
    Run::of(Rc::new(chart), &strokes(played)).judge().clone()
}

#[test]
fn a_perfect_performance_of_every_song_scores_100_percent() {
    for (name, level) in built_in() {
        let run = Run::of(level.chart.clone(), &replay::perfect(&level.chart));
        let summary = run.judge().summary();
        let cues = level.chart.cues.len() as u32;
        assert_eq!((summary.accuracy, summary.stars, summary.combo), (10_000, 3, cues), "{name}");
        assert!(run.judge().bosses.iter().all(|boss| boss.health == 0), "{name}");
    }
}

#[test]
fn silence_fails_every_song() {
    for (name, level) in built_in().chain([("one note".into(), level("1"))]) {
        let run = Run::of(level.chart.clone(), &[]);
        assert_eq!(run.judge().ending.unwrap().1, Ending::OutOfHealth, "{name}");
        assert_eq!((run.judge().summary().accuracy, run.judge().summary().stars), (0, 0), "{name}");
    }
}

#[test]
fn mashing_scores_badly_even_with_only_the_songs_keys_on_its_beats() {
    for (name, level) in built_in().filter(|it| !it.0.starts_with("first-steps")) {
        let cues = &level.chart.cues;
        let span = level.chart.span.clone();
        let mut keys: Vec<i32> = cues.iter().map(|cue| cue.note.pitch.number()).collect();
        keys.sort();
        keys.dedup();
        for times in [span.step_by(110).collect::<Vec<_>>(), cues.iter().map(|cue| cue.at).collect()] {
            let mashed: Vec<_> = times.iter().flat_map(|&at| keys.iter().map(move |&key| (at, key, 60))).collect();
            let forgiving = Chart::new(&level.score, Setup { no_fail: true, ..level.chart.setup.clone() });
            let summary = Run::of(Rc::new(forgiving), &strokes(&mashed)).judge().summary();
            assert!(summary.accuracy < 5000 && summary.stars == 0, "{name}: {summary:?}");
        }
    }
}

#[test]
fn a_press_is_graded_by_its_distance() {
    use Grade::*;
    let cases =
        [(0, Perfect), (-45, Perfect), (46, Great), (-90, Great), (91, Good), (-140, Good), (140, Good), (141, Miss)];
    for (error, grade) in cases {
        let judge = judged("0 3 0 1", &[(500 + error, 64, 50)]);
        assert_eq!((judge.marks[0].grade, judge.marks[0].error, judge.tally.strays), (Some(grade), Some(error), 0));
    }
}

#[test]
fn quick_repeats_are_matched_in_order_unless_one_is_left_out() {
    let grades =
        |times: &[Ms]| judged("(5 5 5 5)__", &times.iter().map(|&at| (at, 67, 9)).collect::<Vec<_>>()).tally.grades;
    assert_eq!((grades(&[70, 195, 320, 445]), grades(&[125, 250, 375])), ([0, 4, 0, 0], [3, 0, 0, 1]));
}

#[test]
fn a_wrong_key_or_octave_is_a_stray_and_warming_up_is_not() {
    let judge =
        judged("0 3 3 3 3", &[(0, 61, 9), (500, 64, 9), (1000, 76, 9), (1500, 64, 9), (2000, 64, 9), (2300, 61, 9)]);
    assert_eq!((judge.tally.grades, judge.tally.strays, judge.tally.best_combo), ([3, 0, 0, 1], 1, 2));
    assert_eq!(judge.summary().accuracy, 300 * 10_000 / 450);
}

#[test]
fn a_long_note_must_be_held() {
    let accuracy = |held| judged("1 - - -", &[(0, 60, held)]).summary().accuracy;
    assert_eq!([accuracy(100), accuracy(1749), accuracy(1750)], [6666, 6666, 10_000]);
    assert_eq!(judged("1", &[(0, 60, 5)]).summary().accuracy, 10_000);
}

#[test]
fn only_a_long_note_that_was_hit_and_let_go_is_a_dropped_hold() {
    let tally = judged("1 - 2 - | 3 - 4 5", &[(0, 60, 900), (1000, 62, 100), (3000, 65, 9), (3500, 67, 9)]).tally;
    assert_eq!((tally.grades, tally.dropped_holds), ([4, 0, 0, 1], 1));
}

#[test]
fn no_fail_never_ends_in_a_failure_and_earns_no_star_if_it_was_needed() {
    let boss = format!("{}{{boss}} 1 1 1 1", "5 5 5 5 | ".repeat(4));
    let before_the_boss: Vec<_> = (0..16).map(|beat| (500 * beat, 67, 9)).collect();
    for judge in [judged("1 2 3 4", &[]), judged(&boss, &before_the_boss)] {
        assert_eq!((judge.ending.unwrap().1, judge.summary().stars), (Ending::Finished, 0));
    }
    let unneeded = judged("1 2", &[(0, 60, 9), (500, 62, 9)]);
    assert_eq!((unneeded.ending.unwrap().1, unneeded.summary().stars), (Ending::Cleared, 3));
}

#[test]
fn however_a_run_ends_it_shows_the_summarys_accuracy_and_counts_every_note() {
    for (seed, (name, level)) in built_in().enumerate() {
        let (mut random, chart) = (Random::new(seed as u64), &level.chart);
        let gives_up_at = random.below(2 * chart.span.end as u64) as Ms;
        let mut played = Vec::new();
        for cue in chart.cues.iter().filter(|cue| cue.at < gives_up_at) {
            let length = if random.chance(20) { 9 } else { cue.end - cue.at - 20 };
            played.push((cue.at + random.below(15) as Ms, cue.note.pitch.number(), length));
        }
        let run = Run::of(chart.clone(), &strokes(&played));
        let judge = run.judge();
        let drops = judge.events.iter().filter(|event| matches!(event.1, Event::Dropped(_))).count();
        let unreached = judge.marks.iter().filter(|mark| mark.grade.is_none()).count();
        assert_eq!(judge.accuracy(), Some(judge.summary().accuracy), "{name}");
        assert_eq!((judge.tally.dropped_holds, judge.ungraded_count()), (drops as u32, unreached as u32), "{name}");
    }
}

#[test]
fn both_hands_on_one_key_ask_for_one_press() {
    assert_eq!(judged("R: 1 1 0\nL: 1 - -", &[(0, 60, 400), (500, 60, 50)]).summary().accuracy, 10_000);
    assert_eq!(judged("R: 0 1 0\nL: 1 - -", &[(0, 60, 400), (500, 60, 50)]).summary().accuracy, 10_000);
}

#[test]
fn a_boss_trades_blows_by_phrases_and_must_fall() {
    let chart = level(&format!("{}{{boss}} {}", "5 5 5 5 | ".repeat(4), "1 1 1 1 | ".repeat(4))).chart.clone();
    let fought = |bars: &[u32]| {
        let played = chart.cues.iter().filter(|cue| cue.bar < 4 || bars.contains(&cue.bar));
        let played: Vec<_> = played.map(|cue| (cue.at, cue.note.pitch.number(), 50)).collect();
        let judge = Run::of(chart.clone(), &strokes(&played)).judge().clone();
        let won =
            judge.events.iter().filter_map(|it| if let Event::Exchange(_, won) = it.1 { Some(won) } else { None });
        (won.collect::<Vec<_>>(), judge.bosses[0].health, judge.health, judge.ending.unwrap().1)
    };
    assert_eq!(fought(&[4, 5, 6, 7]), (vec![true; 4], 0, FULL_HEALTH, Ending::Cleared));
    assert_eq!(fought(&[4, 5, 6]), (vec![true, true, true, false], 0, 660, Ending::Cleared));
    assert_eq!(fought(&[4, 6]), (vec![true, false, true, false], 91, 420, Ending::BossSurvived));
}

#[test]
fn stars_need_accuracy_and_the_full_tempo() {
    let stars = |tempo, error: Ms| {
        let chart = Rc::new(Chart::new(&score("1 2 3 4"), Setup { tempo, ..Setup::new(Hands::Right) }));
        let late =
            |(index, cue): (usize, &tessera_piano::Cue)| (cue.at + error * index as Ms, cue.note.pitch.number(), 9);
        let played: Vec<_> = chart.cues.iter().enumerate().map(late).collect();
        Run::of(chart, &strokes(&played)).judge().summary().stars
    };
    assert_eq!([stars(100, 0), stars(100, 25), stars(100, 46), stars(50, 0)], [3, 2, 1, 1]);
}

#[test]
fn the_report_has_a_histogram_and_the_weakest_bars() {
    let played = [(0, 60, 9), (2000 - 100, 62, 9), (6000 + 60, 65, 9), (8000, 67, 9), (8400, 61, 9), (10_000, 69, 9)];
    let report = Report::of(&judged("1 0 0 0 | 2 0 0 0 | 3 0 0 0 | 4 0 0 0 | 5 0 0 0 | 6", &played));
    assert_eq!(report.histogram, [0, 0, 1, 0, 0, 0, 0, 3, 0, 0, 1, 0, 0, 0, 0]);
    assert_eq!((report.mean_error, report.weakest), (-8, vec![(2, 0), (1, 4000), (4, 6666)]));
}

#[test]
fn keys_that_are_heard_of_late_and_out_of_order_change_nothing() {
    for (seed, (name, level)) in built_in().enumerate() {
        let mut random = Random::new(seed as u64);
        let sloppy = |(index, input): (usize, Input)| {
            let pitch = if random.chance(3) { pitch(61) } else { input.pitch };
            // No two keys share a time, so that they have only one order.
            Input { at: (input.at + random.below(330) as Ms - 165) / 16 * 16 + index as Ms % 16, pitch, ..input }
        };
        let mut inputs: Vec<Input> = replay::perfect(&level.chart).into_iter().enumerate().map(sloppy).collect();
        inputs.sort_by_key(|input| input.at);
        inputs.dedup_by_key(|input| input.at);
        let whole = Run::of(level.chart.clone(), &inputs);
        let mut heard: Vec<(Ms, Input)> = inputs.iter().map(|&it| (it.at + random.below(400) as Ms, it)).collect();
        heard.sort_by_key(|it| it.0);
        let mut live = Run::new(level.chart.clone());
        for (now, input) in heard {
            live.advance(now);
            live.input(input);
        }
        live.advance(Ms::MAX);
        assert_eq!(
            (live.judge().summary(), &live.judge().events),
            (whole.judge().summary(), &whole.judge().events),
            "{name}"
        );
        assert_eq!(Run::of(level.chart.clone(), live.inputs()).judge().summary(), whole.judge().summary(), "{name}");
    }
}
