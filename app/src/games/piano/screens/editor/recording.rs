//! Giving the song a recording, and lining the two up.

use dioxus::prelude::*;
use tessera_app::storage::recordings::Recording;
use tessera_core::text::narrow;
use tessera_piano::Ms;
use tessera_piano::record::{Backing, MAX_RECORDING_SECONDS, OFFSETS_MS};

use super::draft::{self, LINKS, OPENINGS};
use crate::games::piano::msg;
use crate::games::piano::screens::backing::Whereabouts;
use crate::games::piano::screens::{sound_files, words};
use crate::kit::records::recordings;
use crate::kit::ui::{Dialog, Entered, FileButton, Glyph, Icon, Problem, use_task};

/// A file is decoded to see that it can be. The lowest rate that every browser has is enough for that.
const TRIAL_RATE: u32 = 8000;
const NUDGES_MS: [Ms; 4] = [-100, -10, 10, 100];

fn link(backing: Option<Backing>) {
    LINKS.write().recording = backing;
    draft::EDITOR.keep_soon();
}

/// The offset stays, since this may be the same music in another file.
async fn attach(file: web_sys::File) -> Result<(), String> {
    let song = *OPENINGS.peek();
    let sound = sound_files::whole(&file, TRIAL_RATE, MAX_RECORDING_SECONDS).await.map_err(words::decode_error)?;
    let recording = Recording::of(&file, sound.duration()).await.ok_or(msg::file_unreadable())?;
    if recordings::keep(&recording).await && *OPENINGS.peek() == song {
        let offset_ms = LINKS.peek().recording.as_ref().map_or(0, |it| it.offset_ms);
        link(Some(Backing { id: recording.id, offset_ms }));
    }
    Ok(())
}

/// Seconds as people type them: `1.5`, `1,5`, `-0.2 s` or `1:02.5`.
fn offset_of(typed: &str) -> Option<Ms> {
    let plain: String = typed
        .chars()
        .map(narrow)
        .map(|it| match it {
            ',' => '.',
            '−' => '-',
            _ => it,
        })
        .collect();
    let plain = plain.trim().trim_end_matches(['s', '秒', ' ']);
    let (sign, rest) = plain.strip_prefix('-').map_or((1.0, plain), |rest| (-1.0, rest));
    let (minutes, seconds) = rest.split_once(':').unwrap_or(("0", rest));
    let seconds =
        60.0 * f64::from(minutes.parse::<u16>().ok()?) + seconds.parse::<f64>().ok().filter(|it| *it >= 0.0)?;
    Some((1000.0 * sign * seconds).round() as Ms).filter(|ms| OFFSETS_MS.contains(ms))
}

#[component]
pub fn RecordingDialog(is_playing: bool, onlisten: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    let (task, mut is_mistyped, backing) = (use_task(), use_signal(|| false), LINKS.read().recording.clone());
    let mut set_offset = move |offset: Option<Ms>| {
        is_mistyped.set(offset.is_none());
        let backing = LINKS.peek().recording.clone();
        if let Some((backing, offset_ms)) = backing.zip(offset) {
            link(Some(Backing { offset_ms, ..backing }));
        }
    };
    let choose = move |files: Vec<web_sys::File>| task.run(attach(files[0].clone()), |()| {});
    rsx! {
        Dialog { title: msg::piano_recording(), onclose,
            p { class: "muted small", {msg::piano_recording_hint()} }
            Problem { text: task.error().or(is_mistyped().then(|| msg::piano_offset_mistyped().into())) }
            if let Some(backing) = backing.clone() {
                Whereabouts { backing: backing.clone() }
                Entered { label: msg::piano_offset(), inputmode: "text", value: "{f64::from(backing.offset_ms) / 1000.0}", onchange: move |text: String| set_offset(offset_of(&text)) }
                div { class: "piano-choices",
                    for nudge in NUDGES_MS {
                        button { class: "button", onclick: move |_| set_offset(Some(backing.offset_ms + nudge).filter(|ms| OFFSETS_MS.contains(ms))), "{nudge:+} ms" }
                    }
                }
                button { class: "button primary", onclick: move |_| onlisten(()),
                    if is_playing { Icon { glyph: Glyph::PAUSE } {msg::pause()} } else { Icon { glyph: Glyph::PLAY } {msg::piano_hear_both()} }
                }
            }
            div { class: "piano-choices",
                FileButton { label: msg::piano_choose_recording(), accept: "audio/*,.m4a,.flac,.ogg,.opus", onchoose: choose,
                    Icon { glyph: Glyph::UPLOAD } if task.is_busy() { {msg::loading()} } else { {msg::piano_choose_recording()} }
                }
                if backing.is_some() { button { class: "button", onclick: |_| link(None), {msg::piano_detach()} } }
            }
        }
    }
}
