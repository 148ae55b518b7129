//! Gives jobs to the engine's workers.

use std::cell::RefCell;

use tessera_app::platform::worker;
use tessera_gomoku::Game;
use tessera_gomoku::job::{Job, Report, Task};

type Link = worker::Link<Report>;

thread_local! {
    /// The worker of the last job that ran to its end. What it has searched helps with the next.
    static IDLE: RefCell<Option<Link>> = const { RefCell::new(None) };
}

/// A job that is being done. Dropping it before its end stops the worker at once.
pub struct Run {
    link: Option<Link>,
    pub is_done: bool,
}

impl Run {
    pub fn start(game: Game, task: Task) -> Self {
        let link = IDLE.take().or_else(|| Link::start("gomoku"));
        link.as_ref().inspect(|link| link.send(&Job { game, task }, &wasm_bindgen::JsValue::NULL));
        Self { link, is_done: false }
    }

    /// `None` once the job is done, or the worker has failed.
    pub async fn next(&mut self) -> Option<Report> {
        match self.link.as_mut()?.next().await {
            Some(Report::Done) => {
                self.is_done = true;
                IDLE.set(self.link.take());
                None
            }
            None => self.link.take().and(None),
            report => report,
        }
    }

    pub async fn last(mut self) -> Option<Report> {
        let mut last = None;
        while let Some(report) = self.next().await {
            last = Some(report);
        }
        last
    }
}
