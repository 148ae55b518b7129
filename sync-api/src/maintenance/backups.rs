//! Makes the server's own backups, and removes old ones so that they stay within a share of their disk.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use tessera_engine::Millis;

use crate::config::ServeOptions;
use crate::{store, system};

const KEPT_BACKUPS: u64 = 7;
const NAME_START: &str = "tessera-";
const NAME_END: &str = ".backup";

#[derive(Clone)]
pub struct Backups {
    data: PathBuf,
    folder: PathBuf,
    interval_ms: u64,
    disk_percent: u64,
}

struct Backup {
    made: Millis,
    bytes: u64,
    path: PathBuf,
}

impl Backups {
    /// Returns `None` if the operator has switched backups off.
    pub fn new(options: &ServeOptions, data: PathBuf) -> Option<Self> {
        let folder = options.backups.clone().unwrap_or_else(|| data.join("backups"));
        if folder.as_os_str() == "off" {
            return None;
        }
        let interval_ms = options.backup_interval.as_millis() as u64;
        Some(Self { data, folder, interval_ms, disk_percent: options.backup_share.into() })
    }

    /// Lists the backups, newest first. Files with other names are the operator's, and are never touched.
    fn list(&self) -> Vec<Backup> {
        let read = |entry: std::fs::DirEntry| {
            let made = entry.file_name().to_str()?.strip_prefix(NAME_START)?.strip_suffix(NAME_END)?.parse().ok()?;
            Some(Backup { made, bytes: entry.metadata().ok()?.len(), path: entry.path() })
        };
        let mut backups: Vec<_> =
            std::fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(read).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
        backups
    }

    /// Returns the age of the newest backup. One that is dated in the future, as the clock was put back, does not
    /// count.
    pub fn age(&self) -> Option<Duration> {
        self.list().iter().find_map(|backup| system::now().checked_sub(backup.made)).map(Duration::from_millis)
    }

    /// Makes a backup if one is due, and returns the time until the next is due.
    pub fn make_if_due(&self) -> Duration {
        let interval = Duration::from_millis(self.interval_ms);
        if let Some(wait) = self.age().and_then(|age| interval.checked_sub(age)) {
            return wait;
        }
        if let Err(error) = self.make() {
            tracing::error!("no backup was made, and the earlier ones stay: {error:#}");
        }
        interval
    }

    fn make(&self) -> anyhow::Result<()> {
        system::create_private_folder(&self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        super::remove_unfinished_copies(&self.folder);
        let disk = fs4::statvfs(&self.folder)?;
        let needed = store::require_database(&self.data)?.metadata()?.len();
        let share = disk.total_space() / 100 * self.disk_percent;
        ensure!(
            needed <= share,
            "the database is larger than {} % of the disk; see --backup-share and --backups",
            self.disk_percent
        );
        // After the backup there must still be space for the database to grow, and for a rewrite of its file.
        ensure!(2 * needed <= disk.available_space(), "the disk of {} is nearly full", self.folder.display());

        let now = system::now();
        let path = self.folder.join(format!("{NAME_START}{now}{NAME_END}"));
        let summary = store::backup(&self.data, &path)?;
        tracing::info!(file = ?path, "backed up {summary}");
        let mut bytes = path.metadata()?.len();
        for (newer_count, backup) in (1..).zip(self.list().into_iter().filter(|backup| backup.path != path)) {
            bytes += backup.bytes;
            let is_too_old = now.saturating_sub(backup.made) >= KEPT_BACKUPS * self.interval_ms;
            if newer_count >= KEPT_BACKUPS || bytes > share || is_too_old {
                std::fs::remove_file(backup.path)?;
            }
        }
        Ok(())
    }
}
