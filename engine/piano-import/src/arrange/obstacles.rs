//! This module marks the obstacles of an arrangement.

use tessera_piano::{Hand, Hazard, Ms, Note, STEP, Score, Tick, terrain};

/// Each kind of obstacle returns after this many bars, if the bass has a note for it.
const LONGEST_ABSENCE: u32 = 3;
/// The obstacles of a melody without a bass are at least this far apart.
const GAP_WITHOUT_BASS_MS: Ms = 3000;

/// Returns the obstacle marks for a score that has none yet.
pub fn hazards(score: &Score) -> Vec<(Tick, Hazard)> {
    if score.has(Hand::Left) { for_variety(score) } else { for_melody(score) }
}

/// Every bass note is already an obstacle, whose kind depends on its length and direction. An even bass would always
/// give the same kind, so these marks bring in the others.
fn for_variety(score: &Score) -> Vec<(Tick, Hazard)> {
    let mut marks = Vec::new();
    let mut due = [1, 2, LONGEST_ABSENCE];
    for (note, usual) in terrain::hazards(score) {
        let bar = score.timeline.bar_at(note.start);
        let can_be = |kind: &Hazard| due[*kind as usize] <= bar && (*kind != Hazard::Volley || note.length >= STEP);
        let missed = Hazard::ALL.into_iter().filter(can_be).min_by_key(|&kind| due[kind as usize]);
        let kind = missed.filter(|_| score.timeline.within_bar(note.start) == 0).unwrap_or(usual);
        due[kind as usize] = bar + LONGEST_ABSENCE + 1;
        if kind != usual {
            marks.push((note.start, kind));
        }
    }
    marks
}

/// The left hand plays the low tonic for these obstacles, so they go where a bar starts on a note that harmonises with
/// it.
fn for_melody(score: &Score) -> Vec<(Tick, Hazard)> {
    let suits_tonic =
        |note: &&Note| matches!((note.pitch.number() - score.key.number(0)).rem_euclid(12), 0 | 4 | 7 | 9);
    let mut free_from = GAP_WITHOUT_BASS_MS / 2;
    let mut marks = Vec::new();
    for note in score.notes.iter().filter(suits_tonic) {
        let ms = score.timeline.ms(note.start, 100);
        if ms >= free_from && score.timeline.within_bar(note.start) == 0 {
            marks.push((note.start, Hazard::ALL[marks.len() % Hazard::ALL.len()]));
            free_from = ms.saturating_add(GAP_WITHOUT_BASS_MS);
        }
    }
    marks
}
