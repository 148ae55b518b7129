//! Puts what the readers, the transcriber and the arranger report into the player's language.

use tessera_core::text::excerpt;
use tessera_piano::{Hands, Pitch, Score};
use tessera_piano_import::arrange::{Depth, Keyboard, Part};
use tessera_piano_import::job::{Arranged, TrackOutline};
use tessera_piano_import::readers::{ImportError, Warning};
use tessera_piano_import::transcribe::NoMusic;

use crate::games::piano::msg;
use crate::games::piano::screens::wording::{difficulty, duration, hands};
use crate::kit::text::number;

/// The circle of fifths. The major key with no sharps or flats is at 7, and each minor key is three after its major.
const FIFTHS: [&str; 18] =
    ["C♭", "G♭", "D♭", "A♭", "E♭", "B♭", "F", "C", "G", "D", "A", "E", "B", "F♯", "C♯", "G♯", "D♯", "A♯"];

pub fn summary(arranged: &Arranged, score: &Score) -> String {
    let mut facts =
        vec![difficulty(score.difficulty()).into(), duration(score), msg::music_notes(&number(score.notes.len()))];
    if arranged.left_out > 0 {
        facts.push(msg::music_left_out(&number(arranged.left_out)));
    }
    facts.join(" · ")
}

pub fn depth(depth: Depth) -> String {
    [msg::piano_easy, msg::music_normal, msg::music_full][depth as usize]().into()
}

pub fn keyboard(keyboard: Keyboard) -> String {
    match keyboard {
        Keyboard::Phone => msg::music_screen().into(),
        Keyboard::Computer => msg::music_computer().into(),
        Keyboard::Keys25 => msg::music_midi_keys("25"),
        Keyboard::Keys49 => msg::music_midi_keys("49"),
        Keyboard::Keys61 => msg::music_midi_keys("61"),
        Keyboard::Keys88 => msg::music_midi_keys("88"),
    }
}

pub fn part(part: Part) -> String {
    match part {
        Part::Off => msg::music_unused().into(),
        Part::Both => hands(Hands::Both).into(),
        Part::Right => hands(Hands::Right).into(),
        Part::Left => hands(Hands::Left).into(),
    }
}

pub fn key(sharps: i32, is_detected: bool) -> String {
    let place = (sharps + 7) as usize;
    let name = msg::music_key_pair(FIFTHS[place], FIFTHS[place + 3]);
    if is_detected { msg::music_key_found(&name) } else { name }
}

pub fn track(index: usize, track: &TrackOutline, is_transcribed: bool) -> String {
    match (is_transcribed, &*track.name) {
        (true, "Melody") => msg::music_melody().into(),
        (true, "Bass") => msg::music_bass().into(),
        (true, _) => msg::music_harmony().into(),
        (false, "") => msg::music_track(&number(index + 1)),
        (false, name) => name.into(),
    }
}

/// Names the instrument's General MIDI family, the count of notes and their range.
pub fn track_facts(track: &TrackOutline) -> String {
    let family = track.program.and_then(|it| msg::music_families().split(", ").nth(usize::from(it / 8)));
    let name = |pitch: Pitch| format!("{}{}", pitch.white_key().name(pitch), pitch.white_key().octave());
    let facts = [msg::music_notes(&number(track.notes)), track.range.map(Pitch::nearest).map(name).join("–")];
    family.map(String::from).into_iter().chain(facts).collect::<Vec<_>>().join(" · ")
}

pub fn no_music(cause: NoMusic) -> &'static str {
    match cause {
        NoMusic::Silence => msg::music_silence(),
        NoMusic::Noise => msg::music_noise(),
        NoMusic::TooShort => msg::music_too_short(),
        NoMusic::TooLong => msg::sound_too_long(),
    }
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::CutShort { track } => msg::music_track_cut(&number(track)),
        Warning::Damaged { track, byte } => msg::music_track_damaged(&number(track), &number(byte)),
        Warning::MissingTracks { found, stated } => msg::music_tracks_missing(&number(found), &number(stated)),
        Warning::StrayMessages { count } => msg::music_strays(&number(count)),
        Warning::Drums { count } => msg::music_drums(&number(count)),
        Warning::Unreleased { count } => msg::music_unreleased(&number(count)),
        Warning::Microtones => msg::music_microtones().into(),
        Warning::BadNotes { count, bar } => msg::music_bad_notes(&number(count), &number(bar)),
        Warning::OddTiming => msg::music_odd_timing().into(),
        Warning::LostJump { bar } => msg::music_lost_jump(&number(bar)),
        Warning::UnclearOrder { bar } => msg::music_unclear_order(&number(bar)),
        Warning::SkippedBar { bar } => msg::music_skipped_bar(&number(bar)),
        Warning::SilentNotes { count, bar } => msg::music_silent_notes(&number(count), &number(bar)),
        Warning::Ornaments { count, bar } => msg::music_ornaments(&number(count), &number(bar)),
        Warning::ChordSymbols => msg::music_chord_symbols().into(),
        Warning::UnplayedSwing { bar } => msg::music_unplayed_swing(&number(bar)),
        Warning::Pedal => msg::music_pedal().into(),
        Warning::OtherScores { count } => msg::music_other_scores(&number(count)),
    }
}

pub fn refusal(error: &ImportError) -> String {
    let plain = match error {
        ImportError::BadMidi { byte } => return msg::music_bad_midi(&number(byte)),
        ImportError::BadXml { line } => return msg::music_bad_xml(&number(line)),
        ImportError::TooComplex { line } => return msg::music_too_complex(&number(line)),
        ImportError::NotMusicXml { root } => return msg::music_other_xml(&excerpt(root)),
        ImportError::Unsupported => msg::music_unsupported(),
        ImportError::TooLarge => msg::music_file_too_large(),
        ImportError::TooLong => msg::music_too_long(),
        ImportError::TooManyParts => msg::music_too_many_parts(),
        ImportError::TooManyJumps => msg::music_too_many_jumps(),
        ImportError::CutShort => msg::music_cut_short(),
        ImportError::BadZip => msg::music_bad_zip(),
        ImportError::NoScoreInZip => msg::music_empty_zip(),
        ImportError::NotText => msg::music_not_text(),
        ImportError::Entities => msg::music_entities(),
        ImportError::NoNotes => msg::music_no_notes(),
        ImportError::OnlyDrums => msg::music_only_drums(),
        ImportError::OnlySilentNotes => msg::music_only_silent_notes(),
    };
    plain.into()
}
