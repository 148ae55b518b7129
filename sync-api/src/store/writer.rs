//! Runs the one thread that writes. The writes that arrive during a commit all go into the next commit, so many clients
//! share the cost of flushing to disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use tokio::sync::{mpsc, oneshot};

use super::database::Database;
use super::{StoreError, WriteTables};

const MAX_WAITING: usize = 1_024;

trait Job: Send {
    fn run(&mut self, tables: &mut WriteTables) -> Result<(), StoreError>;
    fn finish(self: Box<Self>, committed: Result<(), StoreError>);
}

struct PendingWrite<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T, StoreError>>,
}

impl<T: Send, F: FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send> Job for PendingWrite<F, T> {
    fn run(&mut self, tables: &mut WriteTables) -> Result<(), StoreError> {
        self.value = self.work.take().map(|work| work(tables)).transpose()?;
        Ok(())
    }

    fn finish(self: Box<Self>, committed: Result<(), StoreError>) {
        let _ = self.reply.send(committed.and(self.value.ok_or(StoreError::Stopped)));
    }
}

#[derive(Clone, Copy)]
pub struct WriteCounts {
    pub writes: u64,
    pub commits: u64,
    pub failures: u64,
}

#[derive(Default)]
struct Counters {
    writes: AtomicU64,
    commits: AtomicU64,
    failures: AtomicU64,
    failing: AtomicBool,
}

impl Counters {
    fn count_commit(&self, writes: usize, has_succeeded: bool) {
        self.writes.fetch_add(writes as u64, Relaxed);
        let outcomes = if has_succeeded { &self.commits } else { &self.failures };
        outcomes.fetch_add(1, Relaxed);
        self.failing.store(!has_succeeded, Relaxed);
    }
}

pub(super) struct Writer {
    jobs: mpsc::Sender<Box<dyn Job>>,
    counters: Arc<Counters>,
}

fn write_until_closed(
    database: &Database,
    mut waiting: mpsc::Receiver<Box<dyn Job>>,
    group_size: usize,
    counters: &Counters,
) {
    let mut group = Vec::new();
    let mut retry_at = Instant::now();
    while waiting.blocking_recv_many(&mut group, group_size) > 0 {
        let started = Instant::now();
        let result = if started < retry_at {
            Err(StoreError::Full)
        } else {
            let result = commit(database, &mut group);
            if let Err(StoreError::Full) = result {
                // Each failure opens the file again, which holds up readers. Waiting leaves them most of the time.
                retry_at = Instant::now() + started.elapsed() * 4;
            }
            counters.count_commit(group.len(), result.is_ok());
            result
        };
        for job in group.drain(..) {
            job.finish(result.clone());
        }
    }
}

fn commit(database: &Database, group: &mut [Box<dyn Job>]) -> Result<(), StoreError> {
    let run_all = |tables: &mut WriteTables| {
        for job in group {
            job.run(tables)?;
        }
        Ok(())
    };
    // A panic in one request must not end all writing.
    catch_unwind(AssertUnwindSafe(|| database.write(run_all))).unwrap_or_else(|_| Err(StoreError::damaged("a request")))
}

impl Writer {
    pub fn start(database: Arc<Database>, group_size: usize) -> Self {
        let (jobs, waiting) = mpsc::channel(MAX_WAITING);
        let counters = Arc::new(Counters::default());
        let writer = Self { jobs, counters: counters.clone() };
        std::thread::spawn(move || write_until_closed(&database, waiting, group_size, &counters));
        writer
    }

    pub async fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job = Box::new(PendingWrite { work: Some(work), value: None, reply });
        self.jobs.send(job).await.map_err(|_| StoreError::Stopped)?;
        answer.await.map_err(|_| StoreError::Stopped)?
    }

    pub fn is_failing(&self) -> bool {
        self.counters.failing.load(Relaxed)
    }

    pub fn counts(&self) -> WriteCounts {
        let Counters { writes, commits, failures, .. } = &*self.counters;
        WriteCounts { writes: writes.load(Relaxed), commits: commits.load(Relaxed), failures: failures.load(Relaxed) }
    }
}
