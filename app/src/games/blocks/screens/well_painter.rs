//! Paints a well with its pieces and flashes. The well is dark in both themes.

use tessera_blocks::{Game, Lock, Piece, Shape, WIDTH};
use web_sys::CanvasRenderingContext2d as Context;

use crate::games::blocks::model::layout::{Layout, VISIBLE_ROWS, WELL_WIDTH};
use crate::games::blocks::model::picture::{LOCK_FLASH_MS, ROW_FLASH_MS, animation_progress};

pub const REDUCED_MOTION_QUERY: &str = "(prefers-reduced-motion: reduce)";
pub const WELL_COLOUR: &str = "#151926";
/// The colours and the patterns are in the order of [`Shape::ALL`].
pub const SHAPE_COLOURS: [&str; 7] = ["#45cfe3", "#f5cf47", "#b583f5", "#5fd37f", "#f56a6a", "#5b8df5", "#f59a47"];
/// This is Okabe and Ito's palette.
const COLOUR_BLIND_COLOURS: [&str; 7] = ["#56b4e9", "#f0e442", "#cc79a7", "#009e73", "#d55e00", "#2f8fd0", "#e69f00"];

/// A pattern is a list of rectangles, each with its left, top, width and height in eighths of a tile.
type Pattern = &'static [[u8; 4]];

const COLOUR_BLIND_PATTERNS: [Pattern; 7] = [
    &[[1, 3, 6, 2]],
    &[[2, 2, 4, 4]],
    &[[1, 3, 6, 2], [3, 1, 2, 6]],
    &[[1, 5, 2, 2], [5, 1, 2, 2]],
    &[[1, 1, 2, 2], [5, 1, 2, 2], [1, 5, 2, 2], [5, 5, 2, 2]],
    &[[3, 1, 2, 6]],
    &[[1, 1, 2, 6], [1, 5, 6, 2]],
];
const HIGHLIGHT: Pattern = &[[1, 1, 6, 1]];
/// A tile of this many pixels or fewer is too small for a pattern.
const MAX_PLAIN_TILE: f64 = 8.0;
const GHOST_ALPHA: f64 = 0.34;
/// A resting piece fades by this much for each thousandth of its lock delay.
const LOCK_FADE: f64 = 0.0004;

#[derive(Clone, Copy)]
pub struct Style {
    pub is_colour_blind: bool,
    pub has_motion: bool,
}

fn add_rounded_rect(context: &Context, x: f64, y: f64, width: f64, height: f64, radius: f64) {
    // A small radius cannot be seen, and older browsers have no `roundRect`.
    if radius < 1.5 || context.round_rect_with_f64(x, y, width, height, radius).is_err() {
        context.rect(x, y, width, height);
    }
}

pub fn fill_rounded_rect(context: &Context, colour: &str, x: f64, y: f64, width: f64, height: f64, radius: f64) {
    context.set_fill_style_str(colour);
    context.begin_path();
    add_rounded_rect(context, x, y, width, height, radius);
    context.fill();
}

/// Paints square tiles of one shape, each given by its top left corner.
pub fn paint_tiles(context: &Context, style: Style, shape: Shape, side: f64, corners: &[(f64, f64)]) {
    if corners.is_empty() {
        return;
    }
    let (colour, pattern, pattern_colour) = if style.is_colour_blind {
        (COLOUR_BLIND_COLOURS[shape as usize], COLOUR_BLIND_PATTERNS[shape as usize], "#000000a0")
    } else {
        (SHAPE_COLOURS[shape as usize], HIGHLIGHT, "#ffffff47")
    };
    let gap = (side / 24.0).round().max(if side > 5.0 { 1.0 } else { 0.0 });
    context.set_fill_style_str(colour);
    context.begin_path();
    for &(x, y) in corners {
        add_rounded_rect(context, x + gap, y + gap, side - gap, side - gap, side / 7.0);
    }
    context.fill();
    if side <= MAX_PLAIN_TILE {
        return;
    }
    context.set_fill_style_str(pattern_colour);
    context.begin_path();
    for &(x, y) in corners {
        for rectangle in pattern {
            let [left, top, width, height] = rectangle.map(|eighths| f64::from(eighths) * (side - gap) / 8.0);
            context.rect((x + gap + left).round(), (y + gap + top).round(), width.round(), height.round());
        }
    }
    context.fill();
}

pub fn paint_well(context: &Context, style: Style, layout: Layout, game: &Game) {
    paint_background(context, layout, game);
    paint_landed_cells(context, style, layout, game);
    if let Some(ghost) = game.ghost() {
        paint_piece(context, style, layout, ghost, GHOST_ALPHA);
    }
    if let Some(piece) = game.piece() {
        paint_piece(context, style, layout, piece, 1.0 - LOCK_FADE * f64::from(game.lock_progress()));
    }
    if let Some(lock) = game.last_lock().filter(|_| style.has_motion) {
        paint_flashes(context, layout, game, lock);
    }
}

fn paint_background(context: &Context, layout: Layout, game: &Game) {
    let Layout { cell, left, floor, .. } = layout;
    let width = WELL_WIDTH * cell;
    fill_rounded_rect(context, WELL_COLOUR, left, layout.top(), width + 1.0, floor - layout.top(), cell / 5.0);
    // The outline is needed in the dark theme, where the page is nearly the well's colour.
    context.set_stroke_style_str("#747b9280");
    context.stroke();

    let rows = game.mode().rows();
    let grid_top = floor - f64::from(rows) * cell;
    context.set_fill_style_str("#ffffff0f");
    for column in 1..WIDTH {
        context.fill_rect(left + f64::from(column) * cell, grid_top, 1.0, floor - grid_top);
    }
    for row in 0..rows {
        context.fill_rect(left, grid_top + f64::from(row) * cell, width, 1.0);
    }
    // Under the modern rules, a piece that locks wholly above this red line ends the game.
    if game.mode().is_modern() {
        context.set_fill_style_str("#f56a6a80");
        context.fill_rect(left, grid_top, width, (cell / 16.0).ceil());
    }
}

/// The cells are grouped by shape, so that each colour needs only one fill.
fn paint_landed_cells(context: &Context, style: Style, layout: Layout, game: &Game) {
    let mut corners_by_shape: [Vec<(f64, f64)>; 7] = Default::default();
    for y in 0..VISIBLE_ROWS {
        for x in 0..WIDTH {
            if let Some(shape) = game.well().cell(x, y) {
                corners_by_shape[shape as usize].push(layout.corner(x, y));
            }
        }
    }
    for (shape, corners) in Shape::ALL.into_iter().zip(&corners_by_shape) {
        paint_tiles(context, style, shape, layout.cell, corners);
    }
}

fn paint_piece(context: &Context, style: Style, layout: Layout, piece: Piece, alpha: f64) {
    let visible_cells = piece.cells().into_iter().filter(|&(_, y)| y < VISIBLE_ROWS);
    let corners: Vec<_> = visible_cells.map(|(x, y)| layout.corner(x, y)).collect();
    context.set_global_alpha(alpha);
    paint_tiles(context, style, piece.shape, layout.cell, &corners);
    context.set_global_alpha(1.0);
}

/// The rows that the last piece cleared flash. If there are none, the piece itself does, with a trail after a drop.
fn paint_flashes(context: &Context, layout: Layout, game: &Game, lock: Lock) {
    let cell = layout.cell;
    context.set_fill_style_str("#ffffff");
    if let Some(progress) = animation_progress(game, LOCK_FLASH_MS).filter(|_| lock.cleared_rows == 0) {
        let strength = 1.0 - progress;
        for (x, y) in lock.piece.cells().map(|(x, y)| layout.corner(x, y)) {
            let trail = (f64::from(lock.hard_drop_rows) * cell * strength).min(y - layout.top()).max(0.0);
            context.set_global_alpha(0.6 * strength);
            context.fill_rect(x, y, cell, cell);
            context.set_global_alpha(0.05 * strength);
            context.fill_rect(x, y - trail, cell, trail);
        }
    }
    if let Some(progress) = animation_progress(game, ROW_FLASH_MS) {
        context.set_global_alpha(0.85 * (1.0 - progress));
        for row in (0..VISIBLE_ROWS).filter(|row| lock.cleared_rows >> row & 1 == 1) {
            let (x, y) = layout.corner(0, row);
            context.fill_rect(x, y + cell * progress / 2.0, WELL_WIDTH * cell, cell * (1.0 - progress));
        }
    }
    context.set_global_alpha(1.0);
}
