//! The one set of icons: strokes on a 24 x 24 grid.

use dioxus::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Glyph(&'static str);

impl Glyph {
    pub const ALERT: Self = Self("M12 4 2.8 20h18.4zM12 10v4.5M12 17.4v.1");
    pub const BACK: Self = Self("m14.5 6-6 6 6 6");
    pub const BULB: Self =
        Self("M9.5 17.5v-1.2c0-1.8-3.3-3-3.3-7a5.8 5.8 0 0 1 11.6 0c0 4-3.3 5.2-3.3 7v1.2zM10.2 20.7h3.6");
    pub const CHART: Self = Self("M4 4v16h16M7.5 15l4-5 3 3 5-6.5");
    pub const CHAT: Self = Self("M4 5h16v11.5h-9L6.5 20v-3.5H4z");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7.5");
    pub const CLEAR: Self =
        Self("m4 15 9-9.5a1.5 1.5 0 0 1 2 0L19.5 10a1.5 1.5 0 0 1 0 2L12 19.5H8.5zM8.5 10.5l6 6M12 19.5h8");
    pub const CLOSE: Self = Self("m6 6 12 12M18 6 6 18");
    pub const COPY: Self = Self("M9 9h11v11H9zM15 5.5V4H4v11h1.5");
    pub const CUT: Self = Self(
        "M6.5 15a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM17.5 15a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8.2 15.5 17 4M15.8 15.5 7 4",
    );
    pub const DEVICE: Self = Self("M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17.5h2");
    pub const DOWN: Self = Self("m6 9.5 6 6 6-6");
    pub const DOWNLOAD: Self = Self("M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14");
    pub const DROP: Self = Self("m7 5 5 5 5-5M7 11l5 5 5-5M5.5 20h13");
    pub const EDIT: Self = Self("m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7 17 10.5");
    pub const EYE: Self =
        Self("M2.5 12c4.5-8.5 14.5-8.5 19 0-4.5 8.5-14.5 8.5-19 0zM12 9.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4z");
    pub const EYE_CROSSED: Self = Self("M2.5 12c4.5-8.5 14.5-8.5 19 0-4.5 8.5-14.5 8.5-19 0zM5 20 19 4");
    pub const FIT: Self = Self("M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10.5 10.5h3v3h-3z");
    pub const FLAG: Self = Self("M6 21V4M6 5h12.5l-3 4 3 4H6");
    pub const FLASK: Self =
        Self("M9 3.5h6M10 3.5v6L4.8 18.5a1.3 1.3 0 0 0 1.1 2h12.2a1.3 1.3 0 0 0 1.1-2L14 9.5v-6M7.5 14.5h9");
    pub const FLIP_ACROSS: Self = Self("M12 3.5v17M8.5 7.5v9h-5zM15.5 7.5v9h5z");
    pub const FLIP_DOWN: Self = Self("M3.5 12h17M7.5 8.5h9v-5zM7.5 15.5h9v5z");
    pub const FORWARD: Self = Self("m9.5 6 6 6-6 6");
    pub const FRIENDS: Self = Self(
        "M9 5a3.2 3.2 0 1 0 0 6.4A3.2 3.2 0 0 0 9 5M3 19.5c.5-6.5 11.5-6.5 12 0M15.5 5.3a3.1 3.1 0 0 1 0 5.8M17.5 14.6c2 .7 3.3 2.3 3.5 4.9",
    );
    pub const GLOBE: Self = Self(
        "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM3.5 12h17M12 3.5c-4.5 4.5-4.5 12.5 0 17 4.5-4.5 4.5-12.5 0-17",
    );
    pub const GRID: Self = Self("M4 4h16v16H4zM9.3 4v16M14.7 4v16M4 9.3h16M4 14.7h16");
    pub const HEART: Self =
        Self("M12 19.5C6 15.5 3.5 12.5 3.5 9.3A4.4 4.4 0 0 1 12 7.6a4.4 4.4 0 0 1 8.5 1.7c0 3.2-2.5 6.2-8.5 10.2z");
    pub const HISTORY: Self = Self("M4.2 13.5A8 8 0 1 0 6 6.7L3.8 9M3.5 4.5v4.7h4.7M12 8v4.5l3 1.8");
    pub const LIBRARY: Self = Self("M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z");
    pub const LINK: Self =
        Self("m9.5 14.5 5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11");
    pub const LIST: Self = Self("M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1");
    pub const LOCK: Self = Self("M5.5 10.5h13V20h-13zM8.5 10.5v-3a3.5 3.5 0 0 1 7 0v3");
    pub const MINUS: Self = Self("M5.5 12h13");
    pub const MOVE: Self = Self(
        "M12 3.5v17M3.5 12h17M9.5 6 12 3.5 14.5 6M9.5 18l2.5 2.5 2.5-2.5M6 9.5 3.5 12 6 14.5M18 9.5l2.5 2.5-2.5 2.5",
    );
    pub const NOTE: Self = Self(
        "M9 17.5V6l10-2v11.5M6.5 15a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM16.5 13a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
    );
    pub const OFFLINE: Self =
        Self("M17 18.5H7a4.2 4.2 0 0 1-.5-8.4M9.5 6.2a5.7 5.7 0 0 1 8.2 4.1 4.2 4.2 0 0 1 3 5.7M4 4l16 16");
    pub const PASTE: Self = Self("M9 5.5H5.5v15h13v-15H15M9 3.5h6v4H9z");
    pub const PAUSE: Self = Self("M8.5 5.5v13M15.5 5.5v13");
    pub const PLAY: Self = Self("M7.5 5v14l11.5-7z");
    pub const PLUS: Self = Self("M5.5 12h13M12 5.5v13");
    pub const REDO: Self = Self("m15 5 4.5 4.5L15 14M19.5 9.5H9.5a4.75 4.75 0 0 0 0 9.5H13");
    pub const RESET: Self = Self("M4.5 5v5h5M5 10a7.5 7.5 0 1 1-.2 4");
    pub const REWIND: Self = Self("M4.5 6v12M13 7l-5 5 5 5M19.5 7l-5 5 5 5");
    pub const ROTATE: Self = Self("M19.5 5v5h-5M19 10a7.5 7.5 0 1 0 .2 4");
    pub const SEARCH: Self = Self("M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20");
    pub const SELECT: Self =
        Self("M4 7.5V4h3.5M10.5 4h3M16.5 4H20v3.5M20 10.5v3M20 16.5V20h-3.5M13.5 20h-3M7.5 20H4v-3.5M4 13.5v-3");
    pub const SETTINGS: Self = Self("M4 7.5h8m4 0h4M4 16.5h4m4 0h8M12 5h4v5h-4zM8 14h4v5H8z");
    pub const SHEET: Self = Self("M5 6.5h14M5 12h14M5 17.5h14");
    pub const STAMP: Self = Self("M5 20.5h14M5 17v-3.5h5l-1-6.5a3 3 0 1 1 6 0l-1 6.5h5V17z");
    pub const STAR: Self = Self("m12 3.5 2.6 5.5 5.9.8-4.3 4.2 1.1 6-5.3-2.9L6.7 20l1.1-6-4.3-4.2 5.9-.8z");
    pub const STEP: Self = Self("M6 6v12l9-6zM18.5 6v12");
    pub const STEP_BACK: Self = Self("M18 6v12l-9-6zM5.5 6v12");
    pub const SWAP: Self = Self("M4.5 8.5h14l-4-4M19.5 15.5h-14l4 4");
    pub const SYNC: Self = Self("M19.5 4.5v4.5H15M4.5 19.5V15H9M19 9a7.5 7.5 0 0 0-14 .5M5 15a7.5 7.5 0 0 0 14-.5");
    pub const TARGET: Self =
        Self("M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 12v.1");
    pub const TRASH: Self = Self("M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 13h9l1-13M10.5 11v5.5M13.5 11v5.5");
    pub const UNDO: Self = Self("M9 5 4.5 9.5 9 14M4.5 9.5h10a4.75 4.75 0 0 1 0 9.5H11");
    pub const UPLOAD: Self = Self("M12 15.5v-11M7.5 9 12 4.5 16.5 9M5 19.5h14");
    pub const USER: Self = Self("M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c1-7 14-7 15 0");
}

#[component]
pub fn Icon(glyph: Glyph) -> Element {
    rsx! {
        svg { class: "icon", view_box: "0 0 24 24", "aria-hidden": "true", path { d: glyph.0 } }
    }
}
