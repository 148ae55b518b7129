//! A device that calls the HTTP API. It shares the processor with the server, so it does as little work as it can.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use ureq::Agent;

use crate::server::Server;

pub const PASSWORD: &str = "a benchmark";
const BUFFER_BYTES: usize = 16 << 10;
/// This only keeps a benchmark from hanging on a server that has stopped answering.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct ApiClient {
    /// Each client has an agent of its own, and so keeps one connection of its own.
    agent: Agent,
    api_url: String,
    pub token: String,
    last_seq: u64,
}

impl ApiClient {
    pub fn anonymous(server: &Server) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .no_delay(true)
            .input_buffer_size(BUFFER_BYTES)
            .output_buffer_size(BUFFER_BYTES)
            .max_idle_age(Duration::from_secs(3_600))
            .timeout_recv_response(Some(TIMEOUT))
            .build();
        let api_url = format!("http://{}/api/v1", server.address);
        Self { agent: config.new_agent(), api_url, token: String::new(), last_seq: 0 }
    }

    pub fn register(server: &Server, username: &str) -> anyhow::Result<Self> {
        let mut client = Self::anonymous(server);
        let login = json!({ "username": username, "password": PASSWORD }).to_string();
        let session: Value = serde_json::from_str(&client.post("/session", &login)?)?;
        client.token = session["token"].as_str().context("the login gave no token")?.into();
        Ok(client)
    }

    pub fn get(&self, path: &str) -> anyhow::Result<String> {
        let request = self.agent.get(format!("{}{path}", self.api_url));
        let response = request.header("authorization", format!("Bearer {}", self.token)).call()?;
        Ok(response.into_body().read_to_string()?)
    }

    pub fn post(&self, path: &str, body: &str) -> anyhow::Result<String> {
        let request = self.agent.post(format!("{}{path}", self.api_url));
        let response = request.header("authorization", format!("Bearer {}", self.token)).send(body)?;
        Ok(response.into_body().read_to_string()?)
    }

    /// Pushes new Life boards with bodies of about 400 bytes, and returns the server's answer. The boards are public,
    /// so that the server also has to list them.
    pub fn push_boards(&mut self, count: u64) -> anyhow::Result<String> {
        let settled = self.last_seq;
        self.last_seq += count;
        let body = format!(r#"{{"v":1,"rle":"{}!"}}"#, "2bo3b2o$".repeat(48));
        let change = |seq: u64| {
            // The names are in no particular order, like those that people choose.
            let name = seq.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            format!(
                r#"{{"seq":{seq},"op":"upsert","kind":"life","name":"{name:x}","visibility":"public","body":{body}}}"#
            )
        };
        let changes = (settled + 1..=self.last_seq).map(change).collect::<Vec<_>>().join(",");
        let push = format!(r#"{{"client":"bench","settled":{settled},"changes":[{changes}]}}"#);
        let answer = self.post("/sync/push", &push)?;
        ensure!(answer.matches(r#""applied""#).count() as u64 == count, "not every change was applied");
        Ok(answer)
    }
}
