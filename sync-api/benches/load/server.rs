//! Starts a server with an empty database, and stops it when it is dropped.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use anyhow::Context;
use tempfile::TempDir;

pub const MEMORY_TARGET_MIB: f64 = 256.0;

pub struct Server {
    pub address: String,
    process: Child,
    data: TempDir,
}

impl Server {
    pub fn start(flags: &[&str]) -> anyhow::Result<Self> {
        Self::start_with(&[&["--gomoku-listen", "off"], flags].concat())
    }

    /// Starts a server with the default settings, and also returns the address of Gomoku's text protocol.
    pub fn start_with_text_port() -> anyhow::Result<(Self, String)> {
        let free_address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        Ok((Self::start_with(&["--gomoku-listen", &free_address])?, free_address))
    }

    fn start_with(flags: &[&str]) -> anyhow::Result<Self> {
        // The data goes under `target`, because the system's temporary folder may be in memory, where flushing is free.
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessera"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--log", "warn"]);
        let mut process = command.arg("--data").arg(data.path()).args(flags).stdout(Stdio::piped()).spawn()?;
        let output = process.stdout.take().context("the server has no output")?;
        let first_line = BufReader::new(output).lines().next().context("the server stopped")??;
        Ok(Self { address: first_line.rsplit('/').next().unwrap_or_default().into(), process, data })
    }

    /// Describes the most memory that the server has had resident, which only Linux's `/proc` can tell.
    pub fn peak_memory(&self) -> String {
        self.peak_mib()
            .map_or("not measured on this system".into(), |mib| format!("{mib:.0} MiB (target {MEMORY_TARGET_MIB})"))
    }

    pub fn peak_mib(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
        Some(kib.parse::<f64>().ok()? / 1024.0)
    }

    pub fn file_mib(&self) -> anyhow::Result<u64> {
        Ok(self.data.path().join("tessera.redb").metadata()?.len() >> 20)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
