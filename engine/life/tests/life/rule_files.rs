//! Tests reading rule files, alone and beside a pattern.

use tessera_core::random::Random;
use tessera_life::format::{self, ReadError};
use tessera_life::rule::file::{BUILT_IN, RuleFile};
use tessera_life::tree::Store;

use crate::{MEMORY, open};

/// Under this rule a lone cell in state 2 goes to state 1.
pub const FADE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n2,0,0,1";

fn table(states: u16, neighbourhood: &str, symmetry: &str, lines: &str) -> RuleFile {
    RuleFile::parse(&format!(
        "@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{lines}"
    ))
    .unwrap()
}

/// The block is written in reading order, with a digit for each cell.
fn next(file: &RuleFile, block: &str) -> u8 {
    let digits: Vec<u8> = block.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
    file.next(&digits.try_into().unwrap())
}

#[test]
fn a_variable_that_is_used_twice_has_one_value_and_the_first_line_decides() {
    let file =
        table(5, "vonNeumann", "none", "var a={1,2}\nvar b={a,3}\n0,a,0,a,0,a\n0,a,0,b,0,4 # any two\n1,{3,4},0,0,0,2");
    let blocks = ["020 000 020", "010 000 020", "020 000 030", "030 000 010", "040 010 000", "000 030 000"];
    assert_eq!(blocks.map(|block| next(&file, block)), [2, 4, 4, 0, 2, 3]);
    // Of several ways to fit, that with the variable's earliest value counts.
    for symmetry in ["rotate4", "permute"] {
        let file = table(4, "vonNeumann", symmetry, "var a={3,1,2}\nvar b={1,2,3}\n0,a,0,b,0,a");
        assert_eq!(["010 000 030", "030 000 010", "000 201 000"].map(|block| next(&file, block)), [3, 3, 1]);
    }
}

#[test]
fn each_symmetry_has_its_number_of_images() {
    type Images<'a> = &'a [(&'a str, usize)];
    let cases: [(&str, &str, Images); 4] = [
        (
            "vonNeumann",
            "012003",
            &[("none", 1), ("reflect_horizontal", 2), ("rotate4", 4), ("rotate4reflect", 8), ("permute", 12)],
        ),
        (
            "Moore",
            "0120000003",
            &[("rotate4", 4), ("rotate8", 8), ("rotate4reflect", 8), ("rotate8reflect", 16), ("permute", 56)],
        ),
        (
            "hexagonal",
            "01200003",
            &[("rotate2", 2), ("rotate3", 3), ("rotate6", 6), ("rotate6reflect", 12), ("permute", 30)],
        ),
        ("oneDimensional", "0123", &[("none", 1), ("reflect", 2)]),
    ];
    for (neighbourhood, line, symmetries) in cases {
        for &(symmetry, images) in symmetries {
            let file = table(4, neighbourhood, symmetry, line);
            let block =
                |pair: usize| std::array::from_fn(|at| if at == pair / 9 { 1 } else { 2 * u8::from(at == pair % 9) });
            assert_eq!(
                (0..81).filter(|&pair| file.next(&block(pair)) == 3).count(),
                images,
                "{neighbourhood} {symmetry}"
            );
        }
    }
    assert_eq!(next(&table(4, "hexagonal", "none", "00010023"), "200 000 001"), 3);
}

#[test]
fn a_tree_asks_north_west_east_south_and_the_first_section_counts() {
    // A cell takes the state of its western neighbour.
    let tree =
        "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6";
    let file = RuleFile::parse(&format!("@RULE West\n@ICONS\nXPM\n{tree}\n{}", &FADE[11..])).unwrap();
    assert_eq!(["000 100 000", "111 011 111"].map(|block| next(&file, block)), [1, 0]);
}

#[test]
fn all_256_states_run_and_have_their_colours() {
    let lines: String = (1..255).map(|state| format!("{state},0,0,{}\n", state + 1)).collect();
    let file = table(
        256,
        "oneDimensional",
        "none",
        &format!("{lines}@COLORS\n0 0 0 254 0 0\n0 1 2 3 the background\n7 9 9 9"),
    );
    assert_eq!([0, 1, 7, 255].map(|state| file.colours()[state]), [[1, 2, 3], [0; 3], [9; 3], [254, 0, 0]]);
    let (mut universe, _) = open(format!("x = 1, y = 1, rule = T\nA!\n{}", file.text()));
    let states =
        [100, 253, 999].map(|at| universe.run_to(at).map(|it| universe.store.state(it.tree, Default::default())));
    assert_eq!(states, [Ok(101), Ok(254), Ok(255)]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (from, to, message) in [
        ("Fade", "../Fade", "line 1: a rule file starts with @RULE"),
        ("@TABLE", "@TABEL", "line 1: there is no @TABLE"),
        ("n_states:3", "n_states:257", "n_states cannot be \"257\""),
        ("symmetries:none", "symmetries:rotate4", "symmetries cannot be \"rotate4\""),
        ("symmetries:none\n", "", "line 5: symmetries must be set"),
        ("2,0,0,1", "2,0,1", "line 6: a transition has 4 entries here, and this one has 3"),
        ("2,0,0,1", "2,0,3,1", "line 6: \"3\" is neither a state"),
        ("2,0,0,1", "var a={1,2}\n2,0,0,a", "line 7: the new state must be"),
        ("2,0,0,1", "0,0,0,1", "empty space does not stay empty"),
        ("@TABLE", "@TREE\nnum_states=2\nnum_neighbors=4\n1 0 0\n2 0 1", "line 6: a node is its depth"),
        ("@TABLE", "@TREE\nnum_states=2\nnum_neighbors=4\n1 0 0\n@TABLE", "line 5: the tree ends before its root"),
    ] {
        let error = RuleFile::parse(&FADE.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{to}: {error}");
    }
}

#[test]
fn a_rule_is_found_beside_its_pattern_however_they_were_posted() {
    let pattern = "#N Dot\nx = 1, y = 1, rule = Fade\nB!";
    for text in [
        format!("{pattern}\n{FADE}"),
        format!("\u{feff}{pattern}\n\n{FADE}\n").replace('\n', "\r\n"),
        format!("{FADE}\n\n{pattern}"),
        format!("Try this:\n[code]{pattern}[/code]\n\nYou wrote:\n> {}", FADE.replace('\n', "\n> ")),
        format!("You wrote:\n> {}\n\nTry this:\n{pattern}", FADE.replace('\n', "\n> ")),
        format!("The rule:\n[code]{FADE}[/code]\nAnd a dot:\n[code]{pattern}[/code]"),
        format!("```\n{pattern}\n```\nIt needs this:\n```\n{FADE}\n```\nEnjoy!"),
        format!("[code]{pattern}\n{FADE}[/code]"),
        format!("{FADE}\n\nAnd here is a pattern:\n{pattern}"),
        format!("{FADE}\n\nThanks for reading, all\n{pattern}"),
        format!("{pattern}\n{}\n{FADE}", FADE.replace("Fade", "Other").replace(":3", ":4")),
        format!("{pattern}\n\u{feff}{FADE}"),
        format!("{FADE}\n\u{feff}{pattern}"),
    ] {
        let read =
            format::read(&mut Store::new(MEMORY), text.as_bytes(), None).unwrap_or_else(|it| panic!("{text}: {it}"));
        assert_eq!((read.board.rule.states(), read.description.name.as_str()), (3, "Dot"), "{text}");
        assert_eq!((read.warnings, read.description.comments), (vec![], vec![]), "{text}");
    }
    let unnamed = format::read(&mut Store::new(MEMORY), format!("{FADE}\nx = 1, y = 1\no!").as_bytes(), None).unwrap();
    assert_eq!(unnamed.warnings, [format::Warning::RuleNotUsed { named: "Fade".into(), used: "B3/S23".into() }]);
    let error = |text: &str| format::read(&mut Store::new(MEMORY), text.as_bytes(), None).unwrap_err();
    assert_eq!(error(FADE), ReadError::OnlyRule);
    assert!(error(&format!("{pattern}\n{FADE}\nx")).to_string().contains("line 10: a transition"));
    assert!(error(&format!("{FADE}\n{pattern}").replace("B!", "?!")).to_string().starts_with("line 9, column 1"));
}

#[test]
fn nothing_in_a_rule_cuts_it_short() {
    let described = FADE.replace("@TABLE", "Title\n~~~~~\nx = 1, y = 1, rule = Fade\nB!\nxq4_153\n<pre>\n@TABLE");
    for rule in [
        format!("{described}\n# ~~~~ more ``` ~~~~\n1,0,0,2"),
        format!("{FADE}\n@NOTES\n~~~~\nx = 2y\n@COLORS\n1 2 3 4"),
        format!("{FADE}\nvar any={{1}}\nany any any any"),
        format!("{FADE}\n@ICONS\n\"~~~\"\ncircles"),
    ] {
        let pattern = "#CXRLE Pos=5,5 Gen=7\n#X other\nx = 1, y = 1, rule = Fade\nB!";
        for text in [format!("{pattern}\n{rule}"), format!("{rule}\n{pattern}")] {
            let board = format::read(&mut Store::new(MEMORY), text.as_bytes(), None).unwrap().board;
            assert_eq!((board.rule.travelling_file(), board.generation), (Some(rule.as_str()), 7));
        }
    }
    let mention = b"#C Nice! @RULE Fade is not needed.\nx = 1, y = 1\no!";
    assert!(format::read(&mut Store::new(MEMORY), mention, None).is_ok());
}

#[test]
fn a_damaged_file_gives_a_rule_that_stays_within_its_states_or_an_error() {
    let mut random = Random::new(1);
    let pieces = ["", "\n", ",", "{", "}", "9", "var ", "a", "@TREE", "é", "=", "permute"];
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut text = random.pick(&BUILT_IN).unwrap().1.to_owned();
        for _ in 0..=random.below(2) {
            let at = text.floor_char_boundary(random.below(text.len() as u64) as usize);
            let end = text.floor_char_boundary(at + random.below(4) as usize);
            text.replace_range(at..end, random.pick(&pieces).unwrap());
        }
        if let Ok(file) = RuleFile::parse(&text) {
            let block = [(); 9].map(|()| random.below(file.states().into()) as u8);
            assert!(u16::from(file.next(&block)) < file.states(), "{text}");
            accepted += 1;
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}

#[test]
fn the_built_in_rules_do_what_their_papers_say() {
    let run = |rule: &str, cells: &str, generations| {
        let (mut universe, _) = open(format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        universe.run_to(generations).map(|board| crate::model::cells(&universe.store, board.tree)).unwrap()
    };
    // The ant's highway moves two cells each way in 104 steps.
    let ant = |generations| *run("Ant", "B!", generations).iter().find(|(_, state)| **state > 1).unwrap().0;
    let (before, after) = (ant(11_000), ant(11_104));
    assert_eq!(((after.0 - before.0).abs(), (after.1 - before.1).abs()), (2, 2));
    // The loop has made its first copy after 151 generations.
    let cells = tessera_life::library::named("Langton's loop").unwrap().rle;
    assert_eq!((run("Langtons-Loops", cells, 0).len(), run("Langtons-Loops", cells, 151).len()), (86, 171));
    let sand = run("Sandpile", "5G$5G$5G!", 500);
    assert_eq!((sand.values().map(|&grains| u32::from(grains)).sum::<u32>(), sand.values().max()), (105, Some(&3)));
}
