//! The toolbars hold the Lab's main controls, which are always in reach.

use dioxus::prelude::*;
use tessera_life::lab::protocol::{Command, SPEEDS, Tool};

use super::buttons::{Action, Buttons};
use super::connection::LabHandle;
use super::words;
use crate::games::life::model::lab::client::Event;
use crate::games::life::msg;
use crate::kit::ui::{Glyph, Icon};

#[component]
pub fn Toolbars(lab: LabHandle) -> Element {
    let view = lab.view();
    let controls = &view.read().controls;
    let is_running = controls.is_running;
    let tools = vec![
        Action::new(Glyph::EDIT, msg::lab_draw(), Command::Tool(Tool::Draw)),
        Action::new(Glyph::CLEAR, msg::lab_erase(), Command::Tool(Tool::Erase)),
        Action::new(Glyph::MOVE, msg::lab_pan(), Command::Tool(Tool::Pan)),
        Action::new(Glyph::SELECT, msg::lab_select(), Command::Tool(Tool::Select)),
    ];
    let history = vec![
        Action::new(Glyph::UNDO, msg::undo(), Command::Undo).enabled_if(controls.can_undo),
        Action::new(Glyph::REDO, msg::lab_redo(), Command::Redo).enabled_if(controls.can_redo),
    ];
    let backwards = vec![
        Action::new(Glyph::REWIND, msg::reset(), Command::Reset).enabled_if(controls.can_go_back),
        Action::new(Glyph::STEP_BACK, msg::lab_step_back(), Command::StepBack).enabled_if(controls.can_go_back),
    ];
    rsx! {
        div { class: "lab-bars",
            div { class: "lab-tools",
                div { class: "lab-group", Buttons { lab, actions: tools } }
                Buttons { lab, actions: history }
                button {
                    class: "icon-button lab-more",
                    aria_label: msg::lab_more(),
                    title: msg::lab_more(),
                    onclick: move |_| lab.send(Event::SheetToggled { is_open: true }),
                    Icon { glyph: Glyph::SHEET }
                }
            }
            div { class: "lab-transport",
                Buttons { lab, actions: backwards }
                button { class: "button primary", onclick: move |_| lab.command(Command::Run(!is_running)),
                    Icon { glyph: if is_running { Glyph::PAUSE } else { Glyph::PLAY } }
                    span { if is_running { {msg::pause()} } else { {msg::play()} } }
                }
                Buttons { lab, actions: vec![Action::new(Glyph::STEP, msg::step(), Command::Step)] }
                SpeedControl { lab, speed: controls.speed }
            }
        }
    }
}

#[component]
fn SpeedControl(lab: LabHandle, speed: i8) -> Element {
    let slower = Action::new(Glyph::MINUS, msg::lab_slower(), Command::Speed(speed - 1));
    let faster = Action::new(Glyph::PLUS, msg::lab_faster(), Command::Speed(speed + 1));
    let choose = move |event: FormEvent| {
        if let Ok(speed) = event.value().parse() {
            lab.command(Command::Speed(speed));
        }
    };
    rsx! {
        div { class: "lab-speed",
            Buttons { lab, actions: vec![slower.enabled_if(speed > *SPEEDS.start())] }
            select { aria_label: msg::speed(), onchange: choose,
                for option in SPEEDS {
                    option { value: "{option}", selected: option == speed, {words::speed(option)} }
                }
            }
            Buttons { lab, actions: vec![faster.enabled_if(speed < *SPEEDS.end())] }
        }
    }
}
