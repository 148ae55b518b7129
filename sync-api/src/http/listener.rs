//! Accepts connections and drives hyper, which Warp's own server does without TLS or timeouts.

use std::convert::Infallible;
use std::net::IpAddr;
use std::path::Path;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use warp::filters::BoxedFilter;
use warp::http::{Request, header};
use warp::reply::Response;

use super::call::Peer;
use super::{App, headers, routes};

/// The most that a connection buffers, and so the limit of a request's head.
const BUFFER_BYTES: usize = 64 << 10;

pub fn tls_acceptor((chain, key): (&Path, &Path)) -> anyhow::Result<TlsAcceptor> {
    let certificates = CertificateDer::pem_file_iter(chain).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let certificates = certificates.with_context(|| format!("cannot read the certificate {}", chain.display()))?;
    anyhow::ensure!(!certificates.is_empty(), "{} holds no PEM certificate", chain.display());
    let private =
        PrivateKeyDer::from_pem_file(key).with_context(|| format!("cannot read a PEM key from {}", key.display()))?;
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere without CMake or NASM")]
    let config =
        ServerConfig::builder_with_provider(ring::default_provider().into()).with_safe_default_protocol_versions()?;
    let config = config.with_no_client_auth().with_single_cert(certificates, private);
    Ok(Arc::new(config.with_context(|| format!("{} does not go with {}", key.display(), chain.display()))?).into())
}

/// Serves until `stop`, then lets requests in progress finish for `--shutdown-timeout`.
pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, app: Arc<App>, stop: impl Future<Output = ()>) {
    let filter = routes::filter(app.clone());
    let converse = |stream, peer| {
        tokio::spawn(Connection { app: app.clone(), filter: filter.clone(), peer }.open(stream, tls.clone()));
    };
    tokio::select! {
        () = accept(listener, &app, converse) => {}
        () = stop => {}
    }
    tracing::info!("stopping");
    app.stopping.send_replace(true);
    let all_closed = app.connection_room.acquire_many(app.options.max_connections.try_into().unwrap_or(u32::MAX));
    if timeout(app.options.shutdown_timeout, all_closed).await.is_err() {
        tracing::warn!("cutting off connections that did not finish in time");
    }
}

/// Each connection holds a place under `--max-connections` until its peer is dropped.
pub async fn accept(listener: TcpListener, app: &App, converse: impl Fn(TcpStream, Peer)) {
    loop {
        match listener.accept().await {
            Ok((stream, address)) => {
                let Ok(place) = app.connection_room.clone().acquire_owned().await else { return };
                let _ = stream.set_nodelay(true);
                converse(stream, Peer { address: address.ip(), place: Arc::new(place) });
            }
            Err(error) => {
                // Usually the process is out of file descriptors, and some will be free soon.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

struct Connection {
    app: Arc<App>,
    filter: BoxedFilter<(Response,)>,
    peer: Peer,
}

impl Connection {
    async fn open(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let patience = self.app.options.client_timeout;
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(patience));
        let stream = Box::pin(stream);
        match tls {
            None => self.converse(stream).await,
            Some(tls) => {
                if let Ok(Ok(stream)) = timeout(patience, Box::pin(tls.accept(stream))).await {
                    Box::pin(self.converse(stream)).await;
                }
            }
        }
    }

    async fn converse(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let mut builder = http1::Builder::new();
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(self.app.options.client_timeout)
            .max_buf_size(BUFFER_BYTES);
        let service = service_fn(|request| self.answer(request));
        let mut conversation = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
        tokio::select! {
            _ = &mut conversation => return,
            () = self.app.stopped() => conversation.as_mut().graceful_shutdown(),
        }
        let _ = conversation.await;
    }

    async fn answer(&self, mut request: Request<Incoming>) -> Result<Response, Infallible> {
        let (started, method, origin) =
            (Instant::now(), request.method().clone(), request.headers().get(header::ORIGIN).cloned());
        let (route, is_api) = (routes::label(request.uri().path()), routes::is_api(request.uri().path()));
        let address: IpAddr = self.peer.address;
        request.extensions_mut().insert(self.peer.clone());

        let mut response = TowerToHyperService::new(warp::service(self.filter.clone())).call(request).await?;
        headers::add(response.headers_mut(), is_api, origin, &self.app.options);
        self.app.metrics.count_request(route, response.status(), started.elapsed());
        tracing::debug!(%address, %method, route, status = response.status().as_u16(), took = ?started.elapsed(), "request");
        Ok(response)
    }
}
