//! Reads RLE, and MCell's variant of it, into a tree.

use super::ReadError;
use super::source::{SourceText, unexpected};
use crate::rle::{DENSE_WORDS, MAX_EXTENT, Reader, Run};
use crate::tree::{Store, Tree, TreeBuilder};

pub fn read(store: &mut Store, source: &mut SourceText) -> Result<Tree, ReadError> {
    let mut reader = Reader::new(source.text)?;
    let header = reader.header.clone();
    if let Some(rule) = header.rule {
        source.set_rule(rule, rule)?;
    }
    if let Some(digits) = header.generation {
        source.set_generation(digits)?;
    }
    let comments = source.lines().take_while(|line| line.starts_with('#'));
    for name in comments.filter_map(|line| line.strip_prefix("#N ")) {
        source.set_name(name);
    }

    let centred = header.size.filter(|&(width, height)| source.should_centre() && width > 0 && height > 0);
    let corner = header.position.or(centred.map(|(width, height)| (-(width as i64 / 2), -(height as i64 / 2))));
    let (left, top) = corner.unwrap_or_default();
    let mut builder = TreeBuilder::for_bytes(source.text.len());
    let mut dense = [0; DENSE_WORDS];
    loop {
        let (x, y, words) = reader.read_dense(|x| (left + x as i64) as u64 % 16, &mut dense);
        let mut added = builder.add_words((left + x as i64) >> 4, top + y as i64, &dense[..words]);
        let run = if added.is_ok() { reader.next().transpose()? } else { None };
        if let Some(Run { x, y, length, state }) = run {
            let state = if state == 1 { Ok(1) } else { source.state(state) };
            // If the text is not RLE at all, a later syntax error explains more than a state that is too high.
            let state = state
                .map_err(|it| reader.clone().find_map(Result::err).unwrap_or_else(|| reader.error_in_last_run(it)))?;
            added = builder.add(left + x as i64, top + y as i64, length, state);
        }
        added.map_err(|error| reader.error_in_last_run(error.to_string()))?;
        if run.is_none() {
            break;
        }
    }
    let tree = builder.finish(store)?;
    if corner.is_some() { Ok(tree) } else { source.centre(store, tree) }
}

/// In an MCell file, cells are on lines that start with `#L`. States above 24 have a prefix from `a` to `j`.
pub fn read_mcell(store: &mut Store, source: &mut SourceText) -> Result<Tree, ReadError> {
    let field = |name: &str| source.lines().find_map(|line| Some(line.strip_prefix(name)?.trim()));
    if let Some(rule) = field("#RULE") {
        let letter = if field("#WRAP") == Some("1") { 'T' } else { 'P' };
        let grid = field("#BOARD").map(|size| format!(":{letter}{size}")).unwrap_or_default();
        source.set_rule(rule, &format!("{rule}{grid}"))?;
    }
    let mut builder = TreeBuilder::default();
    let mut x = 0;
    let mut y = 0;
    let mut count = 0;
    let mut prefix = 0;
    for line in source.lines().filter_map(|line| line.strip_prefix("#L")) {
        for (rest, letter) in line.char_indices().map(|(at, letter)| (&line[at..], letter)) {
            let length = count.max(1);
            match letter {
                '0'..='9' => count = count * 10 + u64::from(letter) - u64::from('0'),
                'a'..='j' => prefix = 24 * (letter as u8 - b'a' + 1),
                '$' => {
                    x = 0;
                    y += length;
                    count = 0;
                }
                '.' => {
                    x += length;
                    count = 0;
                }
                'A'..='X' => {
                    let state = source
                        .state(prefix.saturating_add(letter as u8 - b'A' + 1))
                        .map_err(|it| source.error(rest, it))?;
                    builder.add(x as i64, y as i64, length, state).map_err(|error| source.build_error(rest, error))?;
                    x += length;
                    count = 0;
                    prefix = 0;
                }
                _ if letter.is_whitespace() => {}
                _ => return Err(unexpected(source.text, rest).into()),
            }
            if x.max(y).max(count) > MAX_EXTENT {
                return Err(source.error(rest, "the pattern is wider or taller than 2^60 cells"));
            }
        }
    }
    let tree = builder.finish(store)?;
    source.centre(store, tree)
}
