//! The page's end of a Lab worker. The board, the view and the history all live in the worker.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;
use js_sys::Uint8Array;
use tessera_app::platform::files::Download;
use tessera_app::platform::worker::{FromWorker, Worker};
use tessera_app::platform::{page, property};
use tessera_core::json::to_json;
use tessera_core::record::Body;
use tessera_life::format::Format;
use tessera_life::identify::Identity;
use tessera_life::lab::protocol::{Command, Controls, Figures, Placing, Problem, Report};
use wasm_bindgen::JsValue;

use super::drafts::{self, LABEL};
use super::words;
use crate::games::life::msg;
use crate::kit::records::save::SaveFormState;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::sound::{self, Sound};
use crate::kit::ui::toast;

const WORKER: &str = "life-lab";

/// There are two, so that watching a record leaves the player's own work alone.
#[derive(Clone, Copy, PartialEq)]
pub enum LabClient {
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

static CONTROLS: [Scoped<Controls>; 2] = [Scoped::new(Controls::default), Scoped::new(Controls::default)];
static FIGURES: [Scoped<Figures>; 2] = [Scoped::new(Figures::default), Scoped::new(Figures::default)];
static NOTES: [Scoped<Notes>; 2] = [Scoped::new(Notes::default), Scoped::new(Notes::default)];

struct Line {
    worker: Worker,
    /// Commands that wait for the draft to be restored.
    queue: Option<Vec<(String, JsValue)>>,
    saving: Option<oneshot::Sender<Option<Body>>>,
    /// In case it is wanted again under another rule.
    last_file: JsValue,
}

#[derive(Default)]
struct Lines([Option<Line>; 2]);

/// An eighth of the device's memory where the browser tells it, which Safari and Firefox do not.
fn memory_cap_mib() -> u32 {
    let gib = property(&page::window().navigator(), "deviceMemory").and_then(|gib| gib.as_f64()).unwrap_or(2.0);
    ((gib * 128.0) as u32).clamp(128, 1024)
}

impl LabClient {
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
        Scope::Records.cell::<Lines>().borrow_mut().0[self as usize].as_mut().map(work)
    }

    fn set_line(self, line: Option<Line>) {
        Scope::Records.cell::<Lines>().borrow_mut().0[self as usize] = line;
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
        self.set_line(Some(line));
        Scope::Records.spawn(async move {
            let starts = self.notes().peek().starts;
            if self == Self::Own {
                let draft = Uint8Array::from(drafts::first_board().await.as_bytes()).into();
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
        self.set_line(None);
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
        if matches!(report, Report::Opened(_) | Report::Restored(_) | Report::Switched(_)) {
            self.clear_notes();
        }
        match report {
            Report::Controls(controls) => {
                let before = self.controls().replace(controls.clone());
                // A replay has drafts only from when it is drawn on, since writing a giant pattern takes a while.
                if self == Self::Replay && controls.is_unsaved && !before.is_unsaved {
                    self.send_text(Command::Restore, "");
                }
                if before.rule != controls.rule {
                    self.clear_notes();
                } else if controls.is_running || before.selection != controls.selection || controls.stamp.is_some() {
                    self.notes().write().identity = None;
                }
            }
            Report::Figures(figures) => self.figures().set(figures),
            Report::Problem(problem) => self.complain(&problem),
            Report::Opened(name) => self.note_replaced(SaveFormState { name: name.unwrap_or_default(), loaded: None }),
            Report::Switched(note) => self.note_replaced(serde_json::from_str(&note).unwrap_or_default()),
            Report::Placed => sound::play(Sound::Place),
            Report::Copied(text) => drop(spawn_forever(async move {
                let is_shared = page::copy_text(&text).await;
                self.notes().write().has_unshared_copy = !is_shared;
                toast::notice(if is_shared { msg::lab_copied() } else { msg::lab_copied_here() }).show();
            })),
            Report::Identified(identity) => self.notes().write().identity = Some(identity),
            Report::Exported(format) => self.download(format, bytes),
            Report::Saved(body) => drop(self.line(|line| line.saving.take().map(|sender| sender.send(body)))),
            Report::Draft(board) => drafts::note_reported(self, board),
            Report::Restored(_) => drafts::note_restored(),
        }
    }

    fn note_replaced(self, label: SaveFormState) {
        if drafts::note_replaced(self, label) {
            toast::notice(msg::draft_set_aside()).show();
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
