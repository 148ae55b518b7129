//! Starts a server with an empty database, and stops it when it is dropped.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::Context;
use tempfile::TempDir;

pub struct Server {
    pub address: String,
    process: Child,
    data: TempDir,
}

impl Server {
    pub fn start(flags: &[&str]) -> anyhow::Result<Self> {
        // The data goes under `target`, because the system's temporary folder may be in memory, where flushing is free.
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessera"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--gomoku-listen", "off", "--log", "warn"]);
        let mut process = command.arg("--data").arg(data.path()).args(flags).stdout(Stdio::piped()).spawn()?;
        let output = process.stdout.take().context("the server has no output")?;
        let first_line = BufReader::new(output).lines().next().context("the server stopped")??;
        Ok(Self { address: first_line.rsplit('/').next().unwrap_or_default().into(), process, data })
    }

    /// Describes the most memory that the server has had resident, which only Linux's `/proc` can tell.
    pub fn peak_memory(&self) -> String {
        self.peak_kib()
            .map_or("not measured on this system".into(), |kib| format!("{:.0} MiB (target 256)", kib / 1024.0))
    }

    fn peak_kib(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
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
