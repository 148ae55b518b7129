//! `piano`: a performance.
//!
//! A performance holds the score that was played, so it can be judged and watched whatever becomes of the song. It also
//! states what it came to, so that lists need not play it; a body whose figures differ from the replay's is invalid.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tessera_core::digest::digest;
use tessera_core::record::rank::BoardPosition;
use tessera_core::record::{Body, BodyError, Content, Kind, Policy};

use crate::{Chart, Hands, Input, Judge, Run, Score, Setup, Summary, TEMPOS, notation, replay};

pub const RESULT: Kind =
    Kind { rank: Some(board_position), ..Kind::new("piano", VERSION, Policy::Result, |body| verify(body).map(drop)) };
/// Also the version of the rules and the notation: a change to what a replay comes to gets a new one.
const VERSION: u32 = 1;
const MAX_SONG_BYTES: usize = 1024;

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

/// What a body says of its performance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// The id of a song of the campaign, `song/` and the name of the player's own, or `shared/` and a public one's address.
    pub song: String,
    pub board: String,
    /// A digest of the score's text, which can hold much that the board does not depend on.
    text: u64,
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
        let (setup, summary) =
            (Setup { hands, tempo, bars: None, no_fail }, Summary { accuracy, combo, stars, spread });
        Heading {
            song: self.song.clone(),
            board: self.board.clone(),
            text: digest(&[self.score.as_bytes()]),
            setup,
            summary,
        }
    }
}

/// `judge` has come to its end with these inputs, on the whole score that `text` has.
pub fn encode(song: &str, text: &str, judge: &Judge, inputs: &[Input]) -> Body {
    let (Setup { hands, tempo, no_fail, .. }, Summary { accuracy, combo, stars, spread }) =
        (judge.chart.setup.clone(), judge.summary());
    let (v, song, board, score) = (VERSION, song.into(), judge.chart.board(), text.into());
    let inputs = STANDARD.encode(replay::to_bytes(inputs));
    Body::encode(&ResultBody { v, song, board, hands, tempo, no_fail, accuracy, combo, stars, spread, score, inputs })
}

pub fn heading(body: &Body) -> Result<Heading, BodyError> {
    Ok(body.decode::<ResultBody>(VERSION)?.heading())
}

pub fn score(body: &Body) -> Option<String> {
    body.decode(VERSION).map(|it: ResultBody| it.score).ok()
}

/// Plays a result, and holds its figures to what that gives.
pub fn verify(body: &Body) -> Result<Recording, BodyError> {
    let body: ResultBody = body.decode(VERSION)?;
    let heading = body.heading();
    if !TEMPOS.contains(&body.tempo) {
        return Err(invalid("\"tempo\" is not from 50 to 100"));
    } else if body.song.len() > MAX_SONG_BYTES {
        return Err(invalid("\"song\" is longer than 1024 bytes"));
    }
    let score = notation::read(&body.score).map_err(|error| invalid(format!("score: {error}")))?;
    let bytes = STANDARD.decode(&body.inputs).map_err(|_| invalid("\"inputs\" is not base 64"))?;
    let (inputs, chart) =
        (replay::from_bytes(&bytes).map_err(invalid)?, Rc::new(Chart::new(&score, heading.setup.clone())));
    let figures =
        |it: Summary| [("accuracy", it.accuracy), ("combo", it.combo), ("stars", it.stars), ("spread", it.spread)];
    let mut pairs =
        figures(heading.summary).into_iter().zip(figures(Run::of(chart.clone(), &inputs).judge().summary()));
    match pairs.find(|(claimed, played)| claimed != played) {
        Some(((name, claimed), (_, played))) => {
            Err(invalid(format!("\"{name}\" is {claimed}, but playing it gives {played}")))
        }
        None if heading.board != chart.board() => Err(invalid("\"board\" is not that of the score")),
        None => Ok(Recording { heading, text: body.score, score, inputs }),
    }
}

impl Heading {
    pub fn holds(&self, text: &str) -> bool {
        self.text == digest(&[text.as_bytes()])
    }

    /// Only a song that was cleared at its full tempo is ranked.
    pub fn board_position(&self) -> Option<BoardPosition> {
        let (board, figure, order) = (self.board.clone(), self.summary.accuracy.into(), self.summary.order());
        (self.summary.stars > 0 && self.setup.tempo == 100).then_some(BoardPosition { board, figure, order })
    }
}

fn board_position(content: &Content) -> Option<BoardPosition> {
    heading(&content.body).ok()?.board_position()
}
