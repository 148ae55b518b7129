//! The level above the editor, which follows the score and the cursor.

use dioxus::prelude::*;

use super::handle::EditorHandle;
use crate::games::piano::model::playback::Event;
use crate::games::piano::screens::records::song_draft::DOCUMENT;
use crate::games::piano::screens::stage::{PlaybackController, use_playback};

fn return_to_cursor(editor: EditorHandle, playback: PlaybackController) {
    playback.send(Event::Seek(editor.peek().preview_ms()));
}

/// Plays from the start of the cursor's bar, or stops.
pub fn toggle(editor: EditorHandle, playback: PlaybackController) {
    if playback.is_playing() {
        playback.pause();
        return_to_cursor(editor, playback);
    } else {
        playback.send(Event::Seek(editor.peek().start_ms()));
        playback.play();
    }
}

pub fn use_preview(editor: EditorHandle) -> PlaybackController {
    let playback = use_playback(move |playback, _| return_to_cursor(editor, playback));
    let parsed = use_memo(move || editor.read().parsed.clone());
    let cursor = use_memo(move || editor.read().cursor);
    let keyboard = use_memo(move || editor.read().keyboard());
    let recording = use_memo(|| DOCUMENT.read().links.recording.clone());
    use_effect(move || {
        playback.send(Event::load_for_listening(&parsed().score));
        return_to_cursor(editor, playback);
    });
    use_effect(move || {
        cursor.read();
        return_to_cursor(editor, playback);
    });
    use_effect(move || playback.send(Event::SetKeyboard(keyboard())));
    use_effect(move || {
        playback.set_recording(recording());
        // Starting again from the same place lets a new offset be heard at once.
        let position = playback.model.read().with_performance(|performance| performance.now());
        if let Some(position) = position.filter(|_| playback.is_playing()) {
            playback.send(Event::Seek(position));
        }
    });
    playback
}
