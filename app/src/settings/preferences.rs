//! Theme, language, sound and the like. Each is a `setting` record, so it syncs. A copy in web storage lets
//! the first paint have it before IndexedDB has answered.

use std::collections::BTreeMap;

use dioxus::prelude::*;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::{now, page};
use tessera_engine::record::{Key, rank, setting};
use tessera_engine::sync::client::{GUEST, SaveRequest};

use crate::records::actions::change;
use crate::shell::state;
use crate::text::{self, Language};

const DARK_QUERY: &str = "(prefers-color-scheme: dark)";

pub struct Preference {
    name: &'static str,
    /// The first is the default. Without any, the value is free text.
    pub options: &'static [&'static str],
}

pub static THEME: Preference = Preference { name: "theme", options: &["system", "light", "dark"] };
pub static LANGUAGE: Preference = Preference { name: "language", options: &["system", "en", "zh-Hans"] };
pub static SOUND: Preference = Preference { name: "sound", options: &["on", "off"] };
pub static LAB_COLOUR: Preference =
    Preference { name: "life-colour", options: &["red", "amber", "green", "blue", "violet", "ink"] };
pub static LAB_GRID: Preference = Preference { name: "life-grid", options: &["on", "off"] };
pub static BLOCKS_DAS: Preference = Preference { name: "blocks-das", options: &[] };
pub static BLOCKS_ARR: Preference = Preference { name: "blocks-arr", options: &[] };
pub static BLOCKS_SOFT: Preference = Preference { name: "blocks-soft", options: &[] };
pub static BLOCKS_KEYS: Preference = Preference { name: "blocks-keys", options: &[] };
pub static BLOCKS_PALETTE: Preference = Preference { name: "blocks-palette", options: &["usual", "marked"] };
pub static BLOCKS_BUTTONS: Preference = Preference { name: "blocks-buttons", options: &["on", "off"] };
pub static GOMOKU_NUMBERS: Preference = Preference { name: "gomoku-numbers", options: &["off", "on"] };
pub static GOMOKU_CONFIRM: Preference = Preference { name: "gomoku-confirm", options: &["auto", "on", "off"] };
pub static PIANO_LINE: Preference = Preference { name: "piano-line", options: &[] };
pub static PIANO_SPEED: Preference = Preference { name: "piano-speed", options: &[] };
pub static PIANO_FAR: Preference = Preference { name: "piano-far", options: &[] };
pub static PIANO_MIDDLE: Preference = Preference { name: "piano-middle", options: &[] };
pub static PIANO_NEAR: Preference = Preference { name: "piano-near", options: &[] };
pub static PIANO_DELAY: Preference = Preference { name: "piano-delay", options: &[] };
pub static PIANO_KEYS: Preference = Preference { name: "piano-keys", options: &[] };
pub static PIANO_SKIN: Preference = Preference { name: "piano-skin", options: &[] };
pub static PIANO_RECORDING: Preference = Preference { name: "piano-recording", options: &[] };
pub static PIANO_LABELS: Preference =
    Preference { name: "piano-labels", options: &["auto", "keys", "names", "numbers", "none"] };
pub static LEADERBOARDS: Preference = Preference { name: rank::OPT_IN_SETTING, options: &["off", "on"] };
static ALL: [&Preference; 24] = [
    &THEME,
    &LANGUAGE,
    &SOUND,
    &LAB_COLOUR,
    &LAB_GRID,
    &BLOCKS_DAS,
    &BLOCKS_ARR,
    &BLOCKS_SOFT,
    &BLOCKS_KEYS,
    &BLOCKS_PALETTE,
    &BLOCKS_BUTTONS,
    &GOMOKU_NUMBERS,
    &GOMOKU_CONFIRM,
    &PIANO_LINE,
    &PIANO_SPEED,
    &PIANO_FAR,
    &PIANO_MIDDLE,
    &PIANO_NEAR,
    &PIANO_DELAY,
    &PIANO_KEYS,
    &PIANO_SKIN,
    &PIANO_RECORDING,
    &PIANO_LABELS,
    &LEADERBOARDS,
];

static IS_SYSTEM_DARK: GlobalSignal<bool> = Signal::global(|| page::media_matches(DARK_QUERY));
static CHOSEN: GlobalSignal<BTreeMap<&'static str, String>> = Signal::global(BTreeMap::new);

impl Preference {
    /// Empty if nothing has been chosen.
    pub fn text(&self) -> String {
        CHOSEN.read().get(self.name).cloned().unwrap_or_default()
    }

    pub fn get(&self) -> &'static str {
        self.options.get(self.index()).copied().unwrap_or_default()
    }

    pub fn index(&self) -> usize {
        let chosen = self.text();
        self.options.iter().position(|&option| option == chosen).unwrap_or(0)
    }

    /// For one whose options are `on` and `off`.
    pub fn is_on(&self) -> bool {
        self.get() == "on"
    }

    pub fn switch(&self, is_on: bool) {
        self.choose(if is_on { "on" } else { "off" });
    }

    pub fn choose(&self, option: &str) {
        self.apply(Some(option));
        dress_page();
        let request = SaveRequest::new(self.key(), setting::encode(&option));
        change(async move |records| records.save(request, now()).await, |_, _| {});
    }

    fn key(&self) -> Key {
        Key { kind: setting::KIND.id.into(), name: self.name.into() }
    }

    fn apply(&self, value: Option<&str>) {
        Memo::Device.set(self.name, self.show(value));
    }

    /// Returns the value unless it is the default, as is one that this version does not know.
    fn show<'a>(&self, value: Option<&'a str>) -> Option<&'a str> {
        let value = value.filter(|value| self.options.get(1..).is_none_or(|others| others.contains(value)));
        if CHOSEN.peek().get(self.name).map_or("", String::as_str) != value.unwrap_or_default() {
            CHOSEN.write().insert(self.name, value.unwrap_or_default().into());
        }
        value
    }
}

fn dress_page() {
    let language = Language::of_tag(LANGUAGE.get()).unwrap_or_else(Language::of_browser);
    if *text::LANGUAGE.peek() != language {
        *text::LANGUAGE.write() = language;
    }
    page::set_root_attribute("lang", language.tag());
    page::set_root_attribute("data-theme", THEME.get());
    tint_browser();
}

/// For canvases, which no stylesheet reaches.
pub fn is_dark() -> bool {
    THEME.get() == "dark" || THEME.get() == "system" && IS_SYSTEM_DARK()
}

/// Gives the browser's own bars the colour of the page.
fn tint_browser() {
    let document = page::document();
    let style = document.document_element().and_then(|root| page::window().get_computed_style(&root).ok()?);
    if let (Some(style), Ok(Some(meta))) = (style, document.query_selector("meta[name=theme-color]")) {
        let _ = meta.set_attribute("content", &style.get_property_value("background-color").unwrap_or_default());
    }
}

pub fn start() {
    ALL.iter().for_each(|preference| _ = preference.show(Memo::Device.get(preference.name).as_deref()));
    dress_page();
    if let Some(scheme) = page::media(DARK_QUERY) {
        let follow = Callback::new(|()| {
            *IS_SYSTEM_DARK.write() = page::media_matches(DARK_QUERY);
            tint_browser();
        });
        page::listen(&scheme, "change", move |_| follow(()));
    }
}

pub async fn refresh(changed: &[Key]) {
    if changed.iter().any(|key| key.kind == setting::KIND.id) {
        reload().await;
    }
}

pub async fn reload() {
    let keys = ALL.map(Preference::key);
    let Ok(own) = state::reader().get_many(&keys).await else { return };
    // Just after a login, the guest's choices have yet to be copied. Consent is never copied.
    let mut guests = tessera_app::storage::reader(GUEST).get_many(&keys).await.unwrap_or_default();
    guests.iter_mut().filter(|record| rank::is_opt_in(&record.key)).for_each(|record| record.content = None);
    for (index, preference) in ALL.iter().enumerate() {
        let content = [&own, &guests].into_iter().find_map(|records| records.get(index)?.content.as_ref());
        preference.apply(content.and_then(|content| setting::decode::<String>(&content.body).ok()).as_deref());
    }
    dress_page();
}
