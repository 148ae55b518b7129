//! Builds the static site: the wasm bundles, hashed assets, the page and the service worker.

mod bindings;
mod site;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use bindings::{Bindings, Loader};
use site::{Site, fill, hash};

use crate::process::{root, run, target};
use crate::toolchain::{Toolchain, WASM};

/// Routes that get a copy of the page, for static hosts that serve only files and folders.
const FIXED_ROUTES: [&str; 20] = [
    "blocks",
    "blocks/scores",
    "gomoku",
    "gomoku/games",
    "gomoku/online",
    "gomoku/ratings",
    "gomoku/puzzles",
    "login",
    "library",
    "settings",
    "life",
    "life/lab",
    "life/records",
    "piano",
    "piano/editor",
    "piano/gallery",
    "piano/gallery/skins",
    "piano/import",
    "piano/skin",
    "piano/skins",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Fast,
    Release,
}

impl Profile {
    pub fn new(fast: bool) -> Self {
        if fast { Self::Fast } else { Self::Release }
    }
}

pub fn usual_folder() -> PathBuf {
    target().join("web")
}

fn source(path: &str) -> anyhow::Result<String> {
    fs::read_to_string(root().join(path)).with_context(|| format!("cannot read {path}"))
}

/// The files of a folder of the project, sorted by name.
fn files_in(folder: &str) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?))
    };
    let mut files = fs::read_dir(root().join(folder))?.map(read).collect::<anyhow::Result<Vec<_>>>()?;
    files.retain(|(name, _)| !name.starts_with('.'));
    files.sort();
    Ok(files)
}

pub fn build(profile: Profile, out: &Path) -> anyhow::Result<()> {
    let toolchain = Toolchain::set_up()?;
    let compile = |package: &str, release: &str| -> anyhow::Result<PathBuf> {
        let (name, folder) = if profile == Profile::Fast { ("dev", "debug") } else { (release, release) };
        let mut cargo = toolchain.cargo("build")?;
        if name == "workers" {
            cargo.arg("--config").arg(format!("target.{WASM}.rustflags = ['-C', 'target-feature=+simd128']"));
        }
        run(cargo.args(["--package", package, "--bins", "--profile", name]))?;
        Ok(toolchain.target_folder().join(WASM).join(folder))
    };
    let (built, workers) = (compile("tessera-app", "web")?, compile("tessera-workers", "workers")?);

    let mut site = Site::default();
    let page = Bindings::generate(&built.join("page.wasm"), Loader::Module, profile)?.add_to(&mut site, "page");
    let background =
        Bindings::generate(&built.join("background.wasm"), Loader::Script, profile)?.add_to(&mut site, "background");
    let mut add_worker = |name: &str| -> anyhow::Result<String> {
        let bundle =
            Bindings::generate(&workers.join(format!("{name}.wasm")), Loader::Script, profile)?.add_to(&mut site, name);
        let script =
            fill(&source("public/compute.js")?, &[("glue.js", &bundle.script), ("bundle.wasm", &bundle.wasm)])?;
        Ok(site.add_hashed(&format!("{name}-worker"), "js", script.into_bytes()))
    };
    let (lab, gomoku) = (add_worker("life-lab")?, add_worker("gomoku")?);
    let (files, audio) = (add_worker("piano-files")?, add_worker("piano-audio")?);
    let styles =
        site.add_hashed("app", "css", files_in("public/styles")?.into_iter().flat_map(|file| file.1).collect());
    let boot = fill(&source("public/boot.js")?, &[("page.js", &page.script), ("page.wasm", &page.wasm)])?;
    let boot = site.add_hashed("boot", "js", boot.into_bytes());
    for (name, bytes) in files_in("public/icons")? {
        site.add(&format!("/icons/{name}"), bytes);
    }
    let terms = ["NOTICE", "LICENSE"].map(|name| source(&format!("engine/src/piano/transcribe/model/{name}")));
    site.add(
        "/licences/basic-pitch.txt",
        terms.into_iter().collect::<anyhow::Result<Vec<_>>>()?.join("\n").into_bytes(),
    );
    site.add("/manifest.webmanifest", source("manifest.webmanifest")?.into_bytes());

    let (index, worker) = (source("public/index.html")?, source("public/sw.js")?);
    let precache = site.precache_list();
    let version = hash([&precache, &index, &worker].map(String::as_str).concat().as_bytes());
    let preloads: String =
        page.modules.iter().map(|path| format!("<link rel=\"modulepreload\" href=\"{path}\">")).collect();
    let index = fill(
        &index,
        &[
            ("version", &version),
            ("app.css", &styles),
            ("boot.js", &boot),
            ("page.wasm", &page.wasm),
            ("preloads", &preloads),
            ("life-lab", &lab),
            ("gomoku", &gomoku),
            ("piano-files", &files),
            ("piano-audio", &audio),
        ],
    )?;
    let worker = fill(
        &worker,
        &[
            ("version", &version),
            ("files", &precache),
            ("background.js", &background.script),
            ("background.wasm", &background.wasm),
        ],
    )?;
    for copy in FIXED_ROUTES
        .map(|route| format!("/{route}/index.html"))
        .into_iter()
        .chain(["/404.html".into(), "/index.html".into()])
    {
        site.add(&copy, index.clone().into_bytes());
    }
    site.add("/sw.js", worker.into_bytes());
    site.add("/config.json", source("public/config.json")?.into_bytes());
    site.write(out, profile)
}
