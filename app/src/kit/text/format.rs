//! Numbers, sizes and times as people read them.

use std::cell::OnceCell;

use js_sys::Intl::DateTimeFormat;
use tessera_app::platform::{object, page};
use tessera_core::Millis;
use wasm_bindgen::JsValue;

use super::{LANGUAGE, Language};

/// Groups digits in threes, as both languages do.
pub fn number(value: impl ToString) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

pub fn bytes(count: u64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|(_, shift)| count >> shift > 0) {
        Some((unit, shift)) if count >> shift < 10 => {
            format!("{}.{} {unit}", count >> shift, ((count * 10) >> shift) % 10)
        }
        Some((unit, shift)) => format!("{} {unit}", number(count >> shift)),
        None => format!("{count} B"),
    }
}

thread_local! {
    /// Making one takes about a millisecond, which a list cannot afford for each row.
    static TIME_FORMATS: [OnceCell<js_sys::Function>; 2] = const { [OnceCell::new(), OnceCell::new()] };
}

pub fn time(moment: Millis) -> String {
    let language = LANGUAGE();
    let make = || {
        // The browser's own variant of the language knows the order of day and month.
        let own = page::languages().into_iter().find(|tag| Language::of_tag(tag) == Some(language));
        let own = own.filter(|tag| tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'));
        let locales = js_sys::Array::of1(&own.as_deref().unwrap_or(language.tag()).into());
        DateTimeFormat::new(&locales, &object(&[("dateStyle", "medium".into()), ("timeStyle", "short".into())]))
            .format()
    };
    let text = TIME_FORMATS
        .with(|formats| formats[language as usize].get_or_init(make).call1(&JsValue::NULL, &(moment as f64).into()));
    text.ok().and_then(|text| text.as_string()).unwrap_or_default()
}

/// Rounds down, so that nobody is promised more time than they have.
pub fn time_left(ms: Millis) -> String {
    match ms / 60_000 {
        minutes @ ..120 => super::msg::minutes_left(minutes),
        minutes @ ..2_880 => super::msg::hours_left(minutes / 60),
        minutes => super::msg::days_and_hours_left(&number(minutes / 1_440), &number(minutes / 60 % 24)),
    }
}

/// A day counted from 1970-01-01, as in `2026-12-25`.
pub fn utc_date(day: u64) -> String {
    String::from(js_sys::Date::new(&(day as f64 * 86_400_000.0).into()).to_iso_string()).chars().take(10).collect()
}
