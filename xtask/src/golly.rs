//! Finds or installs Golly, which Life's tests and benchmarks compare against.

use std::path::PathBuf;

use crate::browser::apt_install;

pub const MISSING: &str = "Golly is missing: put `bgolly` on PATH, and name its Patterns folder in GOLLY_PATTERNS";

/// Returns the folder of Golly's pattern collection, or `None` if Golly cannot be installed.
pub fn set_up() -> Option<PathBuf> {
    let patterns = std::env::var_os("GOLLY_PATTERNS").map_or("/usr/share/golly/Patterns".into(), PathBuf::from);
    let is_there = || which::which("bgolly").is_ok() && patterns.is_dir();
    (is_there() || apt_install(&["golly"]) && is_there()).then_some(patterns)
}
