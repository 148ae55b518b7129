//! This module finds the score inside an `.mxl` file, or inside any other zip.

use std::io::{Cursor, Read};

use tessera_core::text;
use zip::ZipArchive;

use super::tree::Tree;
use crate::readers::{ImportError, MAX_FILE_BYTES};

const MAX_CONTAINER_BYTES: usize = 64 << 10;
/// A real score comes with only a few pictures.
const MAX_ENTRIES: usize = 10_000;
/// Each end record can make the zip reader search the whole file again for the list of entries.
const MAX_END_RECORDS: usize = 16;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The stated size may be false, so the bytes that come out are counted too.
fn inflate(archive: &mut Archive, index: usize, limit: usize) -> Result<Vec<u8>, ImportError> {
    let entry = archive.by_index(index).map_err(|_| ImportError::BadZip)?;
    if entry.size() > limit as u64 {
        return Err(ImportError::TooLarge);
    }
    let mut bytes = Vec::new();
    entry.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|_| ImportError::BadZip)?;
    if bytes.len() > limit { Err(ImportError::TooLarge) } else { Ok(bytes) }
}

fn named_in_container(archive: &mut Archive) -> Option<usize> {
    let index = archive.index_for_name("META-INF/container.xml")?;
    let bytes = inflate(archive, index, MAX_CONTAINER_BYTES).ok()?;
    let text = text::decode(&bytes, text::Encoding::Undeclared).text;
    let tree = Tree::parse(&text).ok()?;
    let path = tree.root().child("rootfiles")?.child("rootfile")?.attribute("full-path")?;
    archive.index_for_name(&quick_xml::escape::unescape(path).ok()?)
}

fn is_score(path: &[u8]) -> bool {
    let path = text::decode(path, text::Encoding::Utf8).text.to_lowercase();
    (path.ends_with(".xml") || path.ends_with(".musicxml")) && !path.contains("meta-inf") && !path.contains("__macosx")
}

/// Returns the score, and the number of other scores in a zip that does not name its main one.
pub fn unpack(bytes: &[u8]) -> Result<(Vec<u8>, usize), ImportError> {
    let count = |signature: &[u8; 4]| bytes.array_windows().filter(|&window| window == signature).count();
    if count(b"PK\x01\x02") > MAX_ENTRIES || count(b"PK\x05\x06") > MAX_END_RECORDS {
        return Err(ImportError::BadZip);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| ImportError::BadZip)?;
    let (index, others) = match named_in_container(&mut archive) {
        Some(index) => (index, 0),
        None => {
            let first = archive.file_names_raw().position(is_score).ok_or(ImportError::NoScoreInZip)?;
            (first, archive.file_names_raw().filter(|path| is_score(path)).count() - 1)
        }
    };
    Ok((inflate(&mut archive, index, MAX_FILE_BYTES)?, others))
}
