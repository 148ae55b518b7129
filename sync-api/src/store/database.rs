//! The open file, which is opened again after an I/O error.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use redb::{ConcurrencyMode, ReadableDatabase, ReadableTable};

use super::tables::{ACCOUNTS, DIRECTORY, EPOCH_ROW, FORMAT, FORMAT_ROW, Tables};
use super::{OpenError, Reading, StoreError, Writing};
use crate::system;

pub(super) fn file_in(folder: &Path) -> PathBuf {
    folder.join("tessera.redb")
}

pub fn require_database(folder: &Path) -> Result<PathBuf, OpenError> {
    let path = file_in(folder);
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

pub(super) fn create_folder(folder: &Path) -> Result<(), OpenError> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|error| OpenError::File(folder.into(), error))
}

pub(super) fn new_epoch() -> String {
    hex::encode(system::random::<8>())
}

/// The epoch of a Tessera database whose format this version can read.
pub(super) fn read_epoch(path: &Path, transaction: &redb::ReadTransaction) -> Result<String, OpenError> {
    let directory = transaction.open_table(DIRECTORY).map_err(|error| OpenError::of(path, error))?;
    let text = |row: &[u8]| match directory.get(row) {
        Ok(Some(value)) => Ok(String::from_utf8_lossy(value.value()).into_owned()),
        Ok(None) => Err(OpenError::Foreign(path.into())),
        Err(error) => Err(OpenError::of(path, error)),
    };
    match text(FORMAT_ROW)? {
        format if format.as_bytes() == FORMAT => text(EPOCH_ROW),
        format => Err(OpenError::Newer(path.into(), format)),
    }
}

struct Open {
    file: redb::Database,
    epoch: String,
    run: u64,
}

impl Open {
    fn new(path: &Path, cache_bytes: usize) -> Result<Self, OpenError> {
        let failed = |error: redb::Error| OpenError::of(path, error);
        let file = builder(cache_bytes).create(path).map_err(|error| failed(error.into()))?;
        Self::set_up_if_empty(&file).map_err(failed)?;
        let epoch = read_epoch(path, &file.begin_read().map_err(|error| failed(error.into()))?)?;
        Ok(Self { file, epoch, run: u64::from_le_bytes(system::random()) })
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
    Open(Open),
    /// The last attempt to open the file again failed. The next use tries once more.
    Broken,
    Closed,
}

pub(super) struct Database {
    path: PathBuf,
    cache_bytes: usize,
    state: RwLock<State>,
}

impl Database {
    pub fn open(folder: &Path, cache_bytes: usize) -> Result<Self, OpenError> {
        create_folder(folder)?;
        let path = file_in(folder);
        Ok(Self { state: RwLock::new(State::Open(Open::new(&path, cache_bytes)?)), path, cache_bytes })
    }

    pub fn read<T>(&self, work: impl FnOnce(&Reading) -> Result<T, StoreError>) -> Result<T, StoreError> {
        self.with_open(|open| {
            let transaction = open.file.begin_read().map_err(StoreError::of)?;
            let table = |name| transaction.open_table(name).map_err(StoreError::of);
            work(&Tables {
                accounts: table(ACCOUNTS)?,
                directory: table(DIRECTORY)?,
                epoch: &open.epoch,
                run: open.run,
            })
        })
    }

    pub fn write(&self, work: impl FnOnce(&mut Writing) -> Result<(), StoreError>) -> Result<(), StoreError> {
        self.with_open(|open| {
            let transaction = open.file.begin_write().map_err(StoreError::of)?;
            let table = |name| transaction.open_table(name).map_err(StoreError::of);
            work(&mut Tables {
                accounts: table(ACCOUNTS)?,
                directory: table(DIRECTORY)?,
                epoch: &open.epoch,
                run: open.run,
            })?;
            transaction.commit().map_err(StoreError::of)
        })
    }

    fn with_open<T>(&self, work: impl FnOnce(&Open) -> Result<T, StoreError>) -> Result<T, StoreError> {
        let state = || self.state.read().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state(), State::Broken) {
            self.reopen(None)?;
        }
        let (result, run) = match &*state() {
            State::Open(open) => (work(open), open.run),
            State::Broken => return Err(StoreError::Failed("it could not be opened again".into())),
            State::Closed => return Err(StoreError::Stopped),
        };
        if let Err(error @ (StoreError::Full | StoreError::Failed(_))) = &result {
            tracing::error!(%error, "opening the database again");
            let _ = self.reopen(Some(run));
        }
        result
    }

    /// Replaces a broken state, or the run that failed, unless another thread has done so.
    fn reopen(&self, failed_run: Option<u64>) -> Result<(), StoreError> {
        let mut state = self.state.write().unwrap_or_else(PoisonError::into_inner);
        match &*state {
            State::Open(open) if Some(open.run) != failed_run => return Ok(()),
            State::Closed => return Ok(()),
            // The old handle must let go of the file's lock first.
            _ => *state = State::Broken,
        }
        match require_database(self.path.parent().unwrap_or(&self.path))
            .and_then(|path| Open::new(&path, self.cache_bytes))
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
