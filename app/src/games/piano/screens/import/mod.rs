//! Turning a MIDI file, a MusicXML file or a recording into a level.

mod form;
mod reader;
mod words;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::files;
use tessera_piano_import::job::{HEAD_BYTES, Source};

use super::editor;
use crate::games::piano::msg;
use crate::games::piano::routes::Route;
use crate::kit::model::address::Address;
use crate::kit::ui::{FileButton, Glyph, Icon, IconLink, Problem, dropped, go, use_title};
use reader::Opened;

/// The file that the import screen is at. Taking it away ends the work on it.
static FILE: GlobalSignal<Option<(web_sys::File, Source)>> = Signal::global(|| None);

/// Takes the first of some files to the screen that opens its kind.
pub fn open_first(files: Vec<web_sys::File>) {
    let Some(file) = files.into_iter().next() else { return };
    let route =
        dioxus::router::root_router().and_then(|router| Route::parse(&Address::new(&router.full_route_string())));
    spawn_forever(async move {
        let head = files::read_start(&file, HEAD_BYTES).await.map(|head| head.to_vec()).unwrap_or_default();
        let place = match Source::of(&file.name(), &head) {
            Source::Text => editor::open_text(file).await.then_some(Route::PianoEditor),
            source => {
                *FILE.write() = Some((file, source));
                Some(Route::PianoImport)
            }
        };
        if let Some(place) = place.filter(|place| Some(place) != route.as_ref()) {
            go(place);
        }
    });
}

#[component]
pub fn PianoImport() -> Element {
    use_title(msg::piano_import());
    use_drop(|| *FILE.write() = None);
    let (mut progress, mut outcome) = (use_signal(|| None), use_signal(|| None::<Result<Opened, String>>));
    use_resource(move || async move {
        progress.set(None);
        outcome.set(None);
        if let Some((file, source)) = FILE() {
            let opened = Opened::of(&file, source, form::usual_keyboard(), |done| progress.set(Some(done))).await;
            outcome.set(Some(opened.map_err(|problem| msg::piano_open_failed(&file.name(), &problem))));
        }
    });
    rsx! {
        div { class: "page piano piano-workshop piano-import", ondragover: |event| event.prevent_default(), ondrop: |event| open_first(dropped(&event)),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: Route::Piano }
                h1 { {msg::piano_import()} }
                if matches!(*outcome.read(), Some(Ok(_))) {
                    FileButton { class: "quiet", label: msg::music_another(), accept: "", onchoose: open_first, {msg::music_another()} }
                }
            }
            match (outcome(), FILE()) {
                (Some(Ok(opened)), _) => rsx! { form::Form { opened } },
                (None, Some((file, source))) => rsx! { Working { name: file.name(), source, progress: progress() } },
                (outcome, _) => rsx! { Picker { problem: outcome.and_then(Result::err) } },
            }
        }
    }
}

#[component]
fn Picker(problem: Option<String>) -> Element {
    rsx! {
        section { class: "piano-drop",
            Problem { text: problem }
            Icon { glyph: Glyph::NOTE }
            h2 { {msg::music_invitation()} }
            FileButton { class: "primary", label: msg::music_choose(), accept: "", onchoose: open_first, Icon { glyph: Glyph::UPLOAD } {msg::music_choose()} }
            dl {
                dt { {msg::music_scores()} } dd { "MIDI · KAR · MusicXML · MXL · TXT" }
                dt { {msg::music_recordings()} } dd { "MP3 · WAV · Ogg · FLAC · M4A" }
            }
            p { class: "muted small piano-whereabouts", Icon { glyph: Glyph::DEVICE } span { {msg::music_private()} } }
            p { class: "muted small", {msg::music_model_credit()} " " a { href: "/licences/basic-pitch.txt", target: "_blank", "Apache License 2.0" } }
        }
    }
}

#[component]
fn Working(name: String, source: Source, progress: Option<f64>) -> Element {
    let doing = if source == Source::Sound { msg::music_listening(&name) } else { msg::music_reading(&name) };
    rsx! {
        section { class: "piano-drop",
            h2 { role: "status", "{doing}" }
            // A progress element that once had a value cannot be made indeterminate through its property.
            if let Some(done) = progress { progress { aria_label: "{doing}", value: "{done}" } } else { progress { aria_label: "{doing}" } }
            p { class: "muted small piano-whereabouts", Icon { glyph: Glyph::DEVICE } span { {msg::music_private()} } }
            button { class: "button", onclick: |_| *FILE.write() = None, {msg::cancel()} }
        }
    }
}
