use std::cell::Cell;
use std::collections::BTreeSet;

use tessera_gomoku::Size;
use tessera_gomoku::brain::Brain;

use crate::rules;

/// Returns the answers to some lines, and the longest time that one took. The clock advances each time that it is read.
fn timed_answers(lines: &str) -> (Vec<String>, u32) {
    let mut brain = Brain::new(1);
    let mut longest = 0;
    let answer_to = |line: &str| {
        let now = Cell::new(0);
        let answer = brain.handle_line(line, &|| now.replace(now.get() + 1));
        longest = longest.max(now.get());
        answer
    };
    (format!("INFO max_memory 1\nINFO timeout_turn 10\n{lines}").split('\n').filter_map(answer_to).collect(), longest)
}

fn answers_to(lines: &str) -> Vec<String> {
    timed_answers(lines).0
}

#[test]
fn the_required_commands_are_answered() {
    let answers = answers_to(
        "ABOUT\r\nSTART 15\r\n\r\nINFO folder C:\\a b\r\nINFO evaluate 1,1\r\nBEGIN\r\nTURN 7,8\r\nRESTART\r\nbegin",
    );
    assert!(answers[0].starts_with("name=\"Tessera\", version=\""));
    assert_eq!([&answers[1], &answers[2], &answers[4], &answers[5]], ["OK", "7,7", "OK", "7,7"]);
    assert!(answers[3].split(',').all(|it| (4..11).contains(&it.parse::<u8>().unwrap())) && answers.len() == 6);
}

#[test]
fn board_tells_own_stones_from_the_opponents_in_any_order() {
    let board = |own: u8| {
        format!(
            "START 15\nBOARD\n0,0,{own}\n1,0,{own}\n2,0,{own}\n3,0,{own}\n0,9,{0}\n0,8,{0}\n0,7,{0}\n0,5,{0}\nDONE",
            3 - own
        )
    };
    assert_eq!(answers_to(&board(1))[1], "4,0");
    assert_eq!(answers_to(&board(2))[1], "0,6");
}

#[test]
fn the_rule_decides_whether_six_wins() {
    let six = "START 15\nBOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n0,14,2\n1,14,2\n2,14,2\n3,14,2\n9,9,2\nDONE";
    assert_eq!(
        [0, 1, 4].map(|rule| answers_to(&format!("INFO rule {rule}\n{six}")).remove(1)),
        ["3,0", "4,14", "4,14"]
    );
}

#[test]
fn a_bad_command_is_answered_and_changes_nothing() {
    let lines = "BEGIN\nSTART 21\nSTART x\nSTART 15\nDANCE \u{1b}\nBEGIN\nTURN 7,7\nTURN 15,0\nTURN 1\n\
                 BOARD\n1,1,3\n2,2,1\nDONE\n\
                 TAKEBACK 1,1\nINFO rule 8\nTURN 1,1\nINFO rule 0\nTAKEBACK 7,7\nBEGIN";
    let expected = [
        "ERROR START must come first",
        "ERROR only square boards of 9 to 20 lines are played",
        "ERROR expected 1 number(s), not \"x\"",
        "OK",
        "UNKNOWN DANCE",
        "7,7",
        "ERROR 7,7 already has a stone",
        "ERROR 15,0 is off the board",
        "ERROR expected 2 number(s), not \"1\"",
        "ERROR 1,1 is neither player's, and continuous games are not played",
        "ERROR 1,1 has no stone",
        "ERROR rule 8 is not played: only 0, 1 and 4 are",
        "OK",
        "7,7",
    ];
    assert_eq!(answers_to(lines), expected);
}

#[test]
fn a_move_fits_the_turn_and_what_is_left_of_the_game() {
    let longest = |settings: &str| timed_answers(&format!("START 15\n{settings}\nBOARD\n2,2,1\n4,3,2\nDONE")).1;
    assert!((70..100).contains(&longest("INFO timeout_turn 100\nINFO time_left 2147483647")));
    assert!((70..100).contains(&longest("INFO timeout_turn 100\nINFO timeout_match 0")));
    assert!((20..50).contains(&longest("INFO timeout_turn 5000\nINFO timeout_match 800")));
    assert!(longest("INFO timeout_turn 5000\nINFO time_left -20") < 6 && longest("INFO timeout_turn 0") < 6);
}

#[test]
fn yxshowforbid_lists_the_forbidden_points() {
    let mut lines = "START 15\nINFO rule 4\n".to_owned();
    let cases = rules::cases();
    for case in &cases {
        let stones = case.black.iter().zip(&case.white).map(|(b, w)| {
            format!("{},{},1\n{},{},2\n", b.column(), Size::STANDARD.row(*b), w.column(), Size::STANDARD.row(*w))
        });
        lines += &format!("YXBOARD\n{}DONE\nYXSHOWFORBID\n", stones.collect::<String>());
    }
    let answers = answers_to(&lines);
    assert_eq!(answers.len(), 1 + cases.len());
    for (answer, case) in answers[1..].iter().zip(&cases) {
        let listed = answer.strip_prefix("FORBID ").unwrap().strip_suffix('.').unwrap().as_bytes().chunks(4);
        let expected =
            case.forbidden.iter().map(|it| format!("{:02}{:02}", it.column(), Size::STANDARD.row(*it)).into_bytes());
        assert_eq!(listed.map(Vec::from).collect::<BTreeSet<_>>(), expected.collect());
    }
    let cross = "YXBOARD\n6,7,2\n0,0,1\n8,7,2\n0,2,1\n7,6,2\n0,4,1\n7,8,2\nDONE\nYXSHOWFORBID";
    assert_eq!(answers_to(&format!("START 15\nINFO rule 4\n{cross}"))[1], "FORBID .");
    assert_eq!(
        answers_to(&format!("START 15\nINFO rule 4\n{}", cross.replace("DONE", "0,6,1\nDONE")))[1],
        "FORBID 0707."
    );
}

#[test]
fn a_board_of_any_size_is_played_to_its_far_corner_and_restart_keeps_the_size() {
    for last in Size::all().map(|size| size.lines() - 1) {
        let stones: String = (1..5).map(|back| format!("{0},{0},1\n{1},0,2\n", last - back, 2 * back)).collect();
        let blocker = format!("{0},{0},2\n0,3,1", last - 5);
        let lines = format!("START {}\nBOARD\n{stones}{blocker}\nDONE\nRESTART\nBEGIN", last + 1);
        assert_eq!(
            answers_to(&lines)[1..],
            [format!("{last},{last}"), "OK".into(), format!("{0},{0}", (last + 1) / 2)]
        );
    }
    assert!(answers_to("RECTSTART 20,15")[0].starts_with("ERROR"));
}

#[test]
fn swap2board_offers_three_stones_and_takes_the_better_colour() {
    let answers = |stones: &str| answers_to(&format!("START 15\nINFO timeout_turn 400\nSWAP2BOARD\n{stones}\nDONE"));
    let count =
        |stones: &str| answers(stones)[1].split(' ').filter(|it| it.contains(',')).collect::<BTreeSet<_>>().len();
    assert_eq!(count(""), 3);
    assert_eq!(answers("7,7\n0,0\n8,8")[1], "SWAP");
    assert_eq!(answers("7,7\n0,0\n8,8\n14,0\n7,8")[1], "SWAP");
    assert_eq!([count("0,0\n7,7\n14,0"), count("0,0\n7,7\n14,0\n8,8\n0,14")], [1, 1]);
    assert_eq!(answers("7,7")[1], "ERROR SWAP2BOARD takes 0, 3 or 5 stones, not 1");
    assert_eq!(answers("7,7\n1,1\n7,7")[1], "ERROR 7,7 already has a stone");
}
