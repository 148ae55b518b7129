//! The cryptography that all of the server's TLS uses.

use std::sync::Arc;

use tokio_rustls::rustls::crypto::{CryptoProvider, ring};

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere without CMake or NASM")]
pub fn provider() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}
