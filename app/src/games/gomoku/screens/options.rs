//! The dialogs that set up a game and the board.

use dioxus::prelude::*;
use tessera_gomoku::record::Player;
use tessera_gomoku::{Game, Level, Rule, Stone};

use super::{session, words};
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::games::gomoku::screens::preferences::{GOMOKU_CONFIRM, GOMOKU_NUMBERS};
use crate::kit::ui::{Check, Choices, Dialog, Menu, go};

#[component]
pub fn RuleChoice(rule: Signal<Rule>) -> Element {
    let labels = Rule::ALL.map(|rule| words::rule(rule).to_owned()).to_vec();
    rsx! {
        Choices { label: msg::gomoku_rule(), labels, chosen: rule() as usize, onchoose: move |index: usize| rule.set(Rule::ALL[index]) }
    }
}

/// With `from`, the player takes over that position, and has the move unless they choose otherwise.
#[component]
pub fn NewGame(from: ReadSignal<Option<Game>>, onclose: EventHandler<()>) -> Element {
    let (last_rule, last) = use_hook(session::last_setup);
    let last_level =
        last.iter().find_map(|player| if let Player::Engine(level) = player { Some(*level) } else { None });
    let (rule, mut has_engine) =
        (use_signal(|| last_rule), use_signal(|| last_level.is_some() || from.read().is_some()));
    let mut level = use_signal(|| usize::from(last_level.map_or(session::FIRST_LEVEL, Level::number)) - 1);
    let mut own =
        use_signal(|| from().map_or(Stone::after(usize::from(last[0] != Player::Person)), |game| game.turn()));
    let start = move |event: FormEvent| {
        event.prevent_default();
        let mut players = [Player::Person, Player::Person];
        if let Some(level) = Level::all().nth(level()).filter(|_| has_engine()) {
            players[!own() as usize] = Player::Engine(level);
        }
        session::start_anew(from().unwrap_or_else(|| Game::new(rule())), players);
        if from.read().is_some() {
            go(Route::Gomoku);
        }
        onclose(());
    };
    rsx! {
        Dialog { title: if from.read().is_some() { msg::gomoku_take_over() } else { msg::gomoku_new() }, onclose,
            form { onsubmit: start,
                Choices {
                    label: msg::gomoku_opponent(),
                    labels: vec![msg::gomoku_computer().into(), msg::gomoku_two_players().into()],
                    chosen: usize::from(!has_engine()),
                    onchoose: move |index| has_engine.set(index == 0),
                }
                if has_engine() {
                    Menu { label: msg::gomoku_level(), labels: Level::all().map(words::level_in_full).collect(), chosen: level(), onchoose: move |index| level.set(index) }
                    Choices {
                        label: msg::gomoku_your_colour(),
                        labels: Stone::BOTH.map(|stone| msg::gomoku_play_as(words::colour(stone))).to_vec(),
                        chosen: own() as usize,
                        onchoose: move |index| own.set(Stone::after(index)),
                    }
                }
                if from.read().is_none() {
                    RuleChoice { rule }
                    p { class: "muted small gomoku-rule-hint", {words::rule_hint(rule())} }
                }
                button { class: "button primary wide", r#type: "submit", {msg::gomoku_start()} }
            }
        }
    }
}

#[component]
pub fn BoardOptions(onclose: EventHandler<()>) -> Element {
    rsx! {
        Dialog { title: msg::gomoku_options(), onclose,
            Check { label: msg::gomoku_numbers(), checked: GOMOKU_NUMBERS.is_on(), onchange: |it| GOMOKU_NUMBERS.switch(it) }
            div { class: "field",
                span { {msg::gomoku_confirm()} }
                Choices {
                    label: msg::gomoku_confirm(),
                    labels: [msg::gomoku_small_screens(), msg::on(), msg::off()].map(String::from).to_vec(),
                    chosen: GOMOKU_CONFIRM.index(),
                    onchoose: |index: usize| GOMOKU_CONFIRM.choose(GOMOKU_CONFIRM.options[index]),
                }
            }
        }
    }
}
