//! This module finds the tempo, the beats and the bars of the notes that were heard.

mod accents;
mod bars;
mod beats;
mod grid;
mod period;

use tessera_piano::{BEAT, Ms, Tempo, Tick, Timeline};

use super::frames::{FRAME_S, Frame};
use super::notes::HeardNote;
use grid::Grid;

/// A first note that is at most this early counts as on the beat, and needs no beat before it.
const EARLY_S: f64 = 0.04;
/// This many frames are kept on each side of the notes, so that the outermost accents are complete.
const MARGIN_FRAMES: usize = 6;

/// Returns a timeline, and the time in the recording of its tick 0, which is the last beat that no note comes before.
/// There must be at least one note.
pub fn track(notes: &[HeardNote], frames: &[Frame]) -> (Timeline, Ms) {
    let first_s = notes[0].start_s;
    let last_s = notes[notes.len() - 1].start_s;
    let grid = grid(&accents::envelope(notes, frames), notes);

    // The grid's beat 0 is within a beat or two of the first note.
    let first = (-4..).find(|beat| grid.time_s(beat + 1) > f64::from(first_s) + EARLY_S).unwrap_or(0);
    let times = (first..).map(|beat| grid.time_s(beat) as f32).take_while(|&at_s| at_s <= last_s + 0.1);
    let (meter, pickup) = bars::guess(notes, &times.collect::<Vec<_>>());

    let tempo =
        |beat| Tempo::new(((grid.time_s(beat + 1) - grid.time_s(beat)) * 1e6).round() as u64).unwrap_or(Tempo::USUAL);
    let mut timeline = Timeline::new(meter, pickup, tempo(first));
    for beat in grid.changes().filter(|&beat| beat > first) {
        timeline.change_tempo((beat - first) as Tick * BEAT, tempo(beat));
    }
    (timeline, (grid.time_s(first) * 1e3).round() as Ms)
}

/// Beats are followed only from the first note to the last, because they would wander in the silence around them.
fn grid(envelope: &[f32], notes: &[HeardNote]) -> Grid {
    let end = ((notes[notes.len() - 1].start_s / FRAME_S) as usize + MARGIN_FRAMES).min(envelope.len());
    let start = ((notes[0].start_s / FRAME_S) as usize).saturating_sub(MARGIN_FRAMES).min(end);
    let played = &envelope[start..end];
    let beats = beats::follow(played, period::usual(played, notes));
    Grid::fit(&beats.into_iter().map(|frame| (start + frame) as f64 * f64::from(FRAME_S)).collect::<Vec<_>>())
}
