//! Turns the compiler's wasm into what a browser loads.

use std::fs;
use std::path::Path;

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

use super::Profile;
use super::site::{Site, hash};
use super::snippets;
use super::split::{self, LAZY_CHUNK, LINK, SCRIPT};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loader {
    Page,
    /// The glue is a plain script, since workers cannot import modules in every browser.
    Worker,
}

pub struct Bindings {
    wasm: Vec<u8>,
    script: String,
    /// What the script finds beside itself: the modules that it still imports, and the lazy chunk of a split page.
    companions: Vec<(String, Vec<u8>)>,
}

/// The addresses of a bundle's files.
pub struct Bundle {
    pub wasm: String,
    pub script: String,
    /// The script and all that it imports.
    pub modules: Vec<String>,
    pub lazy_chunk: Option<String>,
}

impl Bindings {
    pub fn generate(path: &Path, loader: Loader, profile: Profile) -> anyhow::Result<Self> {
        let (mut bindgen, mut companions) = (Bindgen::new(), Vec::new());
        let mut wasm = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        match loader {
            Loader::Page => bindgen.web(true)?,
            Loader::Worker => bindgen.no_modules(true)?,
        };
        if (loader, profile) == (Loader::Page, Profile::Release) {
            let parts = split::split(&wasm)?;
            wasm = parts.first;
            companions.extend([(LAZY_CHUNK.into(), parts.lazy_chunk), (LINK.into(), parts.link)]);
            // The lazy chunk imports these.
            bindgen.keep_lld_exports(true);
        }
        bindgen.input_bytes(&path.file_stem().unwrap_or_default().to_string_lossy(), wasm);
        bindgen.typescript(false).omit_default_module_path(true).remove_producers_section(true);
        let output = bindgen.remove_name_section(profile == Profile::Release).generate_output();
        let mut output = output.with_context(|| format!("cannot make bindings for {}", path.display()))?;

        let mut script = output.js().to_owned();
        let mut snippet = |path: &str, code: &str| {
            let path = format!("snippets/{path}");
            snippets::inline(&mut script, &path, code);
            if script.contains(&path) {
                companions.push((path, code.into()));
            }
        };
        for (path, code) in output.local_modules() {
            snippet(path, code);
        }
        for (folder, inline) in output.snippets() {
            for (index, code) in inline.iter().enumerate() {
                snippet(&format!("{folder}/inline{index}.js"), code);
            }
        }
        companions.sort();
        Ok(Self { script, wasm: output.wasm_mut().emit_wasm(), companions })
    }

    pub fn add_to(self, site: &mut Site, name: &str) -> Bundle {
        // These files name each other, so they keep their names inside one hashed folder.
        let contents = self.companions.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let folder =
            format!("/assets/{name}-{}", hash(&contents.chain([self.script.as_bytes()]).collect::<Vec<_>>().concat()));
        let script = format!("{folder}/{SCRIPT}");
        let (mut modules, mut lazy_chunk) = (vec![script.clone()], None);
        for (path, bytes) in self.companions {
            let address = format!("{folder}/{path}");
            site.add(&address, bytes);
            if path == LAZY_CHUNK {
                lazy_chunk = Some(address);
            } else {
                modules.push(address);
            }
        }
        site.add(&script, self.script.into_bytes());
        Bundle { wasm: site.add_hashed(name, "wasm", self.wasm), script, modules, lazy_chunk }
    }
}
