//! A `piano` record stores a performance.
//!
//! It holds the score that was played, so it can be judged and watched even if the song is changed or deleted. It also
//! states its figures, so that lists need not replay it. A body whose figures differ from the replay's is invalid.

use std::collections::BTreeSet;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tessera_core::digest::digest;
use tessera_core::record::rank::{BoardPosition, Contest};
use tessera_core::record::work::{WorkCopy, WorkId, WorkSource};
use tessera_core::record::{Body, BodyError, Content, Kind, Policy};

use super::{SONG, song_id};
use crate::{Chart, Grade, Hands, Input, Judge, Run, Score, Setup, Summary, TEMPOS, campaign, notation, replay};

pub const RESULT: Kind = Kind {
    rank: Some(board_position),
    play_digest,
    contest,
    work_copy,
    ..Kind::new("piano", VERSION, Policy::Result, |body| verify(body).map(drop))
};
/// This is also the version of the rules and the notation. Any change to the result of a replay needs a new version.
const VERSION: u32 = 1;
const MAX_SONG_BYTES: usize = 1024;
/// Two people do not hit this many notes at the same milliseconds by chance.
const UNIQUE_HITS: usize = 8;
/// Hits that are early or late by this many different times have an unevenness that is one player's own.
const UNIQUE_ERRORS: usize = 6;

#[derive(Serialize, Deserialize)]
struct ResultBody {
    v: u32,
    song: String,
    board: String,
    hands: Hands,
    tempo: u8,
    no_fail: bool,
    accuracy: u32,
    combo: u32,
    stars: u32,
    spread: u32,
    score: String,
    inputs: String,
}

/// A heading is what a body states about its performance, which is known without replaying it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// This is the id of a campaign song, `song/` and the name of the player's own song, or `shared/` and the address
    /// of a public song.
    pub song: String,
    pub board: String,
    pub setup: Setup,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    pub heading: Heading,
    pub text: String,
    pub score: Score,
    pub inputs: Vec<Input>,
}

fn invalid(cause: impl std::fmt::Display) -> BodyError {
    BodyError::Invalid(format!("performance: {cause}"))
}

impl ResultBody {
    fn heading(&self) -> Heading {
        let &Self { hands, tempo, no_fail, accuracy, combo, stars, spread, .. } = self;
        let setup = Setup { hands, tempo, bars: None, no_fail };
        let summary = Summary { accuracy, combo, stars, spread };
        Heading { song: self.song.clone(), board: self.board.clone(), setup, summary }
    }
}

/// Makes the body for a finished performance. `judge` must have judged `inputs` to the end of the whole score in
/// `text`.
pub fn encode(song: &str, text: &str, judge: &Judge, inputs: &[Input]) -> Body {
    let Setup { hands, tempo, no_fail, .. } = judge.chart.setup.clone();
    let Summary { accuracy, combo, stars, spread } = judge.summary();
    let v = VERSION;
    let song = song.into();
    let board = judge.chart.board();
    let score = text.into();
    let inputs = STANDARD.encode(replay::to_bytes(inputs));
    Body::encode(&ResultBody { v, song, board, hands, tempo, no_fail, accuracy, combo, stars, spread, score, inputs })
}

pub fn heading(body: &Body) -> Result<Heading, BodyError> {
    Ok(body.decode::<ResultBody>(VERSION)?.heading())
}

pub fn score(body: &Body) -> Option<String> {
    body.decode(VERSION).map(|it: ResultBody| it.score).ok()
}

/// Replays a result, and refuses it unless the replay gives the figures that it states.
pub fn verify(body: &Body) -> Result<Recording, BodyError> {
    verified_run(body).map(|(recording, _)| recording)
}

fn verified_run(body: &Body) -> Result<(Recording, Run), BodyError> {
    // A few texts were read differently when their results were stored.
    verify_with(body, notation::read).or_else(|error| verify_with(body, notation::read_first_edition).or(Err(error)))
}

fn verify_with(
    body: &Body,
    read: fn(&str) -> Result<Score, notation::ScoreError>,
) -> Result<(Recording, Run), BodyError> {
    let body: ResultBody = body.decode(VERSION)?;
    let heading = body.heading();
    if !TEMPOS.contains(&body.tempo) {
        return Err(invalid("\"tempo\" is not from 50 to 100"));
    } else if body.song.len() > MAX_SONG_BYTES {
        return Err(invalid("\"song\" is longer than 1024 bytes"));
    }
    let score = read(&body.score).map_err(|error| invalid(format!("score: {error}")))?;
    let bytes = STANDARD.decode(&body.inputs).map_err(|_| invalid("\"inputs\" is not base 64"))?;
    let inputs = replay::from_bytes(&bytes).map_err(invalid)?;
    let chart = Rc::new(Chart::new(&score, heading.setup.clone()));
    let figures =
        |it: Summary| [("accuracy", it.accuracy), ("combo", it.combo), ("stars", it.stars), ("spread", it.spread)];
    let run = Run::of(chart.clone(), &inputs);
    let mut pairs = figures(heading.summary).into_iter().zip(figures(run.judge().summary()));
    match pairs.find(|(claimed, played)| claimed != played) {
        Some(((name, claimed), (_, played))) => {
            Err(invalid(format!("\"{name}\" is {claimed}, but playing it gives {played}")))
        }
        None if heading.board != chart.board() => Err(invalid("\"board\" is not that of the score")),
        None => Ok((Recording { heading, text: body.score, score, inputs }, run)),
    }
}

impl Heading {
    /// Only a song that was cleared at its full tempo is ranked.
    pub fn board_position(&self) -> Option<BoardPosition> {
        let board = self.board.clone();
        let figure = self.summary.accuracy.into();
        let order = self.summary.order();
        (self.summary.stars > 0 && self.setup.tempo == 100).then_some(BoardPosition { board, figure, order })
    }
}

fn board_position(content: &Content) -> Option<BoardPosition> {
    heading(&content.body).ok()?.board_position()
}

/// Only a performance at the full tempo can be raced. Its label is the id of a campaign song, or else `song/` and a title.
fn contest(body: &Body) -> Option<Contest> {
    const MAX_TITLE_CHARS: usize = 60;
    let body = body.decode::<ResultBody>(VERSION).ok().filter(|body| body.tempo == 100)?;
    let title = || notation::read(&body.score).map(|score| score.title).unwrap_or_default();
    let label = match campaign::find(&body.song) {
        Some(song) if song.text == body.score => body.song.clone(),
        _ => song_id::own_id(&title().chars().take(MAX_TITLE_CHARS).collect::<String>()),
    };
    let order = [u32::from(body.stars == 0), !body.accuracy, body.spread];
    Some(Contest { course: body.board, label, figure: Some(body.accuracy.into()), order })
}

/// A performance is known by the notes that it hit and by how early or late each hit was. A copy is therefore also told
/// if keys have been added, or if it has other releases or another title.
fn play_digest(body: &Body) -> Option<u64> {
    let (recording, run) = verified_run(body).ok()?;
    let marks = (0..).zip(&run.judge().marks).filter(|(_, mark)| mark.grade.is_some_and(|grade| grade != Grade::Miss));
    let hits: Vec<(i32, i32)> = marks.filter_map(|(cue, mark)| Some((cue, mark.error?))).collect();
    // An uneven performance is told even if it has been moved in time. Two even ones differ in nothing else.
    let is_uneven = hits.iter().map(|&(_, error)| error).collect::<BTreeSet<_>>().len() >= UNIQUE_ERRORS;
    let origin = hits.first().filter(|_| is_uneven).map_or(0, |&(_, error)| error);
    let bytes: Vec<u8> =
        hits.iter().flat_map(|&(cue, error)| [cue, error - origin]).flat_map(i32::to_le_bytes).collect();
    (hits.len() >= UNIQUE_HITS).then(|| digest(&[recording.heading.board.as_bytes(), &bytes]))
}

fn work_copy(body: &Body) -> Option<WorkCopy> {
    let ResultBody { song, score, .. } = body.decode(VERSION).ok()?;
    let source = match (song_id::own_name(&song), song_id::origin(&song)) {
        _ if campaign::find(&song).is_some() => return None,
        (Some(name), _) => WorkSource::Own(name.into()),
        (_, Some(origin)) => WorkSource::Other(origin),
        _ => WorkSource::Draft,
    };
    Some(WorkCopy { work: WorkId::of(&score), kind: SONG.id, source })
}
