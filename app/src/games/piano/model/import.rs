//! Choosing how an imported piece is arranged, while a worker arranges it and a preview plays it.

use std::rc::Rc;

use tessera_piano::Score;
use tessera_piano::record::{Backing, OFFSETS_MS, Song};
use tessera_piano_import::arrange::{Choice, Depth, Keyboard, Part};
use tessera_piano_import::job::Arranged;

use super::editor::files::fits_in_record;
use crate::kit::model::Model;

/// An arrangement with its score, or the reason why there is none in the player's words.
pub type Answer = Result<(Arranged, Rc<Score>), String>;

pub enum Event {
    Opened,
    SetDepth(Depth),
    SetKeyboard(Keyboard),
    SetSharps(i32),
    SetPart {
        track: usize,
        part: Part,
    },
    /// Plays one track alone, or stops doing so.
    ToggleSolo {
        track: usize,
    },
    KeepRecording(bool),
    /// Answers [`Effect::Arrange`].
    Arranged(Choice, Answer),
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Arrange(Choice),
    RememberKeyboard(Keyboard),
    PausePreview,
    /// Shows a score. It plays if it is a solo or if the preview was playing. Without a score the preview is empty.
    Preview {
        score: Option<Rc<Score>>,
        is_solo: bool,
    },
}

pub struct ArrangementForm {
    pub choice: Choice,
    pub solo_track: Option<usize>,
    pub keeps_recording: bool,
    /// The latest arrangement stays on screen until that of a newer choice arrives.
    latest: Option<(Choice, Answer)>,
    /// The worker gets one job at a time, so that it skips the choices that the player has already left.
    is_worker_busy: bool,
    is_solo_due: bool,
}

impl Model for ArrangementForm {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        let choice_before = self.choice.clone();
        match event {
            Event::Opened => {}
            Event::SetDepth(depth) => self.choice.depth = depth,
            Event::SetSharps(sharps) => self.choice.sharps = sharps,
            Event::SetPart { track, part } => self.choice.parts[track] = part,
            Event::SetKeyboard(keyboard) => {
                self.choice.keyboard = keyboard;
                effects.push(Effect::RememberKeyboard(keyboard));
            }
            Event::KeepRecording(keeps) => self.keeps_recording = keeps,
            Event::ToggleSolo { track } => {
                self.set_solo((self.solo_track != Some(track)).then_some(track), &mut effects)
            }
            Event::Arranged(choice, answer) => self.receive(choice, answer, &mut effects),
        }
        if self.choice != choice_before && self.solo_track.is_some() {
            self.set_solo(None, &mut effects);
        }
        if let Some(choice) = self.next_job().filter(|_| !self.is_worker_busy) {
            self.is_worker_busy = true;
            effects.push(Effect::Arrange(choice));
        }
        effects
    }
}

impl ArrangementForm {
    pub fn new(suggested: Choice) -> Self {
        Self {
            choice: suggested,
            solo_track: None,
            keeps_recording: true,
            latest: None,
            is_worker_busy: false,
            is_solo_due: false,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.latest.as_ref().map(|(_, answer)| answer)
    }

    fn set_solo(&mut self, track: Option<usize>, effects: &mut Vec<Effect>) {
        self.solo_track = track;
        self.is_solo_due = track.is_some();
        effects.push(Effect::PausePreview);
        if track.is_none() {
            effects.push(Effect::Preview { score: self.answer().and_then(score_of), is_solo: false });
        }
    }

    /// The choice that gives the solo track with all its notes, while that has yet to be arranged.
    fn solo_job(&self) -> Option<Choice> {
        let solo = self.solo_track.filter(|_| self.is_solo_due)?;
        let parts = (0..self.choice.parts.len()).map(|track| if track == solo { Part::Both } else { Part::Off });
        Some(Choice { parts: parts.collect(), depth: Depth::Full, keyboard: Keyboard::Keys88, ..self.choice })
    }

    fn next_job(&self) -> Option<Choice> {
        let is_up_to_date = self.latest.as_ref().is_some_and(|(choice, _)| *choice == self.choice);
        if is_up_to_date { self.solo_job() } else { Some(self.choice.clone()) }
    }

    fn receive(&mut self, choice: Choice, answer: Answer, effects: &mut Vec<Effect>) {
        self.is_worker_busy = false;
        let is_solo = self.solo_job().as_ref() == Some(&choice);
        if is_solo || choice == self.choice && self.solo_track.is_none() {
            self.is_solo_due = false;
            effects.push(Effect::Preview { score: score_of(&answer), is_solo });
        }
        if choice == self.choice {
            self.latest = Some((choice, answer));
        }
    }
}

fn score_of(answer: &Answer) -> Option<Rc<Score>> {
    answer.as_ref().ok().map(|(_, score)| score.clone())
}

/// The song that an arrangement becomes, backed by the recording with this id. It is `None` if it is too large.
pub fn song_to_open(Arranged { text, offset_ms, .. }: Arranged, recording_id: Option<String>) -> Option<Song> {
    let mut song = Song::new(&text);
    if let (Some(id), Some(offset_ms)) = (recording_id, offset_ms) {
        song.links.recording = Some(Backing { id, offset_ms: offset_ms.clamp(*OFFSETS_MS.start(), *OFFSETS_MS.end()) });
    }
    fits_in_record(&text).then_some(song)
}

#[cfg(test)]
mod tests {
    use super::super::testing::song;
    use super::*;

    fn arranged(text: &str) -> Arranged {
        Arranged { text: text.into(), offset_ms: Some(i32::MAX), left_out: 0 }
    }

    fn score(text: &str) -> Rc<Score> {
        song("draft", text).score
    }

    fn answer(form: &mut ArrangementForm, choice: Choice, text: &str) -> Vec<Effect> {
        form.update(Event::Arranged(choice, Ok((arranged(text), score(text)))))
    }

    fn preview(text: &str, is_solo: bool) -> Effect {
        Effect::Preview { score: Some(score(text)), is_solo }
    }

    fn job(mut effects: Vec<Effect>) -> Choice {
        let Some(Effect::Arrange(choice)) = effects.pop() else { panic!("the worker was not asked") };
        choice
    }

    fn opened() -> ArrangementForm {
        let parts = vec![Part::Right, Part::Left];
        let mut form =
            ArrangementForm::new(Choice { parts, depth: Depth::Normal, keyboard: Keyboard::Phone, sharps: 0 });
        let choice = job(form.update(Event::Opened));
        assert_eq!(answer(&mut form, choice, "1=C\n1"), [preview("1=C\n1", false)]);
        form
    }

    #[test]
    fn a_stale_arrangement_is_dropped_and_only_the_latest_choice_is_asked_for() {
        let mut form = opened();
        let stale = job(form.update(Event::SetDepth(Depth::Easy)));
        assert_eq!(form.update(Event::SetSharps(1)), []);
        assert_eq!(form.update(Event::SetKeyboard(Keyboard::Keys25)), [Effect::RememberKeyboard(Keyboard::Keys25)]);
        let latest = form.choice.clone();
        assert_eq!(answer(&mut form, stale, "1=C\n2"), [Effect::Arrange(latest)]);
        assert_eq!(form.answer().and_then(score_of), Some(score("1=C\n1")));
    }

    #[test]
    fn a_solo_plays_one_whole_track_until_the_choice_changes() {
        let mut form = opened();
        let solo = job(form.update(Event::ToggleSolo { track: 1 }));
        assert_eq!((&solo.parts[..], solo.depth), (&[Part::Off, Part::Both][..], Depth::Full));
        assert_eq!(answer(&mut form, solo, "1=C\n5"), [preview("1=C\n5", true)]);
        assert_eq!(form.answer().and_then(score_of), Some(score("1=C\n1")));
        assert_eq!(form.update(Event::SetDepth(Depth::Easy))[0], Effect::PausePreview);
        assert_eq!(form.solo_track, None);
    }

    #[test]
    fn a_solo_that_is_switched_off_before_it_arrives_never_plays() {
        let mut form = opened();
        let solo = job(form.update(Event::ToggleSolo { track: 0 }));
        assert_eq!(form.update(Event::ToggleSolo { track: 0 }), [Effect::PausePreview, preview("1=C\n1", false)]);
        assert_eq!(answer(&mut form, solo, "1=C\n5"), []);
    }

    #[test]
    fn a_failure_empties_the_preview_and_is_not_asked_for_again() {
        let mut form = opened();
        let choice = job(form.update(Event::SetPart { track: 0, part: Part::Off }));
        let effects = form.update(Event::Arranged(choice, Err("no track".into())));
        assert_eq!(effects, [Effect::Preview { score: None, is_solo: false }]);
        assert!(form.answer().unwrap().is_err());
    }

    #[test]
    fn the_song_keeps_its_recording_at_an_offset_that_can_be_stored() {
        let song = song_to_open(arranged("1=C\n1"), Some("id".into())).unwrap();
        assert_eq!(Song::decode(&song.encode()).unwrap().links.recording.unwrap().offset_ms, 900_000);
        assert_eq!(song_to_open(arranged("1=C\n1"), None).unwrap().links.recording, None);
        assert_eq!(song_to_open(arranged(&"1".repeat(8 << 20)), None), None);
    }
}
