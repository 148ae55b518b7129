//! The form for choosing how a piece is arranged, with the result to see and hear.

use std::ops::RangeInclusive;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_piano_import::arrange::{Choice, Depth, Keyboard, Part};

use super::wording;
use super::worker::OpenedFile;
use crate::games::piano::model::import::{ArrangementForm, Effect, Event, song_to_open};
use crate::games::piano::model::playback;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::games::piano::screens::records::song_draft;
use crate::games::piano::screens::stage::{PlaybackController, Preview, use_watched_playback};
use crate::kit::records::recordings;
use crate::kit::ui::{Check, Choices, Glyph, Icon, Menu, ModelHandle, Problem, go, use_model, use_task};

const KEYBOARD_STORAGE_KEY: &str = "piano-keyboard";
const SHARPS: RangeInclusive<i32> = -7..=7;

type FormHandle = ModelHandle<ArrangementForm>;

/// The keyboard that was last chosen on this device, or else the device's own.
pub fn last_keyboard() -> Keyboard {
    let own = if page::has_coarse_pointer() { Keyboard::Phone } else { Keyboard::Computer };
    WebStorage::Device.get(KEYBOARD_STORAGE_KEY).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or(own)
}

fn perform(effect: Effect, form: FormHandle, file: OpenedFile, playback: PlaybackController) {
    match effect {
        Effect::Arrange(choice) => {
            spawn(async move {
                let answer = file.arrange(choice.clone()).await;
                form.send(Event::Arranged(choice, answer));
            });
        }
        Effect::RememberKeyboard(keyboard) => {
            WebStorage::Device.set(KEYBOARD_STORAGE_KEY, serde_json::to_string(&keyboard).ok().as_deref());
        }
        Effect::PausePreview => playback.pause(),
        Effect::Preview { score, is_solo } => {
            let plays = score.is_some() && (is_solo || playback.is_playing());
            playback.send(playback::Event::load_for_listening(&score.unwrap_or_default()));
            if plays {
                playback.play();
            }
        }
    }
}

async fn open_in_editor(file: OpenedFile, choice: Choice, keeps_recording: bool) -> Result<(), String> {
    let (arranged, _) = file.arrange(choice).await?;
    let recording = file.recording.filter(|_| keeps_recording);
    let song = song_to_open(arranged, recording.as_ref().map(|it| it.id.clone())).ok_or(msg::music_too_large())?;
    if let Some(recording) = recording.filter(|_| song.links.recording.is_some()) {
        // The song names the recording even if that cannot be stored, so that the same file fits it later.
        recordings::keep(&recording).await;
    }
    song_draft::open_unsaved(song, &file.name).await;
    Ok(())
}

#[component]
pub fn Form(file: ReadSignal<OpenedFile>) -> Element {
    let playback = use_watched_playback();
    let form = use_model(
        || ArrangementForm::new(file.peek().suggested.clone()),
        move |effect, form| perform(effect, form, file.peek().clone(), playback),
    );
    use_effect(move || form.send(Event::Opened));
    let task = use_task();
    let open = move |_| {
        let work = open_in_editor(file(), form.peek().choice.clone(), form.peek().keeps_recording);
        task.run(work, |()| go(Route::PianoEditor));
    };
    let (state, opened) = (form.read(), file.read());
    let (summary, problem) = match state.answer() {
        Some(Ok((arranged, score))) => (Some(wording::summary(arranged, score)), None),
        Some(Err(problem)) => (None, Some(problem.clone())),
        None => (None, None),
    };
    let title = if opened.outline.title.is_empty() { &opened.name } else { &opened.outline.title };
    let draft_warning = opened.recording.is_some().then(|| msg::music_draft().into());
    let warnings = draft_warning.into_iter().chain(opened.outline.warnings.iter().map(wording::warning));
    rsx! {
        Preview { playback }
        div { class: "piano-options",
            div {
                h2 { bdi { "{title}" } }
                p { class: "muted small", role: "status", "data-testid": "import-summary",
                    {summary.as_deref().unwrap_or("\u{a0}")}
                }
            }
            for warning in warnings { p { class: "note warn", Icon { glyph: Glyph::ALERT } span { "{warning}" } } }
            ArrangementChoices { form, detected_sharps: opened.suggested.sharps }
            h2 { {msg::music_tracks()} }
            ul { class: "piano-tracks", for track in 0..state.choice.parts.len() { TrackRow { form, file, track } } }
            if opened.recording.is_some() {
                Check {
                    label: msg::music_keep_recording(),
                    checked: state.keeps_recording,
                    onchange: move |keeps| form.send(Event::KeepRecording(keeps)),
                }
                p { class: "muted small", {msg::piano_recording_hint()} }
            }
            div { class: "piano-finish",
                Problem { text: problem.or(task.error()) }
                button { class: "button primary", disabled: task.is_busy() || summary.is_none(), onclick: open,
                    Icon { glyph: Glyph::EDIT }
                    {msg::music_open()}
                }
            }
        }
    }
}

#[component]
fn ArrangementChoices(form: FormHandle, detected_sharps: i32) -> Element {
    let Choice { depth, keyboard, sharps, .. } = form.read().choice;
    rsx! {
        Choices {
            label: msg::music_depth(),
            labels: Depth::ALL.map(wording::depth).to_vec(),
            chosen: depth as usize,
            onchoose: move |index: usize| form.send(Event::SetDepth(Depth::ALL[index])),
        }
        div { class: "piano-pair",
            Menu {
                label: msg::music_keyboard(),
                labels: Keyboard::ALL.map(wording::keyboard).to_vec(),
                chosen: keyboard as usize,
                onchoose: move |index: usize| form.send(Event::SetKeyboard(Keyboard::ALL[index])),
            }
            Menu {
                label: msg::music_key(),
                labels: SHARPS.map(|sharps| wording::key(sharps, sharps == detected_sharps)).collect::<Vec<_>>(),
                chosen: (sharps - SHARPS.start()) as usize,
                onchoose: move |index: usize| form.send(Event::SetSharps(index as i32 + SHARPS.start())),
            }
        }
    }
}

#[component]
fn TrackRow(form: FormHandle, file: ReadSignal<OpenedFile>, track: usize) -> Element {
    let file = file.read();
    let Some(outline) = file.outline.tracks.get(track) else { return rsx! {} };
    let name = wording::track(track, outline, file.recording.is_some());
    let (part, is_solo) = (form.read().choice.parts[track], form.read().solo_track == Some(track));
    rsx! {
        li { class: if part == Part::Off { "off" }, "data-testid": "import-track",
            button {
                class: "icon-button",
                aria_label: msg::music_hear(&name),
                title: msg::music_hear(&name),
                aria_pressed: is_solo,
                onclick: move |_| form.send(Event::ToggleSolo { track }),
                Icon { glyph: if is_solo { Glyph::CLOSE } else { Glyph::PLAY } }
            }
            div { bdi { "{name}" } small { class: "muted", {wording::track_facts(outline)} } }
            Menu {
                label: name.clone(),
                labels: Part::ALL.map(wording::part).to_vec(),
                chosen: part as usize,
                onchoose: move |index: usize| form.send(Event::SetPart { track, part: Part::ALL[index] }),
            }
        }
    }
}
