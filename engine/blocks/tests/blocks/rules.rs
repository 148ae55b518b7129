//! Turns, scores, pieces and ends.

use tessera_blocks::{
    Ending, Facing, Game, Handling, Input, Mode, Piece, Rotation, Score, Shape, Side, TSpin, Well, bot,
};

use crate::{apply, game_with};

const CW: Input = Input::Turn(Rotation::Clockwise);
const CCW: Input = Input::Turn(Rotation::Anticlockwise);
const LEFT: Input = Input::Nudge(Side::Left);
const RIGHT: Input = Input::Nudge(Side::Right);
const FLOOR: [Input; 22] = [Input::NudgeDown; 22];

/// Each line has the facings before and after a turn, the four kicks of J, L, S, T and Z, and the four kicks of I.
const KICKS: &str = "
    0 R  -1,0 -1,1 0,-2 -1,-2    -2,0 1,0 -2,-1 1,2
    R 0  1,0 1,-1 0,2 1,2        2,0 -1,0 2,1 -1,-2
    R 2  1,0 1,-1 0,2 1,2        -1,0 2,0 -1,2 2,-1
    2 R  -1,0 -1,1 0,-2 -1,-2    1,0 -2,0 1,-2 -2,1
    2 L  1,0 1,1 0,-2 1,-2       2,0 -1,0 2,1 -1,-2
    L 2  -1,0 -1,-1 0,2 -1,2     -2,0 1,0 -2,-1 1,2
    L 0  -1,0 -1,-1 0,2 -1,2     1,0 -2,0 1,-2 -2,1
    0 L  1,0 1,1 0,-2 1,-2       -1,0 2,0 -1,2 2,-1
    0 2  -1,0 1,0 0,-1 0,1       -1,0 1,0 0,-1 0,1
    2 0  1,0 -1,0 0,-1 0,1       1,0 -1,0 0,-1 0,1
    R L  0,-1 -1,0 1,0 0,1       0,-1 -1,0 1,0 0,1
    L R  0,-1 -1,0 1,0 0,1       0,-1 -1,0 1,0 0,1";

#[test]
fn every_turn_tries_its_five_places_in_order() {
    for words in KICKS.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let [from, to] = [0, 1].map(|at| Facing::ALL["0R2L".find(words[at]).unwrap()]);
        let spin = [Rotation::Clockwise, Rotation::Half, Rotation::Anticlockwise]
            .into_iter()
            .find(|&it| from.turned(it) == to)
            .unwrap();
        for shape in Shape::ALL.into_iter().filter(|&shape| shape != Shape::O) {
            let tried = Piece { shape, facing: from, x: 0, y: 0 }
                .kick_positions(spin)
                .map(|it| (it.facing, format!("{},{}", it.x, it.y)));
            let expected = ["0,0"].iter().chain(&words[if shape == Shape::I { 6 } else { 2 }..][..4]);
            assert!(tried.into_iter().eq(expected.map(|offset| (to, offset.to_string()))), "{shape:?} {words:?}");
        }
    }
}

#[test]
fn pieces_turn_within_their_boxes() {
    let pictures = [
        (Shape::I, ["..../####/..../....", "..#./..#./..#./..#.", "..../..../####/....", ".#../.#../.#../.#.."]),
        (Shape::O, [".##./.##./..../...."; 4]),
        (Shape::T, [".#../###./..../....", ".#../.##./.#../....", "..../###./.#../....", ".#../##../.#../...."]),
        (Shape::S, [".##./##../..../....", ".#../.##./..#./....", "..../.##./##../....", "#.../##../.#../...."]),
        (Shape::Z, ["##../.##./..../....", "..#./.##./.#../....", "..../##../.##./....", ".#../##../#.../...."]),
        (Shape::J, ["#.../###./..../....", ".##./.#../.#../....", "..../###./..#./....", ".#../.#../##../...."]),
        (Shape::L, ["..#./###./..../....", ".#../.#../.##./....", "..../###./#.../....", "##../.#../.#../...."]),
    ];
    for (shape, pictures) in pictures {
        let draw = |facing| {
            let cells = Piece { shape, facing, x: 1, y: 2 }.cells();
            [3, 2, 1, 0]
                .map(|y| (0..4).map(|x| if cells.contains(&(x, y)) { '#' } else { '.' }).collect::<String>())
                .join("/")
        };
        assert_eq!(Facing::ALL.map(draw), pictures);
    }
}

#[test]
fn each_clear_has_its_points() {
    use TSpin::{Full, Mini, None as Plain};
    // A case has the earlier clears, the clear itself with whether it empties the well, and its points at level 1.
    type Case = (&'static [(u32, TSpin)], (u32, TSpin, bool), u64);
    let cases: [Case; 20] = [
        (&[], (0, Plain, false), 0),
        (&[], (1, Plain, false), 100),
        (&[], (2, Plain, false), 300),
        (&[], (3, Plain, false), 500),
        (&[], (4, Plain, false), 800),
        (&[], (0, Mini, false), 100),
        (&[], (1, Mini, false), 200),
        (&[], (2, Mini, false), 400),
        (&[], (0, Full, false), 400),
        (&[], (1, Full, false), 800),
        (&[], (2, Full, false), 1200),
        (&[], (3, Full, false), 1600),
        (&[(4, Plain), (0, Plain)], (4, Plain, false), 1200),
        (&[(1, Mini), (0, Full)], (2, Full, false), 1800),
        (&[(4, Plain), (1, Plain), (0, Plain)], (4, Plain, false), 800),
        (&[(4, Plain), (0, Plain)], (0, Full, false), 400),
        (&[(1, Plain)], (1, Plain, false), 150),
        (&[(1, Plain), (2, Plain), (4, Plain)], (4, Plain, false), 1350),
        (&[(1, Plain), (0, Plain)], (1, Plain, false), 100),
        (&[], (2, Plain, true), 2100),
    ];
    for (before, (lines, spin, is_all_clear), points) in cases {
        for level in [1, 7] {
            let mut score = Score::default();
            for &(lines, spin) in before {
                score.add(lines, spin, false, Some(1));
            }
            assert_eq!(
                score.add(lines, spin, is_all_clear, Some(level)).points,
                points * u64::from(level),
                "{before:?} {lines} {spin:?}"
            );
        }
    }
    let mut classic = Score::default();
    assert_eq!([1, 4, 4, 0, 2].map(|lines| classic.add(lines, Full, true, None).points), [100, 850, 900, 0, 300]);
}

#[test]
fn t_spins_need_three_corners_and_a_turn_last() {
    let double = "####...... ###...#### ####.#####";
    let cases: [(&str, Vec<Input>, TSpin, u32); 5] = [
        (double, [&[CW][..], &FLOOR, &[CW]].concat(), TSpin::Full, 2),
        (double, [&[CW][..], &FLOOR].concat(), TSpin::None, 1),
        (".#########", [&[LEFT; 3][..], &FLOOR, &[CW]].concat(), TSpin::Mini, 1),
        // The fifth kick takes this piece down into a triple.
        (
            "##........ #......... #.######## #..####### #.########",
            [&FLOOR[..], &[LEFT, LEFT, CW]].concat(),
            TSpin::Full,
            3,
        ),
        ("#.........", [&FLOOR[..], &[CW, CCW]].concat(), TSpin::None, 0),
    ];
    for (picture, inputs, spin, lines) in cases {
        let mut game = game_with(Mode::Sprint, Shape::T, Handling::default(), picture);
        apply(&mut game, &[&inputs[..], &[Input::HardDrop]].concat());
        assert_eq!(game.last_lock().map(|lock| (lock.clear.spin, lock.clear.lines)), Some((spin, lines)), "{picture}");
    }
    let (well, piece) = (
        Well::from_picture("#......... .......... #.#......."),
        Piece { shape: Shape::T, facing: Facing::Up, x: 1, y: 1 },
    );
    assert_eq!([false, true].map(|took_last_kick| TSpin::of(&well, piece, took_last_kick)), [TSpin::Mini, TSpin::Full]);
}

#[test]
fn rows_clear_those_above_fall_and_drops_score() {
    let mut game =
        game_with(Mode::Sprint, Shape::I, Handling::default(), "#......... #########. ########.. #########.");
    apply(&mut game, &[CW, RIGHT, RIGHT, RIGHT, RIGHT, Input::NudgeDown, Input::NudgeDown, Input::HardDrop]);
    assert_eq!(*game.well(), Well::from_picture("#........# ########.#"));
    assert_eq!(game.summary().score, 300 + 2 + 2 * 15);

    let mut game = game_with(Mode::Sprint, Shape::I, Handling::default(), "###....###");
    game.apply(Input::HardDrop);
    assert_eq!(game.summary().score, 100 + 1800 + 2 * 19);
}

#[test]
fn modern_deals_bags_of_seven_and_classic_four_shapes() {
    let dealt = |mode| {
        let mut game = Game::new(mode, 9, Handling::default());
        let mut deal = |count: usize| {
            let (shape, next) = (game.piece().unwrap().shape, game.previews()[0]);
            apply(&mut game, &[&[[LEFT; 5], [RIGHT; 5]][count % 2][..], &[Input::HardDrop]].concat());
            assert_eq!(game.piece().unwrap().shape, next);
            shape
        };
        (0..14).map(&mut deal).collect::<Vec<_>>()
    };
    let modern = dealt(Mode::Sprint);
    assert!(
        modern.chunks(7).all(|bag| Shape::ALL.iter().all(|shape| bag.contains(shape))) && modern[..7] != modern[7..]
    );
    let classic = dealt(Mode::Classic);
    assert_eq!(Shape::ALL.map(|shape| classic.contains(&shape)), [true, true, true, false, false, false, true]);
    assert_eq!(
        [Mode::Sprint, Mode::Classic].map(|mode| Game::new(mode, 1, Handling::default()).previews().len()),
        [5, 1]
    );
}

#[test]
fn hold_swaps_once_a_piece_and_turns_it_back() {
    let mut game = game_with(Mode::Sprint, Shape::T, Handling::default(), "");
    let next = game.previews().to_vec();
    apply(&mut game, &[CW, LEFT, Input::Hold, Input::Hold]);
    assert_eq!((game.held(), game.piece().unwrap().shape), (Some((Shape::T, false)), next[0]));
    apply(&mut game, &[Input::HardDrop, Input::Hold]);
    assert_eq!((game.held(), game.piece()), (Some((next[1], false)), Some(Piece::new(Shape::T, 19))));
}

#[test]
fn classic_has_no_hold_ghost_half_turn_or_soft_drop_and_ends_when_a_piece_cannot_enter() {
    let mut game = game_with(Mode::Classic, Shape::T, Handling::default(), "");
    let before = game.clone();
    apply(&mut game, &[Input::Hold, Input::Turn(Rotation::Half), Input::SoftDrop(true), Input::NudgeDown]);
    assert!(game == before && game.ghost().is_none());
    assert_eq!(game.piece().unwrap().cells().map(|cell| cell.1), [20, 20, 20, 21]);
    game.advance(10 * 60_000);
    assert_eq!((game.ending(), game.summary().score), (Some(Ending::ToppedOut), 0));
    assert!((3..7).any(|x| game.well().cell(x, 20).is_some()));
}

#[test]
fn a_piece_that_locks_above_the_well_loses() {
    let mut game = game_with(Mode::Marathon, Shape::O, Handling::default(), &"#########. ".repeat(20));
    apply(&mut game, &[LEFT, LEFT, LEFT, LEFT, Input::HardDrop]);
    assert_eq!(game.ending(), Some(Ending::ToppedOut));
}

#[test]
fn gravity_follows_the_standard_curve() {
    for level in 0..15 {
        let seconds = (0.8 - 0.007 * f64::from(level)).powi(level);
        assert_eq!(Mode::Marathon.gravity_us(10 * level as u32), (seconds * 1e6).round() as u32);
    }
}

#[test]
fn each_mode_ends_at_its_goal() {
    let [classic, marathon, sprint, ultra, zen, daily] =
        Mode::ALL.map(|mode| bot::play(mode, 3).unwrap().verify().unwrap());
    assert!((150..154).contains(&marathon.lines) && (40..44).contains(&sprint.lines));
    assert_eq!((ultra.duration_ms, daily.pieces), (120_000, 120));
    assert_eq!(
        [classic, marathon, sprint, ultra, zen, daily].map(|it| it.is_completed),
        [false, true, true, true, false, true]
    );
    assert!((0..40).all(|seed| bot::play(Mode::Sprint, seed).unwrap().verify().unwrap().is_completed));
}

#[test]
fn zen_undoes_pieces_and_outlasts_a_full_well() {
    let mut game = Game::new(Mode::Zen, 4, Handling::default());
    let start = game.clone();
    apply(&mut game, &[Input::Hold, Input::HardDrop, Input::HardDrop, Input::Undo, Input::Undo, Input::Undo]);
    assert_eq!(game, start);
    game.advance(60 * 60_000);
    assert_eq!((game.piece(), game.ending()), (None, None));
    let mut undone = game.clone();
    undone.apply(Input::Undo);
    game.apply(Input::HardDrop);
    assert!(undone.piece().is_some() && !undone.well().is_empty() && game.piece().is_some() && game.well().is_empty());

    let mut sprint = Game::new(Mode::Sprint, 4, Handling::default());
    apply(&mut sprint, &[Input::HardDrop, Input::Undo]);
    assert_eq!(sprint.summary().pieces, 1);
}

#[test]
fn finesse_counts_the_presses_beyond_the_fewest() {
    let tap = |side| [Input::Shift(side, true), Input::Shift(side, false)];
    let cases: [(Shape, Vec<Input>, u32); 6] = [
        (Shape::T, tap(Side::Left).repeat(2), 0),
        (Shape::T, tap(Side::Left).repeat(3), 2),
        (Shape::T, vec![CW, CW, CW], 2),
        (Shape::S, vec![Input::Turn(Rotation::Half)], 1),
        (Shape::O, [tap(Side::Left), tap(Side::Right)].concat(), 2),
        (Shape::T, vec![LEFT; 3], 0),
    ];
    for (shape, inputs, faults) in cases {
        let mut game = game_with(Mode::Sprint, shape, Handling::default(), "");
        apply(&mut game, &[&inputs[..], &[Input::HardDrop]].concat());
        assert_eq!(game.summary().faults, faults, "{shape:?} {inputs:?}");
    }
    let mut tucked = game_with(Mode::Sprint, Shape::I, Handling::default(), "###....... ..........");
    apply(&mut tucked, &[&FLOOR[..], &tap(Side::Left).repeat(3), &[Input::HardDrop]].concat());
    assert_eq!((tucked.well().cell(0, 0), tucked.summary().faults), (Some(Shape::I), 0));
}

#[test]
fn in_classic_a_new_piece_turns_where_it_is() {
    for (shape, spin) in [Shape::I, Shape::L, Shape::T].into_iter().flat_map(|shape| [(shape, CW), (shape, CCW)]) {
        let mut game = game_with(Mode::Classic, shape, Handling::default(), "");
        game.apply(spin);
        assert!(game.piece().is_some_and(|piece| piece.facing != Facing::Up && (piece.x, piece.y) == (4, 20)));
    }
}
