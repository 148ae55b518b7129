//! The board on screen. It turns the browser's input into events for its model, and keeps its canvas drawn.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_gomoku::format::moves;
use tessera_gomoku::opening::Stage;
use tessera_gomoku::{Game, Point};

use super::keys::use_keys;
use super::painter::Painter;
use super::preferences::CONFIRM_MOVES;
use super::words;
use crate::games::gomoku::model::board_input::{BoardInput, Effect, Event, Target, are_moves_confirmed};
use crate::games::gomoku::model::geometry::point_at;
use crate::games::gomoku::model::scene::{InputMarks, Scene};
use crate::games::gomoku::msg;
use crate::kit::model::Model;
use crate::kit::ui::set_if_changed;

/// A stone that has just been played takes this long to come down.
const LANDING_MS: f64 = 160.0;

fn describe_for_screen_reader(game: &Game, point: Point) -> String {
    let foul = game.forbidden().into_iter().find(|&(forbidden, _)| forbidden == point);
    let state = match (game.board().get(point), foul) {
        (Some(stone), _) => words::colour(stone).into(),
        (None, Some((_, foul))) => msg::gomoku_forbidden(words::foul(foul)),
        (None, None) if game.offered().contains(&point) => msg::gomoku_offered_point().into(),
        (None, None) => msg::gomoku_empty().into(),
    };
    format!("{point}: {state}")
}

/// Draws the canvas whenever the scene or the marks change, and at every frame while a stone is landing.
fn use_drawing(canvas: Signal<Option<Rc<Canvas>>>, scene: ReadSignal<Scene>, marks: Memo<InputMarks>) {
    let mut stones_drawn = use_hook(|| CopyValue::new(scene.peek().game.moves().len()));
    let mut landing_since = use_hook(|| CopyValue::new(f64::MIN));
    use_resource(move || async move {
        let Some(canvas) = canvas() else { return };
        let (scene, marks) = (Rc::new(scene()), marks());
        let stones = scene.game.moves().len();
        if stones == stones_drawn() + 1 && !page::media_matches("(prefers-reduced-motion: reduce)") {
            landing_since.set(page::clock());
        }
        stones_drawn.set(stones);
        loop {
            let scene = scene.clone();
            let landed = ((page::clock() - landing_since()) / LANDING_MS).min(1.0);
            canvas.show(move |context, width, height| {
                Painter::for_whole_board(context, scene.game.size(), width).paint(
                    (width, height),
                    &scene,
                    marks,
                    landed,
                );
            });
            if landed >= 1.0 {
                return;
            }
            page::next_frame().await;
        }
    });
}

/// A board without `onplay` is only for looking at. The board writes the point that waits to be confirmed to `aim`.
#[component]
pub fn BoardView(
    scene: ReadSignal<Scene>,
    awaits_move: ReadSignal<bool>,
    aim: Signal<Option<Point>>,
    onplay: Option<EventHandler<Point>>,
) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    // The model changes with every movement of the mouse, so the component reads only memos of it.
    let mut input = use_signal(BoardInput::default);
    let game = use_memo(move || scene.read().playing_position());
    let size = move || game.read().size();
    let is_playable = move |point: Point| awaits_move() && game.read().check(point).is_ok();
    let marks = use_memo(move || input.read().marks(is_playable));
    let cursor = use_memo(move || marks().keyboard_cursor);
    use_drawing(canvas, scene, marks);

    // This returns whether the event had any effect, which for a key means that the browser must not act on it too.
    let mut update = move |event: Event| {
        let effects = input.write().update(event);
        set_if_changed(aim, input.peek().aim());
        for effect in &effects {
            match (effect, onplay, canvas.peek().clone()) {
                (Effect::Play(point), Some(onplay), _) => onplay(*point),
                (Effect::Focus, _, Some(canvas)) => page::focus(canvas.element()),
                _ => {}
            }
        }
        !effects.is_empty()
    };
    let mut send = move |event: Event| _ = update(event);
    use_effect(move || {
        game.read();
        send(Event::PositionChanged);
    });
    use_keys(move |name| {
        let last_move = game.read().moves().last().copied();
        onplay.is_some() && canvas.read().is_some() && update(Event::Key { name, last_move, size: size() })
    });
    let target_of = move |event: &PointerEvent| {
        let canvas = canvas().filter(|_| event.is_primary())?;
        let point = point_at(canvas.locate(&event.as_web_event()), size())?;
        // An offered point stays empty, so a double click that offers it would also keep it for the other player.
        let is_confirmed = game.read().stage() == Some(Stage::Keep)
            || are_moves_confirmed(CONFIRM_MOVES.get(), canvas.element().client_width().into(), size());
        Some(Target { point, needs_confirmation: is_confirmed && is_playable(point) && !scene.read().is_scratch_board })
    };
    let press = move |event: PointerEvent| {
        let is_main_button = event.as_web_event().button() == 0;
        send(Event::Pressed(target_of(&event).filter(|_| is_main_button)));
    };
    let move_pointer = move |event: PointerEvent| {
        send(Event::PointerMoved { target: target_of(&event), is_mouse: event.pointer_type() == "mouse" });
    };

    let shown = scene.read();
    let forbidden: Vec<Point> = shown.game.forbidden().into_iter().map(|(point, _)| point).collect();
    let announcement = cursor().map(|point| describe_for_screen_reader(&game.read(), point));
    rsx! {
        div { class: "stage-board",
            canvas {
                class: "gomoku-board",
                "data-testid": "gomoku-board",
                "data-moves": moves::write(shown.game.moves()),
                "data-forbidden": moves::write(&forbidden),
                "data-lines": shown.game.size().lines(),
                "data-offered": moves::write(shown.game.offered()),
                "data-marks": moves::write(&Vec::from_iter(shown.annotations.marks.keys().copied())),
                "data-advice": moves::write(shown.advised_move.as_slice()),
                "data-line": moves::write(&shown.continuation),
                "data-open": "{awaits_move}",
                "data-cursor": onplay.map(|_| cursor().is_some().to_string()),
                role: if onplay.is_some() { "application" } else { "img" },
                tabindex: onplay.map(|_| "0"),
                aria_label: msg::gomoku_board(shown.game.size().lines() as u64),
                aria_describedby: "gomoku-keys",
                onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
                onpointerdown: press,
                onpointermove: move_pointer,
                onpointerup: move |event| send(Event::Released(target_of(&event))),
                onpointerleave: move |_| send(Event::PointerLeft),
                onblur: move |_| send(Event::FocusLost),
            }
            p { class: "unseen", aria_live: "polite", {announcement} }
        }
    }
}
