//! Makes the server's own HTTP requests, to a certificate authority and to push services. It follows no redirect.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use http_body_util::{BodyExt, Limited};
use hyper::body::Body;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use warp::http::{Request, Response, header};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: usize = 1 << 20;

/// Trusts the system's root certificates, or those in `SSL_CERT_FILE`.
pub fn connector() -> anyhow::Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    let (usable, _) = roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(usable > 0, "this system has no root certificates; install them, or name a file in SSL_CERT_FILE");
    let builder =
        ClientConfig::builder_with_provider(crate::crypto::provider()).with_safe_default_protocol_versions()?;
    Ok(Arc::new(builder.with_root_certificates(roots).with_no_client_auth()).into())
}

/// Without a connector, the request goes over plain HTTP.
pub async fn send<B>(connector: Option<TlsConnector>, request: Request<B>) -> anyhow::Result<Response<Bytes>>
where
    B: Body<Data: Send, Error: std::error::Error + Send + Sync> + Send + 'static,
{
    let connect_and_send = async {
        let authority = request.uri().authority().context("the address has no host")?;
        let host = authority.host().trim_matches(['[', ']']).to_owned();
        let port = authority.port_u16().unwrap_or(if connector.is_some() { 443 } else { 80 });
        let stream = TcpStream::connect((&*host, port)).await?;
        match connector {
            Some(connector) => exchange(connector.connect(host.try_into()?, stream).await?, request).await,
            None => exchange(stream, request).await,
        }
    };
    timeout(ANSWER_TIMEOUT, connect_and_send).await.map_err(|_| anyhow!("there is no answer"))?
}

async fn exchange<B>(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    mut request: Request<B>,
) -> anyhow::Result<Response<Bytes>>
where
    B: Body<Data: Send, Error: std::error::Error + Send + Sync> + Send + 'static,
{
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let address = request.uri().clone();
    request.headers_mut().insert(header::HOST, address.authority().map_or("", |it| it.as_str()).try_into()?);
    *request.uri_mut() = address.path_and_query().map_or("/", |path| path.as_str()).try_into()?;
    let (parts, body) = sender.send_request(request).await?.into_parts();
    let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
    Ok(Response::from_parts(parts, body))
}
