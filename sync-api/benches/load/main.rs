//! Measures the `tessera` command under load, over loopback. `cargo xtask bench sync` and `cargo xtask bench gomoku`
//! start these benchmarks by name.

mod api_client;
mod correspondence;
mod greedy;
mod greedy_clients;
mod online;
mod raw_request;
mod server;
mod socket_client;
mod sync;

use anyhow::{Context, bail};

const BENCHMARKS: [&str; 6] = ["commits", "scale", "memory", "greedy", "online", "correspondence"];

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts this program too, but only `cargo bench` passes this flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut names: Vec<&str> = arguments.iter().map(String::as_str).filter(|&argument| argument != "--bench").collect();
    if names.is_empty() {
        names.extend(BENCHMARKS);
    }
    for name in names {
        match name {
            "commits" => sync::commits()?,
            "scale" => sync::scale()?,
            "memory" => sync::memory()?,
            "greedy" => greedy::run()?,
            "online" => online::run()?,
            "correspondence" => correspondence::run()?,
            _ => bail!("\"{name}\" is not one of the benchmarks {}", BENCHMARKS.join(", ")),
        }
    }
    Ok(())
}

/// Runs `work` for each item on a thread of its own, and returns all results.
fn in_parallel<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|thread| thread.join().ok().context("a client panicked")?).collect()
    })
}
