//! Turns the compiler's wasm into what a browser loads.

use std::path::Path;

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

use super::Profile;
use super::site::{Site, hash};

pub enum Loader {
    Module,
    /// For workers, which cannot import modules in every browser.
    Script,
}

pub struct Bindings {
    wasm: Vec<u8>,
    script: String,
    /// The JavaScript that crates bring along, by its path under `snippets/`.
    snippets: Vec<(String, String)>,
}

/// The addresses of a bundle's files.
pub struct Bundle {
    pub wasm: String,
    pub script: String,
    /// The script and all that it imports.
    pub modules: Vec<String>,
}

impl Bindings {
    pub fn generate(wasm: &Path, loader: Loader, profile: Profile) -> anyhow::Result<Self> {
        let mut bindgen = Bindgen::new();
        match loader {
            Loader::Module => bindgen.web(true)?,
            Loader::Script => bindgen.no_modules(true)?,
        };
        bindgen.input_path(wasm).typescript(false).omit_default_module_path(true).remove_producers_section(true);
        let output = bindgen.remove_name_section(profile == Profile::Release).generate_output();
        let mut output = output.with_context(|| format!("cannot make bindings for {}", wasm.display()))?;

        let mut snippets: Vec<_> =
            output.local_modules().iter().map(|(path, code)| (path.clone(), code.clone())).collect();
        for (folder, inline) in output.snippets() {
            snippets.extend(
                inline.iter().enumerate().map(|(index, code)| (format!("{folder}/inline{index}.js"), code.clone())),
            );
        }
        snippets.sort();
        Ok(Self { script: output.js().into(), wasm: output.wasm_mut().emit_wasm(), snippets })
    }

    pub fn add_to(self, site: &mut Site, name: &str) -> Bundle {
        // Snippets may import each other, so they keep their names inside one hashed folder.
        let folder = format!("snippets-{}", hash(format!("{:?}", self.snippets).as_bytes()));
        let mut modules = Vec::new();
        for (path, code) in self.snippets {
            let address = format!("/assets/{folder}/{path}");
            site.add(&address, code.into_bytes());
            modules.extend(self.script.contains(&path).then_some(address));
        }
        let script =
            site.add_hashed(name, "js", self.script.replace("./snippets/", &format!("./{folder}/")).into_bytes());
        modules.push(script.clone());
        Bundle { wasm: site.add_hashed(name, "wasm", self.wasm), script, modules }
    }
}
