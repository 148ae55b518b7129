//! Gives jobs to the engine's workers.

use tessera_app::platform::worker::Link;
use tessera_gomoku::Game;
use tessera_gomoku::job::{Job, Report, Task};
use wasm_bindgen::JsValue;

use crate::kit::session::scope::Scope;

/// The worker of the last job that ran to its end is kept, because what it has searched helps with the next job.
#[derive(Default)]
struct IdleWorker(Option<Link<Report>>);

/// Dropping a job before its end stops its worker at once.
pub struct EngineJob {
    worker: Option<Link<Report>>,
    is_complete: bool,
}

impl EngineJob {
    pub fn start(game: Game, task: Task) -> Self {
        let IdleWorker(idle) = Scope::Player.cell().take();
        let worker = idle.or_else(|| Link::start("gomoku"));
        if let Some(worker) = &worker {
            worker.send(&Job { game, task }, &JsValue::NULL);
        }
        Self { worker, is_complete: false }
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Returns `None` once the job is complete or the worker has failed.
    pub async fn next_report(&mut self) -> Option<Report> {
        match self.worker.as_mut()?.next().await {
            Some(Report::Done) => {
                self.is_complete = true;
                Scope::Player.cell().replace(IdleWorker(self.worker.take()));
                None
            }
            Some(report) => Some(report),
            None => {
                self.worker = None;
                None
            }
        }
    }

    pub async fn last_report(mut self) -> Option<Report> {
        let mut last = None;
        while let Some(report) = self.next_report().await {
            last = Some(report);
        }
        last
    }
}
