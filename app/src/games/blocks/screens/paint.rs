//! How a game looks: a well of deep ink in both themes, with the held piece to its left and the next to its right.
//! A picture depends on the game alone, effects included, so a replay looks the same at a moment however it got there.

use std::fmt::Write;

use dioxus::prelude::*;
use tessera_app::platform::canvas::Canvas;
use tessera_app::platform::page;
use tessera_blocks::{Game, Lock, Piece, Shape, TSpin, WIDTH, record as blocks};
use tessera_core::record::Body;
use web_sys::CanvasRenderingContext2d as Context;

use super::words;
use crate::games::blocks::msg;
use crate::games::blocks::screens::preferences::BLOCKS_PALETTE;

const WELL: &str = "#151926";
const PANEL: &str = "#222839";
const LABEL: &str = "#b4bacd";
/// By shape. The second set is Okabe and Ito's, for colour blindness.
const COLOURS: [[&str; 7]; 2] = [
    ["#45cfe3", "#f5cf47", "#b583f5", "#5fd37f", "#f56a6a", "#5b8df5", "#f59a47"],
    ["#56b4e9", "#f0e442", "#cc79a7", "#009e73", "#d55e00", "#2f8fd0", "#e69f00"],
];
/// A mark for each shape, as rectangles in eighths of a cell.
const MARKS: [&[[u8; 4]]; 7] = [
    &[[1, 3, 6, 2]],
    &[[2, 2, 4, 4]],
    &[[1, 3, 6, 2], [3, 1, 2, 6]],
    &[[1, 5, 2, 2], [5, 1, 2, 2]],
    &[[1, 1, 2, 2], [5, 1, 2, 2], [1, 5, 2, 2], [5, 5, 2, 2]],
    &[[3, 1, 2, 6]],
    &[[1, 1, 2, 6], [1, 5, 6, 2]],
];
const ROWS: i8 = 22;
/// In cells: a side panel with its gap, and a rival's well where there is room for it beside the rest.
const SIDE: f64 = 3.3;
const RIVAL_SCALE: f64 = 0.6;
const CLEAR_MS: f64 = 260.0;
const LOCK_MS: f64 = 140.0;
const CALLOUT_MS: f64 = 1100.0;

/// What a picture depends on apart from its games. A canvas is also drawn outside Dioxus, where none of it can be read.
#[derive(Clone)]
pub struct Look {
    has_marks: bool,
    has_motion: bool,
    labels: [&'static str; 2],
    callout: Vec<String>,
}

impl Look {
    pub fn of(game: &Game) -> Self {
        thread_local!(static STILL: Option<web_sys::MediaQueryList> = page::media("(prefers-reduced-motion: reduce)"));
        Self {
            has_marks: BLOCKS_PALETTE.get() == "marked",
            has_motion: !STILL.with(|still| still.as_ref().is_some_and(|it| it.matches())),
            labels: [msg::blocks_hold(), msg::blocks_next()],
            callout: game.last_lock().map(|lock| words::callout(lock.clear)).unwrap_or_default(),
        }
    }
}

/// A cell's side in pixels, and where the well's left edge and floor are.
#[derive(Clone, Copy)]
pub struct Layout {
    pub cell: f64,
    pub left: f64,
    floor: f64,
    /// Whether a rival's well is beside the rest, and not under the held piece.
    is_wide: bool,
}

impl Layout {
    pub fn new((width, height): (f64, f64), has_rival: bool) -> Self {
        let cell = (width / (10.0 + 2.0 * SIDE)).min(height / f64::from(ROWS)).floor().max(1.0);
        let extra = 10.0 * RIVAL_SCALE + 0.6;
        let is_wide = has_rival && width >= cell * (10.0 + 2.0 * SIDE + extra);
        let left = ((width - cell * (10.0 + if is_wide { extra } else { 0.0 })) / 2.0).round();
        Self { cell, left, floor: ((height + cell * f64::from(ROWS)) / 2.0).round(), is_wide }
    }

    /// The top left corner of a cell.
    fn corner(&self, x: f64, y: f64) -> (f64, f64) {
        (self.left + x * self.cell, self.floor - (y + 1.0) * self.cell)
    }
}

fn rounded(context: &Context, x: f64, y: f64, width: f64, height: f64, radius: f64) {
    if radius < 1.5 || context.round_rect_with_f64(x, y, width, height, radius).is_err() {
        context.rect(x, y, width, height);
    }
}

fn panel(context: &Context, colour: &str, x: f64, y: f64, width: f64, height: f64, radius: f64) {
    context.set_fill_style_str(colour);
    context.begin_path();
    rounded(context, x, y, width, height, radius);
    context.fill();
}

/// Draws cells of one shape, each given by its top left corner.
fn tiles(context: &Context, look: &Look, shape: Shape, side: f64, corners: &[(f64, f64)]) {
    let gap = (side / 24.0).round().max(f64::from(side > 5.0));
    if corners.is_empty() {
        return;
    }
    context.set_fill_style_str(COLOURS[usize::from(look.has_marks)][shape as usize]);
    context.begin_path();
    corners.iter().for_each(|&(x, y)| rounded(context, x + gap, y + gap, side - gap, side - gap, side / 7.0));
    context.fill();
    let (marks, colour): (&[[u8; 4]], _) =
        if look.has_marks { (MARKS[shape as usize], "#000000a0") } else { (&[[1, 1, 6, 1]], "#ffffff47") };
    context.set_fill_style_str(colour);
    context.begin_path();
    for (&(x, y), mark) in
        corners.iter().flat_map(|corner| marks.iter().map(move |mark| (corner, mark))).filter(|_| side > 8.0)
    {
        let [left, top, width, height] = mark.map(|eighths| f64::from(eighths) * (side - gap) / 8.0);
        context.rect((x + gap + left).round(), (y + gap + top).round(), width.round(), height.round());
    }
    context.fill();
}

fn piece(context: &Context, look: &Look, layout: Layout, piece: Piece, alpha: f64) {
    let corners: Vec<_> =
        piece.cells().into_iter().filter(|it| it.1 < ROWS).map(|(x, y)| layout.corner(x.into(), y.into())).collect();
    context.set_global_alpha(alpha);
    tiles(context, look, piece.shape, layout.cell, &corners);
    context.set_global_alpha(1.0);
}

/// How far an effect has come, from 0 to 1, while it lasts.
fn progress(game: &Game, lock: Lock, duration_ms: f64) -> Option<f64> {
    Some(f64::from(game.now_ms() - lock.at_ms) / duration_ms).filter(|&share| share < 1.0 && game.ending().is_none())
}

fn effects(context: &Context, layout: Layout, game: &Game, lock: Lock) {
    let cell = layout.cell;
    context.set_fill_style_str("#ffffff");
    if let Some(share) = progress(game, lock, LOCK_MS).filter(|_| lock.rows == 0) {
        for (x, y) in lock.piece.cells().map(|(x, y)| layout.corner(x.into(), y.into())) {
            let trail = (f64::from(lock.dropped) * cell * (1.0 - share)).min(y - layout.corner(0.0, 21.0).1).max(0.0);
            context.set_global_alpha(0.6 * (1.0 - share));
            context.fill_rect(x, y, cell, cell);
            context.set_global_alpha(0.05 * (1.0 - share));
            context.fill_rect(x, y - trail, cell, trail);
        }
    }
    if let Some(share) = progress(game, lock, CLEAR_MS) {
        context.set_global_alpha(0.85 * (1.0 - share));
        for (x, y) in (0..ROWS).filter(|y| lock.rows >> y & 1 == 1).map(|y| layout.corner(0.0, y.into())) {
            context.fill_rect(x, y + cell * share / 2.0, 10.0 * cell, cell * (1.0 - share));
        }
    }
    context.set_global_alpha(1.0);
}

fn well(context: &Context, look: &Look, layout: Layout, game: &Game) {
    let (cell, rows) = (layout.cell, f64::from(game.mode().rows()));
    let (left, top) = layout.corner(0.0, f64::from(ROWS - 1));
    panel(context, WELL, left, top, 10.0 * cell + 1.0, f64::from(ROWS) * cell, cell / 5.0);
    // In the dark theme the page is nearly the well's colour.
    context.set_stroke_style_str("#747b9280");
    context.stroke();
    context.set_fill_style_str("#ffffff0f");
    let roof = layout.floor - rows * cell;
    (1..WIDTH).for_each(|x| context.fill_rect(left + f64::from(x) * cell, roof, 1.0, rows * cell));
    (0..game.mode().rows()).for_each(|y| context.fill_rect(left, roof + f64::from(y) * cell, 10.0 * cell, 1.0));
    if game.mode().is_modern() {
        context.set_fill_style_str("#f56a6a80");
        context.fill_rect(left, roof, 10.0 * cell, (cell / 16.0).ceil());
    }

    let mut landed: [Vec<(f64, f64)>; 7] = Default::default();
    for (x, y) in (0..ROWS).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        game.well()
            .cell(x, y)
            .into_iter()
            .for_each(|shape| landed[shape as usize].push(layout.corner(x.into(), y.into())));
    }
    Shape::ALL.into_iter().zip(&landed).for_each(|(shape, corners)| tiles(context, look, shape, cell, corners));
    game.ghost().into_iter().for_each(|ghost| piece(context, look, layout, ghost, 0.34));
    game.piece()
        .into_iter()
        .for_each(|falling| piece(context, look, layout, falling, 1.0 - 0.0004 * f64::from(game.locking())));
    game.last_lock().filter(|_| look.has_motion).into_iter().for_each(|lock| effects(context, layout, game, lock));
}

fn font(context: &Context, pixels: f64) {
    context.set_font(&format!("700 {}px system-ui, sans-serif", pixels as u32));
}

/// A titled box of pieces, with its left edge some cells from the well's.
fn queue(context: &Context, look: &Look, layout: Layout, column: f64, title: &str, shapes: &[Shape], alpha: f64) {
    let (cell, (left, top)) = (layout.cell, layout.corner(column, f64::from(ROWS - 1)));
    let (width, side) = (3.0 * cell, (0.62 * cell).round());
    panel(context, PANEL, left, top, width, cell * (1.3 + 2.0 * shapes.len().max(1) as f64), cell / 3.0);
    context.set_fill_style_str(LABEL);
    let _ = context.fill_text_with_max_width(title, left + width / 2.0, top + 0.85 * cell, width);
    context.set_global_alpha(alpha);
    for (index, &shape) in shapes.iter().enumerate() {
        let (across, up) = [(5.0, 0.5), (5.0, 1.0)].get(shape as usize).copied().unwrap_or((4.5, 1.0));
        let (x, y) = (left + width / 2.0, top + cell * (2.1 + 2.0 * index as f64));
        let corner = |(column, row): (i8, i8)| {
            ((x + (f64::from(column) - across) * side).round(), (y - (f64::from(row) + 1.0 - up) * side).round())
        };
        tiles(context, look, shape, side, &Piece::new(shape, 0).cells().map(corner));
    }
    context.set_global_alpha(1.0);
}

pub fn paint(context: &Context, size: (f64, f64), look: &Look, game: &Game, rival: Option<&Game>) {
    let layout = Layout::new(size, rival.is_some());
    context.clear_rect(0.0, 0.0, size.0, size.1);
    context.set_text_align("center");
    font(context, 0.58 * layout.cell);
    well(context, look, layout, game);
    queue(context, look, layout, 10.3, look.labels[1], game.next(), 1.0);
    if game.mode().is_modern() {
        let (held, alpha) =
            (game.held().map(|held| held.0), if game.held().is_some_and(|held| held.1) { 1.0 } else { 0.35 });
        queue(context, look, layout, -SIDE, look.labels[0], held.as_slice(), alpha);
    }
    if let Some(rival) = rival {
        let (scale, column) = if layout.is_wide { (RIVAL_SCALE, 10.0 + SIDE + 0.6) } else { (0.3, -SIDE) };
        let small =
            Layout { cell: (layout.cell * scale).floor(), left: layout.corner(column, 0.0).0.round(), ..layout };
        well(context, look, small, rival);
    }
    if let Some(share) =
        game.last_lock().and_then(|lock| progress(game, lock, CALLOUT_MS)).filter(|_| !look.callout.is_empty())
    {
        font(context, 0.9 * layout.cell);
        context.set_fill_style_str("#ffffff");
        context.set_global_alpha((3.0 * (1.0 - share)).min(0.9));
        for (index, line) in look.callout.iter().enumerate() {
            let (x, y) = layout.corner(5.0, 15.0 - 1.15 * index as f64 + if look.has_motion { share } else { 0.0 });
            let _ = context.fill_text_with_max_width(line, x, y, 9.5 * layout.cell);
        }
        context.set_global_alpha(1.0);
    }
}

/// The lower half of the well as the game left it.
pub fn thumbnail(body: &Body) -> Option<Element> {
    let game = blocks::decode(body).ok()?.1.play().ok()?;
    let mut paths = [const { String::new() }; 7];
    for (x, y) in (0..WIDTH).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        game.well().cell(x, y).map(|shape| write!(paths[shape as usize], "M{x}.05 {}.05h.9v.9h-.9z", WIDTH - 1 - y));
    }
    Some(rsx! {
        svg { view_box: "0 0 10 10", "aria-hidden": "true",
            rect { width: "100%", height: "100%", fill: WELL }
            for (d, fill) in paths.into_iter().zip(COLOURS[0]) {
                path { d, fill }
            }
        }
    })
}

/// All that a picture shows of a game, so that a frame in which none of it has changed need not be drawn.
pub fn subject(game: &Game) -> impl PartialEq + use<> {
    let age_ms = game.last_lock().map(|lock| {
        let has_callout =
            lock.clear.lines > 1 || lock.clear.combo > 0 || lock.clear.is_all_clear || lock.clear.spin != TSpin::None;
        (game.now_ms() - lock.at_ms).min(if has_callout { CALLOUT_MS } else { CLEAR_MS } as u32)
    });
    (*game.well(), game.piece(), game.held(), game.next().to_vec(), game.locking() / 50, age_ms)
}

/// Shows games on a canvas, now and whenever its size changes.
pub fn show(canvas: &Canvas, game: Game, rival: Option<Game>) {
    let look = Look::of(&game);
    canvas.show(move |context, width, height| paint(context, (width, height), &look, &game, rival.as_ref()));
}

/// Shows only the floor of a well and the rows above it, large.
pub fn show_close_up(canvas: &Canvas, game: Game) {
    let look = Look::of(&game);
    canvas.show(move |context, width, height| {
        let cell = (width / 12.0).floor();
        context.clear_rect(0.0, 0.0, width, height);
        well(
            context,
            &look,
            Layout { cell, left: (width / 2.0 - 5.0 * cell).round(), floor: height, is_wide: false },
            &game,
        );
    });
}
