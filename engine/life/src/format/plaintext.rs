//! Reads plaintext and Life 1.05, which have one character for each cell. In Life 1.05, `#P x y` starts a block at
//! another place.

use super::ReadError;
use super::coordinate_list::coordinates;
use super::source::{SourceText, all_lines, unexpected};
use crate::tree::{Store, Tree, TreeBuilder};

const ALIVE: [char; 5] = ['O', '*', 'o', 'X', 'x'];

pub fn is_row(line: &str) -> bool {
    line.starts_with('*')
        || line.chars().all(|cell| cell == '.' || cell == ' ' || ALIVE.contains(&cell)) && line.contains(['.', 'O'])
        || line.starts_with('.') && line.contains(['O', '*'])
}

pub fn read(store: &mut Store, source: &mut SourceText) -> Result<Tree, ReadError> {
    let mut builder = TreeBuilder::default();
    let mut block = None;
    let mut row = 0;
    let has_dots = source.lines().any(|line| !line.starts_with(['#', '!']) && line.contains('.'));
    for line in
        all_lines(source.text).map(|line| line.trim_end_matches(|it: char| it.is_whitespace() || it == '\u{1a}'))
    {
        // Blanks before a row are dead cells where no dots are, and otherwise only an indent.
        let line = if has_dots || line.trim_start().starts_with(['#', '!']) { line.trim_start() } else { line };
        let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)).map(str::trim);
        if let Some(place) = after(&["#P"]) {
            let corner = if place.is_empty() { Some((0, 0)) } else { coordinates(place) };
            block = Some(corner.ok_or_else(|| source.error(place, "#P takes two whole numbers within 2^60"))?);
            row = 0;
        } else if let Some(rule) = after(&["#R ", "!Rule:", "! Rule:"]) {
            source.set_rule(rule, rule)?;
        } else if let Some(name) = after(&["!Name:", "! Name:"]) {
            source.set_name(name);
        } else if !line.starts_with(['#', '!']) && (row > 0 || !line.is_empty()) {
            let (left, top) = block.unwrap_or_default();
            for (x, cell) in
                line.char_indices().filter(|(_, cell)| !['.', ' '].contains(cell) || has_dots && *cell == ' ')
            {
                if !ALIVE.contains(&cell) {
                    return Err(unexpected(source.text, &line[x..]).into());
                }
                builder.add(left + x as i64, top + row, 1, 1).map_err(|error| source.build_error(&line[x..], error))?;
            }
            row += 1;
        }
    }
    let tree = builder.finish(store)?;
    if block.is_some() { Ok(tree) } else { source.centre(store, tree) }
}
