//! The way to a server: JSON lines on its TCP port, or HTTP and a WebSocket at its web address.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use tessera_engine::account::{LoginRequest, Session};
use tessera_engine::gomoku::online::{Event, PULSE_MS};
use tessera_engine::json::to_json;
use tessera_engine::sync::wire::{ErrorReply, code};
use tessera_engine::text::excerpt;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use warp::http::{Method, Request, Uri, header};

use crate::rooms::text::GREETING;

const PATIENCE: Duration = Duration::from_secs(15);
const SILENCE: Duration = Duration::from_millis(3 * PULSE_MS as u64);
const MAX_EVENT_BYTES: usize = 1 << 20;

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub struct Server {
    host: String,
    /// The host and the port.
    authority: String,
    /// For a web address, whether it is HTTPS.
    is_secure: Option<bool>,
}

enum Carrier {
    /// With the line so far.
    Tcp(BufReader<Box<dyn Stream>>, Vec<u8>),
    Web(Box<WebSocketStream<Box<dyn Stream>>>),
}

pub struct Line {
    carrier: Carrier,
    /// When silence means that the line is dead. Pulses begin with the welcome; before it, only an answer is awaited.
    deadline: Option<Instant>,
    is_welcome: bool,
}

impl Server {
    pub fn at(address: &str) -> anyhow::Result<Self> {
        let bad = || anyhow!("\"{}\" is neither HOST:PORT nor a web address", excerpt(address));
        let uri: Uri = address.trim().parse().map_err(|_| bad())?;
        let (is_secure, usual_port) = match uri.scheme_str() {
            None => (None, 8888),
            Some("http" | "ws") => (Some(false), 80),
            Some("https" | "wss") => (Some(true), 443),
            Some(_) => return Err(bad()),
        };
        let host = uri.host().ok_or_else(bad)?;
        Ok(Self {
            authority: format!("{host}:{}", uri.port_u16().unwrap_or(usual_port)),
            host: host.trim_matches(['[', ']']).into(),
            is_secure,
        })
    }

    pub fn is_web(&self) -> bool {
        self.is_secure.is_some()
    }

    async fn open(&self) -> anyhow::Result<Box<dyn Stream>> {
        let stream = TcpStream::connect(&self.authority).await?;
        stream.set_nodelay(true)?;
        if self.is_secure != Some(true) {
            return Ok(Box::new(stream));
        }
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[allow(deprecated, reason = "the server uses ring too")]
        let config = ClientConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()?;
        let connector = TlsConnector::from(Arc::new(config.with_root_certificates(roots).with_no_client_auth()));
        Ok(Box::new(connector.connect(self.host.clone().try_into()?, stream).await?))
    }

    async fn patiently<T>(&self, what: &str, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
        let outcome = timeout(PATIENCE, work).await.unwrap_or_else(|_| Err(anyhow!("there is no answer")));
        outcome.with_context(|| format!("cannot {what} {}", self.authority))
    }

    pub async fn connect(&self) -> anyhow::Result<Line> {
        let connect = async {
            let stream = self.open().await?;
            if self.is_web() {
                let address = format!("ws://{}/api/v1/gomoku/live", self.authority);
                return Ok(Carrier::Web(Box::new(tokio_tungstenite::client_async(address, stream).await?.0)));
            }
            let (mut stream, mut greeting) = (BufReader::new(stream), Vec::new());
            (&mut stream).take(1 << 10).read_until(b'\n', &mut greeting).await?;
            ensure!(greeting.starts_with(&GREETING.as_bytes()[..7]), "that is not Tessera's Gomoku port");
            Ok(Carrier::Tcp(stream, Vec::new()))
        };
        Ok(Line { carrier: self.patiently("connect to", connect).await?, deadline: None, is_welcome: false })
    }

    /// `None` if the server says that there is no such user.
    async fn call_session(&self, method: Method, token: &str, body: String) -> anyhow::Result<Option<Bytes>> {
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(self.open().await?)).await?;
        tokio::spawn(connection);
        let request = Request::builder().method(method).uri("/api/v1/session").header(header::HOST, &self.authority);
        let request =
            request.header(header::AUTHORIZATION, format!("Bearer {token}")).body(Full::new(Bytes::from(body)))?;
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = Limited::new(body, MAX_EVENT_BYTES).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
        match serde_json::from_slice::<ErrorReply>(&body) {
            _ if head.status.is_success() => Ok(Some(body)),
            Ok(reply) if reply.error.code == code::UNKNOWN_USER => Ok(None),
            Ok(reply) => Err(anyhow!(excerpt(&reply.error.message))),
            Err(_) => Err(anyhow!("it answers {}", head.status)),
        }
    }

    /// `None` if there is no such user, and none was to be registered.
    pub async fn log_in(&self, username: &str, password: &str, register: bool) -> anyhow::Result<Option<Session>> {
        let (username, password, device) = (username.into(), password.into(), Some("tessera play".into()));
        let request = to_json(&LoginRequest { username, password, account: None, register: Some(register), device });
        self.patiently("log in at", async {
            Ok(self
                .call_session(Method::POST, "", request)
                .await?
                .map(|body| serde_json::from_slice(&body))
                .transpose()?)
        })
        .await
    }

    /// If this fails, the login stays in the account's list of devices until it expires.
    pub async fn log_out(&self, token: &str) {
        let _ = timeout(PATIENCE / 5, self.call_session(Method::DELETE, token, String::new())).await;
    }
}

impl Carrier {
    async fn next(&mut self) -> Option<Vec<u8>> {
        match self {
            Self::Tcp(stream, line) => {
                stream.take(MAX_EVENT_BYTES.saturating_sub(line.len()) as u64).read_until(b'\n', line).await.ok()?;
                Some(std::mem::take(line)).filter(|line| line.ends_with(b"\n"))
            }
            Self::Web(socket) => Some(socket.next().await?.ok()?.into_data().into()),
        }
    }
}

impl Line {
    pub fn expect_more(&mut self) {
        self.deadline.get_or_insert(Instant::now() + PATIENCE);
    }

    /// A failure shows at the next read.
    pub async fn send(&mut self, message: &impl Serialize) {
        self.expect_more();
        match &mut self.carrier {
            Carrier::Tcp(stream, _) => drop(stream.write_all((to_json(message) + "\n").as_bytes()).await),
            Carrier::Web(socket) => drop(socket.send(Message::text(to_json(message))).await),
        }
    }

    /// `None` once the line is closed or dead. Nothing is lost if the wait is cancelled.
    pub async fn next(&mut self) -> Option<Event> {
        let bytes = match self.deadline {
            Some(deadline) => timeout_at(deadline, self.carrier.next()).await.ok()??,
            None => self.carrier.next().await?,
        };
        let event = serde_json::from_slice(&bytes).unwrap_or(Event::Unknown);
        self.is_welcome |= matches!(event, Event::Welcome { .. });
        self.deadline = self.is_welcome.then(|| Instant::now() + SILENCE);
        Some(event)
    }
}
