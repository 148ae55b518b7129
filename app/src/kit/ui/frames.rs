//! The loop of a board that moves: it advances and draws once a frame, and tells the components only of changes.

use dioxus::prelude::*;
use tessera_app::platform::page;

/// Draws once, and then advances and draws at every frame for as long as `is_running` says so. Both get the frame's
/// time. The loop starts again when a signal changes that `is_running` or `draw` has read.
pub fn use_frames(
    is_running: impl Fn() -> bool + Copy + 'static,
    advance: impl Fn(f64) + Copy + 'static,
    draw: impl Fn(f64) + Copy + 'static,
) {
    use_resource(move || async move {
        draw(page::clock());
        while is_running() {
            let at = page::next_frame().await;
            // A pause may have come while the frame was awaited.
            if is_running() {
                advance(at);
            }
            draw(at);
        }
    });
}

/// Writes a signal only if the value differs, so that a score display is not drawn again at every frame.
pub fn set_if_changed<T: PartialEq + 'static>(mut signal: Signal<T>, value: T) {
    if *signal.peek() != value {
        signal.set(value);
    }
}
