use std::collections::BTreeSet;

use tessera_core::random::Random;
use tessera_core::record::Body;
use tessera_gomoku::format::{Format, GameFile, Warning, read_text};
use tessera_gomoku::opening::{Choice, NamedOpening, OpeningRule, Stage, Step};
use tessera_gomoku::record::{self, Player, StoredGame};
use tessera_gomoku::review::review;
use tessera_gomoku::{Game, Level, Refusal, Rule, Size, Stone, opening_step};

use crate::{engine, game, point, think};

fn begin(opening: OpeningRule, size: Size) -> Game {
    let is_for_renju = OpeningRule::usual_with(Rule::Renju).contains(&opening);
    Game::opened_by(opening, if is_for_renju { Rule::Renju } else { Rule::Exact }, size)
}

/// Plays a text that has an opening rule and then steps.
fn opened(text: &str) -> Result<Game, Refusal> {
    let mut words = text.split(' ');
    let mut game = begin(OpeningRule::named(words.next().unwrap()).unwrap(), Size::STANDARD);
    words.try_for_each(|word| game.take(Step::named(word).unwrap()))?;
    Ok(game)
}

fn engines_step(game: &Game, seed: u64) -> Step {
    opening_step(&mut engine(), game, seed, &|| 0, 1).unwrap()
}

#[test]
fn each_rule_gives_each_step_to_the_right_player() {
    // The player who opens is A. The last step of each game is the first ordinary move.
    let cases = [
        ("swap a1 o1 h8 white h9", "AAABB", "a1o1h8h9"),
        ("swap a1 o1 h8 black h9", "AAABA", "a1o1h8h9"),
        ("swap2 a1 o1 h8 black h9", "AAABA", "a1o1h8h9"),
        ("swap2 a1 o1 h8 two c3 d4 black h9", "AAABBBAB", "a1o1h8c3d4h9"),
        ("swap2 a1 o1 h8 two c3 d4 white h9", "AAABBBAA", "a1o1h8c3d4h9"),
        ("pro h8 a1 k8 h9", "ABAB", "h8a1k8h9"),
        ("longpro h8 i8 l4 h9", "ABAB", "h8i8l4h9"),
        ("rif h8 h9 j6 black a1 b1 c1 c1 o1", "AAABABBAA", "h8h9j6a1c1o1"),
        ("yamaguchi h8 h9 j6 1 white a1 b1 b1 o1", "AAAABBABB", "h8h9j6a1b1o1"),
        ("soosyrv8 h8 h9 j6 black a1 3 white b1 c1 d1 b1 o1", "AAABAABAAABB", "h8h9j6a1b1o1"),
        ("taraguchi10 h8 black i9 black j6 white k11 white l4 black o1", "ABABBAABABA", "h8i9j6k11l4o1"),
        (
            "taraguchi10 h8 white i9 black j6 white k11 ten a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a4 o1",
            "ABBAABBAAAAAAAAAAABB",
            "h8i9j6k11a4o1",
        ),
    ];
    for (text, players, moves) in cases {
        let played = opened(text).unwrap();
        let letter =
            |(_, colour): (Step, Stone)| if (colour == Stone::Black) == played.is_swapped() { 'B' } else { 'A' };
        assert_eq!(played.steps().into_iter().map(letter).collect::<String>(), players, "{text}");
        assert_eq!(played.moves(), game(Rule::Exact, moves).moves());
        assert_eq!((played.stage(), played.opening_stones() + 1), (None, played.moves().len()));
    }
}

#[test]
fn a_step_that_the_rule_does_not_allow_is_refused() {
    let cases = [
        ("pro h9", Refusal::OutsideArea),
        ("pro h8 a1 j10", Refusal::OutsideArea),
        ("longpro h8 a1 k8", Refusal::OutsideArea),
        ("rif h8 h10", Refusal::OutsideArea),
        ("rif h8 h9 k8", Refusal::OutsideArea),
        ("taraguchi10 h8 white i9 black j6 white l8", Refusal::OutsideArea),
        ("taraguchi10 h8 white i9 black j6 white k11 black m8", Refusal::OutsideArea),
        ("swap h8 h9 h10 h11", Refusal::ChoiceAwaited),
        ("swap h8 h9 h10 two", Refusal::NoSuchChoice),
        ("swap2 h8 h9 black", Refusal::NoSuchChoice),
        ("swap2 h8 h9 h10 two a1 a2 two", Refusal::NoSuchChoice),
        ("swap2 h8 h9 h10 black black", Refusal::NoSuchChoice),
        ("soosyrv8 h8 h9 j6 black a1 9", Refusal::NoSuchChoice),
        ("yamaguchi h8 h9 j6 0", Refusal::NoSuchChoice),
        ("rif h8 h9 j6 white a1 h8", Refusal::Occupied),
        ("rif h8 h9 j6 white a1 b1 b1", Refusal::OfferedAlready),
        ("rif h8 h9 h10 white h11 g8 i8", Refusal::OfferedAlready),
        // These four stones are symmetric about a point between the lines.
        ("rif h8 h9 i9 white i8 g7 j10", Refusal::OfferedAlready),
        ("rif h8 h9 j6 white a1 b1 c1 d1", Refusal::NotOffered),
    ];
    for (text, refusal) in cases {
        assert_eq!(opened(text), Err(refusal), "{text}");
        assert!(opened(text.rsplit_once(' ').unwrap().0).is_ok(), "{text}");
    }
    // A mirror that would exchange the colours makes no symmetry.
    assert!(opened("rif h8 h9 i9 white i8 g8 j8").is_ok());
}

#[test]
fn the_26_openings_cover_every_allowed_start_and_have_their_codes() {
    let mut found = BTreeSet::new();
    let first = opened("rif h8").unwrap();
    for second in first.legal_moves() {
        for third in opened(&format!("rif h8 {second}")).unwrap().legal_moves() {
            found.insert(game(Rule::Renju, &format!("h8{second}{third}")).named_opening().unwrap().index());
        }
    }
    assert_eq!(found.len(), 26);
    let code = |text| game(Rule::Renju, text).named_opening().map(NamedOpening::code);
    assert_eq!(["h8g8g7a1", "h8g7i7", "9x9 e5f6c3"].map(|text| code(text).unwrap()), ["D4", "I7", "I13"]);
    assert_eq!(["h8h9", "h8h10h9", "g8h9h10"].map(code), [None, None, None]);
}

#[test]
fn any_opening_can_be_finished_stored_exported_and_undone_at_every_step() {
    let mut random = Random::new(5);
    let sizes: Vec<Size> = Size::all().collect();
    for opening in OpeningRule::ALL.repeat(8) {
        let game = begin(opening, *random.pick(&sizes).unwrap());
        let players = [Player::Person, Player::Engine(Level::STRONGEST)];
        let mut sheet = StoredGame { id: "a".into(), game, players: players.clone(), steps: 0, helped: false };
        let mut before_persons_step = None;
        while sheet.game.moves().len() < 7 {
            let choices = sheet.game.stage().map_or(Vec::new(), Stage::choices).into_iter().map(Step::from);
            let steps: Vec<Step> = choices.chain(sheet.game.legal_moves().map(Step::from)).collect();
            let before = sheet.clone();
            sheet.take(*random.pick(&steps).unwrap()).unwrap();
            if *before.player(before.game.actor()) == Player::Person {
                before_persons_step = Some(before.clone());
            }
            let mut undone = sheet.clone();
            undone.go_back_to(sheet.undo_to().unwrap());
            assert_eq!(Some(undone), before_persons_step);
            assert_eq!(sheet.first_and_second(), players);
            assert_eq!(sheet.line().moves.split_last().unwrap().1, before.line().moves);
            assert_eq!(record::decode(&record::encode(&sheet)).as_ref(), Ok(&sheet));
            assert!(Format::Sgf.holds(&sheet.game));
        }
    }
}

#[test]
fn a_stored_opening_must_lead_to_the_moves() {
    let stored = r#"{"v":2,"id":"a","game":{"rule":"exact","opening":"swap2 h8 i9 k11 black","moves":"h8i9k11a1"},"players":["person","person"]}"#;
    let decode = |json: &str| record::decode(&Body::from_json(json.into()).unwrap()).map(|sheet| sheet.game);
    assert_eq!(decode(stored), Ok(opened("swap2 h8 i9 k11 black a1").unwrap()));
    for (good, bad) in
        [("\"v\":2", "\"v\":1"), (" black", ""), ("black", "black a1"), ("k11 ", "k12 "), ("swap2", "pro")]
    {
        assert!(decode(&stored.replace(good, bad)).is_err(), "{bad}");
    }
    let file = GameFile { game: opened("swap h8 i9 k11 black").unwrap(), ..GameFile::default() };
    let edited = read_text(&Format::Sgf.write(&file).replace("B[hh]", "B[aa]"), None).unwrap();
    assert_eq!(edited.warnings, [Warning::Unread("swap h8 i9 k11 black".into())]);
    assert_eq!(edited.file.game, game(Rule::Exact, "a15i9k11"));
}

#[test]
fn the_engine_finishes_every_opening_even_with_no_time() {
    for (opening, size) in OpeningRule::ALL.into_iter().flat_map(|it| [(it, Size::SMALLEST), (it, Size::LARGEST)]) {
        let mut game = begin(opening, size);
        while let Some(step) = opening_step(&mut engine(), &game, 1, &|| 1, 0) {
            game.take(step).unwrap();
        }
        assert_eq!(game.stage(), None, "{opening:?}");
    }
}

#[test]
fn the_engine_takes_the_better_colour_and_keeps_the_worse_fifth_move() {
    let cases = [
        ("swap2 h8 a1 i9", "black"),
        ("swap2 a1 h8 o1", "white"),
        ("rif h8 i9 i7 white g9 a1 h7", "a1"),
        ("yamaguchi h8 i9 i7 1", "black"),
    ];
    for (text, expected) in cases {
        assert_eq!(engines_step(&opened(text).unwrap(), 1).to_string(), expected, "{text}");
    }
    // Hogetsu is won for Black, so it takes several fifth moves to even it out.
    assert!(matches!(engines_step(&opened("yamaguchi h8 i9 i7").unwrap(), 1), Step::Choice(Choice::Number(3..))));
}

#[test]
fn the_engine_offers_even_openings_that_differ() {
    let offer = |seed| {
        let mut game = begin(OpeningRule::Swap2, Size::STANDARD);
        (0..3).for_each(|_| game.take(engines_step(&game, seed)).unwrap());
        assert!(think(&game, 100_000).score.abs() < 150, "{:?}", game.moves());
        game.moves().to_vec()
    };
    assert_ne!(offer(1), offer(2));
}

#[test]
fn the_engine_offers_neither_of_the_two_openings_that_white_wins() {
    for second in ["h9", "i9"] {
        let mut game = opened(&format!("rif h8 {second}")).unwrap();
        game.take(engines_step(&game, 1)).unwrap();
        assert!(!["D13", "I13"].contains(&game.named_opening().unwrap().code().as_str()));
    }
}

#[test]
fn a_review_blames_nobody_for_the_stones_of_an_opening() {
    let marks = |game: &Game| {
        let mut count = 0;
        review(&mut engine(), game, |verdict| count += usize::from(verdict.mark.is_some()));
        count
    };
    let played = opened("swap h8 h9 a1").unwrap();
    assert_eq!(played.moves().last(), Some(&point("a1")));
    assert!(marks(&played) == 0 && marks(&played.after(3)) > 0);
}
