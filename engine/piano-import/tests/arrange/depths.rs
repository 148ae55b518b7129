//! These tests cover what the Easy, Normal and Full arrangements keep.

use tessera_piano::{Hand, Hands};
use tessera_piano_import::arrange::{Depth, Keyboard};

use crate::{arranged, as_piece, music, notes, song, typed};

fn at(depth: Depth, text: &str) -> String {
    music(&arranged(&typed(text), depth, Keyboard::Keys88).score)
}

#[test]
fn each_depth_has_more_than_the_last() {
    let text = "R: [3 5 1'] (2' 1' 7 6)__ (5 6)_ [2 5 7] | [3 5 1'] - - - |\n\
                L: (1, 5, 3, 5, 7,, 5, 2, 5,)_ | [1, 3, 5,] - - - |";
    assert_eq!(at(Depth::Easy, text), "R: 1' 2' 5 7 | 1' - - - | L: 1, - - - | 1, - - - |");
    assert_eq!(at(Depth::Normal, text), "R: [3 1'] 2'_ 7_ 5_ 6_ 7 | [3 1'] - - - | L: 1, 3, 7,, 2, | 1, - - - |");
    assert_eq!(arranged(&typed(text), Depth::Full, Keyboard::Keys88).left_out, 0);
}

#[test]
fn easy_keeps_a_plain_tune_whole_with_its_dotted_rhythms() {
    let written = song("ode-to-joy");
    let score = arranged(&as_piece(&written), Depth::Easy, Keyboard::Computer).score;
    let kept = notes(&written, Hand::Right).filter(|note| score.notes.contains(note)).count();
    assert!(10 * kept >= 8 * notes(&written, Hand::Right).count(), "{}", music(&score));
    assert_eq!(score.hands, Some(Hands::Right));
    assert_eq!(at(Depth::Easy, "3. 2_ 2 - |"), "3. 2_ 2 - |");
}

#[test]
fn easy_has_single_notes_with_time_between_them() {
    let score = arranged(&as_piece(&song("mountain-king")), Depth::Easy, Keyboard::Keys88).score;
    for (hand, least) in [(Hand::Right, 200), (Hand::Left, 1400)] {
        let times: Vec<i32> = notes(&score, hand).map(|note| score.timeline.ms(note.start, 100)).collect();
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= least), "{hand:?}");
    }
}

#[test]
fn a_syncopation_outlives_the_short_note_before_it() {
    assert_eq!(at(Depth::Easy, "1 (2 3~)_ 3 4 |"), "1. 3. 4 |");
}

#[test]
fn inner_voices_under_a_held_note_are_not_the_tune() {
    let text = "R: [1'~ 3] [1' 5] [7~ 2] [7 5] |\nL: [1,~ 5,] [1, 3,] [5,,~ 2,] [5,, 5,] |";
    assert_eq!(at(Depth::Easy, text), "R: 1' - 7 - | L: 1, - - - |");
}

#[test]
fn no_chord_is_wider_than_an_octave_or_has_more_than_four_notes() {
    assert_eq!(
        at(Depth::Full, "R: [1 3 5 6 1' 2' 3'] - - -\nL: [1,, 1, 3,] - - -"),
        "R: [5 6 1' 3'] - - - | L: [1,, 1,] - - - |"
    );
}
