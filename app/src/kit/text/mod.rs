//! Words in the player's language. A component that calls these is drawn again when it changes.
#![cfg(target_arch = "wasm32")]

mod errors;
mod format;
mod labels;

use std::cell::Cell;

use dioxus::prelude::*;
pub use errors::{
    act_refusal, api_error, body_error, client_error, import_error, login_status, name_error, refusal, row_error,
    storage_error, sync_error, with_detail,
};
pub use format::{bytes, number, time, time_left, utc_date};
pub use labels::{label, record_label};
use tessera_app::platform::page;

/// One function for each line of the catalogues in `app/text`; see `build.rs`.
pub mod msg {
    include!(concat!(env!("OUT_DIR"), "/messages.rs"));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

pub static LANGUAGE: GlobalSignal<Language> = Signal::global(Language::of_browser);

impl Language {
    pub fn of_tag(tag: &str) -> Option<Self> {
        match tag.split('-').next() {
            Some("en") => Some(Self::English),
            Some("zh") => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn of_browser() -> Self {
        page::languages().iter().find_map(|tag| Self::of_tag(tag)).unwrap_or(Self::English)
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-Hans",
        }
    }
}

thread_local! {
    static ASKED_LANGUAGE: Cell<Option<Language>> = const { Cell::new(None) };
}

/// Words the messages of some work in a language that need not be the player's.
pub fn in_language<T>(language: Language, work: impl FnOnce() -> T) -> T {
    let outer = ASKED_LANGUAGE.replace(Some(language));
    let result = work();
    ASKED_LANGUAGE.set(outer);
    result
}

pub fn choose(texts: &[&'static str; 2]) -> &'static str {
    texts[ASKED_LANGUAGE.get().unwrap_or(LANGUAGE()) as usize]
}

/// Fills in one pass, so that braces in a player's text stay as they are.
pub fn fill(forms: &str, is_one: bool, values: &[(&str, &str)]) -> String {
    let (one, other) = forms.split_once(" | ").unwrap_or((forms, forms));
    let mut pieces = if is_one { one } else { other }.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (name, after) in pieces.filter_map(|piece| piece.split_once('}')) {
        text.extend(values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value));
        text.push_str(after);
    }
    text
}
