//! `tessera-engine piano`.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;
use tessera_engine::piano::{Hand, Ms, Note, Pitch, Score, Tick, Timeline, notation};
use tessera_piano_import::job::{HEAD_BYTES, Source};
use tessera_piano_import::{Piece, arrange, readers, wav};

use crate::error_in;

#[derive(Subcommand)]
pub enum Command {
    /// Read a score (text, MIDI or MusicXML) or a WAV recording, and print its title and notes as JSON
    Import { file: PathBuf },
}

#[derive(Serialize)]
struct Listing {
    title: String,
    /// For a recording, this is the tempo found at its start, in quarter notes a minute.
    #[serde(skip_serializing_if = "Option::is_none")]
    tempo: Option<f64>,
    notes: Vec<ListedNote>,
}

#[derive(Serialize)]
struct ListedNote {
    start_ms: Ms,
    duration_ms: Ms,
    pitch: i32,
    hand: Hand,
}

impl ListedNote {
    fn new(timeline: &Timeline, span: [Tick; 2], pitch: Pitch, hand: Hand) -> Self {
        let [start_ms, end_ms] = span.map(|at| timeline.ms(at, 100));
        Self { start_ms, duration_ms: end_ms - start_ms, pitch: pitch.number(), hand }
    }
}

fn list_score(score: Score) -> Listing {
    let listed = |note: &Note| ListedNote::new(&score.timeline, [note.start, note.end()], note.pitch, note.hand);
    Listing { notes: score.notes.iter().map(listed).collect(), title: score.title, tempo: None }
}

fn list_piece(piece: Piece) -> Listing {
    let mut notes = Vec::new();
    for (track, hands) in piece.tracks.iter().zip(arrange::hands(&piece)) {
        for (tone, hand) in track.tones.iter().zip(hands) {
            // A recording's notes are given in its own time, and its right hand has only the melody.
            let hand = if piece.origin_ms.is_some() { track.hand.unwrap_or(Hand::Left) } else { hand };
            let listed = ListedNote::new(&piece.timeline, [tone.start, tone.end()], tone.pitch, hand);
            notes.push(ListedNote { start_ms: (listed.start_ms + piece.origin_ms.unwrap_or(0)).max(0), ..listed });
        }
    }
    let tempo = piece.origin_ms.map(|_| (6e8 / f64::from(piece.timeline.tempo_at(0).micros())).round() / 10.0);
    Listing { title: piece.title, tempo, notes }
}

fn warn(path: &Path, warning: impl Display) {
    eprintln!("warning: {}", error_in(path)(warning));
}

/// `head` is what has been read from the file already.
fn load_recording(path: &Path, head: &[u8], file: File) -> Result<Listing, String> {
    let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
    let (piece, warning) = wav::transcribe(BufReader::new(head.chain(file)), size).map_err(error_in(path))?;
    if let Some(warning) = warning {
        warn(path, warning);
    }
    let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(list_piece(Piece { title, ..piece }))
}

/// The file is opened only once, because it may be a pipe.
fn load(path: &Path) -> Result<Listing, String> {
    let file = File::open(path).map_err(error_in(path))?;
    let mut bytes = Vec::new();
    (&file).take(HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(error_in(path))?;
    if wav::is_wav(&bytes) {
        return load_recording(path, &bytes, file);
    } else if let Some(format) = wav::other_format(&bytes) {
        return Err(error_in(path)(format!("{format} is not supported; convert the recording to WAV, or use the app")));
    }
    let source = Source::of(&path.to_string_lossy(), &bytes);
    // A file that is over the limit is read only far enough for its reader to refuse it.
    let max_bytes = notation::MAX_FILE_BYTES.max(readers::MAX_FILE_BYTES);
    file.take(max_bytes as u64).read_to_end(&mut bytes).map_err(error_in(path))?;
    if source == Source::Score {
        let piece = readers::read(&bytes).map_err(error_in(path))?;
        for warning in &piece.warnings {
            warn(path, warning);
        }
        return Ok(list_piece(piece));
    }
    let text = notation::text_of_file(&bytes).map_err(error_in(path))?;
    notation::read(&text).map(list_score).map_err(error_in(path))
}

pub fn run(Command::Import { file }: Command) -> Result<(), String> {
    let mut listing = load(&file)?;
    listing.notes.sort_by_key(|note| (note.start_ms, note.pitch, note.hand));
    let json = serde_json::to_string(&listing).map_err(error_in(&file))?;
    // It is not an error if the reader closes the pipe early, as `head` does.
    match writeln!(std::io::stdout(), "{}", tessera_engine::text::safe_line(&json)) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}
