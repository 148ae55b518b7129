//! Properties of any game, and replays that are damaged or old.

use serde_json::{Value, json};
use tessera_blocks::{
    Game, Handling, Input, MAX_DURATION_MS, MAX_INPUTS, Mode, Playback, Recording, Replay, Rotation, Side, bot,
    record as blocks,
};
use tessera_core::random::Random;
use tessera_core::record::Body;

/// Lets the built-in player play with random slips and irregular frames. `check` sees the game after each input.
fn game_with_slips(seed: u64, mut check: impl FnMut(&Game)) -> Recording {
    let mut random = Random::new(seed);
    let handling = |random: &mut Random| Handling {
        das: random.below(200) as u16,
        arr: random.below(3) as u16 * 9,
        soft: random.below(3) as u16 * 9,
    };
    let mut recording = Recording::new(Replay::new(Mode::ALL[seed as usize % 6], seed, handling(&mut random))).unwrap();
    let mut now_ms = 0;
    while recording.game().ending().is_none() {
        let (side, is_down) = (if random.chance(50) { Side::Left } else { Side::Right }, random.chance(30));
        let slips = [
            Input::Shift(side, is_down),
            Input::SoftDrop(is_down),
            Input::Turn(Rotation::Half),
            Input::Hold,
            Input::Nudge(side),
            Input::NudgeDown,
            Input::Undo,
            Input::SetHandling(handling(&mut random)),
        ];
        let inputs = if now_ms > 150_000 {
            vec![Input::EndGame]
        } else if random.chance(25) {
            vec![*random.pick(&slips).unwrap()]
        } else {
            bot::plan(recording.game())
        };
        for input in inputs {
            now_ms += if random.chance(2) { random.below(3000) } else { random.below(40) } as u32;
            recording.advance(now_ms + random.below(30) as u32);
            recording.input(now_ms, input);
            check(recording.game());
        }
    }
    recording
}

#[test]
fn cells_are_conserved_and_the_piece_always_fits() {
    let mut lines = 0;
    for seed in (0..60).filter(|seed| Mode::ALL[seed % 6] != Mode::Zen) {
        let game = game_with_slips(seed as u64, |game| {
            let summary = game.summary();
            assert_eq!(game.well().count() + 10 * summary.lines, 4 * summary.pieces, "seed {seed}");
            assert!(game.piece().is_none_or(|piece| game.well().fits(piece)), "seed {seed}");
        });
        lines += game.game().summary().lines;
    }
    assert!(lines > 200, "{lines}");
}

#[test]
fn a_stored_game_replays_to_the_state_that_was_played() {
    for seed in 0..60 {
        let recording = game_with_slips(seed, |_| {});
        let (_, replay) = blocks::verify(&blocks::encode("id", &recording.replay(), recording.game())).unwrap();
        assert_eq!((&replay, &replay.play().unwrap()), (&recording.replay(), recording.game()), "seed {seed}");
    }
}

#[test]
fn seeking_either_way_equals_playing_through() {
    for seed in 0..24 {
        let (replay, mut random) = (game_with_slips(seed, |_| {}).replay(), Random::new(seed));
        let mut playback = Playback::new(replay.clone());
        for _ in 0..40 {
            let at_ms = if random.chance(50) {
                random.pick(&replay.inputs).unwrap().0
            } else {
                random.below(u64::from(replay.duration_ms) + 1) as u32
            };
            let inputs = replay.inputs.iter().copied().filter(|input| input.0 <= at_ms).collect();
            let straight = Replay { inputs, duration_ms: at_ms, ..replay.clone() }.play().unwrap();
            assert_eq!(playback.at(at_ms), &straight, "seed {seed} at {at_ms}");
        }
    }
}

fn sprint() -> Value {
    let replay = bot::play(Mode::Sprint, 1).unwrap();
    serde_json::from_str(blocks::encode("id", &replay, &replay.play().unwrap()).json()).unwrap()
}

fn verdict(body: &Value) -> Result<(), String> {
    blocks::verify(&Body::from_json(body.to_string()).unwrap()).map(drop).map_err(|error| error.to_string())
}

#[test]
fn a_sprint_is_small_and_an_edited_one_is_refused_with_the_cause() {
    let good = sprint();
    assert!(good.to_string().len() < 4096 && verdict(&good).is_ok());
    let inputs = good["inputs"].as_str().unwrap();
    for (field, value, cause) in [
        ("score", json!(999_999), "\"score\" is 999999, but playing it gives"),
        ("duration_ms", json!(1000), "\"duration_ms\" is 1000, but"),
        ("completed", json!(false), "\"completed\""),
        ("seed", json!(2), "after the game has ended"),
        ("mode", json!("marathon"), "has not ended"),
        ("mode", json!("battle"), "unknown variant"),
        ("das", json!(5000), "0 to 1,000 ms"),
        ("v", json!(2), "version 2 is newer"),
        ("inputs", json!(inputs[..400]), "replay: "),
        ("inputs", json!("*"), "not base 64"),
        ("inputs", json!("gA=="), "input 1 is cut short"),
        ("inputs", json!("Bh8="), "input 2 is of no known kind"),
        ("inputs", json!("4P///w8="), "six hours"),
        ("inputs", json!("BwcH".repeat(MAX_INPUTS / 2)), "limit of 200,000"),
    ] {
        let mut body = good.clone();
        body[field] = value;
        assert!(verdict(&body).is_err_and(|message| message.contains(cause)), "{field}: {:?}", verdict(&body));
    }
}

#[test]
fn any_bytes_are_played_or_refused_without_a_panic() {
    let (mut random, mut played) = (Random::new(1), 0);
    for round in 0..20_000 {
        let bytes: Vec<u8> =
            (0..random.below(40)).map(|_| random.next_u64() as u8 & if round % 2 == 0 { 0xef } else { 0xff }).collect();
        let Ok(inputs) = Replay::read_inputs(&bytes) else { continue };
        let replay = Replay {
            inputs,
            duration_ms: u32::MAX,
            ..Replay::new(Mode::ALL[round / 2 % 6], 1, Handling { das: 0, arr: 0, soft: 0 })
        };
        assert_eq!(Replay::read_inputs(&replay.input_bytes()).as_ref(), Ok(&replay.inputs));
        played += usize::from(replay.verify().is_ok_and(|summary| summary.duration_ms <= MAX_DURATION_MS));
    }
    assert!(played > 1000, "{played}");
}

#[test]
fn a_game_ends_by_itself_at_the_limit_of_inputs() {
    let mut recording = Recording::new(Replay::new(Mode::Zen, 1, Handling::default())).unwrap();
    for _ in 0..MAX_INPUTS + 9 {
        recording.input(0, Input::Turn(Rotation::Clockwise));
    }
    assert!(blocks::verify(&blocks::encode("id", &recording.replay(), recording.game())).is_ok());
}

/// The figures in these files were written by the first release, so any change to the rules fails here.
#[test]
fn replays_of_version_1_still_verify() {
    let bodies: Vec<Value> =
        serde_json::from_str(include_str!("../../../../app/e2e/fixtures/v1/blocks-results.json")).unwrap();
    assert_eq!(bodies.iter().map(verdict).collect::<Vec<_>>(), vec![Ok(()); 6]);
}
