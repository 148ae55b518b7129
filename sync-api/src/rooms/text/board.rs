//! Draws the board as lines of text.

use crossterm::style::{Color, Stylize};
use tessera_engine::gomoku::{Game, Point, Stone};

const WOOD: Color = Color::AnsiValue(179);
const GRID: Color = Color::AnsiValue(94);
const RED: Color = Color::AnsiValue(160);
const STONES: [Color; 2] = [Color::AnsiValue(16), Color::AnsiValue(231)];

/// Every point is three columns wide. The last move has a red background, or brackets if there is no colour.
pub fn board(game: &Game, has_colour: bool) -> Vec<String> {
    let size = game.size();
    let forbidden = game.forbidden();
    let cell = |point: Point| {
        let stone = game.board().get(point);
        let is_last = game.moves().last() == Some(&point);
        let sign = match stone {
            Some(Stone::Black) => '●',
            Some(Stone::White) => '○',
            None if forbidden.iter().any(|(forbidden, _)| *forbidden == point) => 'x',
            None => '┼',
        };
        let line = |is_edge: bool| if is_edge || stone.is_some() { ' ' } else { '─' };
        let (left, right) = if is_last && !has_colour {
            ('[', ']')
        } else {
            (line(point.column() == 0), line(point.column() == size.lines() - 1))
        };
        let text = format!("{left}{sign}{right}");
        let ink = stone.map_or(if sign == 'x' { RED } else { GRID }, |stone| STONES[stone as usize]);
        if has_colour { text.with(ink).on(if is_last { RED } else { WOOD }).to_string() } else { text }
    };
    let header = format!("   {}", (0..size.lines()).map(|column| format!("{column:>2} ")).collect::<String>());
    let row = |row: i32| {
        format!(
            "{row:>2} {}",
            (0..size.lines()).filter_map(|column| size.point(column, row)).map(cell).collect::<String>()
        )
    };
    [header].into_iter().chain((0..size.lines()).map(row)).collect()
}
