//! The leaderboard of rated players, and one player's profile.

use dioxus::prelude::*;
use serde::de::DeserializeOwned;
use tessera_core::account::Username;
use tessera_core::day_of;
use tessera_gomoku::online::{Profile, Rating, Ratings};

use crate::games::gomoku::model::online::ratings::{RatingGraph, rating_text, win_percent};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::controls::{LinkButton, Look};
use crate::kit::account_api::get;
use crate::kit::model::address::Segment;
use crate::kit::records::leaderboard::OptIn;
use crate::kit::session::state::{self, LAST_SYNC, NETWORK_CHANGES};
use crate::kit::text::{self, number};
use crate::kit::ui::{EmptyState, Glyph, Loading, use_title};

/// The error is what the page shows in place of its content, while that is loading or if it cannot be fetched.
fn use_fetched<T: DeserializeOwned + Clone + 'static>(path: impl Fn() -> String + 'static) -> Result<T, Element> {
    let fetched = use_resource(move || {
        // Reading these signals makes the page ask again when the network changes, and after each sync.
        NETWORK_CHANGES.read();
        LAST_SYNC.read();
        let path = path();
        async move { get::<T>(&path).await.map_err(|error| text::api_error(&error)) }
    });
    match fetched() {
        Some(Ok(value)) => Ok(value),
        Some(Err(hint)) => Err(rsx! { EmptyState { title: msg::online_no_ratings(), hint } }),
        None => Err(rsx! { Loading {} }),
    }
}

fn player_route(name: &str) -> Route {
    Route::GomokuPlayer { user: name.into() }
}

#[component]
pub fn GomokuRatings() -> Element {
    use_title(msg::online_ratings());
    let ratings = use_fetched::<Ratings>(|| "/gomoku/ratings".into());
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::online_ratings()} }
                div { class: "actions",
                    if let Some(username) = state::username() {
                        LinkButton { glyph: Glyph::USER, label: msg::online_profile(), to: player_route(&username) }
                    }
                    LinkButton { look: Look::Primary, glyph: Glyph::PLAY, label: msg::play(), to: Route::GomokuOnline }
                }
            }
            match ratings {
                Ok(Ratings { players }) => rsx! { Ranking { players } },
                Err(placeholder) => placeholder,
            }
            OptIn {}
        }
    }
}

#[component]
fn Ranking(players: Vec<Rating>) -> Element {
    if players.is_empty() {
        return rsx! { EmptyState { title: msg::online_nobody_rated(), hint: msg::online_ratings_hint() } };
    }
    let username = state::username();
    let is_own = |player: &Rating| username.as_ref().is_some_and(|own| Username::same(own, &player.username));
    let tally =
        |player: &Rating| msg::gomoku_tally(&number(player.wins), &number(player.draws), &number(player.losses));
    rsx! {
        ol { class: "ranking",
            for (index, player) in players.iter().enumerate() {
                li { "data-testid": "leaderboard-row", class: if is_own(player) { "own" },
                    span { class: "place", "{index + 1}" }
                    div { class: "who",
                        Link { class: "name", to: player_route(&player.username), bdi { "{player.username}" } }
                        small { {tally(player)} }
                    }
                    b { class: "online-figure", {rating_text(player)} }
                }
            }
        }
        p { class: "muted small", {msg::online_ratings_hint()} }
    }
}

#[component]
pub fn GomokuPlayer(user: ReadSignal<Segment>) -> Element {
    use_title(msg::online_ratings());
    let profile = use_fetched::<Profile>(move || format!("/gomoku/profile?user={}", user()));
    let name = profile.as_ref().map_or(user().0, |profile| profile.player.username.clone());
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { bdi { "{name}" } }
                LinkButton { glyph: Glyph::CHART, label: msg::online_ratings(), to: Route::GomokuRatings }
            }
            match profile {
                Ok(profile) => rsx! { {figures(&profile.player)} {history(&profile)} },
                Err(placeholder) => placeholder,
            }
        }
    }
}

fn figures(player: &Rating) -> Element {
    let figures = [
        (msg::online_rating(), rating_text(player)),
        (msg::online_wins(), number(player.wins)),
        (msg::online_losses(), number(player.losses)),
        (msg::online_draws(), number(player.draws)),
        (msg::online_win_rate(), win_percent(player).map_or("–".into(), |percent| format!("{percent} %"))),
    ];
    rsx! {
        dl { class: "online-profile",
            for (name, value) in figures { div { dt { "{name}" } dd { "{value}" } } }
        }
    }
}

fn history(profile: &Profile) -> Element {
    let Some(RatingGraph { lowest, highest, points }) = RatingGraph::of(profile) else {
        return rsx! { p { class: "muted", {msg::online_ratings_hint()} } };
    };
    let first_and_last = [profile.history.first(), profile.history.last()];
    rsx! {
        figure { class: "online-history", "data-testid": "rating-graph",
            div { aria_hidden: "true", span { "{highest}" } span { "{lowest}" } }
            svg {
                role: "img",
                "aria-label": msg::online_history(&lowest.to_string(), &highest.to_string()),
                view_box: "-10 -60 1020 1120",
                preserve_aspect_ratio: "none",
                polyline { points }
            }
            figcaption {
                for (time, _) in first_and_last.into_iter().flatten() { span { {text::utc_date(day_of(*time))} } }
            }
        }
    }
}
