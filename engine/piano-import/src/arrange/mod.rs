//! The arranger makes a piece playable and readable. `docs/contributors/piano-arranging.md` describes its steps.

mod beat_tracking;
mod boss;
mod choice;
mod hand_split;
mod key;
mod keyboard_fit;
mod obstacles;
mod quantise;
mod reduce;
mod spelling;
mod tempos;
mod timing;
mod tones;
mod track_profile;
mod track_roles;

pub use choice::{Choice, Depth, Keyboard, Part};

use tessera_core::text::safe_line;
use tessera_piano::notation::{self, Cause};
use tessera_piano::{Hand, Hands, MAX_NOTES, Ms, Score, Tick};

use super::piece::{Piece, Tone};
use timing::BeatGrid;

const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub score: Score,
    /// The score's tick 0 falls at this time in the piece. From there on the two stay in step.
    pub start_ms: Ms,
    /// This many notes of the chosen tracks are not in the score.
    pub left_out: usize,
}

/// Suggests a choice that plays the melody and the bass in the piece's own key.
pub fn suggest(piece: &Piece, keyboard: Keyboard) -> Choice {
    Choice { parts: track_roles::suggest(piece), depth: Depth::Normal, keyboard, sharps: key::detect(piece) }
}

/// Returns a hand for every tone of every track.
pub fn hands(piece: &Piece) -> Vec<Vec<Hand>> {
    hand_split::assign(piece, &track_roles::for_every_track(piece))
}

/// Returns `None` if no track is switched on. A track for which the choice has no part is off.
pub fn arrange(piece: &Piece, choice: &Choice) -> Option<Arrangement> {
    let mut played = [Vec::<Tone>::new(), Vec::new()];
    let mut chosen = 0;
    for (track, hands) in piece.tracks.iter().zip(hand_split::assign(piece, &choice.parts)) {
        chosen += hands.len();
        for (tone, hand) in track.tones.iter().zip(hands) {
            played[hand as usize].extend(tones::bounded(tone, &piece.timeline));
        }
    }
    let grid = BeatGrid::of(piece);
    let played = played.map(|tones| quantise::quantise(grid.place(tones, &piece.timeline), &grid));
    let mut chords = Hand::BOTH.map(|hand| reduce::reduce(&played[hand as usize], hand, choice.depth, &grid.timeline));
    keyboard_fit::fit(&mut chords, choice.keyboard, &grid.timeline);

    let excerpt = tempos::excerpt(&chords, &grid)?;
    let key = key::for_melody(choice.sharps, &chords[0]);
    let spelt =
        Hand::BOTH.into_iter().flat_map(|hand| spelling::spell(&chords[hand as usize], hand, key, excerpt.from));
    let mut score = Score {
        title: clean_header_text(&piece.title),
        credit: clean_header_text(&piece.credit),
        key,
        hands: (choice.depth == Depth::Easy && !chords[0].is_empty()).then_some(Hands::Right),
        timeline: excerpt.timeline,
        length: excerpt.length,
        notes: spelt.collect(),
        ..Score::default()
    };
    score.normalise();
    shorten_to_limits(&mut score, |score| {
        score.hazards = obstacles::hazards(score);
        score.hazards.truncate(MAX_NOTES.saturating_sub(score.notes.len()));
        score.bosses = boss::choose_bars(score, &played, excerpt.from).into_iter().collect();
    });
    Some(Arrangement { left_out: chosen - score.notes.len(), score, start_ms: excerpt.start_ms })
}

/// Cleans a title or a credit in the way that the notation's reader does, so that the score reads back unchanged.
fn clean_header_text(words: &str) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'..='\u{200d}');
    let words: String = safe_line(words.trim()).trim_matches(is_blank).chars().take(MAX_TITLE_CHARS).collect();
    words.trim_end().into()
}

/// Cuts bars from the end until the score can be written. Rests and ties count towards the notation's limits, so a
/// piece within the limits can still make a score that exceeds them.
fn shorten_to_limits(score: &mut Score, add_obstacles_and_boss: impl Fn(&mut Score)) {
    let mut bars = score.bars().min(MAX_NOTES as u32);
    loop {
        let end: Tick = score.timeline.bar_start(bars);
        if end < score.length {
            score.notes.retain(|note| note.start < end);
            for note in &mut score.notes {
                note.length = note.length.min(end - note.start);
            }
            score.length = end;
            score.timeline = tempos::until(&score.timeline, end);
        }
        score.hazards.clear();
        add_obstacles_and_boss(score);
        let is_too_long = notation::read(&notation::write(score)).is_err_and(|error| error.cause == Cause::TooLong);
        if !is_too_long || bars == 1 {
            return;
        }
        bars = bars * 3 / 4;
    }
}
