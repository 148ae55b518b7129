//! This module finds the tracks that hold the melody and the bass.

use tessera_piano::Hand;

use super::choice::Part;
use super::tones::sorted;
use super::track_profile::TrackProfile;
use crate::piece::{Piece, Track};

const MELODY_NAMES: &str = "melody melodie melodia lead vocal vocals voice vox solo soprano tune theme 旋律 主旋律";
const BACKING_NAMES: &str = "chord chords pad accomp accompaniment harmony rhythm echo backing alto tenor 伴奏";
const BASS_NAMES: &str = "bass basso bajo basse contrabass cello violoncello tuba continuo 低音 贝斯";
const HAND_NAMES: [&str; 2] = ["right rh rechts 右手", "left lh links 左手"];
/// An ensemble of up to this many tracks keeps its inner voices.
const SMALL_ENSEMBLE_TRACKS: usize = 4;
/// At most this many tracks are tried as substitutes for the melody while it rests.
const MAX_MELODY_SUBSTITUTES: usize = 8;

struct Candidate<'a> {
    index: usize,
    track: &'a Track,
    profile: TrackProfile,
    /// This says how much the track plays, as a share of the track that plays most.
    coverage: f32,
}

impl Candidate<'_> {
    fn is_named(&self, names: &str) -> bool {
        let mut words = self.track.name.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| names.split(' ').any(|name| name.eq_ignore_ascii_case(word)))
    }

    fn hand(&self) -> Option<Hand> {
        self.track.hand.or_else(|| Hand::BOTH.into_iter().find(|&hand| self.is_named(HAND_NAMES[hand as usize])))
    }

    /// Only keyboards and harps share single notes between the hands.
    fn is_one_line(&self) -> bool {
        let is_keyboard = matches!(self.track.program, None | Some(..24 | 46));
        self.profile.is_one_line() || !is_keyboard && self.profile.monophony >= 0.8
    }

    fn is_bass(&self) -> bool {
        self.is_named(BASS_NAMES) || matches!(self.track.program, Some(32..=39 | 43 | 58))
    }

    /// Tells whether the track is General MIDI's timpani, percussion or sound effects.
    fn is_percussion(&self) -> bool {
        matches!(self.track.program, Some(47 | 115..)) || self.is_named("drum drums percussion")
    }

    fn melody_rating(&self) -> f32 {
        let profile = &self.profile;
        let by_program = match self.track.program {
            Some(40 | 52..=54 | 56 | 64..=87) => 0.4,
            Some(48..=51 | 88..=103) => -0.4,
            _ => 0.0,
        };
        let by_hand = self.hand().map_or(0.0, |hand| [0.7, -3.0][hand as usize]);
        let by_name = 3.0 * f32::from(self.is_named(MELODY_NAMES)) - f32::from(self.is_named(BACKING_NAMES));
        let by_height = (profile.top.min(76.0) - 76.0) / 8.0 - (profile.top - 86.0).max(0.0) / 8.0;
        let by_line = 0.8 * profile.monophony + profile.steps + 0.6 * profile.variety.min(2.8) + profile.force / 127.0;
        let unfit = 2.0 * f32::from(self.is_bass()) + 5.0 * f32::from(self.is_percussion());
        by_program + by_hand + by_name + by_height + by_line + 2.5 * self.coverage.min(0.8) - unfit
    }

    fn bass_rating(&self) -> f32 {
        let by_hand = self.hand().map_or(0.0, |hand| [-3.0, 2.0][hand as usize]);
        let by_height = (48.0 - self.profile.bottom.max(36.0)) / 6.0;
        let by_kind = 1.5 * f32::from(self.is_bass()) - 5.0 * f32::from(self.is_percussion());
        by_hand + by_height + by_kind + 0.5 * self.profile.monophony + 3.0 * self.coverage
    }
}

/// Returns the tracks with the likeliest melody first.
fn candidates(piece: &Piece) -> Vec<Candidate<'_>> {
    let profile = |track: &Track| TrackProfile::new(&sorted(&track.tones, &piece.timeline), &piece.timeline);
    let profiles: Vec<TrackProfile> = piece.tracks.iter().map(profile).collect();
    let most = profiles.iter().map(|profile| profile.stretches.len()).max().unwrap_or(0).max(1) as f32;
    let candidate = |(index, (track, profile)): (usize, (_, TrackProfile))| {
        let candidate = Candidate { index, track, coverage: profile.stretches.len() as f32 / most, profile };
        (candidate.melody_rating(), candidate)
    };
    let mut ranked: Vec<_> = piece.tracks.iter().zip(profiles).enumerate().map(candidate).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|ranked| ranked.1).collect()
}

fn part_of(hand: Hand) -> Part {
    [Part::Right, Part::Left][hand as usize]
}

fn find_bass<'a>(melody: &Candidate, others: &'a [Candidate]) -> Option<&'a Candidate<'a>> {
    let is_below = |it: &&Candidate| {
        it.hand() == Some(Hand::Left) || it.profile.bottom < melody.profile.top - 4.0 && it.bass_rating() > -1.5
    };
    others.iter().filter(is_below).max_by(|a, b| a.bass_rating().total_cmp(&b.bass_rating()))
}

/// Returns the indices of the tracks that have a tune while the melody's own track is silent.
fn melody_substitutes(melody: &Candidate, others: &[Candidate]) -> Vec<usize> {
    let mut taken = melody.profile.stretches.clone();
    let mut found = Vec::new();
    for other in others.iter().take(MAX_MELODY_SUBSTITUTES) {
        let own = &other.profile.stretches;
        let shared = own.iter().filter(|stretch| taken.binary_search(stretch).is_ok()).count();
        if shared <= own.len() / 4 && other.profile.top >= 58.0 && !other.is_bass() && !other.is_percussion() {
            taken.extend(own);
            taken.sort_unstable();
            found.push(other.index);
        }
    }
    found
}

pub fn suggest(piece: &Piece) -> Vec<Part> {
    let ranked = candidates(piece);
    let mut parts = vec![Part::Off; piece.tracks.len()];
    let Some((melody, others)) = ranked.split_first() else { return parts };
    let bass = find_bass(melody, others);
    for index in melody_substitutes(melody, others) {
        parts[index] = Part::Right;
    }
    if let Some(bass) = bass {
        let is_inner = |it: &&Candidate| {
            let is_between = it.profile.top < melody.profile.top - 2.0 && it.profile.bottom > bass.profile.bottom + 2.0;
            is_between && !it.is_percussion() && (it.is_one_line() || it.hand().is_some())
        };
        for inner in others.iter().filter(is_inner).filter(|_| ranked.len() <= SMALL_ENSEMBLE_TRACKS) {
            let is_high = 2.0 * inner.profile.middle() > melody.profile.top + bass.profile.bottom + 2.0;
            parts[inner.index] = part_of(inner.hand().unwrap_or(if is_high { Hand::Right } else { Hand::Left }));
        }
        parts[bass.index] = Part::Left;
    }
    let has_bass_too = bass.is_none_or(|bass| bass.coverage < 0.5 && bass.hand().is_none());
    let is_split = has_bass_too && melody.hand().is_none() && !melody.is_one_line();
    parts[melody.index] = if is_split { Part::Both } else { Part::Right };
    parts
}

/// Returns a part for every track, with no track switched off.
pub fn for_every_track(piece: &Piece) -> Vec<Part> {
    let mut parts = suggest(piece);
    for it in candidates(piece) {
        parts[it.index] = match (it.hand(), parts[it.index]) {
            (Some(hand), _) => part_of(hand),
            (None, Part::Off) if it.profile.needs_two_hands() => Part::Both,
            (None, Part::Off) if it.profile.middle() < 60.0 => Part::Left,
            (None, Part::Off) => Part::Right,
            (None, suggested) => suggested,
        };
    }
    parts
}
