//! `tessera-engine gomoku`.

use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant, SystemTime};

use clap::Subcommand;
use tessera_engine::gomoku::Rule;
use tessera_engine::gomoku::brain::{Brain, is_end};
use tessera_engine::gomoku::format::{self, FileError, Format, Imported, MAX_FILE_BYTES, OtherFormat, renjunet};
use tessera_engine::text::{self, Encoding};

use crate::{error_in, output, read};

/// No command is nearly this long. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 4 << 10;
/// A script sends its commands and `END` at once, and wants their answers. A manager that sends `END` more than this
/// long after a command wants none.
const SENT_TOGETHER: Duration = Duration::from_millis(50);
/// A script's commands may go on for this long after `END`.
const GRACE_AFTER_END: Duration = Duration::from_millis(600);

#[derive(Subcommand)]
pub enum Command {
    /// Play by the Gomocup protocol on standard input and output
    Brain,
    /// Check an SGF, .psq, PlayOK, RenLib, RenjuNet or move-string file, and print it in another format
    Convert {
        file: PathBuf,
        /// sgf, psq or txt. Only SGF keeps all of a game
        #[arg(long, default_value = Format::default().extension(), value_name = "FORMAT", value_parser = parse_format)]
        to: Format,
        /// For a file that states no rule, or an unknown one: freestyle, exact or renju
        #[arg(long, value_parser = parse_rule)]
        rule: Option<Rule>,
    },
}

fn parse_rule(id: &str) -> Result<Rule, &'static str> {
    Rule::named(id).ok_or("not one of the three rules")
}

fn parse_format(text: &str) -> Result<Format, &'static str> {
    Format::ALL.into_iter().find(|it| it.extension().eq_ignore_ascii_case(text)).ok_or("not one of the three formats")
}

fn next_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(text::decode(&line, Encoding::Utf8).text.into())
}

/// Input has a thread of its own, so that `END` is heard during a search.
fn brain() {
    static ENDED: OnceLock<Instant> = OnceLock::new();
    let (sender, lines) = mpsc::sync_channel(1 << 10);
    std::thread::spawn(move || {
        while let Some(line) = next_line(&mut std::io::stdin().lock()) {
            if is_end(&line) || sender.send((line, Instant::now())).is_err() {
                ENDED.get_or_init(Instant::now);
                break;
            }
        }
    });
    let mut brain = Brain::new(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64));
    let mut output = std::io::stdout().lock();
    for (line, arrived) in lines {
        let start = Instant::now();
        let is_called_off =
            || ENDED.get().is_some_and(|&ended| ended > arrived + SENT_TOGETHER || ended.elapsed() > GRACE_AFTER_END);
        let clock = || if is_called_off() { u32::MAX } else { start.elapsed().as_millis() as u32 };
        let Some(answer) = brain.handle_line(&line, &clock) else { continue };
        if is_called_off() || writeln!(output, "{answer}").and_then(|()| output.flush()).is_err() {
            break;
        }
    }
}

fn explain(error: FileError) -> String {
    match error {
        FileError::UnknownRule(_) => format!("{error}; choose one with --rule"),
        _ => error.to_string(),
    }
}

fn convert(path: &Path, to: Format, rule: Option<Rule>) -> Result<(), String> {
    let bytes = read(path, MAX_FILE_BYTES)?;
    let imported = match format::read(&bytes, rule) {
        Err(FileError::OtherFormat(OtherFormat::RenjuNet)) => renjunet::read(&format::text_of_file(&bytes), rule),
        other => other,
    };
    let Imported { file, warnings } = imported.map_err(explain).map_err(error_in(path))?;
    for warning in warnings {
        output::warn(error_in(path)(warning));
    }
    if !to.holds(&file.game) {
        output::warn(format!("{} cannot hold this game's rules or result, as sgf can", to.extension()));
    }
    output::print(&to.write(&file))
}

pub fn run(command: Command) -> Result<(), String> {
    match command {
        Command::Brain => brain(),
        Command::Convert { file, to, rule } => convert(&file, to, rule)?,
    }
    Ok(())
}
