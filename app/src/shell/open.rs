//! Files from the system, and which game each goes to.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::launch;
use web_sys::File;

use super::games::GAMES;
use super::model::open_file::{Destination, destinations};
use crate::kit::model::routes::AppRoute;
use crate::kit::records::transfer::import_file;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::text::{self, msg};
use crate::kit::ui::{EmptyState, FileButton, Glyph, Icon, dropped, go, use_title};

/// The files that wait for the player's choice. They outlive the screen, so that the next one is still there after
/// Back.
static WAITING: Scoped<Vec<File>> = Scoped::within(Scope::Player, Vec::new);

fn destinations_of(file: &File) -> Vec<Destination> {
    destinations(&file.name(), &GAMES.iter().map(|game| game.endings).collect::<Vec<_>>())
}

fn open_in(destination: Destination, file: File) {
    match destination {
        Destination::Game(index) => (GAMES[index].open_file)(file),
        Destination::Library => {
            import_file(file);
            go(AppRoute::Library);
        }
    }
}

fn open_or_ask(files: Vec<File>) {
    match (&files[..], files.first().map(destinations_of).as_deref()) {
        ([file], Some([destination])) => open_in(*destination, file.clone()),
        _ => WAITING.write().extend(files),
    }
}

#[component]
fn WaitingFile(index: usize, file: File) -> Element {
    let button = |destination| {
        let (class, label) = match destination {
            Destination::Game(index) => (GAMES[index].kind, msg::open_in((GAMES[index].title)())),
            Destination::Library => ("", msg::open_as_records().into()),
        };
        let open = move |_| {
            let file = WAITING.write().remove(index);
            open_in(destination, file);
        };
        rsx! { button { class: "button primary {class}", onclick: open, "{label}" } }
    };
    rsx! {
        section { class: "panel", "data-testid": "incoming",
            div {
                h2 { bdi { {file.name()} } }
                p { class: "muted small", {text::bytes(file.size() as u64)} }
            }
            div { class: "actions",
                {destinations_of(&file).into_iter().map(button)}
                button { class: "button", onclick: move |_| _ = WAITING.write().remove(index), {msg::dismiss()} }
            }
        }
    }
}

#[component]
pub fn Open() -> Element {
    use_title(msg::open_file());
    let mut has_looked = use_signal(|| false);
    use_hook(|| {
        spawn_forever(async move {
            let receive = Callback::new(open_or_ask);
            launch::on_opened(move |files| receive.call(files)).await;
            // Any website can post to the share target, so nothing from there is opened unasked.
            let shared = launch::take_shared().await;
            WAITING.write().extend(shared.into_iter().flatten());
            if let Ok(mut has_looked) = has_looked.try_write() {
                *has_looked = true;
            }
        })
    });
    let choose = rsx! {
        FileButton { label: msg::open_choose(), accept: "", multiple: true, onchoose: open_or_ask,
            Icon { glyph: Glyph::UPLOAD }
            {msg::open_choose()}
        }
    };
    rsx! {
        div {
            class: "page narrow",
            ondragover: |event| event.prevent_default(),
            ondrop: |event| open_or_ask(dropped(&event)),
            h1 { {msg::open_file()} }
            if !WAITING.read().is_empty() {
                for (index, file) in WAITING().into_iter().enumerate() {
                    // When a file goes, its buttons go with it, and are not handed on to the next file.
                    WaitingFile { key: "{index} of {WAITING.read().len()}", index, file }
                }
            } else if has_looked() {
                EmptyState { title: msg::open_nothing(), hint: msg::open_hint(), {choose} }
            }
        }
    }
}
