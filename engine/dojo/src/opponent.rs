//! Another program, spoken to by the Gomocup protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use tessera_core::text::excerpt;
use tessera_gomoku::{Game, Rule, Size, Stone};

/// A program may take this long to start, as when it loads a large network, and may exceed a move's time by as much.
const HANG_TIMEOUT: Duration = Duration::from_secs(20);
/// This is the limit of the Gomocup tournament.
const MAX_MEMORY_BYTES: u32 = 350 << 20;
const UNLIMITED_MS: u32 = 100_000_000;

#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: &'static [&'static str],
}

/// A program's process, which is ended when this is dropped.
pub struct RunningProgram {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    turn_ms: u32,
    has_board: bool,
}

fn is_refusal(line: &str) -> bool {
    line.starts_with("ERROR") || line.starts_with("UNKNOWN")
}

fn parse_move(line: &str) -> Option<(i32, i32)> {
    line.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()))
}

impl Program {
    pub fn start(&self, rule: Rule, size: Size, turn_ms: u32) -> anyhow::Result<RunningProgram> {
        let path = std::path::absolute(&self.path)?;
        let mut command = Command::new(&path);
        // Engines look for their settings and networks beside themselves.
        command.args(self.arguments).current_dir(path.parent().unwrap_or(Path::new(".")));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start {}", path.display()))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
                if sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_err() {
                    break;
                }
            }
        });

        let mut running = RunningProgram { child, input, lines, turn_ms, has_board: false };
        let start = format!("START {}", size.lines());
        let answer = running
            .ask(&format!("{start}\n"), |line| line == "OK" || is_refusal(line))
            .with_context(|| format!("{} does not answer START", path.display()))?;
        ensure!(answer == "OK", "{} answers {start} with \"{}\"", path.display(), excerpt(&answer));
        let settings = [
            ("timeout_turn", turn_ms),
            ("timeout_match", UNLIMITED_MS),
            ("max_memory", MAX_MEMORY_BYTES),
            ("rule", [0, 1, 4][rule as usize]),
            ("thread_num", 1),
        ];
        // The answer to ABOUT shows that the settings have been taken in, so that this is not timed as a move.
        running.ask(&(settings.map(|(key, value)| format!("INFO {key} {value}\n")).concat() + "ABOUT\n"), |line| {
            line.contains("name=")
        })?;
        Ok(running)
    }
}

impl RunningProgram {
    /// Sends some text, and waits for the answer. Engines print many other lines, which are skipped.
    fn ask(&mut self, text: &str, is_answer: fn(&str) -> bool) -> anyhow::Result<String> {
        self.input.write_all(text.as_bytes())?;
        let deadline = Instant::now() + HANG_TIMEOUT + Duration::from_millis(self.turn_ms.into());
        loop {
            let line = self
                .lines
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                .context("it has stopped or hangs")?;
            if is_answer(&line) {
                return Ok(line);
            }
        }
    }

    /// Asks for a move, and returns its column and row. They are not checked, and may be off the board.
    pub fn play(&mut self, game: &Game) -> anyhow::Result<(i32, i32)> {
        let mut text = format!("INFO time_left {UNLIMITED_MS}\n");
        match game.moves().last() {
            Some(last) if self.has_board => text += &format!("TURN {},{}\n", last.column(), game.size().row(*last)),
            _ => {
                self.has_board = !game.moves().is_empty();
                let whose = |ply: usize| if Stone::after(ply) == game.turn() { 1 } else { 2 };
                let stones = game
                    .moves()
                    .iter()
                    .enumerate()
                    .map(|(ply, it)| format!("{},{},{}\n", it.column(), game.size().row(*it), whose(ply)));
                text += &format!("BOARD\n{}DONE\n", stones.collect::<String>());
            }
        }
        let answer = self.ask(&text, |line| parse_move(line).is_some() || is_refusal(line))?;
        parse_move(&answer).with_context(|| format!("it answers \"{}\"", excerpt(&answer)))
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        let _ = self.input.write_all(b"END\n");
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
