//! The table of API routes, and the Warp filter made from it.

use std::convert::Infallible;
use std::sync::Arc;

use bytes::Buf;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, Stream, StreamExt, TryStreamExt};
use tessera_engine::sync::wire::{Cause, code};
use warp::filters::BoxedFilter;
use warp::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use warp::path::FullPath;
use warp::reply::Response;
use warp::{Filter, Reply};

use super::call::ApiCall;
use super::error::{ApiError, ApiResult};
use super::request_body::RequestBody;
use super::{
    HttpState, account, device_link, friends, games, gomoku, history, live, login, mailbox, notifications, public, sync,
};
use crate::connections::Peer;

struct Route {
    method: Method,
    path: &'static str,
    handler: fn(ApiCall) -> BoxFuture<'static, ApiResult>,
}

impl Route {
    /// Returns what a path has in the place of `{id}`, or the empty text if this route has none.
    fn id_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        match self.path.split_once("{id}") {
            Some((before, after)) => {
                path.strip_prefix(before)?.strip_suffix(after).filter(|id| !id.is_empty() && !id.contains('/'))
            }
            None => (path == self.path).then_some(""),
        }
    }
}

macro_rules! routes {
    ($($method:ident $path:literal => $handler:path,)*) => {
        [$(Route { method: Method::$method, path: $path, handler: |call| $handler(call).boxed() }),*]
    };
}

static ROUTES: [Route; 42] = routes! {
    POST "/api/v1/sync/push" => sync::push,
    GET "/api/v1/sync/pull" => sync::pull,
    GET "/api/v1/sync/live" => live::connect,
    GET "/api/v1/history" => history::versions,
    GET "/api/v1/trash" => history::trash,
    GET "/api/v1/records" => public::list,
    GET "/api/v1/record" => public::record,
    GET "/api/v1/leaderboard" => public::leaderboard,
    GET "/api/v1/gomoku/live" => gomoku::connect,
    GET "/api/v1/gomoku/ratings" => gomoku::ratings,
    GET "/api/v1/gomoku/profile" => gomoku::profile,
    POST "/api/v1/mailbox" => mailbox::exchange,
    POST "/api/v1/actions" => mailbox::act,
    GET "/api/v1/friends" => friends::list,
    POST "/api/v1/friends" => friends::befriend,
    POST "/api/v1/friends/invitations" => friends::invite,
    GET "/api/v1/friends/invitations/{id}" => friends::invitation,
    POST "/api/v1/friends/invitations/{id}/accept" => friends::accept_invitation,
    GET "/api/v1/challenges" => games::challenges,
    POST "/api/v1/challenges" => games::challenge,
    POST "/api/v1/challenges/{id}/accept" => games::accept,
    GET "/api/v1/games" => games::list,
    GET "/api/v1/games/{id}" => games::game,
    POST "/api/v1/games/{id}/moves" => games::play,
    GET "/api/v1/notifications" => notifications::status,
    POST "/api/v1/notifications" => notifications::subscribe,
    DELETE "/api/v1/notifications" => notifications::unsubscribe,
    GET "/api/v1/health" => public::health,
    POST "/api/v1/session" => login::log_in,
    DELETE "/api/v1/session" => login::log_out,
    POST "/api/v1/recovery" => login::recover,
    GET "/api/v1/registration" => login::registration,
    POST "/api/v1/link" => device_link::claim,
    POST "/api/v1/account/link" => device_link::open,
    GET "/api/v1/account/link" => device_link::status,
    POST "/api/v1/account/link/answer" => device_link::answer,
    GET "/api/v1/account" => account::report,
    POST "/api/v1/account/recovery" => account::renew_recovery_code,
    POST "/api/v1/account/release" => account::release,
    DELETE "/api/v1/account/device" => account::sign_out_device,
    POST "/api/v1/account/password" => account::change_password,
    POST "/api/v1/account/delete" => account::delete,
};

pub fn is_api(path: &str) -> bool {
    path.starts_with("/api/")
}

/// Returns the name of a path for logs and metrics. The name holds no text that a client chose.
pub fn route_name(path: &str) -> &'static str {
    match ROUTES.iter().find(|route| route.id_in(path).is_some()) {
        Some(route) => route.path,
        None if is_api(path) => "unknown",
        None => "site",
    }
}

/// Answers every request: by a route, with an API error, or from the site.
pub fn filter(http: Arc<HttpState>) -> BoxedFilter<(Response,)> {
    let request = warp::method().and(warp::path::full()).and(warp::header::headers_cloned());
    let fallback = request.map({
        let http = http.clone();
        move |method: Method, path: FullPath, headers: HeaderMap| match path.as_str() {
            path if is_api(path) => unrouted(&method, path),
            path => http.site.answer(&method, path, &headers),
        }
    });
    ROUTES.iter().rev().fold(fallback.boxed(), |others, route| endpoint(route, http.clone()).or(others).unify().boxed())
}

fn endpoint(route: &'static Route, http: Arc<HttpState>) -> BoxedFilter<(Response,)> {
    let matches = warp::method().and(warp::path::full()).and_then(move |method: Method, path: FullPath| async move {
        let method = if method == Method::HEAD { Method::GET } else { method };
        (method == route.method)
            .then(|| route.id_in(path.as_str()))
            .flatten()
            .map(String::from)
            .ok_or_else(warp::reject)
    });
    let query = warp::query::raw().or_else(|_| async { Ok::<_, Infallible>((String::new(),)) });
    let request = warp::ext::get::<Peer>().and(warp::header::headers_cloned()).and(query).and(warp::ext::optional());
    let answer = move |id, peer, headers: HeaderMap, query, upgrade, chunks| {
        let body = request_body(&headers, chunks);
        let call = ApiCall { server: http.server.clone(), http: http.clone(), peer, headers, id, query, body, upgrade };
        (route.handler)(call).map(|result| result.unwrap_or_else(Reply::into_response))
    };
    matches.and(request).and(warp::body::stream()).then(answer).boxed()
}

fn request_body(
    headers: &HeaderMap,
    chunks: impl Stream<Item = Result<impl Buf, warp::Error>> + Send + 'static,
) -> RequestBody {
    let declared_bytes = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let chunks = chunks.map_ok(|mut chunk| chunk.copy_to_bytes(chunk.remaining())).boxed();
    RequestBody::new(chunks, declared_bytes, headers.contains_key(header::TRANSFER_ENCODING))
}

/// Answers an API request that no route takes. This includes a browser's CORS preflight.
fn unrouted(method: &Method, path: &str) -> Response {
    let allowed: Vec<&str> =
        ROUTES.iter().filter(|route| route.id_in(path).is_some()).map(|route| route.method.as_str()).collect();
    if allowed.is_empty() {
        return ApiError::not_found("this server's API has no such address")
            .because(Cause::UnknownRoute)
            .into_response();
    }
    let mut response = if method == Method::OPTIONS {
        StatusCode::NO_CONTENT.into_response()
    } else {
        let message = format!("this address takes {}", allowed.join(" or "));
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, code::METHOD_NOT_ALLOWED, message).into_response()
    };
    response.headers_mut().extend(HeaderValue::try_from(allowed.join(", ")).map(|methods| (header::ALLOW, methods)));
    response
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_openapi_document_lists_exactly_these_routes() {
        let document: serde_json::Value = serde_json::from_str(include_str!("../../../docs/openapi.json")).unwrap();
        let mut documented = BTreeSet::new();
        for (path, methods) in document["paths"].as_object().unwrap() {
            documented
                .extend(methods.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())));
        }
        assert_eq!(documented, super::ROUTES.iter().map(|route| format!("{} {}", route.method, route.path)).collect());
    }
}
