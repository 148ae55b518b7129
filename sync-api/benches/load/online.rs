//! Measures how long a Gomoku move takes to reach the opponent while many games are going on. Each move is on disk
//! before it is told.

use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::api_client::ApiClient;
use crate::in_parallel;
use crate::server::Server;
use crate::socket_client::SocketClient;

const GAMES: u32 = 1_000;
/// A game has one move a second. Its moves fill the top two rows in a pattern that has no five.
const MOVES_PER_GAME: u32 = 30;

/// Reads up to the room event with this cause, and returns it. Events are searched and not parsed, to leave the
/// processor to the server.
fn wait_for(player: &mut SocketClient, cause: &str) -> anyhow::Result<Utf8Bytes> {
    let wanted = format!(r#""cause":{{"type":"{cause}""#);
    loop {
        let event = player.receive()?;
        ensure!(!event.starts_with(r#"{"type":"error""#), "the server says {event}");
        if event.contains(&wanted) {
            return Ok(event);
        }
    }
}

/// Connects two players and seats them in a new room with a clock. Returns them as Black and White.
fn start_game(server: &Server, hellos: &[Value]) -> anyhow::Result<[SocketClient; 2]> {
    let mut host = SocketClient::open(server, "/gomoku/live", &hellos[0])?;
    let mut visitor = SocketClient::open(server, "/gomoku/live", &hellos[1])?;
    host.send(&json!({"type": "create", "clock": {"base_s": 600, "increment_s": 5}}))?;
    let created: Value = serde_json::from_str(&wait_for(&mut host, "looked")?)?;
    visitor.send(&json!({"type": "enter", "room": created["room"]["id"]}))?;
    wait_for(&mut visitor, "started")?;
    let started: Value = serde_json::from_str(&wait_for(&mut host, "started")?)?;
    let is_host_black = started["room"]["seats"][0]["colour"] == "black";
    Ok(if is_host_black { [host, visitor] } else { [visitor, host] })
}

/// Returns the milliseconds from when each move was due until the opponent had it. Timing from the due moment makes a
/// stall count against every move that it delays.
fn play(players: &mut [SocketClient; 2], start: Instant) -> anyhow::Result<Vec<f64>> {
    let mut times = Vec::new();
    for ply in 0..MOVES_PER_GAME {
        let due = start + Duration::from_secs(ply.into());
        let mover = ply as usize % 2;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        players[mover].send(&json!({"type": "put", "row": ply / 15, "column": ply % 15}))?;
        wait_for(&mut players[1 - mover], "moved")?;
        times.push(due.elapsed().as_secs_f64() * 1e3);
        wait_for(&mut players[mover], "moved")?;
    }
    Ok(times)
}

fn measure(description: &str, make_hello: impl Fn(&Server, u32) -> anyhow::Result<Value>) -> anyhow::Result<()> {
    let server = Server::start(&["--registrations", "100000"])?;
    // Everyone registers before anyone connects. Registering takes long, and a socket that answered no pings meanwhile
    // would be taken for dead.
    let hellos: Vec<Value> = (0..2 * GAMES).map(|number| make_hello(&server, number)).collect::<Result<_, _>>()?;
    let mut games: Vec<_> = hellos.chunks(2).map(|pair| start_game(&server, pair)).collect::<Result<_, _>>()?;

    // The games' moves are spread evenly over each second.
    let first_start = Instant::now() + Duration::from_secs(1);
    let starts = (0..GAMES).map(|index| first_start + Duration::from_secs(1) * index / GAMES);
    let mut times = in_parallel(games.iter_mut().zip(starts), |(players, start)| play(players, start))?.concat();
    times.sort_by(f64::total_cmp);
    let [median, percentile_99, longest] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{GAMES} games of {description}, {} moves: median {median:.1} ms, 99th percentile {percentile_99:.1} ms \
         (target 20), longest {longest:.1} ms",
        times.len()
    );
    println!("  The server's peak memory: {}", server.peak_memory());
    Ok(())
}

pub fn run() -> anyhow::Result<()> {
    measure("guests", |_, number| Ok(json!({ "nickname": format!("guest {number}") })))?;
    measure("accounts", |server, number| {
        Ok(json!({ "token": ApiClient::register(server, &format!("player {number}"))?.token }))
    })
}
