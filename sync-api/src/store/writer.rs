//! Runs the one thread that writes. The writes that arrive during a commit all go into the next commit, so many clients
//! share the cost of flushing to disk. Parties take turns, so that one with many long writes cannot keep the others
//! out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::database::Database;
use super::{StoreError, WriteTables};
use crate::fairness::{FairQueue, Party};

const MAX_WAITING: usize = 1_024;
/// A transaction takes no further writes once it has run this long, because those that it has are waiting for it.
const MAX_GROUP_TIME: Duration = Duration::from_millis(100);

type JobQueue = FairQueue<Box<dyn Job>>;

trait Job: Send {
    fn run(&mut self, tables: &mut WriteTables) -> Result<(), StoreError>;
    fn finish(self: Box<Self>, committed: Result<(), StoreError>);
}

struct PendingWrite<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T, StoreError>>,
    _place_in_queue: OwnedSemaphorePermit,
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
    queue: Arc<JobQueue>,
    places: Arc<Semaphore>,
    counters: Arc<Counters>,
}

fn write_until_closed(database: &Database, queue: &JobQueue, group_size: usize, counters: &Counters) {
    let mut retry_at = Instant::now();
    while let Some((first_turn, first)) = queue.pop() {
        let started = Instant::now();
        if started < retry_at {
            first.finish(Err(StoreError::Full));
            continue;
        }
        let mut group = vec![first];
        let run_group = |tables: &mut WriteTables| {
            let mut turn = first_turn;
            while let Some(job) = group.last_mut() {
                job.run(tables)?;
                drop(turn);
                let has_room = group.len() < group_size && started.elapsed() < MAX_GROUP_TIME;
                let Some((next_turn, next)) = has_room.then(|| queue.try_pop()).flatten() else { break };
                turn = next_turn;
                group.push(next);
            }
            Ok(())
        };
        // A panic in one request must not end all writing.
        let result = catch_unwind(AssertUnwindSafe(|| database.write(run_group)))
            .unwrap_or_else(|_| Err(StoreError::damaged("a request")));
        if let Err(StoreError::Full) = result {
            // Each failure opens the file again, which holds up readers. Waiting leaves them most of the time.
            retry_at = Instant::now() + started.elapsed() * 4;
        }
        counters.count_commit(group.len(), result.is_ok());
        for job in group {
            job.finish(result.clone());
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.queue.close();
    }
}

impl Writer {
    pub fn start(database: Arc<Database>, group_size: usize) -> Self {
        let queue = Arc::new(JobQueue::default());
        let counters = Arc::new(Counters::default());
        let places = Arc::new(Semaphore::new(MAX_WAITING));
        let writer = Self { queue: queue.clone(), places, counters: counters.clone() };
        std::thread::spawn(move || write_until_closed(&database, &queue, group_size, &counters));
        writer
    }

    pub async fn submit<T: Send + 'static>(
        &self,
        party: Party,
        work: impl FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let place = self.places.clone().acquire_owned().await.map_err(|_| StoreError::Stopped)?;
        self.enqueue(party, place, work).await.map_err(|_| StoreError::Stopped)?
    }

    pub fn submit_if_room(&self, work: impl FnOnce(&mut WriteTables) -> Result<(), StoreError> + Send + 'static) {
        if let Ok(place) = self.places.clone().try_acquire_owned() {
            self.enqueue(Party::Server, place, work);
        }
    }

    fn enqueue<T: Send + 'static>(
        &self,
        party: Party,
        place: OwnedSemaphorePermit,
        work: impl FnOnce(&mut WriteTables) -> Result<T, StoreError> + Send + 'static,
    ) -> oneshot::Receiver<Result<T, StoreError>> {
        let (reply, answer) = oneshot::channel();
        self.queue.push(party, Box::new(PendingWrite { work: Some(work), value: None, reply, _place_in_queue: place }));
        answer
    }

    pub fn is_failing(&self) -> bool {
        self.counters.failing.load(Relaxed)
    }

    pub fn counts(&self) -> WriteCounts {
        let Counters { writes, commits, failures, .. } = &*self.counters;
        WriteCounts { writes: writes.load(Relaxed), commits: commits.load(Relaxed), failures: failures.load(Relaxed) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_write_goes_before_the_backlog_of_another_account() {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::start(Arc::new(Database::open(folder.path(), 1 << 20).unwrap()), 256);
        let place = || writer.places.clone().try_acquire_owned().unwrap();
        let (release, released) = mpsc::channel();
        writer.enqueue(Party::Account([1; 16]), place(), move |_| Ok(released.recv()));
        let (note, order) = mpsc::channel();
        let writes = [1, 1, 1, 2].map(|account| {
            let note = note.clone();
            writer.enqueue(Party::Account([account; 16]), place(), move |_| Ok(note.send(account)))
        });
        release.send(()).unwrap();
        for write in writes {
            assert!(write.await.unwrap().is_ok());
        }
        assert_eq!(Vec::from_iter(order.try_iter()), [2, 1, 1, 1]);
    }
}
