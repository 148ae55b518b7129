//! The signs in a bar that say where to play on.

use super::tree::Element;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    DaCapo,
    DalSegno,
}

#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub opens_repeat: bool,
    /// How often the passage that ends here is played.
    pub times: Option<u32>,
    /// For an ending, a bit for each time through that it is played, from bit 1.
    pub passes: u32,
    pub closes_ending: bool,
    pub segno: bool,
    pub fine: bool,
    pub to_coda: bool,
    pub jump: Option<Jump>,
    /// The jump says "al Fine", so a coda sign is passed by.
    pub al_fine: bool,
}

/// From a list such as "1, 2" or "1.-3.".
fn passes(numbers: &str) -> u32 {
    let bits = |item: &str| {
        let mut ends = item.split('-').filter_map(|end| end.trim_matches('.').parse::<u8>().ok());
        let first = ends.next()?;
        Some((first.max(1)..=ends.next().unwrap_or(first).min(31)).fold(0, |bits, pass| bits | 1 << pass))
    };
    numbers.split([',', ' ', '+']).filter_map(bits).fold(0, |all, bits| all | bits)
}

impl Marks {
    pub fn barline(&mut self, barline: Element) {
        for sign in barline.children() {
            match (sign.name(), sign.attribute("direction").or(sign.attribute("type"))) {
                ("repeat", Some("forward")) => self.opens_repeat = true,
                ("repeat", Some("backward")) => {
                    self.times = self.times.max(sign.attribute("times").and_then(|it| it.parse().ok()).or(Some(2)));
                }
                ("ending", Some("start")) => self.passes |= passes(sign.attribute("number").unwrap_or_default()),
                ("ending", _) => self.closes_ending = true,
                ("segno", _) => self.segno = true,
                ("coda", _) => self.to_coda = true,
                _ => {}
            }
        }
    }

    /// Many scores only print their jumps.
    fn words(&mut self, words: &str) {
        let letters: String = words.chars().filter(|it| it.is_alphabetic()).take(40).collect::<String>().to_lowercase();
        let (jump, goal) = letters.split_once("alfine").or(letters.split_once("alcoda")).unwrap_or((&letters, ""));
        match jump {
            "dc" | "dacapo" => self.jump = Some(Jump::DaCapo),
            "ds" | "dalsegno" => self.jump = Some(Jump::DalSegno),
            "fine" if goal.is_empty() => self.fine = true,
            "tocoda" => self.to_coda = true,
            _ => {}
        }
        self.al_fine |= letters.contains("alfine");
    }

    pub fn direct<'a>(&mut self, sound: Option<Element>, printed: impl Iterator<Item = Element<'a>>) {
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
        self.jump = says("dacapo").then_some(Jump::DaCapo).or(says("dalsegno").then_some(Jump::DalSegno)).or(self.jump);
    }
}
