//! The built-in patterns, which are listed in `library.txt`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    StillLifes,
    Oscillators,
    Spaceships,
    Guns,
    Methuselahs,
    Eaters,
    Puffers,
}

/// What a pattern is said to do. A test holds each to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Still,
    Period(u32),
    /// As in `2c/7`.
    Speed(&'static str),
    /// Generations until it has settled, or is gone.
    Lasts(u32),
    EatsGliders,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    pub chinese_name: &'static str,
    /// Empty if the discoverer is unknown.
    pub credit: &'static str,
    pub label: Behaviour,
    pub rle: &'static str,
}

impl Category {
    /// In the order of the file.
    pub const ALL: [Self; 7] = [
        Self::StillLifes,
        Self::Oscillators,
        Self::Spaceships,
        Self::Guns,
        Self::Methuselahs,
        Self::Eaters,
        Self::Puffers,
    ];

    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let section = include_str!("library.txt").split('[').nth(self as usize + 1).unwrap_or_default();
        section.lines().filter_map(entry)
    }
}

fn entry(line: &'static str) -> Option<Entry> {
    let mut fields = line.split('|').map(str::trim);
    let [name, chinese_name, credit, label, rle] = [(); 5].map(|()| fields.next());
    let label = match label?.split_once(' ').unwrap_or((label?, "")) {
        ("still", _) => Behaviour::Still,
        ("eats", _) => Behaviour::EatsGliders,
        ("period", period) => Behaviour::Period(period.parse().ok()?),
        ("lasts", generations) => Behaviour::Lasts(generations.parse().ok()?),
        ("speed", speed) => Behaviour::Speed(speed),
        _ => return None,
    };
    Some(Entry { name: name?, chinese_name: chinese_name?, credit: credit?, label, rle: rle? })
}
