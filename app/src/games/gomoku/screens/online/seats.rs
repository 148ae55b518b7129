//! The two players of a room, with their clocks, which run on between the server's words.

use dioxus::prelude::*;
use tessera_app::platform::{page, sleep};
use tessera_gomoku::online::{RoomView, clock_face};

use super::words::Who;
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::words::colour;

const HURRY_MS: u64 = 20_000;

/// The milliseconds since a sight was heard. It is kept up only while something on the screen counts.
fn use_age(sight: ReadSignal<RoomView>, heard_at: ReadSignal<f64>) -> u64 {
    let mut now = use_signal(page::clock);
    use_resource(move || async move {
        let counts = || {
            sight.with(|it| {
                it.running().is_some_and(|round| round.clocks_ms.is_some())
                    || it.room.seats.iter().flatten().any(|seat| seat.away_ms.is_some())
            })
        };
        while counts() {
            sleep(200).await;
            now.set(page::clock());
        }
    });
    (now() - heard_at()).max(0.0) as u64
}

#[component]
pub fn Seats(sight: ReadSignal<RoomView>, heard_at: ReadSignal<f64>) -> Element {
    let (age_ms, sight) = (use_age(sight, heard_at), sight.read());
    let mut seats: Vec<_> = sight.room.seats.iter().flatten().collect();
    seats.sort_by_key(|seat| seat.colour.map(|stone| stone as usize));
    let is_alone = seats.len() < 2;
    rsx! {
        ul { class: "gomoku-seats online-seats",
            for seat in seats {
                li { aria_current: "{sight.is_to_move(seat)}", "data-testid": "online-seat",
                    if let Some(stone) = seat.colour { i { class: ["stone black", "stone white"][stone as usize], role: "img", aria_label: colour(stone) } }
                    Who { person: seat.person.clone() }
                    if let Some(left_ms) = seat.away_ms {
                        time { class: "hurry", {msg::online_away(&clock_face(left_ms.saturating_sub(age_ms)))} }
                    } else if let Some(left_ms) = sight.clock_ms(seat, age_ms) {
                        time { class: if left_ms < HURRY_MS { "hurry" }, {clock_face(left_ms)} }
                    }
                }
            }
            if is_alone { li { class: "muted", {msg::online_free_seat()} } }
        }
    }
}
