//! Accepts TCP connections, and keeps the HTTP port and the Gomoku port together within `--max-connections`.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The other end of an accepted connection.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// The connection counts as open until the last clone of this is dropped. A WebSocket keeps one after its request
    /// has ended.
    pub permit: Arc<OwnedSemaphorePermit>,
}

pub struct ConnectionLimit {
    max_connections: usize,
    permits: Arc<Semaphore>,
}

impl ConnectionLimit {
    pub fn new(max_connections: usize) -> Self {
        Self { max_connections, permits: Arc::new(Semaphore::new(max_connections)) }
    }

    /// Passes each new connection to `on_connection`. At the limit, it first waits for another connection to close.
    pub async fn accept(&self, listener: TcpListener, on_connection: impl Fn(TcpStream, Peer)) {
        loop {
            match listener.accept().await {
                Ok((stream, address)) => {
                    let Ok(permit) = self.permits.clone().acquire_owned().await else { return };
                    let _ = stream.set_nodelay(true);
                    on_connection(stream, Peer { address: address.ip(), permit: Arc::new(permit) });
                }
                Err(error) => {
                    // Usually the process is out of file descriptors, and some will be free soon.
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }

    pub fn open_count(&self) -> usize {
        self.max_connections - self.permits.available_permits()
    }

    /// Waits until no connection is open.
    pub async fn all_closed(&self) {
        let _ = self.permits.acquire_many(self.max_connections.try_into().unwrap_or(u32::MAX)).await;
    }
}
