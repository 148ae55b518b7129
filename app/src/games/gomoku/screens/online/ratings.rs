//! The leaderboard of rated players, and one player's profile.

use std::fmt::Write;

use dioxus::prelude::*;
use serde::de::DeserializeOwned;
use tessera_core::account::Username;
use tessera_core::day_of;
use tessera_gomoku::online::{Profile, Rating, Ratings};

use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::account_api::get;
use crate::kit::model::address::Segment;
use crate::kit::records::leaderboard::OptIn;
use crate::kit::session::state::{self, LAST_SYNC, NETWORK_CHANGES};
use crate::kit::text::{self, number};
use crate::kit::ui::{EmptyState, Glyph, Icon, Loading, use_title};

/// What a page shows in place of its content, until that has come or if it cannot.
fn use_fetched<T: DeserializeOwned + Clone + 'static>(path: impl Fn() -> String + 'static) -> Result<T, Element> {
    let fetched = use_resource(move || {
        let (path, _) = (path(), (NETWORK_CHANGES(), LAST_SYNC()));
        async move { get::<T>(&path).await.map_err(|error| text::api_error(&error)) }
    });
    match fetched() {
        Some(Ok(value)) => Ok(value),
        Some(Err(hint)) => Err(rsx! { EmptyState { title: msg::online_no_ratings(), hint } }),
        None => Err(rsx! { Loading {} }),
    }
}

fn figure(player: &Rating) -> String {
    format!("{}{}", player.rating, if player.is_provisional() { "?" } else { "" })
}

fn player_route(name: &str) -> Route {
    Route::GomokuPlayer { user: name.into() }
}

#[component]
pub fn GomokuRatings() -> Element {
    use_title(msg::online_ratings());
    let (ratings, me) = (use_fetched::<Ratings>(|| "/gomoku/ratings".into()), state::username());
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::online_ratings()} }
                div { class: "actions",
                    if let Some(me) = &me { Link { class: "button", to: player_route(me), Icon { glyph: Glyph::USER } {msg::online_profile()} } }
                    Link { class: "button primary", to: Route::GomokuOnline, Icon { glyph: Glyph::PLAY } {msg::play()} }
                }
            }
            match ratings {
                Err(instead) => instead,
                Ok(Ratings { players }) if players.is_empty() => rsx! { EmptyState { title: msg::online_nobody_rated(), hint: msg::online_ratings_hint() } },
                Ok(Ratings { players }) => rsx! {
                    ol { class: "ranking",
                        for (index, player) in players.into_iter().enumerate() {
                            li { "data-testid": "leaderboard-row", class: if me.as_ref().is_some_and(|me| Username::same(me, &player.username)) { "own" },
                                span { class: "place", "{index + 1}" }
                                div { class: "who",
                                    Link { class: "name", to: player_route(&player.username), bdi { "{player.username}" } }
                                    small { {msg::gomoku_tally(&number(player.wins), &number(player.draws), &number(player.losses))} }
                                }
                                b { class: "online-figure", {figure(&player)} }
                            }
                        }
                    }
                    p { class: "muted small", {msg::online_ratings_hint()} }
                },
            }
            OptIn { onjoin: |()| {} }
        }
    }
}

#[component]
pub fn GomokuPlayer(user: ReadSignal<Segment>) -> Element {
    use_title(&user.read().0);
    let profile = use_fetched::<Profile>(move || format!("/gomoku/profile?user={}", user()));
    let content = |Profile { player, history }| {
        let rate = (200 * player.wins + player.games())
            .checked_div(2 * player.games())
            .map_or("–".into(), |percent| format!("{percent} %"));
        let figures = [
            (msg::online_rating(), figure(&player)),
            (msg::online_wins(), number(player.wins)),
            (msg::online_losses(), number(player.losses)),
            (msg::online_draws(), number(player.draws)),
            (msg::online_win_rate(), rate),
        ];
        rsx! {
            dl { class: "online-profile",
                for (name, value) in figures { div { dt { "{name}" } dd { "{value}" } } }
            }
            if history.is_empty() { p { class: "muted", {msg::online_ratings_hint()} } } else { History { is_whole: history.len() as u64 == player.games(), history } }
        }
    };
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { bdi { {profile.as_ref().map_or(user().0, |it| it.player.username.clone())} } }
                Link { class: "button", to: Route::GomokuRatings, Icon { glyph: Glyph::CHART } {msg::online_ratings()} }
            }
            {profile.map_or_else(|instead| instead, content)}
        }
    }
}

/// A step for each game. A whole history begins at the rating that everyone starts with.
#[component]
fn History(history: Vec<(u64, i32)>, is_whole: bool) -> Element {
    let ratings: Vec<i32> = is_whole
        .then_some(tessera_gomoku::online::FIRST_RATING)
        .into_iter()
        .chain(history.iter().map(|it| it.1))
        .collect();
    let (low, high) = ratings.iter().fold((i32::MAX, i32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let mut points = String::new();
    for (index, rating) in ratings.iter().enumerate() {
        let _ = write!(
            points,
            "{},{} ",
            1_000 * index / (ratings.len() - 1).max(1),
            1_000 * (high - rating) / (high - low).max(1)
        );
    }
    rsx! {
        figure { class: "online-history", "data-testid": "rating-graph",
            div { aria_hidden: "true", span { "{high}" } span { "{low}" } }
            svg { role: "img", "aria-label": msg::online_history(&low.to_string(), &high.to_string()), view_box: "-10 -60 1020 1120", preserve_aspect_ratio: "none", polyline { points } }
            figcaption {
                for (time, _) in [history.first(), history.last()].into_iter().flatten() { span { {text::utc_date(day_of(*time))} } }
            }
        }
    }
}
