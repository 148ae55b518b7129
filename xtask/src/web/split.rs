//! Cuts the page's wasm in two, where `app/src/kit/lazy_chunk.rs` has marked it.

use std::fs;
use std::path::Path;

use anyhow::{anyhow, ensure};
use wasm_split_cli_support::{Options, transform};

/// The names under which the parts look for each other.
pub const SCRIPT: &str = "main.js";
pub const LINK: &str = "link.js";
pub const LAZY_CHUNK: &str = "split_lazy.wasm";

pub struct Parts {
    /// The first chunk, which has no bindings yet.
    pub first: Vec<u8>,
    pub lazy_chunk: Vec<u8>,
    /// The script that loads the lazy chunk.
    pub link: Vec<u8>,
}

pub fn split(wasm: &[u8]) -> anyhow::Result<Parts> {
    let folder = tempfile::tempdir()?;
    let (first, link, script) = (folder.path().join("first.wasm"), format!("./{LINK}"), format!("./{SCRIPT}"));
    let mut options = Options::new(wasm);
    (options.output_dir, options.main_out_path) = (folder.path(), &first);
    (options.link_name, options.main_module) = (&link, &script);
    let others = transform(options).map_err(|error| anyhow!("cannot split the page: {error:#}"))?.split_modules;
    let lazy_chunk = folder.path().join(LAZY_CHUNK);
    ensure!(others == [lazy_chunk.clone()], "the page was to be cut in two, but the other parts are {others:?}");
    Ok(Parts {
        first: fs::read(&first)?,
        lazy_chunk: compacted(&lazy_chunk)?,
        link: fs::read(folder.path().join(LINK))?,
    })
}

/// The wasm without the functions' names, and without the padding that the linker leaves for relocations.
fn compacted(wasm: &Path) -> anyhow::Result<Vec<u8>> {
    let mut config = walrus::ModuleConfig::new();
    Ok(config.generate_name_section(false).generate_producers_section(false).parse_file(wasm)?.emit_wasm())
}
