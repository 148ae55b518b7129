//! The dialog that opens a new room.

use dioxus::prelude::*;
use tessera_gomoku::Stone;
use tessera_gomoku::online::{Request, Setup, TimeControl};

use super::connection::request;
use super::words;
use crate::games::gomoku::model::online::lobby::{CLOCK_CHOICES, INCREMENTS_S, MINUTES};
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::dialogs::RuleChoice;
use crate::games::gomoku::screens::words::colour as colour_name;
use crate::kit::text::number;
use crate::kit::ui::{Check, Choices, Dialog, Menu};

const COLOURS: [Option<Stone>; 3] = [None, Some(Stone::Black), Some(Stone::White)];

/// These menus change the parts of whichever clock is chosen.
#[component]
fn ClockParts(clock: TimeControl, onchange: EventHandler<TimeControl>) -> Element {
    rsx! {
        div { class: "gomoku-setup-menus",
            Menu {
                label: msg::online_minutes(),
                labels: MINUTES.map(number).to_vec(),
                chosen: MINUTES.iter().position(|minutes| 60 * minutes == clock.base_s),
                onchoose: move |index: usize| onchange(TimeControl { base_s: 60 * MINUTES[index], ..clock }),
            }
            Menu {
                label: msg::online_increment(),
                labels: INCREMENTS_S.map(number).to_vec(),
                chosen: INCREMENTS_S.iter().position(|&seconds| seconds == clock.increment_s),
                onchoose: move |index: usize| onchange(TimeControl { increment_s: INCREMENTS_S[index], ..clock }),
            }
        }
    }
}

#[component]
pub fn NewRoomDialog(onclose: EventHandler<()>) -> Element {
    let mut setup = use_signal(Setup::default);
    let submit = move |event: FormEvent| {
        event.prevent_default();
        request(Request::Create(setup()));
        onclose(());
    };
    let Setup { rule, clock, invite, colour, unrated } = setup();
    let colour_label = |colour: Option<Stone>| {
        colour.map_or(msg::online_any_colour().into(), |it| msg::gomoku_play_as(colour_name(it)))
    };
    rsx! {
        Dialog { title: msg::online_create(), onclose,
            form { onsubmit: submit,
                RuleChoice { rule, onchoose: move |rule| setup.write().rule = rule }
                div { class: "field",
                    span { {msg::online_clock()} }
                    Choices {
                        label: msg::online_clock(),
                        labels: CLOCK_CHOICES.map(words::clock).to_vec(),
                        chosen: CLOCK_CHOICES.iter().position(|&choice| choice == clock),
                        onchoose: move |index: usize| setup.write().clock = CLOCK_CHOICES[index],
                    }
                }
                if let Some(clock) = clock {
                    ClockParts { clock, onchange: move |clock| setup.write().clock = Some(clock) }
                }
                Choices {
                    label: msg::gomoku_your_colour(),
                    labels: COLOURS.map(colour_label).to_vec(),
                    chosen: COLOURS.iter().position(|&choice| choice == colour),
                    onchoose: move |index: usize| setup.write().colour = COLOURS[index],
                }
                Check {
                    label: msg::online_unrated(),
                    checked: unrated,
                    onchange: move |is_checked| setup.write().unrated = is_checked,
                }
                Check {
                    label: msg::online_invite_only(),
                    hint: msg::online_invite_hint().to_owned(),
                    checked: invite,
                    onchange: move |is_checked| setup.write().invite = is_checked,
                }
                button { class: "button primary wide", r#type: "submit", {msg::online_open()} }
            }
        }
    }
}
