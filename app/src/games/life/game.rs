//! This is all that the rest of the app knows about Life.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_life::record::{KIND, RULE_KIND};
use tessera_life::soup;

use super::msg;
use super::routes::{Route, replay_route};
use super::screens::free_mode::FreeMode;
use super::screens::lab::LifeLab;
use super::screens::record_list::{LifeRecords, UserRecords};
use super::screens::replay::{OwnReplay, Replay};
use super::screens::rule_record::RuleRecord;
use super::screens::soups::{self, SoupSearch};
use super::screens::{card, classic, lab, preferences, statistics, thumbnail};
use crate::kit::game::Game;

pub const GAME: Game = Game {
    kind: KIND.id,
    title: msg::life,
    routes: Route::PATTERNS,
    screen: |address| Route::parse(address).map(screen),
    card: || rsx! { card::Card {} },
    banner: None,
    help: || vec![msg::life_help_rule(), msg::life_help_board(), msg::life_help_lab()],
    preferences: preferences::ALL,
    workers: &["life-lab", "life-soups"],
    statistics: || rsx! { statistics::Statistics {} },
    moments: statistics::moments,
    endings: &["rle", "cells", "lif", "life", "mc", "mcl", "rule", "gz"],
    open_file: lab::open_file,
    thumbnail: thumbnail::of_record,
    record_title: None,
    open: |owner, key| match key.kind.as_str() {
        kind if kind == RULE_KIND.id => Route::RuleRecord { name: key.name.as_str().into() }.into(),
        kind if kind == soup::record::KIND.id => Route::SoupSearch.into(),
        _ => replay_route(owner, &key.name),
    },
    resume: || {},
    pause: || {
        lab::flush_drafts();
        soups::save_now();
    },
    logout_warning: || None,
    together: None,
    editors: &[&classic::FREE_MODE_EDITOR, &classic::REPLAY_EDITOR, &lab::LAB_EDITOR, &lab::REPLAY_EDITOR],
};

fn screen(route: Route) -> Element {
    match route {
        Route::FreeMode => rsx! { FreeMode {} },
        Route::LifeLab => rsx! { LifeLab {} },
        Route::SoupSearch => rsx! { SoupSearch {} },
        Route::RuleRecord { name } => rsx! { RuleRecord { name } },
        Route::LifeRecords => rsx! { LifeRecords {} },
        Route::UserRecords { user } => rsx! { UserRecords { user } },
        Route::Replay { user, name } => rsx! { Replay { user, name } },
        Route::OwnReplay { name } => rsx! { OwnReplay { name } },
    }
}
