//! Holds the database file open, and opens it again after an I/O error.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use redb::ReadableDatabase;

use super::file::{self, FILE_NAME, FileHeader, builder, new_epoch, open_verified, require_database};
use super::tables::{ACCOUNTS, BACKUP_ROW, DIRECTORY, EPOCH_ROW, FORMAT, FORMAT_ROW};
use super::{OpenError, ReadTables, StoreError, WriteTables};
use crate::system;

struct OpenFile {
    file: redb::Database,
    epoch: String,
    run_id: u64,
}

impl OpenFile {
    fn new(path: &Path, file: redb::Database) -> Result<Self, OpenError> {
        Self::set_up_if_empty(&file).map_err(|error| OpenError::of(path, error))?;
        let FileHeader { epoch, has_first_format, is_backup } = FileHeader::read(path, &file)?;
        let open = Self { file, epoch, run_id: u64::from_le_bytes(system::random()) };
        let has_keys =
            open.read(|tables| tables.has_keys()).map_err(|error| OpenError::Unusable(path.into(), error))?;
        if has_first_format || is_backup || !has_keys {
            let prepare = |tables: &mut WriteTables| {
                // A backup that was copied into place is a live database from now on, and no backup may replace it.
                tables.directory.remove(BACKUP_ROW)?;
                if !has_keys {
                    tables.make_keys()?;
                }
                if has_first_format { tables.upgrade_first_format() } else { Ok(()) }
            };
            open.write(prepare).map_err(|error| OpenError::Unusable(path.into(), error))?;
        }
        Ok(open)
    }

    fn read<T>(&self, work: impl FnOnce(&ReadTables) -> Result<T, StoreError>) -> Result<T, StoreError> {
        work(&ReadTables::open(&self.file.begin_read().map_err(StoreError::of)?, &self.epoch, self.run_id)?)
    }

    fn write(&self, work: impl FnOnce(&mut WriteTables) -> Result<(), StoreError>) -> Result<(), StoreError> {
        let transaction = self.file.begin_write().map_err(StoreError::of)?;
        work(&mut WriteTables::open(&transaction, &self.epoch, self.run_id)?)?;
        transaction.commit().map_err(StoreError::of)
    }

    fn set_up_if_empty(file: &redb::Database) -> Result<(), redb::Error> {
        if file.begin_read()?.list_tables()?.next().is_none() {
            let transaction = file.begin_write()?;
            transaction.open_table(ACCOUNTS)?;
            let mut directory = transaction.open_table(DIRECTORY)?;
            directory.insert(FORMAT_ROW, FORMAT)?;
            directory.insert(EPOCH_ROW, new_epoch().as_bytes())?;
            drop(directory);
            transaction.commit()?;
        }
        Ok(())
    }
}

enum State {
    Open(OpenFile),
    /// The last attempt to open the file again failed. The next use tries once more.
    Broken,
    Closed,
}

pub(super) struct Database {
    path: PathBuf,
    cache_bytes: usize,
    state: RwLock<State>,
    /// This lock is held during a write, and during a rewrite of the whole file.
    writing: Mutex<()>,
}

impl Database {
    pub fn open(folder: &Path, cache_bytes: usize) -> Result<Self, OpenError> {
        system::create_private_folder(folder).map_err(|error| OpenError::File(folder.into(), error))?;
        let path = folder.join(FILE_NAME);
        let open = open_verified(&path, cache_bytes, |builder| builder.create(&path))
            .and_then(|file| OpenFile::new(&path, file));
        let state = RwLock::new(State::Open(open.map_err(OpenError::with_remedy)?));
        Ok(Self { state, writing: Mutex::default(), path, cache_bytes })
    }

    pub fn read<T>(&self, work: impl FnOnce(&ReadTables) -> Result<T, StoreError>) -> Result<T, StoreError> {
        self.with_open(|open| open.read(work))
    }

    /// Reads without waiting for the file to be opened or replaced. Returns `None` if that is under way, or if the read
    /// fails.
    pub fn try_read<T>(&self, work: impl FnOnce(&ReadTables) -> Result<T, StoreError>) -> Option<T> {
        match &*self.state.try_read().ok()? {
            State::Open(open) => open.read(work).ok(),
            State::Broken | State::Closed => None,
        }
    }

    pub fn write(&self, work: impl FnOnce(&mut WriteTables) -> Result<(), StoreError>) -> Result<(), StoreError> {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        self.with_open(|open| open.write(work))
    }

    /// Replaces the file with a fresh copy. The copy is open, and therefore locked, before it takes the old file's
    /// name. Reads go on until then.
    pub fn rewrite(&self) -> Result<(), StoreError> {
        let failed = |error: OpenError| StoreError::Failed(error.to_string());
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let temporary = file::temporary_beside(&self.path).map_err(failed)?;
        let copy = builder(self.cache_bytes).create(temporary.path()).map_err(StoreError::of)?;
        // A failure of the copy says nothing about the open file, so `with_open` must not see it and reopen that file.
        self.with_open(|open| {
            let snapshot = open.file.begin_read().map_err(StoreError::of)?;
            Ok(file::copy_rows(&snapshot, &copy, &open.epoch, |_| Ok(())))
        })??;
        let State::Open(open) = &mut *self.state.write().unwrap_or_else(PoisonError::into_inner) else {
            return Err(StoreError::Stopped);
        };
        file::install(temporary, &self.path).map_err(failed)?;
        open.file = copy;
        Ok(())
    }

    fn with_open<T>(&self, work: impl FnOnce(&OpenFile) -> Result<T, StoreError>) -> Result<T, StoreError> {
        let state = || self.state.read().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state(), State::Broken) {
            self.reopen(None)?;
        }
        let (result, run_id) = match &*state() {
            State::Open(open) => (work(open), open.run_id),
            State::Broken => return Err(StoreError::Failed("it could not be opened again".into())),
            State::Closed => return Err(StoreError::Stopped),
        };
        if let Err(error @ (StoreError::Full | StoreError::Failed(_))) = &result {
            tracing::error!(%error, "opening the database again");
            let _ = self.reopen(Some(run_id));
        }
        result
    }

    /// Opens the file again if the state is broken or is still the run that failed. Another thread may have done so
    /// first.
    fn reopen(&self, failed_run: Option<u64>) -> Result<(), StoreError> {
        let mut state = self.state.write().unwrap_or_else(PoisonError::into_inner);
        match &*state {
            State::Open(open) if Some(open.run_id) != failed_run => return Ok(()),
            State::Closed => return Ok(()),
            // The old handle is dropped first, so that it releases the file's lock.
            _ => *state = State::Broken,
        }
        let open = |path| builder(self.cache_bytes).open(&path).map_err(|error| OpenError::of(&self.path, error));
        match require_database(file::folder_of(&self.path))
            .and_then(open)
            .and_then(|file| OpenFile::new(&self.path, file))
        {
            Ok(open) => *state = State::Open(open),
            Err(OpenError::Unusable(_, error)) => return Err(error),
            Err(error) => return Err(StoreError::Failed(error.to_string())),
        }
        Ok(())
    }

    pub fn file_bytes(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    pub fn close(&self) {
        *self.state.write().unwrap_or_else(PoisonError::into_inner) = State::Closed;
    }
}
