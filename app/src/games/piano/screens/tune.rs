//! A song by its id: one of the campaign, one of the player's own, someone's public one, or what is in the editor.

use std::cell::RefCell;
use std::rc::Rc;

use tessera_core::account::Username;
use tessera_core::record::gallery::Origin;
use tessera_core::record::{Body, Key, Visibility};
use tessera_piano::record::{Heading, Links, SONG, Song};
use tessera_piano::{Chart, Hands, Score, Setup, campaign, notation};

use super::editor::draft;
use super::words;
use crate::games::piano::msg;
use crate::kit::records::{lookup, public};
use crate::kit::session::state;
use crate::kit::text;

/// The id of what is in the editor.
pub const DRAFT: &str = "draft";
use crate::games::piano::model::song_id::others_id;
pub use crate::games::piano::model::song_id::{origin, own_id, own_name};

/// One's own public song is simply one's own.
pub fn shared_id(owner: &str, name: &str) -> String {
    let is_own = state::username().is_some_and(|me| Username::same(&me, owner));
    if is_own { own_id(name) } else { others_id(owner, name) }
}

#[derive(Clone)]
pub struct Tune {
    pub id: String,
    pub text: Rc<str>,
    pub score: Rc<Score>,
    pub links: Links,
    /// Whether anyone can have this score, so that a result, which holds it, gives nothing away.
    pub is_public: bool,
    /// The names of its leaderboards, for the hands and tempos that have been asked about.
    boards: Rc<RefCell<Vec<(Setup, String)>>>,
}

impl PartialEq for Tune {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.text, &self.links, self.is_public) == (&other.id, &other.text, &other.links, other.is_public)
    }
}

impl Tune {
    pub fn new(id: &str, text: &str) -> Result<Self, String> {
        let score = notation::read(text).map_err(|error| words::score_error(&error))?;
        Ok(Self::of(id, text, score))
    }

    pub fn of(id: &str, text: &str, score: Score) -> Self {
        let (links, is_public, boards) = Default::default();
        Self { id: id.into(), text: text.into(), score: Rc::new(score), links, is_public, boards }
    }

    pub fn board(&self, hands: Hands, tempo: u8) -> String {
        let (setup, mut boards) = (Setup { tempo, ..Setup::new(hands) }, self.boards.borrow_mut());
        let known = boards.iter().find(|it| it.0 == setup).map(|it| it.1.clone());
        known.unwrap_or_else(|| boards.push_mut((setup.clone(), Chart::new(&self.score, setup).board())).1.clone())
    }

    /// A song of the campaign keeps its stars if its arrangement is mended. Any other is known by its notes.
    pub fn was_played_in(&self, Heading { song, board, setup, .. }: &Heading) -> bool {
        if campaign::find(&self.id).is_some() {
            *song == self.id
        } else {
            *board == self.board(setup.hands, setup.tempo)
        }
    }

    pub fn title(&self) -> String {
        let shared = origin(&self.id).map(|origin| origin.name).unwrap_or_default();
        let named = [&*self.score.title, own_name(&self.id).unwrap_or(&shared)].into_iter().find(|it| !it.is_empty());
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

/// Whether a copy is still as its author last published it, as far as this device has seen.
async fn is_as_published(song: &Song) -> Option<bool> {
    let Origin { owner, name } = song.links.origins.first()?;
    Some(Song::decode(&public::seen_body(SONG.id, owner, name).await?).ok()?.text == song.text)
}

/// With whether it is public.
pub async fn song_of(id: &str) -> Result<(Song, bool), String> {
    let decode = |body: &Body| Song::decode(body).map_err(|error| lookup::unreadable(&error));
    if id == DRAFT {
        draft::EDITOR.restored().await;
        return Ok((draft::song(), false));
    } else if let Some(Origin { owner, name }) = origin(id) {
        return Ok((decode(&lookup::find(SONG.id, Some(owner), name).await?.body)?, true));
    }
    let Some(name) = own_name(id) else {
        return campaign::find(id).map(|song| (Song::new(song.text), true)).ok_or(msg::piano_no_such_song().into());
    };
    let key = Key::new(SONG.id, name).map_err(|_| msg::piano_no_such_song())?;
    let record = state::records().get(&key).await.map_err(|error| text::client_error(&error))?;
    let content = record.content.ok_or(msg::piano_no_such_song())?;
    let song = decode(&content.body)?;
    let is_public = content.visibility == Visibility::Public || is_as_published(&song).await == Some(true);
    Ok((song, is_public))
}

pub async fn find(id: &str) -> Result<Tune, String> {
    let (Song { text, links }, is_public) = song_of(id).await?;
    Ok(Tune { links, is_public, ..Tune::new(id, &text)? })
}

/// A song as a copy of it is saved: with credit to its author, if it is someone else's.
pub fn copy_of(id: &str, mut song: Song) -> Song {
    if let Some(origin) = origin(id) {
        song.links.origins = origin.before(&song.links.origins);
    }
    song
}
