//! A chart lists what a score asks of the player, in milliseconds. It is all that judging needs.

use std::ops::{Range, RangeInclusive};

use tessera_core::digest::digest;

use super::pitch::Pitch;
use super::score::{Hand, Hands, Note, Score};
use super::time::{BEAT, Ms, STEP, Tick};

pub const TEMPOS: RangeInclusive<u8> = 50..=100;
/// No finger can strike one key again sooner than this. A note that repeats sooner, or that the other hand plays too,
/// is played automatically.
const QUICKEST_REPEAT_MS: Ms = 30;
const SHORTEST_HOLD_MS: Ms = 300;
/// A long note may be released a third of its length early, but by no more than this.
const EARLY_RELEASE_MS: Ms = 250;
/// A boss's phrase ends at a bar line once it has the first number of notes, and anywhere once it has the second.
const PHRASE_CUES: RangeInclusive<usize> = 3..=8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub hands: Hands,
    /// The tempo is a percentage of the written one, within [`TEMPOS`].
    pub tempo: u8,
    /// Only these bars are played. `None` stands for the whole score.
    pub bars: Option<Range<u32>>,
    pub no_fail: bool,
}

impl Setup {
    pub fn new(hands: Hands) -> Self {
        Self { hands, tempo: 100, bars: None, no_fail: false }
    }
}

/// A cue is a note that the player must play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub note: Note,
    pub at: Ms,
    pub end: Ms,
    pub bar: u32,
    pub phrase: Option<usize>,
}

impl Cue {
    /// Returns the time until which the key must stay down, or `None` if the note is too short to be held.
    pub fn held_until(&self) -> Option<Ms> {
        let length = self.end - self.at;
        (self.note.length > 2 * STEP && length >= SHORTEST_HOLD_MS).then(|| self.end - EARLY_RELEASE_MS.min(length / 3))
    }
}

/// A phrase is the run of cues that decides one exchange of blows with a boss.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub cues: Range<usize>,
    pub fight: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fight {
    pub span: Range<Ms>,
    pub phrases: Range<usize>,
}

#[derive(Debug)]
pub struct Chart {
    pub setup: Setup,
    pub ticks: Range<Tick>,
    pub span: Range<Ms>,
    pub cues: Vec<Cue>,
    /// These notes are played automatically.
    pub others: Vec<Note>,
    pub phrases: Vec<Phrase>,
    pub fights: Vec<Fight>,
    /// This holds the indices of each pitch's cues, in order.
    by_pitch: Vec<Vec<usize>>,
}

/// Returns a copy of the score in which the left hand plays a low tonic at each obstacle that has no bass note.
pub fn with_bass_for_hazards(score: &Score) -> Score {
    let has_bass = |at: Tick| {
        let from = score.notes.partition_point(|note| note.start < at);
        score.notes[from..].iter().take_while(|note| note.start == at).any(|note| note.hand == Hand::Left)
    };
    let tonic = Pitch::nearest(48 + score.key.number(0) % 12);
    let without_bass = score.hazards.iter().filter(|hazard| !has_bass(hazard.0));
    let mut played = score.clone();
    played.notes.extend(without_bass.map(|&(at, _)| score.note(at, BEAT, tonic, Hand::Left)));
    played.normalise();
    played
}

impl Chart {
    pub fn new(score: &Score, setup: Setup) -> Self {
        let score = with_bass_for_hazards(score);
        let bar_start = |bar| score.timeline.bar_start(bar).min(score.length);
        let ticks = setup.bars.as_ref().map_or(0..score.length, |bars| bar_start(bars.start)..bar_start(bars.end));
        let tempo = setup.tempo;
        let by_pitch = vec![Vec::new(); Pitch::COUNT];
        let ms = |at: Tick| score.timeline.ms(at.clamp(ticks.start, ticks.end.max(ticks.start)), tempo);
        let span = ms(ticks.start)..ms(ticks.end);
        let mut chart = Self {
            setup,
            ticks: ticks.clone(),
            span,
            cues: Vec::new(),
            others: Vec::new(),
            phrases: Vec::new(),
            fights: Vec::new(),
            by_pitch,
        };
        for &note in score.notes.iter().filter(|note| ticks.contains(&note.start)) {
            let bar = score.timeline.bar_at(note.start);
            chart.add(Cue { note, at: ms(note.start), end: ms(note.end()), bar, phrase: None });
        }
        for boss in &score.bosses {
            chart.add_fight(ms(boss.start)..ms(boss.end));
        }
        chart
    }

    fn add(&mut self, cue: Cue) {
        let same_pitch = &mut self.by_pitch[cue.note.pitch.index()];
        let before = same_pitch.last().map(|&index| &mut self.cues[index]);
        let is_too_soon = before.as_ref().is_some_and(|before| cue.at - before.at < QUICKEST_REPEAT_MS);
        if is_too_soon || !self.setup.hands.has(cue.note.hand) {
            self.others.push(cue.note);
            return;
        }
        // One hand must let go of a key for the other to strike it.
        if let Some(before) = before {
            before.end = before.end.min(cue.at);
        }
        same_pitch.push(self.cues.len());
        self.cues.push(cue);
    }

    fn add_fight(&mut self, span: Range<Ms>) {
        let first = self.phrases.len();
        let fight = self.fights.len();
        for index in self.cues_in(span.clone()) {
            let cue = self.cues[index];
            let continues_phrase = |phrase: &&mut Phrase| {
                let last = self.cues[index - 1];
                let count = phrase.cues.len();
                count < *PHRASE_CUES.start() || last.at == cue.at || last.bar == cue.bar && count < *PHRASE_CUES.end()
            };
            match self.phrases[first..].last_mut().filter(continues_phrase) {
                Some(phrase) => phrase.cues.end += 1,
                None => self.phrases.push(Phrase { cues: index..index + 1, fight }),
            }
            self.cues[index].phrase = Some(self.phrases.len() - 1);
        }
        if self.phrases.len() > first {
            self.fights.push(Fight { span, phrases: first..self.phrases.len() });
        }
    }

    /// Returns the indices of the cues that start within a span of time.
    pub fn cues_in(&self, span: Range<Ms>) -> Range<usize> {
        self.cues.partition_point(|cue| cue.at < span.start)..self.cues.partition_point(|cue| cue.at < span.end)
    }

    /// Returns the indices of the cues of one pitch that start no further than `reach` from a time.
    pub fn cues_near(&self, pitch: Pitch, at: Ms, reach: Ms) -> impl Iterator<Item = usize> {
        let same_pitch = &self.by_pitch[pitch.index()];
        let first = same_pitch.partition_point(|&index| self.cues[index].at < at - reach);
        same_pitch[first..].iter().copied().take_while(move |&index| self.cues[index].at <= at + reach)
    }

    pub fn cue_of(&self, note: &Note) -> Option<usize> {
        let place = |note: &Note| (note.start, note.hand, note.pitch);
        self.cues.binary_search_by_key(&place(note), |cue| place(&cue.note)).ok()
    }

    /// Returns the name of the chart's leaderboard. Scores that ask for the same playing share one, whatever their
    /// titles.
    pub fn board(&self) -> String {
        let numbers = |cue: &Cue| {
            [cue.at, cue.held_until().unwrap_or(0), cue.note.pitch.number(), cue.phrase.map_or(-1, |it| it as i32)]
        };
        let bytes: Vec<u8> = self.cues.iter().flat_map(numbers).flat_map(i32::to_le_bytes).collect();
        format!("{}-{:016x}", self.setup.hands.id(), digest(&[&bytes]))
    }
}
