//! Measures whether a move and a player's lists cost more when the server has more games by correspondence.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::api_client::ApiClient;
use crate::in_parallel;
use crate::server::Server;

const GAMES_OF_A_PAIR: usize = 250;
/// One player may have ten challenges waiting for another.
const BATCH: usize = 10;
const MEASURED_GAMES: usize = 20;
const THREADS: usize = 4;

/// Registers two friends, and starts games between them at 14 days a move. The first is Black in all of them.
fn start_games(server: &Server, pair: usize, count: usize) -> anyhow::Result<([ApiClient; 2], Vec<String>)> {
    let names = [format!("black{pair}"), format!("white{pair}")];
    let players = [ApiClient::register(server, &names[0])?, ApiClient::register(server, &names[1])?];
    for (player, other) in players.iter().zip(names.iter().rev()) {
        player.post("/friends", &json!({ "username": other }).to_string())?;
    }
    // The ids are in no particular order, like those that devices choose.
    let id = |game: usize| {
        format!("{:016x}", ((pair * GAMES_OF_A_PAIR + game + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    };
    let ids: Vec<String> = (0..count).map(id).collect();
    let challenge = json!({ "challenge": { "username": names[1], "game": "gomoku", "terms": { "colour": "black", "days_per_move": 14 } } });
    for batch in ids.chunks(BATCH) {
        let acts = [
            Vec::from_iter(batch.iter().map(|id| json!({ "id": id, "action": challenge }))),
            Vec::from_iter(batch.iter().map(|id| json!({ "id": id, "action": { "accept": { "challenge": id } } }))),
        ];
        for (player, acts) in players.iter().zip(acts) {
            let reply = player.post("/mailbox", &json!({ "acts": acts }).to_string())?;
            ensure!(!reply.contains("refusal"), "an act was refused");
        }
    }
    Ok((players, ids))
}

fn timed(times: &mut Vec<Duration>, work: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<String> {
    let started = Instant::now();
    let answer = work()?;
    times.push(started.elapsed());
    Ok(answer)
}

/// A server with some open games, and the two players whose requests are timed.
struct Subject {
    server: Server,
    open_games: usize,
    players: [ApiClient; 2],
    games: Vec<String>,
    /// These are the times of a move, of a list, and of a device's look at a mailbox that has not changed.
    times: [Vec<Duration>; 3],
}

impl Subject {
    fn new(open_games: usize) -> anyhow::Result<Self> {
        let server = Server::start(&["--registrations", "10000"])?;
        in_parallel(0..THREADS, |thread| {
            let mut pairs = (1..=open_games / GAMES_OF_A_PAIR).filter(|pair| pair % THREADS == thread);
            pairs.try_for_each(|pair| start_games(&server, pair, GAMES_OF_A_PAIR).map(drop))
        })?;
        let (players, games) = start_games(&server, 0, MEASURED_GAMES)?;
        Ok(Self { server, open_games, players, games, times: Default::default() })
    }

    fn play(&mut self, game: usize, ply: usize) -> anyhow::Result<()> {
        let (player, [moves, lists, looks]) = (&self.players[ply % 2], &mut self.times);
        let point = json!({ "ply": ply, "row": 2 * (ply / 10), "col": ply % 10 }).to_string();
        timed(moves, || player.post(&format!("/games/{}/moves", self.games[game]), &point))?;
        timed(lists, || player.get("/games"))?;
        let mailbox: Value = serde_json::from_str(&player.post("/mailbox", "{}")?)?;
        let items = mailbox["items"].as_array().context("the mailbox has no items")?;
        let held: Value =
            items.iter().filter_map(|item| Some((item["id"].as_str()?, item["version"].clone()))).collect();
        let request = json!({ "held": held }).to_string();
        timed(looks, || player.post("/mailbox", &request)).map(drop)
    }
}

pub fn run() -> anyhow::Result<()> {
    let mut subjects = [Subject::new(1_000)?, Subject::new(100_000)?];
    for ply in 0..30 {
        for game in 0..MEASURED_GAMES {
            subjects.iter_mut().try_for_each(|subject| subject.play(game, ply))?;
        }
    }
    for Subject { server, open_games, times, .. } in subjects {
        let [a_move, list, look] = times.map(|mut times| {
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1e3
        });
        println!(
            "{open_games} open games: a move {a_move:.2} ms, a list of {MEASURED_GAMES} games {list:.2} ms, a look at the \
             mailbox {look:.2} ms; file {} MiB, peak memory {}",
            server.file_mib()?,
            server.peak_memory()
        );
    }
    Ok(())
}
