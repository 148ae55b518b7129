//! Finds the rule behind the many names that files give it.

use crate::Rule;

/// If a text has several of these names, the earliest in this list counts: "无禁手" means that there are no
/// forbidden moves, and "Renju, free opening" is Renju.
const NAMES: [(Rule, &str); 5] = [
    (Rule::Freestyle, "无禁 無禁"),
    (Rule::Renju, "renju rif yamaguchi soosyrv soosorv soosõrv taraguchi tarannikov sakata jonsson"),
    (Rule::Renju, "连珠 連珠 禁手 有禁 山口 索索夫 塔拉 렌주 рэндзю рендзю ямагучи"),
    (Rule::Freestyle, "freestyle free fastgame 自由"),
    // Tournaments that open with Swap2, Pro or Long Pro count exactly five.
    (Rule::Exact, "standard exact swap2 pro longpro 标准 標準"),
];
/// These names leave the rule open. Most are rules of Go, which a Go program puts into every file.
const OPEN_NAMES: &str = "gomoku gobang swap 五子棋 五目 japanese chinese korean aga nz goe ing";
/// These games are won in other ways, whatever else their rule's name says.
const OTHER_GAMES: &str = "caro pente ninuki connect";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Rule(Rule),
    /// The name fits more than one rule.
    Open,
    Unknown,
}

/// A name in Latin letters must start a word, and a short one must be all of its letters.
fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let starts_word = !text[..at].ends_with(|letter: char| letter.is_ascii_alphabetic());
        let ends_word = !text[at + name.len()..].starts_with(|letter: char| letter.is_ascii_alphabetic());
        !name.is_ascii() || starts_word && (ends_word || name.len() > 4)
    })
}

pub fn meaning_of(text: &str) -> Meaning {
    let text = text.trim().to_lowercase().replace("swap 2", "swap2").replace("swap-2", "swap2");
    let mentions_any = |names: &str| names.split(' ').any(|name| mentions(&text, name));
    match text.as_str() {
        // These are the numbers of the Gomocup protocol.
        "0" => Meaning::Rule(Rule::Freestyle),
        "1" => Meaning::Rule(Rule::Exact),
        "4" => Meaning::Rule(Rule::Renju),
        _ if mentions_any(OTHER_GAMES) => Meaning::Unknown,
        _ => match NAMES.iter().find(|(_, names)| mentions_any(names)) {
            Some((rule, _)) => Meaning::Rule(*rule),
            None if mentions_any(OPEN_NAMES) => Meaning::Open,
            None => Meaning::Unknown,
        },
    }
}

/// Returns the name that other programs know a rule by.
pub fn name_of(rule: Rule) -> &'static str {
    ["Freestyle", "Standard", "Renju"][rule as usize]
}
