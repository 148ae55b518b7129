//! Tells the answers of a model's current background job from the late answers of jobs that it has given up.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JobId(u32);

/// A slot holds at most one running job.
#[derive(Default)]
pub struct JobSlot {
    latest: JobId,
    is_running: bool,
}

impl JobSlot {
    /// The new job replaces the one that was running.
    pub fn start(&mut self) -> JobId {
        self.latest = JobId(self.latest.0.wrapping_add(1));
        self.is_running = true;
        self.latest
    }

    /// Returns whether a job was running.
    pub fn stop(&mut self) -> bool {
        std::mem::take(&mut self.is_running)
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn holds(&self, job: JobId) -> bool {
        self.is_running && self.latest == job
    }
}
