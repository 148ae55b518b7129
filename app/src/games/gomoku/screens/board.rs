//! The board on screen, and choosing a point on it with a mouse, a finger or the keyboard.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_gomoku::Point;
use tessera_gomoku::format::moves;

use super::keys::{steer, use_keys};
use super::paint::{self, Painter, SIDE, Scene, Touch};
use super::words;
use crate::games::gomoku::msg;
use crate::games::gomoku::screens::preferences::GOMOKU_CONFIRM;
use crate::kit::ui::{Glyph, Icon};

/// Points that are closer together than this are too easy to miss, so a move there is confirmed.
const SURE_CELL_PX: f64 = 30.0;
const LANDING_MS: f64 = 160.0;

fn describe(scene: &Scene, point: Point) -> String {
    let foul =
        scene.game.forbidden().into_iter().find(|it| it.0 == point).map(|it| msg::gomoku_forbidden(words::foul(it.1)));
    let state = scene.game.board().get(point).map(|stone| words::colour(stone).into()).or(foul);
    format!("{point}: {}", state.unwrap_or_else(|| msg::gomoku_empty().into()))
}

/// Keeps a canvas drawn. A stone that has just been played comes down in a few frames.
fn use_drawing(canvas: Signal<Option<Rc<Canvas>>>, scene: ReadSignal<Scene>, touch: Memo<Touch>) {
    let mut landed = use_hook(|| CopyValue::new((scene.peek().game.moves().len(), f64::MIN)));
    use_resource(move || async move {
        let (canvas, scene, touch) = (canvas()?, Rc::new(scene()), touch());
        let ((before, since), stones) = (landed(), scene.game.moves().len());
        let is_new = stones == before + 1 && !page::media_matches("(prefers-reduced-motion: reduce)");
        landed.set((stones, if is_new { page::clock() } else { since }));
        loop {
            let (scene, landing) = (scene.clone(), ((page::clock() - landed().1) / LANDING_MS).min(1.0));
            canvas.show(move |context, width, height| {
                Painter::whole(context, width).paint((width, height), &scene, touch, landing)
            });
            if landing >= 1.0 {
                return Some(());
            }
            page::next_frame().await;
        }
    });
}

/// Without `onplay` it is only for looking at. `is_open` tells whether a move is awaited now. `aim` is the point that
/// waits to be confirmed.
#[component]
pub fn BoardView(
    scene: ReadSignal<Scene>,
    is_open: ReadSignal<bool>,
    aim: Signal<Option<Point>>,
    onplay: Option<EventHandler<Point>>,
) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let (mut hover, mut cursor) = (use_signal(|| None), use_signal(|| None::<Point>));
    // What a press began on, and whether that point was aimed at already.
    let (mut pressed, mut typed) = use_hook(|| (CopyValue::new(None::<(Point, bool)>), CopyValue::new(String::new())));
    let is_playable = move |point: &Point| is_open() && scene.read().game.check(*point).is_ok();
    let touch = use_memo(move || Touch {
        preview: aim().or(cursor()).or(hover()).filter(is_playable),
        is_aimed: aim().is_some(),
        cursor: cursor(),
    });
    use_drawing(canvas, scene, touch);
    let game = use_memo(move || scene.read().game.clone());
    use_effect(move || aim.set(game.with(|_| None)));

    let point_of = move |event: &PointerEvent| {
        paint::point_at(canvas()?.locate(&event.as_web_event())).filter(|_| event.is_primary())
    };
    let must_confirm = move || match GOMOKU_CONFIRM.get() {
        "auto" => canvas().is_some_and(|it| f64::from(it.element().client_width()) / SIDE < SURE_CELL_PX),
        chosen => chosen == "on",
    };
    // A tap on a stone takes the aim away.
    let mut aim_at = move |point: Point| {
        aim.set(Some(point).filter(|point| must_confirm() && is_playable(point)));
    };
    let press = move |event: PointerEvent| {
        let point = point_of(&event).filter(|_| event.as_web_event().button() == 0);
        pressed.set(point.map(|point| (point, aim() == Some(point))));
        cursor.set(None);
        point.map(&mut aim_at);
    };
    let drag = move |event: PointerEvent| match point_of(&event) {
        Some(point) if pressed().is_some() => aim_at(point),
        point => hover.set(point.filter(|_| event.pointer_type() == "mouse")),
    };
    let release = move |event: PointerEvent| {
        let Some((point, was_aimed)) = pressed.take().filter(|it| Some(it.0) == point_of(&event)) else { return };
        // A move that will be refused needs no confirming.
        if was_aimed || !must_confirm() || !is_playable(&point) {
            onplay.inspect(|onplay| onplay(point));
        }
    };
    use_keys(move |key| {
        let Some((onplay, canvas)) = onplay.zip(canvas()) else { return false };
        let from = cursor().or(aim()).or(game.read().moves().last().copied()).unwrap_or(Point::CENTRE);
        match (key.as_str(), cursor().or(aim())) {
            ("Enter" | " ", Some(point)) => onplay(point),
            ("Enter" | " ", None) => cursor.set(Some(from)),
            ("Escape", _) => cursor.set(None),
            _ => match steer(from, &key, &mut typed.write()) {
                Some(point) => cursor.set(Some(point)),
                None => return false,
            },
        }
        aim.set(None);
        page::focus(canvas.element());
        true
    });

    let names = |points: &[Point]| moves::write(points);
    let (shown, forbidden): (_, Vec<Point>) =
        (scene.read(), game.read().forbidden().into_iter().map(|it| it.0).collect());
    rsx! {
        div { class: "stage-board",
            canvas {
                class: "gomoku-board",
                "data-testid": "gomoku-board",
                "data-moves": names(shown.game.moves()),
                "data-forbidden": names(&forbidden),
                "data-advice": names(shown.advice.as_slice()),
                "data-line": names(&shown.line),
                "data-open": "{is_open}",
                role: if onplay.is_some() { "application" } else { "img" },
                tabindex: onplay.map(|_| "0"),
                aria_label: msg::gomoku_board(),
                aria_describedby: "gomoku-keys",
                onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
                onpointerdown: press,
                onpointermove: drag,
                onpointerup: release,
                onpointerleave: move |_| {
                    hover.set(None);
                    pressed.set(None);
                },
                onblur: move |_| cursor.set(None),
            }
            p { class: "unseen", aria_live: "polite", {cursor().map(|point| describe(&shown, point))} }
        }
    }
}

/// Confirms the point that is aimed at, for a thumb that would rather not find it twice.
#[component]
pub fn PlaceButton(point: Point, onplay: EventHandler<Point>) -> Element {
    rsx! {
        button { class: "button primary", onclick: move |_| onplay(point), Icon { glyph: Glyph::CHECK } {msg::gomoku_place(&point.to_string())} }
    }
}
