//! This module cleans and interprets the titles and track names in a file.

use tessera_core::text::safe_line;
use tessera_piano::Hand;

const MAX_NAME_CHARS: usize = 200;

/// Programs write these where the user has given no title or composer.
const PLACEHOLDERS: &str = "|untitled|untitled score|untitled project|title|subtitle|score|new score|movement title|\
    composer|composer / arranger|arranger|music21|music21 fragment|track|tempo track|conductor track|control track|\
    unbenannt|unbenannte partitur|titel|komponist|komponist / arrangeur|sans titre|partition sans titre|titre|\
    compositeur|compositeur / arrangeur|sin título|partitura sin título|título|compositor|compositor / arreglista|\
    senza titolo|partitura senza titolo|spartito senza titolo|titolo|compositore|sem título|partitura sem título|\
    naamloze partituur|без названия|партитура без названия|未命名|未命名乐谱|未命名樂譜|无标题|无标题乐谱|标题|\
    作曲 / 编排|無題|無題のスコア|タイトル|제목 없는 악보";
const FILE_ENDINGS: [&str; 6] = [".xml", ".musicxml", ".mxl", ".mscz", ".sib", ".musx"];

/// Tells whether a name is empty, or is what a program puts in place of a real one, as in "Untitled score 2".
pub fn is_placeholder(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = name.trim_matches(['[', ']', '<', '>']);
    let unnumbered = words.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ' || it == '-');
    // A title such as "1812" is real.
    let stem = if unnumbered.is_empty() { words } else { unnumbered };
    PLACEHOLDERS.split('|').any(|known| known == stem) || FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Turns text from a file into one short line that is safe to show.
pub fn clean_name(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().take(MAX_NAME_CHARS).collect();
    safe_line(words.join(" ").chars().take(MAX_NAME_CHARS).collect::<String>().trim_end())
}

/// Returns the hand that a track's name mentions, as in "Piano right", "L.H." or "左手".
pub fn hand_named(name: &str) -> Option<Hand> {
    let name = name.to_lowercase().replace('.', "");
    let words: Vec<&str> = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // The side alone is not enough, because "Guitar left" only names a place in the stereo image.
    let is_of_hands = words.len() == 1 || has(&["hand", "piano"]);
    let says = |side, short, chinese| is_of_hands && has(&[side]) || has(&[short]) || name.contains(chinese);
    match (says("right", "rh", "右手"), says("left", "lh", "左手")) {
        (true, false) => Some(Hand::Right),
        (false, true) => Some(Hand::Left),
        _ => None,
    }
}
