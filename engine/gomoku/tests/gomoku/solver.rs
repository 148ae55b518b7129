use std::collections::BTreeSet;

use tessera_core::random::Random;
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::search::score::is_win;
use tessera_gomoku::search::{AttackWith, GaveUp, Position, Proof, Solver};
use tessera_gomoku::{Game, Outcome, Point, Rule};

use crate::{crowded_game, game_from_sides, point, think};

fn solve(game: &Game, threats: AttackWith, max_length: u32) -> Option<Proof> {
    Solver::new(threats, 2_000_000).solve(&mut Position::of(game), max_length).unwrap()
}

fn after(game: &Game, point: Point) -> Game {
    let mut game = game.clone();
    game.play(point).unwrap();
    game
}

fn assert_ends_in_five(game: &Game, proof: &Proof) {
    assert_eq!(
        proof.line.iter().fold(game.clone(), |game, &point| after(&game, point)).outcome(),
        Some(Outcome::Five(game.turn()))
    );
}

#[test]
fn fours_and_threes_are_told_apart() {
    let double_three = game_from_sides(Rule::Freestyle, "f8 g8 h6 h7", "a1 c2 e1 g2");
    assert_eq!(solve(&double_three, AttackWith::Fours, 9), None);
    assert_eq!(solve(&double_three, AttackWith::ThreesAndFours, 9).map(|it| it.length), Some(3));
    let four_three = game_from_sides(Rule::Freestyle, "e8 f8 g8 h6 h7", "d8 c2 e1 g2 o15");
    assert_eq!(solve(&four_three, AttackWith::Fours, 9).map(|it| (it.length, it.line[0])), Some((3, point("h8"))));
    assert_eq!(Solver::new(AttackWith::ThreesAndFours, 0).solve(&mut Position::of(&double_three), 9), Err(GaveUp));
}

#[test]
fn a_double_three_does_not_win_against_an_open_three() {
    assert_eq!(
        solve(&game_from_sides(Rule::Freestyle, "f8 g8 h6 h7", "c13 d13 e13 o1"), AttackWith::ThreesAndFours, 6),
        None
    );
}

/// The solver leaves out replies that it takes to be hopeless. Here the defender tries every legal move, by the rules.
#[test]
fn a_proof_holds_against_every_legal_reply() {
    let mut random = Random::new(5);
    let mut proved = [0; 3];
    for round in 0..240 {
        let game = crowded_game(Rule::ALL[round % 3], &mut random);
        let Some(proof) = solve(&game, AttackWith::ThreesAndFours, 4).filter(|it| it.length > 2) else { continue };
        proved[round % 3] += 1;
        assert_ends_in_five(&game, &proof);
        let threatened = after(&game, proof.line[0]);
        for reply in threatened.legal_moves() {
            let answered = after(&threatened, reply);
            assert!(
                answered.outcome().is_none() && solve(&answered, AttackWith::ThreesAndFours, 4).is_some(),
                "round {round}, {reply}"
            );
        }
    }
    assert!(proved.iter().all(|&count| count >= 5), "{proved:?}");
}

#[test]
fn every_generated_puzzle_is_proved_at_its_length_and_the_search_sees_the_short_ones() {
    let puzzles: Vec<Puzzle> = Puzzle::built_in().collect();
    assert_eq!(puzzles.iter().map(Puzzle::id).collect::<BTreeSet<_>>().len(), 90);
    assert!(
        puzzles.is_sorted_by_key(|it| (it.game.rule() as u8, it.length))
            && puzzles[0].length == 2
            && puzzles[89].length == 11
    );
    assert_eq!(puzzles.iter().filter(|it| it.game.rule() == Rule::Renju).count(), 30);
    for Puzzle { game, length } in &puzzles {
        let proof = solve(game, AttackWith::ThreesAndFours, *length).unwrap();
        assert_eq!(proof.length, *length);
        assert_ends_in_five(game, &proof);
        // The network knows nothing of forbidden moves, so the search sees less far in Renju.
        let in_sight = if game.rule() == Rule::Renju { 5 } else { 6 };
        assert!(*length > in_sight || is_win(think(game, 400_000).score), "{:?}", game.moves());
    }
}
