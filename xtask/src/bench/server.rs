//! The server alone: shared commits, cost against size, and memory.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::client::{Client, Server};
use super::median;

const CLIENTS: usize = 64;
const RUN_TIME: Duration = Duration::from_secs(3);
const SAMPLES: usize = 1_000;

/// Runs `work` for each client on a thread of its own.
fn together<T: Send>(
    clients: &mut [Client],
    work: impl Fn(&mut Client) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = clients.iter_mut().map(|client| scope.spawn(|| work(client))).collect();
        threads.into_iter().map(|thread| thread.join().ok().context("a client panicked")?).collect()
    })
}

fn register(server: &Server, count: usize) -> anyhow::Result<Vec<Client>> {
    (0..count).map(|index| server.register(&format!("player {index}"))).collect()
}

pub fn commits(tessera: &Path) -> anyhow::Result<()> {
    let rate = |flags: &[&str]| {
        let server = Server::start(tessera, "commits", flags)?;
        let mut clients = register(&server, CLIENTS)?;
        let started = Instant::now();
        let counts = together(&mut clients, |client| {
            std::iter::from_fn(|| (started.elapsed() < RUN_TIME).then(|| client.push(1)))
                .try_fold(0.0, |count, pushed| pushed.map(|_| count + 1.0))
        })?;
        anyhow::Ok(counts.iter().sum::<f64>() / started.elapsed().as_secs_f64())
    };
    let runs = (0..3).map(|_| Ok((rate(&[])?, rate(&["--commit-group", "1"])?)));
    let (ours, peer): (Vec<f64>, Vec<f64>) = runs.collect::<anyhow::Result<_>>()?;
    let (ours, peer) = (median(ours), median(peer));
    println!(
        "{CLIENTS} clients, single changes: {ours:.0}/s together, {peer:.0}/s with one commit each: {:.1}x (target 3x)",
        ours / peer
    );
    Ok(())
}

fn microseconds(work: impl FnOnce() -> anyhow::Result<String>, records: usize) -> anyhow::Result<f64> {
    let started = Instant::now();
    let answer = work()?;
    let took = started.elapsed();
    ensure!(answer.matches(r#""kind""#).count() == records, "an answer lacks records");
    Ok(took.as_secs_f64() * 1e6)
}

pub fn scale(tessera: &Path) -> anyhow::Result<()> {
    let mut sides = Vec::new();
    for thousands in [1, 100] {
        let server = Server::start(tessera, &format!("scale-{thousands}"), &[])?;
        let mut client = server.register("player")?;
        (0..thousands).try_for_each(|_| client.push(1_000).map(drop))?;
        let cursor = client.json("POST", "/sync/push", r#"{"client":"none","changes":[]}"#)?["head"].take();
        client.push(1)?;
        sides.push((
            server,
            format!("/sync/pull?cursor={}", cursor.as_str().context("no head")?),
            client.token,
            Vec::new(),
            Vec::new(),
        ));
    }
    // In turns, so that both sides meet the same noise.
    let mut clients = sides.iter().map(|side| side.0.connect(&side.2)).collect::<anyhow::Result<Vec<_>>>()?;
    for _ in 0..SAMPLES {
        for ((_, pull, _, pulls, lists), client) in sides.iter_mut().zip(&mut clients) {
            pulls.push(microseconds(|| client.call("GET", pull, ""), 1)?);
            lists.push(microseconds(|| client.call("GET", "/records?kind=life", ""), 50)?);
        }
    }
    let medians: Vec<[f64; 2]> = sides.into_iter().map(|side| [median(side.3), median(side.4)]).collect();
    for (index, what) in ["Pull one change", "List one page"].into_iter().enumerate() {
        let (small, large) = (medians[0][index], medians[1][index]);
        println!(
            "{what}: {large:.0} µs with 100,000 records, {small:.0} µs with 1,000: {:.2}x (target 1x)",
            large / small
        );
    }
    Ok(())
}

pub fn memory(tessera: &Path) -> anyhow::Result<()> {
    let server = Server::start(tessera, "memory", &["--client-timeout", "10m"])?;
    let mut clients = register(&server, 10)?;
    let sockets = (0..1_000).map(|index| server.connect(&clients[index % clients.len()].token)?.listen());
    let sockets: Vec<Client> =
        sockets.collect::<anyhow::Result<_>>().context("1,000 connections need `ulimit -n` above 1,100")?;

    let started = Instant::now();
    together(&mut clients, |client| (0..100).try_for_each(|_| client.push(1_000).map(drop)))?;
    let filled_s = started.elapsed().as_secs_f64();
    let pulled = together(&mut clients, |client| {
        let (mut page, mut count) = (serde_json::json!({ "more": true, "cursor": "" }), 0);
        while page["more"] == true {
            page = client.json(
                "GET",
                &format!("/sync/pull?cursor={}", page["cursor"].as_str().context("no cursor")?),
                "",
            )?;
            count += page["changes"].as_array().map_or(0, Vec::len);
        }
        Ok(count)
    })?;
    ensure!(pulled.iter().sum::<usize>() == 1_000_000, "not every record came back");
    let peak = server.peak_mib().map_or("not measured on this system".into(), |mib| format!("{mib:.0} MiB"));
    println!(
        "1,000,000 records pushed ({filled_s:.0} s, a file of {} MiB) and pulled, with {} live sockets open:",
        server.file_mib(),
        sockets.len()
    );
    println!("  peak resident memory {peak} (target 256 MiB)");
    Ok(())
}
