//! Clients that take as much of a server as they can. They all run on one thread, because real ones would not use the
//! server's processor at all. Each returns a line that says how it fared.

use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{Instant, interval, sleep, sleep_until, timeout_at};

use crate::api_client::PASSWORD;
use crate::raw_request::{RawRequest, connect};

const DOWNLOADS: usize = 100;
pub const STALLED_READERS: usize = 6;
const STALLED_UPLOADS: usize = 6;
const STEADY_BYTES_PER_SECOND: usize = 20_000;
pub const COMPOSERS: usize = 2;
const PUSHES: usize = 8;
const SONG_NOTES: usize = 190_000;
const LOGINS: usize = 30;
const GUESTS: usize = 4_500;
/// Together with the guests, these are more than `--max-connections`.
const IDLE_CONNECTIONS: usize = 6_000;

pub struct GreedyAccounts {
    /// These are the tokens of accounts that have a large record.
    pub readers: Vec<String>,
    /// These are the tokens of the accounts that push songs.
    pub composers: Vec<String>,
    pub public_record: &'static str,
    pub username: &'static str,
}

struct Clients<'a> {
    address: &'a str,
    text_address: &'a str,
    accounts: &'a GreedyAccounts,
    end: Instant,
}

pub fn run(
    address: &str,
    text_address: &str,
    accounts: &GreedyAccounts,
    time: Duration,
) -> anyhow::Result<[String; 7]> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let clients = Clients { address, text_address, accounts, end: Instant::now() + time };
        let reports = tokio::try_join!(
            clients.download_in_parallel(),
            clients.stall_downloads(),
            clients.download_steadily(),
            clients.stall_uploads(),
            clients.push_songs(),
            clients.log_in_at_once(),
            clients.crowd_the_text_port(),
        );
        Ok(reports?.into())
    })
}

fn describe(statuses: &[u16]) -> String {
    let succeeded = statuses.iter().filter(|&&status| status == 200).count();
    format!("{succeeded} succeeded and {} were refused", statuses.len() - succeeded)
}

impl Clients<'_> {
    /// Sends one request after another until the end, and returns the statuses of those that were answered in full.
    async fn repeat(&self, mut request: impl AsyncFnMut() -> anyhow::Result<RawRequest>) -> anyhow::Result<Vec<u16>> {
        let mut statuses = Vec::new();
        while let Ok(status) = timeout_at(self.end, async { request().await?.finish().await }).await {
            statuses.push(status?);
        }
        Ok(statuses)
    }

    async fn download_in_parallel(&self) -> anyhow::Result<String> {
        let download = |_| self.repeat(async || RawRequest::get(self.address, self.accounts.public_record, "").await);
        let statuses = try_join_all((0..DOWNLOADS).map(download)).await?.concat();
        Ok(format!("{DOWNLOADS} anonymous downloads of 8 MiB at a time: {}", describe(&statuses)))
    }

    async fn stall_downloads(&self) -> anyhow::Result<String> {
        let pulls = self.accounts.readers.iter().map(|token| RawRequest::get(self.address, "/sync/pull", token));
        let stalled = try_join_all(pulls).await?;
        sleep_until(self.end).await;
        Ok(format!("{} accounts pull 8 MiB each and read none of it", stalled.len()))
    }

    async fn download_steadily(&self) -> anyhow::Result<String> {
        let mut download = RawRequest::get(self.address, "/sync/pull", &self.accounts.readers[0]).await?;
        download.read_head().await?;
        let mut ticks = interval(Duration::from_millis(100));
        while ticks.tick().await < self.end {
            download.read_body(STEADY_BYTES_PER_SECOND / 10).await?;
        }
        // The buffers on the way would hide for minutes that the server has hung up, so the rest is read at full speed.
        ensure!(download.finish().await.context("the steady download was cut off")? == 200, "it was refused");
        Ok(format!("A download at {} kB/s: it was not cut off", STEADY_BYTES_PER_SECOND / 1_000))
    }

    async fn stall_uploads(&self) -> anyhow::Result<String> {
        let most = vec![b' '; 15 << 20];
        let token = &self.accounts.readers[1];
        let upload = |_| RawRequest::post_part(self.address, "/sync/push", token, &most, 16 << 20);
        let stalled = try_join_all((0..STALLED_UPLOADS).map(upload)).await?;
        sleep_until(self.end).await;
        Ok(format!("{} pushes of 16 MiB stop short of their end", stalled.len()))
    }

    async fn push_songs(&self) -> anyhow::Result<String> {
        let body = json!({ "v": 1, "text": format!("1=C 4/4 tempo=200\n{}", "1 3 5 3 ".repeat(SONG_NOTES / 4)) });
        let body = body.to_string();
        let push_all = async |index: usize| {
            let token = &self.accounts.composers[index % COMPOSERS];
            let songs = [1, 8][index / COMPOSERS % 2];
            let mut last_seq = 0;
            let push = async || {
                let changes = (last_seq + 1..=last_seq + songs).map(|seq| {
                    // Each song has a text of its own, because the server would read a repeated one only once.
                    let body = body.replacen("1=C", &format!("title: {index} {seq}\\n1=C"), 1);
                    let fields = r#""op":"upsert","kind":"piano-song","visibility":"public""#;
                    format!(r#"{{"seq":{seq},"name":"{index} {seq}",{fields},"body":{body}}}"#)
                });
                let push = format!(r#"{{"client":"{index}","changes":[{}]}}"#, Vec::from_iter(changes).join(","));
                last_seq += songs;
                RawRequest::post(self.address, "/sync/push", token, push.as_bytes()).await
            };
            self.repeat(push).await
        };
        let statuses = try_join_all((0..PUSHES).map(push_all)).await?.concat();
        Ok(format!("{PUSHES} pushes at a time of 1 or 8 songs of {SONG_NOTES} notes: {}", describe(&statuses)))
    }

    async fn log_in_at_once(&self) -> anyhow::Result<String> {
        let login = json!({ "username": self.accounts.username, "password": PASSWORD }).to_string();
        let log_in = async |_| RawRequest::post(self.address, "/session", "", login.as_bytes()).await?.finish().await;
        // The other clients are in full swing by then.
        sleep(Duration::from_secs(5)).await;
        let statuses = try_join_all((0..LOGINS).map(log_in)).await?;
        Ok(format!("{LOGINS} correct logins to one account at once: {}", describe(&statuses)))
    }

    /// Connects to the text port. Returns `None` if the server does not ask for a nickname.
    async fn knock(&self) -> anyhow::Result<Option<BufReader<TcpStream>>> {
        let mut stream = BufReader::with_capacity(256, connect(self.text_address).await?);
        let mut greeting = String::new();
        let is_greeted = stream.read_line(&mut greeting).await.is_ok() && greeting.contains("nickname");
        Ok(is_greeted.then_some(stream))
    }

    /// Enters as a guest. Returns `None` if the server gives no welcome.
    async fn enter(&self) -> anyhow::Result<Option<BufReader<TcpStream>>> {
        let Some(mut stream) = self.knock().await? else { return Ok(None) };
        stream.write_all(b"twin\n").await?;
        let mut welcome = String::new();
        stream.read_line(&mut welcome).await?;
        Ok(welcome.starts_with("welcome").then_some(stream))
    }

    async fn crowd_the_text_port(&self) -> anyhow::Result<String> {
        const AT_ONCE: usize = 100;
        let started = Instant::now();
        let (mut guests, mut idle) = (Vec::new(), Vec::new());
        let crowd = async {
            for _ in 0..GUESTS / AT_ONCE {
                guests.extend(try_join_all((0..AT_ONCE).map(|_| self.enter())).await?.into_iter().flatten());
            }
            for _ in 0..IDLE_CONNECTIONS / AT_ONCE {
                idle.extend(try_join_all((0..AT_ONCE).map(|_| self.knock())).await?.into_iter().flatten());
            }
            anyhow::Ok(())
        };
        timeout_at(self.end, crowd).await.context("the text port stopped answering")??;
        let seconds = started.elapsed().as_secs_f64();
        sleep_until(self.end).await;
        Ok(format!(
            "{GUESTS} guests with one nickname and {IDLE_CONNECTIONS} silent connections on the text port: {} and {} \
             were let in, within {seconds:.1} s",
            guests.len(),
            idle.len()
        ))
    }
}
