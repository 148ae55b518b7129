//! The Lab's drafts. A worker reports each version of its board, and the page keeps the last one.

use futures_util::FutureExt;
use tessera_core::json::to_json;
use tessera_core::sync::client::Draft;
use tessera_life::lab::protocol::{Command, LabDraft};
use tessera_life::record as life;

use super::desk::LabClient;
use crate::games::life::routes::Route;
use crate::kit::records::drafts::{Editor, Work, label_of};
use crate::kit::records::save::SaveFormState;
use crate::kit::session::scope::{Scope, Scoped};

pub static LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);
static REPLAY_LABEL: Scoped<SaveFormState> = Scoped::new(SaveFormState::default);

pub static EDITOR: Editor = Editor { id: "life-lab", label: &LABEL, ..SHARED };

/// What is drawn on a replay has a draft too, which opens in the Lab.
pub static REPLAY_EDITOR: Editor =
    Editor { id: "life-lab-replay", label: &REPLAY_LABEL, work: || work(LabClient::Replay), clear: || {}, ..SHARED };

const SHARED: Editor = Editor {
    id: "",
    kind: life::KIND.id,
    address: || Route::LifeLab.into(),
    label: &LABEL,
    reopens_saved_work: true,
    work: || work(LabClient::Own),
    show: |draft| {
        LabClient::Own.open();
        LabClient::Own.send(Command::Flush);
        LabClient::Own.send_text(Command::Restore, &request_restore(draft, true));
    },
    clear: || {
        with(|boards| boards.reported[LabClient::Own as usize] = None);
        LabClient::Own.close();
    },
    body: || LabClient::Own.body().boxed_local(),
    note_saved: |_| [Command::NoteSaved, Command::Flush].into_iter().for_each(|command| LabClient::Own.send(command)),
};

#[derive(Default)]
struct Boards {
    /// What each desk's worker has last reported of the pattern that it has open.
    reported: [Option<LabDraft>; 2],
    /// The draft that the worker has been asked to restore.
    restoring: Option<Draft>,
}

fn with<T>(work: impl FnOnce(&mut Boards) -> T) -> T {
    work(&mut Scope::Records.cell().borrow_mut())
}

fn editor(desk: LabClient) -> &'static Editor {
    if desk == LabClient::Own { &EDITOR } else { &REPLAY_EDITOR }
}

fn work(desk: LabClient) -> Option<Work> {
    let LabDraft { body, is_unsaved, view, .. } = with(|boards| boards.reported[desk as usize].clone())?;
    Some(Work { body, is_edited: is_unsaved, view })
}

fn for_worker(draft: &Draft) -> LabDraft {
    let note = to_json(&label_of(draft));
    LabDraft { body: draft.body.clone(), note, is_unsaved: draft.summary.is_unsaved, view: draft.view.clone() }
}

/// What goes with [`Command::Restore`]. A draft that the player has chosen is restored after the one found at start.
fn request_restore(draft: Draft, is_chosen: bool) -> String {
    let json = to_json(&for_worker(&draft));
    with(|boards| (is_chosen || boards.restoring.is_none()).then(|| boards.restoring = Some(draft)));
    json
}

/// What a new worker starts from. It is empty if there is no draft.
pub async fn first_board() -> String {
    let draft = EDITOR.last_draft().await;
    EDITOR.start_afresh();
    draft.map(|draft| request_restore(draft, false)).unwrap_or_default()
}

pub fn note_restored() {
    if let Some(draft) = with(|boards| boards.restoring.take()) {
        with(|boards| boards.reported[LabClient::Own as usize] = Some(for_worker(&draft)));
        EDITOR.adopt(&draft);
    }
}

pub fn note_reported(desk: LabClient, board: LabDraft) {
    with(|boards| boards.reported[desk as usize] = Some(board));
    editor(desk).keep();
}

/// Another pattern has become a desk's board. Returns whether the last one was unsaved, and so stays among the drafts.
pub fn note_replaced(desk: LabClient, label: SaveFormState) -> bool {
    let was_unsaved = editor(desk).has_unsaved_work();
    editor(desk).begin_another();
    with(|boards| boards.reported[desk as usize] = None);
    *editor(desk).label.write() = label;
    was_unsaved
}
