//! What records are called.

use tessera_core::record::Key;

use super::msg;
use crate::kit::model::label::Label;

pub fn label(label: Label) -> String {
    match label {
        Label::Text(text) => text,
        Label::FinishedGame => msg::untitled_result(),
        Label::GameInProgress => msg::untitled_game(),
    }
    .into()
}

pub fn record_label(key: &Key, title: Option<&str>) -> String {
    label(Label::of(key, title))
}
