//! Decides where a file from the system can be opened.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Library,
    /// The number is the game's place in the list of games.
    Game(usize),
}

/// The place that a file's name suggests, or else every game that opens files. `endings` has a list for each game.
pub fn destinations(file_name: &str, endings: &[&[&str]]) -> Vec<Destination> {
    let ending = file_name.rsplit('.').next().unwrap_or_default().to_lowercase();
    if ending == "json" {
        return vec![Destination::Library];
    }
    let is_known = endings.iter().any(|own| own.contains(&&*ending));
    let opens_it =
        |game: &usize| if is_known { endings[*game].contains(&&*ending) } else { !endings[*game].is_empty() };
    (0..endings.len()).filter(opens_it).map(Destination::Game).collect()
}

#[cfg(test)]
mod tests {
    use super::Destination::{Game, Library};
    use super::*;

    #[test]
    fn the_ending_decides_in_any_case_and_an_unknown_one_leaves_the_choice_to_the_player() {
        let endings: [&[&str]; 3] = [&["rle", "gz"], &[], &["mid"]];
        let cases = [
            ("Song.MID", vec![Game(2)]),
            ("gun.mid.gz", vec![Game(0)]),
            ("export.json", vec![Library]),
            ("text.txt", vec![Game(0), Game(2)]),
        ];
        for (name, expected) in cases {
            assert_eq!(destinations(name, &endings), expected, "{name}");
        }
    }
}
