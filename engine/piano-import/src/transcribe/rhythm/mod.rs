//! Finds the tempo, the beats and the bars of heard notes.

mod accents;
mod bars;
mod beats;
mod grid;
mod period;

use tessera_piano::{BEAT, Ms, Tempo, Tick, Timeline};

use super::frames::{FRAME_S, Frame};
use super::notes::Heard;
use grid::Grid;

/// A first note this early is on the beat, and needs none before it.
const EARLY_S: f64 = 0.04;
/// The frames kept on each side of the notes, so that the outermost accents are whole.
const MARGIN: usize = 6;

/// A timeline, and the recording's time of its tick 0: the last beat that no note comes before. There must be a note.
pub fn track(notes: &[Heard], frames: &[Frame]) -> (Timeline, Ms) {
    let (first_s, last_s) = (notes[0].start_s, notes[notes.len() - 1].start_s);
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

/// Beats are followed from the first note to the last only, as they would wander in the silence around them.
fn grid(envelope: &[f32], notes: &[Heard]) -> Grid {
    let end = ((notes[notes.len() - 1].start_s / FRAME_S) as usize + MARGIN).min(envelope.len());
    let start = ((notes[0].start_s / FRAME_S) as usize).saturating_sub(MARGIN).min(end);
    let played = &envelope[start..end];
    let beats = beats::follow(played, period::usual(played, notes));
    Grid::fit(&beats.into_iter().map(|frame| (start + frame) as f64 * f64::from(FRAME_S)).collect::<Vec<_>>())
}
