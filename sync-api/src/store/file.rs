//! Finds database files, opens one that may be damaged, and copies one row by row.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use redb::{ConcurrencyMode, ReadTransaction, ReadableDatabase, ReadableTable};

use super::tables::{ACCOUNTS, BACKUP_ROW, DIRECTORY, EPOCH_ROW, ERASURE_ROW, FIRST_FORMAT, FORMAT, FORMAT_ROW};
use super::{OpenError, StoreError, WriteTables};
use crate::system;

pub(super) const FILE_NAME: &str = "tessera.redb";
/// A file that is only being copied gets a page cache of this size.
pub(super) const COPY_CACHE_BYTES: usize = 32 << 20;

pub fn require_database(folder: &Path) -> Result<PathBuf, OpenError> {
    let path = folder.join(FILE_NAME);
    match path.try_exists() {
        Ok(true) => Ok(path),
        Ok(false) => Err(OpenError::Missing(path)),
        Err(error) => Err(OpenError::File(path, error)),
    }
}

/// `SingleWriter` lets `tessera backup` read beside a running server.
pub(super) fn builder(cache_bytes: usize) -> redb::Builder {
    let mut builder = redb::Builder::new();
    builder.set_concurrency_mode(ConcurrencyMode::SingleWriter).set_cache_size(cache_bytes);
    builder
}

pub(super) fn new_epoch() -> String {
    hex::encode(system::random::<8>())
}

/// Opens a file after checking the checksum of every page. redb may panic on a damaged file even so, which is caught
/// and kept off the terminal.
pub(super) fn open_verified<D>(
    path: &Path,
    cache_bytes: usize,
    open: impl FnOnce(&redb::Builder) -> Result<D, redb::DatabaseError>,
) -> Result<D, OpenError> {
    thread_local!(static IS_OPENING: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_OPENING.get() {
                previous_hook(info);
            }
        }));
    });
    IS_OPENING.set(true);
    let opened = panic::catch_unwind(AssertUnwindSafe(|| open(builder(cache_bytes).set_check_integrity_on_open(true))));
    IS_OPENING.set(false);
    opened.map_err(|_| OpenError::Foreign(path.into()))?.map_err(|error| OpenError::of(path, error))
}

/// The rows in which a Tessera database describes itself.
pub(super) struct FileHeader {
    pub epoch: String,
    pub has_first_format: bool,
    pub is_backup: bool,
}

impl FileHeader {
    /// Fails unless this version can read the format.
    pub fn read(path: &Path, file: &impl ReadableDatabase) -> Result<Self, OpenError> {
        let transaction = file.begin_read().map_err(|error| OpenError::of(path, error))?;
        let directory = transaction.open_table(DIRECTORY).map_err(|error| OpenError::of(path, error))?;
        let text = |row: &[u8]| match directory.get(row) {
            Ok(value) => Ok(value.map(|value| String::from_utf8_lossy(value.value()).into_owned())),
            Err(error) => Err(OpenError::of(path, error)),
        };
        let (format, epoch) = text(FORMAT_ROW)?.zip(text(EPOCH_ROW)?).ok_or_else(|| OpenError::Foreign(path.into()))?;
        if ![FIRST_FORMAT, FORMAT].contains(&format.as_bytes()) {
            return Err(OpenError::Newer(path.into(), format));
        }
        Ok(Self { epoch, has_first_format: format.as_bytes() == FIRST_FORMAT, is_backup: text(BACKUP_ROW)?.is_some() })
    }
}

pub(super) fn open_to_read(path: &Path) -> Result<(redb::ReadOnlyDatabase, FileHeader), OpenError> {
    let file = open_verified(path, COPY_CACHE_BYTES, |builder| builder.open_read_only(path))?;
    FileHeader::read(path, &file).map(|header| (file, header))
}

/// Copies every row of a snapshot into an empty database, lets `adjust` change the copy, and commits it.
pub(super) fn copy_rows<T>(
    snapshot: &ReadTransaction,
    copy: &redb::Database,
    epoch: &str,
    adjust: impl FnOnce(&mut WriteTables) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let transaction = copy.begin_write().map_err(StoreError::of)?;
    let mut tables = WriteTables::open(&transaction, epoch, u64::from_le_bytes(system::random()))?;
    for (name, table) in [(ACCOUNTS, &mut tables.accounts), (DIRECTORY, &mut tables.directory)] {
        for row in snapshot.open_table(name).map_err(StoreError::of)?.iter()? {
            let (key, value) = row?;
            table.insert(key.value(), value.value())?;
        }
    }
    tables.directory.insert(EPOCH_ROW, epoch.as_bytes())?;
    tables.directory.remove(BACKUP_ROW)?;
    tables.directory.remove(ERASURE_ROW)?;
    let adjusted = adjust(&mut tables)?;
    drop(tables);
    transaction.commit().map_err(StoreError::of).map(|()| adjusted)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a temporary file that can later replace `target`. The file is deleted if it is dropped before that.
pub(super) fn temporary_beside(target: &Path) -> Result<tempfile::NamedTempFile, OpenError> {
    let file = tempfile::Builder::new().prefix(system::UNFINISHED_PREFIX).tempfile_in(folder_of(target));
    file.map_err(|error| OpenError::File(target.into(), error.kind().into()))
}

pub(super) fn install(file: tempfile::NamedTempFile, target: &Path) -> Result<(), OpenError> {
    file.persist(target).map_err(|failure| OpenError::File(target.into(), failure.error))?;
    // The new name is durable only once its folder is flushed. Windows cannot open a folder, and does not need this.
    if let Ok(folder) = std::fs::File::open(folder_of(target)) {
        let _ = folder.sync_all();
    }
    Ok(())
}
