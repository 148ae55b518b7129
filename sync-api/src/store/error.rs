//! The errors of the database.

use std::io::ErrorKind;
use std::path::PathBuf;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the server's disk is full")]
    Full,
    /// After this error the file must be opened again.
    #[error("the database cannot be used: {0}")]
    Failed(String),
    #[error("the database is damaged: {0}")]
    Damaged(String),
    #[error("the database is closed")]
    Stopped,
}

impl StoreError {
    pub(super) fn of(error: impl Into<redb::Error>) -> Self {
        match error.into() {
            redb::Error::Io(io)
                if matches!(io.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) =>
            {
                Self::Full
            }
            redb::Error::Corrupted(detail) => Self::Damaged(detail),
            other => Self::Failed(other.to_string()),
        }
    }

    pub(super) fn damaged(what: &str) -> Self {
        Self::Damaged(format!("cannot read {what}"))
    }
}

impl From<redb::StorageError> for StoreError {
    fn from(error: redb::StorageError) -> Self {
        Self::of(error)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the database {0} is in use by another process, such as a running server")]
    Locked(PathBuf),
    #[error("there is no database at {0}")]
    Missing(PathBuf),
    #[error("{0} is not a Tessera database, or is damaged")]
    Foreign(PathBuf),
    #[error("{0} is not a Tessera database, or is damaged; `tessera restore` puts a backup in its place")]
    Damaged(PathBuf),
    #[error("{0} has format {1}, from a newer version of Tessera")]
    Newer(PathBuf, String),
    #[error("cannot use {0}: {1}")]
    Unusable(PathBuf, StoreError),
    #[error("cannot use {0}: {1}")]
    File(PathBuf, std::io::Error),
}

impl OpenError {
    /// Turns an error about the server's own file into one that says how to repair the damage.
    pub(super) fn with_remedy(self) -> Self {
        if let Self::Foreign(path) = self { Self::Damaged(path) } else { self }
    }

    pub(super) fn of(path: &std::path::Path, error: impl Into<redb::Error>) -> Self {
        match error.into() {
            redb::Error::DatabaseAlreadyOpen | redb::Error::LockProtocolMismatch => Self::Locked(path.into()),
            redb::Error::Io(io) => match io.kind() {
                ErrorKind::NotFound => Self::Missing(path.into()),
                ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Self::Foreign(path.into()),
                ErrorKind::PermissionDenied | ErrorKind::IsADirectory => Self::File(path.into(), io),
                _ => Self::Unusable(path.into(), StoreError::of(redb::Error::Io(io))),
            },
            redb::Error::Corrupted(_) | redb::Error::TableDoesNotExist(_) => Self::Foreign(path.into()),
            other => Self::Unusable(path.into(), StoreError::of(other)),
        }
    }
}
