//! Files from the system, and which game each goes to.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::launch;
use web_sys::File;

use super::games::GAMES;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::transfer::import_file;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::text::{self, msg};
use crate::kit::ui::{EmptyState, FileButton, Glyph, Icon, dropped, go, use_title};

/// They outlive the screen, so that the next of several is still there after Back.
static WAITING: Scoped<Vec<File>> = Scoped::within(Scope::Player, Vec::new);

struct Way {
    class: &'static str,
    label: String,
    open: fn(File),
}

/// The one that a file's name suggests, or else every game that opens files.
fn ways(file: &File) -> Vec<Way> {
    let ending = file.name().rsplit('.').next().unwrap_or_default().to_lowercase();
    if ending == "json" {
        let open = |file| {
            import_file(file);
            go(AppRoute::Library);
        };
        return vec![Way { class: "", label: msg::open_as_records().into(), open }];
    }
    let is_known = GAMES.iter().any(|game| game.endings.contains(&&*ending));
    let games = GAMES.iter().filter(|game| game.endings.iter().any(|own| *own == ending || !is_known));
    games.map(|game| Way { class: game.kind, label: msg::open_in((game.title)()), open: game.open_file }).collect()
}

fn open_or_ask(files: Vec<File>) {
    match (&files[..], files.first().map(ways).as_deref()) {
        ([file], Some([way])) => (way.open)(file.clone()),
        _ => WAITING.write().extend(files),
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
            let _ = has_looked.try_write().map(|mut has_looked| *has_looked = true);
        })
    });
    let choose = rsx! {
        FileButton { label: msg::open_choose(), accept: "", multiple: true, onchoose: open_or_ask, Icon { glyph: Glyph::UPLOAD } {msg::open_choose()} }
    };
    rsx! {
        div { class: "page narrow", ondragover: |event| event.prevent_default(), ondrop: |event| open_or_ask(dropped(&event)),
            h1 { {msg::open_file()} }
            if !WAITING.read().is_empty() {
                for (index, file) in WAITING().into_iter().enumerate() {
                    section { class: "panel", "data-testid": "incoming",
                        div { h2 { bdi { {file.name()} } } p { class: "muted small", {text::bytes(file.size() as u64)} } }
                        div { class: "actions",
                            for Way { class, label, open } in ways(&file) {
                                button { class: "button primary {class}", onclick: move |_| { let file = WAITING.write().remove(index); open(file) }, "{label}" }
                            }
                            button { class: "button", onclick: move |_| _ = WAITING.write().remove(index), {msg::dismiss()} }
                        }
                    }
                }
            } else if has_looked() {
                EmptyState { title: msg::open_nothing(), hint: msg::open_hint(), {choose} }
            }
        }
    }
}
