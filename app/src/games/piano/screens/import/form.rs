//! Choosing how a piece is arranged, with the result to see and hear.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_core::record::MAX_BODY_BYTES;
use tessera_piano::Score;
use tessera_piano::record::{Backing, OFFSETS_MS, Song};
use tessera_piano_import::arrange::{Choice, Depth, Keyboard, Part};
use tessera_piano_import::job::Arranged;

use super::reader::Opened;
use super::words;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::games::piano::screens::editor;
use crate::games::piano::screens::screen::{Screen, use_watched_show};
use crate::games::piano::screens::show::Phase;
use crate::games::piano::screens::words::{difficulty, minutes};
use crate::kit::records::recordings;
use crate::kit::text::number;
use crate::kit::ui::{Check, Choices, Glyph, Icon, Menu, Problem, go, use_task};

const KEYBOARD_MEMO: &str = "piano-keyboard";
const SHARPS: std::ops::RangeInclusive<i32> = -7..=7;

/// The one that was last chosen on this device, or else its own.
pub fn usual_keyboard() -> Keyboard {
    let own = if page::has_coarse_pointer() { Keyboard::Phone } else { Keyboard::Computer };
    WebStorage::Device.get(KEYBOARD_MEMO).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or(own)
}

/// One track with all its notes.
fn alone(choice: Choice, track: usize) -> Choice {
    let parts = (0..choice.parts.len()).map(|index| if index == track { Part::Both } else { Part::Off }).collect();
    Choice { parts, depth: Depth::Full, keyboard: Keyboard::Keys88, ..choice }
}

fn summary(arranged: &Arranged, score: &Score) -> String {
    let left_out = (arranged.left_out > 0).then(|| msg::music_left_out(&number(arranged.left_out)));
    let length = minutes(score.timeline.ms(score.length, 100));
    let facts = [difficulty(score.difficulty()).into(), length, msg::music_notes(&number(score.notes.len()))];
    facts.into_iter().chain(left_out).collect::<Vec<_>>().join(" · ")
}

async fn open_in_editor(opened: Opened, choice: Choice, has_backing: bool) -> Result<(), String> {
    let (Arranged { text, offset_ms, .. }, _) = opened.arrange(choice).await?;
    let mut song = Song::new(&text);
    if song.clone().encode().json().len() > MAX_BODY_BYTES {
        return Err(msg::music_too_large().into());
    }
    if let Some((recording, offset_ms)) = opened.recording.zip(offset_ms).filter(|_| has_backing) {
        // If it cannot be stored, the offset is still right for the same file later.
        recordings::keep(&recording).await;
        song.links.recording =
            Some(Backing { id: recording.id, offset_ms: offset_ms.clamp(*OFFSETS_MS.start(), *OFFSETS_MS.end()) });
    }
    editor::open_new(song, &opened.name).await;
    Ok(())
}

#[component]
pub fn Form(opened: ReadSignal<Opened>) -> Element {
    let (show, task) = (use_watched_show(), use_task());
    let (mut choice, mut solo, mut has_backing) =
        (use_signal(|| opened.peek().suggested.clone()), use_signal(|| None::<usize>), use_signal(|| true));
    let arranged = use_resource(move || async move { opened().arrange(choice()).await });
    use_resource(move || async move {
        let score: Option<Rc<Score>> = match (solo(), arranged()) {
            (Some(track), _) => opened().arrange(alone(choice(), track)).await.ok().map(|it| it.1),
            (None, arranged) => arranged.and_then(Result::ok).map(|it| it.1),
        };
        let was_playing = show.phase() == Phase::Playing;
        show.listen_to(&score.clone().unwrap_or_default());
        (score.is_some() && (solo.peek().is_some() || was_playing)).then(|| show.play(0));
    });
    let mut change = move |edit: &dyn Fn(&mut Choice)| {
        solo.take().inspect(|_| show.pause());
        edit(&mut choice.write());
    };
    let choose_keyboard = move |index: usize| {
        WebStorage::Device.set(KEYBOARD_MEMO, serde_json::to_string(&Keyboard::ALL[index]).ok().as_deref());
        change(&|choice| choice.keyboard = Keyboard::ALL[index]);
    };
    let hear = move |track| {
        show.pause();
        solo.set(Some(track).filter(|&track| solo() != Some(track)));
    };
    let open = move |_| task.run(open_in_editor(opened(), choice(), has_backing()), |()| go(Route::PianoEditor));
    let (Choice { depth, keyboard, sharps, .. }, outcome, opened_now) = (choice(), arranged(), opened.read());
    let (is_recording, found_sharps) = (opened_now.recording.is_some(), opened_now.suggested.sharps);
    rsx! {
        Screen { show }
        div { class: "piano-options",
            div {
                h2 { bdi { if opened_now.outline.title.is_empty() { "{opened_now.name}" } else { "{opened_now.outline.title}" } } }
                p { class: "muted small", role: "status", "data-testid": "import-summary",
                    if let Some(Ok((arranged, score))) = &outcome { {summary(arranged, score)} } else { "\u{a0}" }
                }
            }
            for note in is_recording.then(|| msg::music_draft().into()).into_iter().chain(opened_now.outline.warnings.iter().map(words::warning)) {
                p { class: "note warn", Icon { glyph: Glyph::ALERT } span { "{note}" } }
            }
            Choices { label: msg::music_depth(), labels: Depth::ALL.map(words::depth).to_vec(), chosen: depth as usize, onchoose: move |index: usize| change(&|choice| choice.depth = Depth::ALL[index]) }
            div { class: "piano-pair",
                Menu { label: msg::music_keyboard(), labels: Keyboard::ALL.map(words::keyboard).to_vec(), chosen: keyboard as usize, onchoose: choose_keyboard }
                Menu { label: msg::music_key(), labels: SHARPS.map(|it| words::key(it, it == found_sharps)).collect::<Vec<_>>(), chosen: (sharps - SHARPS.start()) as usize, onchoose: move |index: usize| change(&|choice| choice.sharps = index as i32 + SHARPS.start()) }
            }
            h2 { {msg::music_tracks()} }
            Tracks { opened, parts: choice.read().parts.clone(), solo: solo(), onhear: hear, onchoose: move |(track, part): (usize, Part)| change(&|choice| choice.parts[track] = part) }
            if is_recording {
                Check { label: msg::music_keep_recording(), checked: has_backing(), onchange: move |it| has_backing.set(it) }
                p { class: "muted small", {msg::piano_recording_hint()} }
            }
            div { class: "piano-finish",
                Problem { text: outcome.clone().and_then(Result::err).or(task.error()) }
                button { class: "button primary", disabled: task.is_busy() || !matches!(outcome, Some(Ok(_))), onclick: open, Icon { glyph: Glyph::EDIT } {msg::music_open()} }
            }
        }
    }
}

#[component]
fn Tracks(
    opened: ReadSignal<Opened>,
    parts: Vec<Part>,
    solo: Option<usize>,
    onhear: EventHandler<usize>,
    onchoose: EventHandler<(usize, Part)>,
) -> Element {
    let opened = opened.read();
    let name = |index, track| words::track(index, track, opened.recording.is_some());
    rsx! {
        ul { class: "piano-tracks",
            for (index, track, part, name) in opened.outline.tracks.iter().zip(parts).enumerate().map(|(index, (track, part))| (index, track, part, name(index, track))) {
                li { class: if part == Part::Off { "off" }, "data-testid": "import-track",
                    button { class: "icon-button", aria_label: msg::music_hear(&name), title: msg::music_hear(&name), aria_pressed: solo == Some(index), onclick: move |_| onhear(index),
                        Icon { glyph: if solo == Some(index) { Glyph::CLOSE } else { Glyph::PLAY } }
                    }
                    div { bdi { "{name}" } small { class: "muted", {words::track_facts(track)} } }
                    Menu { label: name.clone(), labels: Part::ALL.map(words::part).to_vec(), chosen: part as usize, onchoose: move |chosen: usize| onchoose((index, Part::ALL[chosen])) }
                }
            }
        }
    }
}
