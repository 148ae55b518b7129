//! What the gallery searches for, and what it shows of each work.

use tessera_core::record::gallery::{Card, Search};
use tessera_piano::Difficulty;

pub const PAGE_SIZE: usize = 20;

/// Choice 0 is every difficulty, and the later choices are the difficulties in order.
pub fn search(words: &str, choice: usize) -> Search {
    Search::new(words, choice.checked_sub(1).and_then(|index| Difficulty::ALL.get(index).copied()))
}

/// The feed reads on until it is past the page that is shown, so that the pager knows whether another follows.
pub fn needs_more_works(loaded: usize, page: usize) -> bool {
    loaded <= (page + 1) * PAGE_SIZE
}

/// The title and the composer, unless they are empty or only repeat the record's name.
pub fn details(name: &str, card: &Card) -> String {
    let parts = [&*card.title, &*card.by].into_iter().filter(|part| !part.is_empty() && *part != name);
    parts.collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use tessera_piano::record::{SONG, Song};

    use super::*;

    #[test]
    fn the_first_choice_finds_everything_and_the_others_one_difficulty() {
        assert_eq!(search("", 0), Search::default());
        assert_eq!(search("walk", 4), Search::new("walk", Some(Difficulty::Expert)));
    }

    #[test]
    fn a_page_that_is_just_full_still_needs_the_next_work() {
        assert!(needs_more_works(40, 1) && !needs_more_works(41, 1));
    }

    #[test]
    fn details_do_not_repeat_the_name() {
        let mut card = SONG.card.unwrap()(&Song::new("title: Walk\n1=C\n1").encode()).unwrap();
        assert_eq!(details("Walk", &card), "");
        card.by = "Bach".into();
        assert_eq!(details("a/b", &card), "Walk · Bach");
    }
}
