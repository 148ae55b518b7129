//! These functions make MIDI files, MusicXML scores and zips.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

pub const END: &[u8] = b"\0\xff\x2f\0";
pub const DUET: &str = include_str!("duet.musicxml");

pub fn chunk(kind: &[u8], body: &[u8]) -> Vec<u8> {
    [kind, &(body.len() as u32).to_be_bytes(), body].concat()
}

pub fn midi_in(format: u8, division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let header = chunk(b"MThd", &[0, format, 0, tracks.len() as u8, division[0], division[1]]);
    header.into_iter().chain(tracks.iter().flat_map(|track| chunk(b"MTrk", &[track, END].concat()))).collect()
}

/// Makes a file of format 1 with 100 pulses to a beat, so that a pulse takes 5 ms.
pub fn midi(tracks: &[&[u8]]) -> Vec<u8> {
    midi_in(1, [0, 100], tracks)
}

/// Plays each key for a beat. The events rely on a running status, which they do not set.
pub fn run(keys: &[i32]) -> Vec<u8> {
    keys.iter().flat_map(|&key| [0, key as u8, 90, 100, key as u8, 0]).collect()
}

pub fn tune(channel: u8, keys: &[i32]) -> Vec<u8> {
    [&[0, 0x90 | channel], &run(keys)[1..]].concat()
}

pub fn meta(kind: u8, payload: &[u8]) -> Vec<u8> {
    [&[0, 0xff, kind, payload.len() as u8], payload].concat()
}

/// Makes a note in octave 4. Its duration is in quarter notes, unless the score sets divisions.
pub fn note(step: char, duration: u32, more: &str) -> String {
    format!("<note><pitch><step>{step}</step><octave>4</octave></pitch><duration>{duration}</duration>{more}</note>")
}

/// Makes a score from each part's measures.
pub fn score(parts: &[&[String]]) -> String {
    let part =
        |measures: &&[String]| format!("<part><measure>{}</measure></part>", measures.join("</measure><measure>"));
    format!("<score-partwise>{}</score-partwise>", parts.iter().map(part).collect::<String>())
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Makes a score from bars such as `|: C`, which are separated by `/`.
///
/// A letter is a whole note, and `C1` is a quarter note. Words with `=` are a `<sound>`, words in angle brackets stay
/// as they are, and any others are printed. A `+` joins words in one direction, and `_` is a space.
pub fn score_with_signs(bars: &str) -> String {
    let barline = |location: &str, inside: &str| format!("<barline {location}>{inside}</barline>");
    let backward = |more: &str| format!("<repeat direction='backward' {more}/>");
    let in_direction = |word: &str| match word {
        "segno" | "coda" => format!("<direction-type><{word}/></direction-type>"),
        _ if word.contains('=') => format!("<sound {word}/>"),
        _ => format!("<direction-type><words>{word}</words></direction-type>"),
    };
    let sign = |word: &str| match word.as_bytes() {
        b"|:" => barline("", "<repeat direction='forward'/>"),
        b">|:" => barline("location='right'", "<repeat direction='forward'/>"),
        b"!|:" => barline("location='middle'", "<repeat direction='forward'/>"),
        b":|" => barline("", &backward("")),
        b":|!" => barline("location='middle'", &backward("")),
        b":|<" => barline("location='left'", &backward("")),
        b":|again" => barline("", &backward("after-jump='yes'")),
        b"]" => barline("", "<ending type='stop'/>"),
        b"||" => barline("", "<bar-style>light-light</bar-style>"),
        b"||!" => barline("location='middle'", "<bar-style>light-light</bar-style>"),
        b"|." => barline("", "<bar-style>light-heavy</bar-style>"),
        b"2:2" => "<attributes><time><beats>2</beats><beat-type>2</beat-type></time></attributes>".into(),
        &[step] => note(step.into(), 4, ""),
        &[step @ b'A'..=b'G', beats @ b'1'..=b'4'] => note(step.into(), (beats - b'0').into(), ""),
        [b':', b'|', ..] => barline("", &backward(&format!("times='{}'", &word[2..]))),
        [b'[', b'"', ..] => barline("", &format!("<ending type='start' number=''>{}</ending>", &word[2..])),
        [b'[', ..] => barline("", &format!("<ending type='start' number='{}'/>", &word[1..])),
        [b'<', ..] => word.into(),
        _ => format!("<direction>{}</direction>", word.split('+').map(in_direction).collect::<String>()),
    };
    let bar = |bar: &str| bar.split_whitespace().map(|word| sign(&word.replace('_', " "))).collect();
    score(&[&bars.split(" / ").map(bar).collect::<Vec<String>>()])
}
