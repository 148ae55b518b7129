//! Serves the web app's files from memory, where they are held with the compressed copies that the build made.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use bytes::Bytes;
use tessera_engine::digest::digest;
use warp::Reply;
use warp::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use warp::reply::Response;

const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));
const INDEX_PAGE: &str = "/index.html";

struct File {
    bytes: Bytes,
    etag: String,
}

pub struct Site {
    files: HashMap<String, File>,
}

impl Site {
    pub fn embedded() -> Self {
        Self::from_files(EMBEDDED.iter().map(|&(path, bytes)| (path.into(), Bytes::from_static(bytes))))
    }

    /// Reads the folder once, so that a later change to it cannot mix two versions.
    pub fn from_folder(folder: &Path) -> io::Result<Self> {
        let mut files = Vec::new();
        let mut folders = vec![(folder.to_owned(), String::new())];
        while let Some((folder, address)) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let address = format!("{address}/{}", entry.file_name().to_string_lossy());
                if entry.file_type()?.is_dir() {
                    folders.push((entry.path(), address));
                } else {
                    files.push((address, fs::read(entry.path())?.into()));
                }
            }
        }
        let site = Self::from_files(files);
        if site.is_empty() { Err(io::Error::other("it has no index.html")) } else { Ok(site) }
    }

    fn from_files(files: impl IntoIterator<Item = (String, Bytes)>) -> Self {
        let file =
            |(path, bytes): (String, Bytes)| (path, File { etag: format!("\"{:016x}\"", digest(&[&bytes])), bytes });
        Self { files: files.into_iter().map(file).collect() }
    }

    pub fn is_empty(&self) -> bool {
        !self.files.contains_key(INDEX_PAGE)
    }

    pub(super) fn answer(&self, method: &Method, path: &str, headers: &HeaderMap) -> Response {
        if method != Method::GET && method != Method::HEAD {
            return warp::reply::with_header(StatusCode::METHOD_NOT_ALLOWED, header::ALLOW, "GET, HEAD")
                .into_response();
        }
        // Every other address is one of the app's routes, whose last part may well look like a file name.
        let is_file = self.files.contains_key(path)
            || ["/assets/", "/icons/"].iter().any(|folder| path.starts_with(folder))
            || path.rfind('/') == Some(0) && path.contains('.');
        let path = if is_file { path } else { INDEX_PAGE };
        let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let compressed = [("br", ".br"), ("gzip", ".gz")].into_iter().filter(|(coding, _)| accepts(accepted, coding));
        let mut choices = compressed.chain([("", "")]);
        let Some((coding, file)) =
            choices.find_map(|(coding, end)| Some((coding, self.files.get(&format!("{path}{end}"))?)))
        else {
            return warp::reply::with_status("Not found\n", StatusCode::NOT_FOUND).into_response();
        };

        let known = headers.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
        let mut response = match known {
            Some(tags) if tags.contains(&file.etag) => StatusCode::NOT_MODIFIED.into_response(),
            _ => Response::new(file.bytes.clone().into()),
        };
        // Only the files under /assets/ have a hash of their contents in their names, so only they never change.
        let caching = if path.starts_with("/assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
        let fields = [
            (header::CONTENT_TYPE, media_type(path)),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "Accept-Encoding"),
            (header::ETAG, &file.etag),
            (header::CONTENT_ENCODING, coding),
        ];
        for (name, value) in fields {
            if !value.is_empty()
                && let Ok(value) = HeaderValue::from_str(value)
            {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

fn accepts(accepted: &str, coding: &str) -> bool {
    accepted.split(',').any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        let refused = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0_f32));
        name.trim().eq_ignore_ascii_case(coding) && !refused
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("json") => "application/json",
        Some("webmanifest") => "application/manifest+json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        _ => "application/octet-stream",
    }
}
