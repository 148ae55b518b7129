//! Records as a file to download.

use tessera_core::record::export::Writer;
use tessera_core::record::{Content, Key, MAX_NAME_CHARS, setting};
use tessera_core::sync::client::{ClientError, Draft, Mailbox};

use crate::platform::files::Download;
use crate::platform::now;
use crate::storage::Records;

fn finish(mut download: Download, end: &str, stem: &str) {
    download.push(end.as_bytes());
    let day = String::from(js_sys::Date::new_0().to_iso_string());
    download.start(&format!("{stem}-{}.json", day.split('T').next().unwrap_or_default()), "application/json");
}

/// Downloads one record. This needs no storage, so it is the way out when saving fails.
pub fn one(key: Key, content: Content) {
    let mut download = Download::default();
    download.push((Writer::start(now()) + &Writer::default().records([(key, content)])).as_bytes());
    finish(download, Writer::END, "tessera-record");
}

/// A draft as a record. Its name says what it is, and differs from that of the record it was opened from.
pub fn draft_as_record(Draft { summary, body, .. }: Draft) -> Option<(Key, Content)> {
    let stem: String = summary.name.chars().filter(|letter| !letter.is_control()).take(MAX_NAME_CHARS - 13).collect();
    let key = Key::new(&summary.kind, &format!("{stem} (draft {:04x})", summary.fingerprint.0 as u16)).ok()?;
    Some((key, Content::new(body, None, summary.updated)))
}

/// Writes all records, the unsaved drafts as records, and the mailbox. Returns how many records there were, not counting settings.
/// `advance` is told that on the way; if it says false, there is no file.
pub async fn all(records: &Records, advance: impl Fn(u64) -> bool) -> Result<Option<u64>, ClientError> {
    let (mut writer, mut download) = (Writer::default(), Download::default());
    download.push(Writer::start(now()).as_bytes());
    let (mut after, mut count) = (None, 0);
    for summary in records.drafts().await?.iter().filter(|summary| summary.is_unsaved) {
        let record = records.draft(&summary.id).await?.and_then(draft_as_record);
        count += u64::from(record.is_some());
        download.push(writer.records(record).as_bytes());
    }
    loop {
        let scan = records.scan_for_export(after.as_ref()).await?;
        count += scan.found.iter().filter(|(key, _)| key.kind != setting::KIND.id).count() as u64;
        download.push(writer.records(scan.found).as_bytes());
        after = scan.next;
        if !advance(count) {
            return Ok(None);
        } else if after.is_none() {
            let mailbox = records.whole_mailbox().await?;
            let end =
                if mailbox == Mailbox::default() { Writer::END.into() } else { Writer::end_with_mailbox(&mailbox) };
            finish(download, &end, "tessera-export");
            return Ok(Some(count));
        }
    }
}
