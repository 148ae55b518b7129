//! The level above the editor, which follows the score and the cursor.

use dioxus::prelude::*;
use tessera_piano::Ms;

use super::desk::Desk;
use super::draft::LINKS;
use crate::games::piano::screens::show::{PerformanceController, Phase, use_show};

fn ms_at_cursor(desk: Desk) -> Ms {
    let score = &desk.reading.peek().score;
    // Past the end there would be nothing to see but the hero's cheer.
    score.timeline.ms((*desk.cursor.peek()).min(score.notes.last().map_or(0, |last| last.start)), 100)
}

/// Plays from the start of the cursor's bar, or stops.
pub fn listen(desk: Desk, show: PerformanceController) {
    if show.phase() == Phase::Playing {
        show.pause();
        return show.seek(ms_at_cursor(desk));
    }
    let start = desk.reading.with_peek(|it| {
        let (timeline, bar) = (&it.score.timeline, it.score.timeline.bar_at(*desk.cursor.peek()));
        timeline.ms(timeline.bar_start(if bar < it.score.bars() { bar } else { 0 }), 100)
    });
    show.seek(start);
    show.play(0);
}

pub fn use_preview(desk: Desk) -> PerformanceController {
    let show = use_show(move |show, _| show.seek(ms_at_cursor(desk)));
    use_effect(move || {
        show.listen_to(&desk.reading.read().score);
        show.seek(ms_at_cursor(desk));
    });
    use_effect(move || {
        show.back_with(LINKS.read().recording.clone());
        // A new offset is heard at once.
        show.with(|it| it.now()).filter(|_| show.phase() == Phase::Playing).inspect(|&now| show.seek(now));
    });
    use_effect(move || {
        desk.cursor.read();
        show.seek(ms_at_cursor(desk));
    });
    show
}
