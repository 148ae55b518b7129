//! Writes backups. A backup is a database file of its own, which is filled from a single snapshot and checked before it
//! replaces anything.

use std::fmt;
use std::path::{Path, PathBuf};

use redb::ReadableDatabase;
use tempfile::NamedTempFile;

use super::file::{self, COPY_CACHE_BYTES, FILE_NAME, FileHeader, open_to_read, open_verified, require_database};
use super::tables::BACKUP_ROW;
use super::{OpenError, StoreError, WriteTables};
use crate::system;

pub struct BackupSummary {
    accounts: usize,
    records: u64,
}

impl fmt::Display for BackupSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        let Self { accounts, records } = *self;
        write!(formatter, "{accounts} account{} with {records} record{}", plural(accounts as u64), plural(records))
    }
}

impl BackupSummary {
    pub(super) fn of(tables: &WriteTables) -> Result<Self, StoreError> {
        let ids = tables.account_ids()?;
        let records = |&id| Ok(tables.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?.state.records);
        Ok(Self { accounts: ids.len(), records: ids.iter().map(records).sum::<Result<_, StoreError>>()? })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0} is not an earlier backup, so it is not replaced")]
    Occupied(PathBuf),
}

/// Writes `target` completely or not at all. The only kind of file that it replaces is an earlier backup.
pub fn backup(folder: &Path, target: &Path) -> Result<BackupSummary, BackupError> {
    let path = require_database(folder)?;
    let source = match open_to_read(&path) {
        // After a crash, with no server running, the file needs the repair that a writer does.
        Err(OpenError::Unusable(..)) => open_verified(&path, COPY_CACHE_BYTES, |builder| builder.open(&path))
            .map(drop)
            .and_then(|()| open_to_read(&path)),
        other => other,
    };
    let (source, header) = source.map_err(OpenError::with_remedy)?;
    if target.metadata().is_ok_and(|file| file.len() > 0) && !is_earlier_backup(target, &path, &header) {
        return Err(BackupError::Occupied(target.into()));
    }
    let (copy, summary) = verified_copy(&source, target, &header.epoch, |tables| {
        tables.directory.insert(BACKUP_ROW, &system::now().to_be_bytes()[..])?;
        BackupSummary::of(tables)
    })?;
    file::install(copy, target)?;
    Ok(summary)
}

/// A backup of format 1 is not marked as a backup. A live database is always named [`FILE_NAME`], so a file of format 1
/// with that name counts only if it is a copy of the database at `source`, and not that very file.
fn is_earlier_backup(target: &Path, source: &Path, source_header: &FileHeader) -> bool {
    let (Ok((_, header)), Ok(target)) = (open_to_read(target), target.canonicalize()) else { return false };
    let is_copy_of_source =
        header.epoch == source_header.epoch && source.canonicalize().is_ok_and(|source| source != target);
    header.is_backup || header.has_first_format && (!target.ends_with(FILE_NAME) || is_copy_of_source)
}

/// Copies every row into a temporary file beside `target`, and verifies that file by opening it.
pub(super) fn verified_copy<T>(
    source: &redb::ReadOnlyDatabase,
    target: &Path,
    epoch: &str,
    adjust: impl FnOnce(&mut WriteTables) -> Result<T, StoreError>,
) -> Result<(NamedTempFile, T), OpenError> {
    let temporary = file::temporary_beside(target)?;
    let fill = || {
        let copy = file::builder(COPY_CACHE_BYTES).create(temporary.path()).map_err(StoreError::of)?;
        let adjusted = file::copy_rows(&source.begin_read().map_err(StoreError::of)?, &copy, epoch, adjust)?;
        copy.close().map_err(StoreError::of)?;
        Ok(adjusted)
    };
    let adjusted = fill().map_err(|error| OpenError::Unusable(target.into(), error))?;
    open_to_read(temporary.path())?;
    Ok((temporary, adjusted))
}
