//! Held keys, gravity and lock delay, to the millisecond.

use tessera_blocks::{Game, Handling, Input, Mode, Recording, Replay, Rotation, Shape, Side};

use crate::{apply, game_with};

fn square(das: u16, arr: u16, soft: u16) -> Game {
    game_with(Mode::Sprint, Shape::O, Handling { das, arr, soft }, "")
}

fn column_at(game: &mut Game, at_ms: u32) -> i8 {
    game.advance(at_ms);
    game.piece().unwrap().x
}

#[test]
fn a_held_key_moves_once_then_waits_then_repeats() {
    for (arr, expected) in [(20, [3, 3, 2, 2, 1, 0]), (0, [3, 3, 0, 0, 0, 0])] {
        let mut game = square(100, arr, 30);
        game.apply(Input::Shift(Side::Left, true));
        assert_eq!([0, 99, 100, 119, 120, 900].map(|ms| column_at(&mut game, ms)), expected);
    }
}

#[test]
fn the_charge_is_kept_between_pieces_and_under_the_other_key() {
    let mut game = square(100, 0, 30);
    game.apply(Input::Shift(Side::Right, true));
    game.advance(100);
    game.apply(Input::HardDrop);
    assert_eq!(game.piece().unwrap().cells().iter().map(|cell| cell.0).max(), Some(9));
    let at_wall = game.piece().unwrap().x;
    game.apply(Input::Shift(Side::Left, true));
    assert_eq!(column_at(&mut game, 150), at_wall - 1);
    game.apply(Input::Shift(Side::Left, false));
    assert_eq!(column_at(&mut game, 150), at_wall);
}

#[test]
fn pieces_fall_by_gravity_and_faster_by_soft_drop() {
    for (soft, expected) in [(None, [19, 19, 18]), (Some(40), [18, 16, 0]), (Some(0), [0, 0, 0])] {
        let mut game = square(100, 0, soft.unwrap_or(30));
        game.apply(Input::SoftDrop(soft.is_some()));
        let last_ms = if soft == Some(0) { 499 } else { 1000 };
        let rows = [0, 80, last_ms].map(|ms| {
            game.advance(ms);
            game.piece().unwrap().y
        });
        assert_eq!(rows, expected);
    }
}

#[test]
fn lock_delay_is_half_a_second_and_restarts_fifteen_times() {
    for (moves, locks_at) in [(0, 500), (3, 3 * 20 + 500), (15, 15 * 20 + 500), (30, 15 * 20 + 500)] {
        let mut game = square(100, 0, 0);
        apply(&mut game, &[Input::SoftDrop(true), Input::SoftDrop(false)]);
        for count in 1..=moves {
            game.advance(20 * count);
            game.apply(
                [Input::Nudge(Side::Left), Input::Nudge(Side::Right), Input::Turn(Rotation::Clockwise)]
                    [count as usize % 3],
            );
        }
        game.advance(locks_at - 1);
        assert_eq!(game.summary().pieces, 0);
        game.advance(locks_at);
        assert_eq!(game.summary().pieces, 1, "{moves} moves");
    }
}

#[test]
fn a_lower_row_gives_the_resets_back() {
    let mut game = game_with(Mode::Sprint, Shape::O, Handling { soft: 0, ..Handling::default() }, "....##....");
    apply(&mut game, &[&[Input::SoftDrop(true)][..], &[Input::Turn(Rotation::Clockwise); 20]].concat());
    game.advance(400);
    apply(&mut game, &[Input::Nudge(Side::Left); 2]);
    game.advance(899);
    assert_eq!((game.piece().map(|piece| piece.y), game.summary().pieces), (Some(0), 0));
}

#[test]
fn an_event_that_is_delivered_after_a_frame_counts_at_its_own_time() {
    let play = |frames: &[u32]| {
        let mut recording =
            Recording::new(Replay::new(Mode::Sprint, 1, Handling { das: 100, arr: 0, soft: 30 })).unwrap();
        recording.input(10, Input::Shift(Side::Left, true));
        for &at_ms in frames {
            recording.advance(at_ms);
        }
        recording.input(109, Input::Shift(Side::Left, false));
        recording.advance(700);
        recording.game().clone()
    };
    assert_eq!(play(&[16, 33, 600]), play(&[]));
    assert_eq!(play(&[600]).piece().unwrap().x, 3);
}
