//! The four panels beside the analysis board.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_gomoku::format::MAX_NAME_CHARS;
use tessera_gomoku::search::AttackWith;
use tessera_gomoku::study::{Mark, StatedResult};
use tessera_gomoku::{Point, Stone};

use super::super::controls::{Button, StoneIcon};
use super::super::preferences::{BEST_LINES, MOVE_NUMBERS};
use super::super::words;
use super::document::BOARD;
use crate::games::gomoku::model::study::view::{ListedMove, percent};
use crate::games::gomoku::model::study::{Event, TextField, Tool};
use crate::games::gomoku::msg;
use crate::kit::text::number;
use crate::kit::ui::{Check, Choices, Glyph, Menu, is_single_click};

const RESULTS: [StatedResult; 4] =
    [StatedResult::None, StatedResult::Win(Stone::Black), StatedResult::Win(Stone::White), StatedResult::Draw];

/// The second click of a double click would land on a button for the next position.
fn play_once(event: &MouseEvent, point: Point) {
    if is_single_click(event) {
        BOARD.send(Event::Play(point));
    }
}

#[component]
pub fn EnginePanel() -> Element {
    let board = BOARD.read();
    let disabled = board.is_solving() || board.game().outcome().is_some();
    let solvers = [
        (AttackWith::Fours, msg::gomoku_solve_by_fours()),
        (AttackWith::ThreesAndFours, msg::gomoku_solve_by_threats()),
    ];
    rsx! {
        ol { class: "gomoku-lines", "data-testid": "gomoku-lines", hidden: board.is_engine_off,
            for line in board.lines.iter().cloned() {
                li {
                    button { onclick: move |event| play_once(&event, line.best),
                        b { "{percent(line.score)}%" }
                        span { "{line.best}" for point in &line.continuation { " {point}" } }
                        small { {msg::gomoku_depth(line.depth.into())} }
                    }
                }
            }
        }
        div { class: "transport",
            for (threats, label) in solvers {
                Button { label, disabled, onclick: move |()| BOARD.send(Event::Solve(threats)) }
            }
        }
        Check {
            label: msg::gomoku_show_lines(),
            checked: !board.is_engine_off,
            onchange: |is_on| BEST_LINES.switch(is_on),
        }
    }
}

#[component]
pub fn MovesPanel() -> Element {
    let board = BOARD.read();
    let next_moves = board.scene(false).annotations.next_moves;
    rsx! {
        ol { class: "gomoku-move-list", "data-testid": "gomoku-move-list",
            for (ply, ListedMove { point, stone, has_alternatives, has_comment }) in board.listed_moves().into_iter().enumerate() {
                li {
                    button { aria_current: "{ply + 1 == board.path().len()}", onclick: move |_| BOARD.send(Event::GoToPly(ply + 1)),
                        StoneIcon { stone }
                        "{number(ply + 1)}. {point}"
                        if has_alternatives { span { role: "img", aria_label: msg::gomoku_has_alternatives(), "+" } }
                        if has_comment { span { role: "img", aria_label: msg::gomoku_comment(), "*" } }
                    }
                }
            }
        }
        if next_moves.len() > 1 {
            div { class: "gomoku-move-list", role: "group", aria_label: msg::gomoku_variations(),
                span { class: "muted small", {msg::gomoku_variations()} }
                for point in next_moves {
                    button { onclick: move |event| play_once(&event, point), "{point}" }
                }
            }
        }
        div { class: "transport",
            Button { label: msg::gomoku_make_main_line(), disabled: board.is_on_main_line(), onclick: |()| BOARD.send(Event::Promote) }
            Button {
                acts_once: true,
                glyph: Glyph::TRASH,
                label: msg::gomoku_remove_move(),
                disabled: board.path().is_empty(),
                onclick: |()| BOARD.send(Event::RemoveMove),
            }
        }
        Check { label: msg::gomoku_numbers(), checked: MOVE_NUMBERS.is_on(), onchange: |is_on| MOVE_NUMBERS.switch(is_on) }
    }
}

#[component]
fn ToolChoice(tools: Vec<(Tool, &'static str)>) -> Element {
    rsx! {
        Choices {
            label: msg::gomoku_tool(),
            labels: tools.iter().map(|it| it.1.to_owned()).collect(),
            chosen: tools.iter().position(|it| it.0 == BOARD.read().tool),
            onchoose: move |index: usize| BOARD.send(Event::ChooseTool(tools[index].0.clone())),
        }
    }
}

/// The element is written to only when its text changes by itself, which keeps input methods working.
#[component]
fn TypedField(label: String, field: TextField, text: String) -> Element {
    let mut element = use_signal(|| None::<web_sys::Element>);
    use_effect(use_reactive!(|text| {
        let Some(element) = element() else { return };
        let key = "value".into();
        if js_sys::Reflect::get(&element, &key).ok().and_then(|it| it.as_string()).as_ref() != Some(&text) {
            let _ = js_sys::Reflect::set(&element, &key, &text.into());
        }
    }));
    let onmounted = move |event: MountedEvent| element.set(Some(event.as_web_event()));
    let oninput = move |event: FormEvent| BOARD.send(Event::Type(field, event.value()));
    rsx! {
        label { class: "field",
            span { "{label}" }
            if field == TextField::Comment {
                textarea { rows: "3", dir: "auto", onmounted, oninput }
            } else {
                input { r#type: "text", autocomplete: "off", maxlength: MAX_NAME_CHARS as i64, onmounted, oninput }
            }
        }
    }
}

#[component]
pub fn NotesPanel() -> Element {
    let board = BOARD.read();
    let tools = vec![
        (Tool::Move, msg::gomoku_tool_move()),
        (Tool::Shape(Mark::Circle), msg::gomoku_circle()),
        (Tool::Shape(Mark::Triangle), msg::gomoku_triangle()),
        (Tool::Letter, msg::gomoku_letter()),
    ];
    let result_name = |result| match result {
        StatedResult::None => msg::gomoku_no_result().into(),
        StatedResult::Win(winner) => msg::gomoku_wins(words::colour(winner)),
        StatedResult::Draw => msg::gomoku_draw().into(),
    };
    rsx! {
        ToolChoice { tools }
        TypedField { label: msg::gomoku_comment(), field: TextField::Comment, text: board.comment() }
        div { class: "gomoku-setup-menus",
            for (stone, name) in Stone::BOTH.into_iter().zip(board.study().names.clone()) {
                TypedField { label: msg::gomoku_name_of(words::colour(stone)), field: TextField::Name(stone), text: name }
            }
        }
        Menu {
            label: msg::gomoku_result(),
            labels: RESULTS.map(result_name).to_vec(),
            chosen: RESULTS.iter().position(|&it| it == board.study().result),
            onchoose: |index: usize| BOARD.send(Event::SetResult(RESULTS[index])),
        }
    }
}

#[component]
pub fn SetUpPanel() -> Element {
    let board = BOARD.read();
    if !board.study().root().moves.is_empty() {
        return rsx! {
            p { class: "muted small", {msg::gomoku_has_moves()} }
            Button { label: msg::gomoku_start_here(), onclick: |()| BOARD.send(Event::StartHere) }
        };
    }
    let tools = vec![
        (Tool::Move, msg::gomoku_tool_move()),
        (Tool::Stone(Stone::Black), msg::gomoku_black_stone()),
        (Tool::Stone(Stone::White), msg::gomoku_white_stone()),
    ];
    rsx! {
        ToolChoice { tools }
        Choices {
            label: msg::gomoku_first_to_move(),
            labels: Stone::BOTH.map(|stone| msg::gomoku_to_move(words::colour(stone))).to_vec(),
            chosen: board.study().start().turn() as usize,
            onchoose: |index: usize| BOARD.send(Event::SetTurn(Stone::BOTH[index])),
        }
    }
}
