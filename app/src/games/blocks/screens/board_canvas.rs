//! A canvas that shows a game in the player's palette and language.

use std::cell::RefCell;

use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_blocks::Game;
use web_sys::{HtmlCanvasElement, MediaQueryList};

use super::painter::{self, Captions};
use super::well_painter::{REDUCED_MOTION_QUERY, Style};
use super::{preferences, words};
use crate::games::blocks::model::picture::PictureContent;
use crate::games::blocks::msg;

pub struct BoardCanvas {
    canvas: Canvas,
    reduced_motion: Option<MediaQueryList>,
    shown: RefCell<Option<Shown>>,
}

#[derive(PartialEq)]
struct Shown {
    own: PictureContent,
    rival: Option<PictureContent>,
    is_colour_blind: bool,
    /// One caption is enough to notice a change of language.
    next_caption: &'static str,
}

impl BoardCanvas {
    pub fn new(element: web_sys::Element) -> Option<Self> {
        let reduced_motion = page::media(REDUCED_MOTION_QUERY);
        Some(Self { canvas: Canvas::new(element)?, reduced_motion, shown: RefCell::default() })
    }

    pub fn element(&self) -> &HtmlCanvasElement {
        self.canvas.element()
    }

    /// A canvas also repaints when it is resized, outside Dioxus, so preferences and messages are read beforehand.
    pub fn show(&self, game: Game, rival: Option<Game>) {
        let style = Style {
            is_colour_blind: preferences::has_colour_blind_palette(),
            has_motion: !self.reduced_motion.as_ref().is_some_and(MediaQueryList::matches),
        };
        let captions = Captions {
            hold: msg::blocks_hold(),
            next: msg::blocks_next(),
            callout: game.last_lock().map(|lock| words::callout(lock.clear)).unwrap_or_default(),
        };
        self.canvas.show(move |context, width, height| {
            painter::paint(context, (width, height), style, &captions, &game, rival.as_ref());
        });
    }

    pub fn show_if_changed(&self, game: &Game, rival: Option<&Game>) {
        let wanted = Some(Shown {
            own: PictureContent::of(game),
            rival: rival.map(PictureContent::of),
            is_colour_blind: preferences::has_colour_blind_palette(),
            next_caption: msg::blocks_next(),
        });
        if *self.shown.borrow() != wanted {
            self.shown.replace(wanted);
            self.show(game.clone(), rival.cloned());
        }
    }
}
