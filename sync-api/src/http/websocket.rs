//! Turns a request into a WebSocket. It uses tungstenite directly, because Warp's wrapper gives every socket a 128 KiB
//! buffer.

use std::time::Duration;

use hyper_util::rt::TokioIo;
use tessera_engine::gomoku::online::MAX_MESSAGE_BYTES;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use warp::Reply;
use warp::http::{HeaderValue, StatusCode, header};

use super::call::ApiCall;
use super::error::{ApiError, ApiResult};

/// Each message is flushed before the next is sent, so this need only hold the largest message and answers to pings.
const MAX_UNSENT_BYTES: usize = 256 << 10;

pub type WebSocket = WebSocketStream<TokioIo<hyper::upgrade::Upgraded>>;

/// Accepts the upgrade, and runs `handler` in a task of its own. The handler returns the socket, which is then closed.
pub fn upgrade<F: Future<Output = WebSocket> + Send>(
    mut call: ApiCall,
    handler: impl FnOnce(WebSocket) -> F + Send + 'static,
) -> ApiResult {
    let wants_socket = call.header(header::UPGRADE).is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket"))
        && call.header(header::SEC_WEBSOCKET_VERSION) == Some("13");
    let key = call.headers.get(header::SEC_WEBSOCKET_KEY).filter(|_| wants_socket);
    let accept = key.and_then(|key| HeaderValue::try_from(derive_accept_key(key.as_bytes())).ok());
    let (accept, upgrade) =
        accept.zip(call.upgrade.take()).ok_or_else(|| ApiError::invalid("this address is a WebSocket"))?;

    let connection_permit = call.peer.permit.clone();
    tokio::spawn(async move {
        let Ok(stream) = upgrade.await else { return };
        let config = WebSocketConfig::default()
            .read_buffer_size(512)
            .write_buffer_size(0)
            .max_write_buffer_size(MAX_UNSENT_BYTES)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await;
        let mut socket = handler(socket).await;
        let _ = timeout(Duration::from_secs(1), socket.close(None)).await;
        drop(connection_permit);
    });

    let mut response = StatusCode::SWITCHING_PROTOCOLS.into_response();
    response.headers_mut().extend([
        (header::CONNECTION, HeaderValue::from_static("upgrade")),
        (header::UPGRADE, HeaderValue::from_static("websocket")),
        (header::SEC_WEBSOCKET_ACCEPT, accept),
    ]);
    Ok(response)
}
