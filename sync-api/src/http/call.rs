//! One API request, as a handler sees it.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use tessera_engine::text::{Encoding, decode, excerpt};
use warp::http::{HeaderMap, header};

use super::HttpState;
use super::error::ApiError;
use super::request_body::RequestBody;
use crate::auth::{Caller, Token};
use crate::connections::{Peer, counted_address};
use crate::fairness::Party;
use crate::state::ServerState;

/// This is enough for two passwords of 256 characters, with every character escaped.
const MAX_SMALL_BODY_BYTES: usize = 16 << 10;

pub struct ApiCall {
    pub server: Arc<ServerState>,
    pub http: Arc<HttpState>,
    pub peer: Peer,
    pub headers: HeaderMap,
    /// This stands in the place of `{id}` in the route's path.
    pub id: String,
    pub query: String,
    pub body: RequestBody,
    pub upgrade: Option<hyper::upgrade::OnUpgrade>,
}

impl ApiCall {
    pub fn header(&self, name: impl header::AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        let bad =
            |error: serde_urlencoded::de::Error| ApiError::invalid(format!("query: {}", excerpt(&error.to_string())));
        serde_urlencoded::from_str(&self.query).map_err(bad)
    }

    /// Reads a small JSON body. It may hold a password, so an error gives the position of a mistake and never quotes
    /// the body. `fields` names the expected fields for that error.
    pub async fn json_body<T: DeserializeOwned>(&mut self, fields: &str) -> Result<T, ApiError> {
        parse_json(&self.body.read(&self.http, MAX_SMALL_BODY_BYTES).await?.contents()?, fields)
    }

    /// Checks the request's bearer token.
    pub async fn caller(&mut self) -> Result<Caller, ApiError> {
        let bearer = self.header(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let token = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token = token.and_then(Token::parse).ok_or_else(ApiError::unauthorized)?;
        Ok(self.server.authenticate(token).await?)
    }

    /// Returns the address by which the client is throttled: its IPv4 address, or its IPv6 network.
    pub fn client_address(&self) -> IpAddr {
        client_address(self.peer.address, &self.headers, self.server.options.proxies)
    }

    /// Returns the party that is charged for a request that needs no login.
    pub fn anonymous_party(&self) -> Party {
        Party::Address(self.client_address())
    }
}

pub fn parse_json<T: DeserializeOwned>(body: &[u8], fields: &str) -> Result<T, ApiError> {
    let text = decode(body, Encoding::Utf8).undamaged().map_err(ApiError::invalid)?;
    serde_json::from_str(&text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        ApiError::invalid(format!("expected a JSON object with {fields}; see line {line}, column {column}"))
    })
}

/// Each proxy appends the address it was reached from, so only the last `proxies` entries of
/// X-Forwarded-For can be believed. What comes before them is the client's own claim.
fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: usize) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev().map(|line| line.as_bytes());
    let mut hops = lines.flat_map(|line| line.rsplit(|&byte| byte == b',')).map(String::from_utf8_lossy);
    let forwarded = proxies.checked_sub(1).and_then(|before| hops.nth(before)).and_then(|hop| {
        hop.trim().parse().ok().or_else(|| hop.trim().parse::<SocketAddr>().ok().map(|socket| socket.ip()))
    });
    counted_address(forwarded.unwrap_or(peer))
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
