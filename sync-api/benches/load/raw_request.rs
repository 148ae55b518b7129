//! One HTTP request on a connection of its own, which is sent and read only as far as its caller wants.

use anyhow::{Context, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const BUFFER_BYTES: usize = 64 << 10;

pub async fn connect(address: &str) -> anyhow::Result<TcpStream> {
    TcpStream::connect(address).await.context("cannot connect; `ulimit -n` must be above 12,000")
}

pub struct RawRequest {
    stream: BufReader<TcpStream>,
    status: Option<u16>,
    unread_bytes: usize,
}

impl RawRequest {
    pub async fn get(address: &str, path: &str, token: &str) -> anyhow::Result<Self> {
        Self::send_head(address, "GET", path, token, 0).await
    }

    pub async fn post(address: &str, path: &str, token: &str, body: &[u8]) -> anyhow::Result<Self> {
        Self::post_part(address, path, token, body, body.len()).await
    }

    /// Sends the beginning of a body that is said to have `length` bytes.
    pub async fn post_part(address: &str, path: &str, token: &str, part: &[u8], length: usize) -> anyhow::Result<Self> {
        let mut request = Self::send_head(address, "POST", path, token, length).await?;
        request.stream.write_all(part).await?;
        Ok(request)
    }

    async fn send_head(address: &str, method: &str, path: &str, token: &str, length: usize) -> anyhow::Result<Self> {
        let mut stream = connect(address).await?;
        let headers = format!("host: bench\r\nauthorization: Bearer {token}\r\ncontent-length: {length}");
        stream.write_all(format!("{method} /api/v1{path} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).await?;
        Ok(Self { stream: BufReader::with_capacity(BUFFER_BYTES, stream), status: None, unread_bytes: 0 })
    }

    /// Reads the head of the answer unless that has been done, and returns its status.
    pub async fn read_head(&mut self) -> anyhow::Result<u16> {
        if self.status.is_none() {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                ensure!(self.stream.read_line(&mut head).await? > 0, "the server hung up without an answer");
            }
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            self.unread_bytes = length.context("the answer has no length")?.parse()?;
            self.status = head.split(' ').nth(1).and_then(|status| status.parse().ok());
        }
        self.status.context("the answer has no status")
    }

    /// Reads and discards that many bytes of the answer's body, or the rest if that is less.
    pub async fn read_body(&mut self, bytes: usize) -> anyhow::Result<()> {
        let wanted = bytes.min(self.unread_bytes);
        let read = tokio::io::copy_buf(&mut (&mut self.stream).take(wanted as u64), &mut tokio::io::sink()).await?;
        ensure!(read == wanted as u64, "the server hung up in the middle of an answer");
        self.unread_bytes -= wanted;
        Ok(())
    }

    /// Reads the whole answer, and returns its status.
    pub async fn finish(mut self) -> anyhow::Result<u16> {
        let status = self.read_head().await?;
        self.read_body(usize::MAX).await?;
        Ok(status)
    }
}
