//! Work that a form starts, and that must finish even if the player leaves the screen.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Task {
    busy: Signal<bool>,
    error: Signal<Option<String>>,
}

pub fn use_task() -> Task {
    Task { busy: use_signal(|| false), error: use_signal(|| None) }
}

impl Task {
    pub fn is_busy(self) -> bool {
        (self.busy)()
    }

    pub fn error(self) -> Option<String> {
        (self.error)()
    }

    /// Does nothing while earlier work runs. `done` is called only if the screen is still there.
    pub fn run<T>(mut self, work: impl Future<Output = Result<T, String>> + 'static, done: impl FnOnce(T) + 'static) {
        if self.busy.replace(true) {
            return;
        }
        self.error.set(None);
        spawn_forever(async move {
            let result = work.await;
            match (self.busy.try_write().map(|mut busy| *busy = false), result) {
                (Ok(()), Ok(value)) => done(value),
                (Ok(()), Err(error)) => self.error.set(Some(error)),
                (Err(_), Err(error)) => super::toast::failure(error).show(),
                (Err(_), Ok(_)) => {}
            }
        });
    }
}

/// The last row of a form whose work is `task`.
#[component]
pub fn SubmitButton(task: Task, label: &'static str) -> Element {
    rsx! {
        div { class: "actions",
            button { class: "button primary", r#type: "submit", disabled: task.is_busy(), "{label}" }
        }
    }
}
