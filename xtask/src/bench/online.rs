//! Online Gomoku under load: how long a move takes to reach the opponent, with a thousand games going on.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::client::{Client, Server};

const GAMES: usize = 1_000;
/// One a second. They fill the top rows in a pattern that has no five.
const MOVES: u32 = 30;

/// Waits for the sight with some cause, and returns it.
fn until(player: &mut Client, cause: &str) -> anyhow::Result<String> {
    let wanted = format!(r#""cause":{{"type":"{cause}""#);
    loop {
        let event = player.receive()?;
        ensure!(!event.starts_with(r#"{"type":"error""#), "the server says {event}");
        if event.contains(&wanted) {
            return Ok(event);
        }
    }
}

/// Black and White, in a room with a clock.
fn seat(mut players: [Client; 2]) -> anyhow::Result<[Client; 2]> {
    players[0].send(&json!({"type": "create", "clock": {"base_s": 600, "increment_s": 5}}))?;
    let sight: Value = serde_json::from_str(&until(&mut players[0], "looked")?)?;
    players[1].send(&json!({"type": "enter", "room": sight["room"]["id"]}))?;
    until(&mut players[1], "started")?;
    if serde_json::from_str::<Value>(&until(&mut players[0], "started")?)?["room"]["seats"][0]["colour"] != "black" {
        players.reverse();
    }
    Ok(players)
}

/// The milliseconds from when each move was due until the opponent had it, so a stall counts against all it delays.
fn play(players: &mut [Client; 2], start: Instant) -> anyhow::Result<Vec<f64>> {
    let timed = |ply: u32| {
        let (due, mover) = (start + Duration::from_secs(ply.into()), ply as usize % 2);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        players[mover].send(&json!({"type": "put", "row": ply / 15, "column": ply % 15}))?;
        until(&mut players[1 - mover], "moved")?;
        let took = due.elapsed();
        until(&mut players[mover], "moved").map(|_| took.as_secs_f64() * 1e3)
    };
    (0..MOVES).map(timed).collect()
}

fn measure(tessera: &Path, name: &str, has_accounts: bool) -> anyhow::Result<()> {
    let server = Server::start(tessera, "online", &["--registrations", "100000"])?;
    // Registering takes long, and a socket that answers no pings meanwhile would be taken for dead.
    let hello = |number: usize| match has_accounts {
        true => Ok(json!({"token": server.register(&format!("player {number}"))?.token})),
        false => Ok(json!({"nickname": format!("guest {number}")})),
    };
    let hellos = (0..2 * GAMES).map(hello).collect::<anyhow::Result<Vec<_>>>()?;
    let player = |hello| server.connect("")?.into_socket("/gomoku/live", hello);
    let mut games = hellos
        .chunks(2)
        .map(|pair| seat([player(&pair[0])?, player(&pair[1])?]))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let start = Instant::now() + Duration::from_secs(1);
    let mut times = std::thread::scope(|scope| {
        let spread = games
            .iter_mut()
            .zip(0..)
            .map(|(game, index)| scope.spawn(move || play(game, start + Duration::from_secs(index) / GAMES as u32)));
        spread
            .collect::<Vec<_>>()
            .into_iter()
            .map(|game| game.join().ok().context("a player panicked")?)
            .collect::<anyhow::Result<Vec<_>>>()
    })?
    .concat();
    times.sort_by(f64::total_cmp);
    let [median, late, longest] = [500, 990, 1_000].map(|share| times[(times.len() - 1) * share / 1_000]);
    println!(
        "{GAMES} games of {name}, {} moves: median {median:.1} ms, 99th percentile {late:.1} ms (target 20), longest {longest:.1} ms",
        times.len()
    );
    server.peak_mib().inspect(|mib| println!("  The server's peak memory: {mib:.0} MiB (target 256)"));
    Ok(())
}

pub fn run(tessera: &Path) -> anyhow::Result<()> {
    measure(tessera, "guests", false)?;
    measure(tessera, "accounts, each move on disk before it is told", true)
}
