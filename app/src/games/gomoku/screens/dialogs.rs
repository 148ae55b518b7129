//! The dialogs for setting up a game, for the board's options and for resigning.

use dioxus::prelude::*;
use tessera_app::platform::random_id;
use tessera_gomoku::opening::OpeningRule;
use tessera_gomoku::{Game, Level, Rule, Size, Stone};

use super::controls::{Button, Look};
use super::preferences::{CONFIRM_MOVES, MOVE_NUMBERS};
use super::{opening, play_state, words};
use crate::games::gomoku::model::current_game;
use crate::games::gomoku::model::setup::NewGameForm;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::ui::{Check, Choices, Dialog, Menu, go};

#[component]
pub fn RuleChoice(rule: Rule, onchoose: EventHandler<Rule>) -> Element {
    rsx! {
        Choices {
            label: msg::gomoku_rule(),
            labels: Rule::ALL.map(|rule| words::rule(rule).to_owned()).to_vec(),
            chosen: rule as usize,
            onchoose: move |index: usize| onchoose(Rule::ALL[index]),
        }
    }
}

#[component]
pub fn SizeChoice(size: Size, onchoose: EventHandler<Size>) -> Element {
    rsx! {
        Menu {
            label: msg::gomoku_size(),
            labels: Size::all().map(words::size).collect(),
            chosen: Size::all().position(|it| it == size),
            onchoose: move |index| onchoose(Size::all().nth(index).unwrap_or_default()),
        }
    }
}

/// The new game begins at the position `taken_over`, or else on an empty board.
#[component]
pub fn NewGameDialog(taken_over: ReadSignal<Option<Game>>, onclose: EventHandler<()>) -> Element {
    let mut form = use_signal(|| NewGameForm::new(&play_state::last_setup(), taken_over.read().as_ref()));
    let NewGameForm { rule, opening, size, is_against_engine, level, own_colour } = form();
    let is_taking_over = taken_over.read().is_some();
    let start = move |event: FormEvent| {
        event.prevent_default();
        let game = taken_over().unwrap_or_else(|| form().game());
        play_state::send(current_game::Event::Start { game, players: form().players(), new_id: random_id() });
        if is_taking_over {
            go(Route::Gomoku);
        }
        onclose(());
    };
    let choose_level = move |index| {
        if let Some(level) = Level::all().nth(index) {
            form.write().level = level;
        }
    };
    let (colour_label, colour_labels) = if opening.lets_colours_change() {
        (msg::gomoku_who_opens(), [msg::gomoku_i_open(), msg::gomoku_computer_opens()].map(String::from))
    } else {
        (msg::gomoku_your_colour(), Stone::BOTH.map(|stone| msg::gomoku_play_as(words::colour(stone))))
    };
    let openings = OpeningRule::usual_with(rule);
    rsx! {
        Dialog { title: if is_taking_over { msg::gomoku_take_over() } else { msg::gomoku_new() }, onclose,
            form { onsubmit: start,
                Choices {
                    label: msg::gomoku_opponent(),
                    labels: vec![msg::gomoku_computer().into(), msg::gomoku_two_players().into()],
                    chosen: usize::from(!is_against_engine),
                    onchoose: move |index| form.write().is_against_engine = index == 0,
                }
                if is_against_engine {
                    Menu {
                        label: msg::gomoku_level(),
                        labels: Level::all().map(words::level_with_description).collect(),
                        chosen: usize::from(level.number()) - 1,
                        onchoose: choose_level,
                    }
                    Choices {
                        label: colour_label,
                        labels: colour_labels.to_vec(),
                        chosen: own_colour as usize,
                        onchoose: move |index: usize| form.write().own_colour = Stone::BOTH[index],
                    }
                }
                if !is_taking_over {
                    RuleChoice { rule, onchoose: move |rule| form.write().choose_rule(rule) }
                    p { class: "muted small gomoku-rule-hint", {words::rule_hint(rule)} }
                    div { class: "gomoku-setup-menus",
                        Menu {
                            label: msg::gomoku_opening(),
                            labels: openings.iter().map(|&it| words::opening_rule(it).to_owned()).collect(),
                            chosen: openings.iter().position(|&it| it == opening),
                            onchoose: move |index: usize| form.write().opening = openings[index],
                        }
                        SizeChoice { size, onchoose: move |size| form.write().size = size }
                    }
                    if let Some(hint) = opening::rule_hint(opening) { p { class: "muted small", "{hint}" } }
                }
                button { class: "button primary wide", r#type: "submit", {msg::gomoku_start()} }
            }
        }
    }
}

#[component]
pub fn OptionsDialog(onclose: EventHandler<()>) -> Element {
    rsx! {
        Dialog { title: msg::gomoku_options(), onclose,
            Check {
                label: msg::gomoku_numbers(),
                checked: MOVE_NUMBERS.is_on(),
                onchange: |is_on| MOVE_NUMBERS.switch(is_on),
            }
            div { class: "field",
                span { {msg::gomoku_confirm()} }
                Choices {
                    label: msg::gomoku_confirm(),
                    labels: [msg::gomoku_small_screens(), msg::on(), msg::off()].map(String::from).to_vec(),
                    chosen: CONFIRM_MOVES.index(),
                    onchoose: |index: usize| CONFIRM_MOVES.choose(CONFIRM_MOVES.options[index]),
                }
            }
        }
    }
}

/// `onresign` must close the dialog.
#[component]
pub fn ResignDialog(loser: Stone, onresign: EventHandler<()>, onclose: EventHandler<()>) -> Element {
    rsx! {
        Dialog { title: msg::gomoku_resign_as(words::colour(loser)), onclose,
            div { class: "actions",
                Button { look: Look::Primary, label: msg::gomoku_resign(), onclick: move |()| onresign(()) }
                Button { label: msg::gomoku_play_on(), onclick: move |()| onclose(()) }
            }
        }
    }
}
