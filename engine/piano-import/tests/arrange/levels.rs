//! These tests cover where the obstacles and the boss are placed.

use tessera_piano::{BEAT, Hand, Hazard, terrain};
use tessera_piano_import::arrange::{Depth, Keyboard};

use crate::{arranged, in_full, notes, typed};

#[test]
fn an_even_bass_still_gives_every_obstacle() {
    for bass in ["1, - - - |", "1, 1, 1, 1, |"] {
        let score = in_full(&typed(&format!("R: {}\nL: {}", "1' 2' 3' 5' |".repeat(8), bass.repeat(8)))).score;
        let met: Vec<Hazard> = terrain::hazards(&score).into_iter().map(|it| it.1).collect();
        assert!(Hazard::ALL.iter().all(|kind| met.contains(kind)), "{met:?}");
        assert!(score.hazards.iter().all(|it| notes(&score, Hand::Left).any(|note| note.start == it.0)));
    }
}

#[test]
fn a_lone_melody_has_obstacles_where_the_tonic_suits_it() {
    let score = in_full(&typed("1 - - - | 3 - - - | 5 - - - | 7 - - - | 1' - - - | 2 - - - | 5 - - - |")).score;
    assert_eq!(score.hazards, [(4 * BEAT, Hazard::Monster), (16 * BEAT, Hazard::Beam), (24 * BEAT, Hazard::Volley)]);
    assert_eq!(notes(&score, Hand::Left).count(), 0);
}

#[test]
fn the_boss_has_the_climax_at_every_depth() {
    let calm = "1 - 3 - |";
    let storm = "(1' 3' 5' 3' 1' 3' 5' 3')_ |";
    let piece = typed(&(calm.repeat(8) + &storm.repeat(4) + &calm.repeat(4)));
    for depth in Depth::ALL {
        let bosses = arranged(&piece, depth, Keyboard::Phone).score.bosses;
        assert_eq!((bosses.len(), bosses[0].clone()), (1, 32 * BEAT..48 * BEAT));
    }
}

#[test]
fn an_even_piece_ends_with_its_boss_and_a_scrap_has_none() {
    assert_eq!(in_full(&typed(&"1 2 3 4 |".repeat(8))).score.bosses.pop(), Some(24 * BEAT..32 * BEAT));
    assert_eq!(in_full(&typed(&"1 2 3 4 |".repeat(3))).score.bosses, []);
}
