//! Sets up TLS so that its certificate can be replaced while connections stay open.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use warp::Reply;
use warp::reply::Response;

use super::certificate::{Certificate, Validity};

/// An authority asks for this protocol when it checks a TLS-ALPN-01 challenge (RFC 8737).
const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";
const CHALLENGE_FOLDER: &str = "/.well-known/acme-challenge/";

pub fn acceptor(in_service: Arc<InService>) -> anyhow::Result<TlsAcceptor> {
    let builder =
        ServerConfig::builder_with_provider(crate::crypto::provider()).with_safe_default_protocol_versions()?;
    let mut config = builder.with_no_client_auth().with_cert_resolver(in_service);
    config.alpn_protocols = [b"http/1.1", b"http/1.0", CHALLENGE_PROTOCOL].map(<[u8]>::to_vec).into();
    Ok(Arc::new(config).into())
}

/// What shows an ACME authority that this server has the domain.
#[derive(Debug)]
pub enum Proof {
    Handshake(Arc<CertifiedKey>),
    Page { token: String, text: String },
}

/// What each new connection is shown. Connections that are already open do not notice a change.
#[derive(Debug, Default)]
pub struct InService {
    certificate: Mutex<Option<Certificate>>,
    proof: Mutex<Option<Proof>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl InService {
    pub fn replace(&self, certificate: Certificate) {
        tracing::info!("serving a certificate that is valid {}", certificate.validity);
        *lock(&self.certificate) = Some(certificate);
    }

    pub fn validity(&self) -> Option<Validity> {
        lock(&self.certificate).as_ref().map(|certificate| certificate.validity)
    }

    pub fn set_proof(&self, proof: Option<Proof>) {
        *lock(&self.proof) = proof;
    }

    pub fn answer_http_challenge(&self, path: &str) -> Option<Response> {
        let asked = path.strip_prefix(CHALLENGE_FOLDER)?;
        match &*lock(&self.proof) {
            Some(Proof::Page { token, text }) if token == asked => Some(text.clone().into_response()),
            _ => None,
        }
    }
}

impl ResolvesServerCert for InService {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        if !hello.alpn().is_some_and(|mut protocols| protocols.any(|protocol| protocol == CHALLENGE_PROTOCOL)) {
            return lock(&self.certificate).as_ref().map(|certificate| certificate.key.clone());
        }
        match &*lock(&self.proof) {
            Some(Proof::Handshake(key)) => Some(key.clone()),
            _ => None,
        }
    }
}
