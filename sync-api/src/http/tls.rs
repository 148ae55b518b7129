//! Loads the certificate and the key for HTTPS.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

pub fn tls_acceptor(chain: &Path, key: &Path) -> anyhow::Result<TlsAcceptor> {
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
