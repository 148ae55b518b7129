//! Which results the server ranks.

use tessera_blocks::record::{self, Heading, RESULT};
use tessera_blocks::{Mode, bot};
use tessera_core::DAY_MS;
use tessera_core::record::Content;

#[test]
fn a_daily_game_is_ranked_only_if_it_was_played_on_its_day() {
    const DAY: u64 = 20_400;
    let replay = bot::play(Mode::Daily, DAY).unwrap();
    let plain = record::heading(&record::encode("id", &replay, &replay.play().unwrap())).unwrap();
    let (midnight, duration) = ((DAY + 1) * DAY_MS, u64::from(replay.duration_ms));
    let cases = [
        ("played at noon", midnight - DAY_MS / 2, false, true),
        ("played through midnight", midnight + duration - 1, false, true),
        ("raced just after midnight", midnight + duration, false, false),
        ("raced a week later", midnight + 7 * DAY_MS, false, false),
        ("played a day early", midnight - DAY_MS - 1, false, false),
        ("paused overnight", midnight + DAY_MS / 2, true, true),
        ("paused for days", midnight + DAY_MS, true, false),
    ];
    for (case, ended, began_on_its_day, is_ranked) in cases {
        let body = record::encode_with_heading(&Heading { began_on_its_day, ..plain.clone() }, &replay);
        assert!(record::verify(&body).is_ok());
        let board = RESULT.rank.unwrap()(&Content::new(body, None, ended)).map(|position| position.board);
        assert_eq!(board, is_ranked.then(|| format!("daily-{DAY}")), "{case}");
    }
}
