//! The engine's and the server's errors, as sentences that say what to do.

use tessera_core::account::MAX_USERNAME_CHARS;
use tessera_core::record::export::{ImportError, MAX_FILE_BYTES, RowError};
use tessera_core::record::{BodyError, NameError};
use tessera_core::sync::client::{ApiError, ClientError, LoginStatus, StorageError, SyncError};
use tessera_core::sync::wire::{Arguments, Cause, Problem, code};
use tessera_core::together::{Refusal, Subscription};

use super::{LANGUAGE, Language, bytes, msg, record_label};

pub fn name_error(error: &NameError) -> String {
    match error {
        NameError::Empty | NameError::Kind => msg::name_empty().into(),
        NameError::TooLong { max_chars } => msg::name_too_long(*max_chars as u64),
        NameError::Control => msg::name_control().into(),
        NameError::Dots => msg::name_dots().into(),
    }
}

pub fn storage_error(error: &StorageError) -> String {
    match error {
        StorageError::Full => msg::storage_full().into(),
        StorageError::Outdated => msg::storage_outdated().into(),
        StorageError::Blocked => msg::storage_blocked().into(),
        StorageError::Unavailable(detail) => with_detail(msg::storage_unavailable(), detail),
        StorageError::Damaged(detail) => with_detail(msg::storage_damaged(), detail),
    }
}

pub fn body_error(error: &BodyError) -> String {
    match error {
        BodyError::TooLarge { max_bytes, .. } => msg::record_too_large(&bytes(*max_bytes as u64)),
        BodyError::Invalid(detail) => with_detail(msg::record_invalid(), detail),
        BodyError::UnknownKind(_) | BodyError::Newer(_) => msg::record_needs_update().into(),
    }
}

pub fn client_error(error: &ClientError) -> String {
    match error {
        ClientError::Storage(error) => storage_error(error),
        ClientError::Name(error) => name_error(error),
        ClientError::Body(error) => body_error(error),
        ClientError::NeedsUpdate => msg::record_needs_update().into(),
        ClientError::LoggedOut => msg::account_logged_out().into(),
        ClientError::OtherAccount => msg::account_other().into(),
        ClientError::Missing => msg::record_missing().into(),
        ClientError::Changed | ClientError::LoggedIn => msg::record_changed().into(),
        ClientError::NameTaken => msg::name_taken().into(),
        ClientError::GuestCannotPublish => msg::publish_needs_login().into(),
        ClientError::NotPresentable => msg::not_presentable().into(),
    }
}

/// Why a login no longer works.
pub fn login_status(status: LoginStatus) -> &'static str {
    match status {
        LoginStatus::Expired => msg::login_expired(),
        LoginStatus::Gone => msg::account_gone(),
        LoginStatus::SignedOut | LoginStatus::Active => msg::signed_out(),
    }
}

pub fn api_error(error: &ApiError) -> String {
    match error {
        ApiError::Unreachable => msg::server_unreachable().into(),
        ApiError::TimedOut => msg::server_slow().into(),
        error if error.is_no_server() => msg::server_absent().into(),
        ApiError::Foreign(status) => msg::server_foreign(&status.to_string()),
        ApiError::Refused { has_expired: true, .. } => msg::login_expired().into(),
        ApiError::Refused { problem, .. } => refusal(problem),
    }
}

pub fn sync_error(error: &SyncError) -> String {
    match error {
        SyncError::Api(error) => api_error(error),
        SyncError::Device(error) => client_error(error),
        SyncError::NeedsLogin => msg::login_needed().into(),
        SyncError::AccountFull => msg::account_full().into(),
        SyncError::TooLarge(key) => msg::too_large_to_send(&record_label(key, None)),
        SyncError::Overtaken => msg::sync_syncing().into(),
    }
}

/// Words a refusal from its code and its arguments. Only a code from a later server is left in the server's words.
pub fn refusal(problem: &Problem) -> String {
    let Arguments { cause, limit, wait_s } = problem.args;
    match (problem.code.as_str(), cause) {
        (code::WRONG_RECOVERY_CODE, _) => msg::wrong_recovery_code(),
        (code::INVALID_USERNAME, _) => return msg::refused_username(MAX_USERNAME_CHARS as u64),
        (code::INVISIBLE_NAME, _) => msg::name_invisible(),
        (code::CONFUSABLE_NAME, _) => msg::name_confusable(),
        (code::UNKNOWN_USER, _) => msg::refused_unknown_user(),
        (code::WRONG_PASSWORD, _) => msg::wrong_password(),
        (code::INVALID_PASSWORD, _) => msg::password_length(),
        (code::UNAUTHORIZED, _) => msg::signed_out(),
        (code::ACCOUNT_GONE, _) => msg::account_gone(),
        (code::ACCOUNT_DISABLED, _) => msg::account_disabled(),
        (code::ACCOUNT_FULL, _) => msg::account_full(),
        (code::REGISTRATION_CLOSED, _) => msg::registration_closed(),
        (code::INVALID_INVITATION, _) => msg::invalid_invitation(),
        (code::INVALID_LINK, _) => msg::invalid_link(),
        (code::THROTTLED, _) => match wait_s {
            Some(wait_s) => return msg::throttled_minutes(wait_s.div_ceil(60)),
            None => msg::throttled(),
        },
        (code::STORAGE_FULL, _) => msg::server_full(),
        (code::UNAVAILABLE, Some(Cause::Database)) => msg::server_database_down(),
        (code::UNAVAILABLE, _) => msg::server_busy(),
        (code::TIMEOUT, _) => msg::upload_too_slow(),
        (code::EPOCH_MISMATCH, _) => msg::server_restored(),
        (code::NOT_FOUND, Some(Cause::UnknownRoute)) | (code::METHOD_NOT_ALLOWED, _) => msg::refused_unknown_route(),
        (code::NOT_FOUND, _) => msg::refused_not_found(),
        (code::SEQUENCE_REUSED, _) => msg::refused_number_reused(),
        (code::COPIED_REPLAY, _) => msg::refused_copied_replay(),
        (code::TOO_LARGE, _) => match limit {
            Some(limit) if cause == Some(Cause::ChangeCount) => {
                return msg::refused_too_large(&msg::limit_of_changes(limit));
            }
            Some(limit) => return msg::refused_too_large(&msg::limit_is(&bytes(limit))),
            None => return with_detail(msg::refused_too_much(), &problem.message),
        },
        (code::NEEDS_UPDATE, Some(Cause::UnknownKind)) => return msg::refused_old_server(msg::refused_unknown_kind()),
        (code::NEEDS_UPDATE, _) => return msg::refused_old_server(msg::refused_newer_body()),
        (code::INVALID, Some(Cause::ChangedResult)) => msg::refused_changed_result(),
        (code::INVALID, Some(Cause::InvalidName)) => msg::refused_invalid_name(),
        (code::INVALID, Some(Cause::InvalidBody)) => return with_detail(msg::refused_invalid_body(), &problem.message),
        (code::INVALID, _) => return with_detail(msg::refused_request(), &problem.message),
        (Subscription::UNKNOWN_SERVICE, _) => msg::notifications_unknown_service(),
        (code, _) => match serde_json::from_value(code.into()).unwrap_or(Refusal::Unknown) {
            Refusal::Unknown => return msg::server_says(&problem.message),
            known => act_refusal(known),
        },
    }
    .into()
}

pub fn act_refusal(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::UnknownUser => msg::act_unknown_user(),
        Refusal::Yourself => msg::act_yourself(),
        Refusal::NotFriends => msg::act_not_friends(),
        Refusal::NotFound => msg::act_not_found(),
        Refusal::Closed => msg::act_closed(),
        Refusal::Throttled => msg::act_throttled(),
        Refusal::TooMany => msg::act_too_many(),
        Refusal::OtherMove => msg::act_other_move(),
        Refusal::MovedOn | Refusal::OutOfTurn => msg::act_moved_on(),
        Refusal::Illegal | Refusal::InvalidTerms | Refusal::InvalidLine => msg::act_illegal(),
        Refusal::GameOver => msg::act_game_over(),
        Refusal::ChatFull => msg::act_chat_full(),
        Refusal::InvalidRun => msg::act_invalid_run(),
        Refusal::OtherRun => msg::act_other_run(),
        Refusal::TooLarge => msg::act_too_large(),
        Refusal::Unknown => msg::refused_unknown_route(),
    }
}

/// Adds what the browser, the server or a parser said, which is in English, for a player who reads English.
pub fn with_detail(sentence: &str, detail: &str) -> String {
    match LANGUAGE() {
        Language::English => format!("{sentence} Details: {}.", detail.trim_end_matches('.')),
        Language::Chinese => sentence.into(),
    }
}

pub fn import_error(error: &ImportError) -> String {
    match error {
        ImportError::TooLarge => msg::import_too_large(&bytes(MAX_FILE_BYTES as u64)),
        ImportError::NotText(_) | ImportError::OtherFormat => msg::import_other_format().into(),
        ImportError::Syntax { line, column } => msg::import_syntax(&line.to_string(), &column.to_string()),
        ImportError::Truncated { line } => msg::import_truncated(&line.to_string()),
        ImportError::Newer(_) => msg::import_newer().into(),
    }
}

/// Why an import left a record out.
pub fn row_error(error: &RowError) -> String {
    match error {
        RowError::Fields(detail) => with_detail(msg::import_row_fields(), detail),
        RowError::Name { name, error } => msg::import_row_named(name, &name_error(error)),
        RowError::Body { name, error } => msg::import_row_named(name, &body_error(error)),
    }
}
