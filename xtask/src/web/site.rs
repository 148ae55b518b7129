//! The site's files in memory, and writing them out with their compressed twins.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

use super::Profile;

/// Below this, the headers outweigh what compression saves.
const MIN_COMPRESSED_BYTES: usize = 256;

#[derive(Default)]
pub struct Site {
    files: BTreeMap<String, Vec<u8>>,
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn hash(bytes: &[u8]) -> String {
    sha256(bytes)[..12].into()
}

/// Replaces each `{{name}}` of a template.
pub fn fill(template: &str, values: &[(&str, &str)]) -> anyhow::Result<String> {
    values.iter().try_fold(template.to_owned(), |text, (name, value)| {
        let placeholder = format!("{{{{{name}}}}}");
        ensure!(text.contains(&placeholder), "a template lacks {placeholder}");
        Ok(text.replace(&placeholder, value))
    })
}

impl Site {
    pub fn add(&mut self, address: &str, bytes: Vec<u8>) {
        self.files.insert(address.into(), bytes);
    }

    /// Adds a file under a name that changes with its contents, and returns its address.
    pub fn add_hashed(&mut self, name: &str, extension: &str, bytes: Vec<u8>) -> String {
        let address = format!("/assets/{name}-{}.{extension}", hash(&bytes));
        self.add(&address, bytes);
        address
    }

    /// Every file so far as `address=sha256`, separated by spaces.
    pub fn precache_list(&self) -> String {
        self.files.iter().map(|(address, bytes)| format!("{address}={}", sha256(bytes))).collect::<Vec<_>>().join(" ")
    }

    /// Leaves the folder alone if it already holds this site, so that the server is not built again.
    pub fn write(&self, out: &Path, profile: Profile) -> anyhow::Result<()> {
        let path_of = |address: &str| out.join(address.trim_start_matches('/'));
        if self.files.iter().all(|(address, bytes)| fs::read(path_of(address)).is_ok_and(|old| old == *bytes)) {
            return Ok(());
        }
        let is_empty = fs::read_dir(out).map_or(true, |mut entries| entries.next().is_none());
        let is_site = out.join("assets").is_dir() && out.join("sw.js").exists();
        ensure!(is_empty || is_site, "{} holds something other than a built site", out.display());
        let draft = out.with_extension("draft");
        let _ = fs::remove_dir_all(&draft);
        for (address, bytes) in &self.files {
            let path = draft.join(address.trim_start_matches('/'));
            fs::create_dir_all(path.parent().context("a file has a folder")?)?;
            fs::write(&path, bytes)?;
            if bytes.len() >= MIN_COMPRESSED_BYTES && ![".png", ".webp"].iter().any(|ending| address.ends_with(ending))
            {
                fs::write(path.with_added_extension("br"), brotli(bytes, profile)?)?;
                fs::write(path.with_added_extension("gz"), gzip(bytes, profile)?)?;
            }
        }
        let _ = fs::remove_dir_all(out);
        fs::rename(draft, out).with_context(|| format!("cannot write {}", out.display()))
    }
}

fn brotli(bytes: &[u8], profile: Profile) -> std::io::Result<Vec<u8>> {
    let quality = if profile == Profile::Fast { 0 } else { 11 };
    let mut writer = brotli::CompressorWriter::new(Vec::new(), 1 << 16, quality, 22);
    writer.write_all(bytes)?;
    Ok(writer.into_inner())
}

fn gzip(bytes: &[u8], profile: Profile) -> std::io::Result<Vec<u8>> {
    let level = if profile == Profile::Fast { flate2::Compression::fast() } else { flate2::Compression::best() };
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), level);
    writer.write_all(bytes)?;
    writer.finish()
}
