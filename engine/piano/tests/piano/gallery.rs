//! These tests cover the cards, searching and credit of published songs.

use tessera_core::record::gallery::{Origin, Search};
use tessera_piano::record::{Backing, Links, Song};
use tessera_piano::{Difficulty, campaign, notation};

fn origin(name: impl ToString) -> Origin {
    Origin { owner: "ada".into(), name: name.to_string() }
}

#[test]
fn each_world_of_the_campaign_is_of_one_difficulty() {
    let found = campaign::SONGS.map(|song| notation::read(song.text).unwrap().difficulty());
    assert_eq!(found[..], [[Difficulty::Easy; 5], [Difficulty::Medium; 5], [Difficulty::Hard; 5]].concat());
}

#[test]
fn a_card_tells_of_a_song_without_its_body() {
    let text = format!("title: Für Elise\n1=C\n0 {}", "1 2 3 4 ".repeat(500));
    let card = tessera_piano::record::SONG.card.unwrap()(&Song::new(&text).encode()).unwrap();
    let sketch = notation::read(&Song::decode(&card.sketch).unwrap().text).unwrap();
    assert_eq!((card.duration_ms, sketch.notes.len(), sketch.notes[0].start), (Some(1_000_500), 8, 0));
    assert_eq!(tessera_piano::record::SONG.card.unwrap()(&Song::new("1=C\n1 9").encode()), None);

    let searches = [
        ("", None, true),
        ("  FUR  ｅｌｉｓｅ ", None, true),
        ("ada bagatelle", Some(Difficulty::Easy), true),
        ("elise", Some(Difficulty::Hard), false),
        ("elise mozart", None, false),
    ];
    for (typed, difficulty, expected) in searches {
        assert_eq!(Search::new(typed, difficulty).finds("Ada", "Bagatelle", Some(&card)), expected, "{typed}");
    }
}

#[test]
fn credit_keeps_the_nearest_authors_and_the_first() {
    let origins = (0..40).fold(Vec::new(), |earlier, step| origin(step).before(&earlier));
    assert_eq!((origins.len(), &origins[0], &origins[15]), (16, &origin(39), &origin(0)));
    assert_eq!(origin(1).before(&[origin(2), origin(1)]), [origin(1), origin(2)]);
}

#[test]
fn a_song_keeps_its_links_within_bounds() {
    let song = |origin, offset_ms| {
        let links = Links { origins: vec![origin], recording: Some(Backing { id: "00ff".into(), offset_ms }) };
        Song { text: "1=C\n1".into(), links }
    };
    let read_back = |song: Song| Song::decode(&song.encode()).map_err(|error| error.to_string());
    assert_eq!(read_back(song(origin("a/b"), -250)), Ok(song(origin("a/b"), -250)));
    assert!(read_back(song(origin(""), 0)).unwrap_err().contains("origins"));
    assert!(read_back(song(origin("a"), 900_001)).unwrap_err().contains("15 minutes"));
}
