//! `tessera-engine piano import`.

use std::process::Command;

use tessera_engine::piano::{Pitch, synth};

/// Returns the exit status and what was printed: the notes, followed by any warnings or the error.
fn import(bytes: &[u8]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("score"), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let output = command.current_dir(folder.path()).args(["piano", "import", "score"]).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_score_is_printed_the_same_from_every_encoding() {
    let text = "标题：茉莉花\r\n１＝Ｃ\r\nR: ３ -\r\nL: 0 1，\r\n";
    let notes = concat!(
        r#"[{"start_ms":0,"duration_ms":1000,"pitch":64,"hand":"right"},"#,
        r#"{"start_ms":500,"duration_ms":500,"pitch":48,"hand":"left"}]"#
    );
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, &encoding_rs::GBK.encode(text).0] {
        assert_eq!(import(bytes), (Some(0), format!("{{\"title\":\"茉莉花\",\"notes\":{notes}}}\n")));
    }
    assert!(import(b"F\xfcr Elise\n1=C\n3").1.contains("Für Elise"));
    assert!(import(b"Gr\xf6\xdfe\n1=C\n3").1.contains("Größe"));
    assert!(
        import(b"2\n3030405050403020").1.contains(r#"{"start_ms":3500,"duration_ms":500,"pitch":62,"hand":"right"}]"#)
    );
}

#[test]
fn notes_that_start_together_are_printed_from_the_lowest() {
    let listing: serde_json::Value = serde_json::from_str(&import(b"R: G\nL: C3").1).unwrap();
    assert_eq!([0, 1].map(|index| listing["notes"][index]["pitch"].clone()), [48, 67]);
}

#[test]
fn bad_input_is_one_line_with_its_place() {
    assert_eq!(import(b"2\n30x0"), (Some(1), "error: score: line 2, column 3: \"x\" is not a digit\n".into()));
    assert_eq!(import(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").1, "error: score: the file is not text\n");
    assert_eq!(import(b"<score-partwise><pa"), (Some(1), "error: score: the file is cut short\n".into()));
    assert!(import(&vec![b'1'; (64 << 20) + 1]).1.contains("limit of 64 MiB"));
}

#[test]
fn a_recording_is_refused_with_its_limit_or_its_format() {
    let streamed =
        b"RF64\xff\xff\xff\xffWAVEfmt \x10\0\0\0\x01\0\x01\0\xa0\x0f\0\0\xa0\x0f\0\0\x01\0\x08\0data\xff\xff\xff\xff";
    let lasting = |samples| import(&[&streamed[..], &vec![128; samples]].concat());
    assert_eq!(lasting(2000), (Some(1), "error: score: the recording is shorter than a second\n".into()));
    assert_eq!(lasting(4000 * 901).1, "error: score: the recording is longer than 15 minutes\n");
    for (head, name) in [(&b"ID3\x04\0\0\0\0"[..], "MP3"), (b"fLaC\0\0\0\x22", "FLAC"), (b"FORM\0\0\0\x04AIFF", "AIFF")]
    {
        assert!(import(head).1.starts_with(&format!("error: score: {name} is not supported")), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_recording_may_come_through_a_pipe() {
    use std::io::Write;

    let (reader, mut writer) = std::io::pipe().unwrap();
    writer
        .write_all(b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\xa0\x0f\0\0\xa0\x0f\0\0\x01\0\x08\0data\0\0\0\0")
        .unwrap();
    writer.write_all(&[128; 2000]).unwrap();
    drop(writer);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let output = command.args(["piano", "import", "/dev/stdin"]).stdin(reader).output().unwrap();
    assert!(output.stderr.ends_with(b"shorter than a second\n"), "{output:?}");
}

#[test]
fn a_midi_file_is_printed_with_its_warnings() {
    let title = encoding_rs::GBK.encode("茉莉花").0;
    let note = b"\0\x90\x3c\x50\x60\x80\x3c\0";
    let drum = b"\0\x99\x24\x50\x60\x89\x24\0";
    let track = [&b"\0\xff\x03\x06"[..], &title, note, drum, b"\0\xff\x2f\0"].concat();
    let file = [&b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk"[..], &(track.len() as u32).to_be_bytes(), &track].concat();
    let listing = r#"{"title":"茉莉花","notes":[{"start_ms":0,"duration_ms":500,"pitch":60,"hand":"right"}]}"#;
    assert_eq!(import(&file), (Some(0), format!("{listing}\nwarning: score: drum notes were left out: 1\n")));
}

#[test]
fn a_recording_is_printed_under_the_name_of_its_file_and_in_its_own_time() {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: synth::RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let tenth = synth::RATE as usize / 10;
    let notes = [72, 74, 76, 76, 79, 77, 71, 72].map(|number| synth::note(Pitch::new(number).unwrap()));
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for sample in vec![0.0; 2 * tenth].iter().chain(notes.iter().flat_map(|note| &note[..3 * tenth])) {
        writer.write_sample(0.2 * sample).unwrap();
    }
    writer.finalize().unwrap();

    let listing: serde_json::Value = serde_json::from_str(&import(file.get_ref()).1).unwrap();
    assert!(listing["title"] == "score" && listing["tempo"].is_number(), "{listing}");
    assert!((180..220).contains(&listing["notes"][0]["start_ms"].as_i64().unwrap()), "{listing}");
}
