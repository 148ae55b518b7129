//! The score as a piano roll. A tap adds a note or takes one away; a drag moves it, stretches it, or moves the view.

use std::rc::Rc;

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use tessera_app::platform::canvas::{Canvas, client_point};
use tessera_app::platform::page;
use tessera_piano::{Hand, Hazard, MELODY_FORCE, Note, Pitch, Tick};

use super::desk::{Desk, LENGTHS, Tool};
use super::grid::{MARGIN, Picture, View};
use crate::games::piano::msg;
use crate::games::piano::screens::instrument;
use crate::games::piano::screens::look::Look;
use crate::games::piano::screens::paint::pen::{Pen, Point};
use crate::kit::ui::{Choices, Glyph, IconButton, Menu};

/// A pointer that has moved less than this has tapped.
const SLOP: f64 = 6.0;
/// This much of a note's end stretches it.
const HANDLE: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
struct Drag {
    pointer: i32,
    from: Point,
    view: View,
    /// The note under it, where that is now, and whether it is being stretched.
    note: Option<(Note, Note, bool)>,
    has_moved: bool,
}

fn sound(pitch: Pitch) {
    instrument::strike(pitch, MELODY_FORCE);
    instrument::lift(pitch);
}

fn hazard_names() -> [&'static str; 3] {
    [msg::piano_monster(), msg::piano_beam(), msg::piano_volley()]
}

impl Drag {
    fn begin(desk: Desk, view: View, pointer: i32, from: Point) -> Self {
        let (at, pitch) = (view.tick(from.0), view.pitch(from.1));
        let is_on_notes = from.0 > MARGIN.0 && from.1 > MARGIN.1 && matches!(*desk.tool.peek(), Tool::Notes(_));
        let note = desk
            .reading
            .peek()
            .score
            .notes
            .iter()
            .copied()
            .find(|it| is_on_notes && it.pitch == pitch && (it.start..it.end()).contains(&at));
        let is_at_end =
            |note: Note| view.x(note.end()) - from.0 < HANDLE.min((view.x(note.end()) - view.x(note.start)) / 2.5);
        Self { pointer, from, view, note: note.map(|note| (note, note, is_at_end(note))), has_moved: false }
    }

    /// Returns the view.
    fn follow(&mut self, desk: Desk, to: Point) -> View {
        let (shift, grid) = ((to.0 - self.from.0, to.1 - self.from.1), desk.grid());
        self.has_moved |= shift.0.hypot(shift.1) > SLOP;
        let Some((was, now, is_stretched)) = self.note.as_mut().filter(|_| self.has_moved) else {
            return if self.has_moved { self.view.moved(shift) } else { self.view };
        };
        let shifted =
            |at: Tick| (f64::from(at) + (View::ticks(shift.0) / f64::from(grid)).round() * f64::from(grid)) as Tick;
        let pitch = self.view.pitch(to.1);
        if *is_stretched {
            now.length = shifted(was.length).max(grid);
        } else {
            (pitch != now.pitch).then(|| sound(pitch));
            *now =
                if pitch == was.pitch { *was } else { desk.reading.peek().score.note(0, was.length, pitch, was.hand) };
            now.start = shifted(was.start);
        }
        self.view
    }

    fn end(self, desk: Desk) {
        let (at, pitch) = (self.view.tick(self.from.0), self.view.pitch(self.from.1));
        let (snapped, tool) = (at / desk.grid() * desk.grid(), *desk.tool.peek());
        match (self.note, tool) {
            (Some((was, now, _)), _) => desk.edit(|score| {
                score.remove(&was);
                self.has_moved.then(|| score.add(now));
            }),
            _ if self.has_moved => {}
            _ if self.from.0 < MARGIN.0 => sound(pitch),
            _ if self.from.1 < MARGIN.1 => desk.move_cursor(snapped.into()),
            (None, Tool::Notes(hand)) => {
                sound(pitch);
                desk.add_note(snapped, pitch, hand);
                desk.move_cursor((snapped + *desk.length.peek()).into());
            }
            (None, _) => {
                desk.place(snapped);
                desk.move_cursor(snapped.into());
            }
        }
    }
}

#[component]
pub fn Roll(desk: Desk, head: Memo<Tick>) -> Element {
    let mut canvas = use_signal(|| None::<Rc<Canvas>>);
    let mut view =
        use_signal(|| View { left: 0.0, top: 72.0, row: if page::has_coarse_pointer() { 20.0 } else { 14.0 } });
    let (mut drag, look) = (use_signal(|| None::<Drag>), use_memo(Look::current));
    // The view follows the cursor, and the notes there of the hand that is being written.
    let (hand, mut centred_on) = (use_memo(move || desk.tool.with(|_| desk.hand())), use_hook(|| CopyValue::new(None)));
    use_effect(move || {
        let (head, hand, Some(canvas), mut shown) = (head(), hand(), canvas(), *view.peek()) else { return };
        let (width, height) = (f64::from(canvas.element().client_width()), f64::from(canvas.element().client_height()));
        if !(MARGIN.0..width - 8.0).contains(&shown.x(head)) {
            shown.left = (f64::from(head) - View::ticks(width / 4.0)).max(0.0);
        }
        let notes = &desk.reading.peek().score.notes;
        let around = &notes[notes.partition_point(|note| note.start < head).saturating_sub(4)..];
        let near: Vec<i32> =
            around.iter().take(24).filter(|note| note.hand == hand).map(|note| note.pitch.number()).collect();
        let is_seen = |&number: &i32| (MARGIN.1..height - shown.row).contains(&shown.y(number));
        if centred_on.replace(Some(hand)) != Some(hand) || !near.is_empty() && !near.iter().any(is_seen) {
            let middle =
                near.iter().min().zip(near.iter().max()).map_or(65 - 12 * hand as i32, |(low, high)| (low + high) / 2);
            shown.top = f64::from(middle) + ((height - MARGIN.1) / shown.row / 2.0).floor();
        }
        view.set(shown);
    });
    use_effect(move || {
        let (Some(canvas), _) = (canvas(), desk.reading.read()) else { return };
        let (view, cursor, paper, hazard_names, boss_name) =
            (view(), head(), look.read().paper, hazard_names(), msg::piano_boss());
        let dragged = drag().and_then(|drag| drag.note).map(|note| (note.0, note.1));
        canvas.show(move |context, width, height| {
            let Ok(reading) = desk.reading.try_peek() else { return };
            Picture { score: &reading.score, view, cursor, dragged, paper, hazard_names, boss_name }
                .draw(Pen::begin(context, width, height));
        });
    });
    let locate = move |event: &PointerEvent| {
        let (event, bounds) =
            (event.as_web_event(), canvas.peek().as_ref().map(|it| it.element().get_bounding_client_rect()));
        let (x, y) = client_point(&event);
        (event.pointer_id(), bounds.map_or((x, y), |bounds| (x - bounds.left(), y - bounds.top())))
    };
    let press = move |event: PointerEvent| {
        let (pointer, at) = locate(&event);
        canvas.peek().as_ref().map(|canvas| canvas.element().set_pointer_capture(pointer));
        drag.set((event.as_web_event().button() == 0).then(|| Drag::begin(desk, view(), pointer, at)));
    };
    let follow = move |event: PointerEvent| {
        let (pointer, at) = locate(&event);
        if let Some(mut going) = drag().filter(|drag| drag.pointer == pointer) {
            view.set(going.follow(desk, at));
            drag.set(Some(going));
        }
    };
    let scroll = move |event: WheelEvent| {
        let wheel = event.as_web_event();
        let [x, y] =
            [wheel.delta_x(), wheel.delta_y()].map(|delta| -delta * if wheel.delta_mode() == 0 { 1.0 } else { 16.0 });
        event.prevent_default();
        view.set(view().moved(if wheel.shift_key() { (x + y, 0.0) } else { (x, y) }));
    };
    rsx! {
        div { class: "piano-roll",
            Tools { desk }
            div {
                canvas {
                    "data-testid": "piano-roll",
                    "data-top": "{view().top}",
                    role: "application",
                    tabindex: "0",
                    aria_label: msg::piano_roll_label(),
                    onmounted: move |event| canvas.set(Canvas::new(event.as_web_event()).map(Rc::new)),
                    onpointerdown: press,
                    onpointermove: follow,
                    onpointerup: move |event| drag.take().filter(|drag| drag.pointer == locate(&event).0).into_iter().for_each(|drag| drag.end(desk)),
                    onpointercancel: move |_| drag.set(None),
                    onwheel: scroll,
                }
            }
        }
    }
}

#[component]
fn Tools(mut desk: Desk) -> Element {
    let tools: Vec<Tool> =
        Hand::BOTH.map(Tool::Notes).into_iter().chain(Hazard::ALL.map(Tool::Hazard)).chain([Tool::Boss]).collect();
    let labels: Vec<String> = [msg::piano_right(), msg::piano_left()]
        .into_iter()
        .chain(hazard_names())
        .chain([msg::piano_boss()])
        .map(String::from)
        .collect();
    let chosen = tools.iter().position(|&tool| tool == (desk.tool)());
    let choose = use_callback(move |index: usize| desk.tool.set(tools[index]));
    let lengths = ["4", "3", "2", "1½", "1", "½", "⅓", "¼"];
    rsx! {
        // A list that kept the focus would take the letters that are notes.
        div { class: "piano-tools", onchange: |_| _ = (!page::document().active_element().is_some_and(|it| it.matches("input:focus-visible") == Ok(true))).then(|| super::entry::roll().inspect(page::focus)),
            Choices { label: msg::piano_tool(), labels: labels.clone(), chosen, onchoose: choose }
            Menu { label: msg::piano_tool(), labels, chosen, onchoose: choose }
            select { aria_label: msg::piano_length(), title: msg::piano_length(), onchange: move |event| event.value().parse().into_iter().for_each(|length| desk.length.set(length)),
                for (length, name) in LENGTHS.into_iter().zip(lengths) { option { value: "{length}", selected: length == (desk.length)(), "{name} ♩" } }
            }
            IconButton { glyph: Glyph::CLEAR, label: msg::piano_delete_back(), repeats: true, onclick: move |()| desk.delete_back() }
        }
    }
}
