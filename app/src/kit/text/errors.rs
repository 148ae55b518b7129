//! The engine's and the server's errors, as sentences that say what to do.

use tessera_core::record::export::{ImportError, MAX_FILE_BYTES};
use tessera_core::record::{BodyError, NameError};
use tessera_core::sync::client::{ApiError, ClientError, LoginStatus, StorageError, SyncError};
use tessera_core::sync::wire::{Problem, code};

use super::{bytes, msg, record_label};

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
        StorageError::Unavailable(detail) => msg::storage_unavailable(detail),
        StorageError::Damaged(detail) => msg::storage_damaged(detail),
    }
}

pub fn client_error(error: &ClientError) -> String {
    match error {
        ClientError::Storage(error) => storage_error(error),
        ClientError::Name(error) => name_error(error),
        ClientError::Body(BodyError::TooLarge { max_bytes, .. }) => msg::record_too_large(&bytes(*max_bytes as u64)),
        ClientError::Body(BodyError::Invalid(detail)) => msg::record_invalid(detail),
        ClientError::Body(_) | ClientError::NeedsUpdate => msg::record_needs_update().into(),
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
        ApiError::Refused { problem, .. } => match problem.code.as_str() {
            code::WRONG_RECOVERY_CODE => msg::wrong_recovery_code().into(),
            code::INVISIBLE_NAME => msg::name_invisible().into(),
            code::CONFUSABLE_NAME => msg::name_confusable().into(),
            code::WRONG_PASSWORD => msg::wrong_password().into(),
            code::INVALID_PASSWORD => msg::password_length().into(),
            code::UNAUTHORIZED => msg::signed_out().into(),
            code::ACCOUNT_GONE => msg::account_gone().into(),
            code::REGISTRATION_CLOSED => msg::registration_closed().into(),
            code::THROTTLED => msg::throttled().into(),
            code::STORAGE_FULL => msg::server_full().into(),
            _ => msg::server_says(&problem.message),
        },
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

/// The server's own words follow, since they hold the figures.
pub fn refusal(problem: &Problem) -> String {
    match problem.code.as_str() {
        code::TOO_LARGE => msg::refused_too_large(&problem.message),
        code::NEEDS_UPDATE => msg::refused_old_server(&problem.message),
        _ => msg::server_says(&problem.message),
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
