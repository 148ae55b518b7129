//! The Install button: the browser's own dialog where it has one, and instructions elsewhere.
#![cfg(target_arch = "wasm32")]

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_app::platform::install::{self, Install, System};
use tessera_app::platform::page;

use crate::kit::session::state::INSTALL;
use crate::kit::text::msg;
use crate::kit::ui::{Dialog, Glyph, Icon};

#[component]
pub fn InstallButton() -> Element {
    let mut instructions = use_signal(|| None);
    let install = move |_| match INSTALL() {
        _ if !page::is_secure() => instructions.set(Some(msg::insecure())),
        Install::ByHand(System::Ios) => instructions.set(Some(msg::install_ios())),
        Install::ByHand(System::MacSafari) => instructions.set(Some(msg::install_mac())),
        Install::ByHand(System::Android) => instructions.set(Some(msg::install_android())),
        Install::ByHand(System::Other) => instructions.set(Some(msg::install_other())),
        Install::Prompt | Install::Installed => {
            spawn_forever(async {
                let state = install::prompt().await;
                *INSTALL.write() = state;
            });
        }
    };
    rsx! {
        if INSTALL() != Install::Installed {
            button { class: "button", onclick: install, Icon { glyph: Glyph::DOWNLOAD } {msg::install()} }
        }
        if let Some(text) = instructions() {
            Dialog { title: msg::install_title(), onclose: move |()| instructions.set(None), p { "{text}" } }
        }
    }
}
