//! The page's end of a Lab worker. The board, the view and the history all live in the worker.

use std::cell::RefCell;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;
use js_sys::Uint8Array;
use tessera_app::platform::files::Download;
use tessera_app::platform::worker::{FromWorker, Worker};
use tessera_app::platform::{page, property};
use tessera_app::storage::drafts;
use tessera_engine::life::format::Format;
use tessera_engine::life::identify::Identity;
use tessera_engine::life::lab::protocol::{Command, Controls, Figures, Placing, Problem, Report};
use tessera_engine::record::Body;
use tessera_engine::record::life;
use tessera_engine::sync::to_json;
use wasm_bindgen::JsValue;

use super::words;
use crate::records::save::Label;
use crate::text::msg;
use crate::ui::sound::{self, Sound};
use crate::ui::toast;

const WORKER: &str = "life-lab";

/// There are two, so that watching a record leaves the player's own work alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Desk {
    Own,
    Replay,
}

#[derive(Clone, Default, PartialEq)]
pub struct Notes {
    pub identity: Option<Identity>,
    /// What is wrong with the text of a field.
    pub rule_problem: Option<String>,
    pub generation_problem: Option<String>,
    pub has_failed: bool,
    /// Whether the browser kept the last copy from the system's clipboard, so that the next paste must not read that.
    pub has_unshared_copy: bool,
    /// Counts the workers that have been started.
    pub starts: u32,
}

pub static LABEL: GlobalSignal<Label> = Signal::global(|| Label::new(&life::KIND));
static CONTROLS: [GlobalSignal<Controls>; 2] = [Signal::global(Controls::default), Signal::global(Controls::default)];
static FIGURES: [GlobalSignal<Figures>; 2] = [Signal::global(Figures::default), Signal::global(Figures::default)];
static NOTES: [GlobalSignal<Notes>; 2] = [Signal::global(Notes::default), Signal::global(Notes::default)];

struct Line {
    worker: Worker,
    /// Commands that wait for the draft to be restored.
    queue: Option<Vec<(String, JsValue)>>,
    saving: Option<oneshot::Sender<Option<Body>>>,
    /// In case it is wanted again under another rule.
    last_file: JsValue,
}

thread_local! {
    static LINES: [RefCell<Option<Line>>; 2] = const { [RefCell::new(None), RefCell::new(None)] };
}

/// An eighth of the device's memory where the browser tells it, which Safari and Firefox do not.
fn memory_cap_mib() -> u32 {
    let gib = property(&page::window().navigator(), "deviceMemory").and_then(|gib| gib.as_f64()).unwrap_or(2.0);
    ((gib * 128.0) as u32).clamp(128, 1024)
}

impl Desk {
    pub fn controls(self) -> Signal<Controls> {
        CONTROLS[self as usize].signal()
    }

    pub fn figures(self) -> Signal<Figures> {
        FIGURES[self as usize].signal()
    }

    pub fn notes(self) -> Signal<Notes> {
        NOTES[self as usize].signal()
    }

    fn line<T>(self, work: impl FnOnce(&mut Line) -> T) -> Option<T> {
        LINES.with(|lines| lines[self as usize].borrow_mut().as_mut().map(work))
    }

    /// Starts the worker unless it runs.
    pub fn open(self) {
        if self.line(|_| ()).is_some() {
            return;
        }
        let (sender, mut inbox) = mpsc::unbounded();
        let Some(worker) = Worker::start(WORKER, move |message| drop(sender.unbounded_send(message))) else {
            return self.notes().write().has_failed = true;
        };
        worker.send(&memory_cap_mib().to_string(), &JsValue::NULL);
        let line = Line { worker, queue: (self == Self::Own).then(Vec::new), saving: None, last_file: JsValue::NULL };
        LINES.with(|lines| lines[self as usize].replace(Some(line)));
        spawn_forever(async move {
            let starts = self.notes().peek().starts;
            if self == Self::Own {
                let draft = drafts::load(WORKER).await.unwrap_or_default();
                self.line(|line| {
                    let Some(queue) = line.queue.take() else { return };
                    line.worker.send(&to_json(&Command::Restore), &draft);
                    queue.iter().for_each(|(json, attachment)| line.worker.send(json, attachment));
                });
            }
            while let Some(message) = inbox.next().await.filter(|_| self.notes().peek().starts == starts) {
                match message {
                    FromWorker::Message(json, bytes) => {
                        serde_json::from_str(&json).into_iter().for_each(|it| self.hear(it, &bytes))
                    }
                    FromWorker::Failure => {
                        self.close();
                        self.notes().write().has_failed = true;
                    }
                }
            }
        });
    }

    pub fn end(self) {
        LINES.with(|lines| lines[self as usize].take());
    }

    /// Ends the worker and forgets what it has said. A screen that is open starts another.
    pub fn close(self) {
        self.end();
        let starts = self.notes().peek().starts + 1;
        self.notes().set(Notes { starts, ..Notes::default() });
        self.controls().set(Controls::default());
        self.figures().set(Figures::default());
    }

    pub fn send(self, command: Command) {
        self.send_with(command, JsValue::NULL);
    }

    /// `bytes` is a `Uint8Array`.
    pub fn send_with(self, command: Command, bytes: JsValue) {
        self.line(|line| {
            if matches!(command, Command::Open(_)) {
                line.last_file = bytes.clone();
            }
            match &mut line.queue {
                Some(queue) => queue.push((to_json(&command), bytes)),
                None => line.worker.send(&to_json(&command), &bytes),
            }
        });
    }

    pub fn send_text(self, command: Command, text: &str) {
        self.send_with(command, Uint8Array::from(text.as_bytes()).into());
    }

    pub fn hand_over(self, canvas: &web_sys::HtmlCanvasElement) {
        self.line(|line| line.worker.hand_over(canvas));
    }

    /// The board as a record's body. If there is none, the player has been told why.
    pub fn body(self) -> impl Future<Output = Option<Body>> {
        let (sender, body) = oneshot::channel();
        self.line(|line| line.saving = Some(sender));
        self.send(Command::Save);
        async { body.await.ok().flatten() }
    }

    /// For when what they were about is gone.
    fn clear_notes(self) {
        self.notes()
            .with_mut(|notes| (notes.identity, notes.rule_problem, notes.generation_problem) = (None, None, None));
    }

    fn hear(self, report: Report, bytes: &Uint8Array) {
        if matches!(report, Report::Opened(_) | Report::Restored(_)) {
            self.clear_notes();
        }
        match report {
            Report::Controls(controls) => {
                let before = self.controls().replace(controls.clone());
                if before.rule != controls.rule {
                    self.clear_notes();
                } else if controls.is_running || before.selection != controls.selection || controls.stamp.is_some() {
                    self.notes().write().identity = None;
                }
            }
            Report::Figures(figures) => self.figures().set(figures),
            Report::Problem(problem) => self.complain(&problem),
            Report::Opened(name) if self == Self::Own => {
                *LABEL.write() = Label { name: name.unwrap_or_default(), ..Label::new(&life::KIND) }
            }
            Report::Opened(_) => {}
            Report::Placed => sound::play(Sound::Place),
            Report::Copied(text) => drop(spawn_forever(async move {
                let is_shared = page::copy_text(&text).await;
                self.notes().write().has_unshared_copy = !is_shared;
                toast::notice(if is_shared { msg::lab_copied() } else { msg::lab_copied_here() }).show();
            })),
            Report::Identified(identity) => self.notes().write().identity = Some(identity),
            Report::Exported(format) => self.download(format, bytes),
            Report::Saved(body) => drop(self.line(|line| line.saving.take().map(|sender| sender.send(body)))),
            Report::Draft => keep(bytes.clone()),
            Report::Restored(note) => *LABEL.write() = serde_json::from_str(&note).unwrap_or(Label::new(&life::KIND)),
        }
    }

    fn complain(self, problem: &Problem) {
        let text = words::problem(problem);
        match problem {
            Problem::BadRule(_) => self.notes().write().rule_problem = Some(text),
            Problem::BadGeneration | Problem::BeforeStart(_) => self.notes().write().generation_problem = Some(text),
            Problem::UnknownRule(_) => {
                let file = self.line(|line| line.last_file.clone()).unwrap_or_default();
                let open = move || self.send_with(Command::Open(Placing::BoardAsLife), file.clone());
                let toast = toast::failure(text);
                if self == Self::Own { toast.offering(msg::lab_open_as_life(), open) } else { toast }.show();
            }
            _ => toast::failure(text).show(),
        }
    }

    fn download(self, format: Format, bytes: &Uint8Array) {
        let name = Some(LABEL.peek().name.trim().to_owned()).filter(|name| self == Self::Own && !name.is_empty());
        let mut download = Download::default();
        download.push_array(bytes);
        let media_type = if format == Format::Png { "image/png" } else { "application/octet-stream" };
        download.start(&format!("{}.{}", name.as_deref().unwrap_or("pattern"), format.extension()), media_type);
    }
}

/// Writes drafts one at a time, and of those that wait only the last.
fn keep(draft: Uint8Array) {
    thread_local! {
        static WAITING: RefCell<Option<Uint8Array>> = const { RefCell::new(None) };
        static HAS_FAILED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
    }
    if WAITING.replace(Some(draft)).is_some() {
        return;
    }
    spawn_forever(async {
        let starts = Desk::Own.notes().peek().starts;
        while let Some(draft) = WAITING.with_borrow(Clone::clone).filter(|_| Desk::Own.notes().peek().starts == starts)
        {
            let has_failed = drafts::save(WORKER, &draft).await.is_none();
            let had_failed = HAS_FAILED.replace(has_failed);
            if has_failed && !had_failed {
                toast::failure(msg::lab_draft_failed()).show();
            }
            WAITING.with_borrow_mut(|waiting| waiting.take_if(|last| js_sys::Object::is(last, &draft)));
        }
        WAITING.take();
    });
}
