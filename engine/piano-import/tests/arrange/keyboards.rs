//! These tests cover how an arrangement is fitted to a keyboard.

use tessera_piano_import::arrange::{Depth, Keyboard};

use crate::{arranged, music, typed};

fn on(keyboard: Keyboard, text: &str) -> String {
    music(&arranged(&typed(text), Depth::Full, keyboard).score)
}

#[test]
fn what_fits_stays_where_it_is() {
    let text = "R: 1 3 5 1' |\nL: 1, - 5, - |";
    for keyboard in Keyboard::ALL {
        assert_eq!(on(keyboard, text), text.replace('\n', " "));
    }
}

#[test]
fn a_whole_phrase_moves_for_the_sake_of_its_top_note() {
    assert_eq!(
        on(Keyboard::Keys25, "5, 2 3 0 | 5 7 2' 7 | 5 - 0 0 | 3 2 5, - |"),
        "5, 2 3 0 | 5, 7, 2 7, | 5, - 0 0 | 3 2 5, - |"
    );
}

#[test]
fn single_notes_move_only_in_a_phrase_that_is_too_wide() {
    assert_eq!(on(Keyboard::Keys25, "1, 5, 1 5 | 1 2' 7, 5, | 1 5, 1, - |"), "1, 5, 1 5 | 1 2 7, 5, | 1 5, 1, - |");
}

#[test]
fn a_computer_has_a_longer_row_than_a_phone() {
    let text = "1 2 3 0 | 5 1' 5' - |";
    assert_eq!(on(Keyboard::Computer, text), text);
    assert_eq!(on(Keyboard::Phone, text), "1 2 3 0 | 5, 1 5 - |");
}
