//! These tests check Piano Runner's notations with tables and properties, and its rules on a fake clock.
#![allow(clippy::unwrap_used)]

mod gallery;
mod judging;
mod levels;
mod notation;
mod performing;
mod records;
mod skins;
mod sound;

use std::rc::Rc;

use tessera_piano::notation::read;
use tessera_piano::{Hands, Input, Level, Ms, Pitch, Score, Setup, campaign};

/// Reads music in C and in 4/4, with a quarter note of 500 ms.
fn score(music: &str) -> Score {
    read(&format!("1=C\n{music}")).unwrap()
}

fn level(music: &str) -> Rc<Level> {
    let score = score(music);
    Rc::new(Level::new(&score, Setup::new(score.hand_choices()[0])))
}

fn pitch(number: i32) -> Pitch {
    Pitch::new(number).unwrap()
}

/// Makes presses and releases from the time, the pitch and the length of each stroke.
fn strokes(strokes: &[(Ms, i32, Ms)]) -> Vec<Input> {
    let pair = |&(at, number, length): &(Ms, i32, Ms)| {
        [(at, true), (at + length, false)].map(|(at, is_down)| Input { at, pitch: pitch(number), is_down })
    };
    let mut inputs: Vec<Input> = strokes.iter().flat_map(pair).collect();
    inputs.sort_by_key(|input| input.at);
    inputs
}

/// Returns every built-in song with each choice of hands.
fn built_in() -> impl Iterator<Item = (String, Rc<Level>)> {
    campaign::SONGS.into_iter().chain([campaign::LESSON]).flat_map(|song| {
        let score = read(song.text).unwrap();
        Hands::ALL.map(|hands| (format!("{} {hands:?}", song.id), Rc::new(Level::new(&score, Setup::new(hands)))))
    })
}
