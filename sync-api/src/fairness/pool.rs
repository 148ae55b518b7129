//! Threads that run blocking work in a fair order. A party never has more than one of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tokio::sync::oneshot;

use super::{FairQueue, Party};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Debug, thiserror::Error)]
#[error("the server failed while it worked on the request")]
pub struct JobPanicked;

pub struct FairPool(Arc<FairQueue<Job>>);

impl FairPool {
    pub fn new(threads: usize) -> Self {
        let queue = Arc::new(FairQueue::<Job>::default());
        for _ in 0..threads {
            let queue = queue.clone();
            std::thread::spawn(move || {
                while let Some((_turn, job)) = queue.pop() {
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            });
        }
        Self(queue)
    }

    /// Queues `work`, and returns its result when it is done. If the future is dropped before the party's turn, as it
    /// is when a client disconnects, the work is never started.
    pub fn run<T: Send + 'static>(
        &self,
        party: Party,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> impl Future<Output = Result<T, JobPanicked>> {
        let (reply, result) = oneshot::channel();
        let job = move || {
            if !reply.is_closed() {
                let _ = reply.send(work());
            }
        };
        self.0.push(party, Box::new(job));
        async { result.await.map_err(|_| JobPanicked) }
    }
}

impl Drop for FairPool {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    const ADA: Party = Party::Account([1; 16]);
    const BO: Party = Party::Account([2; 16]);

    #[tokio::test]
    async fn stuck_jobs_hold_up_only_their_own_party_and_abandoned_ones_never_run() {
        let pool = FairPool::new(2);
        let (release, released) = mpsc::channel();
        let (note_run, runs) = mpsc::channel();
        let stuck = pool.run(ADA, move || released.recv());
        let abandoned = pool.run(ADA, move || note_run.send(()));
        assert_eq!(pool.run(BO, || 7).await.unwrap(), 7);
        drop(abandoned);
        release.send(()).unwrap();
        assert!(stuck.await.is_ok() && runs.recv().is_err());
    }

    #[tokio::test]
    async fn a_panic_fails_one_job() {
        let pool = FairPool::new(1);
        assert!(pool.run(ADA, || panic!("on purpose")).await.is_err());
        assert!(pool.run(ADA, || ()).await.is_ok());
    }
}
