//! The dialogs of a game by correspondence.

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_gomoku::correspondence::{Step, View};

use super::{steps, words};
use crate::games::gomoku::model::correspondence::listed::ListedGame;
use crate::games::gomoku::model::correspondence::scratch::{Event, ScratchBoard};
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::controls::Button;
use crate::games::gomoku::screens::dialogs::ResignDialog;
use crate::kit::text;
use crate::kit::ui::{Dialog, Glyph, IconButton, ModelHandle, Note};

#[component]
pub fn PlanDialog(
    listed: ReadSignal<ListedGame>,
    board: ModelHandle<ScratchBoard>,
    onclose: EventHandler<()>,
) -> Element {
    let lines = listed.read().plan().lines;
    rsx! {
        Dialog { title: msg::correspondence_plan(), onclose,
            p { class: "muted", {msg::correspondence_plan_hint()} }
            if listed.read().has_unsent_plan { p { class: "small", b { {msg::correspondence_made()} } } }
            if !lines.is_empty() {
                ul { class: "rows",
                    for (index, line) in lines.into_iter().enumerate() {
                        li { class: "row correspondence-line", "data-testid": "conditional-line",
                            span { class: "about", {words::line(&line)} }
                            IconButton {
                                glyph: Glyph::EYE,
                                label: msg::correspondence_show_line(),
                                onclick: move |()| {
                                    board.send(Event::Show(line.clone()));
                                    onclose(());
                                },
                            }
                            IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| board.send(Event::DropLine(index)) }
                        }
                    }
                }
            }
        }
    }
}

/// Has the game's terms, and the ways to end it.
#[component]
pub fn GameDialog(listed: ReadSignal<ListedGame>, onclose: EventHandler<()>) -> Element {
    let mut is_resigning = use_signal(|| false);
    let take = move |step: Step| {
        steps::take(&listed.read().view.game.id, &step);
        onclose(());
    };
    let View { game, own, deadline, .. } = &listed.read().view;
    let ply = game.moves().len();
    if is_resigning() {
        return rsx! { ResignDialog { loser: *own, onresign: move |()| take(Step::Resign), onclose } };
    }
    rsx! {
        Dialog { title: msg::correspondence_game(), onclose,
            p { {words::terms(game.terms)} }
            if let Some(deadline) = deadline { p { class: "muted", {msg::correspondence_deadline(&text::time(*deadline))} } }
            if let Some(text) = words::overruled(&listed.read().view) { Note { glyph: Glyph::ALERT, is_warning: true, text } }
            if game.ending().is_none() {
                p { class: "muted small", {msg::correspondence_no_hints()} }
                div { class: "actions stacked",
                    if game.may_abort(*own, now()) {
                        Button { label: msg::online_abort(), onclick: move |()| take(Step::Abort) }
                    }
                    if game.has_begun() {
                        Button { label: msg::online_offer_draw(), disabled: game.draw_offer.is_some(), onclick: move |()| take(Step::OfferDraw { ply }) }
                        Button { label: msg::gomoku_resign(), onclick: move |()| is_resigning.set(true) }
                    }
                }
            }
        }
    }
}
