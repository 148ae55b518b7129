//! Makes a piece playable and readable. `docs/contributors/piano-arranging.md` describes the steps.

mod beats;
mod choice;
mod fit;
mod grid;
mod key;
mod pace;
mod perils;
mod profile;
mod reduce;
mod roles;
mod split;
mod tones;

pub use choice::{Choice, Depth, Keyboard, Part};

use tessera_core::text::inert;
use tessera_piano::notation::{self, Cause};
use tessera_piano::{Hand, Hands, MAX_NOTES, Ms, Score, Tick};

use super::piece::{Piece, Tone};
use beats::Clock;

const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub score: Score,
    /// The time in the piece of the score's tick 0. From there on the two keep in step.
    pub start_ms: Ms,
    /// How many notes of the chosen tracks are not in the score.
    pub left_out: usize,
}

/// The tracks that have the melody and the bass, and the key.
pub fn suggest(piece: &Piece, keyboard: Keyboard) -> Choice {
    Choice { parts: roles::suggest(piece), depth: Depth::Normal, keyboard, sharps: key::detect(piece) }
}

/// A hand for every tone of every track.
pub fn hands(piece: &Piece) -> Vec<Vec<Hand>> {
    split::assign(piece, &roles::of_all(piece))
}

/// `None` if no track is on. Tracks that the choice has no part for are off.
pub fn arrange(piece: &Piece, choice: &Choice) -> Option<Arrangement> {
    let (mut played, mut chosen) = ([Vec::<Tone>::new(), Vec::new()], 0);
    for (track, hands) in piece.tracks.iter().zip(split::assign(piece, &choice.parts)) {
        chosen += hands.len();
        for (tone, hand) in track.tones.iter().zip(hands) {
            played[hand as usize].extend(tones::bounded(tone, &piece.timeline));
        }
    }
    let clock = Clock::of(piece);
    let played = played.map(|tones| grid::quantise(clock.place(tones, &piece.timeline), &clock));
    let mut chords = Hand::BOTH.map(|hand| reduce::reduce(&played[hand as usize], hand, choice.depth, &clock.timeline));
    fit::fit(&mut chords, choice.keyboard, &clock.timeline);

    let frame = pace::frame(&chords, &clock)?;
    let key = key::for_melody(choice.sharps, &chords[0]);
    let spelt = Hand::BOTH.into_iter().flat_map(|hand| key::spell(&chords[hand as usize], hand, key, frame.from));
    let mut score = Score {
        title: caption(&piece.title),
        credit: caption(&piece.credit),
        key,
        hands: (choice.depth == Depth::Easy && !chords[0].is_empty()).then_some(Hands::Right),
        timeline: frame.timeline,
        length: frame.length,
        notes: spelt.collect(),
        ..Score::default()
    };
    score.tidy();
    shorten_to_limits(&mut score, |score| {
        score.hazards = perils::hazards(score);
        score.hazards.truncate(MAX_NOTES.saturating_sub(score.notes.len()));
        score.bosses = perils::boss(score, &played, frame.from).into_iter().collect();
    });
    Some(Arrangement { left_out: chosen - score.notes.len(), score, start_ms: frame.start_ms })
}

/// Words as a header's line gives them back.
fn caption(words: &str) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'..='\u{200d}');
    let words: String = inert(words.trim()).trim_matches(is_blank).chars().take(MAX_TITLE_CHARS).collect();
    words.trim_end().into()
}

/// Rests and ties count towards the notation's limits, so a piece that is within them can make a score that is not.
fn shorten_to_limits(score: &mut Score, furnish: impl Fn(&mut Score)) {
    let mut bars = score.bars().min(MAX_NOTES as u32);
    loop {
        let end: Tick = score.timeline.bar_start(bars);
        if end < score.length {
            score.notes.retain(|note| note.start < end);
            score.notes.iter_mut().for_each(|note| note.length = note.length.min(end - note.start));
            (score.length, score.timeline) = (end, pace::until(&score.timeline, end));
        }
        score.hazards.clear();
        furnish(score);
        let is_too_long = notation::read(&notation::write(score)).is_err_and(|error| error.cause == Cause::TooLong);
        if !is_too_long || bars == 1 {
            return;
        }
        bars = bars * 3 / 4;
    }
}
