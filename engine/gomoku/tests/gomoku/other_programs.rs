//! Tests game files as other programs and sites write them.

use tessera_gomoku::format::{FileError, Format, GameFile, Imported, OtherFormat, Warning, moves, read, read_text};
use tessera_gomoku::{Foul, Outcome, Rule, Size, Stone};

use crate::game;

const DOUBLE_THREE: &str = "g8a15i8a13h9a11h7a9h8";

fn imported(text: impl AsRef<[u8]>) -> Imported {
    read(text.as_ref(), None).unwrap()
}

/// Writes moves, which need not be legal under any rule but freestyle, as a tournament's record.
fn psq(moves: &str, footer: &str) -> String {
    let file = GameFile { game: game(Rule::Freestyle, moves), names: ["ONE.zip".into(), "TWO.zip".into()] };
    Format::Psq.write(&file).replace("-1,Freestyle", footer)
}

#[test]
fn a_rule_is_known_by_its_usual_names_in_sgf_and_in_a_psq_footer() {
    let names = [
        (Rule::Renju, "Yamaguchi|Soosyrv-8|Soosõrv N|Taraguchi-10|RIF|Renju, free opening|Renju2"),
        (Rule::Renju, "连珠|連珠|有禁手|Рэндзю"),
        (Rule::Exact, "Standard1|Gomoku Swap2|Long Pro|exactly five|标准五子棋"),
        (Rule::Freestyle, "Freestyle15_2|free-style|Fastgame|无禁手|Freestyle Swap2"),
    ];
    for (rule, names) in names {
        for name in names.split('|') {
            for text in [
                format!("(;GM[4]RU[{name}];B[hh])"),
                psq("h8", &format!("0,{name}")),
                psq("h8", &name.replace(',', "")),
            ] {
                let other = Rule::ALL[(rule as usize + 1) % 3];
                let Imported { file, warnings } = read_text(&text, Some(other)).unwrap();
                assert_eq!((file.game.rule(), warnings), (rule, Vec::new()), "{text}");
            }
        }
    }
}

#[test]
fn an_unknown_rule_must_be_replaced_by_choice_and_an_open_one_is_reported() {
    let assumed = |stated: &str, used| vec![Warning::RuleAssumed { stated: stated.into(), used }];
    for name in ["Caro", "Standard Caro", "Tariff", "9x"] {
        for text in [format!("(;RU[{name}];B[hh])"), psq("h8", &format!("0,{name}"))] {
            assert_eq!(read_text(&text, None), Err(FileError::UnknownRule(name.into())));
            assert_eq!(read_text(&text, Some(Rule::Exact)).unwrap().warnings, assumed(name, Rule::Exact));
        }
    }
    assert_eq!(imported("(;GM[1]SZ[15]RU[Japanese];B[hh])").warnings, assumed("Japanese", Rule::Freestyle));
}

#[test]
fn a_file_without_a_rule_has_that_of_its_source_unless_one_is_chosen() {
    let files = [
        ("(;GM[5]SZ[15];B[hh])", Rule::Renju),
        ("(;GM[4]5A[aa];B[hh])", Rule::Renju),
        ("[GameType \"61,15\"]\n1. h8", Rule::Exact),
        ("My best game:\n\n[GameType \"61,15\"]\n1. h8", Rule::Exact),
        ("1. c3 d4 2. e5 black 3. f3", Rule::Exact),
    ];
    for (text, rule) in files {
        assert_eq!(imported(text).file.game.rule(), rule);
        assert_eq!(read_text(text, Some(Rule::Freestyle)).unwrap().file.game.rule(), Rule::Freestyle);
    }
}

#[test]
fn a_tournament_game_ends_as_its_footer_says() {
    let outcome = |moves, footer| imported(psq(moves, footer)).file.game.outcome();
    assert_eq!(outcome("h8i9", "0,Renju"), Some(Outcome::Agreement));
    assert_eq!(outcome("h8i9", "1,Renju"), Some(Outcome::Forfeit(Stone::White)));
    assert_eq!(outcome("h8i9", "-1,Renju"), None);

    let foul = Warning::LostByFoul { point: Size::STANDARD.centre(), foul: Foul::DoubleThree };
    let sgf = Format::Sgf.write(&GameFile { game: game(Rule::Freestyle, DOUBLE_THREE), ..GameFile::default() });
    for text in [psq(DOUBLE_THREE, "2,Renju"), sgf.replace("RU[Freestyle]", "RU[Renju]RE[W+]")] {
        let Imported { file, warnings } = imported(text);
        assert_eq!((file.game.moves().len(), file.game.outcome()), (8, Some(Outcome::Forfeit(Stone::White))));
        assert_eq!(warnings, std::slice::from_ref(&foul));
    }
}

#[test]
fn playok_names_and_results_follow_a_swap_of_colours() {
    let tags = "[Black \"first\"] [White \"second\"]\r\n[GameType \"61,15\"]\r\n\r\n";
    for (turns, names, winner) in [
        ("1. c3 d4 2. e5 white 3. -- f3 4. g3 0-1", ["first", "second"], Stone::White),
        ("1. c3 d4 2. e5 black 3. f3 g3 0-1", ["second", "first"], Stone::Black),
    ] {
        let GameFile { game, names: read_names } = imported(format!("{tags}{turns}")).file;
        assert_eq!((moves::write(game.moves()), read_names), ("c3d4e5f3g3".into(), names.map(String::from)));
        assert_eq!(game.outcome(), Some(Outcome::Resignation(winner)));
    }
}

#[test]
fn a_declared_encoding_keeps_every_move_and_name() {
    // The second byte of each name's last character is that of a backslash or a bracket.
    let names: [(&str, &[u8], &str); 4] = [
        ("CA[Shift_JIS]", b"\x94\x5c", "能"),
        ("ca [ cp932 ]", b"\x83\x5d", "ゾ"),
        ("C[CA[?\\]]CA[Big5]", b"\xb3\x5c", "許"),
        ("CA[GBK]", b"\xd5\x5c", "誠"),
    ];
    for (declaration, bytes, name) in names {
        let text = [b"(;GM[4]PB[", bytes, b"]", declaration.as_bytes(), b";B[hh]C[", bytes, b"];W[aa])"].concat();
        let file = imported(text).file;
        assert_eq!((file.names[0].as_str(), file.game.moves().len()), (name, 2));
    }
    let converted = "(;CA[GBK]PB[青];B[hh])";
    assert_eq!(read_text(converted, None).unwrap().file.names[0], "青");
    assert_eq!(imported(format!("\u{feff}{converted}")).file.names[0], "青");
    let misdeclared = b"(;CA[UTF-8];B[hh]\nC[\x94\x5c];W[aa])";
    assert_eq!(read(misdeclared, None), Err(FileError::HiddenBracket { line: 2 }));
}

#[test]
fn what_is_left_out_is_reported() {
    let cases: [(&[u8], _); 5] = [
        (b"(;B[hh](;W[aa])(;W[bb]))", Warning::Variations),
        (b"(;RE[W+R];B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea])", Warning::OtherResult),
        (b"(;RE[adjourned];B[hh])", Warning::Unread("RE[adjourned]".into())),
        (b"Piskvorky 15x15, 0:0, 0\n8,8,0\ni9\n-1", Warning::Unread("i9".into())),
        (b"(;CA[UTF-8]PB[Ren\xe9];B[hh])", Warning::DamagedName),
    ];
    for (text, warning) in cases {
        assert_eq!(imported(text).warnings, [warning]);
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let large_database = format!("<?xml version=\"1.0\"?>\n<database>{}", "<game id=\"1\"/>".repeat(100_000));
    for (bytes, format) in
        [(large_database.as_bytes(), OtherFormat::RenjuNet), (&b"PK\x03\x04"[..], OtherFormat::Archive)]
    {
        assert_eq!(read(bytes, None), Err(FileError::OtherFormat(format)));
    }
}

#[test]
fn the_default_format_keeps_everything_and_psq_keeps_the_rule_and_the_names() {
    let endings = [Outcome::Resignation(Stone::Black), Outcome::Time(Stone::White), Outcome::Agreement];
    for (rule, ending) in Rule::ALL.into_iter().zip(endings) {
        let mut file = GameFile { game: game(rule, "h8i9"), names: [String::new(), "Lee, Jr.".into()] };
        assert_eq!(imported(Format::Psq.write(&file)).file, file);
        file.game.concede(ending).unwrap();
        assert_eq!(imported(Format::default().write(&file)).file, file);
        assert!(!Format::Moves.holds(&file.game));
    }
}

#[test]
fn no_name_reverses_the_text_around_it() {
    let file = GameFile { game: game(Rule::Freestyle, "h8"), names: ["a\u{202e}b\u{1b}".into(), "\u{2067}c".into()] };
    assert!(Format::ALL.iter().all(|format| format.write(&file).is_ascii()));
    assert_eq!(imported("(;PB[a\u{202e}b]PW[\u{200f}];B[hh])").file.names, ["ab", ""]);
}
