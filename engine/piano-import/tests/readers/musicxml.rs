//! These tests read MusicXML scores in each encoding and container.

use tessera_piano::{BEAT, Hand, Meter};
use tessera_piano_import::readers::{ImportError, Warning, is_supported};

use crate::samples::{DUET, note, score, zip};
use crate::{notes, pitches, read};

fn rest(duration: u32) -> String {
    format!("<note><rest/><duration>{duration}</duration></note>")
}

#[test]
fn a_duet_is_read_as_it_sounds() {
    let piece = read(DUET).unwrap();
    let clarinet = (1000, 72, 3500);
    let bar = [(1000, 65, 2000), (1000, 69, 2000), clarinet, (2000, 45, 1000)];
    assert_eq!(notes(&piece), [&[(0, 67, 1000)][..], &bar, &[(4000, 65, 500), (4000, 67, 63)]].concat());
    assert_eq!((&*piece.title, &*piece.credit, piece.sharps), ("Café & crème", "Anon.", Some(-1)));
    assert_eq!((piece.timeline.meter_at(0), piece.timeline.bar_start(1)), (Meter { count: 3, unit: 4 }, BEAT));
    let tracks: Vec<_> = piece.tracks.iter().map(|track| (&*track.name, track.program, track.hand)).collect();
    let piano = Hand::BOTH.map(|hand| ("Piano", None, Some(hand)));
    assert_eq!(tracks, [("Clarinet", Some(71), None), piano[0], piano[1]]);
    let firsts = piece.tracks.iter().map(|track| track.tones[0].staff_position.unwrap().name(track.tones[0].pitch));
    assert_eq!(firsts.collect::<Vec<_>>(), ["C", "F♯♯", "B♭♭"]);
    assert_eq!(piece.warnings, []);
}

#[test]
fn every_encoding_and_wrapping_gives_the_same_piece() {
    let marked = format!("\u{feff}{DUET}");
    let container = br#"<container><rootfiles><rootfile full-path="a/duet"/></rootfiles></container>"#;
    let files: [Vec<u8>; 8] = [
        marked.clone().into(),
        format!("\r\n{}", DUET.replace('\n', "\r\n")).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        DUET.replace("UTF-8", "UTF-16").into(),
        DUET.replace("UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect(),
        zip(&[("other.xml", b"<a/>"), ("META-INF/container.xml", container), ("a/duet", DUET.as_bytes())]),
        zip(&[("__MACOSX/._duet.xml", b"\0"), ("Duet.XML", DUET.as_bytes())]),
    ];
    for (index, file) in files.iter().enumerate() {
        assert!(is_supported(&file[..file.len().min(1024)]), "{index}");
        assert_eq!(read(file), read(DUET), "{index}");
    }
}

#[test]
fn a_printed_title_is_taken_over_a_placeholder() {
    let heading = |title: &str, credits: &str| {
        let creator = "<identification><creator type='composer'>Composer / arranger</creator></identification>";
        let head = format!("<score-partwise><work><work-title>{title}</work-title></work>{creator}{credits}");
        let piece = read(score(&[&[note('C', 4, "")]]).replace("<score-partwise>", &head)).unwrap();
        (piece.title, piece.credit)
    };
    let typed = "<credit><credit-type>title</credit-type><credit-words>Low</credit-words>\
                 <credit-words>tide</credit-words></credit>\
                 <credit><credit-type>composer</credit-type><credit-words>Anon.</credit-words></credit>";
    for placeholder in ["", "Untitled score", "Title", "Unbenannte Partitur", "未命名乐谱", "Untitled-2", "tide.mxl"]
    {
        assert_eq!(heading(placeholder, typed), ("Low tide".into(), "Anon.".into()), "{placeholder}");
    }
    for real in ["High tide", "1812", "Title theme"] {
        assert_eq!(heading(real, typed).0, real);
    }
    let sized = |points, words| format!("<credit><credit-words font-size='{points}'>{words}</credit-words></credit>");
    assert_eq!(heading("Untitled", &(sized(16, "for piano") + &sized(24, "Low tide"))).0, "Low tide");
    assert_eq!(heading("Untitled", &sized(9, "page 1")), (String::new(), String::new()));
}

#[test]
fn other_scores_in_a_zip_are_counted() {
    let file = zip(&[("a.xml", DUET.as_bytes()), ("b.xml", DUET.as_bytes())]);
    assert_eq!(read(file).unwrap().warnings, [Warning::OtherScores { count: 1 }]);
}

#[test]
fn timewise_is_partwise_turned_round() {
    let [c, d, e, f] = ['C', 'D', 'E', 'F'].map(|step| note(step, 4, ""));
    let measure = |upper, lower| format!("<measure><part id='a'>{upper}</part><part id='b'>{lower}</part></measure>");
    let timewise = format!("<score-timewise>{}{}</score-timewise>", measure(&c, &e), measure(&d, &f));
    assert_eq!(read(timewise).unwrap(), read(score(&[&[c, d], &[e, f]])).unwrap());
}

#[test]
fn rounded_tuplets_are_made_exact() {
    let third = "<type>eighth</type><time-modification><actual-notes>3</actual-notes>\
                 <normal-notes>2</normal-notes></time-modification>";
    let triplet = [note('C', 3, third), note('D', 3, third), note('E', 2, third), note('F', 8, "")].concat();
    let piece = read(score(&[&[format!("<attributes><divisions>8</divisions></attributes>{triplet}")]])).unwrap();
    let starts: Vec<_> = piece.tracks[0].tones.iter().map(|tone| tone.start).collect();
    assert_eq!(starts, [0, BEAT / 3, 2 * BEAT / 3, BEAT]);
}

#[test]
fn ties_join_only_what_they_reach() {
    let [start, stop] = ["<tie type='start'/>", "<notations><tied type='stop'/></notations>"];
    let played = |measures: &[String]| notes(&read(score(&[measures])).unwrap());
    let chain = [note('C', 4, start), note('C', 4, &format!("{start}{stop}")), note('C', 4, stop)];
    assert_eq!(played(&chain), [(0, 60, 6000)]);
    assert_eq!(played(&[note('C', 4, start), note('C', 4, "")]), [(0, 60, 2000), (2000, 60, 2000)]);
    assert_eq!(played(&[note('C', 4, start), note('D', 4, stop)]), [(0, 60, 2000), (2000, 62, 2000)]);
    assert_eq!(played(&[note('C', 4, start), note('C', 4, &format!("<staff>2</staff>{stop}"))]), [(0, 60, 4000)]);
}

#[test]
fn a_tie_outlasts_another_voice_on_its_pitch() {
    let held = note('C', 8, "<tie type='start'/>") + "<backup><duration>8</duration></backup>";
    let piece = read(score(&[&[held + &note('C', 1, "").repeat(8), note('C', 4, "<tie type='stop'/>")]])).unwrap();
    assert_eq!((notes(&piece).len(), notes(&piece)[1]), (9, (0, 60, 6000)));
}

#[test]
fn parts_stay_together_when_one_has_a_wrong_bar() {
    for wrong in [note('E', 3, ""), rest(8), String::new()] {
        let upper = ['C', 'C', 'D'].map(|step| note(step, 4, ""));
        let piece = read(score(&[&upper, &[rest(4), wrong, note('F', 4, "")]])).unwrap();
        assert!(notes(&piece).ends_with(&[(4000, 62, 2000), (4000, 65, 2000)]));
    }
}

#[test]
fn bar_lines_follow_the_score() {
    let time = "<attributes><time><beats>3+2</beats><beat-type>4</beat-type></time></attributes>";
    let mut measures = [4, 3, 1, 2, 4, 5].map(|length| note('C', length, ""));
    measures[5].insert_str(0, time);
    let timeline = read(score(&[&measures])).unwrap().timeline;
    assert_eq!([1, 2, 3, 4, 5].map(|bar| timeline.bar_start(bar) / BEAT), [4, 8, 10, 14, 19]);
}

#[test]
fn what_is_left_out_is_named() {
    let drum = "<note><unpitched/><duration>1</duration></note>".to_string();
    let quarter_tone = note('C', 1, "").replace("<octave>", "<alter>0.25</alter><octave>");
    let piece = read(score(&[&[quarter_tone + &drum, note('H', 1, "")]])).unwrap();
    let warnings = vec![Warning::Microtones, Warning::BadNotes { count: 1, bar: 2 }, Warning::Drums { count: 1 }];
    assert_eq!((pitches(&piece), piece.warnings), (vec![60], warnings));
    assert_eq!(read(score(&[&[drum]])), Err(ImportError::OnlyDrums));
    assert_eq!(read(score(&[&[rest(4)]])), Err(ImportError::NoNotes));
}

#[test]
fn a_refusal_names_its_cause() {
    assert_eq!(read("<?xml version='1.0'?><museScore/>"), Err(ImportError::NotMusicXml { root: "museScore".into() }));
    assert_eq!(read("<score-partwise>\n<a>\n</b></score-partwise>"), Err(ImportError::BadXml { line: 3 }));
    assert_eq!(read(zip(&[("song.mscx", b"")])), Err(ImportError::NoScoreInZip));
    assert_eq!(read(b"<?xml \0\0"), Err(ImportError::NotText));
}

#[test]
fn a_printed_accidental_counts_where_the_pitch_has_no_alter() {
    let printed = |sign| note('D', 1, &format!("<accidental editorial='yes'>{sign}</accidental>"));
    let stated = printed("sharp").replace("<octave>", "<alter>0</alter><octave>");
    let piece = read(score(&[&[printed("sharp"), printed("flat-flat"), printed("natural"), stated]])).unwrap();
    assert_eq!(pitches(&piece), [63, 60, 62, 62]);
}

#[test]
fn a_tempo_has_its_value_and_its_place() {
    let mark = |text: &str| {
        let mark = format!("<metronome><beat-unit>quarter</beat-unit><per-minute>{text}</per-minute></metronome>");
        format!("<direction-type>{mark}</direction-type>")
    };
    let sound = "<sound tempo='60'/>";
    for (direction, next_bar) in [
        (mark("30") + sound, 3000),
        (mark("30"), 5000),
        (mark("30-90") + sound, 3000),
        (mark("0") + sound, 3000),
        (mark("60") + "<offset>1</offset>", 2500),
        (mark("60") + "<offset>1</offset>" + sound, 3000),
        (format!("<offset sound='yes'>1</offset>{sound}"), 2500),
        (format!("<offset sound='yes'>-9</offset>{sound}"), 4000),
        (format!("<offset sound='yes'>1e30</offset>{sound}"), 2000),
        (format!("<offset sound='yes'>NaN</offset>{sound}"), 3000),
        ("<offset sound='yes'>1</offset><sound tempo='60'><offset>-1</offset></sound>".into(), 3500),
    ] {
        let bar = format!("{}<direction>{direction}</direction>{}", note('C', 2, ""), note('D', 2, ""));
        let piece = read(score(&[&[bar, note('E', 4, "")]])).unwrap();
        assert_eq!(notes(&piece)[2].0, next_bar, "{direction}");
    }
}
