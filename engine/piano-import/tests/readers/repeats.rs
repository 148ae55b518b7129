//! These tests cover the order in which bars are played.

use tessera_piano_import::readers::Warning;

use crate::samples::{note, score};
use crate::{notes, read};

/// Makes a score from bars such as `|: C`, which are separated by `/`. Each has one note and its signs.
pub fn score_with_signs(bars: &str) -> String {
    let sign = |word: &str| match word {
        "|:" => "<barline><repeat direction='forward'/></barline>".into(),
        ":|" => "<barline><repeat direction='backward'/></barline>".into(),
        "]" => "<barline><ending type='stop'/></barline>".into(),
        ">|:" => "<barline location='right'><repeat direction='forward'/></barline>".into(),
        "||" => "<barline><bar-style>light-light</bar-style></barline>".into(),
        "2:2" => "<attributes><time><beats>2</beats><beat-type>2</beat-type></time></attributes>".into(),
        "segno" | "coda" => format!("<direction><direction-type><{word}/></direction-type></direction>"),
        _ if word.len() == 1 => note(word.chars().next().unwrap(), 4, ""),
        _ if word.starts_with(":|") => {
            format!("<barline><repeat direction='backward' times='{}'/></barline>", &word[2..])
        }
        _ if word.starts_with('[') => format!("<barline><ending type='start' number='{}'/></barline>", &word[1..]),
        _ if word.contains('=') => format!("<sound {word}/>"),
        _ => format!("<direction><direction-type><words>{word}</words></direction-type></direction>"),
    };
    score(&[&bars.split('/').map(|bar| bar.split_whitespace().map(sign).collect()).collect::<Vec<String>>()])
}

#[test]
fn signs_are_followed() {
    for (bars, order) in [
        ("C / D :| / E", "CDCDE"),
        ("C / |: D :|3 / E", "CDDDE"),
        ("C :| / D :|", "CCDD"),
        ("C / D >|: / E :|", "CDEE"),
        ("|: C / D >|: / E :|", "CDCDEE"),
        ("C / [1 D / E ] :| / [2 F ] / G :|", "CDECFGG"),
        ("C / [1,2 D ] :| / [3 E ]", "CDCDCE"),
        ("C / [1 D ] :| / [2 E ] :| / [3 F ]", "CDCECF"),
        ("C / [1 D ] :| / E / |: F :|", "CDCEFF"),
        ("C / D ] :| / [2 E ]", "CDCE"),
        ("C / [1 D ] / E / F :| / [2 G ]", "CDEFCG"),
        ("C / [1 D ] :| / [2 E ] / F / G ] :| / [2 A ]", "CDCEFGFA"),
        ("C / [1 D :| / [2 E / |: F / [1 G :| / [2 A", "CDCEFGFA"),
        ("C / [1 D ] / [2 E ] / F", "CDEF"),
        ("C :| / D Fine / E D.C.alFine", "CCDECD"),
        ("C fine='yes' / |: D dacapo='yes' :| / E :|", "CDDCEE"),
        ("C / [1 D ] :| / [2 E ] / F DaCapo", "CDCEFCEF"),
        ("C / segno D coda / E D.S.alCoda / coda F", "CDEDF"),
        ("C / segno='s' D tocoda='c' / E dalsegno='s' / coda='c' F", "CDEDF"),
        ("C :| / D Fine || / E :| / F D.C.alFine", "CCDEEFCD"),
        ("C || / Trio D :|", "CDD"),
        ("C / Trio D :|", "CDCD"),
        ("|: C Fine || / D :| D.C.", "CDCDC"),
        ("C Fine / D D.C. / E ||", "CDEC"),
        ("C Fine / D D.C. || / E ||", "CDCE"),
        ("C Fine / D dacapo='yes' / E ||", "CDCE"),
        ("segno C coda / D D.S.alCoda / coda E ||", "CDCE"),
        ("C Fine :| / D D.C.senzaReplica", "CCDC"),
        ("C :| / Trio D Menuetto-da-capo / E :|", "CCDEDEC"),
        ("C / 2:2 D || / Trio E Men.D.C. || / F", "CDEDF"),
        ("C Fine / D Scherzo-D.C.", "CDC"),
        ("C Fine / D crescendo-al-fine", "CD"),
    ] {
        let piece = read(score_with_signs(bars)).unwrap();
        let played: String = piece.tracks[0].tones.iter().map(|tone| tone.staff_position.unwrap().letter()).collect();
        assert_eq!((&*played, piece.warnings), (order, vec![]), "{bars}");
    }
}

#[test]
fn a_jump_to_nowhere_is_named() {
    assert_eq!(read(score_with_signs("C / D D.S.")).unwrap().warnings, [Warning::LostJump { bar: 2 }]);
    assert_eq!(read(score_with_signs("C / D M.D.C.")).unwrap().warnings, [Warning::LostJump { bar: 2 }]);
}

#[test]
fn a_repeat_returns_to_its_tempo() {
    let starts: Vec<_> =
        notes(&read(score_with_signs("C / tempo='60' D :|")).unwrap()).iter().map(|note| note.0).collect();
    assert_eq!(starts, [0, 2000, 6000, 8000]);
}
