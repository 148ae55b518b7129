//! The picture of the board: cells as pixels, and the lines to draw over them.

use super::Lab;
use super::pointer::Gesture;
use crate::life::raster::{Colours, Rgb, Window, mix};
use crate::life::tree::Tree;
use crate::life::{Point, Rect};

/// Grid lines show once a cell is this many CSS pixels.
const MIN_LINED_CELL: f64 = 5.0;
const GHOST_STRENGTH: f32 = 0.5;

/// Left, top, width and height, in device pixels.
pub type Frame = [f64; 4];

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// In device pixels.
    pub size: (f64, f64),
    pub ratio: f64,
    pub colours: Colours,
    /// Columns and rows of [`Lab::pixels`], a number that changes when they do, and where they go.
    pub pixels: (usize, usize),
    pub version: u64,
    pub place: Frame,
    /// The distance of the grid lines, which start at `place`, and the number of the first column and row out of ten.
    pub lines: Option<(f64, u8, u8)>,
    /// A bounded grid.
    pub grid: Option<Frame>,
    pub selection: Option<Frame>,
    pub ghost: Option<Frame>,
    pub cursor: Option<Frame>,
}

/// All that the pixels depend on.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    /// Ids are used again after a collection.
    collections: u64,
    tree: Tree,
    states: u16,
    ghost: Option<(Tree, Point)>,
    window: Window,
    colours: Colours,
}

#[derive(Default)]
pub struct Canvas {
    subject: Option<Subject>,
    version: u64,
    pixels: Vec<[u8; 4]>,
}

fn opaque([red, green, blue]: Rgb) -> [u8; 4] {
    [red, green, blue, 255]
}

impl Lab {
    /// The red, green, blue and alpha of the last scene's cells.
    pub fn pixels(&self) -> &[u8] {
        self.canvas.pixels.as_flattened()
    }

    pub fn scene(&mut self) -> Scene {
        let board = self.board();
        self.held.history.passed(board);
        if let Some(area) = self.follows.then(|| self.universe.store.bounds(board.tree)).flatten() {
            self.view.follow(area);
        }
        let carried = match (self.pointers.gesture, self.selection) {
            (Some(Gesture::Carry { by, .. }), Some(area)) => {
                self.universe.store.cropped(board.tree, area).ok().map(|tree| (tree, area, by))
            }
            _ => None,
        };
        let ghost = carried.or(self.held.stamp.as_ref().map(|it| (it.clipping.tree, it.clipping.area, it.at)));
        let (view, window) = (self.view, self.view.window());
        self.paint(Subject {
            collections: self.collections(),
            tree: board.tree,
            states: board.rule.states(),
            ghost: ghost.map(|(tree, _, by)| (tree, by)),
            window,
            colours: self.colours,
        });

        let ((left, top), (width, height)) = (view.place_of(window.corner), view.size());
        let side = view.scale() * (1u128 << window.level) as f64;
        let frame = |area: Rect| {
            // Far beyond the screen a canvas loses precision.
            let near =
                |(x, y): (f64, f64)| (x.clamp(-99.0, width + 99.0).round(), y.clamp(-99.0, height + 99.0).round());
            let ((left, top), (right, bottom)) = (near(view.place_of(area.min)), near(view.place_of(area.end)));
            [left, top, (right - left).max(1.0), (bottom - top).max(1.0)]
        };
        let tenth = |at: i128| at.rem_euclid(10) as u8;
        Scene {
            size: (width, height),
            ratio: view.ratio(),
            colours: self.colours,
            pixels: (window.width, window.height),
            version: self.canvas.version,
            place: [left, top, side * window.width as f64, side * window.height as f64],
            lines: (self.shows_grid && view.scale() >= MIN_LINED_CELL * view.ratio())
                .then(|| (side, tenth(window.corner.x), tenth(window.corner.y))),
            grid: board.rule.grid.is_bounded().then(|| frame(board.rule.grid.area())),
            selection: self.selection.map(frame),
            ghost: ghost.map(|(_, area, by)| frame(area.moved(by))),
            cursor: self.pointers.cursor.filter(|_| ghost.is_none()).map(|cell| frame(Rect::spanning(cell, cell))),
        }
    }

    fn paint(&mut self, subject: Subject) {
        let (Subject { tree, states, ghost, window, colours, .. }, canvas) = (subject, &mut self.canvas);
        if canvas.subject.replace(subject) == Some(subject) {
            return;
        }
        canvas.version += 1;
        let (store, palette) = (&self.universe.store, colours.palette(window.level, states).map(opaque));
        canvas.pixels.clear();
        canvas.pixels.resize(window.width * window.height, palette[0]);
        let pixels = canvas.pixels.as_mut_slice();
        window.draw(store, tree, |at, shade| pixels[at] = palette[usize::from(shade)]);
        if let Some((tree, by)) = ghost {
            let corner =
                window.corner - Point::new(by.x >> window.level << window.level, by.y >> window.level << window.level);
            Window { corner, ..window }.draw(store, tree, |at, _| {
                let [red, green, blue, _] = pixels[at];
                pixels[at] = opaque(mix([red, green, blue], colours.alive, GHOST_STRENGTH));
            });
        }
    }
}
