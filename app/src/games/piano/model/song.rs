//! A song that has been read and can be played.

use std::cell::RefCell;
use std::rc::Rc;

use tessera_piano::notation::{self, ScoreError};
use tessera_piano::record::{Heading, Links, Song, song_id};
use tessera_piano::{Chart, Hands, Score, Setup, campaign};

/// The tempo at which a song is written, as a percentage.
pub const FULL_TEMPO: u8 = 100;

#[derive(Clone)]
pub struct LoadedSong {
    pub id: String,
    pub text: Rc<str>,
    pub score: Rc<Score>,
    pub links: Links,
    /// Whether anyone can read this score. Only then does it have a leaderboard.
    pub is_public: bool,
    /// The names of the leaderboards that have been asked for. Working one out takes a whole chart.
    known_boards: Rc<RefCell<Vec<(Setup, String)>>>,
}

impl PartialEq for LoadedSong {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.text, &self.links, self.is_public) == (&other.id, &other.text, &other.links, other.is_public)
    }
}

impl LoadedSong {
    pub fn new(id: &str, text: &str, score: Score) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            score: Rc::new(score),
            links: Links::default(),
            is_public: false,
            known_boards: Rc::default(),
        }
    }

    pub fn read(id: &str, Song { text, links }: Song, is_public: bool) -> Result<Self, ScoreError> {
        Ok(Self { links, is_public, ..Self::new(id, &text, notation::read(&text)?) })
    }

    pub fn is_lesson(&self) -> bool {
        self.id == campaign::LESSON.id
    }

    /// The hands that are chosen when the song opens.
    pub fn default_hands(&self) -> Hands {
        self.score.hand_choices()[0]
    }

    /// The name of the leaderboard for these hands and this tempo.
    pub fn board(&self, hands: Hands, tempo: u8) -> String {
        let setup = Setup { tempo, ..Setup::new(hands) };
        let mut known_boards = self.known_boards.borrow_mut();
        if let Some((_, board)) = known_boards.iter().find(|(known, _)| *known == setup) {
            return board.clone();
        }
        let board = Chart::new(&self.score, setup.clone()).board();
        known_boards.push((setup, board.clone()));
        board
    }

    /// A song of the campaign keeps its stars when its arrangement is corrected. Any other is known by its notes.
    pub fn was_played_in(&self, Heading { song, board, setup, .. }: &Heading) -> bool {
        if campaign::find(&self.id).is_some() {
            *song == self.id
        } else {
            *board == self.board(setup.hands, setup.tempo)
        }
    }

    /// The title in the score, or else the name of the song's record.
    pub fn given_title(&self) -> Option<String> {
        if !self.score.title.is_empty() {
            return Some(self.score.title.clone());
        }
        song_id::own_name(&self.id).map(String::from).or_else(|| Some(song_id::origin(&self.id)?.name))
    }

    /// The number of the world whose scenery the song has.
    pub fn world(&self) -> usize {
        campaign::world_of(&self.id).unwrap_or(world_by_key(&self.score))
    }
}

/// A song from outside the campaign gets its scenery from its key signature.
pub fn world_by_key(score: &Score) -> usize {
    score.key.sharps().rem_euclid(campaign::WORLDS as i32) as usize
}

/// Prepares a song for being saved as a copy: someone else's song gets a credit to its author.
pub fn with_credit(id: &str, mut song: Song) -> Song {
    if let Some(origin) = song_id::origin(id) {
        song.links.origins = origin.before(&song.links.origins);
    }
    song
}

#[cfg(test)]
mod tests {
    use super::super::testing::song;
    use super::*;

    #[test]
    fn a_song_without_a_title_goes_by_the_name_of_its_record() {
        assert_eq!(song("song/walk", "title: A run\n1=C\n1").given_title().unwrap(), "A run");
        assert_eq!(song("song/walk", "1=C\n1").given_title().unwrap(), "walk");
        assert_eq!(song("shared/ada/hop", "1=C\n1").given_title().unwrap(), "hop");
        assert_eq!(song(song_id::DRAFT, "1=C\n1").given_title(), None);
    }

    #[test]
    fn a_copy_credits_its_authors_with_the_nearest_first() {
        let copy = with_credit("shared/bo/remix", with_credit("shared/ada/walk", Song::new("1=C\n1")));
        let owners: Vec<_> = with_credit("song/mine", copy).links.origins.into_iter().map(|it| it.owner).collect();
        assert_eq!(owners, ["bo", "ada"]);
    }
}
