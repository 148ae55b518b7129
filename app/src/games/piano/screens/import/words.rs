//! What the readers, the transcriber and the arranger say, in the player's language.

use tessera_core::text::excerpt;
use tessera_piano::Pitch;
use tessera_piano_import::arrange::{Depth, Keyboard, Part};
use tessera_piano_import::job::TrackOutline;
use tessera_piano_import::readers::{ImportError, Warning};
use tessera_piano_import::transcribe::NoMusic;

use crate::games::piano::msg;
use crate::games::piano::screens::words::hands;
use crate::kit::text::number;

/// By fifths. A major key with no sharps or flats is at 7, and its minor key three further on.
const FIFTHS: [&str; 18] =
    ["C♭", "G♭", "D♭", "A♭", "E♭", "B♭", "F", "C", "G", "D", "A", "E", "B", "F♯", "C♯", "G♯", "D♯", "A♯"];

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
    use tessera_piano::Hands;
    [None, Some(Hands::Both), Some(Hands::Right), Some(Hands::Left)][part as usize]
        .map_or(msg::music_unused(), hands)
        .into()
}

pub fn key(sharps: i32, is_found: bool) -> String {
    let place = (sharps + 7) as usize;
    let name = msg::music_key_pair(FIFTHS[place], FIFTHS[place + 3]);
    if is_found { msg::music_key_found(&name) } else { name }
}

pub fn track(index: usize, track: &TrackOutline, is_heard: bool) -> String {
    match (is_heard, &*track.name) {
        (true, "Melody") => msg::music_melody().into(),
        (true, "Bass") => msg::music_bass().into(),
        (true, _) => msg::music_harmony().into(),
        (false, "") => msg::music_track(&number(index + 1)),
        (false, name) => name.into(),
    }
}

/// The instrument's General MIDI family, the count of notes and their range.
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
        ImportError::CutShort => msg::music_cut_short(),
        ImportError::BadZip => msg::music_bad_zip(),
        ImportError::NoScoreInZip => msg::music_empty_zip(),
        ImportError::NotText => msg::music_not_text(),
        ImportError::Entities => msg::music_entities(),
        ImportError::NoNotes => msg::music_no_notes(),
        ImportError::OnlyDrums => msg::music_only_drums(),
    };
    plain.into()
}
