//! `tessera-engine piano`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;
use tessera_engine::piano::{Hand, Ms, Note, Score, notation};

use crate::{about, read};

#[derive(Subcommand)]
pub enum Command {
    /// Read a score, and print its title and notes as JSON
    Import { file: PathBuf },
}

#[derive(Serialize)]
struct Listing<'a> {
    title: &'a str,
    notes: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    start_ms: Ms,
    duration_ms: Ms,
    pitch: i32,
    hand: Hand,
}

fn legacy(label: &str, bytes: &[u8]) -> Option<String> {
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes())?;
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

fn load(path: &Path) -> Result<Score, String> {
    let text = notation::decode(&read(path, notation::MAX_FILE_BYTES)?, legacy).map_err(about(path))?;
    notation::read(&text).map_err(about(path))
}

pub fn run(Command::Import { file }: Command) -> Result<(), String> {
    let score = load(&file)?;
    let listed = |note: &Note| {
        let [start_ms, end_ms] = [note.start, note.end()].map(|at| score.timeline.ms(at, 100));
        Listed { start_ms, duration_ms: end_ms - start_ms, pitch: note.pitch.number(), hand: note.hand }
    };
    let listing = Listing { title: &score.title, notes: score.notes.iter().map(listed).collect() };
    let json = serde_json::to_string(&listing).map_err(about(&file))?;
    // A reader that has seen enough, as `head` has, is no error.
    let written = writeln!(std::io::stdout(), "{json}");
    written
        .or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error.to_string()) })
}
