//! Finds which file of a crate imports from which. It reads tokens, so it also sees the paths inside macros.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The path of a file's module below the crate's root.
pub type Module = Vec<String>;

pub struct Import {
    pub from: Module,
    /// The module that defines what is imported. Re-exports are followed.
    pub to: Module,
}

impl fmt::Display for Import {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |module: &Module| if module.is_empty() { "crate".into() } else { module.join("::") };
        write!(formatter, "{} -> {}", name(&self.from), name(&self.to))
    }
}

/// The code of each module in a folder, without the tests at its end.
pub fn sources(folder: &Path) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::<Module, String>::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().display().to_string();
        if path.is_dir() {
            found
                .extend(sources(&path).into_iter().map(|(module, code)| ([vec![name.clone()], module].concat(), code)));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let module = if ["mod", "lib", "main"].contains(&name.as_str()) { vec![] } else { vec![name] };
            let code = std::fs::read_to_string(&path).unwrap();
            *found.entry(module).or_default() += code.split("\n#[cfg(test)]\nmod tests {").next().unwrap();
        }
    }
    found
}

/// The paths in one file.
#[derive(Default)]
struct Paths {
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Vec<String>>,
    /// Every path and name in the file, except those that are only re-exported.
    used: Vec<Vec<String>>,
}

fn is_punctuation(token: Option<&TokenTree>, sign: char) -> bool {
    matches!(token, Some(TokenTree::Punct(found)) if found.as_char() == sign)
}

/// Reads the path or the tree of paths that the tokens begin with. Returns each path with the name that it binds.
fn read_tree(tokens: &mut &[TokenTree], mut path: Vec<String>) -> Vec<(String, Vec<String>)> {
    loop {
        match tokens.split_off_first() {
            Some(TokenTree::Ident(name)) if name != "self" || path.is_empty() => path.push(name.to_string()),
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                let branches = inside.split(|token| is_punctuation(Some(token), ',')).filter(|it| !it.is_empty());
                return branches.flat_map(|mut branch| read_tree(&mut branch, path.clone())).collect();
            }
            _ => {}
        }
        if !(is_punctuation(tokens.first(), ':') && is_punctuation(tokens.get(1), ':')) {
            break;
        }
        *tokens = &tokens[2..];
    }
    let name = match tokens {
        [TokenTree::Ident(word), TokenTree::Ident(alias), ..] if word == "as" => alias.to_string(),
        _ => path.last().cloned().unwrap_or_default(),
    };
    vec![(name, path)]
}

impl Paths {
    fn read(&mut self, stream: TokenStream) {
        let all: Vec<_> = stream.into_iter().collect();
        let (mut tokens, mut is_public) = (&all[..], false);
        while let Some(token) = tokens.first() {
            match token {
                TokenTree::Ident(word) if word == "pub" => (is_public, tokens) = (true, &tokens[1..]),
                // This is the `(crate)` of `pub(crate)`.
                TokenTree::Group(_) if is_public => tokens = &tokens[1..],
                TokenTree::Ident(word) if word == "use" => {
                    tokens = &tokens[1..];
                    for (name, path) in read_tree(&mut tokens, Vec::new()) {
                        self.used.extend((!is_public).then(|| path.clone()));
                        self.aliases.insert(name, path);
                    }
                }
                TokenTree::Ident(_) => {
                    let paths = read_tree(&mut tokens, Vec::new()).into_iter().map(|(_, path)| path);
                    // A lone word in lower case is mostly a variable, even where a module has the same name.
                    self.used.extend(paths.filter(|path| path.len() > 1 || path[0].starts_with(char::is_uppercase)));
                    is_public = false;
                }
                _ => {
                    if let TokenTree::Group(group) = token {
                        self.read(group.stream());
                    }
                    (is_public, tokens) = (false, &tokens[1..]);
                }
            }
        }
    }
}

/// The module that a path leads to from `module`, or `None` for something outside the crate.
fn resolve(files: &BTreeMap<Module, Paths>, module: &[String], path: &[String], is_start: bool) -> Option<Module> {
    let Some((first, rest)) = path.split_first() else { return Some(module.into()) };
    let child = [module, std::slice::from_ref(first)].concat();
    match (first.as_str(), files.get(module)?.aliases.get(first)) {
        ("crate" | "tessera_app", _) => resolve(files, &[], rest, false),
        ("self", _) => resolve(files, module, rest, false),
        ("super", _) => resolve(files, module.split_last()?.1, rest, false),
        _ if files.contains_key(&child) => resolve(files, &child, rest, false),
        (_, Some(target)) if target[0] != *first => resolve(files, module, &[target, rest].concat(), true),
        _ => (!is_start).then(|| module.into()),
    }
}

pub fn of_crate(source: &Path) -> Vec<Import> {
    let mut files = BTreeMap::<Module, Paths>::new();
    for (module, code) in sources(source) {
        files.entry(module).or_default().read(code.parse().unwrap());
    }
    let mut imports = Vec::new();
    for (from, paths) in &files {
        let targets = paths.used.iter().filter_map(|path| resolve(&files, from, path, true));
        imports.extend(targets.filter(|to| to != from).map(|to| Import { from: from.clone(), to }));
    }
    imports
}
