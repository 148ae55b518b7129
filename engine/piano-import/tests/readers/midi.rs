//! These tests read intact and damaged MIDI files.

use tessera_piano::{BEAT, Hand, Meter};
use tessera_piano_import::readers::{ImportError, Warning, is_supported};

use crate::samples::{END, chunk, meta, midi, midi_in, run, tune};
use crate::{SCALE, notes, pitches, read};

#[test]
fn a_harmless_fault_costs_no_note() {
    let scale = tune(0, &SCALE);
    let whole = midi(&[&tune(0, &SCALE)]);
    let broken_by = |event: &[u8]| midi(&[&[&tune(0, &SCALE[..4]), event, &run(&SCALE[4..])].concat()]);
    let with_length = |length: u32| [&whole[..18], &length.to_be_bytes(), &whole[22..]].concat();
    let cases = [
        ("running status across a meta event", broken_by(&meta(1, b"break"))),
        ("running status across a system message", broken_by(b"\0\xf0\x05\x7e\x7f\x06\x01\xf7")),
        ("a padded number", broken_by(b"\x80\x80\x80\0\xff\x01\0")),
        ("an extra byte", [&whole[..], b"*"].concat()),
        ("a missing byte", whole[..whole.len() - 1].to_vec()),
        ("an unknown chunk", [&whole[..14], &chunk(b"Junk", b"MTrk\0\0\0\x01x"), &whole[14..]].concat()),
        ("padding", [&whole[..14], &[0; 3], &whole[14..]].concat()),
        ("no closing event", [&whole[..14], &chunk(b"MTrk", &scale)].concat()),
        ("no length", with_length(0)),
        ("too short a length", with_length(13)),
        ("too long a length", with_length(u32::MAX)),
        ("a RIFF wrapper", [b"RIFF\0\0\0\0RMIDdata\0\0\0\0", &whole[..], b"LIST\x04\0\0\0INFO"].concat()),
    ];
    for (fault, file) in cases {
        let piece = read(&file).unwrap();
        assert_eq!((pitches(&piece), piece.warnings), (SCALE.into(), vec![]), "{fault}");
    }
}

#[test]
fn stray_messages_are_skipped_and_counted() {
    let strays = b"\0\xf1\x7f\0\xf2\x7f\x7f\0\xf3\x7f\0\xf4\0\xf6\0\xf8\0\xfe";
    let piece = read(midi(&[&[strays, &tune(0, &SCALE)[..]].concat()])).unwrap();
    assert_eq!((pitches(&piece), piece.warnings), (SCALE.into(), vec![Warning::StrayMessages { count: 7 }]));
}

#[test]
fn lost_notes_are_never_lost_in_silence() {
    let whole = midi(&[&tune(0, &SCALE), &tune(1, &SCALE)]);
    for length in 7..whole.len() {
        match read(&whole[..length]) {
            Ok(piece) => assert!(notes(&piece).len() == 16 || !piece.warnings.is_empty(), "{length}"),
            Err(error) => assert_eq!(error, ImportError::CutShort, "{length}"),
        }
    }
    let closed_early = midi(&[&[&tune(0, &[60]), END, &tune(0, &[62])].concat()]);
    assert_eq!(read(closed_early).unwrap().warnings, [Warning::Damaged { track: 1, byte: 33 }]);
    let piece = read(midi(&[&run(&SCALE), &tune(0, &[48])])).unwrap();
    assert_eq!((pitches(&piece), piece.warnings), (vec![48], vec![Warning::Damaged { track: 1, byte: 23 }]));
    assert_eq!(read(midi(&[&run(&SCALE)])), Err(ImportError::BadMidi { byte: 23 }));
    assert_eq!(read(midi_in(0, [0, 0], &[])), Err(ImportError::BadMidi { byte: 12 }));
}

#[test]
fn tracks_play_together_or_in_turn() {
    let slow = [meta(0x51, &[0x0f, 0x42, 0x40]), tune(0, &[60])].concat();
    let played = |format| notes(&read(midi_in(format, [0, 100], &[&slow, &tune(0, &[62])])).unwrap());
    assert_eq!(played(0), [(0, 60, 1000), (0, 62, 1000)]);
    assert_eq!(played(1), played(0));
    assert_eq!(played(2), [(0, 60, 1000), (1000, 62, 500)]);
}

#[test]
fn smpte_time_does_not_depend_on_tempo() {
    let track = [meta(0x51, &[0x0f, 0x42, 0x40]), tune(0, &[60]), meta(0x51, &[3, 0, 0]), run(&[62])].concat();
    let played = |frames: i8, each| notes(&read(midi_in(0, [frames as u8, each], &[&track])).unwrap());
    assert_eq!(played(-25, 40), [(0, 60, 100), (100, 62, 100)]);
    assert_eq!(played(-29, 1), [(0, 60, 3337), (3337, 62, 3336)]);
}

#[test]
fn strikes_find_their_releases() {
    let played = |track: &[u8]| read(midi(&[track])).map(|piece| (notes(&piece), piece.warnings)).unwrap();
    assert_eq!(played(b"\0\x90<d\x0a<d\x0a<\0\x14<\0"), (vec![(0, 60, 100), (50, 60, 150)], vec![]));
    assert_eq!(played(b"\0\x90<d\x0a<d\0<\0\x0a<\0").0, [(0, 60, 50), (50, 60, 50)]);
    assert_eq!(played(b"\0\x90<d\x0a<d\x0a<\0\x0a<d\x0a<\0").0, [(0, 60, 100), (50, 60, 50), (150, 60, 50)]);
    assert_eq!(played(b"\0\x90<d\x0a\xb0\x7b\0"), (vec![(0, 60, 50)], vec![]));
    assert_eq!(played(b"\0\x90<d"), (vec![(0, 60, 500)], vec![Warning::Unreleased { count: 1 }]));
    let lengthless = Warning::BadNotes { count: 1, bar: 1 };
    assert_eq!(played(b"\0\x90>d\0>\0\0<d\x0a<\0"), (vec![(0, 60, 50)], vec![lengthless]));
}

#[test]
fn drums_are_left_out_wherever_they_are() {
    assert_eq!(read(midi(&[&tune(9, &SCALE)])), Err(ImportError::OnlyDrums));
    assert_eq!(read(midi(&[b""])), Err(ImportError::NoNotes));
    let gs = b"\0\xf0\x0a\x41\x7f\x42\x12\x40\x11\x15\x02\x18\xf7\0\xf0\x0a\x41\x7f\x42\x12\x40\x10\x15\0\x1b\xf7";
    let cases: [(&[u8], i32); 4] = [(b"", 60), (b"\0\xb0\0\x7f", 60), (b"\0\xb0\0\x78\0\xb9\0\x79", 69), (gs, 69)];
    for (setup, kept) in cases {
        let piece = read(midi(&[setup, &tune(0, &[60]), &tune(9, &[69])])).unwrap();
        assert_eq!((pitches(&piece), piece.warnings), (vec![kept], vec![Warning::Drums { count: 1 }]));
    }
}

#[test]
fn coarse_tuning_moves_notes_and_bends_are_named() {
    let piece = read(midi(&[b"\0\xb0\x65\0\0\x64\x02\0\x06\x42\0\xe0\0\x50", &tune(0, &[60])])).unwrap();
    assert_eq!((pitches(&piece), piece.warnings), (vec![62], vec![Warning::Microtones]));
    assert_eq!(pitches(&read(midi(&[b"\0\xf0\x07\x7f\x7f\x04\x04\0\x3f\xf7", &tune(3, &[60])])).unwrap()), [59]);
}

#[test]
fn names_meters_and_the_key_are_kept() {
    let heading = [meta(3, b"F\xfcr\x1b[2J\n Elise\0"), meta(2, b"Beethoven"), meta(0x59, &[0xfe, 0])].concat();
    let conductor = [&heading, &meta(0x58, &[1, 2, 24, 8]), &b"\x64\xff\x58\x04\x03\x02\x18\x08"[..]].concat();
    let left = [&meta(3, b"\xd7\xf3\xca\xd6"), &b"\0\xc0\x06"[..], &tune(0, &SCALE)].concat();
    let piece = read(midi(&[&conductor, &left])).unwrap();
    assert_eq!((&*piece.title, &*piece.credit, piece.sharps), ("Für\u{fffd}[2J Elise", "Beethoven", Some(-2)));
    let track = &piece.tracks[0];
    assert_eq!((&*track.name, track.program, track.hand), ("左手", Some(6), Some(Hand::Left)));
    assert_eq!((piece.timeline.meter_at(0), piece.timeline.bar_start(1)), (Meter { count: 3, unit: 4 }, BEAT));

    let words = [meta(3, b"Words"), meta(1, b"@TLamb"), meta(1, b"@TMary"), meta(1, b"\\Ma")].concat();
    let karaoke = read(midi(&[&meta(3, b"Soft Karaoke"), &words, &tune(0, &SCALE)])).unwrap();
    assert_eq!((&*karaoke.title, &*karaoke.credit), ("Lamb", "Mary"));
}

#[test]
fn a_title_is_decoded_whole_and_a_placeholder_is_none() {
    let title = |name: &[u8]| {
        let event = [&[0, 0xff, 3, 0x80 | (name.len() >> 7) as u8, name.len() as u8 & 0x7f], name].concat();
        read(midi(&[&event, &tune(0, &SCALE)])).unwrap().title
    };
    let marked = || "\u{feff}Valse à deux".encode_utf16();
    assert_eq!(title(&marked().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), "Valse à deux");
    assert_eq!(title(&marked().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), "Valse à deux");
    assert_eq!(title(b"\x82\xcd\x82\xe9\x82\xcc\x82\xa4\x82\xbd\0\0"), "はるのうた");
    assert_eq!(title("春".repeat(400).as_bytes()), "春".repeat(200));
    assert_eq!(title(b"control track"), "");
}

#[test]
fn what_changes_a_notes_length_is_applied_or_named() {
    let played = |track: &[u8]| read(midi(&[track])).map(|piece| (notes(&piece), piece.warnings)).unwrap();
    assert_eq!(played(b"\0\x90<d\x0a\xb0\x7b\0\x0a\x90<d\x0a<\0").0, [(0, 60, 50), (100, 60, 50)]);
    assert_eq!(played(b"\0\xb0\x40\x7f\0\x90<d\x0a<\0").1, [Warning::Pedal]);
    assert_eq!(played(b"\0\xb0\x40\0\0\x90<d\x0a<\0").1, []);
    assert_eq!(played(b"\0\xff\x51\x01\x07\0\x90<d\x0a<\0").1, [Warning::Damaged { track: 1, byte: 25 }]);
}

#[test]
fn an_impossible_tempo_or_meter_is_replaced() {
    for event in [meta(0x51, &[0, 0, 0]), meta(0x58, &[0, 200, 0, 0])] {
        assert_eq!(read(midi(&[&event, &tune(0, &SCALE)])).unwrap().warnings, [Warning::OddTiming]);
    }
}

#[test]
fn other_files_are_not_claimed() {
    for head in [&b""[..], b"1=C\n3 3 4 5", b"<Jasmine>\n1=C", b"RIFF\0\0\0\0WAVEfmt ", b"ID3\x04\0\0"] {
        assert!(!is_supported(head));
        assert_eq!(read(head), Err(ImportError::Unsupported));
    }
}
