//! RenLib's libraries and RenjuNet's databases.

use tessera_core::random::Random;
use tessera_gomoku::format::{FileError, Warning, read, renjunet};
use tessera_gomoku::{Outcome, Rule, Stone};

use crate::game;

const HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
/// The root has no point. Its line has a comment, a label and a second variation.
const TREE: &[u8] = b"\x00\x00\x78\x08odd\x00\x68\x89\x00\x01even\x00\x00A\x00\x01\x40\x69\x40";
const DATABASE: &str = r#"<?xml version="1.0"?>
<database><rules><rule id="7" name="Gomoku - Swap2"/></rules>
<players><player id="1" name="A &amp;" surname="B"/><player id="2" surname="Õ"/></players>
<games><game id="9" rule="7" black="2" white="1" bresult="0"><move>h8 h9
o15</move><info>a1</info></game></games></database>"#;

#[test]
fn a_library_gives_its_first_line_and_says_what_is_left_out() {
    let imported = read(&[HEADER, TREE].concat(), None).unwrap();
    assert_eq!(imported.file.game, game(Rule::Renju, "h8h9a15"));
    assert_eq!(imported.warnings, [Warning::Variations, Warning::Comments]);
    let without_header = read(b"\x78\x00\x79\x40", Some(Rule::Exact)).unwrap();
    assert_eq!((without_header.file.game, without_header.warnings), (game(Rule::Exact, "h8i8"), Vec::new()));
}

#[test]
fn a_library_that_ends_inside_its_first_line_is_refused() {
    let library = [HEADER, TREE].concat();
    for length in (8..library.len() - 2).filter(|&length| length != HEADER.len()) {
        assert_eq!(read(&library[..length], None), Err(FileError::CutShort), "{length}");
    }
    assert_eq!(read(HEADER, None), Err(FileError::Empty));
}

#[test]
fn a_database_of_one_game_gives_its_moves_rule_players_and_result() {
    let file = renjunet::read(DATABASE, None).unwrap().file;
    let mut expected = game(Rule::Exact, "h8h9o15");
    expected.concede(Outcome::Resignation(Stone::White)).unwrap();
    assert_eq!((file.game, file.names), (expected, ["Õ", "A & B"].map(String::from)));
    assert_eq!(renjunet::read(&DATABASE.replace("</games>", "<game/></games>"), None), Err(FileError::SeveralGames));
    assert_eq!(renjunet::read(DATABASE.split_once("o15").unwrap().0, None), Err(FileError::Syntax { line: 5 }));
}

#[test]
fn damage_never_panics_and_never_puts_control_characters_into_a_message() {
    let mut random = Random::new(8);
    for _ in 0..2_000 {
        let mut damaged = |mut bytes: Vec<u8>| {
            let at = random.below(bytes.len() as u64) as usize;
            bytes[at] = random.below(256) as u8;
            bytes
        };
        let library = read(&damaged([HEADER, TREE].concat()), None);
        let database = renjunet::read(&String::from_utf8_lossy(&damaged(DATABASE.into())), None);
        for error in [library, database].into_iter().filter_map(Result::err) {
            assert!(!error.to_string().contains(char::is_control));
        }
    }
}
