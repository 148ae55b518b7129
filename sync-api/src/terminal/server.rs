//! Connects and logs in to a server, at its TCP port or at its web address.

use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::rt::TokioIo;
use tessera_engine::account::{LoginRequest, Session};
use tessera_engine::gomoku::online::Problem;
use tessera_engine::json::to_json;
use tessera_engine::sync::wire::{ErrorReply, code};
use tessera_engine::text::{excerpt, safe_line};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use warp::http::{Method, Request, Uri, header};

use super::connection::{ANSWER_TIMEOUT, Connection, MAX_REPLY_BYTES, Stream, Transport};
use crate::rooms::text::GREETING;

pub struct RemoteServer {
    host: String,
    /// This is the host with its port.
    authority: String,
    protocol: Protocol,
}

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Tcp,
    Http,
    Https,
}

impl RemoteServer {
    pub fn parse(address: &str) -> anyhow::Result<Self> {
        let bad = || anyhow!("\"{}\" is neither HOST:PORT nor a web address", excerpt(address));
        let uri: Uri = address.trim().parse().map_err(|_| bad())?;
        let (protocol, default_port) = match uri.scheme_str() {
            None => (Protocol::Tcp, 8888),
            Some("http" | "ws") => (Protocol::Http, 80),
            Some("https" | "wss") => (Protocol::Https, 443),
            Some(_) => return Err(bad()),
        };
        let host = uri.host().ok_or_else(bad)?;
        Ok(Self {
            authority: format!("{host}:{}", uri.port_u16().unwrap_or(default_port)),
            host: host.trim_matches(['[', ']']).into(),
            protocol,
        })
    }

    pub fn is_web(&self) -> bool {
        self.protocol != Protocol::Tcp
    }

    async fn open(&self) -> anyhow::Result<Box<dyn Stream>> {
        let stream = TcpStream::connect(&self.authority).await?;
        stream.set_nodelay(true)?;
        if self.protocol != Protocol::Https {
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

    async fn with_timeout<T>(&self, what: &str, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
        let outcome = timeout(ANSWER_TIMEOUT, work).await.unwrap_or_else(|_| Err(anyhow!("there is no answer")));
        outcome.with_context(|| format!("cannot {what} {}", self.authority))
    }

    pub async fn connect(&self) -> anyhow::Result<Connection> {
        let connect = async {
            let stream = self.open().await?;
            if self.is_web() {
                let address = format!("ws://{}/api/v1/gomoku/live", self.authority);
                let (socket, _) = tokio_tungstenite::client_async(address, stream).await?;
                return Ok(Transport::WebSocket(Box::new(socket)));
            }
            let mut stream = BufReader::new(stream);
            let mut greeting = Vec::new();
            (&mut stream).take(1 << 10).read_until(b'\n', &mut greeting).await?;
            ensure!(!greeting.starts_with(b"error:"), Problem::Crowded);
            ensure!(greeting.starts_with(&GREETING.as_bytes()[..7]), "that is not Tessera's Gomoku port");
            Ok(Transport::Tcp { stream, partial_line: Vec::new() })
        };
        Ok(Connection::new(self.with_timeout("connect to", connect).await?))
    }

    /// Calls the API's session route. Returns `None` if the server says that there is no such user.
    async fn call_session(&self, method: Method, token: &str, body: String) -> anyhow::Result<Option<Bytes>> {
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(self.open().await?)).await?;
        tokio::spawn(connection);
        let request = Request::builder().method(method).uri("/api/v1/session").header(header::HOST, &self.authority);
        let request =
            request.header(header::AUTHORIZATION, format!("Bearer {token}")).body(Full::new(Bytes::from(body)))?;
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
        match serde_json::from_slice::<ErrorReply>(&body) {
            _ if head.status.is_success() => Ok(Some(body)),
            Ok(reply) if reply.error.code == code::UNKNOWN_USER => Ok(None),
            Ok(reply) => Err(anyhow!(safe_line(&excerpt(&reply.error.message)))),
            Err(_) => Err(anyhow!("it answers {}", head.status)),
        }
    }

    /// Returns `None` if there is no such user and `register` is false.
    pub async fn log_in(&self, username: &str, password: &str, register: bool) -> anyhow::Result<Option<Session>> {
        let request = LoginRequest {
            username: username.into(),
            password: password.into(),
            account: None,
            register: Some(register),
            device: Some("tessera play".into()),
        };
        let log_in = async {
            let Some(body) = self.call_session(Method::POST, "", to_json(&request)).await? else { return Ok(None) };
            Ok(Some(serde_json::from_slice(&body)?))
        };
        self.with_timeout("log in at", log_in).await
    }

    /// If this fails, the login stays in the account's list of devices until it expires.
    pub async fn log_out(&self, token: &str) {
        let _ = timeout(ANSWER_TIMEOUT / 5, self.call_session(Method::DELETE, token, String::new())).await;
    }
}
