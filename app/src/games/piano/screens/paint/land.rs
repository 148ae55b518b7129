//! The terrain: the melody's blocks, and bridges over its rests.

use tessera_piano::skin::{Sprite, Tint};
use tessera_piano::terrain::{Block, Tile};
use tessera_piano::{Placed, STEP, hero};

use super::frame::Frame;
use super::pen::{Point, ToColour};

const WOOD: [&str; 2] = ["#d8b078", "#7d5730"];
const HIGHLIGHT: &str = "#ffd95e";
/// Blocks rise over this share of the width, from the right edge.
const RISING_SHARE: f64 = 0.2;

/// Returns how far something at `x` still has to rise.
pub fn depth_below_place(frame: &Frame, x: f64) -> f64 {
    let left = 1.0 - ((frame.size.0 - x) / (RISING_SHARE * frame.size.0)).clamp(0.0, 1.0);
    left * left * 6.0 * frame.unit
}

fn tile(frame: &Frame, tile: Tile, (x, y): Point, width: f64, is_lit: bool) {
    let (pen, unit, world) = (frame.pen, frame.unit, frame.world());
    if let Some(image) = frame.image(Sprite::Block(tile)) {
        pen.image(image, (0, 1), (x, y), (width + 0.5, 1.5 * unit));
        if is_lit {
            pen.unstyled().fill_with(HIGHLIGHT).rect((x, y), (width, 0.14 * unit));
        }
        return;
    }
    let top = if is_lit { HIGHLIGHT.in_style(pen.style) } else { frame.colour(Tint::Surface) };
    let [face, shadow] = [1, 2].map(|index| frame.shade(Tint::Block, world.ground[index]));
    let (depth, round) = (frame.size.1 - y + unit, 0.28 * unit);
    match tile {
        Tile::Single => {
            pen.fill_with(shadow).rect((x + 0.14 * width, y + unit), (0.72 * width, depth));
            pen.fill_with(face).rounded_rect((x + 2.0, y), (width - 4.0, 1.3 * unit), [round; 2]);
            pen.fill_with(top).rounded_rect((x + 1.0, y), (width - 2.0, 0.36 * unit), [round; 2]);
        }
        Tile::LeftCap | Tile::Middle | Tile::RightCap => {
            let radii = [Tile::LeftCap, Tile::RightCap].map(|cap| if tile == cap { 1.6 * round } else { 0.0 });
            let [left, right] = radii.map(|radius| if radius > 0.0 { 1.5 } else { -0.5 });
            pen.fill_with(shadow);
            if tile != Tile::Middle {
                pen.rect((x + 0.5 * width - 0.22 * unit, y + unit), (0.44 * unit, depth));
            }
            pen.fill_with(face).rounded_rect((x + left, y), (width - left - right, 1.3 * unit), radii);
            if tile != Tile::LeftCap {
                pen.fill_with(shadow).rect((x - 0.5, y + 0.5 * unit), (1.5, 0.6 * unit));
            }
            pen.fill_with(top).rounded_rect((x + left, y), (width - left - right, 0.36 * unit), radii);
        }
        Tile::StoneA | Tile::StoneB => {
            let (half, middle) = ((0.46 * width).min(1.1 * unit), x + width / 2.0);
            pen.fill_with(frame.shade(Tint::Stone, world.stones[usize::from(tile == Tile::StoneB)]));
            if tile == Tile::StoneA {
                pen.rounded_rect((middle - half, y), (2.0 * half, 1.25 * unit), [0.55 * unit; 2]);
            } else {
                let [left, right, waist] = [middle - half, middle + half, y + unit];
                pen.polygon(&[
                    (left, y + 0.1 * unit),
                    (right, y + 0.1 * unit),
                    (right - 0.15 * half, waist),
                    (middle, y + 1.6 * unit),
                    (left + 0.15 * half, waist),
                ]);
            }
            pen.fill_with(top).rounded_rect((middle - half, y), (2.0 * half, 0.26 * unit), [round; 2]);
        }
    }
}

fn block(frame: &Frame, placed: &Placed<Block>) {
    let (block, left) = (placed.what, frame.x(placed.at));
    let meeting = hero::meeting(placed, frame.judge).filter(|&(at, _)| f64::from(at) <= frame.now);
    let hit_at = meeting.and_then(|(at, is_hit)| is_hit.then_some(at));
    // The block gives a little under the hero's landing.
    let landed = hit_at.map_or(1.0, |at| ((frame.now - f64::from(at) - 180.0) / 200.0).clamp(0.0, 1.0));
    let y = frame.ground_y(block.height.into()) + 0.4 * frame.unit * landed * (1.0 - landed);
    let (count, right) = (block.tile_count(), frame.x(placed.end));
    let width = (right - left) / f64::from(count);
    let tiles = ((-left / width) as u32..count).map(|index| (index, left + width * f64::from(index)));
    for (index, x) in tiles.take_while(|&(_, x)| x < frame.size.0) {
        tile(frame, block.tile(index), (x, y + depth_below_place(frame, x)), width, hit_at.is_some());
    }
    let middle =
        left + (width / 2.0).min(frame.pixels_per_ms * f64::from(frame.level.ms(block.note.start + STEP) - placed.at));
    if let Some(label) =
        placed.cue.filter(|_| meeting.is_none() && width > 0.5 * frame.unit).map(|cue| frame.label(cue))
    {
        frame
            .pen
            .unstyled()
            .fill_with("#ffffff")
            .stroke_with("#00000073", 3.0)
            .outlined_text(&label, (middle, y + 0.82 * frame.unit + depth_below_place(frame, left)));
    }
}

/// Planks are counted from the bridge's right end. That is always a time in the score, so they scroll with the land.
fn bridge(frame: &Frame, from: f64, to: f64, height: f64) {
    let (pen, unit, plank) = (frame.pen, frame.unit, 0.55 * frame.unit);
    let planks = (((to - frame.size.0) / plank) as u32..).map(|index| to - plank * f64::from(index + 1));
    for x in planks.take_while(|&x| x + plank > from.max(0.0) + 2.0) {
        let (start, y) = (x.max(from), frame.ground_y(height) + depth_below_place(frame, x));
        pen.fill_with(WOOD[1]).rect((start, y + 0.14 * unit), (x + plank - start, 0.07 * unit));
        pen.fill_with(WOOD[0]).rect((start + 1.0, y), (x + plank - start - 2.0, 0.26 * unit));
    }
}

fn finish_flag(frame: &Frame) {
    let (end, unit) = (frame.level.chart.span.end, frame.unit);
    let x = frame.x(end) + 1.6 * unit;
    let y = frame.ground_y(hero::ground(frame.level, end)) + depth_below_place(frame, x);
    frame.pen.transformed((x, y), unit, 0.0, |pen| {
        pen.stroke_with(WOOD[1], 0.12).line(&[(0.0, 0.0), (0.0, -2.6)]).fill_with(HIGHLIGHT).circle((0.0, -2.7), 0.14);
        pen.fill_with("#7b53e6").polygon(&[(0.05, -2.5), (1.3, -2.05 + 0.1 * frame.wave(500.0)), (0.05, -1.6)]);
    });
}

pub fn draw(frame: &Frame) {
    let level = frame.level;
    let [from, to] = frame.visible_times();
    let blocks = Placed::during(&level.blocks, from, to);
    let (mut edge, mut height) = (f64::MIN, hero::ground(level, from));
    frame.pen.font((0.62 * frame.unit).max(10.0));
    for placed in blocks {
        bridge(frame, edge, frame.x(placed.at), height);
        block(frame, placed);
        edge = frame.x(placed.end);
        height = placed.what.height.into();
    }
    let next = level.blocks.get(level.blocks.partition_point(|block| block.at <= to));
    bridge(frame, edge, frame.x(next.map_or(level.chart.span.end + 60_000, |next| next.at)), height);
    finish_flag(frame);
}
