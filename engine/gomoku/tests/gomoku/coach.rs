use tessera_gomoku::puzzle::{Answer, Puzzle, answer, solution};
use tessera_gomoku::review::{Mark, Verdict, review};
use tessera_gomoku::{Game, Outcome, Rule, Stone};

use crate::{engine, game, game_from_sides, point};

fn verdicts(game: &Game) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    review(&mut engine(), game, |verdict| verdicts.insert(0, verdict.clone()));
    verdicts
}

#[test]
fn a_review_finds_the_blunder_and_the_missed_win_and_makes_a_puzzle_of_it() {
    // White leaves an open three alone, and Black twice fails to make it a four before winning with it.
    let game = game(Rule::Freestyle, "c3 d4 d3 e5 e3 n14 a15 l14 o1 a8 f3 g3 b3");
    let verdicts = verdicts(&game);
    assert!(verdicts.iter().map(|it| it.ply).eq(0..=13));
    let marks: Vec<_> = verdicts.iter().map(|it| it.mark).collect();
    assert_eq!([marks[5], marks[6], marks[8]], [Some(Mark::Blunder), Some(Mark::MissedWin), Some(Mark::MissedWin)]);
    assert_eq!(marks[10..], [None; 4]);
    assert!([point("b3"), point("f3")].contains(&verdicts[5].line[0]));
    assert_eq!((verdicts[6].win_in, verdicts[6].line.len()), (Some(2), 3));
    assert!(
        verdicts[5].blacks_share() < 0.9 && verdicts[6].blacks_share() == 1.0 && verdicts[13].blacks_share() == 1.0
    );

    assert_eq!(
        Puzzle::missed(&game, &verdicts, |stone| stone == Stone::Black),
        [Puzzle { game: game.after(6), length: 2 }]
    );
    assert_eq!(Puzzle::missed(&game, &verdicts, |_| false), []);
}

#[test]
fn a_slower_win_is_not_a_missed_one() {
    // With an open three on the board, Black first plays a four elsewhere.
    let game = game_from_sides(Rule::Freestyle, "a1 a2 a3 g8 h8 i8 a4 j8", "o1 m1 o15 m15 k15 k1 a5");
    assert_eq!(verdicts(&game)[12].mark, None);
}

#[test]
fn following_the_solution_wins_each_puzzle_and_an_idle_move_does_not() {
    let mut engine = engine();
    for Puzzle { mut game, mut length } in Puzzle::built_in().step_by(5) {
        let attacker = game.turn();
        let mut idle = game.clone();
        idle.play(
            game.legal_moves().max_by_key(|it| game.moves().iter().map(|stone| stone.distance(*it)).min()).unwrap(),
        )
        .unwrap();
        assert!(
            matches!(answer(&mut engine, &idle, length), Some(Answer::Escapes(reply)) if idle.check(reply).is_ok())
        );
        while game.play(solution(&game, length).unwrap()[0]).is_ok() && game.outcome().is_none() {
            let Some(Answer::Resists(reply, left)) = answer(&mut engine, &game, length) else { panic!("{game:?}") };
            game.play(reply).unwrap();
            assert!(left <= length);
            length = left;
        }
        assert_eq!(game.outcome(), Some(Outcome::Five(attacker)));
    }
}
