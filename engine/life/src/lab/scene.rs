//! A scene is the picture of the board: its cells as pixels, and the lines to draw over them.

use super::Lab;
use super::pointer::Gesture;
use crate::raster::{Colours, PixelGrid, Rgb, mix};
use crate::tiles::TILE_LEVEL;
use crate::tree::Tree;
use crate::{Point, Rect};

/// Grid lines show once a cell is this many CSS pixels.
const MIN_LINED_CELL: f64 = 5.0;
/// While the tiles are shown directly, a tree is still made now and then, for going back in time.
const FRAMES_BETWEEN_TREES: u32 = 600;
const GHOST_STRENGTH: f32 = 0.5;
/// A scene's outlines reach at most this many device pixels beyond the screen, since a canvas loses precision far out.
pub const OFF_SCREEN_MARGIN: f64 = 99.0;

/// These are the left, top, width and height of a rectangle, in device pixels.
pub type DeviceRect = [f64; 4];

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The size is in device pixels.
    pub size: (f64, f64),
    pub ratio: f64,
    pub colours: Colours,
    /// [`Lab::pixels`] has this many columns and rows.
    pub pixels: (usize, usize),
    /// The version changes whenever the pixels do.
    pub version: u64,
    /// The pixels are stretched over this rectangle.
    pub place: DeviceRect,
    /// Grid lines start at `place`. This holds their distance, and the first column and row modulo ten.
    pub lines: Option<(f64, u8, u8)>,
    /// This is the outline of the grid, if it is bounded.
    pub grid: Option<DeviceRect>,
    pub selection: Option<DeviceRect>,
    /// This is the outline of the faint copy of a stamp or of a dragged selection.
    pub ghost: Option<DeviceRect>,
    pub cursor: Option<DeviceRect>,
}

/// The pixels depend on nothing else, so they are drawn again only when this changes.
#[derive(Clone, Copy, PartialEq)]
struct PixelInputs {
    /// Ids are used again after a collection.
    collections: u64,
    tree: Tree,
    /// The generation is set only if the tiles are shown in place of the tree.
    generation: Option<u128>,
    states: u16,
    ghost: Option<(Tree, Point)>,
    window: PixelGrid,
    colours: Colours,
}

#[derive(Default)]
pub struct PixelCache {
    inputs: Option<PixelInputs>,
    version: u64,
    frames_since_tree: u32,
    pixels: Vec<[u8; 4]>,
}

fn opaque([red, green, blue]: Rgb) -> [u8; 4] {
    [red, green, blue, 255]
}

impl Lab {
    /// Returns the red, green, blue and alpha bytes of the last scene's cells.
    pub fn pixels(&self) -> &[u8] {
        self.pixel_cache.pixels.as_flattened()
    }

    /// Tells whether to show the tiles as they are. Making a tree of a million busy cells takes most of a frame.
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
        self.pixel_cache.frames_since_tree =
            if self.shows_tiles() { self.pixel_cache.frames_since_tree + 1 } else { 0 };
        self.pixel_cache.frames_since_tree %= FRAMES_BETWEEN_TREES;
        let board =
            if self.pixel_cache.frames_since_tree == 0 { self.board() } else { self.universe.runner.last_board() };
        self.kept.history.add_checkpoint(board, self.universe.is_crowded());
        if let Some(area) = self.follows.then(|| self.universe.store.bounds(board.tree)).flatten() {
            self.view.follow(area);
        }
        let dragged = match (self.pointers.gesture, self.selection) {
            (Some(Gesture::DragSelection { by, .. }), Some(area)) => {
                self.universe.store.cropped(board.tree, area).ok().map(|tree| (tree, area, by))
            }
            _ => None,
        };
        let ghost = dragged.or(self.kept.stamp.as_ref().map(|it| (it.clipping.tree, it.clipping.area, it.at)));
        let view = self.view;
        let window = self.view.window();
        self.paint(PixelInputs {
            collections: self.collections(),
            tree: board.tree,
            generation: self.universe.runner.busy_tiles().map(|_| self.universe.runner.generation()),
            states: board.rule.states(),
            ghost: ghost.map(|(tree, _, by)| (tree, by)),
            window,
            colours: self.colours,
        });

        let (left, top) = view.place_of(window.corner);
        let (width, height) = view.size();
        let side = view.scale() * (1u128 << window.level) as f64;
        let frame = |area: Rect| {
            let clamp = |at: f64, side: f64| at.clamp(-OFF_SCREEN_MARGIN, side + OFF_SCREEN_MARGIN).round();
            let near = |(x, y): (f64, f64)| (clamp(x, width), clamp(y, height));
            let (left, top) = near(view.place_of(area.min));
            let (right, bottom) = near(view.place_of(area.end));
            [left, top, (right - left).max(1.0), (bottom - top).max(1.0)]
        };
        let tenth = |at: i128| at.rem_euclid(10) as u8;
        Scene {
            size: (width, height),
            ratio: view.ratio(),
            colours: self.colours,
            pixels: (window.width, window.height),
            version: self.pixel_cache.version,
            place: [left, top, side * window.width as f64, side * window.height as f64],
            lines: (self.shows_grid && view.scale() >= MIN_LINED_CELL * view.ratio())
                .then(|| (side, tenth(window.corner.x), tenth(window.corner.y))),
            grid: board.rule.grid.is_bounded().then(|| frame(board.rule.grid.area())),
            selection: self.selection.map(frame),
            ghost: ghost.map(|(_, area, by)| frame(area.moved(by))),
            cursor: self.pointers.cursor.filter(|_| ghost.is_none()).map(|cell| frame(Rect::spanning(cell, cell))),
        }
    }

    fn paint(&mut self, inputs: PixelInputs) {
        let PixelInputs { tree, states, ghost, window, colours, .. } = inputs;
        let pixel_cache = &mut self.pixel_cache;
        if pixel_cache.inputs.replace(inputs) == Some(inputs) {
            return;
        }
        pixel_cache.version += 1;
        let store = &self.universe.store;
        let palette = colours.palette(window.level, states).map(opaque);
        pixel_cache.pixels.clear();
        pixel_cache.pixels.resize(window.width * window.height, palette[0]);
        let pixels = pixel_cache.pixels.as_mut_slice();
        let mut plot = |at: usize, shade: u8| pixels[at] = palette[usize::from(shade)];
        match self.universe.runner.busy_tiles() {
            Some(tiles) => tiles.visit(|corner, cells| window.draw_tile(corner, cells, &mut plot)),
            None => window.draw(store, tree, plot),
        }
        if let Some((tree, by)) = ghost {
            let corner =
                window.corner - Point::new(by.x >> window.level << window.level, by.y >> window.level << window.level);
            PixelGrid { corner, ..window }.draw(store, tree, |at, shade| {
                let [red, green, blue, _] = pixels[at];
                pixels[at] =
                    opaque(mix([red, green, blue], colours.alive, if shade == 0 { 0.0 } else { GHOST_STRENGTH }));
            });
        }
    }
}
