//! The API's errors, and helpers for its successful responses.

use tessera_engine::sync::wire::{Cause, ErrorReply, Problem, code};
use tessera_engine::together::Refusal;
use warp::Reply;
use warp::http::{HeaderValue, StatusCode, header};
use warp::reply::Response;

use crate::auth::{AuthError, HashError};
use crate::fairness::JobPanicked;
use crate::store::StoreError;

pub type ApiResult = Result<Response, ApiError>;

#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    problem: Problem,
    has_expired: bool,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &str, message: impl ToString) -> Self {
        Self { status, problem: Problem::new(code, message), has_expired: false }
    }

    pub fn because(self, cause: Cause) -> Self {
        Self { problem: self.problem.because(cause), ..self }
    }

    fn retry_after(mut self, wait_s: u64) -> Self {
        self.problem.args.wait_s = Some(wait_s);
        self
    }

    pub fn over_limit(cause: Cause, limit: usize, message: impl ToString) -> Self {
        let problem = Problem::over_limit(cause, limit, message);
        Self { status: StatusCode::PAYLOAD_TOO_LARGE, problem, has_expired: false }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, code::INVALID, message)
    }

    pub fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, code::NOT_FOUND, message)
    }

    pub fn too_large(message: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, code::TOO_LARGE, message)
    }

    pub fn unauthorized() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            code::UNAUTHORIZED,
            "the token is missing or has been revoked; log in again",
        )
    }

    fn expired() -> Self {
        let message = "the token has gone unused for too long; log in again";
        Self { has_expired: true, ..Self::new(StatusCode::UNAUTHORIZED, code::UNAUTHORIZED, message) }
    }

    pub fn throttled(wait_s: u64) -> Self {
        let message = format!("too many attempts; try again in {wait_s} s");
        Self::new(StatusCode::TOO_MANY_REQUESTS, code::THROTTLED, message).retry_after(wait_s)
    }

    pub fn unavailable(message: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, code::UNAVAILABLE, message).retry_after(5)
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        if let StoreError::Full = error {
            return Self::new(
                StatusCode::INSUFFICIENT_STORAGE,
                code::STORAGE_FULL,
                "the server's disk is full; nothing was stored",
            );
        }
        // The detail may name files, so only the log gets it.
        tracing::error!(%error, "a request failed");
        Self::unavailable("the server cannot use its database at the moment").because(Cause::Database)
    }
}

impl From<AuthError> for ApiError {
    fn from(error: AuthError) -> Self {
        match error {
            AuthError::UnknownToken => Self::unauthorized(),
            AuthError::Expired => Self::expired(),
            AuthError::Store(error) => error.into(),
        }
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let status = match refusal {
            Throttled => return Self::throttled(180),
            UnknownUser | NotFound => StatusCode::NOT_FOUND,
            TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            NotFriends => StatusCode::FORBIDDEN,
            Closed | TooMany | OtherMove | MovedOn | OutOfTurn | GameOver | ChatFull => StatusCode::CONFLICT,
            Yourself | InvalidTerms | Illegal | InvalidLine | InvalidRun | OtherRun | Unknown => {
                StatusCode::BAD_REQUEST
            }
        };
        Self::new(status, tessera_engine::json::to_json(&refusal).trim_matches('"'), refusal)
    }
}

impl From<HashError> for ApiError {
    fn from(error: HashError) -> Self {
        Self::unavailable(error)
    }
}

impl From<JobPanicked> for ApiError {
    fn from(error: JobPanicked) -> Self {
        Self::unavailable(error)
    }
}

impl Reply for ApiError {
    fn into_response(self) -> Response {
        let wait_s = self.problem.args.wait_s;
        let mut response =
            warp::reply::json(&ErrorReply { error: self.problem, expired: self.has_expired }).into_response();
        *response.status_mut() = self.status;
        if let Some(seconds) = wait_s {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Makes an answer that is always small. Any other is built through the `answers` module.
pub fn json(value: &impl serde::Serialize) -> ApiResult {
    Ok(warp::reply::json(value).into_response())
}

pub fn no_content() -> ApiResult {
    Ok(StatusCode::NO_CONTENT.into_response())
}
