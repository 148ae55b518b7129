//! These tests use files that are made to exhaust a reader.

use tessera_piano::MAX_NOTES;
use tessera_piano_import::readers::{ImportError, MAX_FILE_BYTES};

use crate::samples::{DUET, meta, midi, midi_in, note, score, score_with_signs, tune, zip};
use crate::{notes, read};

#[test]
fn a_zip_bomb_is_refused_even_if_it_lies_about_its_size() {
    let mut bomb = zip(&[("a.xml", &vec![b' '; MAX_FILE_BYTES + 1])]);
    assert_eq!(read(&bomb), Err(ImportError::TooLarge));
    let entry = bomb.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for size in [22, entry + 24] {
        bomb[size..size + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    assert!(matches!(read(&bomb), Err(ImportError::TooLarge | ImportError::BadZip)));
    assert_eq!(read(vec![0; MAX_FILE_BYTES + 1]), Err(ImportError::TooLarge));
}

#[test]
fn entities_are_not_expanded_and_depth_is_bounded() {
    let laughs = "<!DOCTYPE a [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]><score-partwise>&b;</score-partwise>";
    assert_eq!(read(laughs), Err(ImportError::Entities));
    assert_eq!(read("<score-partwise>".repeat(100_000)), Err(ImportError::TooComplex { line: 1 }));
}

#[test]
fn a_truncated_score_is_refused() {
    let text = DUET.trim_end().replace('è', "e");
    for length in 7..text.len() {
        assert_eq!(read(&text[..length]), Err(ImportError::CutShort), "{length}");
    }
    let packed = zip(&[("a.xml", DUET.as_bytes())]);
    for length in (4..packed.len()).step_by(7) {
        assert_eq!(read(&packed[..length]), Err(ImportError::BadZip));
    }
}

#[test]
fn music_is_held_to_a_scores_limits() {
    assert_eq!(notes(&read(midi(&[&tune(0, &vec![60; MAX_NOTES])])).unwrap()).len(), MAX_NOTES);
    let slow = [meta(0x51, &[0xe0, 0, 0]), b"\0\x90<d\x82\x80\0<\0".into()].concat();
    let files = [
        midi(&[&tune(0, &vec![60; MAX_NOTES + 1])]),
        midi(&[b"\0\x90<d\xff\xff\xff\x7f<\0"]),
        midi_in(0, [0, 1], &[&slow]),
        score(&[&[note('C', u32::MAX, "")]]).into(),
        score_with_signs("C :|4000000000").into(),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(read(file), Err(ImportError::TooLong), "{index}");
    }
    assert_eq!(read(score(&vec![&[note('C', 1, "")][..]; 1001])), Err(ImportError::TooManyParts));
    assert_eq!(read(score_with_signs(&["C Fine"; 1001].join(" / "))), Err(ImportError::TooManyJumps));
}
