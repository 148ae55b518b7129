//! The one writing thread. Writes that wait while it commits go into the next commit together, so
//! many clients share the cost of flushing to disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use tokio::sync::{mpsc, oneshot};

use super::database::Database;
use super::{StoreError, Writing};

const MAX_WAITING: usize = 1_024;

trait Job: Send {
    fn run(&mut self, tables: &mut Writing) -> Result<(), StoreError>;
    fn finish(self: Box<Self>, committed: Result<(), StoreError>);
}

struct Pending<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T, StoreError>>,
}

impl<T: Send, F: FnOnce(&mut Writing) -> Result<T, StoreError> + Send> Job for Pending<F, T> {
    fn run(&mut self, tables: &mut Writing) -> Result<(), StoreError> {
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
struct Tally {
    writes: AtomicU64,
    commits: AtomicU64,
    failures: AtomicU64,
    failing: AtomicBool,
}

pub(super) struct Writer {
    jobs: mpsc::Sender<Box<dyn Job>>,
    tally: Arc<Tally>,
}

impl Writer {
    pub fn start(database: Arc<Database>, group_size: usize) -> Self {
        let (jobs, mut waiting) = mpsc::channel::<Box<dyn Job>>(MAX_WAITING);
        let writer = Self { jobs, tally: Arc::default() };
        let tally = writer.tally.clone();
        std::thread::spawn(move || {
            let (mut group, mut retry_at) = (Vec::new(), Instant::now());
            while waiting.blocking_recv_many(&mut group, group_size) > 0 {
                let started = Instant::now();
                if started < retry_at {
                    group.drain(..).for_each(|job| job.finish(Err(StoreError::Full)));
                    continue;
                }
                let commit = || database.write(|tables| group.iter_mut().try_for_each(|job| job.run(tables)));
                // One request's bug must not end all writing.
                let result = catch_unwind(AssertUnwindSafe(commit)).unwrap_or(Err(StoreError::damaged("a request")));
                if let Err(StoreError::Full) = result {
                    // Each failure opens the file again, which holds up readers. They get most of the time.
                    retry_at = Instant::now() + started.elapsed() * 4;
                }
                tally.writes.fetch_add(group.len() as u64, Relaxed);
                if result.is_ok() { &tally.commits } else { &tally.failures }.fetch_add(1, Relaxed);
                tally.failing.store(result.is_err(), Relaxed);
                group.drain(..).for_each(|job| job.finish(result.clone()));
            }
        });
        writer
    }

    pub async fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writing) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job = Box::new(Pending { work: Some(work), value: None, reply });
        self.jobs.send(job).await.map_err(|_| StoreError::Stopped)?;
        answer.await.map_err(|_| StoreError::Stopped)?
    }

    pub fn is_failing(&self) -> bool {
        self.tally.failing.load(Relaxed)
    }

    pub fn counts(&self) -> WriteCounts {
        let Tally { writes, commits, failures, .. } = &*self.tally;
        WriteCounts { writes: writes.load(Relaxed), commits: commits.load(Relaxed), failures: failures.load(Relaxed) }
    }
}
