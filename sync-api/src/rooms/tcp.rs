//! The plain TCP port: lines of text for people, or lines of JSON if the first line is a JSON hello.

use std::sync::Arc;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tessera_engine::gomoku::online::{Event, Hello, MAX_MESSAGE_BYTES, Problem, Request};
use tessera_engine::json::to_json;
use tessera_engine::text::{Encoding, decode};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::{Wire, attend, read_json, text};
use crate::http::{App, accept};

/// People at `nc` answer no pings, so the system probes a quiet line.
const KEEPALIVE: Duration = Duration::from_secs(10);
/// The system's own buffer would take megabytes for a client that does not read.
const SEND_BUFFER_BYTES: usize = 64 << 10;

struct Lines {
    stream: BufReader<TcpStream>,
    line: Vec<u8>,
    /// The line has been refused as too long, and the rest of it is being dropped.
    is_skipping: bool,
    is_json: bool,
}

pub async fn serve(listener: TcpListener, app: Arc<App>) {
    let converse = |stream: TcpStream, place| {
        let app = app.clone();
        tokio::spawn(async move {
            let _ = SockRef::from(&stream)
                .set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE / 5));
            let _ = SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
            let stream = BufReader::with_capacity(1 << 10, stream);
            let mut lines = Lines { stream, line: Vec::new(), is_skipping: false, is_json: false };
            if lines.stream.write_all(text::GREETING.as_bytes()).await.is_ok() {
                attend(&app, &mut lines).await;
            }
            drop(place);
        });
    };
    tokio::select! {
        () = accept(listener, &app, converse) => {}
        () = app.stopped() => {}
    }
}

fn invalid(message: impl Into<String>) -> Event {
    Event::Error { code: Problem::Invalid, message: message.into() }
}

impl Lines {
    /// The next line that is not blank. A last one needs no line break.
    async fn next(&mut self) -> Option<Result<String, Event>> {
        loop {
            let bytes = self.stream.fill_buf().await.ok().filter(|bytes| !bytes.is_empty() || !self.line.is_empty())?;
            let end = bytes.iter().position(|&byte| byte == b'\n');
            let (length, is_whole) = (end.map_or(bytes.len(), |end| end + 1), end.is_some() || bytes.is_empty());
            self.line.extend(&bytes[..if self.is_skipping { 0 } else { length }]);
            self.stream.consume(length);
            self.is_skipping &= !is_whole;
            if self.line.len() > MAX_MESSAGE_BYTES {
                (self.line, self.is_skipping) = (Vec::new(), !is_whole);
                return Some(Err(invalid(format!("a line has at most {MAX_MESSAGE_BYTES} bytes"))));
            } else if is_whole {
                match decode(&std::mem::take(&mut self.line), Encoding::Utf8).undamaged().map(String::from) {
                    Ok(line) if line.trim().is_empty() => {}
                    line => return Some(line.map_err(|_| invalid("that line is not UTF-8 text"))),
                }
            }
        }
    }
}

impl Wire for Lines {
    const TAKES_TOKENS: bool = false;

    async fn hello(&mut self) -> Option<Result<Hello, Event>> {
        let line = self.next().await?;
        // A web page can make a browser send a request here, with commands in its body.
        if line.as_ref().is_ok_and(|line| line.contains(" HTTP/1.")) {
            return self.write(&invalid("this port is not HTTP")).await.and(None);
        }
        Some(line.and_then(|line| {
            let json = read_json(line.as_bytes());
            self.is_json |= json.is_ok();
            if self.is_json { json } else { Ok(text::hello(&line)) }
        }))
    }

    async fn request(&mut self) -> Option<Result<Request, Event>> {
        Some(self.next().await?.and_then(|line| {
            if self.is_json { read_json(line.as_bytes()) } else { text::command(&line).map_err(invalid) }
        }))
    }

    async fn write(&mut self, event: &Event) -> Option<()> {
        let text = match event {
            _ if self.is_json => to_json(event) + "\n",
            _ => text::transcript(event).into_iter().map(|line| line + "\n").collect(),
        };
        self.stream.write_all(text.as_bytes()).await.ok()
    }
}
