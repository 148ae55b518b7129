use tessera_core::random::Random;
use tessera_core::record::{Body, Kinds, MAX_BODY_BYTES};
use tessera_gomoku::format::{Format, GameFile, MAX_FILE_BYTES, moves, read};
use tessera_gomoku::record::{self as gomoku, IN_PROGRESS, PUZZLE, Player, RESULT, StoredGame};
use tessera_gomoku::{Level, Outcome, Rule, Stone};

use crate::{crowded_game, drawn_game, game};

fn moves_of(text: impl AsRef<[u8]>) -> String {
    read(text.as_ref(), None).map_or_else(|error| error.to_string(), |read| moves::write(read.file.game.moves()))
}

#[test]
fn each_format_counts_rows_its_own_way() {
    let mut file = GameFile { game: game(Rule::Renju, "h8i9a1"), names: ["Ada".into(), "李]\\".into()] };
    file.game.concede(Outcome::Resignation(Stone::Black)).unwrap();
    assert_eq!(Format::Moves.write(&file), "h8i9a1\n");
    assert_eq!(
        Format::Psq.write(&file),
        "Piskvorky 15x15, 0:0, 0\r\n8,8,0\r\n9,7,0\r\n1,15,0\r\nAda\r\n李]\\\r\n-1\r\n1,Renju\r\n"
    );
    let sgf = "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[Renju]PB[Ada]PW[李\\]\\\\]RE[B+R]\n;B[hh];W[ig];B[ao])\n";
    assert_eq!(Format::Sgf.write(&file), sgf);
    assert_eq!(read(sgf.as_bytes(), Some(Rule::Exact)).unwrap().file, file);
}

#[test]
fn games_as_people_save_and_type_them_read_the_same() {
    let texts = [
        "H8 I9 A1",
        "1. h8 i9\r\n2. a1\r\n",
        "\u{feff}h8, i9; a01.",
        "1)h8 2)i9 3)a1",
        "ｈ８、ｉ９，Ａ１",
        "\"h8-i9-a1\"",
        "Piskvorky 15x15, 11:11, 0\n8,8\n\n 9, 7, 1250 \n1,15,3\npbrain-a.exe\npbrain-b.exe\n-1\n1,Freestyle\n",
        "\r\npiskvorky 15 x 15, 0:0, 0\r8,8,0\r9,7,0\r1,15,0\u{1a}",
        "From: a list (of games)\n(\n;GaMe[4] SiZe[15]C[a \\] and a ) ;B[aa\\]];Black [hh] ; w[IG](;B[ao])(;B[bb];W[cc]))\n",
        "(;GM[1]SZ[15]AB[hh:hh]AW[ig];B[ao])",
        "(;GM[5]SZ[15]5A[gg][ii];B[h8];W[i9];B[a1];)",
        "1.h8 i9 2.a1 *",
    ];
    for text in texts {
        assert_eq!(moves_of(text), "h8i9a1", "{text}");
        let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        assert_eq!(moves_of(utf16), "h8i9a1", "{text}");
    }
    let names = |file: &[u8]| read(file, None).unwrap().file.names;
    assert_eq!(names(b"(;GM[4]CA[GBK]PB[\xc0\xee];B[hh])"), ["李", ""]);
    // The second byte of this Shift JIS character is that of a backslash.
    assert_eq!(moves_of(b"(;GM[4]CA[Shift_JIS];B[hh]C[\x95\x5c];W[hg]C[x])"), "h8h9");
}

#[test]
fn a_bad_game_names_the_move_that_is_wrong() {
    let cases = [
        ("h8i9h8", "move 3 (h8): the point already has a stone"),
        ("h8p9", "move 2 (p9): the point is off the board"),
        ("h8 i16", "move 2 (i16): the point is off the board"),
        ("h8 i0", "move 2 (i0): the point is off the board"),
        ("h8 i", "move 2 (i): that is not a move"),
        ("h8 9 i9", "move 2 (9): that is not a move"),
        ("h8\u{1b}[2J", "move 2 (\\u{1b}[2J): that is not a move"),
        ("h8passi9", "move 2 (passi9): passing is not allowed"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10 (b5): the game is over"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n0,7,0\n", "move 2 (0,7,0): the point is off the board"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9;7\n1,1,0\n", "move 2 (9;7): that is not a move"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,x,0\n-1", "move 2 (9,x,0): that is not a move"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,", "move 2 (9,): that is not a move"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n10,x", "move 2 (10,x): that is not a move"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n10;7;3\n-1", "move 2 (10;7;3): that is not a move"),
        ("Piskvorky 20x15, 0:0, 0\n8,8,0\n", "the board is 20x15, and only square boards of 9 to 20 lines are played"),
        ("(;GM[4];B[hh];B[ii])", "move 2 (B[ii]): it is the other player's turn"),
        ("(;GM[4];B[hh];W[])", "move 2 (W[]): passing is not allowed"),
        ("(;GM[4];B[pa])", "move 1 (B[pa]): the point is off the board"),
        (
            "(;RU[RIF];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])",
            "move 9 (B[hh]): Renju forbids Black this double three",
        ),
        ("(;GM[4]\n;B[hh]\n;W[i", "line 3: the file is broken or cut short there"),
        ("(;GM[4];B[hh]", "line 1: the file is broken or cut short there"),
        ("(;GM[1]SZ[19];B[hh])", "it is a record of another game, GM[1]"),
        ("(;GM[5];B[aa])", "it is a record of another game, GM[5]"),
        ("(;GM[4];B[hh]);W[ii])", "line 1: the file is broken or cut short there"),
        ("(;AB[aa]AW[bb]PL[W])", "its set-up stones are no position that alternating moves lead to"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9 7 0\n-1", "move 2 (9 7 0): that is not a move"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n-1\nPiskvorky 15x15, 0:0, 0\n1,1,0", "it holds more than one game"),
        ("[GameType \"61,21\"]\n1. h8", "the board is 21x21, and only square boards of 9 to 20 lines are played"),
        ("[GameType \"20,8\"]\n1. h8", "it is a record of another game, GameType 20"),
        ("[Black \"a\"]\n1. h8 1-0\n[Black \"b\"]\n1. a1", "it holds more than one game"),
        ("[Black \"a\"]\n1. h8 i9? 2. a1", "move 2 (i9?): that is not a move"),
        ("h8\u{202e}9i", "move 2 (\\u{202e}9i): that is not a move"),
        ("(;GM[4]SZ[21];B[hh])", "the board is 21x21, and only square boards of 9 to 20 lines are played"),
        ("(;GM[4];B[hh])(;GM[4];B[aa])", "it holds more than one game"),
        ("(;AB[aa][bb][cc];W[hh])", "its set-up stones are no position that alternating moves lead to"),
        (" \n", "there are no moves in it"),
        (&" ".repeat(MAX_FILE_BYTES + 1), "the file is larger than the limit of 1 MiB"),
    ];
    for (text, expected) in cases {
        assert_eq!(moves_of(text), expected);
    }
}

#[test]
fn any_game_comes_back_from_any_format_and_damage_never_panics() {
    let mut random = Random::new(7);
    for round in 0..300 {
        let rule = Rule::ALL[round % 3];
        let format = Format::ALL[round / 3 % 3];
        let game = if round < 9 { drawn_game(rule) } else { crowded_game(rule, &mut random) };
        let name = |random: &mut Random| {
            (*random
                .pick(&["1,1,0", "a\r\n2,2", "];B[aa]", "(;", "x\\", "7", "];B[aa", "1,Renju", "", "1 2", "CA[GBK]"])
                .unwrap())
            .to_owned()
        };
        let mut bytes =
            format.write(&GameFile { game: game.clone(), names: [name(&mut random), name(&mut random)] }).into_bytes();
        let rule = (format == Format::Moves).then_some(rule);
        let back = read(&bytes, rule).unwrap();
        assert_eq!((back.file.game, back.warnings), (game, Vec::new()), "round {round}");
        for _ in 0..20 {
            let at = random.below(bytes.len() as u64) as usize;
            bytes[at] = *random.pick(b"()[];\\,\n0189ahzBW \xe4\xff").unwrap();
            if let Err(error) = read(&bytes[..bytes.len() - random.below(3) as usize], rule) {
                assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
}

/// These bodies are version 1 as it is stored, and must open in every later release.
#[test]
fn version_1_of_the_records_opens_and_only_legal_games_are_valid() {
    let body = |json: &str| Body::from_json(json.into()).unwrap();
    let stored = r#"{"v":1,"id":"a1","game":{"rule":"renju","moves":"h8i9","end":{"by":"resignation","winner":"white"}},"players":["person",{"engine":3}],"steps":3,"helped":true}"#;
    let mut game = game(Rule::Renju, "h8i9");
    game.concede(Outcome::Resignation(Stone::White)).unwrap();
    let sheet = StoredGame {
        id: "a1".into(),
        game,
        players: [Player::Person, Player::Engine(Level::try_from(3).unwrap())],
        steps: 3,
        helped: true,
    };
    assert_eq!((gomoku::decode(&body(stored)).as_ref(), gomoku::encode(&sheet).json()), (Ok(&sheet), stored));

    let puzzle = r#"{"v":1,"game":{"rule":"freestyle","moves":"c3d4d3e5e3n14"},"length":2}"#;
    assert_eq!(gomoku::decode_puzzle(&body(puzzle)).unwrap().id(), "5517da775287adba");
    let cases = [
        ("gomoku", stored.replace("h8i9", "h8h8"), "move 2 (h8)"),
        ("gomoku", stored.replace("resignation", "five"), "not what the moves come to"),
        ("gomoku-game", stored.replace(":3}", ":9}"), "not a level"),
        ("gomoku", stored.replace("\"person\"", &format!(r#"{{"named":"{}"}}"#, "x".repeat(61))), "longer than 60"),
        ("gomoku", stored.replace(r#""v":1"#, r#""v":3"#), "newer"),
        ("gomoku-puzzle", puzzle.replace(":2}", ":0}"), "length from 1"),
    ];
    for (kind, json, expected) in cases {
        let error =
            Kinds(&[RESULT, IN_PROGRESS, PUZZLE]).validate(kind, &body(&json), MAX_BODY_BYTES).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
