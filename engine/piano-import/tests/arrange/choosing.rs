//! These tests cover the choice of tracks, hands, keys and spelling.

use tessera_piano::notation::{read, write};
use tessera_piano::{Hand, Pitch, StaffPosition, campaign};
use tessera_piano_import::arrange::Part::{self, Both, Left, Off, Right};
use tessera_piano_import::arrange::{Depth, Keyboard, hands, suggest};
use tessera_piano_import::{Piece, Track};

use crate::{arranged, as_piece, in_full, merged, music, song, typed};

const TUNE: &str = "3' 3' 4' 5' | 5' 4' 3' 2' | 1' 1' 2' 3' | 3' 2' 2' - |";

/// Makes a piece with a track for each name, program and music.
fn band(tracks: &[(&str, u8, &str)]) -> Piece {
    let track = |&(name, program, music): &(&str, u8, &str)| Track {
        name: name.into(),
        program: Some(program),
        ..merged(typed(music)).tracks.remove(0)
    };
    Piece { tracks: tracks.iter().map(track).collect(), ..typed("1") }
}

fn parts(piece: &Piece) -> Vec<Part> {
    suggest(piece, Keyboard::Keys88).parts
}

fn sharps(piece: &Piece) -> i32 {
    suggest(piece, Keyboard::Keys88).sharps
}

#[test]
fn the_melody_and_the_bass_of_a_band_are_found() {
    let piece = band(&[
        ("", 48, &"[1 3 5] - - - |".repeat(4)),
        ("", 33, &"1,, - 5,, - |".repeat(4)),
        ("", 9, "0 0 0 0 | 0 0 0 1''' |"),
        ("", 73, TUNE),
        ("", 47, &"1,,, 0 5,,, 0 |".repeat(4)),
        ("", 27, &"5' 5' 5' 5' |".repeat(4)),
    ]);
    assert_eq!(parts(&piece), [Off, Left, Off, Right, Off, Off]);
    assert_eq!(suggest(&piece, Keyboard::Phone).depth, Depth::Normal);
}

#[test]
fn a_name_outweighs_height() {
    let piece = band(&[("Descant", 0, TUNE), ("Lead vocal", 0, &TUNE.replace('\'', ""))]);
    assert_eq!(parts(&piece), [Off, Right]);
}

#[test]
fn a_melody_that_passes_to_another_track_is_followed() {
    let answer = "0 0 0 0 |".repeat(4) + TUNE;
    let bass = "1, - 5,, - |".repeat(8);
    assert_eq!(parts(&band(&[("", 73, TUNE), ("", 71, &answer), ("", 32, &bass)])), [Right, Right, Left]);
}

#[test]
fn a_lone_track_is_split_unless_it_is_one_line() {
    assert_eq!(parts(&merged(as_piece(&song("minuet-in-g")))), [Both]);
    assert_eq!(parts(&typed("1, 3, 5, 1 | 3 5 3 1")), [Right]);
}

#[test]
fn hands_follow_their_lines_across_middle_c() {
    for text in [
        "R: 3 2 1 7, | 6, 5, 6, 7, | 1 - - - | L: 1, - 5,, - | 4,, - 5,, - | 1,, - - - |",
        "R: 5' - 6' 7' | 1'' - 3'' - | 2'' - - - | L: 5, 1 3 5 | 1 3 5 3 | 7, 2 5 2 |",
        "R: [3 5 1'] - [4 6 1'] - | [2 5 7] - - - | L: [1, 1] - [4, 1] - | [5,, 5,] - - - |",
    ] {
        let piece = merged(typed(&text.replace(" L:", "\nL:")));
        assert_eq!(music(&in_full(&piece).score), text);
    }
}

#[test]
fn the_campaign_is_split_back_into_its_hands() {
    let mut right = 0;
    let mut all = 0;
    for song in campaign::SONGS {
        let score = read(song.text).unwrap();
        let piece = merged(as_piece(&score));
        for (tone, hand) in piece.tracks[0].tones.iter().zip(&hands(&piece)[0]) {
            let is_right =
                score.notes.iter().any(|it| (it.start, it.pitch, it.hand) == (tone.start, tone.pitch, *hand));
            right += usize::from(is_right);
            all += 1;
        }
    }
    assert!(100 * right >= 97 * all, "{right} of {all}");
}

#[test]
fn the_hand_of_a_track_is_honoured() {
    let mut piece = typed("R: 1' 2'\nL: 1, 2,");
    assert_eq!(hands(&piece), [[Hand::Right; 2], [Hand::Left; 2]]);
    piece.tracks[0].hand = Some(Hand::Left);
    piece.tracks[1].hand = Some(Hand::Right);
    assert_eq!(hands(&piece), [[Hand::Left; 2], [Hand::Right; 2]]);
    assert_eq!(parts(&piece), [Left, Right]);
}

#[test]
fn major_and_minor_keys_are_found_in_every_transposition() {
    for (id, written) in [("minuet-in-g", 1), ("fur-elise", 0)] {
        for wanted in -5..=6 {
            let mut piece = Piece { sharps: Some(0), ..as_piece(&song(id)) };
            for tone in piece.tracks.iter_mut().flat_map(|track| &mut track.tones) {
                tone.pitch = Pitch::nearest(tone.pitch.number() + 7 * (wanted - written) % 12);
            }
            assert_eq!(sharps(&piece), wanted, "{id}");
        }
    }
}

#[test]
fn a_stated_signature_is_believed_unless_it_may_be_a_default() {
    let mut piece = Piece { sharps: Some(-3), ..as_piece(&song("minuet-in-g")) };
    assert_eq!(sharps(&piece), -3);
    piece.sharps = Some(0);
    assert_eq!(sharps(&piece), 1);
    piece.tracks[0].tones[0].staff_position = Some(StaffPosition(36));
    assert_eq!(sharps(&piece), 0);
}

#[test]
fn accidentals_point_where_they_lead() {
    let text = "3 #2 3 b3 | 2 #6 7 b6 | 5 #4 4 b7 |";
    assert_eq!(music(&in_full(&typed(text)).score), text);
}

#[test]
fn written_spelling_is_kept_through_a_change_of_octave() {
    let mut piece = typed("b5''' - - -");
    piece.tracks[0].tones[0].staff_position = Some(StaffPosition(StaffPosition::MIDDLE_C.0 + 25));
    assert_eq!(music(&arranged(&piece, Depth::Full, Keyboard::Keys25).score), "b5 - - - |");
}

#[test]
fn the_header_has_the_title_the_credit_and_the_octave_of_the_tune() {
    let piece = Piece { title: " Ode\n1=D ".into(), credit: "\u{feff}Beethoven".into(), ..typed(TUNE) };
    let text = write(&in_full(&piece).score);
    assert!(text.starts_with("title: Ode 1=D\nby: Beethoven\n1=C5 4/4 tempo=120\n\n3 3 4 5 |"), "{text}");
}
