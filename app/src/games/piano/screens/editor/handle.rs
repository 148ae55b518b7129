//! Runs the editor's model, and keeps it in step with the document that holds the text.

use std::ops::Deref;

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_piano::{Hand, Pitch};

use crate::games::piano::model::document;
use crate::games::piano::model::editor::{Effect, Event, ScoreEditor};
use crate::games::piano::screens::audio::instrument;
use crate::games::piano::screens::records::song_draft::DOCUMENT;
use crate::games::piano::screens::wording;
use crate::kit::model::Model;
use crate::kit::ui::{ModelHandle, toast, use_model};

const TYPING_PAUSE_MS: u32 = 350;

#[derive(Clone, Copy, PartialEq)]
pub struct EditorHandle(ModelHandle<ScoreEditor>);

/// The event that brings an editor up to date with the document, if it is behind.
fn text_change(editor: &ScoreEditor) -> Option<Event> {
    let document = DOCUMENT.peek();
    let (text, opening_count) = (document.content.clone(), document.opening_count);
    (!editor.has_text(&text, opening_count)).then_some(Event::TextChanged { text, opening_count })
}

pub fn use_editor() -> EditorHandle {
    let first_state = || {
        let mut editor = ScoreEditor::default();
        if let Some(event) = text_change(&editor) {
            editor.update(event);
        }
        editor
    };
    let editor = EditorHandle(use_model(first_state, perform));
    use_effect(move || {
        DOCUMENT.read();
        editor.catch_up();
    });
    editor
}

fn perform(effect: Effect, editor: ModelHandle<ScoreEditor>) {
    match effect {
        Effect::SetText(text) => DOCUMENT.send(document::Event::Edit(text)),
        Effect::AwaitTypingPause { text_version } => {
            spawn(async move {
                sleep(TYPING_PAUSE_MS).await;
                editor.send(Event::TypingPaused { text_version });
            });
        }
        Effect::RefuseEdit(error) => toast::failure(wording::score_error(&error)).show(),
        Effect::Sound(pitch) => sound_briefly(pitch),
    }
}

pub fn sound_briefly(pitch: Pitch) {
    instrument::strike(pitch, Hand::Right.force());
    instrument::release(pitch);
}

impl EditorHandle {
    /// An edit that comes straight after typing or Undo must build on the new text, so the editor catches up first.
    pub fn send(self, event: Event) {
        self.catch_up();
        self.0.send(event);
    }

    fn catch_up(self) {
        let change = text_change(&self.0.peek());
        if let Some(event) = change {
            self.0.send(event);
        }
    }
}

impl Deref for EditorHandle {
    type Target = Signal<ScoreEditor>;

    fn deref(&self) -> &Signal<ScoreEditor> {
        &self.0
    }
}
