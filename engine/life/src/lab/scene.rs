//! The picture of the board: cells as pixels, and the lines to draw over them.

use super::Lab;
use super::pointer::Gesture;
use crate::raster::{Colours, Rgb, Window, mix};
use crate::tiles::TILE_LEVEL;
use crate::tree::Tree;
use crate::{Point, Rect};

/// Grid lines show once a cell is this many CSS pixels.
const MIN_LINED_CELL: f64 = 5.0;
/// While the tiles are shown directly, a tree is still made now and then, for going back in time.
const FRAMES_BETWEEN_TREES: u32 = 600;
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
    /// If the tiles are shown in place of the tree.
    generation: Option<u128>,
    states: u16,
    ghost: Option<(Tree, Point)>,
    window: Window,
    colours: Colours,
}

#[derive(Default)]
pub struct Canvas {
    subject: Option<Subject>,
    version: u64,
    since_tree: u32,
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

    /// Whether to show the tiles as they are. Making a tree of a million busy cells takes most of a frame.
    pub(super) fn shows_tiles(&self) -> bool {
        let needs_tree = self.follows
            || self.pointers.gesture.is_some_and(|it| it != Gesture::Pan)
            || self.pointers.cursor.is_some();
        self.is_running()
            && !needs_tree
            && self.view.window().level < TILE_LEVEL
            && self.universe.runner.busy_tiles().is_some()
    }

    pub fn scene(&mut self) -> Scene {
        self.canvas.since_tree = if self.shows_tiles() { self.canvas.since_tree + 1 } else { 0 };
        self.canvas.since_tree %= FRAMES_BETWEEN_TREES;
        let board = if self.canvas.since_tree == 0 { self.board() } else { self.universe.runner.last_board() };
        self.held.history.passed(board, self.universe.is_crowded());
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
            generation: self.universe.runner.busy_tiles().map(|_| self.universe.runner.generation()),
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
        let mut plot = |at: usize, shade: u8| pixels[at] = palette[usize::from(shade)];
        match self.universe.runner.busy_tiles() {
            Some(tiles) => tiles.visit(|corner, cells| window.draw_tile(corner, cells, &mut plot)),
            None => window.draw(store, tree, plot),
        }
        if let Some((tree, by)) = ghost {
            let corner =
                window.corner - Point::new(by.x >> window.level << window.level, by.y >> window.level << window.level);
            Window { corner, ..window }.draw(store, tree, |at, shade| {
                let [red, green, blue, _] = pixels[at];
                pixels[at] =
                    opaque(mix([red, green, blue], colours.alive, if shade == 0 { 0.0 } else { GHOST_STRENGTH }));
            });
        }
    }
}
