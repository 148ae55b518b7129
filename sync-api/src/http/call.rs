//! One API request, as a handler sees it.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use tessera_engine::text::excerpt;
use tessera_engine::text::{Encoding, decode};
use tokio::sync::OwnedSemaphorePermit;
use warp::http::{HeaderMap, header};

use super::App;
use super::error::Failure;
use super::upload::Upload;
use crate::auth::Token;
use crate::store::{Account, AccountId, SessionId};
use crate::system;

/// Room for two passwords of 256 characters, each escaped.
const MAX_FORM_BYTES: usize = 16 << 10;
/// A login's last use is written down at most this often.
const TOUCH_INTERVAL_MS: u64 = 600_000;

/// The connection that a request came over.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// The connection's place under `--max-connections`, which a WebSocket takes along.
    pub place: Arc<OwnedSemaphorePermit>,
}

pub struct Call {
    pub app: Arc<App>,
    pub peer: Peer,
    pub headers: HeaderMap,
    pub query: String,
    pub upload: Upload,
    pub upgrade: Option<hyper::upgrade::OnUpgrade>,
}

/// Someone whose token is good.
pub struct Caller {
    pub id: AccountId,
    pub session: SessionId,
    pub account: Account,
}

impl Call {
    pub fn header(&self, name: impl header::AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        let bad =
            |error: serde_urlencoded::de::Error| Failure::invalid(format!("query: {}", excerpt(&error.to_string())));
        serde_urlencoded::from_str(&self.query).map_err(bad)
    }

    /// A small JSON body. It may hold a password, so an error says where it is wrong and not what is there.
    pub async fn form<T: DeserializeOwned>(&mut self, fields: &str) -> Result<T, Failure> {
        let body = self.upload.read(&self.app, MAX_FORM_BYTES).await?;
        let text = decode(&body, Encoding::Utf8).undamaged().map_err(Failure::invalid)?;
        serde_json::from_str(&text).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            Failure::invalid(format!("expected a JSON object with {fields}; see line {line}, column {column}"))
        })
    }

    pub async fn caller(&mut self) -> Result<Caller, Failure> {
        let bearer = self.header(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let token = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token = token.and_then(Token::parse).ok_or_else(Failure::unauthorized)?;
        self.app.authenticate(token).await
    }

    /// Whom to throttle: the client's IPv4 address or IPv6 network.
    pub fn origin_address(&self) -> IpAddr {
        client_address(self.peer.address, &self.headers, self.app.options.proxies)
    }
}

impl App {
    pub(super) fn token_lifetime_ms(&self) -> u64 {
        self.options.token_lifetime.as_millis() as u64
    }

    pub async fn authenticate(&self, token: Token) -> Result<Caller, Failure> {
        let (id, session, now) = (token.account, token.session(), system::now());
        let found = self.store.read(move |tables| Ok(tables.session(id, session)?.zip(tables.account(id)?))).await?;
        let (login, account) = found.ok_or_else(Failure::unauthorized)?;
        if !login.is_alive(now, self.token_lifetime_ms()) {
            return Err(Failure::expired());
        }
        if now.abs_diff(login.last_used) > TOUCH_INTERVAL_MS.min(self.token_lifetime_ms() / 10) {
            // A full disk is no reason to refuse a read.
            let _ = self.store.write(move |tables| tables.touch_session(id, session, now)).await;
        }
        Ok(Caller { id, session, account })
    }
}

/// Each proxy appends the address it was reached from, so only the last `proxies` entries of
/// X-Forwarded-For can be believed. What comes before them is the client's own claim.
fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: usize) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev().map(|line| line.as_bytes());
    let mut hops = lines.flat_map(|line| line.rsplit(|&byte| byte == b',')).map(String::from_utf8_lossy);
    let forwarded = proxies.checked_sub(1).and_then(|before| hops.nth(before)).and_then(|hop| {
        hop.trim().parse().ok().or_else(|| hop.trim().parse::<SocketAddr>().ok().map(|socket| socket.ip()))
    });
    match forwarded.unwrap_or(peer).to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_proxies_own_entries_are_believed() {
        let mut headers = HeaderMap::new();
        headers.append("x-forwarded-for", "192.0.2.1, 2001:db8:1:2:3:4:5:6".parse().unwrap());
        headers.append("x-forwarded-for", "198.51.100.7:4711".parse().unwrap());
        let seen = [0, 1, 2, 4]
            .map(|proxies| client_address("::ffff:127.0.0.1".parse().unwrap(), &headers, proxies).to_string());
        assert_eq!(seen, ["127.0.0.1", "198.51.100.7", "2001:db8:1:2::", "127.0.0.1"]);
    }
}
