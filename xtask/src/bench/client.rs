//! A server on loopback, and the least possible HTTP client: it shares the cores with the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::process::{command, target};

pub struct Server {
    process: Child,
    address: String,
    data: PathBuf,
}

impl Server {
    /// The data is under `target`, since a temporary folder may be in memory, where flushing is free.
    pub fn start(tessera: &Path, name: &str, flags: &[&str]) -> anyhow::Result<Self> {
        let data = target().join("bench-data").join(name);
        let _ = std::fs::remove_dir_all(&data);
        let mut serve = command(tessera);
        serve
            .args(["serve", "--listen", "127.0.0.1:0", "--gomoku-listen", "off", "--log", "warn", "--data"])
            .arg(&data)
            .args(flags);
        let mut process = serve.stdout(Stdio::piped()).spawn()?;
        let line = BufReader::new(process.stdout.take().context("no output")?)
            .lines()
            .next()
            .context("the server stopped")??;
        Ok(Self { process, address: line.rsplit('/').next().unwrap_or_default().into(), data })
    }

    pub fn connect(&self, token: &str) -> anyhow::Result<Client> {
        let stream = TcpStream::connect(&self.address)?;
        stream.set_nodelay(true)?;
        Ok(Client { stream: BufReader::new(stream), token: token.into(), seq: 0 })
    }

    pub fn register(&self, username: &str) -> anyhow::Result<Client> {
        let login = json!({ "username": username, "password": "a benchmark" }).to_string();
        let session = self.connect("")?.json("POST", "/session", &login)?;
        self.connect(session["token"].as_str().context("no token")?)
    }

    /// The most memory the process has ever had resident, where Linux's `/proc` can tell.
    pub fn peak_mib(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
        Some(kib.parse::<f64>().ok()? / 1024.0)
    }

    pub fn file_mib(&self) -> u64 {
        self.data.join("tessera.redb").metadata().map_or(0, |file| file.len() >> 20)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        let _ = std::fs::remove_dir_all(&self.data);
    }
}

pub struct Client {
    stream: BufReader<TcpStream>,
    pub token: String,
    seq: u64,
}

impl Client {
    /// Reads the head of an answer, and returns the length of its body.
    fn read_head(&mut self, status: &str) -> anyhow::Result<usize> {
        let mut lines = self.stream.by_ref().lines();
        let first = lines.next().context("the server hung up")??;
        ensure!(first.contains(status), "the server answered {first}");
        let headers = lines.map_while(Result::ok).take_while(|line| !line.is_empty());
        Ok(headers.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last().unwrap_or(0))
    }

    pub fn call(&mut self, method: &str, path: &str, body: &str) -> anyhow::Result<String> {
        let (token, length) = (&self.token, body.len());
        let request = format!(
            "{method} /api/v1{path} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {token}\r\ncontent-length: {length}\r\n\r\n{body}"
        );
        self.stream.get_mut().write_all(request.as_bytes())?;
        let mut answer = vec![0; self.read_head(" 200 ")?];
        self.stream.read_exact(&mut answer)?;
        Ok(String::from_utf8(answer)?)
    }

    pub fn json(&mut self, method: &str, path: &str, body: &str) -> anyhow::Result<Value> {
        Ok(serde_json::from_str(&self.call(method, path, body)?)?)
    }

    /// Pushes new public boards with bodies of about 400 bytes, and returns the answer.
    pub fn push(&mut self, count: u64) -> anyhow::Result<String> {
        let (settled, rle) = (self.seq, "2bo3b2o$".repeat(48));
        self.seq += count;
        let change = |seq: u64| {
            // Names in no particular order, as people choose them.
            let name = seq.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            format!(r#"{{"seq":{seq},"op":"upsert","kind":"life","name":"{name:x}","body":{{"v":1,"rle":"{rle}!"}}}}"#)
        };
        let changes = (settled + 1..=self.seq).map(change).collect::<Vec<_>>().join(",");
        let answer = self.call(
            "POST",
            "/sync/push",
            &format!(r#"{{"client":"bench","settled":{settled},"changes":[{changes}]}}"#),
        )?;
        ensure!(answer.matches(r#""applied""#).count() as u64 == count, "not every change was applied");
        Ok(answer)
    }

    /// Turns the connection into a WebSocket, says hello, and waits for the first message.
    pub fn into_socket(mut self, path: &str, hello: &Value) -> anyhow::Result<Self> {
        let upgrade = "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\nsec-websocket-key: dGVzc2VyYSBiZW5jaCBrZXk=";
        self.stream
            .get_mut()
            .write_all(format!("GET /api/v1{path} HTTP/1.1\r\nhost: a\r\n{upgrade}\r\n\r\n").as_bytes())?;
        self.read_head(" 101 ")?;
        self.send(hello)?;
        self.receive().context("the socket was refused").map(|_| self)
    }

    /// As an open device has.
    pub fn listen(self) -> anyhow::Result<Self> {
        let hello = json!({ "token": self.token });
        self.into_socket("/sync/live", &hello)
    }

    /// One short text frame, masked with zeros.
    pub fn send(&mut self, message: &Value) -> anyhow::Result<()> {
        let text = message.to_string();
        Ok(self
            .stream
            .get_mut()
            .write_all(&[&[0x81, 0x80 | text.len() as u8, 0, 0, 0, 0], text.as_bytes()].concat())?)
    }

    /// The next text frame of under 64 KiB. Pings are skipped.
    pub fn receive(&mut self) -> anyhow::Result<String> {
        let (mut head, mut length) = ([0; 2], [0; 2]);
        self.stream.read_exact(&mut head)?;
        if head[1] == 126 {
            self.stream.read_exact(&mut length)?
        } else {
            length[1] = head[1]
        }
        let mut text = vec![0; u16::from_be_bytes(length).into()];
        self.stream.read_exact(&mut text)?;
        if head[0] == 0x81 { Ok(String::from_utf8(text)?) } else { self.receive() }
    }
}
