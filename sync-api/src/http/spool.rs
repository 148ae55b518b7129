//! Keeps the body of a request or an answer while it is on its way, which takes as long as the client likes.
//!
//! A body stays in memory if it is of an ordinary size and the budget has room. Any other goes to a nameless file, so
//! slow clients cannot use up the room that others need. The files are read and written without leaving the calling
//! thread, because they are short-lived and therefore in the operating system's cache.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::error::ApiError;

/// Memory is counted in these units. A body's first unit is free, as its connection's buffers are.
const UNIT_BYTES: usize = 64 << 10;
const MEMORY_BUDGET_BYTES: usize = 16 << 20;
/// A larger body is kept in memory only if it cannot have a file.
const ORDINARY_BYTES: usize = 2 << 20;
/// No file is made on a disk that has less than this free, because the database needs that room more.
const SPARED_DISK_BYTES: u64 = 256 << 20;

pub struct SpoolSpace {
    folder: PathBuf,
    memory_units: Arc<Semaphore>,
}

impl SpoolSpace {
    /// The budget of memory always has room for the largest body, so that records can be read on a full disk.
    pub fn new(folder: PathBuf, largest_body_bytes: usize) -> Self {
        let units = MEMORY_BUDGET_BYTES.max(largest_body_bytes) / UNIT_BYTES + 1;
        Self { folder, memory_units: Arc::new(Semaphore::new(units)) }
    }

    fn create_file(&self) -> io::Result<File> {
        if fs4::available_space(&self.folder)? < SPARED_DISK_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        tempfile::tempfile_in(&self.folder)
    }
}

/// Logs why a body could not be kept, and returns what its client is told.
pub fn no_room(error: io::Error) -> ApiError {
    tracing::warn!(%error, "cannot keep a large request or answer in the data folder");
    ApiError::unavailable("the server has no room for another large transfer")
}

pub struct SpoolWriter {
    space: Arc<SpoolSpace>,
    len: usize,
    memory: Vec<u8>,
    reservation: Option<OwnedSemaphorePermit>,
    file: Option<BufWriter<File>>,
}

impl SpoolWriter {
    pub fn new(space: &Arc<SpoolSpace>) -> Self {
        Self { space: space.clone(), len: 0, memory: Vec::new(), reservation: None, file: None }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn finish(self) -> Result<Spool, ApiError> {
        let place = match self.file {
            Some(file) => Place::File(Mutex::new(file.into_inner().map_err(|error| no_room(error.into()))?)),
            None => Place::Memory { bytes: self.memory, _reservation: self.reservation },
        };
        Ok(Spool { len: self.len, place })
    }

    fn reserved_bytes(&self) -> usize {
        UNIT_BYTES * (1 + self.reservation.as_ref().map_or(0, OwnedSemaphorePermit::num_permits))
    }

    fn reserve(&mut self, bytes: usize) -> bool {
        let units = (bytes - self.reserved_bytes()).div_ceil(UNIT_BYTES) as u32;
        let Ok(further) = self.space.memory_units.clone().try_acquire_many_owned(units) else { return false };
        match &mut self.reservation {
            Some(reservation) => reservation.merge(further),
            None => self.reservation = Some(further),
        }
        true
    }

    /// Reserves memory for a body of this size, or moves the body to a file.
    #[cold]
    fn make_room(&mut self, bytes: usize) -> io::Result<()> {
        if bytes <= ORDINARY_BYTES && self.reserve(bytes) {
            return Ok(());
        }
        match self.space.create_file() {
            Ok(file) => {
                self.file.insert(BufWriter::new(file)).write_all(&std::mem::take(&mut self.memory))?;
                self.reservation = None;
                Ok(())
            }
            Err(_) if self.reserve(bytes) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

impl Write for SpoolWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len();
        if self.len > self.reserved_bytes() && self.file.is_none() {
            self.make_room(self.len)?;
        }
        match &mut self.file {
            Some(file) => file.write_all(bytes),
            None => self.memory.write_all(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Place {
    Memory { bytes: Vec<u8>, _reservation: Option<OwnedSemaphorePermit> },
    File(Mutex<File>),
}

/// A complete body.
pub struct Spool {
    len: usize,
    place: Place,
}

impl Spool {
    pub fn of_json(space: &Arc<SpoolSpace>, value: &impl serde::Serialize) -> Result<Self, ApiError> {
        let mut writer = SpoolWriter::new(space);
        serde_json::to_writer(&mut writer, value).map_err(|error| no_room(error.into()))?;
        writer.finish()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the body is too small to count against any budget.
    pub fn is_free(&self) -> bool {
        self.len <= UNIT_BYTES
    }

    pub fn in_memory(&self) -> Option<&[u8]> {
        match &self.place {
            Place::Memory { bytes, .. } => Some(bytes),
            Place::File(_) => None,
        }
    }

    /// Returns the body from an offset on, but no more than `max_bytes` of it.
    pub fn part(&self, offset: usize, max_bytes: usize) -> io::Result<Cow<'_, [u8]>> {
        let length = max_bytes.min(self.len - offset);
        match &self.place {
            Place::Memory { bytes, .. } => Ok(bytes[offset..offset + length].into()),
            Place::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut part = vec![0; length];
                file.seek(SeekFrom::Start(offset as u64))?;
                file.read_exact(&mut part)?;
                Ok(part.into())
            }
        }
    }

    pub fn contents(&self) -> Result<Cow<'_, [u8]>, ApiError> {
        self.part(0, self.len).map_err(no_room)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spool(space: &Arc<SpoolSpace>, bytes: &[u8]) -> io::Result<Spool> {
        let mut writer = SpoolWriter::new(space);
        for piece in bytes.chunks(50_000) {
            writer.write_all(piece)?;
        }
        Ok(writer.finish().unwrap())
    }

    #[test]
    fn bodies_beyond_the_budget_go_to_files_and_come_back_whole() {
        let folder = tempfile::tempdir().unwrap();
        let space = Arc::new(SpoolSpace::new(folder.path().into(), 0));
        let bytes: Vec<u8> = (0..1 << 20).map(|index| (index % 251) as u8).collect();
        let held: Vec<Spool> = (0..20).map(|_| spool(&space, &bytes).unwrap()).collect();
        assert_eq!(held.iter().filter(|spool| spool.in_memory().is_some()).count(), 17);
        assert!(held.iter().all(|spool| spool.contents().unwrap() == bytes));
        assert!(held[19].part(bytes.len() - 5, 100).unwrap() == &bytes[bytes.len() - 5..]);
        assert_eq!(folder.path().read_dir().unwrap().count(), if cfg!(windows) { 3 } else { 0 });
        drop(held);
        assert!(spool(&space, &bytes).unwrap().in_memory().is_some());
        assert!(spool(&space, &bytes.repeat(3)).unwrap().in_memory().is_none());
    }

    #[test]
    fn without_a_disk_the_largest_body_and_small_ones_still_pass() {
        let folder = tempfile::tempdir().unwrap();
        let space = Arc::new(SpoolSpace::new(folder.path().join("missing"), 20 << 20));
        let _largest = spool(&space, &vec![0; 20 << 20]).unwrap();
        assert!(spool(&space, &vec![0; 1 << 20]).is_err() && spool(&space, &[0; 1_000]).is_ok());
    }
}
