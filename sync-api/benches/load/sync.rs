//! Measures the sync API: what shared commits gain, how the cost of a request depends on the size of the database, and
//! the server's memory.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::api_client::ApiClient;
use crate::in_parallel;
use crate::server::Server;
use crate::socket_client::SocketClient;

const COMMITTING_CLIENTS: usize = 64;
const COMMIT_RUNS: usize = 3;
const COMMIT_RUN_TIME: Duration = Duration::from_secs(3);

const RECORDS_PER_PUSH: u64 = 1_000;
const SMALL_ACCOUNT_RECORDS: u64 = 1_000;
const LARGE_ACCOUNT_RECORDS: u64 = 100_000;
const SCALE_SAMPLES: usize = 1_000;
const LISTED_RECORDS: usize = 50;

const MEMORY_ACCOUNTS: usize = 10;
const LIVE_SOCKETS: usize = 1_000;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn register(server: &Server, count: usize) -> anyhow::Result<Vec<ApiClient>> {
    (0..count).map(|index| ApiClient::register(server, &format!("player {index}"))).collect()
}

/// Pushes many records, and returns the cursor that follows the last of them.
fn fill(client: &mut ApiClient, records: u64) -> anyhow::Result<String> {
    let mut answer = String::new();
    for _ in 0..records / RECORDS_PER_PUSH {
        answer = client.push_boards(RECORDS_PER_PUSH)?;
    }
    let answer: Value = serde_json::from_str(&answer)?;
    Ok(answer["head"].as_str().context("the push gave no head")?.into())
}

fn changes_per_second(flags: &[&str]) -> anyhow::Result<f64> {
    let server = Server::start(flags)?;
    let mut clients = register(&server, COMMITTING_CLIENTS)?;
    let started = Instant::now();
    let counts = in_parallel(&mut clients, |client| {
        let mut count = 0.0;
        while started.elapsed() < COMMIT_RUN_TIME {
            client.push_boards(1)?;
            count += 1.0;
        }
        Ok(count)
    })?;
    Ok(counts.iter().sum::<f64>() / started.elapsed().as_secs_f64())
}

pub fn commits() -> anyhow::Result<()> {
    let (mut shared, mut separate) = (Vec::new(), Vec::new());
    for _ in 0..COMMIT_RUNS {
        shared.push(changes_per_second(&[])?);
        separate.push(changes_per_second(&["--commit-group", "1"])?);
    }
    let (shared, separate) = (median(shared), median(separate));
    println!(
        "{COMMITTING_CLIENTS} clients, single changes: {shared:.0}/s with shared commits, \
         {separate:.0}/s with one commit each: {:.1}x (target 3x)",
        shared / separate
    );
    Ok(())
}

/// A server with one account of some size, and the microseconds that requests to it have taken.
struct FilledServer {
    client: ApiClient,
    /// Pulling from this path gives exactly one change.
    pull_path: String,
    pull_times: Vec<f64>,
    list_times: Vec<f64>,
    _server: Server,
}

impl FilledServer {
    fn start(records: u64) -> anyhow::Result<Self> {
        let server = Server::start(&[])?;
        let mut client = ApiClient::register(&server, "player")?;
        let pull_path = format!("/sync/pull?cursor={}", fill(&mut client, records)?);
        client.push_boards(1)?;
        Ok(Self { client, pull_path, pull_times: Vec::new(), list_times: Vec::new(), _server: server })
    }

    fn time_request(&self, path: &str, expected_records: usize) -> anyhow::Result<f64> {
        let started = Instant::now();
        let answer = self.client.get(path)?;
        let took = started.elapsed();
        let records = answer.matches(r#""kind""#).count();
        ensure!(records == expected_records, "{path} gave {records} records, not {expected_records}");
        Ok(took.as_secs_f64() * 1e6)
    }

    fn take_samples(&mut self) -> anyhow::Result<()> {
        self.pull_times.push(self.time_request(&self.pull_path, 1)?);
        self.list_times.push(self.time_request("/records?kind=life", LISTED_RECORDS)?);
        Ok(())
    }
}

pub fn scale() -> anyhow::Result<()> {
    let mut small = FilledServer::start(SMALL_ACCOUNT_RECORDS)?;
    let mut large = FilledServer::start(LARGE_ACCOUNT_RECORDS)?;
    // The servers take turns, so that both meet the same noise.
    for _ in 0..SCALE_SAMPLES {
        small.take_samples()?;
        large.take_samples()?;
    }
    let report = |what: &str, large: f64, small: f64| {
        println!(
            "{what}: {large:.0} µs with {LARGE_ACCOUNT_RECORDS} records, {small:.0} µs with {SMALL_ACCOUNT_RECORDS}: \
             {:.2}x as long (target 1x)",
            large / small
        );
    };
    report("Pull one change", median(large.pull_times), median(small.pull_times));
    report("List one page", median(large.list_times), median(small.list_times));
    Ok(())
}

/// Pulls the whole account, and returns the number of its records.
fn pull_all(client: &ApiClient) -> anyhow::Result<u64> {
    let mut count = 0;
    let mut page = json!({ "more": true, "cursor": "" });
    while page["more"] == true {
        let cursor = page["cursor"].as_str().context("a page has no cursor")?;
        page = serde_json::from_str(&client.get(&format!("/sync/pull?cursor={cursor}"))?)?;
        count += page["changes"].as_array().map_or(0, Vec::len) as u64;
    }
    Ok(count)
}

pub fn memory() -> anyhow::Result<()> {
    let server = Server::start(&["--client-timeout", "10m"])?;
    let mut clients = register(&server, MEMORY_ACCOUNTS)?;
    let mut sockets = Vec::new();
    for client in clients.iter().cycle().take(LIVE_SOCKETS) {
        sockets.push(SocketClient::open(&server, "/sync/live", &json!({ "token": client.token }))?);
    }

    let started = Instant::now();
    in_parallel(&mut clients, |client| fill(client, LARGE_ACCOUNT_RECORDS))?;
    let push_seconds = started.elapsed().as_secs_f64();
    let records: u64 = in_parallel(&clients, pull_all)?.iter().sum();
    ensure!(records == MEMORY_ACCOUNTS as u64 * LARGE_ACCOUNT_RECORDS, "not every record came back");
    println!(
        "{records} records pushed ({push_seconds:.0} s, a file of {} MiB) and pulled, with {} live sockets open:",
        server.file_mib()?,
        sockets.len()
    );
    println!("  The server's peak memory: {}", server.peak_memory());
    Ok(())
}
