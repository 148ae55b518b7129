//! Replaces the database with a backup, even if the database is damaged or missing.

use std::path::{Path, PathBuf};

use redb::ReadableDatabase;

use super::backup::{BackupSummary, verified_copy};
use super::carry_over::{CarryOverCounts, ReplacedDatabase};
use super::file::{self, COPY_CACHE_BYTES, FILE_NAME, FileHeader, open_to_read, open_verified};
use super::{OpenError, ReadTables, StoreError};
use crate::system;

pub struct Restored {
    pub summary: BackupSummary,
    pub carried_over: CarryOverCounts,
    /// This is where the previous database has been moved, if there was one.
    pub replaced: Option<PathBuf>,
}

pub fn restore(folder: &Path, backup: &Path) -> Result<Restored, OpenError> {
    let (source, header) = open_to_read(backup)?;
    system::create_private_folder(folder).map_err(|error| OpenError::File(folder.into(), error))?;
    let path = folder.join(FILE_NAME);
    let last_written = system::modified_at(&path).unwrap_or(0);
    // The present database stays open during the copy, so that no server starts meanwhile. A damaged one cannot be
    // opened, and so cannot be locked.
    let present = match open_verified(&path, COPY_CACHE_BYTES, |builder| builder.open(&path)) {
        Err(locked @ OpenError::Locked(_)) => return Err(locked),
        other => other.ok().and_then(|file| Some((FileHeader::read(&path, &file).ok()?, file))),
    };
    let (copy, (carried_over, summary)) = verified_copy(&source, &path, &file::new_epoch(), |tables| {
        if header.has_first_format {
            tables.upgrade_first_format()?;
        }
        for id in tables.account_ids()? {
            let mut account = tables.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?;
            account.state.start_new_epoch(u64::from_le_bytes(system::random()));
            tables.put_account(id, &account)?;
        }
        let replaced = present.as_ref().map(|(own, file)| {
            let tables = ReadTables::open(&file.begin_read().map_err(StoreError::of)?, &own.epoch, 0)?;
            Ok::<_, StoreError>(ReplacedDatabase { tables, has_same_epoch: own.epoch == header.epoch, last_written })
        });
        Ok((tables.carry_over(replaced.transpose()?.as_ref())?, BackupSummary::of(tables)?))
    })?;
    drop((present, source));
    let replaced = path.exists().then(|| path.with_extension(format!("replaced-{}.redb", system::now())));
    if let Some(replaced) = &replaced {
        std::fs::rename(&path, replaced).map_err(|error| OpenError::File(path.clone(), error))?;
    }
    // Someone who restores as root must not lock the server's own user out of its database.
    #[cfg(unix)]
    if let Ok(owner) = folder.metadata() {
        use std::os::unix::fs::{MetadataExt, chown};
        let _ = chown(copy.path(), Some(owner.uid()), Some(owner.gid()));
    }
    file::install(copy, &path)?;
    Ok(Restored { summary, carried_over, replaced })
}
