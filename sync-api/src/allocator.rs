//! Makes glibc's allocator give large blocks back to the system when they are freed.
//!
//! By default it learns the size of the largest block, and from then on keeps such blocks for the thread that had them.
//! Each thread that has once handled a large record would keep its 30 MiB or so for ever. Without `unsafe`, the
//! allocator can be set only through the environment that a process starts with.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// An ordinary page of a pull is below both thresholds, so its memory is still used again without a system call.
const SETTINGS: [(&str, usize); 2] = [("MALLOC_MMAP_THRESHOLD_", 5 << 19), ("MALLOC_TRIM_THRESHOLD_", 4 << 20)];
/// The settings themselves cannot tell that this was done, because glibc removes them from a privileged program.
const DONE_MARKER: &str = "TESSERA_ALLOCATOR_IS_SET";

/// Starts this program again in the same process, with those settings that the operator has not chosen. It returns if
/// that has been done already, or cannot be.
pub fn restart_with_settings() {
    let (None, Ok(program)) = (env::var_os(DONE_MARKER), env::current_exe()) else { return };
    let mut command = Command::new(program);
    let mut arguments = env::args_os();
    command.arg0(arguments.next().unwrap_or_default()).args(arguments).env(DONE_MARKER, "1");
    for (name, bytes) in SETTINGS {
        if env::var_os(name).is_none() {
            command.env(name, bytes.to_string());
        }
    }
    let _ = command.exec();
}
