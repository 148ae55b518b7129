//! Choosing a point on the board with a mouse, a finger or the keyboard.

use tessera_gomoku::{Point, Size};

use super::geometry::board_side;
use super::scene::InputMarks;
use crate::kit::model::Model;

/// Points that are closer together than this are too easy to miss.
const SMALLEST_SAFE_CELL_PX: f64 = 30.0;

/// Tells whether a move takes a second tap, given the value of the player's preference: `auto`, `on` or `off`.
pub fn are_moves_confirmed(preference: &str, board_width_px: f64, size: Size) -> bool {
    match preference {
        "auto" => board_width_px / board_side(size) < SMALLEST_SAFE_CELL_PX,
        chosen => chosen == "on",
    }
}

/// A target is the point under the pointer.
#[derive(Clone, Copy)]
pub struct Target {
    pub point: Point,
    /// This is false for a move that will be refused, so that the player learns the reason at the first tap.
    pub needs_confirmation: bool,
}

pub enum Event {
    Pressed(Option<Target>),
    PointerMoved { target: Option<Target>, is_mouse: bool },
    Released(Option<Target>),
    PointerLeft,
    Key { name: String, last_move: Option<Point>, size: Size },
    FocusLost,
    PositionChanged,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Play(Point),
    /// Every key that the board uses has this effect, and no other key has any.
    Focus,
}

#[derive(Clone, Copy)]
struct Press {
    point: Point,
    was_aimed_at: bool,
}

#[derive(Default)]
pub struct BoardInput {
    /// This point waits to be confirmed.
    aim: Option<Point>,
    hover: Option<Point>,
    cursor: Option<Point>,
    press: Option<Press>,
    /// The digits that were typed last name a row, and one more digit may extend them.
    typed_row: String,
}

impl Model for BoardInput {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Pressed(target) => {
                self.press = target.map(|Target { point, .. }| Press { point, was_aimed_at: self.aim == Some(point) });
                self.cursor = None;
                if let Some(target) = target {
                    self.aim_at(target);
                }
            }
            Event::PointerMoved { target: Some(target), .. } if self.press.is_some() => self.aim_at(target),
            Event::PointerMoved { target, is_mouse } => self.hover = target.filter(|_| is_mouse).map(|it| it.point),
            Event::Released(target) => {
                if let Some((press, target)) = self.press.take().zip(target)
                    && press.point == target.point
                    && (press.was_aimed_at || !target.needs_confirmation)
                {
                    return vec![Effect::Play(target.point)];
                }
            }
            Event::PointerLeft => {
                self.hover = None;
                self.press = None;
            }
            Event::Key { name, last_move, size } => return self.handle_key(&name, last_move, size),
            Event::FocusLost => self.cursor = None,
            Event::PositionChanged => self.aim = None,
        }
        Vec::new()
    }
}

impl BoardInput {
    pub fn aim(&self) -> Option<Point> {
        self.aim
    }

    pub fn marks(&self, is_playable: impl Fn(Point) -> bool) -> InputMarks {
        InputMarks {
            preview: self.aim.or(self.cursor).or(self.hover).filter(|&point| is_playable(point)),
            awaits_confirmation: self.aim.is_some(),
            keyboard_cursor: self.cursor,
        }
    }

    /// A target that needs no confirmation, such as a stone, takes the aim away.
    fn aim_at(&mut self, target: Target) {
        self.aim = target.needs_confirmation.then_some(target.point);
    }

    fn handle_key(&mut self, key: &str, last_move: Option<Point>, size: Size) -> Vec<Effect> {
        // The cursor may be left over from a larger board.
        let chosen = self.cursor.or(self.aim).filter(|&point| size.contains(point));
        let start = chosen.or(last_move).unwrap_or(size.centre());
        let mut effects = Vec::new();
        match (key, chosen) {
            ("Enter" | " ", Some(point)) => effects.push(Effect::Play(point)),
            ("Enter" | " ", None) => self.cursor = Some(start),
            ("Escape", _) => self.cursor = None,
            _ => match self.cursor_after(key, start, size) {
                Some(point) => self.cursor = Some(point),
                None => return effects,
            },
        }
        self.aim = None;
        effects.push(Effect::Focus);
        effects
    }

    /// An arrow key moves the cursor by one point, a letter names its column, and digits name its row.
    fn cursor_after(&mut self, key: &str, start: Point, size: Size) -> Option<Point> {
        let earlier_digits = std::mem::take(&mut self.typed_row);
        let on_board = |point: Option<Point>| point.filter(|&point| size.contains(point));
        let step = |direction| on_board(start.moved(direction, 1)).or(Some(start));
        let in_row = |digits: &str| on_board(Point::new(start.column(), digits.parse().ok()?));
        match key.to_ascii_lowercase().as_bytes() {
            b"arrowleft" => step((-1, 0)),
            b"arrowright" => step((1, 0)),
            b"arrowup" => step((0, -1)),
            b"arrowdown" => step((0, 1)),
            [letter @ b'a'..=b'z'] => on_board(Point::new((letter - b'a').into(), start.number())),
            [b'0'..=b'9'] => {
                self.typed_row = [earlier_digits + key, key.into()].into_iter().find(|it| in_row(it).is_some())?;
                in_row(&self.typed_row)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::point;
    use super::*;

    fn target(name: &str, needs_confirmation: bool) -> Option<Target> {
        Some(Target { point: point(name), needs_confirmation })
    }

    fn tap(input: &mut BoardInput, name: &str, needs_confirmation: bool) -> Vec<Effect> {
        input.update(Event::Pressed(target(name, needs_confirmation)));
        input.update(Event::Released(target(name, needs_confirmation)))
    }

    fn press_key(input: &mut BoardInput, name: &str) -> Vec<Effect> {
        input.update(Event::Key { name: name.into(), last_move: Some(point("c3")), size: Size::STANDARD })
    }

    fn cursor_after(keys: &str) -> Option<Point> {
        let mut input = BoardInput::default();
        for key in keys.split(' ') {
            press_key(&mut input, key);
        }
        input.cursor
    }

    #[test]
    fn moves_are_confirmed_on_small_boards_unless_the_player_says_otherwise() {
        let cases = [("auto", 390.0), ("auto", 600.0), ("on", 600.0), ("off", 390.0)];
        assert_eq!(
            cases.map(|(preference, width)| are_moves_confirmed(preference, width, Size::STANDARD)),
            [true, false, true, false]
        );
        assert!(
            !are_moves_confirmed("auto", 390.0, Size::SMALLEST) && are_moves_confirmed("auto", 600.0, Size::LARGEST)
        );
    }

    #[test]
    fn a_move_that_needs_confirmation_takes_two_taps_on_the_same_point() {
        let mut input = BoardInput::default();
        assert_eq!(tap(&mut input, "g7", true), []);
        assert_eq!(tap(&mut input, "h8", true), []);
        assert_eq!(input.aim(), Some(point("h8")));
        assert_eq!(tap(&mut input, "h8", true), [Effect::Play(point("h8"))]);
        input.update(Event::PositionChanged);
        assert_eq!(input.aim(), None);
    }

    #[test]
    fn any_other_tap_plays_at_once_and_takes_the_aim_away() {
        let mut input = BoardInput::default();
        tap(&mut input, "g7", true);
        assert_eq!(tap(&mut input, "h8", false), [Effect::Play(point("h8"))]);
        assert_eq!(input.aim(), None);
    }

    #[test]
    fn dragging_moves_the_aim_and_plays_nothing() {
        let mut input = BoardInput::default();
        tap(&mut input, "g7", true);
        input.update(Event::Pressed(target("g7", true)));
        input.update(Event::PointerMoved { target: target("h8", true), is_mouse: false });
        assert_eq!(input.update(Event::Released(target("h8", true))), []);
        assert_eq!(input.aim(), Some(point("h8")));
    }

    #[test]
    fn a_press_that_leaves_the_board_plays_nothing() {
        let mut input = BoardInput::default();
        input.update(Event::Pressed(target("h8", false)));
        input.update(Event::PointerLeft);
        assert_eq!(input.update(Event::Released(target("h8", false))), []);
    }

    #[test]
    fn only_a_mouse_over_a_playable_point_shows_a_preview() {
        let mut input = BoardInput::default();
        input.update(Event::PointerMoved { target: target("h8", false), is_mouse: true });
        assert_eq!(input.marks(|_| true).preview, Some(point("h8")));
        assert_eq!(input.marks(|_| false).preview, None);
        input.update(Event::PointerMoved { target: target("h8", false), is_mouse: false });
        assert_eq!(input.marks(|_| true).preview, None);
    }

    #[test]
    fn keys_steer_the_cursor_from_the_last_move() {
        let cases = [
            ("Enter", "c3"),
            ("ArrowUp ArrowLeft", "b4"),
            ("K 1 2", "k12"),
            ("h 1 0", "h10"),
            ("h 1 6", "h6"),
            ("1 h 2", "h2"),
            ("o 1 ArrowRight ArrowDown", "o1"),
        ];
        for (keys, expected) in cases {
            assert_eq!(cursor_after(keys), Some(point(expected)), "{keys}");
        }
        assert_eq!(cursor_after("h Escape"), None);
    }

    #[test]
    fn keys_reach_all_of_a_large_board_and_never_play_off_a_small_one() {
        let mut input = BoardInput::default();
        let mut press = |name: &str, size| input.update(Event::Key { name: name.into(), last_move: None, size });
        for key in ["t", "2", "0"] {
            press(key, Size::LARGEST);
        }
        assert_eq!(press("Enter", Size::LARGEST)[0], Effect::Play(point("t20")));
        assert_eq!(press("Enter", Size::SMALLEST), [Effect::Focus]);
        assert_eq!(press("Enter", Size::SMALLEST)[0], Effect::Play(point("e5")));
    }

    #[test]
    fn enter_plays_the_aim_and_unknown_keys_are_left_to_the_browser() {
        let mut input = BoardInput::default();
        tap(&mut input, "h8", true);
        for key in ["Tab", "p", "0"] {
            assert_eq!(press_key(&mut input, key), [], "{key}");
        }
        assert_eq!(press_key(&mut input, "Enter"), [Effect::Play(point("h8")), Effect::Focus]);
    }
}
