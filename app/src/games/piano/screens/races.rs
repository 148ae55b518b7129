//! Challenges between friends, in which one races the other's performance.

use tessera_core::record::Body;
use tessera_core::together::Challenge;
use tessera_piano::campaign;
use tessera_piano::record::{self, song_id};

use super::audio::instrument;
use super::{play, wording};
use crate::games::piano::model::race::Ghost;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::kit::text;
use crate::kit::together::Races;

pub const RACES: Races = Races {
    course: |contest| {
        let own_title = song_id::own_name(&contest.label).filter(|title| !title.is_empty());
        wording::built_in_song(&contest.label)
            .map(|(title, _)| title)
            .or(own_title)
            .unwrap_or(msg::piano_untitled())
            .into()
    },
    figure: |contest| wording::percent(contest.figure.unwrap_or(0)),
    prepare: instrument::wake,
    start,
};

fn start(challenge: &Challenge, run: &Body) -> Result<(), String> {
    let recording = record::verify(run).map_err(|error| text::body_error(&error))?;
    let built_in = campaign::find(&recording.heading.song).filter(|song| song.text == recording.text);
    let id = built_in.map_or_else(|| song_id::of_challenge(&challenge.id), |song| song.id.into());
    let song = LoadedSong::new(&id, &recording.text, recording.score.clone());
    let ghost = Ghost::new(&song, Some(challenge.from.username.clone()), recording).ok_or(msg::piano_other_version())?;
    play::race(&id, ghost);
    Ok(())
}
