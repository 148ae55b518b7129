//! Modes, times and clears in the player's language.

use tessera_blocks::{Clear, DAILY_PIECES, Mode, Summary, TSpin};

use crate::games::blocks::msg;
use crate::kit::text::number;

pub fn mode(mode: Mode) -> &'static str {
    [
        msg::blocks_classic,
        msg::blocks_marathon,
        msg::blocks_sprint,
        msg::blocks_ultra,
        msg::blocks_zen,
        msg::blocks_daily,
    ][mode as usize]()
}

pub fn goal(mode: Mode) -> String {
    match mode {
        Mode::Classic => msg::blocks_classic_hint().into(),
        Mode::Marathon => msg::blocks_marathon_hint().into(),
        Mode::Sprint => msg::blocks_sprint_hint().into(),
        Mode::Ultra => msg::blocks_ultra_hint().into(),
        Mode::Zen => msg::blocks_zen_hint().into(),
        Mode::Daily => msg::blocks_daily_hint(DAILY_PIECES.into()),
    }
}

/// As in `1:07.25`, with up to three decimals.
pub fn clock(ms: u64, decimals: usize) -> String {
    format!("{}:{:02}.{}", ms / 60_000, ms / 1000 % 60, &format!("{:03}", ms % 1000)[..decimals])
}

/// What a mode is ranked by.
pub fn figure(mode: Mode, figure: u64) -> String {
    if mode == Mode::Sprint { clock(figure, 3) } else { number(figure) }
}

pub fn outcome(mode: Mode, summary: Summary) -> String {
    match mode {
        Mode::Sprint if summary.is_completed => figure(mode, summary.duration_ms.into()),
        Mode::Sprint => msg::blocks_line_count(summary.lines.into()),
        _ => figure(mode, summary.score),
    }
}

pub fn pieces_per_second(summary: Summary) -> String {
    let hundredths = u64::from(summary.pieces) * 100_000 / u64::from(summary.duration_ms.max(1));
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

/// A line for each thing that is worth saying.
pub fn callout(clear: Clear) -> Vec<String> {
    let rows = ["", msg::blocks_single(), msg::blocks_double(), msg::blocks_triple(), msg::blocks_quad()]
        [clear.lines as usize];
    let lines = [
        clear.is_back_to_back.then(|| msg::blocks_back_to_back().into()),
        match clear.spin {
            TSpin::None => (clear.lines > 1).then(|| rows.into()),
            TSpin::Mini => Some(format!("{} {rows}", msg::blocks_mini_spin())),
            TSpin::Full => Some(format!("{} {rows}", msg::blocks_spin())),
        },
        (clear.combo > 0).then(|| msg::blocks_combo(clear.combo.into())),
        clear.is_all_clear.then(|| msg::blocks_all_clear().into()),
    ];
    lines.into_iter().flatten().collect()
}
