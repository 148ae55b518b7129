//! Carries ACME's requests. The library's own client would add HTTP/2 and a second certificate verifier to the build.

use anyhow::ensure;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use instant_acme::{BodyWrapper, BytesResponse, HttpClient};
use tokio_rustls::TlsConnector;
use warp::http::Request;

use crate::outgoing;

pub struct AuthorityClient(TlsConnector);

impl AuthorityClient {
    pub fn new() -> anyhow::Result<Self> {
        outgoing::connector().map(Self)
    }
}

impl HttpClient for AuthorityClient {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> BoxFuture<'static, Result<BytesResponse, instant_acme::Error>> {
        let address = request.uri().clone();
        let describe = move |error| instant_acme::Error::Other(format!("{address}: {error:#}").into());
        exchange(self.0.clone(), request).map_err(describe).boxed()
    }
}

async fn exchange(connector: TlsConnector, request: Request<BodyWrapper<Bytes>>) -> anyhow::Result<BytesResponse> {
    let (parts, body) = outgoing::send(Some(connector), request).await?.into_parts();
    // The library reports an authority's own explanation, which is JSON. Any other refusal has only its status to tell.
    ensure!(parts.status.is_success() || body.starts_with(b"{"), "it answers {}", parts.status);
    Ok(BytesResponse { parts, body: Box::new(body) })
}
