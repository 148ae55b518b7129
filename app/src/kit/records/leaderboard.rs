//! A leaderboard of any game: from the server when it answers, and as it was last seen when not.

use dioxus::prelude::*;
use tessera_core::account::Username;
use tessera_core::record::rank::{Entry, Leaderboard};

use super::public::{OfflineNote, get};
use crate::kit::account_api;
use crate::kit::model::feed::Source;
use crate::kit::preferences::LEADERBOARDS;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{self, LOGIN};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Check, Choices, EmptyState, Loading};

static FRIENDS_ONLY: Scoped<bool> = Scoped::new(|| false);

fn cache_name(kind: &str, family: &str, is_narrowed: bool) -> String {
    format!("{kind}/{family}{}", if is_narrowed { "/friends" } else { "" })
}

/// Fetches a leaderboard, and keeps it on the device.
async fn fetch(kind: &str, family: &str, board: &str, is_narrowed: bool) -> Option<Leaderboard> {
    let (records, path) = (state::records(), format!("/leaderboard?kind={kind}&board={board}"));
    let fresh: Leaderboard = if is_narrowed {
        account_api::get(&format!("{path}&friends=true")).await.ok()?
    } else {
        get(path).await.ok()?
    };
    let _ = records.keep_leaderboard(&cache_name(kind, family, is_narrowed), fresh.clone()).await;
    Some(fresh)
}

/// Shows one leaderboard. Boards that replace each other, such as each day's, form a `family`, and the device keeps the
/// last that it saw of each family. `figure` spells an entry's score or time, and `actions` gives its buttons.
#[component]
pub fn Ranking(
    kind: &'static str,
    family: ReadSignal<String>,
    board: ReadSignal<String>,
    figure: Callback<u64, String>,
    actions: Callback<Entry, Element>,
) -> Element {
    let is_narrowed = use_memo(|| FRIENDS_ONLY() && LOGIN.read().is_some());
    let mut shown = use_signal(|| (Leaderboard::default(), Source::Waiting));
    let mut shown_name = use_hook(|| CopyValue::new(String::new()));
    use_resource(move || {
        state::rerun_when_server_may_differ();
        let (family, board, is_narrowed) = (family(), board(), is_narrowed());
        async move {
            let name = cache_name(kind, &family, is_narrowed);
            let seen = state::records().seen_leaderboard(&name).await.ok().flatten().filter(|seen| seen.board == board);
            if shown_name.replace(name.clone()) != name || shown.peek().0.board != board {
                shown.set((seen.unwrap_or(Leaderboard { board: board.clone(), entries: Vec::new() }), Source::Waiting));
            }
            match fetch(kind, &family, &board, is_narrowed).await {
                Some(fresh) => shown.set((fresh, Source::Server)),
                None => return shown.write().1 = Source::Offline,
            }
            // The other view is fetched too, so that both can be read offline.
            if LOGIN.peek().is_some() {
                fetch(kind, &family, &board, !is_narrowed).await;
            }
        }
    });
    let (leaderboard, source) = shown();
    let is_own = |entry: &Entry| state::username().is_some_and(|me| Username::same(&me, &entry.owner));
    rsx! {
        if LOGIN.read().is_some() {
            Choices {
                label: msg::leaderboard_who(),
                labels: vec![msg::leaderboard_everyone().into(), msg::friends().into()],
                chosen: usize::from(is_narrowed()),
                onchoose: |index| *FRIENDS_ONLY.write() = index == 1,
            }
        }
        if source == Source::Offline {
            OfflineNote { text: msg::leaderboard_offline() }
        }
        if !leaderboard.entries.is_empty() && leaderboard.board == board() {
            ol { class: "ranking",
                for (index, entry) in leaderboard.entries.into_iter().enumerate() {
                    li { key: "{entry.owner}", "data-testid": "leaderboard-row", class: if is_own(&entry) { "own" },
                        span { class: "place", "{index + 1}" }
                        div { class: "who", bdi { "{entry.owner}" } small { {text::time(entry.created)} } }
                        b { {figure(entry.figure)} }
                        {actions(entry.clone())}
                    }
                }
            }
        } else if source == Source::Server {
            EmptyState { title: msg::leaderboard_empty(), hint: msg::leaderboard_empty_hint() }
        } else if source == Source::Waiting {
            Loading {}
        }
    }
}

/// The box that puts the player on all leaderboards. The server then publishes their bests.
#[component]
pub fn OptIn() -> Element {
    rsx! {
        if LOGIN.read().is_some() {
            Check {
                label: msg::leaderboard_opt_in(),
                hint: msg::leaderboard_opt_in_hint().to_owned(),
                checked: LEADERBOARDS.is_on(),
                onchange: |is_on| LEADERBOARDS.switch(is_on),
            }
        } else {
            p { class: "muted", {msg::leaderboard_needs_login()} }
        }
    }
}
