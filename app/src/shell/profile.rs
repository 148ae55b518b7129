//! The profile: what the results of all games add up to.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_app::platform::{local_day, now};

use super::account::ask_whos_playing;
use super::games::GAMES;
use crate::kit::game::panel::figures;
use crate::kit::model::calendar::{Calendar, monday_of};
use crate::kit::model::routes::AppRoute;
use crate::kit::session::state;
use crate::kit::text::{self, msg, number};
use crate::kit::ui::use_title;

/// The calendar covers this many weeks. A narrow screen shows only the later ones.
const WEEKS: u64 = 40;

/// How dark a day with this many games is drawn, from 0 to 3.
fn shade(games: u64) -> usize {
    [1, 3, 10].into_iter().filter(|&least| games >= least).count()
}

#[component]
pub fn Profile() -> Element {
    use_title(msg::profile());
    rsx! {
        div { class: "page profile",
            div { class: "page-head",
                h1 { bdi { {state::username().unwrap_or(msg::profile().into())} } }
                div { class: "actions",
                    Link { class: "button", to: AppRoute::Friends, {msg::friends()} }
                    button { class: "button", onclick: |_| ask_whos_playing(), {msg::switch_player()} }
                    if state::username().is_none() {
                        Link { class: "button", to: AppRoute::LoginPage, {msg::log_in_to_sync()} }
                    }
                }
            }
            Overview {}
            div { class: "profile-games", for game in GAMES { {(game.statistics)()} } }
        }
    }
}

#[component]
fn Overview() -> Element {
    let moments = GAMES.iter().flat_map(|game| (game.moments)()).collect::<Vec<_>>();
    let (calendar, today) = (moments.iter().copied().map(local_day).collect::<Calendar>(), local_day(now()));
    let totals = [
        (msg::profile_total(), moments.len() as u64),
        (msg::profile_days(), calendar.days()),
        (msg::profile_streak(), calendar.streak(today)),
        (msg::profile_longest(), calendar.longest_streak()),
    ];
    let days = monday_of(today).saturating_sub(7 * (WEEKS - 1))..=today;
    let active = days.clone().filter(|&day| calendar.on(day) > 0).count() as u64;
    rsx! {
        section { class: "panel", "data-testid": "overview",
            {figures(totals.map(|(label, value)| (label.into(), number(value))).into())}
            div { class: "calendar", role: "img", aria_label: msg::profile_calendar(active, &number(WEEKS)),
                div {
                    for (day, count) in days.map(|day| (day, calendar.on(day))) {
                        i { "data-level": "{shade(count)}", title: "{text::utc_date(day)}: {count}" }
                    }
                }
            }
            p { class: "muted small", {msg::profile_hint()} }
        }
    }
}
