//! The `tessera-engine` command: the engine's rules and formats, on files.

mod blocks;
mod gomoku;
mod life;
mod output;
mod piano;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tessera_engine::KINDS;
use tessera_engine::record::export;
use tessera_engine::text::{excerpt, safe_line};

const WRONG_USAGE: u8 = 2;

#[derive(Parser)]
#[command(name = "tessera-engine", version, about = "Tessera's rules and formats, on files")]
struct Cli {
    #[command(subcommand)]
    area: Area,
}

#[derive(Subcommand)]
enum Area {
    /// Work with the app's export files
    #[command(subcommand)]
    Export(ExportCommand),
    /// Make and check Blocks replays
    #[command(subcommand)]
    Blocks(blocks::Command),
    /// Play Gomoku as a Gomocup engine, and convert games
    #[command(subcommand)]
    Gomoku(gomoku::Command),
    /// Work with Life patterns
    #[command(subcommand)]
    Life(life::Command),
    /// Read Piano Runner's scores
    #[command(subcommand)]
    Piano(piano::Command),
}

#[derive(Subcommand)]
enum ExportCommand {
    /// Check an export as an import would, and print each record's kind, name and visibility
    List { file: PathBuf },
}

/// Puts a file's name before the cause of an error.
fn error_in<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |cause| format!("{}: {}", excerpt(&path.to_string_lossy()), safe_line(&cause.to_string()))
}

/// Reads a file, up to one byte past the limit. That is enough for the caller to refuse a larger file.
fn read(path: &Path, max_bytes: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(max_bytes as u64) as usize + 1);
            file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)
        })
        .map_err(error_in(path))?;
    Ok(bytes)
}

fn list_export(path: &Path) -> Result<(), String> {
    let imported = export::read(&read(path, export::MAX_FILE_BYTES)?, KINDS).map_err(error_in(path))?;
    for (key, content) in &imported.records {
        let visibility = format!("{:?}", content.visibility).to_lowercase();
        output::print(&format!("{}\t{}\t{visibility}\n", key.kind, key.name))?;
    }
    match imported.skipped.first() {
        Some((place, reason)) => {
            Err(error_in(path)(format!("record {place}: {reason} ({} unreadable in all)", imported.skipped.len())))
        }
        None => Ok(()),
    }
}

fn chosen_area() -> Result<Area, clap::Error> {
    // Tournament managers give no arguments, and know an engine by the start of its name.
    let name = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let is_brain = name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"pbrain-"));
    Ok(if is_brain { Area::Gomoku(gomoku::Command::Brain) } else { Cli::try_parse()?.area })
}

fn main() -> ExitCode {
    let area = match chosen_area() {
        Ok(area) => area,
        Err(error) if error.use_stderr() => {
            output::report_wrong_usage(&error);
            return ExitCode::from(WRONG_USAGE);
        }
        Err(help_or_version) => help_or_version.exit(),
    };
    let result = match area {
        Area::Export(ExportCommand::List { file }) => list_export(&file),
        Area::Blocks(command) => blocks::run(command),
        Area::Gomoku(command) => gomoku::run(command),
        Area::Life(command) => life::run(command),
        Area::Piano(command) => piano::run(command),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            output::report_error(&cause);
            ExitCode::FAILURE
        }
    }
}
