//! The words of the page itself, which shows while the app does not run.

use anyhow::Context;

use crate::process::source;

const LANGUAGES: [&str; 2] = ["en", "zh-Hans"];

/// Replaces each `{{name}}` with that message in every language. The stylesheet shows one of them.
pub fn translate(page: &str) -> anyhow::Result<String> {
    let catalogues = LANGUAGES.map(|language| source(&format!("app/text/{language}.txt")));
    let catalogues = catalogues.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    let mut pieces = page.split("{{");
    let mut translated = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once("}}").context("the page has a placeholder with no end")?;
        for (language, catalogue) in LANGUAGES.iter().zip(&catalogues) {
            let text = catalogue.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
            let text = text.with_context(|| format!("app/text/{language}.txt lacks {name}"))?;
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            translated += &format!(r#"<span class="each" lang="{language}">{text}</span>"#);
        }
        translated += after;
    }
    Ok(translated)
}
