//! Teaches each step of an opening, and has the buttons for its choices.

use dioxus::prelude::*;
use tessera_gomoku::opening::{Area, Choice, OpeningRule, Stage, Step};
use tessera_gomoku::record::{Player, StoredGame};
use tessera_gomoku::{Game, Rule};

use super::controls::{Button, Look};
use super::words;
use crate::games::gomoku::msg;
use crate::kit::ui::{Glyph, IconButton};

pub fn rule_hint(opening: OpeningRule) -> Option<&'static str> {
    Some(match opening {
        OpeningRule::Free => return None,
        OpeningRule::Swap => msg::gomoku_about_swap(),
        OpeningRule::Swap2 => msg::gomoku_about_swap2(),
        OpeningRule::Pro => msg::gomoku_about_pro(),
        OpeningRule::LongPro => msg::gomoku_about_long_pro(),
        OpeningRule::Rif => msg::gomoku_about_rif(),
        OpeningRule::Yamaguchi => msg::gomoku_about_yamaguchi(),
        OpeningRule::Soosyrv8 => msg::gomoku_about_soosyrv(),
        OpeningRule::Taraguchi10 => msg::gomoku_about_taraguchi(),
    })
}

/// Adds the opening's name to a text, if a game of Renju has just the three stones of one of the 26 openings.
pub fn with_name(text: String, game: &Game) -> String {
    let is_shown = game.rule() == Rule::Renju && game.moves().len() == 3;
    let Some(opening) = is_shown.then(|| game.named_opening()).flatten() else { return text };
    let name = msg::gomoku_opening_names().split(';').nth(opening.index()).unwrap_or_default();
    format!("{text} · {} {}", opening.code(), name.trim())
}

fn placing_prompt(game: &Game, area: Area) -> String {
    let (stone, colour) = (game.moves().len() as u64 + 1, words::colour(game.turn()));
    let prompt = match area {
        Area::Anywhere => msg::gomoku_place_anywhere(stone, colour),
        Area::Inside(1) => msg::gomoku_place_centre().into(),
        Area::Inside(side) => msg::gomoku_place_inside(stone, colour, &side.to_string()),
        Area::Outside(side) => msg::gomoku_place_outside(stone, colour, &side.to_string()),
    };
    let opponents_stage = game.stages_to_come().iter().find(|it| it.0 != game.actor());
    let may_swap = matches!(opponents_stage, Some((_, Stage::ChooseColour(_)))) && area != Area::Inside(1);
    if may_swap { msg::gomoku_keep_even(&prompt) } else { prompt }
}

/// Tells the player who acts next what the opening asks of them.
pub fn prompt(game: &Game) -> Option<String> {
    let (next, due) = (words::colour(game.turn()), game.offers_due().map(u64::from));
    Some(match (game.stage()?, due) {
        (Stage::Place(area), _) => placing_prompt(game, area),
        (Stage::ChooseColour(Some(Choice::AddTwo)), _) => msg::gomoku_choose_or_add().into(),
        (Stage::ChooseColour(Some(_)), _) => msg::gomoku_choose_or_offer().into(),
        (Stage::ChooseColour(None), Some(due)) => msg::gomoku_choose_before_offers(next, due),
        (Stage::ChooseColour(None), None) => msg::gomoku_choose_colour(next),
        (Stage::NameNumber(_), _) => msg::gomoku_name_number().into(),
        (Stage::Offer, _) => msg::gomoku_offer_fifth(game.offered().len() as u64 + 1, &due?.to_string()),
        (Stage::Keep, _) => msg::gomoku_keep_fifth().into(),
    })
}

/// Says who has which colour, if the latest step was a choice of colour.
pub fn colours_taken(sheet: &StoredGame) -> Option<String> {
    let (Step::Choice(Choice::Colour(stone)), _) = sheet.game.steps().pop()? else { return None };
    Some(if sheet.own().is_some() && *sheet.player(stone) == Player::Person {
        msg::gomoku_you_took(words::colour(stone))
    } else {
        msg::gomoku_took(&words::player(sheet, stone), words::colour(stone))
    })
}

#[component]
pub fn ChoiceButtons(stage: Stage, onchoose: EventHandler<Choice>) -> Element {
    let mut number = use_signal(|| 2);
    let Stage::NameNumber(most) = stage else {
        return rsx! {
            for choice in stage.choices() {
                Button { look: Look::Primary, acts_once: true, label: words::choice(choice), onclick: move |()| onchoose(choice) }
            }
        };
    };
    let choice = Choice::Number(number());
    rsx! {
        IconButton { glyph: Glyph::MINUS, label: msg::gomoku_fewer(), disabled: number() <= 1, onclick: move |()| number -= 1 }
        Button { look: Look::Primary, acts_once: true, label: words::choice(choice), onclick: move |()| onchoose(choice) }
        IconButton { glyph: Glyph::PLUS, label: msg::gomoku_more(), disabled: number() >= most, onclick: move |()| number += 1 }
    }
}
