//! The page's loop: it waits for a trigger, runs a round, and reports.
#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use tessera_core::sync::client::{Backoff, BatchSize, ClientError, LoginStatus, Space, SyncError};
use tessera_core::sync::wire::Nudge;
use wasm_bindgen_futures::spawn_local;

use super::away::{AwaySync, AwayTrigger};
use super::live::{Live, LiveEvent};
use crate::platform::offline::BackgroundSync;
use crate::platform::page::{self, document, listen, window};
use crate::platform::{random_bytes, within};
use crate::storage::{self, StorageEvent, guest_records};
use crate::sync::status::{Activity, is_offline, retry_delay_ms};

/// How often a visible page asks, where no WebSocket gets through.
const POLL_MS: u32 = 10_000;
/// How long changes may wait for the tab that made them, which may have closed.
const TAKE_OVER_MS: u32 = 1_500;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trigger {
    /// The player changed something in this tab.
    Edit,
    /// A round in progress is likely stuck or beside the point: start again.
    Fresh,
    /// The page has come into view, or the live socket has closed.
    Check,
    /// The live socket has opened, so the server is there.
    Connected,
    Nudge(Nudge),
    /// Something changed that may bear on how long to wait.
    Reconsider,
}

#[derive(Clone)]
pub struct Driver {
    triggers: UnboundedSender<Trigger>,
    space: Rc<RefCell<Space>>,
    live: Live,
    away: AwaySync,
    background: BackgroundSync,
}

fn token(space: &Space) -> Option<&str> {
    space.login.as_ref().filter(|login| login.standing == LoginStatus::Active).map(|login| login.token.as_str())
}

impl Driver {
    pub fn start(report: impl Fn(Activity) + 'static) -> Self {
        let (triggers, waiting) = unbounded();
        let nudges = triggers.clone();
        let live = Live::new(move |event| {
            let _ = nudges.unbounded_send(match event {
                LiveEvent::Head(head) => Trigger::Nudge(head),
                LiveEvent::Opened => Trigger::Connected,
                LiveEvent::Closed => Trigger::Check,
            });
        });
        let background = BackgroundSync::prepare();
        let away = AwaySync::start(background.clone());
        let driver = Self { triggers, space: Rc::default(), live, away, background };
        for event in ["online", "offline"] {
            let driver = driver.clone();
            listen(&window(), event, move |_| driver.sync_now());
        }
        let watcher = driver.clone();
        listen(&document(), "visibilitychange", move |_| {
            watcher.connect();
            watcher.away.send(AwayTrigger::Retry);
            watcher.ask_for_background_sync();
            watcher.send(if page::is_visible() { Trigger::Check } else { Trigger::Reconsider });
        });
        spawn_local(
            Loop {
                driver: driver.clone(),
                waiting,
                batch_size: BatchSize::default(),
                backoff: Backoff::default(),
                last_nudge: None,
            }
            .run(report),
        );
        driver
    }

    pub fn sync_now(&self) {
        self.live.follow(None);
        self.connect();
        self.send(Trigger::Fresh);
        self.away.send(AwayTrigger::Retry);
    }

    /// Tells the driver how the active space now stands. Returns whether that starts a new login's sync.
    pub fn observe(&self, space: &Space, own_commit: bool) -> bool {
        let before = self.space.replace(space.clone());
        let new_login = token(&before) != token(space);
        if new_login {
            self.sync_now();
        } else if own_commit && before.edits != space.edits {
            self.ask_for_background_sync();
            self.send(Trigger::Edit);
        } else if !own_commit {
            self.send(Trigger::Reconsider);
            self.away.send(AwayTrigger::Changed);
        }
        new_login
    }

    fn send(&self, trigger: Trigger) {
        let _ = self.triggers.unbounded_send(trigger);
    }

    fn connect(&self) {
        self.live.follow(token(&self.space.borrow()).filter(|_| page::is_visible() && page::is_online()));
    }

    fn has_work(&self) -> bool {
        let space = self.space.borrow();
        token(&space).is_some() && space.has_work()
    }

    /// A page that is in view and online needs no help.
    fn ask_for_background_sync(&self) {
        if (self.has_work() || self.away.has_work()) && !(page::is_visible() && page::is_online()) {
            self.background.request();
        }
    }
}

struct Loop {
    driver: Driver,
    waiting: UnboundedReceiver<Trigger>,
    batch_size: BatchSize,
    backoff: Backoff,
    last_nudge: Option<Nudge>,
}

impl Loop {
    async fn run(mut self, report: impl Fn(Activity)) {
        let (mut error, mut backlog) = (None, Vec::new());
        loop {
            let trigger = self.wait(error.as_ref(), &mut backlog).await;
            // Routine checks and retries run quietly, so that the chip does not flicker.
            if matches!(trigger, Trigger::Fresh) && page::is_online()
                || matches!(trigger, Trigger::Edit | Trigger::Nudge(_)) && error.is_none()
            {
                report(Activity::Working);
            }
            // Another tab may have died between a commit and its announcement.
            if trigger == Trigger::Check
                && guest_records().active_space().await.is_ok_and(|it| it != *self.driver.space.borrow())
            {
                storage::tell(&StorageEvent::Reconnect);
            }
            let Some(result) = self.round(&mut backlog).await else { continue };
            error = result
                .err()
                .filter(|it| !matches!(it, SyncError::NeedsLogin | SyncError::Device(ClientError::LoggedOut)));
            if error.is_none() {
                self.backoff = Backoff::default();
            }
            self.driver.ask_for_background_sync();
            report(error.clone().map_or(Activity::Resting, Activity::Failed));
        }
    }

    /// Runs a round, unless it is given up for a fresh one. Other triggers are put aside for afterwards.
    async fn round(&mut self, backlog: &mut Vec<Trigger>) -> Option<Result<(), SyncError>> {
        let mut round = pin!(super::round(&mut self.batch_size));
        loop {
            match select(round.as_mut(), self.waiting.next()).await {
                Either::Left((result, _)) => return Some(result),
                Either::Right((trigger, _)) => {
                    backlog.retain(|&known| {
                        Some(known) != trigger
                            && !matches!((known, trigger), (Trigger::Nudge(_), Some(Trigger::Nudge(_))))
                    });
                    backlog.extend(trigger);
                    if trigger == Some(Trigger::Fresh) {
                        return None;
                    }
                }
            }
        }
    }

    /// Waits for a reason to run a round. A timer counts as `Check`.
    async fn wait(&mut self, error: Option<&SyncError>, backlog: &mut Vec<Trigger>) -> Trigger {
        let random = u32::from_le_bytes(random_bytes());
        let retry_ms = error.map(|error| retry_delay_ms(&mut self.backoff, error, page::is_visible(), random));
        let started = crate::platform::now();
        loop {
            let trigger = match backlog.pop() {
                Some(trigger) => trigger,
                None => {
                    let waited_ms = crate::platform::now().abs_diff(started).try_into().unwrap_or(u32::MAX);
                    let next = match retry_ms.or_else(|| self.routine_ms()) {
                        Some(delay_ms) => within(delay_ms.saturating_sub(waited_ms), self.waiting.next()).await,
                        None => Some(self.waiting.next().await),
                    };
                    next.flatten().unwrap_or(Trigger::Check)
                }
            };
            let worthwhile = match trigger {
                Trigger::Fresh => {
                    self.backoff = Backoff::default();
                    true
                }
                Trigger::Check => true,
                Trigger::Edit => self.driver.has_work() && (page::is_online() || error.is_none()),
                Trigger::Connected => error.is_some_and(is_offline),
                // A head is acted on once, so that a round that keeps failing waits for its timer.
                // This device's own push brings nothing new.
                Trigger::Nudge(head) => {
                    self.last_nudge.replace(head) != Some(head)
                        && !guest_records().active_space().await.is_ok_and(|space| space.has_pulled(head))
                }
                Trigger::Reconsider => false,
            };
            if worthwhile {
                backlog.clear();
                return trigger;
            }
        }
    }

    fn routine_ms(&self) -> Option<u32> {
        let space = self.driver.space.borrow();
        token(&space)?;
        if space.has_work() && space.totals.refused == 0 {
            Some(TAKE_OVER_MS)
        } else {
            (page::is_visible() && !self.driver.live.is_open()).then_some(POLL_MS)
        }
    }
}
