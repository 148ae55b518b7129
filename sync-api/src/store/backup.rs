//! Backups. One is a database file of its own, filled from a single snapshot.

use std::fmt;
use std::path::{Path, PathBuf};

use redb::{ReadableDatabase, ReadableTable};
use tempfile::NamedTempFile;

use super::database::{builder, create_folder, file_in, new_epoch, read_epoch, require_database};
use super::tables::{ACCOUNTS, DIRECTORY, EPOCH_ROW, Tables};
use super::{OpenError, StoreError};
use crate::system;

const CACHE_BYTES: usize = 32 << 20;

pub struct Summary {
    accounts: usize,
    records: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        let Self { accounts, records } = *self;
        write!(formatter, "{accounts} account{} with {records} record{}", plural(accounts as u64), plural(records))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0} is not an earlier backup, so it is not replaced")]
    Occupied(PathBuf),
}

/// Writes `target` whole or not at all, replacing only an earlier backup.
pub fn backup(folder: &Path, target: &Path) -> Result<Summary, BackupError> {
    let path = require_database(folder)?;
    let is_live = target.canonicalize().is_ok_and(|target| path.canonicalize().is_ok_and(|path| path == target));
    if is_live || target.metadata().is_ok_and(|file| file.len() > 0 && open_source(target, false).is_err()) {
        return Err(BackupError::Occupied(target.into()));
    }
    let source = match open_source(&path, false) {
        // After a crash, with no server running, the file needs the repair that a writer does.
        Err(OpenError::Unusable(..)) => {
            drop(builder(CACHE_BYTES).open(&path).map_err(|error| OpenError::of(&path, error))?);
            open_source(&path, false)?
        }
        other => other?,
    };
    let (copy, summary) = copy(&source, target, false)?;
    install(copy, target)?;
    Ok(summary)
}

/// Returns where the database that was replaced has been put, if there was one.
pub fn restore(folder: &Path, backup: &Path) -> Result<(Summary, Option<PathBuf>), OpenError> {
    let source = open_source(backup, true)?;
    create_folder(folder)?;
    let path = file_in(folder);
    // Held while copying, so that no server starts meanwhile. A damaged database has no lock to take.
    let lock = match builder(CACHE_BYTES).open(&path).map_err(|error| OpenError::of(&path, error)) {
        Err(locked @ OpenError::Locked(_)) => return Err(locked),
        other => other.ok(),
    };
    let (copy, summary) = copy(&source, &path, true)?;
    drop((lock, source));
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
    install(copy, &path)?;
    Ok((summary, replaced))
}

fn open_source(path: &Path, verify: bool) -> Result<redb::ReadOnlyDatabase, OpenError> {
    let source = builder(CACHE_BYTES).set_check_integrity_on_open(verify).open_read_only(path);
    let source = source.map_err(|error| OpenError::of(path, error))?;
    read_epoch(path, &source.begin_read().map_err(|error| OpenError::of(path, error))?)?;
    Ok(source)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Copies every row into a temporary file beside `target`.
fn copy(source: &redb::ReadOnlyDatabase, target: &Path, renew: bool) -> Result<(NamedTempFile, Summary), OpenError> {
    let file = NamedTempFile::new_in(folder_of(target))
        .map_err(|error| OpenError::File(target.into(), error.kind().into()))?;
    let summary = fill(source, file.path(), renew).map_err(|error| OpenError::Unusable(target.into(), error))?;
    Ok((file, summary))
}

fn fill(source: &redb::ReadOnlyDatabase, path: &Path, renew: bool) -> Result<Summary, StoreError> {
    let snapshot = source.begin_read().map_err(StoreError::of)?;
    let copy = builder(CACHE_BYTES).create(path).map_err(StoreError::of)?;
    let transaction = copy.begin_write().map_err(StoreError::of)?;
    let copied = |name| {
        let mut table = transaction.open_table(name).map_err(StoreError::of)?;
        for row in snapshot.open_table(name).map_err(StoreError::of)?.iter()? {
            let (key, value) = row?;
            table.insert(key.value(), value.value())?;
        }
        Ok::<_, StoreError>(table)
    };
    let mut tables = Tables { accounts: copied(ACCOUNTS)?, directory: copied(DIRECTORY)?, epoch: "", run: 0 };
    let ids = tables.account_ids()?;
    let mut summary = Summary { accounts: ids.len(), records: 0 };
    for id in ids {
        let mut account = tables.account(id)?.ok_or_else(|| StoreError::damaged("an account"))?;
        summary.records += account.state.records;
        if renew {
            account.state.start_new_epoch(u64::from_le_bytes(system::random()));
            tables.put_account(id, &account)?;
        }
    }
    if renew {
        tables.forget_live_games()?;
        tables.directory.insert(EPOCH_ROW, new_epoch().as_bytes())?;
    }
    drop(tables);
    transaction.commit().map_err(StoreError::of)?;
    copy.close().map_err(StoreError::of)?;
    Ok(summary)
}

fn install(copy: NamedTempFile, target: &Path) -> Result<(), OpenError> {
    copy.persist(target).map_err(|failure| OpenError::File(target.into(), failure.error))?;
    // The new name is durable only once its folder is. Windows cannot open a folder, and need not.
    if let Ok(folder) = std::fs::File::open(folder_of(target)) {
        let _ = folder.sync_all();
    }
    Ok(())
}
