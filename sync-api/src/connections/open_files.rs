//! Fits the number of connections to the number of files that the process may have open.

/// Raises the limit on open files as far as `connections` need and the system allows. Returns how many of them fit.
#[cfg(unix)]
pub fn make_space_for(connections: usize) -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// The database, backups, the listeners and the runtime have these files to themselves.
    const RESERVED_FILES: u64 = 64;

    /// Besides its socket, a connection may have a temporary file for a large transfer.
    const FILES_PER_CONNECTION: u64 = 2;

    let needed = FILES_PER_CONNECTION * connections as u64 + RESERVED_FILES;
    let Rlimit { current: Some(mut allowed), maximum } = getrlimit(Resource::Nofile) else { return connections };
    let raised = maximum.map_or(needed, |maximum| maximum.min(needed));
    if raised > allowed && setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).is_ok() {
        allowed = raised;
    }
    (allowed.saturating_sub(RESERVED_FILES) / FILES_PER_CONNECTION).clamp(1, connections as u64) as usize
}

/// Windows has no such limit on sockets.
#[cfg(not(unix))]
pub fn make_space_for(connections: usize) -> usize {
    connections
}
