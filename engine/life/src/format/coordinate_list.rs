//! Reads Life 1.06, in which each line has the column and row of one live cell.

use super::ReadError;
use super::source::SourceText;
use crate::rle::MAX_EXTENT;
use crate::tree::{Store, Tree, TreeBuilder};

pub fn coordinates(line: &str) -> Option<(i64, i64)> {
    let words = line.split(|it: char| it.is_whitespace() || it == ',' || it == ';').filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| word.parse().ok().filter(|number: &i64| number.unsigned_abs() <= MAX_EXTENT));
    let pair = numbers.next()?.zip(numbers.next()?);
    pair.filter(|_| numbers.next().is_none())
}

pub fn is_coordinates(line: &str) -> bool {
    coordinates(line).is_some()
}

pub fn read_coordinates(store: &mut Store, source: &mut SourceText) -> Result<Tree, ReadError> {
    let mut builder = TreeBuilder::default();
    for line in source.lines() {
        if let Some(rule) = line.strip_prefix("#R ") {
            source.set_rule(rule, rule)?;
        } else if !line.starts_with('#') {
            let (x, y) =
                coordinates(line).ok_or_else(|| source.error(line, "a cell is two whole numbers within 2^60"))?;
            builder.add(x, y, 1, 1).map_err(|error| source.build_error(line, error))?;
        }
    }
    Ok(builder.finish(store)?)
}
