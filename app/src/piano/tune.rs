//! A song by its id: one of the campaign, one of the player's own, or what is in the editor.

use std::cell::RefCell;
use std::rc::Rc;

use tessera_engine::piano::{Chart, Hands, Score, Setup, campaign, notation};
use tessera_engine::record::Key;
use tessera_engine::record::piano::{self, Heading, SONG};

use super::editor::draft;
use super::words;
use crate::records::lookup;
use crate::shell::state;
use crate::text::{self, msg};

/// The id of what is in the editor.
pub const DRAFT: &str = "draft";
const OWN: &str = "song/";

pub fn own_id(name: &str) -> String {
    format!("{OWN}{name}")
}

pub fn own_name(id: &str) -> Option<&str> {
    id.strip_prefix(OWN)
}

#[derive(Clone)]
pub struct Tune {
    pub id: String,
    pub text: Rc<str>,
    pub score: Rc<Score>,
    /// The names of its leaderboards, for the hands and tempos that have been asked about.
    boards: Rc<RefCell<Vec<(Setup, String)>>>,
}

impl PartialEq for Tune {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.text == other.text
    }
}

impl Tune {
    pub fn new(id: &str, text: &str) -> Result<Self, String> {
        let score = notation::read(text).map_err(|error| words::score_error(&error))?;
        Ok(Self::of(id, text, score))
    }

    pub fn of(id: &str, text: &str, score: Score) -> Self {
        Self { id: id.into(), text: text.into(), score: Rc::new(score), boards: Rc::default() }
    }

    pub fn board(&self, hands: Hands, tempo: u8) -> String {
        let (setup, mut boards) = (Setup { tempo, ..Setup::new(hands) }, self.boards.borrow_mut());
        let known = boards.iter().find(|it| it.0 == setup).map(|it| it.1.clone());
        known.unwrap_or_else(|| boards.push_mut((setup.clone(), Chart::new(&self.score, setup).board())).1.clone())
    }

    /// A song of the campaign keeps its stars if its arrangement is mended. Any other is a new one once its notes change.
    pub fn was_played_in(&self, Heading { song, board, setup, .. }: &Heading) -> bool {
        *song == self.id && (campaign::find(song).is_some() || *board == self.board(setup.hands, setup.tempo))
    }

    pub fn title(&self) -> String {
        let named = [&*self.score.title, own_name(&self.id).unwrap_or_default()].into_iter().find(|it| !it.is_empty());
        words::song(&self.id).map(|song| song.0).or(named).unwrap_or(msg::piano_untitled()).into()
    }

    pub fn credit(&self) -> String {
        words::song(&self.id).map_or(&*self.score.credit, |song| song.1).into()
    }

    /// Whose scenery it has. A song from outside the campaign gets one by its key.
    pub fn world(&self) -> usize {
        campaign::world_of(&self.id).unwrap_or(world_of(&self.score))
    }
}

pub fn world_of(score: &Score) -> usize {
    score.key.sharps().rem_euclid(campaign::WORLDS as i32) as usize
}

pub async fn text_of(id: &str) -> Result<String, String> {
    if id == DRAFT {
        return Ok(draft::restored().await.to_string());
    }
    let Some(name) = own_name(id) else {
        return campaign::find(id).map(|song| song.text.into()).ok_or(msg::piano_no_such_song().into());
    };
    let key = Key::new(SONG.id, name).map_err(|_| msg::piano_no_such_song())?;
    let record = state::records().get(&key).await.map_err(|error| text::client_error(&error))?;
    piano::song_text(&record.content.ok_or(msg::piano_no_such_song())?.body).map_err(|error| lookup::unreadable(&error))
}

pub async fn find(id: &str) -> Result<Tune, String> {
    Tune::new(id, &text_of(id).await?)
}
