//! The main controls, which are always in reach.

use dioxus::prelude::*;
use tessera_life::lab::protocol::{Command, SLOW_RATES, SPEEDS, Tool};

use super::desk::LabClient;
use crate::games::life::msg;
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon};

/// One button: its icon, its name, what it does, and whether it can be pressed.
pub type Action = (Glyph, &'static str, Command, bool);

/// Buttons that give commands. Their names are shown beside the icons only if `named`.
#[component]
pub fn Buttons(desk: LabClient, actions: Vec<Action>, #[props(default)] named: bool) -> Element {
    rsx! {
        for (glyph, label, command, is_enabled) in actions {
            button {
                class: if named { "button" } else { "icon-button" },
                r#type: "button",
                aria_label: label,
                title: label,
                aria_pressed: if let Command::Tool(tool) = command { Some((desk.controls().read().tool == tool).to_string()) } else { None },
                disabled: !is_enabled,
                onclick: move |_| {
                    // The result is on the board, behind the sheet.
                    *super::SHEET.write() = false;
                    desk.send(command.clone());
                },
                Icon { glyph }
                if named { span { "{label}" } }
            }
        }
    }
}

fn speed_name(speed: i8) -> String {
    match speed {
        ..0 => msg::lab_per_second(SLOW_RATES[(speed + SLOW_RATES.len() as i8) as usize].into()),
        0..=10 => msg::lab_per_frame(&number(1u32 << speed)),
        _ => msg::lab_per_frame(&format!("2^{speed}")),
    }
}

#[component]
pub fn Bars(desk: LabClient) -> Element {
    let controls = desk.controls()();
    let (speed, is_running) = (controls.speed, controls.is_running);
    let tools = vec![
        (Glyph::EDIT, msg::lab_draw(), Command::Tool(Tool::Draw), true),
        (Glyph::CLEAR, msg::lab_erase(), Command::Tool(Tool::Erase), true),
        (Glyph::MOVE, msg::lab_pan(), Command::Tool(Tool::Pan), true),
        (Glyph::SELECT, msg::lab_select(), Command::Tool(Tool::Select), true),
    ];
    let history = vec![
        (Glyph::UNDO, msg::undo(), Command::Undo, controls.can_undo),
        (Glyph::REDO, msg::lab_redo(), Command::Redo, controls.can_redo),
    ];
    let backwards = vec![
        (Glyph::REWIND, msg::reset(), Command::Reset, controls.can_go_back),
        (Glyph::STEP_BACK, msg::lab_step_back(), Command::Back, controls.can_go_back),
    ];
    rsx! {
        div { class: "lab-bars",
            div { class: "lab-tools",
                div { class: "lab-group", Buttons { desk, actions: tools } }
                Buttons { desk, actions: history }
                button { class: "icon-button lab-more", aria_label: msg::lab_more(), title: msg::lab_more(), onclick: |_| *super::SHEET.write() = true,
                    Icon { glyph: Glyph::SHEET }
                }
            }
            div { class: "lab-transport",
                Buttons { desk, actions: backwards }
                button { class: "button primary", onclick: move |_| desk.send(Command::Run(!is_running)),
                    Icon { glyph: if is_running { Glyph::PAUSE } else { Glyph::PLAY } }
                    span { if is_running { {msg::pause()} } else { {msg::play()} } }
                }
                Buttons { desk, actions: vec![(Glyph::STEP, msg::step(), Command::Step, true)] }
                div { class: "lab-speed",
                    Buttons { desk, actions: vec![(Glyph::MINUS, msg::lab_slower(), Command::Speed(speed - 1), speed > *SPEEDS.start())] }
                    select { aria_label: msg::speed(), onchange: move |event| event.value().parse().into_iter().for_each(|it| desk.send(Command::Speed(it))),
                        for option in SPEEDS {
                            option { value: "{option}", selected: option == speed, {speed_name(option)} }
                        }
                    }
                    Buttons { desk, actions: vec![(Glyph::PLUS, msg::lab_faster(), Command::Speed(speed + 1), speed < *SPEEDS.end())] }
                }
            }
        }
    }
}
