//! This module reads the signs in a bar that say where the music continues, such as repeats and jumps.

use super::tree::Element;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    DaCapo,
    DalSegno,
    /// This is a da capo that names what to play again, as in "Menuetto D.C.".
    Dance,
}

/// A score may use these names for the dance before a trio.
const DANCES: [&str; 9] = ["m", "men", "menuet", "menuett", "menuetto", "minuet", "minuetto", "scherzo", "sch"];

#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub opens_repeat: bool,
    /// The bar has a `|:` on its right bar line.
    pub opens_next: bool,
    /// The passage that ends here is played this many times.
    pub times: Option<u32>,
    /// In an ending, bit n is set if the bar is played on the nth time through.
    pub passes: u32,
    pub closes_ending: bool,
    pub segno: bool,
    pub fine: bool,
    pub to_coda: bool,
    pub jump: Option<Jump>,
    /// The jump says "al Fine", so a coda sign is ignored.
    pub al_fine: bool,
    /// A `<sound>` element gives the jump, so it is certainly in the right bar.
    pub is_jump_exact: bool,
    pub ends_in_double_bar: bool,
    pub opens_trio: bool,
    pub changes_meter: bool,
}

/// Reads a list such as "1, 2" or "1.-3." into the bits of [`Marks::passes`].
fn passes(numbers: &str) -> u32 {
    let bits = |item: &str| {
        let mut ends = item.split('-').filter_map(|end| end.trim_matches('.').parse::<u8>().ok());
        let first = ends.next()?;
        Some((first.max(1)..=ends.next().unwrap_or(first).min(31)).fold(0, |bits, pass| bits | 1 << pass))
    };
    numbers.split([',', ' ', '+']).filter_map(bits).fold(0, |all, bits| all | bits)
}

impl Marks {
    pub fn ends_passage(&self) -> bool {
        self.ends_in_double_bar || self.times.is_some() || self.closes_ending
    }

    pub fn barline(&mut self, barline: Element) {
        for sign in barline.children() {
            match (sign.name(), sign.attribute("direction").or(sign.attribute("type"))) {
                ("repeat", Some("forward")) if barline.attribute("location") == Some("right") => self.opens_next = true,
                ("repeat", Some("forward")) => self.opens_repeat = true,
                ("repeat", Some("backward")) => {
                    self.times = self.times.max(sign.attribute("times").and_then(|it| it.parse().ok()).or(Some(2)));
                }
                ("ending", Some("start")) => self.passes |= passes(sign.attribute("number").unwrap_or_default()),
                ("ending", _) => self.closes_ending = true,
                ("bar-style", _) if barline.attribute("location").is_none_or(|side| side == "right") => {
                    self.ends_in_double_bar |= matches!(sign.text(), "light-light" | "light-heavy" | "heavy-heavy");
                }
                ("segno", _) => self.segno = true,
                ("coda", _) => self.to_coda = true,
                _ => {}
            }
        }
    }

    /// Reads a jump from printed words, because many scores have no `<sound>` for it.
    fn words(&mut self, words: &str) {
        let letters: String = words.chars().filter(|it| it.is_alphabetic()).take(40).collect::<String>().to_lowercase();
        let (jump, goal) = letters.split_once("alfine").or(letters.split_once("alcoda")).unwrap_or((&letters, ""));
        // Repeats are never taken after a jump, so "senza replica" adds nothing.
        let jump = jump.split_once("senzar").map_or(jump, |split| split.0);
        let named = ["dc", "dacapo"].iter().find_map(|sign| jump.strip_suffix(sign).or(jump.strip_prefix(sign)));
        match jump {
            "dc" | "dacapo" => self.jump = Some(Jump::DaCapo),
            "ds" | "dalsegno" => self.jump = Some(Jump::DalSegno),
            "fine" if goal.is_empty() => self.fine = true,
            "tocoda" => self.to_coda = true,
            _ if named.is_some_and(|name| DANCES.contains(&name)) => self.jump = self.jump.or(Some(Jump::Dance)),
            _ => {}
        }
        self.al_fine |= letters.contains("alfine");
        let first = words.split(|it: char| !it.is_alphabetic()).next();
        self.opens_trio |= first.is_some_and(|word| word.eq_ignore_ascii_case("trio"));
    }

    pub fn read_direction<'a>(&mut self, sound: Option<Element>, printed: impl Iterator<Item = Element<'a>>) {
        let says = |name| sound.and_then(|sound| sound.attribute(name)).is_some_and(|value| value != "no");
        for sign in printed {
            match sign.name() {
                "words" => self.words(sign.text()),
                "segno" => self.segno |= !says("dalsegno"),
                "coda" => self.to_coda |= !says("coda"),
                _ => {}
            }
        }
        self.opens_repeat |= says("forward-repeat");
        self.segno |= says("segno");
        self.fine |= says("fine");
        self.to_coda |= says("tocoda");
        self.is_jump_exact |= says("dacapo") || says("dalsegno");
        if says("dacapo") {
            self.jump = Some(Jump::DaCapo);
        } else if says("dalsegno") {
            self.jump = Some(Jump::DalSegno);
        }
    }
}
