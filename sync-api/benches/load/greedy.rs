//! Measures what a normal player notices while every kind of greedy client is at work, and the server's memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::api_client::ApiClient;
use crate::greedy_clients::{self, GreedyAccounts};
use crate::server::{MEMORY_TARGET_MIB, Server};

/// This is longer than `--client-timeout`, so that a slow client that is wrongly cut off shows.
const RUN_TIME: Duration = Duration::from_secs(40);
const PAUSE_BETWEEN_ROUNDS: Duration = Duration::from_millis(50);
/// This many boards fill a page of a pull.
const NORMAL_RECORDS: u64 = 3_000;

struct Samples {
    what: &'static str,
    times_ms: Vec<f64>,
    failures: usize,
}

impl Samples {
    fn take(&mut self, request: impl FnOnce() -> anyhow::Result<String>) -> Option<String> {
        let started = Instant::now();
        let answer = request();
        self.times_ms.push(started.elapsed().as_secs_f64() * 1e3);
        self.failures += usize::from(answer.is_err());
        answer.ok()
    }

    fn print(&mut self) {
        let Self { what, times_ms, failures } = self;
        times_ms.sort_by(f64::total_cmp);
        let [median, percentile_99, longest] = [50, 99, 100].map(|part| times_ms[(times_ms.len() - 1) * part / 100]);
        println!(
            "  {what}: median {median:.1} ms, 99th percentile {percentile_99:.1} ms, longest {longest:.1} ms; \
             {failures} of {} failed",
            times_ms.len()
        );
    }
}

/// Saves, syncs and browses as a player does, until it is told to stop.
fn play_normally(server: &Server, mut player: ApiClient, should_stop: &AtomicBool) -> [Samples; 5] {
    let mut samples = [
        "Health, on a new connection (target 100 ms)",
        "Pull one change (target 100 ms)",
        "Pull a page of 1 MiB",
        "List public records",
        "Push one change",
    ]
    .map(|what| Samples { what, times_ms: Vec::new(), failures: 0 });
    let mut cursor = String::new();
    loop {
        let [health, small_pull, large_pull, list, push] = &mut samples;
        health.take(|| ApiClient::anonymous(server).get("/health"));
        let pushed = push.take(|| player.push_boards(1));
        small_pull.take(|| player.get(&format!("/sync/pull?cursor={cursor}")));
        large_pull.take(|| player.get("/sync/pull"));
        list.take(|| player.get("/records?kind=life"));
        let pushed: Value = pushed.and_then(|answer| serde_json::from_str(&answer).ok()).unwrap_or_default();
        if let Some(head) = pushed["head"].as_str() {
            cursor = head.into();
        }
        if should_stop.load(Relaxed) {
            return samples;
        }
        std::thread::sleep(PAUSE_BETWEEN_ROUNDS);
    }
}

/// Registers an account that has one public record of the largest size, and returns its token.
fn register_with_large_record(server: &Server, username: &str) -> anyhow::Result<String> {
    let client = ApiClient::register(server, username)?;
    let body = json!({ "v": 1, "rle": format!("{}!", "2bo3b2o$".repeat((1 << 20) - 4)) });
    let change =
        json!({ "seq": 1, "op": "upsert", "kind": "life", "name": "large", "visibility": "public", "body": body });
    let answer = client.post("/sync/push", &json!({ "client": "bench", "changes": [change] }).to_string())?;
    ensure!(answer.contains(r#""applied""#), "the large record was refused: {answer}");
    Ok(client.token)
}

pub fn run() -> anyhow::Result<()> {
    let (server, text_address) = Server::start_with_text_port()?;
    let readers = (0..greedy_clients::STALLED_READERS).map(|index| format!("reader {index}"));
    let composers = (0..greedy_clients::COMPOSERS).map(|index| format!("composer {index}"));
    let accounts = GreedyAccounts {
        readers: readers.map(|name| register_with_large_record(&server, &name)).collect::<Result<_, _>>()?,
        composers: composers
            .map(|name| ApiClient::register(&server, &name).map(|it| it.token))
            .collect::<Result<_, _>>()?,
        public_record: "/record?kind=life&user=reader+0&name=large",
        username: "reader 0",
    };
    let mut player = ApiClient::register(&server, "player")?;
    player.push_boards(NORMAL_RECORDS)?;

    let should_stop = AtomicBool::new(false);
    let (reports, samples) = std::thread::scope(|scope| {
        let playing = scope.spawn(|| play_normally(&server, player, &should_stop));
        let reports = greedy_clients::run(&server.address, &text_address, &accounts, RUN_TIME);
        should_stop.store(true, Relaxed);
        (reports, playing.join())
    });
    println!("For {} s, all at once:", RUN_TIME.as_secs());
    for report in reports? {
        println!("  {report}");
    }
    println!("A normal player meanwhile:");
    let mut samples = samples.ok().context("the normal player panicked")?;
    for samples in &mut samples {
        samples.print();
    }
    println!("The server's peak memory: {}", server.peak_memory());
    ensure!(samples.iter().all(|samples| samples.failures == 0), "requests of the normal player failed");
    ensure!(server.peak_mib().is_none_or(|mib| mib < MEMORY_TARGET_MIB), "the server took too much memory");
    Ok(())
}
