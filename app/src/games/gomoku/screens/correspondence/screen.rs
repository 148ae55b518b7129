//! The screen of a game by correspondence.

use dioxus::prelude::*;
use tessera_app::platform::{notifications, now};
use tessera_app::sync::status::SyncState;
use tessera_core::Millis;
use tessera_core::record::Body;
use tessera_core::together::{Action, ItemKind};
use tessera_gomoku::Stone;
use tessera_gomoku::correspondence::{Step, View, rematch_id};

use super::chat::Chat;
use super::dialogs::{GameDialog, PlanDialog};
use super::{steps, words};
use crate::games::gomoku::model::correspondence::listed::{GameNote, ListedGame, Rematch, Standing};
use crate::games::gomoku::model::correspondence::scratch::{Choice, Effect, Event, ScratchBoard};
use crate::games::gomoku::model::scene::Scene;
use crate::games::gomoku::model::sound::GameSound;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::{correspondence_route, review_route};
use crate::games::gomoku::screens::board::BoardView;
use crate::games::gomoku::screens::controls::{Button, LinkButton, Look, StatusBox, StoneIcon};
use crate::games::gomoku::screens::frame_room::use_frame_room;
use crate::games::gomoku::screens::hints::PlayHint;
use crate::games::gomoku::screens::preferences::MOVE_NUMBERS;
use crate::games::gomoku::screens::{self, sound};
use crate::kit::model::address::Segment;
use crate::kit::model::routes::AppRoute;
use crate::kit::session::scope::Scope;
use crate::kit::session::state;
use crate::kit::together::mailbox::{act, dismiss_notice, use_mailbox, use_now};
use crate::kit::ui::{DeadEnd, Dialog, Glyph, Loading, ModelHandle, is_single_click, use_model, use_title};

#[derive(Clone, Copy, PartialEq)]
enum OpenDialog {
    Chat,
    Plan,
    Game,
}

#[component]
pub fn GomokuCorrespondence(game: Segment) -> Element {
    use_title(msg::gomoku());
    let mailbox = use_mailbox();
    let Some(mailbox) = mailbox() else { return rsx! { Loading {} } };
    let notice = mailbox.notices.iter().find(|notice| words::game_of(&notice.setback).as_ref() == Some(&game.0));
    match ListedGame::find(&mailbox, &game.0, now()) {
        Some(listed) => rsx! {
            GameScreen { listed }
            for (notice, text) in notice.iter().filter_map(|it| Some((it, words::setback(&mailbox, &it.setback)?))) {
                SetbackDialog { key: "{notice.id}", id: notice.id.clone(), text }
            }
        },
        None if state::sync_state() == SyncState::Syncing => rsx! { Loading {} },
        None => rsx! {
            h1 { class: "unseen", {msg::gomoku()} }
            DeadEnd { game: "gomoku", title: msg::gomoku_review_failed(), hint: msg::correspondence_missing(), to: AppRoute::Friends, link: msg::friends() }
        },
    }
}

fn remarks(listed: &ListedGame, board: &ScratchBoard, now: Millis) -> Vec<String> {
    let View { game, own, rating_change, .. } = &listed.view;
    let standing = listed.standing(now);
    let first = match (board.refusal, game.draw_offer) {
        _ if standing == (Standing::Made { is_endangered: true }) => None,
        (Some(refusal), _) => Some(screens::words::refusal(refusal)),
        (None, Some(by)) if by != *own => Some(msg::correspondence_draw_offered().into()),
        (None, Some(_)) if listed.has_unsent_offer => Some(msg::correspondence_unsent_draw().into()),
        _ if listed.has_unsent_plan && standing == Standing::Delivered => {
            Some(msg::correspondence_unsent_plan().into())
        }
        (None, Some(_)) => Some(msg::correspondence_own_draw().into()),
        _ if standing == Standing::Over => {
            rating_change.map(|change| msg::correspondence_rating_change(&format!("{change:+}")))
        }
        _ if game.overruled.last().is_some_and(|turn| game.turns.last().is_none_or(|last| last.at <= turn.at)) => {
            Some(msg::correspondence_restored().into())
        }
        _ if standing == Standing::OwnTurn && board.stones.is_empty() => screens::words::last_move(&game.position())
            .or(Some(msg::correspondence_you_play(screens::words::colour(*own)))),
        _ if board.stones.is_empty() => None,
        _ => Some(msg::correspondence_trial().into()),
    };
    let is_offered = standing == Standing::Over && listed.rematch == Rematch::Offered;
    let rematch = is_offered.then(|| msg::online_wants_rematch(&words::name(game.seat(!*own))));
    [first, rematch, words::deadline(listed, now)].into_iter().flatten().collect()
}

fn seats(View { game, .. }: &View) -> Element {
    rsx! {
        ul { class: "gomoku-seats online-seats",
            for stone in Stone::BOTH {
                li { aria_current: "{game.mover() == Some(stone)}",
                    StoneIcon { stone }
                    span { class: "online-who",
                        bdi { {words::name(game.seat(stone))} }
                        " "
                        small { "{game.seat(stone).rating}" }
                    }
                }
            }
        }
    }
}

/// Keeps the scratch board and the place in the chat on the device, so that they outlast a reload.
fn use_kept_note(id: Memo<String>, board: ModelHandle<ScratchBoard>, read_lines: Signal<usize>) {
    let note = use_memo(move || GameNote { read_lines: read_lines(), studied: board.read().studied() });
    use_effect(move || {
        let (note, item_id, records) = (Body::encode(&*note.read()), ItemKind::Game.item_id(&id()), state::records());
        Scope::Records.spawn(async move { _ = records.keep_note(&item_id, note).await });
    });
}

/// The notice stays on the page of friends until it is dismissed, even if this dialog is closed.
#[component]
fn SetbackDialog(id: String, text: String) -> Element {
    let mut is_open = use_signal(|| true);
    rsx! {
        if is_open() {
            Dialog { title: msg::correspondence_setback(), onclose: move |()| is_open.set(false),
                p { role: "alert", "data-testid": "setback", "{text}" }
                Button { look: Look::Primary, label: msg::dismiss(), onclick: move |()| dismiss_notice(id.clone()) }
            }
        }
    }
}

#[component]
fn GameScreen(listed: ReadSignal<ListedGame>) -> Element {
    let now = use_now();
    let id = use_memo(move || listed.read().view.game.id.clone());
    let mut open_dialog = use_signal(|| None);
    let draft = use_hook(|| CopyValue::new(String::new()));
    let aim = use_signal(|| None);
    let mut read_count = use_signal(|| listed.peek().note.read_lines);
    let board = use_model(
        || ScratchBoard::resuming(listed.peek().note.studied.clone()),
        move |effect, _| match effect {
            Effect::Take(step) => steps::take(&id(), &step),
            Effect::StoneSound => sound::play(GameSound::Stone),
        },
    );
    use_effect(move || {
        let (game, own) = (&listed.read().view.game, listed.read().view.own);
        let plan = listed.read().plan();
        board.send(Event::Loaded { position: game.position().into(), own, plan, is_running: game.ending().is_none() });
        spawn(async move { notifications::close(&correspondence_route(&id.peek()).to_string()).await });
    });
    use_kept_note(id, board, read_count);
    let onclose = move |()| {
        if open_dialog.take() == Some(OpenDialog::Chat) {
            read_count.set(listed.read().view.game.chat.len());
        }
    };
    let shown = listed.read();
    let (view, standing) = (&shown.view, shown.standing(now));
    let is_running = view.game.ending().is_none();
    let playing = use_frame_room(is_running);
    let delivery = match standing {
        Standing::Made { is_endangered: true } => "endangered",
        Standing::Made { .. } => "made",
        _ => "delivered",
    };
    let unread = shown.unread_lines(read_count());
    let line_count = shown.plan().lines.len();
    let counted = |label: &str, count| if count > 0 { format!("{label} ({count})") } else { label.into() };
    let ply = view.game.moves().len();
    let look = Look::Quiet;
    rsx! {
        div { class: "stage gomoku online correspondence", "data-playing": playing, "data-delivery": delivery,
            div { class: "stage-head", h1 { {words::terms(view.game.terms)} } {seats(view)} }
            BoardView {
                scene: Scene { shows_move_numbers: MOVE_NUMBERS.is_on(), ..board.read().scene() },
                awaits_move: is_running,
                aim,
                onplay: move |point| if is_running { board.send(Event::PointChosen(point)) },
            }
            div { class: "stage-panel",
                div { class: "online-status",
                    StatusBox { is_over: standing == Standing::Over, heading: words::heading(&shown, now),
                        span { {remarks(&shown, &board.read(), now).join(" · ")} }
                    }
                    if view.game.draw_offer == Some(!view.own) {
                        Button { look: Look::Primary, label: msg::accept(), onclick: move |()| steps::take(&id(), &Step::AcceptDraw { ply }) }
                        Button { label: msg::decline(), onclick: move |()| steps::take(&id(), &Step::DeclineDraw) }
                    }
                }
                div { class: "transport correspondence-actions",
                    if is_running { ScratchButtons { board, is_own_turn: standing == Standing::OwnTurn } } else { {buttons_after_end(&shown, standing)} }
                }
                div { class: "extras",
                    LinkButton { look, glyph: Glyph::BACK, label: msg::friends(), to: AppRoute::Friends }
                    Button { look, glyph: Glyph::CHAT, label: counted(msg::online_chat(), unread), onclick: move |()| open_dialog.set(Some(OpenDialog::Chat)) }
                    if is_running {
                        Button { look, glyph: Glyph::LIST, label: counted(msg::correspondence_plan_short(), line_count), onclick: move |()| open_dialog.set(Some(OpenDialog::Plan)) }
                    }
                    Button { look, glyph: Glyph::FLAG, label: msg::correspondence_game(), onclick: move |()| open_dialog.set(Some(OpenDialog::Game)) }
                }
                PlayHint { class: "unseen" }
            }
            match open_dialog() {
                Some(OpenDialog::Chat) => rsx! { Dialog { title: msg::online_chat(), onclose, Chat { listed, draft } } },
                Some(OpenDialog::Plan) => rsx! { PlanDialog { listed, board, onclose } },
                Some(OpenDialog::Game) => rsx! { GameDialog { listed, onclose } },
                None => rsx! {},
            }
        }
    }
}

#[component]
fn ScratchButtons(board: ModelHandle<ScratchBoard>, is_own_turn: bool) -> Element {
    let (choice, is_empty) = (board.read().choice(), board.read().stones.is_empty());
    let label = match choice {
        Some(Choice::Send(point)) => msg::correspondence_send(&point.to_string()),
        None if is_own_turn => msg::correspondence_choose().into(),
        _ => msg::correspondence_keep_line().into(),
    };
    // The button changes its meaning once the move is sent, so the second half of a double tap must not count.
    let confirm = move |event: MouseEvent| {
        if is_single_click(&event) {
            board.send(Event::Confirm);
        }
    };
    rsx! {
        Button { label: msg::undo(), disabled: is_empty, onclick: move |()| board.send(Event::Undo) }
        Button { label: msg::correspondence_clear(), disabled: is_empty, onclick: move |()| board.send(Event::Show(Vec::new())) }
        button { class: "button primary", disabled: choice.is_none(), onclick: confirm, "{label}" }
    }
}

fn buttons_after_end(listed: &ListedGame, standing: Standing) -> Element {
    let View { game, own, .. } = &listed.view;
    let (id, rematch) = (game.id.clone(), rematch_id(&game.id));
    let answers = ItemKind::Challenge.item_id(&rematch);
    let ask = move |()| act(&Action::Rematch { game: id.clone() }, Some(answers.clone()));
    rsx! {
        if standing == Standing::Over && !game.moves().is_empty() {
            LinkButton { glyph: Glyph::CHART, label: msg::gomoku_review(), to: review_route(state::username().as_deref(), &game.record_name(*own)) }
        }
        match listed.rematch {
            Rematch::Started => rsx! { LinkButton { look: Look::Primary, glyph: Glyph::PLAY, label: msg::correspondence_to_rematch(), to: correspondence_route(&rematch) } },
            Rematch::Asked => rsx! { Button { label: msg::correspondence_rematch_asked(), disabled: true, onclick: |()| {} } },
            other => rsx! { Button { look: Look::Primary, label: msg::gomoku_rematch(), disabled: other == Rematch::Closed, onclick: ask } },
        }
    }
}
